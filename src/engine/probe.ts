import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { lifeRule } from './rule.js';
import { modulo, type Point } from './shape.js';
import type { Probe, Stepper } from './stepper.js';

/**
 * Counts the live cells within one place of a point along some axes, the point itself too. Each visit
 * gives some number of cells with the same `moves`: bit i is set if they are off centre on the i-th axis.
 */
export type NeighbourScan = (
  point: Point,
  which: 'alive' | 'wasAlive',
  visit: (moves: number, cells: number) => void,
) => void;

const COUNTING = 'counting neighbours';
const probes = new WeakMap<Stepper, Map<string, Probe>>();

export function probeFor(stepper: Stepper, axes: readonly number[]): Probe {
  const known = probes.get(stepper) ?? new Map<string, Probe>();
  const probe = known.get(axes.join()) ?? makeProbe(stepper, axes);
  probes.set(stepper, known.set(axes.join(), probe));
  return probe;
}

function makeProbe(stepper: Stepper, axes: readonly number[]): Probe {
  const { rule, shape } = stepper.world;
  const { range, isBox, isFaces } = neighbourhoodOf(lifeRule(rule, COUNTING), shape.length);
  const near = stepper.probe?.(axes) ?? scanProbe(stepper, axes);
  if (isFaces || (isBox && range === 1)) return near;
  return {
    neighbours: counter(stepper, axes, 'alive'),
    neighboursBefore: counter(stepper, axes, 'wasAlive'),
    dominantAxis: (point) => near.dominantAxis(point),
  };
}

/** Counts any neighbourhood, a run along x at a time. */
function counter(
  stepper: Stepper,
  axes: readonly number[],
  which: 'alive' | 'wasAlive',
): (point: Point) => number {
  const { rule, shape, edges } = stepper.world;
  const { stages } = neighbourhoodOf(lifeRule(rule, COUNTING), shape.length);
  const there = shape.map(() => 0);
  const isSeen = shape.map((_, axis) => axes.includes(axis));
  const cellAt = (point: Point): number =>
    Number(which === 'alive' ? stepper.get(point) === 1 : stepper.wasAlive(point));
  const count = (point: Point, axis: number, part: number): number => {
    let total = 0;
    for (const run of stages[axis][part].runs) {
      const from = point[axis] + (isSeen[axis] ? run.from : Math.max(0, run.from));
      const to = point[axis] + (isSeen[axis] ? run.to : Math.min(0, run.to));
      for (let x = from; x <= to; x++) {
        there[axis] = edges === 'wrap' ? modulo(x, shape[axis]) : x;
        if (edges === 'dead' && (x < 0 || x >= shape[axis])) continue;
        if (axis > 0) total += count(point, axis - 1, run.part);
        else if (!stepper.countRun) total += cellAt(there);
        else {
          const length = Math.min(to - x + 1, shape[0] - there[0]);
          total += stepper.countRun(there, length, which);
          x += length - 1;
        }
      }
    }
    return total;
  };
  return (point) => count(point, shape.length - 1, 0) - cellAt(point);
}

/** Works in open space, by looking at the cells around the point. */
export class ScanProbe implements Probe {
  private readonly isFaces: boolean;
  private total = 0;
  /** For each axis, the live neighbours in the two hyperplanes next to the cell. */
  private readonly faces: Int32Array;

  constructor(
    rule: Neighbours,
    private readonly axes: readonly number[],
    private readonly scan: NeighbourScan,
  ) {
    this.isFaces = neighbourhoodOf(rule, axes.length).isFaces;
    this.faces = new Int32Array(axes.length);
  }

  neighbours(point: Point): number {
    return this.count(point, 'alive');
  }

  neighboursBefore(point: Point): number {
    return this.count(point, 'wasAlive');
  }

  dominantAxis(point: Point): number {
    const { faces } = this;
    if (this.count(point, 'alive') === 0) return 0;
    let best = 0;
    for (let i = 1; i < faces.length; i++) if (faces[i] > faces[best]) best = i;
    return this.axes[best];
  }

  private count(point: Point, which: 'alive' | 'wasAlive'): number {
    this.total = 0;
    for (let i = 0; i < this.faces.length; i++) this.faces[i] = 0;
    this.scan(point, which, this.tally);
    return this.total;
  }

  private readonly tally = (moves: number, cells: number): void => {
    if (moves === 0 || (this.isFaces && (moves & (moves - 1)) !== 0)) return;
    this.total += cells;
    for (let i = 0; i < this.faces.length; i++) this.faces[i] += ((moves >> i) & 1) * cells;
  };
}

function scanProbe(stepper: Stepper, axes: readonly number[]): Probe {
  return new ScanProbe(lifeRule(stepper.world.rule, COUNTING), axes, (point, which, visit) => {
    const low = point.map((x, axis) => x - Number(axes.includes(axis)));
    const high = point.map((x, axis) => 2 * x + 1 - low[axis]);
    const movesTo = (cell: Point): number =>
      axes.reduce((moves, axis, i) => moves | (Number(cell[axis] !== point[axis]) << i), 0);
    stepper.scan({ low, high }, which, (cell) => visit(movesTo(cell), 1));
  });
}
