/** Settles which generations a film is made of, and where its camera is. */
import { OutOfSpace } from '../engine/error.js';
import { range, type Point } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { turnWindow } from '../slice/turn.js';
import { hiddenAxes, type View } from '../slice/view.js';
import type { Run } from './animation.js';
import { findCycle } from './cycle.js';
import { zoomOf } from './settings.js';
import { SliceHistory } from './slice-history.js';
import { Survey, fixedCoverage, type Coverage } from './survey.js';
import { timelineOf, type Timeline } from './timeline.js';

export interface Film extends Coverage {
  readonly timeline: Timeline;
  readonly keys: number;
  /** The simulation's age at a key. */
  ageAt(key: number): number;
  /** The view of a key, a fraction `phase` of the way through the film. */
  viewOf(key: number, phase: number): View;
  /** Why the film is shorter than was asked for. */
  readonly failure?: Error;
}

/** The steps before the first frame. A sweep holds the generation at which the run would have ended. */
export function firstAge({ sweep, warmup, steps }: RunOptions): number {
  return sweep ? warmup + (steps ?? (warmup > 0 ? 0 : DEFAULT_STEPS)) : warmup;
}

export async function planFilm(run: Run): Promise<Film> {
  const { simulation, settings, options } = run;
  const { config, stepper } = simulation;
  const { world, view } = config;
  const { sweep, turn } = options;
  const isOpen = world.edges === 'open';
  const cycle = options.loop === 'cycle' ? await cycleOf(run) : undefined;
  let first = cycle?.first ?? firstAge(options);
  const [axis] = hiddenAxes(view);
  const layers = sweep ? await sweptLayers(run, axis, first) : [];
  let keys = sweep ? layers.length : (cycle?.period ?? (options.steps ?? DEFAULT_STEPS) + 1);
  // A ship ends its period somewhere else, so the key after the last is not the first.
  const next = cycle?.shift?.some(Boolean)
    ? keys
    : cycle || (sweep && world.edges === 'wrap')
      ? 0
      : undefined;
  const pivot = world.shape[view.axes[view.axes.length - 1]] >> 1;
  const plainView = (key: number, phase: number): View => ({
    ...view,
    at: sweep ? view.at.with(axis, layers[key]) : view.at,
    turn: turn === undefined ? undefined : { pivot, degrees: turn === 'on' ? 360 * phase : turn },
  });

  const zoom = zoomOf(config, options);
  let coverage = fixedCoverage(
    settings,
    turn === undefined ? undefined : turnWindow(world, plainView(0, 0)),
  );
  let failure: Error | undefined;
  if (isOpen || typeof zoom !== 'number') {
    const chases = isOpen && zoom === 'follow' && !sweep && !options.slice;
    const survey = new Survey(stepper, settings, zoom === 'follow' ? zoom : 'fit', chases);
    const surveyed = next === undefined || sweep ? keys : keys + 1;
    let key = 0;
    try {
      for (; key < surveyed; key++) {
        await runTo(run, first + (sweep ? 0 : key));
        survey.add(plainView(key, 0));
        await run.reporter.progress('generations framed', key + 1, surveyed);
      }
    } catch (error) {
      if (!(error instanceof OutOfSpace) || sweep || cycle) throw error;
      if (key === 0) survey.add(plainView(0, 0));
      [failure, first, keys] = [error, Math.min(first, simulation.age), Math.max(1, key)];
    }
    coverage = survey.conclude(cycle && (cycle.shift ?? view.at.map(() => 0)));
  }
  return {
    ...coverage,
    keys,
    failure,
    timeline: timelineOf(options, keys, next),
    ageAt: (key) => first + (sweep ? 0 : key),
    viewOf: (key, phase) => coverage.viewAt(key, plainView(key, phase)),
  };
}

/** Steps to an age, from the start again if that has passed. `each` is called before every step. */
export async function runTo(
  { simulation, reporter }: Run,
  age: number,
  each?: () => void,
): Promise<void> {
  if (age < simulation.age) simulation.restart();
  for (const from = simulation.age; simulation.age < age;) {
    each?.();
    await simulation.step();
    if (age - from > 3) await reporter.progress('generations', simulation.age - from, age - from);
  }
}

async function cycleOf(run: Run): Promise<{ first: number; period: number; shift?: Point }> {
  const { simulation, options, reporter } = run;
  const { warmup, steps = DEFAULT_STEPS } = options;
  await runTo(run, warmup);
  const found = await findCycle(simulation, steps, () =>
    reporter.progress('generations', Math.min(steps, simulation.age - warmup), steps),
  );
  if (!found)
    throw new Error(
      `loop=cycle: the grid does not repeat within steps=${steps}; raise steps, or use loop=blend`,
    );
  const { start, period } = found;
  reporter.say(
    `cycle: period ${period}, from generation ${simulation.config.firstGeneration + start}`,
  );
  // Ages and trails repeat only once the cycle has run for as long as they remember.
  const { memory } = new SliceHistory(simulation, run.settings);
  const remembered = Math.max(memory, options.color === 'cause' ? 1 : 0);
  simulation.restart();
  return { ...found, first: start + Math.ceil(remembered / period) * period };
}

/** Once round a grid from where the slice lies, or across all the cells of open space. */
async function sweptLayers(run: Run, axis: number, age: number): Promise<number[]> {
  const { stepper, config } = run.simulation;
  const { shape, edges } = config.world;
  if (edges !== 'open')
    return range(shape[axis]).map((i) => (config.view.at[axis] + i) % shape[axis]);
  await runTo(run, age);
  let [low, high] = [config.view.at[axis], config.view.at[axis]];
  stepper.forEach(
    (point) => ([low, high] = [Math.min(low, point[axis]), Math.max(high, point[axis])]),
  );
  return range(high - low + 3).map((i) => low - 1 + i);
}
