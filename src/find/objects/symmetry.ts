/** The symmetries of soups and seeds, and patterns that are stored folded along their mirrors. */
import { InputError } from '../../engine/error.js';
import { range, type Point } from '../../engine/shape.js';
import { sparseGridOf, type SparseGrid } from './sparse-grid.js';

/**
 * `mirror2` has mirrors in two axes. `full3` has them in three, which may also be swapped: all the
 * symmetries of a cube. `full` has those in every axis, and `mirror` leaves the number to chance.
 */
export type Symmetry = 'none' | `${'mirror' | 'full'}${'' | number}`;

export const hasSwaps = (sym: Symmetry): boolean => sym.startsWith('full');

/** `chance`, from 0 to 1, decides the number for a plain `mirror`. */
export function mirrorCount(sym: Symmetry, d: number, chance = 0): number {
  if (sym === 'mirror') return 1 + Math.floor(chance * d);
  return sym === 'full' ? d : Number(sym.replace(/\D+/, ''));
}

export function checkSymmetry(sym: Symmetry, d: number): void {
  if (mirrorCount(sym, d) <= d) return;
  throw new InputError(`sym=${sym} has more mirrors than the d=${d} axes; use ${d} or fewer`);
}

/** Where a pattern's mirrors lie. They cross its last axes, and the axes before those are free. */
export interface Folding {
  /** For each mirror, 0 if it passes through layer 0, and 1 if between that and layer -1. */
  readonly between: readonly number[];
  /** Whether the pattern also stays the same when two mirrored axes are swapped. */
  readonly swaps: boolean;
}

/** A symmetric pattern, as one cell of each class: of each set of cells that are images of each other. */
export interface FoldedPattern extends Folding {
  readonly points: readonly Point[];
}

export function unfolded(pattern: FoldedPattern, d: number): SparseGrid {
  const images = pattern.points.flatMap((point) => imagesOf(point, pattern));
  const cells = images.map((point) => [...point, 1]);
  return sparseGridOf(cells, d);
}

/** Moves a point, in place, to the one that stands for all its images: positive, and descending. */
export function fold(point: number[], { between, swaps }: Folding): number[] {
  const free = point.length - between.length;
  for (let axis = free; axis < point.length; axis++) {
    const x = point[axis] < 0 ? -point[axis] - between[axis - free] : point[axis];
    let place = axis;
    for (; swaps && place > free && point[place - 1] < x; place--) point[place] = point[place - 1];
    point[place] = x;
  }
  return point;
}

/** Every point that folds to this one. */
function imagesOf(point: Point, { between, swaps }: Folding): number[][] {
  const free = point.length - between.length;
  const tails = (left: Point): number[][] => {
    if (left.length === 0) return [[]];
    const shift = between[between.length - left.length];
    const picks = swaps ? range(left.length).filter((i) => left[i] !== left[i - 1]) : [0];
    return picks.flatMap((i) => {
      const sides = left[i] + shift === 0 ? [0] : [left[i], -left[i] - shift];
      return tails(left.toSpliced(i, 1)).flatMap((tail) => sides.map((x) => [x, ...tail]));
    });
  };
  return tails(point.slice(free)).map((tail) => [...point.slice(0, free), ...tail]);
}

/** How many images a folded point has. */
export function imageCount(point: Point, { between, swaps }: Folding): number {
  const free = point.length - between.length;
  let count = 1;
  for (let i = 0, alike = 0; i < between.length; i++) {
    alike = i > 0 && point[free + i] === point[free + i - 1] ? alike + 1 : 1;
    if (swaps) count = (count * (i + 1)) / alike;
    if (point[free + i] + between[i] > 0) count *= 2;
  }
  return count;
}
