/**
 * A loose slice is a list of cells, and no grid: those near the slice, or all of them. It does not
 * depend on how far the view is turned, and its size does not depend on the space between its cells.
 */
import type { World } from '../engine/rule.js';
import { modulo, type Point } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { between, type LooseSlice, type Slice, type Tween } from './slice.js';
import { hiddenAxes, placeOf, type View } from './view.js';

export const isLoose = (slice: Slice): slice is LooseSlice => slice.kind !== 'voxels';

/** Points are counted from the multiple of this that is nearest the view. */
const ORIGIN_STEP = 2 ** 30;

export function looseOrigin({ at, axes, window, whole }: View): Point {
  return at.map((x, axis) => {
    const near = window && (whole || axes.includes(axis)) ? window.low[axis] : x;
    return ORIGIN_STEP * Math.round(near / ORIGIN_STEP) + 0;
  });
}

/** A slice of those cells, with nothing in them yet. */
export function looseSlice(points: Int32Array, origin: Point, isField = false): LooseSlice {
  const count = points.length / origin.length;
  const list = { shape: [count], voxels: new Int32Array(count), points, origin };
  return isField
    ? { ...list, kind: 'field', values: new Float32Array(count) }
    : { ...list, kind: 'points' };
}

/** Where each axis of a torus starts, when it is cut open opposite the slice. Other grids start at 0. */
export function seamOf({ shape, edges }: World, view: View): Point {
  return view.at.map((x, axis) =>
    edges === 'wrap' && !view.axes.includes(axis) ? x - (shape[axis] >> 1) : 0,
  );
}

/**
 * Visits the cells that come within `reach` of the slice, however it is turned. On a torus, each is
 * put on the side of the seam that is nearer the slice.
 */
export function scanNear(
  stepper: Stepper,
  view: View,
  reach: number,
  which: Selection,
  visit: (place: Point) => void,
): void {
  const { shape, edges } = stepper.world;
  const turned = view.turn?.planes.flat() ?? [];
  const hidden = hiddenAxes(view);
  const seam = seamOf(stepper.world, view);
  const low = view.at.map(() => -Infinity);
  const high = view.at.map(() => Infinity);
  const at = placeOf(view);
  const moves = view.at.map(() => 0);
  const place = [...view.at];
  const moved = (point: Point): void => {
    for (let axis = 0; axis < place.length; axis++) place[axis] = point[axis] + moves[axis];
    visit(place);
  };
  /** Across a seam, each side is a box of its own. */
  const narrow = (i: number): void => {
    if (i === hidden.length)
      return stepper.scan({ low, high }, which, moves.some(Boolean) ? moved : visit);
    const axis = hidden[i];
    const within = view.whole || turned.includes(axis) ? Infinity : reach;
    const first = Math.floor(at[axis] - within) + 1;
    const end = Math.ceil(at[axis] + within);
    const side = shape[axis];
    for (const move of edges === 'wrap' ? [-side, 0, side] : [0]) {
      const [start, stop] = edges === 'wrap' ? [seam[axis], seam[axis] + side] : [first, end];
      low[axis] = Math.max(first, start) - move;
      high[axis] = Math.min(end, stop) - move;
      moves[axis] = move;
      if (edges === 'open' || Math.max(0, low[axis]) < Math.min(side, high[axis])) narrow(i + 1);
    }
  };
  narrow(0);
}

/** The places of the cells that `scanNear` visits, one after another, from the view's `looseOrigin`. */
export function gather(stepper: Stepper, view: View, reach: number, which: Selection): Int32Array {
  const rank = view.at.length;
  let points = new Int32Array(rank << 10);
  const origin = Float64Array.from(looseOrigin(view));
  let length = 0;
  scanNear(stepper, view, reach, which, (place) => {
    if (length === points.length) points = joined(points, points);
    for (let axis = 0; axis < rank; axis++) {
      const x = place[axis] - origin[axis];
      // A cell that is too far off to be held would wrap round into the picture.
      if ((points[length + axis] = x | 0) !== x) return;
    }
    length += rank;
  });
  return points.slice(0, length);
}

