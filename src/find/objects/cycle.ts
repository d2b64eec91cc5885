/** Patterns that repeat, and where they are at any time. */
import { cellCount, type CellList, populationOf, sameShape } from '../../engine/cells/list.js';
import type { Isometry } from '../../engine/cells/symmetry.js';
import { hashOf } from '../../engine/noise.js';
import { modulo, type Point } from '../../engine/shape.js';
import type { Runner } from './runner.js';

export interface Cycle {
  readonly kind: 'still' | 'oscillator' | 'spaceship';
  readonly period: number;
  /** How far it moves along each axis in one period. */
  readonly displacement: readonly number[];
  /** The same text for all cycles that keep pace with each other. */
  readonly velocity: string;
  /** How far it moves along each axis in a generation, on average. */
  readonly pace: Float64Array;
  /** Two cells farther apart than this, along any axis, have no neighbour in common. */
  readonly reach: number;
  /** The symmetries of its rule, if that lacks some. */
  readonly symmetries?: readonly Isometry[];
  /** The first has its corner at the origin. */
  readonly phases: readonly CellList[];
  readonly populations: readonly number[];
  /** The first and last layer on each axis that it ever touches, as seen moving along with it. */
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** A cycle whose first phase had its corner at `origin` in some generation. */
export interface Placed {
  readonly cycle: Cycle;
  readonly origin: Point;
  readonly generation: number;
}

/** Runs a pattern alone, to see if it comes back to its present shape within so many steps. */
export function cycleOf(
  runner: Runner,
  list: CellList,
  steps: number,
  limit: number,
): Cycle | undefined {
  const start = { cells: list.cells, origin: list.origin.map(() => 0), size: list.size };
  const cells = cellCount(start);
  runner.load(start);
  for (let period = 1; period <= steps; period++) {
    const now = runner.step();
    if (now === 0 || now > limit) return undefined;
    const end = now === cells ? runner.cells() : undefined;
    if (end && sameShape(start, end)) return cycleFrom(runner, start, period, end.origin);
  }
  return undefined;
}

function cycleFrom(runner: Runner, start: CellList, period: number, displacement: Point): Cycle {
  const phases = [start];
  runner.load(start);
  while (phases.length < period) {
    runner.step();
    phases.push(runner.cells());
  }
  const extreme = (pick: typeof Math.min, far: boolean): Float64Array =>
    Float64Array.from(displacement, (distance, axis) =>
      phases
        .map(
          ({ origin, size }, i) =>
            origin[axis] + (far ? size[axis] - 1 : 0) - (distance * i) / period,
        )
        .reduce((a, b) => pick(a, b)),
    );
  const pace = Float64Array.from(displacement, (distance) => distance / period);
  const moves = displacement.some((distance) => distance !== 0);
  return {
    kind: moves ? 'spaceship' : period === 1 ? 'still' : 'oscillator',
    period,
    displacement,
    velocity: pace.join(),
    pace,
    reach: 2 * runner.range,
    symmetries: runner.symmetries,
    phases,
    populations: phases.map(populationOf),
    low: extreme(Math.min, false),
    high: extreme(Math.max, true),
  };
}

/** So many cells of shapes are remembered, and then all are forgotten. */
const MEMO_CELLS = 1e6;

/** Remembers what `cycleOf` said of each shape, as the same few make up most ash. */
export class CycleMemo {
  private readonly known = new Map<number, { list: CellList; steps: number; cycle?: Cycle }>();
  private cells = 0;

  constructor(readonly runner: Runner) {}

  /** The answer does not depend on what is remembered. */
  find(list: CellList, steps: number): Cycle | undefined {
    const hash = hashOf(list.cells) % 2 ** 30;
    const entry = this.known.get(hash);
    if (entry && sameShape(entry.list, list) && (entry.cycle || entry.steps >= steps))
      return entry.cycle && entry.cycle.period <= steps ? entry.cycle : undefined;
    const cells = cellCount(list);
    const cycle = cycleOf(this.runner, list, steps, Math.max(400, 16 * cells));
    if ((this.cells += 8 + cells * (cycle?.period ?? 1)) > MEMO_CELLS) {
      this.known.clear();
      this.cells = 0;
    }
    this.known.set(hash, { list, steps, cycle });
    return cycle;
  }
}

export function cellsAt({ cycle, origin, generation }: Placed, at: number): CellList {
  const phase = cycle.phases[modulo(at - generation, cycle.period)];
  const laps = Math.floor((at - generation) / cycle.period);
  return {
    cells: phase.cells,
    origin: origin.map((x, axis) => x + phase.origin[axis] + laps * cycle.displacement[axis]),
    size: phase.size,
  };
}

export function populationAt({ cycle, generation }: Placed, at: number): number {
  return cycle.populations[modulo(at - generation, cycle.period)];
}

/** Whether the boxes around the two are ever within reach of each other, from a generation on. */
export function mayMeet(a: Placed, b: Placed, from: number): boolean {
  let first = 0;
  let last = Infinity;
  for (let axis = 0; axis < a.origin.length; axis++) {
    const u = a.cycle.pace[axis];
    const v = b.cycle.pace[axis];
    const apart =
      a.origin[axis] + u * (from - a.generation) - b.origin[axis] - v * (from - b.generation);
    // They are within reach along this axis while a's gain on b lies between these.
    const least = b.cycle.low[axis] - a.cycle.high[axis] - apart - a.cycle.reach - 1e-9;
    const most = b.cycle.high[axis] - a.cycle.low[axis] - apart + a.cycle.reach + 1e-9;
    if (u === v) {
      if (least > 0 || most < 0) return false;
    } else {
      first = Math.max(first, (u > v ? least : most) / (u - v));
      last = Math.min(last, (u > v ? most : least) / (u - v));
    }
  }
  return first <= last;
}

/** The same for every heading: positive, and the largest first. */
export function unsigned(displacement: Point): number[] {
  return displacement.map(Math.abs).sort((a, b) => b - a);
}

/** So many cells along each axis in so many generations. */
export type Speed = Pick<Cycle, 'displacement' | 'period'>;

/** Such as `(1,1,0,0)c/4`. */
export function speedOf({ displacement, period }: Speed): string {
  return `(${displacement.join(',')})c/${period}`;
}

/** Such as `(1,1)c/4 spaceship`, or `Period 30 gun`. */
export function withSpeed(kind: string, speed: Speed): string {
  return `${speed.displacement.some(Boolean) ? speedOf(speed) : `Period ${speed.period}`} ${kind}`;
}
