/** Turns a simulation into a lazy sequence of shots: warm-up, tweens, loops, orbits and sweeps. */
import type { Painter, FrameSpec } from '../render/flat/renderer.js';
import { between, type Slice } from '../slice/slice.js';
import { hiddenAxes } from '../slice/view.js';
import { findCycle } from './cycle.js';
import { labelOf, type FilmOptions } from './settings.js';
import { DEFAULT_STEPS } from '../options/run.js';
import { SliceHistory } from './slice-history.js';
import type { Simulation } from './simulation.js';

export interface Film {
  readonly length: number;
  /** With `loop=cycle`: the generation at which the cycle starts, and its period. */
  readonly cycle?: { readonly generation: number; readonly period: number };
  readonly shots: AsyncIterable<FrameSpec>;
}

export interface Hooks {
  /** Whether only the last shot is wanted, so that the others need not be made. */
  readonly lastOnly?: boolean;
  /** Called after each step that makes no shot, with the steps done and to do in this stretch. */
  readonly onSkip?: (done: number, total: number) => Promise<void>;
  /** Called at each generation of the film, drawn or not. */
  readonly onGeneration?: () => void;
}

/** A generation, or a position of a sweep, as it is drawn. */
interface Key {
  readonly slices: Slice[];
  readonly label: string[];
}

/** The steps before the first frame. A sweep holds the generation at which the run would have ended. */
export function firstAge({ sweep, warmup, steps }: FilmOptions): number {
  return sweep ? warmup + (steps ?? (warmup > 0 ? 0 : DEFAULT_STEPS)) : warmup;
}

export async function openFilm(
  simulation: Simulation,
  painter: Painter,
  options: FilmOptions,
  hooks: Hooks = {},
): Promise<Film> {
  const { config } = simulation;
  const { tween, warmup, loop, sweep } = options;
  const scene = new SliceHistory(simulation, painter.settings, painter.layout);

  /** Runs on to `age`, taking only the pictures that the one at `age` will remember. */
  const skipTo = async (age: number, each?: () => void): Promise<void> => {
    for (const from = simulation.age; simulation.age < age;) {
      each?.();
      if (!sweep && age - simulation.age <= scene.memory) scene.take(config.view);
      await simulation.step();
      await hooks.onSkip?.(simulation.age - from, age - from);
    }
  };

  let steps = options.steps ?? DEFAULT_STEPS;
  let cycle: Film['cycle'];
  await skipTo(firstAge(options));
  if (loop === 'cycle') {
    const found = await findCycle(simulation, steps, async () =>
      hooks.onSkip?.(Math.min(steps, simulation.age - warmup), steps),
    );
    if (!found)
      throw new Error(
        `loop=cycle: the grid does not repeat within steps=${steps}; raise steps, or use loop=blend`,
      );
    cycle = { generation: config.firstGeneration + found.start, period: found.period };
    steps = found.period - 1;
    // Ages and trails repeat only once the cycle has run for as long as they remember.
    const remembered = Math.max(scene.memory, options.color === 'cause' ? 1 : 0);
    simulation.restart();
    await skipTo(found.start + Math.ceil(remembered / found.period) * found.period);
  }

  const axis = hiddenAxes(config.view)[0];
  const keyCount = sweep ? config.world.shape[axis] : steps + 1;
  const closes = loop === 'cycle' || (sweep && config.world.edges === 'wrap');
  const closing = closes ? tween : loop === 'blend' ? Math.max(6, 3 * tween) : 1;
  const length = (keyCount - 1) * tween + closing;
  const skips = hooks.lastOnly && closing === 1;

  async function* keys(): AsyncGenerator<Key> {
    let i = 0;
    if (skips) {
      i = keyCount - 1;
      if (!sweep) await skipTo(simulation.age + i, hooks.onGeneration);
    }
    for (; i < keyCount; i++) {
      const at = sweep
        ? config.view.at.with(axis, (config.view.at[axis] + i) % keyCount)
        : config.view.at;
      const view = { ...config.view, at };
      if (!sweep || i === 0) hooks.onGeneration?.();
      const slices = scene.take(view);
      const more = !sweep && i < keyCount - 1;
      // Other threads start on the next generation while this one is drawn.
      if (more) simulation.crew?.begin();
      yield { slices, label: labelOf(config, simulation.generation, sweep ? view : undefined) };
      if (more) await simulation.step();
    }
  }

  async function* shots(): AsyncGenerator<FrameSpec> {
    let index = skips ? length - 1 : 0;
    const shot = (key: Key, slices = key.slices): FrameSpec => ({
      slices,
      label: key.label,
      yaw: options.yaw + (options.orbit ? (360 * index++) / length : 0),
    });
    function* tweens(from: Key, to: Key, frames: number, stagger: boolean): Generator<FrameSpec> {
      for (let i = 1; i < frames; i++) {
        yield shot(
          2 * i < frames ? from : to,
          from.slices.map((slice, panel) => between(slice, to.slices[panel], i / frames, stagger)),
        );
      }
    }
    let first: Key | undefined;
    let previous: Key | undefined;
    for await (const key of keys()) {
      if (previous) yield* tweens(previous, key, tween, false);
      yield shot(key);
      if (closing > 1) first ??= key;
      if (tween > 1 || closing > 1) previous = key;
    }
    if (first && previous) yield* tweens(previous, first, closing, loop === 'blend');
  }

  return { length: skips ? 1 : length, cycle, shots: shots() };
}
