/** Settles what only a run can tell of a film: which generations it is made of, and whether it follows a ship. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import type { Point } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import type { Shot } from '../renderer/frame.js';
import { hiddenAxes } from '../slicer/view.js';
import type { Output } from './output.js';
import { isEndless, zoomOf } from './shot.js';
import { SliceHistory } from './slice-history.js';
import { findCycle, findNearCycle, travels } from './world/cycle.js';
import type { Simulation } from './world/simulation.js';
import { percent, type Reporter } from './world/summary.js';

/** A sweep of open space crosses at most this many layers. */
const MAX_SWEEP = 100_000;
/** Above this, the two ends of a near repeat are seen one over the other as they blend. */
const VISIBLE_MISMATCH = 0.4;

export interface FilmRun {
  readonly simulation: Simulation;
  /** Its camera holds the whole grid. */
  readonly shot: Shot;
  readonly options: RunOptions;
  readonly output: Output;
  readonly reporter: Reporter;
}

/** The moments that a film is made of. */
export interface FilmPlan {
  /** The simulation's age at the first, and how many there are. */
  readonly first: number;
  readonly moments: number;
  /** The moment that truly follows the last, if the film comes round by itself. */
  readonly next?: number;
  /** If the film is whole periods of a cycle, how far the cells move in it. */
  readonly shift?: Point;
  /** In a sweep, a point of each moment's layer. */
  layerAt?(moment: number): Point;
}

/** The steps before the first frame. A sweep holds the generation at which the run would have ended. */
export function firstAge({ sweep, warmup, steps }: RunOptions): number {
  return sweep ? warmup + (steps ?? (warmup > 0 ? 0 : DEFAULT_STEPS)) : warmup;
}

/**
 * The options with `zoom=follow`, if a pattern that was given open space unasked is a ship. A fit of
 * its whole path would show a speck, or nothing once it had left the slice.
 */
export function followingShip(simulation: Simulation, options: RunOptions): RunOptions {
  const { config } = simulation;
  const { zoom, slice, sweep, warmup, steps = DEFAULT_STEPS } = options;
  const isFree = !zoom && !slice && !sweep && !config.stacks && config.view.axes.length > 1;
  const mayFollow = isFree && config.isOpenByDefault && zoomOf(config, options) === 'fit';
  const isShip = mayFollow && travels(simulation, Math.min(warmup + steps, DEFAULT_STEPS));
  return isShip ? { ...options, zoom: 'follow' } : options;
}

export async function planFilm(run: FilmRun): Promise<FilmPlan> {
  const { sweep, loop, warmup, steps = DEFAULT_STEPS } = run.options;
  if (sweep) return sweepOf(run);
  return loop === 'cycle' ? cycleOf(run) : { first: warmup, moments: steps + 1 };
}

async function cycleOf(run: FilmRun): Promise<FilmPlan> {
  const { simulation, options, reporter } = run;
  const { config } = simulation;
  const { warmup, cycles, steps = DEFAULT_STEPS } = options;
  await runTo(run, warmup);
  const onStep = (): Promise<void> =>
    reporter.progress('generations', Math.min(steps, simulation.age - warmup), steps);
  const found = await (traitsOf(config.world.rule).isContinuous
    ? findNearCycle(simulation, steps, onStep, isEndless(config, options))
    : findCycle(simulation, steps, onStep));
  if (!found)
    throw new Error(
      `loop=cycle: the grid does not repeat within steps=${steps}; raise steps, or use loop=blend`,
    );
  const { start, period, mismatch } = found;
  const near =
    mismatch === undefined ? '' : `, with a mismatch of ${percent(mismatch)} blended away`;
  reporter.say(`cycle: period ${period}, from generation ${config.firstGeneration + start}${near}`);
  if (mismatch && mismatch > VISIBLE_MISMATCH)
    reporter.say(
      'note: the cells do not come close to repeating, so the blend will show; try more steps= or warmup=',
    );
  // Ages and trails repeat only once the cycle has run for as long as they remember.
  const { lookBack } = new SliceHistory(simulation, run.shot);
  const remembered = Math.max(lookBack, options.color === 'cause' ? 1 : 0);
  simulation.rewind(start);
  const first = start + Math.ceil(remembered / period) * period;
  const moments = cycles * period;
  const shift = found.shift.map((x) => cycles * x);
  // A ship ends its period somewhere else, so the moment after the last is not the first.
  return { first, moments, shift, next: shift.some(Boolean) ? moments : 0 };
}

/** Once round a grid from where the slice lies, or across all the cells of open space. */
async function sweepOf(run: FilmRun): Promise<FilmPlan> {
  const { stepper, config } = run.simulation;
  const { shape, edges } = config.world;
  const { at } = config.view;
  const [axis] = hiddenAxes(config.view);
  const first = firstAge(run.options);
  if (edges !== 'open') {
    const layerAt = (moment: number): Point => at.with(axis, (at[axis] + moment) % shape[axis]);
    return { first, moments: shape[axis], layerAt, next: edges === 'wrap' ? 0 : undefined };
  }
  await runTo(run, first);
  const box = stepper.bounds?.();
  if (!box) return { first, moments: 1 };
  const layers = box.high[axis] - box.low[axis];
  if (layers > MAX_SWEEP)
    throw new InputError(
      `sweep=on would cross ${layers} layers, and the limit is ${MAX_SWEEP}; look at one with slice=`,
    );
  return {
    first,
    moments: layers + 2,
    layerAt: (moment) => at.with(axis, box.low[axis] - 1 + moment),
  };
}

/** Steps to an age, from an earlier one if that has passed. */
export async function runTo({ simulation, reporter }: FilmRun, age: number): Promise<void> {
  simulation.rewind(age);
  for (const from = simulation.age; simulation.age < age;) {
    simulation.stepTowards(age);
    if (age - from > 3) await reporter.progress('generations', simulation.age - from, age - from);
  }
}
