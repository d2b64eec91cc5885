/** Settles which generations a film is made of, and where its camera is. */
import { InputError, OutOfSpace } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { type Point, range } from '../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { originOf, type Shot } from '../renderer/frame.js';
import { withView } from './world/config.js';
import { findCycle, findNearCycle, travels } from './world/cycle.js';
import { percent } from './world/summary.js';
import { hiddenAxes, movedTo, placeOf, type View } from '../slicer/view.js';
import { type CameraPath, fixedPath, surveyFor } from './camera/survey.js';
import { movesSlice, optionsOverTime, type Timeline, timelineOf } from './timeline.js';
import { shotOf, viewOf, inWindow, zoomOf } from './shot.js';
import { SliceHistory } from './slice-history.js';
import type { Reporter } from './world/reporter.js';
import { Simulation } from './world/simulation.js';
import type { Output } from './output.js';

/** A sweep of open space crosses at most this many layers. */
const MAX_SWEEP = 100_000;
/** Above this, the two ends of a near repeat are seen one over the other as they blend. */
const VISIBLE_MISMATCH = 0.4;

export interface FilmPlan extends CameraPath {
  readonly timeline: Timeline;
  /** How many moments the film has. */
  readonly moments: number;
  /** The simulation's age at a moment. */
  ageAt(moment: number): number;
  optionsAt(frame: number): RunOptions;
  /** Where the slice lies at a moment, in one of the frames that show it. */
  viewAt(moment: number, frame: number): View;
  /** If the film is whole periods of a cycle, how far the cells move in it. */
  readonly shift?: Point;
  /** Why the film is shorter than was asked for. */
  readonly failure?: Error;
}

/** The steps before the first frame. A sweep holds the generation at which the run would have ended. */
export function firstAge({ sweep, warmup, steps }: RunOptions): number {
  return sweep ? warmup + (steps ?? (warmup > 0 ? 0 : DEFAULT_STEPS)) : warmup;
}

/**
 * The run with `zoom=follow`, if a pattern that was given open space unasked is a ship. A fit of its
 * whole path would show a speck, or nothing once it had left the slice.
 */
export async function followingShip(run: FilmRun): Promise<FilmRun> {
  const { simulation, shot } = run;
  const { config } = simulation;
  const { zoom, slice, sweep, warmup, steps = DEFAULT_STEPS } = run.options;
  const isFree = !zoom && !slice && !sweep && !config.stacks && config.view.axes.length > 1;
  if (!isFree || !config.isOpenByDefault || zoomOf(config, run.options) !== 'fit') return run;
  if (!(await travels(simulation, Math.min(warmup + steps, DEFAULT_STEPS)))) return run;
  const options = { ...run.options, zoom: 'follow' as const };
  const { reach, cage } = shotOf(config, options).look;
  return { ...run, options, shot: inWindow({ ...shot, look: { ...shot.look, reach, cage } }) };
}

/** The plan of a film whose camera holds the whole grid. */
export async function planFilm(run: FilmRun): Promise<FilmPlan> {
  const { simulation, options } = run;
  const { config } = simulation;
  const { world, view } = config;
  const { sweep } = options;
  const cycle = options.loop === 'cycle' ? await cycleOf(run) : undefined;
  const first = cycle?.first ?? firstAge(options);
  const [axis] = hiddenAxes(view);
  const layers = sweep ? await sweptLayers(run, axis, first) : undefined;
  const moments = layers?.count ?? cycle?.length ?? (options.steps ?? DEFAULT_STEPS) + 1;
  // A ship ends its period somewhere else, so the moment after the last is not the first.
  const comesRound = cycle || (sweep && world.edges === 'wrap');
  const next = cycle?.shift.some(Boolean) ? moments : comesRound ? 0 : undefined;
  const timeline = timelineOf(options, moments, next);
  const optionsAt = optionsOverTime(options, timeline);
  const moves = movesSlice(options);
  return {
    ...fixedPath(keyedShot(run)),
    moments,
    optionsAt,
    shift: cycle?.shift,
    timeline,
    ageAt: (moment) => first + (sweep ? 0 : moment),
    viewAt(moment, frame) {
      const now = moves ? optionsAt(frame) : options;
      const seen = viewOf(moves ? withView(config, now) : config, now);
      return layers ? { ...seen, at: view.at.with(axis, layers.at(moment)) } : seen;
    },
  };
}

/** A film's cells are merged only as far as its closest zoom allows, its camera keeps one scale as it turns, and a slice with keys is laid out as a sweep is. */
function keyedShot({ shot, options, simulation }: FilmRun): Shot {
  const { zoom, yaw, slice } = options.keys;
  if (slice) shot = { ...shot, look: shotOf(simulation.config, { ...options, sweep: true }).look };
  if (yaw) shot = inWindow({ ...shot, camera: { ...shot.camera, turning: true } });
  if (!zoom) return shot;
  const [{ axes, sides }] = shot.layout.panels;
  const low = [...originOf(shot), 0];
  // With a subject of its own, a flat picture does not snap to whole pixels as its zoom passes 1.
  const hull = range(8).map((corner) =>
    low.map((x, axis) => x + ((corner >> axes.indexOf(axis)) & 1 ? sides[axes.indexOf(axis)] : 0)),
  );
  const most = Math.max(...zoom.map(({ value }) => Number(value)));
  return inWindow({ ...shot, camera: { ...shot.camera, hull, zoom: most } });
}

