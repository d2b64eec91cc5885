/** Turns a simulation into a lazy sequence of frames: warm-up, tweens, loops, orbits and sweeps. */
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import type { FrameSpec, RenderSettings } from '../render/renderer.js';
import { between, type Slice } from '../slice/slice.js';
import { hiddenAxes } from '../slice/view.js';
import { findCycle } from './cycle.js';
import type { Output } from './output.js';
import type { Reporter } from './reporter.js';
import { labelOf } from './settings.js';
import type { Simulation } from './simulation.js';
import { SliceHistory } from './slice-history.js';
import { RunSummary } from './summary.js';

export interface Animation {
  /** Infinite in a player. */
  readonly length: number;
  readonly frames: AsyncIterable<FrameSpec>;
}

export interface Run {
  readonly simulation: Simulation;
  readonly settings: RenderSettings;
  readonly options: RunOptions;
  readonly output: Output;
  readonly reporter: Reporter;
}

/** Chooses what each frame of a run shows. */
export type Director = (run: Run) => Promise<Animation>;

/** A generation, or a position of a sweep, as it is drawn. */
interface Key {
  readonly slices: Slice[];
  readonly label: string[];
}

/** The steps before the first frame. A sweep holds the generation at which the run would have ended. */
export function firstAge({ sweep, warmup, steps }: RunOptions): number {
  return sweep ? warmup + (steps ?? (warmup > 0 ? 0 : DEFAULT_STEPS)) : warmup;
}

export async function animate({
  simulation,
  settings,
  options,
  output,
  reporter,
}: Run): Promise<Animation> {
  const { config } = simulation;
  const { tween, warmup, loop, sweep } = options;
  const history = new SliceHistory(simulation, settings);
  const summary = new RunSummary(simulation, reporter, {
    slice: options.view !== 'shadow' && !sweep,
    causes: options.color === 'cause',
  });

  /** Runs on to `age`, taking only the pictures that the one at `age` will remember. */
  const skipTo = async (age: number, each?: () => void): Promise<void> => {
    for (const from = simulation.age; simulation.age < age;) {
      each?.();
      if (!sweep && age - simulation.age <= history.memory) history.take(config.view);
      await simulation.step();
      await reporter.progress('generations', simulation.age - from, age - from);
    }
  };

  let steps = options.steps ?? DEFAULT_STEPS;
  await skipTo(firstAge(options));
  if (loop === 'cycle') {
    const found = await findCycle(simulation, steps, () =>
      reporter.progress('generations', Math.min(steps, simulation.age - warmup), steps),
    );
    if (!found)
      throw new Error(
        `loop=cycle: the grid does not repeat within steps=${steps}; raise steps, or use loop=blend`,
      );
    reporter.say(
      `cycle: period ${found.period}, from generation ${config.firstGeneration + found.start}`,
    );
    steps = found.period - 1;
    // Ages and trails repeat only once the cycle has run for as long as they remember.
    const remembered = Math.max(history.memory, options.color === 'cause' ? 1 : 0);
    simulation.restart();
    await skipTo(found.start + Math.ceil(remembered / found.period) * found.period);
  }

  const axis = hiddenAxes(config.view)[0];
  const keyCount = sweep ? config.world.shape[axis] : steps + 1;
  const closes = loop === 'cycle' || (sweep && config.world.edges === 'wrap');
  const closing = closes ? tween : loop === 'blend' ? Math.max(6, 3 * tween) : 1;
  const length = (keyCount - 1) * tween + closing;
  const skips = output.lastOnly && closing === 1;

  async function* keys(): AsyncGenerator<Key> {
    let i = 0;
    if (skips) {
      i = keyCount - 1;
      if (!sweep) await skipTo(simulation.age + i, () => summary.observe());
    }
    for (; i < keyCount; i++) {
      const at = sweep
        ? config.view.at.with(axis, (config.view.at[axis] + i) % keyCount)
        : config.view.at;
      const view = { ...config.view, at };
      if (!sweep || i === 0) summary.observe();
      const slices = history.take(view);
      const more = !sweep && i < keyCount - 1;
      // Other threads start on the next generation while this one is drawn.
      if (more) simulation.threads?.begin();
      yield { slices, label: labelOf(config, simulation.generation, sweep ? view : undefined) };
      if (more) await simulation.step();
    }
  }

  async function* frames(): AsyncGenerator<FrameSpec> {
    let index = skips ? length - 1 : 0;
    const frame = (key: Key, slices = key.slices): FrameSpec => ({
      settings,
      slices,
      label: settings.noLegend ? (settings.label ?? []) : key.label,
      yaw: options.yaw + (options.orbit ? (360 * index++) / length : 0),
    });
    function* tweens(from: Key, to: Key, count: number, stagger: boolean): Generator<FrameSpec> {
      for (let i = 1; i < count; i++) {
        yield frame(
          2 * i < count ? from : to,
          from.slices.map((slice, panel) => between(slice, to.slices[panel], i / count, stagger)),
        );
      }
    }
    let first: Key | undefined;
    let previous: Key | undefined;
    for await (const key of keys()) {
      if (previous) yield* tweens(previous, key, tween, false);
      yield frame(key);
      if (closing > 1) first ??= key;
      if (tween > 1 || closing > 1) previous = key;
    }
    if (first && previous) yield* tweens(previous, first, closing, loop === 'blend');
    summary.conclude();
  }

  return { length: skips ? 1 : length, frames: frames() };
}
