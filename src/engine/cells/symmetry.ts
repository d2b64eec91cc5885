/**
 * The symmetries of the lattice. An *isometry* permutes the axes and reverses some: there are 2^d d!,
 * the reflections and rotations of a d-cube. The *orbit* of a cell under a pattern's mirrors is all
 * of its images, and to *fold* a cell is to move it to the one that stands for its orbit.
 */
import { neighbourhoodOf } from '../neighbourhood.js';
import { isSymmetryOf, type LifeRule } from '../rule.js';
import { filled, type Point, range, type Shape } from '../shape.js';
import { type CellList, cellListOf, sorted } from './list.js';

/** Axis `order[i]` becomes axis i, and is reversed if `flips[i]` is set. */
export interface Isometry {
  readonly order: readonly number[];
  readonly flips: readonly boolean[];
}

/** Above this rank there are too many isometries to go through. */
export const MAX_LISTED_RANK = 6;

/** Reverses these axes. With none, it is the identity. */
export function reflection(d: number, ...axes: number[]): Isometry {
  return { order: range(d), flips: range(d).map((axis) => axes.includes(axis)) };
}

/** By a right angle, which takes the first axis to the second. */
export function rotation(d: number, first: number, second: number): Isometry {
  return { ...reflection(d, first), order: range(d).with(first, second).with(second, first) };
}

/** The identity comes first. */
export function allIsometries(d: number): Isometry[] {
  const orders = (axes: readonly number[]): number[][] =>
    axes.length === 0
      ? [[]]
      : axes.flatMap((axis, i) => orders(axes.toSpliced(i, 1)).map((rest) => [axis, ...rest]));
  const flipped = range(2 ** d).map((bits) => range(d).map((axis) => (bits >> axis) % 2 === 1));
  return orders(range(d)).flatMap((order) => flipped.map((flips) => ({ order, flips })));
}

/** One and then the other. */
export function composed(first: Isometry, second: Isometry): Isometry {
  return {
    order: second.order.map((axis) => first.order[axis]),
    flips: second.order.map((axis, i) => first.flips[axis] !== second.flips[i]),
  };
}

export function imageOf(vector: Point, { order, flips }: Isometry): Point {
  return order.map((axis, i) => (flips[i] ? 0 - vector[axis] : vector[axis]));
}

/** The image of the cells, with its corner at 0. */
export function transformed(list: CellList, { order, flips }: Isometry): CellList {
  const d = order.length;
  const size = order.map((axis) => list.size[axis]);
  const cells = list.cells.slice();
  for (let i = 0; i < d; i++) {
    for (let start = 0; start < cells.length; start += d + 1) {
      const x = list.cells[start + order[i]];
      cells[start + i] = flips[i] ? size[i] - 1 - x : x;
    }
  }
  return sorted({ cells, origin: filled(d, 0), size });
}

/** The isometries after which any pattern runs as it did, unless that is all of them. */
export function symmetriesOf(rule: LifeRule, d: number): Isometry[] | undefined {
  if (!rule.table && neighbourhoodOf(rule, d).isSymmetric) return undefined;
  if (d > MAX_LISTED_RANK) return [reflection(d)];
  const all = allIsometries(d);
  const kept = all.filter((each) => isSymmetryOf(rule, d, (offset) => imageOf(offset, each)));
  return kept.length < all.length ? kept : undefined;
}

/** Where a pattern's mirrors lie. They cross its last axes, and the axes before those are free. */
export interface Mirrors {
  /** For each mirror, 0 if it passes through layer 0, and 1 if between that and layer -1. */
  readonly between: readonly number[];
  /** Whether the pattern also stays the same when two mirrored axes are swapped. */
  readonly swaps: boolean;
}

/** A symmetric pattern, as one cell of each orbit. */
export interface FoldedPattern extends Mirrors {
  readonly points: readonly Point[];
}

/** Folds a point in place, so that it is positive along the mirrored axes, and descending if they swap. */
export function fold(point: number[], { between, swaps }: Mirrors): number[] {
  const free = point.length - between.length;
  for (let axis = free; axis < point.length; axis++) {
    const x = point[axis] < 0 ? -point[axis] - between[axis - free] : point[axis];
    let place = axis;
    for (; swaps && place > free && point[place - 1] < x; place--) point[place] = point[place - 1];
    point[place] = x;
  }
  return point;
}

/** Folds a cell of a box towards its corner, where mirrors cross the middles of its first `count` axes. */
export function foldedInBox(point: Point, box: Shape, count: number, swaps: boolean): Point {
  const near = range(count).map((axis) => Math.min(point[axis], box[axis] - 1 - point[axis]));
  return [...(swaps ? near.sort((a, b) => a - b) : near), ...point.slice(count)];
}

export function unfolded(pattern: FoldedPattern, d: number): CellList {
  const cells = pattern.points.flatMap((point) => orbitOf(point, pattern));
  return cellListOf(d, (visit) => cells.forEach((point) => visit(point, 1)));
}

/** Every point that folds to this one. */
function orbitOf(point: Point, { between, swaps }: Mirrors): number[][] {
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

/** How many points fold to this one. */
export function orbitSize(point: Point, { between, swaps }: Mirrors): number {
  const free = point.length - between.length;
  let count = 1;
  for (let i = 0, alike = 0; i < between.length; i++) {
    alike = i > 0 && point[free + i] === point[free + i - 1] ? alike + 1 : 1;
    if (swaps) count = (count * (i + 1)) / alike;
    if (point[free + i] + between[i] > 0) count *= 2;
  }
  return count;
}