/** The plan with a camera that frames the cells, if the options ask for one. `reach` runs on to a moment. */
export async function framePlan(
  { simulation, options, reporter }: FilmRun,
  plan: FilmPlan,
  reach: (moment: number) => Promise<void>,
): Promise<FilmPlan> {
  const survey = surveyFor(simulation, simulation.config, plan.shot, options);
  if (!survey) return plan;
  const { shift } = plan;
  const surveyed = plan.moments + (shift ? 1 : 0);
  const views = viewsByMoment(plan, options);
  let moment = 0;
  try {
    for (; moment < surveyed; moment++) {
      await reach(moment);
      // A sculpture takes its layers from the stepper's own age, which a recording does not keep.
      if (!simulation.config.stacks && !options.sweep) simulation.record();
      survey.add(...(views.get(moment) ?? [plan.viewAt(moment, 0)]));
      await reporter.progress('generations framed', moment + 1, surveyed);
    }
  } catch (failure) {
    if (!(failure instanceof OutOfSpace) || options.sweep || shift) throw failure;
    if (moment === 0) survey.add(plan.viewAt(0, 0));
    const first = Math.min(plan.ageAt(0), simulation.age);
    const moments = Math.max(1, moment);
    const timeline = timelineOf({ ...options, time: undefined }, moments);
    plan = { ...plan, failure, moments, timeline, ageAt: (each) => first + each };
  }
  return { ...plan, ...survey.conclude(shift, options.loop === 'blend') };
}

/** Where a keyed slice lies at each moment: in every layer that it passes. */
function viewsByMoment(plan: FilmPlan, options: RunOptions): Map<number, View[]> {
  const views = new Map<number, View[]>();
  if (!options.keys.slice || plan.shot.view.whole) return views;
  for (let frame = 0; frame < plan.timeline.length; frame++) {
    const { from, to, t } = plan.timeline.at(frame);
    const view = plan.viewAt(from, frame);
    const layers = [Math.floor, Math.ceil].map((round) => movedTo(view, placeOf(view).map(round)));
    for (const moment of t > 0 ? [from, to] : [from]) {
      const all = [...(views.get(moment) ?? []), ...layers];
      const distinct = [...new Map(all.map((each) => [String(each.at), each])).values()];
      views.set(moment, distinct);
    }
  }
  return views;
}

/** The periods that a film draws: their first age, their generations, and how far the cells move in them. */
async function cycleOf(run: FilmRun): Promise<{ first: number; length: number; shift: Point }> {
  const { simulation, options, reporter } = run;
  const { warmup, cycles, steps = DEFAULT_STEPS } = options;
  await runTo(run, warmup);
  const { rule, edges } = simulation.config.world;
  const onStep = (): Promise<void> =>
    reporter.progress('generations', Math.min(steps, simulation.age - warmup), steps);
  const found = await (traitsOf(rule).isContinuous
    ? findNearCycle(simulation, steps, onStep, edges === 'open' || !!run.shot.view.isUnrolled)
    : findCycle(simulation, steps, onStep));
  if (!found)
    throw new Error(
      `loop=cycle: the grid does not repeat within steps=${steps}; raise steps, or use loop=blend`,
    );
  const { start, period, mismatch } = found;
  const near =
    mismatch === undefined ? '' : `, with a mismatch of ${percent(mismatch)} blended away`;
  reporter.say(
    `cycle: period ${period}, from generation ${simulation.config.firstGeneration + start}${near}`,
  );
  if (mismatch && mismatch > VISIBLE_MISMATCH)
    reporter.say(
      'note: the cells do not come close to repeating, so the blend will show; try more steps= or warmup=',
    );
  // Ages and trails repeat only once the cycle has run for as long as they remember.
  const { lookBack } = new SliceHistory(simulation, run.shot);
  const remembered = Math.max(lookBack, options.color === 'cause' ? 1 : 0);
  simulation.rewind(start);
  return {
    first: start + Math.ceil(remembered / period) * period,
    length: cycles * period,
    shift: found.shift.map((x) => cycles * x),
  };
}

/** Once round a grid from where the slice lies, or across all the cells of open space. */
async function sweptLayers(
  run: FilmRun,
  axis: number,
  age: number,
): Promise<{ count: number; at(moment: number): number }> {
  const { stepper, config } = run.simulation;
  const { shape, edges } = config.world;
  const start = config.view.at[axis];
  if (edges !== 'open')
    return { count: shape[axis], at: (moment) => (start + moment) % shape[axis] };
  await runTo(run, age);
  const box = stepper.bounds?.();
  if (!box) return { count: 1, at: () => start };
  const low = box.low[axis];
  const high = box.high[axis] - 1;
  if (high - low >= MAX_SWEEP)
    throw new InputError(
      `sweep=on would cross ${high - low + 1} layers, and the limit is ${MAX_SWEEP}; look at one with slice=`,
    );
  return { count: high - low + 3, at: (moment) => low - 1 + moment };
}

/** What a director works with. */
export interface FilmRun {
  readonly simulation: Simulation;
  readonly shot: Shot;
  readonly options: RunOptions;
  readonly output: Output;
  readonly reporter: Reporter;
}

/** Steps to an age, from an earlier one if that has passed. `each` is called before every step. */
export async function runTo(
  { simulation, reporter }: FilmRun,
  age: number,
  each?: () => void,
): Promise<void> {
  simulation.rewind(age);
  for (const from = simulation.age; simulation.age < age;) {
    each?.();
    await (each ? simulation.step() : simulation.stepTowards(age));
    if (age - from > 3) await reporter.progress('generations', simulation.age - from, age - from);
  }
}
