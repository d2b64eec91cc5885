/** Counts one cell's live neighbours along some of the axes: colour needs nothing else of the grid. */
import { FastStepper } from '../engine/fast/stepper.js';
import { filled, modulo, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { GridProbe } from './probe-kernel.js';

export interface Probe {
  /** Live neighbours now. */
  neighbours(point: Point): number;
  /** Live neighbours before the last step. */
  neighboursBefore(point: Point): number;
  /** The axis whose two adjacent hyperplanes hold most live neighbours, the first on a tie. */
  dominantAxis(point: Point): number;
}

const probes = new WeakMap<Stepper, Map<string, Probe>>();

export function probeFor(stepper: Stepper, axes: readonly number[]): Probe {
  const known = probes.get(stepper) ?? new Map<string, Probe>();
  const probe =
    known.get(axes.join()) ??
    (stepper instanceof FastStepper ? new GridProbe(stepper, axes) : new ScanProbe(stepper, axes));
  probes.set(stepper, known.set(axes.join(), probe));
  return probe;
}

/** Works on any stepper, by looking at the cells around the point. */
class ScanProbe implements Probe {
  private readonly faces: number[];

  constructor(
    private readonly stepper: Stepper,
    private readonly axes: readonly number[],
  ) {
    this.faces = filled(axes.length, 0);
  }

  neighbours(point: Point): number {
    return this.count(point, 'alive');
  }

  neighboursBefore(point: Point): number {
    return this.count(point, 'wasAlive');
  }

  dominantAxis(point: Point): number {
    const { faces } = this;
    return this.count(point, 'alive') > 0 ? this.axes[faces.indexOf(Math.max(...faces))] : 0;
  }

  /** Also leaves in `faces` the neighbours in each axis's two hyperplanes. */
  private count(point: Point, which: 'alive' | 'wasAlive'): number {
    const { stepper, axes, faces } = this;
    const { edges, shape, rule } = stepper.world;
    const [low, high] = [[...point], point.map((x) => x + 1)];
    let total = 0;
    const tally = (cell: Point): void => {
      let moved = 0;
      for (const axis of axes) moved += Number(cell[axis] !== point[axis]);
      if (moved === 0 || (moved > 1 && rule.neighbourhood === 'vonNeumann')) return;
      total++;
      for (let i = 0; i < axes.length; i++) faces[i] += Number(cell[axes[i]] !== point[axes[i]]);
    };
    /** Widens the box along each axis in turn. Across a wrapped edge, that takes a box for each side. */
    const widen = (i: number): void => {
      if (i === axes.length) return stepper.scan({ low, high }, which, tally);
      const [axis, x] = [axes[i], point[axes[i]]];
      const wraps = edges === 'wrap' && (x === 0 || x === shape[axis] - 1);
      for (let way = -1; way <= (wraps ? 1 : -1); way++) {
        low[axis] = wraps ? modulo(x + way, shape[axis]) : x - 1;
        high[axis] = low[axis] + (wraps ? 1 : 3);
        widen(i + 1);
      }
    };
    faces.fill(0);
    widen(0);
    return total;
  }
}