/** Visits each cell of a list as the world knows it, with its place in the list. */
export function forEachListed(
  { shape, edges }: World,
  { points, origin }: LooseSlice,
  visit: (point: Point, index: number) => void,
): void {
  const point = shape.map(() => 0);
  for (let at = 0, i = 0; at < points.length; i++) {
    for (let axis = 0; axis < point.length; axis++, at++)
      point[axis] = edges === 'wrap' ? modulo(points[at], shape[axis]) : points[at] + origin[axis];
    visit(point, i);
  }
}

/** For each of the points, its place among the others, or -1. */
export function matches(points: Int32Array, others: Int32Array, rank: number): Int32Array {
  const bits = 33 - Math.clz32(others.length / rank + 1);
  const table = new Int32Array(2 ** bits).fill(-1);
  /** The slot that holds a point, or the empty one where it would go. */
  const slotOf = (list: Int32Array, at: number): number => {
    let hash = 0;
    for (let axis = 0; axis < rank; axis++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ list[at + axis], 0x9e3779b1);
    for (let slot = hash >>> (32 - bits); ; slot = (slot + 1) & (table.length - 1)) {
      if (table[slot] < 0) return slot;
      let axis = 0;
      while (axis < rank && others[rank * table[slot] + axis] === list[at + axis]) axis++;
      if (axis === rank) return slot;
    }
  };
  for (let i = 0; rank * i < others.length; i++) table[slotOf(others, rank * i)] = i;
  const found = new Int32Array(points.length / rank);
  for (let i = 0; i < found.length; i++) found[i] = table[slotOf(points, rank * i)];
  return found;
}

/** One list and then what is new in another, and where each of the other's points then is. */
export function union(
  first: Int32Array,
  second: Int32Array,
  rank: number,
): { points: Int32Array; places: Int32Array } {
  const places = matches(second, first, rank);
  const points = joined(first, second);
  let count = first.length / rank;
  for (let i = 0; i < places.length; i++) {
    if (places[i] >= 0) continue;
    for (let axis = 0; axis < rank; axis++) points[rank * count + axis] = second[rank * i + axis];
    places[i] = count++;
  }
  return { points: points.slice(0, rank * count), places };
}

/** Two loose slices as lists of the same cells. The second is first moved by `by`. */
export function aligned(from: LooseSlice, to: LooseSlice, by: Point): [LooseSlice, LooseSlice] {
  const { origin } = from;
  const rank = origin.length;
  const shift = by.map((x, axis) => x + to.origin[axis] - origin[axis]);
  const moved = shift.some(Boolean) ? to.points.map((x, i) => x + shift[i % rank]) : to.points;
  const { points, places } = union(from.points, moved, rank);
  const first = looseSlice(points, origin, from.kind === 'field');
  const second = looseSlice(points, origin, from.kind === 'field');
  first.voxels.set(from.voxels);
  for (let i = 0; i < places.length; i++) second.voxels[places[i]] = to.voxels[i];
  if ('values' in from && 'values' in first) first.values.set(from.values);
  if ('values' in to && 'values' in second)
    for (let i = 0; i < places.length; i++) second.values[places[i]] = to.values[i];
  return [first, second];
}

/** As `between`, for two lists. A field changes evenly, whatever the way of the tween. */
export function betweenLoose(
  from: LooseSlice,
  to: LooseSlice,
  by: Point,
  t: number,
  way: Tween,
): LooseSlice {
  const [first, second] = aligned(from, to, by);
  if (first.kind !== 'field' || second.kind !== 'field') return between(first, second, t, way);
  const { values } = first;
  for (let i = 0; i < values.length; i++) values[i] += t * (second.values[i] - values[i]);
  return between(first, second, t, { pacing: 0 });
}

function joined(first: Int32Array, second: Int32Array): Int32Array<ArrayBuffer> {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
