import { neighbourhoodOf } from './neighbourhood.js';
import { lifeRule } from './rule.js';
import { modulo, type Point } from './shape.js';
import type { Probe, Stepper } from './stepper.js';

/**
 * Gives the live neighbours of a point along some axes, which are the cells across its faces or else the box of range 1.
 * It sets `faces` to those among them that are off centre along each of the axes.
 */
export type NeighbourScan = (
  point: Point,
  which: 'alive' | 'wasAlive',
  faces: Int32Array,
) => number;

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
  const near = stepper.probe?.(axes) ?? probeOf(axes, boxScan(stepper, axes, isFaces));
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

export function probeOf(axes: readonly number[], scan: NeighbourScan): Probe {
  const faces = new Int32Array(axes.length);
  return {
    neighbours: (point) => scan(point, 'alive', faces),
    neighboursBefore: (point) => scan(point, 'wasAlive', faces),
    dominantAxis(point) {
      if (scan(point, 'alive', faces) === 0) return 0;
      let best = 0;
      for (let i = 1; i < faces.length; i++) if (faces[i] > faces[best]) best = i;
      return axes[best];
    },
  };
}

/** It works in any open space, by visiting the cells around the point. */
function boxScan(stepper: Stepper, axes: readonly number[], isFaces: boolean): NeighbourScan {
  return (point, which, faces) => {
    const low = point.map((x, axis) => x - Number(axes.includes(axis)));
    const high = point.map((x, axis) => 2 * x + 1 - low[axis]);
    let total = 0;
    faces.fill(0);
    stepper.scan({ low, high }, which, (cell) => {
      const moves = axes.flatMap((axis, i) => (cell[axis] === point[axis] ? [] : i));
      if (moves.length === 0 || (isFaces && moves.length > 1)) return;
      total++;
      for (const i of moves) faces[i]++;
    });
    return total;
  };
}
