/**
 * A listed slice is a list of cells, and no grid. It has those near the slice, or all of them. It does not
 * depend on how far the view is turned, and its size does not depend on the space between its cells.
 */
import type { World } from '../engine/rule.js';
import { modulo, type Point } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { between, type ListedSlice, type Slice, type Tween } from './slice.js';
import { placeOf, type View, type PlaceVisit, scanBox } from './view.js';

export const isListed = (slice: Slice): slice is ListedSlice => slice.kind !== 'voxels';

/** Points are counted from the multiple of this that is nearest the view. */
const ORIGIN_STEP = 2 ** 30;

export function listOrigin({ at, axes, window, whole }: View): Point {
  return at.map((x, axis) => {
    const near = window && (whole || axes.includes(axis)) ? window.low[axis] : x;
    return ORIGIN_STEP * Math.round(near / ORIGIN_STEP) + 0;
  });
}

/** A slice of those cells, with nothing in them yet. */
export function emptyList(points: Int32Array, origin: Point, isField = false): ListedSlice {
  const count = points.length / origin.length;
  const list = { shape: [count], voxels: new Int32Array(count), points, origin };
  return isField
    ? { ...list, kind: 'field', values: new Float32Array(count) }
    : { ...list, kind: 'points' };
}

/** Visits the cells that come within `reach` of the slice, however it is turned. */
export function scanNear(
  stepper: Stepper,
  view: View,
  reach: number,
  which: Selection,
  visit: PlaceVisit,
): void {
  const free = [...view.axes, ...(view.turn?.planes.flat() ?? [])];
  const reachOn = (axis: number): number => (view.whole || free.includes(axis) ? Infinity : reach);
  const low = placeOf(view).map((x, axis) => Math.floor(x - reachOn(axis)) + 1);
  const high = placeOf(view).map((x, axis) => Math.ceil(x + reachOn(axis)));
  scanBox(stepper, view, { low, high }, which, visit);
}

/** The places of the cells that `scanNear` visits, one after another, from the view's `listOrigin`. */
export function gather(stepper: Stepper, view: View, reach: number, which: Selection): Int32Array {
  const rank = view.at.length;
  let points = new Int32Array(rank << 10);
  const origin = Float64Array.from(listOrigin(view));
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
  { points, origin }: ListedSlice,
  visit: (point: Point, index: number) => void,
): void {
  const point = shape.map(() => 0);
  const wraps = edges === 'wrap';
  for (let at = 0, i = 0; at < points.length; i++) {
    for (let axis = 0; axis < point.length; axis++, at++) {
      const x = points[at] + origin[axis];
      point[axis] = wraps && (x < 0 || x >= shape[axis]) ? modulo(x, shape[axis]) : x;
    }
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
export function unionOfPoints(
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

/** Two listed slices as lists of the same cells. The second is first moved by `by`. */
export function aligned(from: ListedSlice, to: ListedSlice, by: Point): [ListedSlice, ListedSlice] {
  const { origin } = from;
  const rank = origin.length;
  const shift = by.map((x, axis) => x + to.origin[axis] - origin[axis]);
  const moved = shift.some(Boolean) ? to.points.map((x, i) => x + shift[i % rank]) : to.points;
  const { points, places } = unionOfPoints(from.points, moved, rank);
  const first = emptyList(points, origin, from.kind === 'field');
  const second = emptyList(points, origin, from.kind === 'field');
  first.voxels.set(from.voxels);
  for (let i = 0; i < places.length; i++) second.voxels[places[i]] = to.voxels[i];
  if ('values' in from && 'values' in first) first.values.set(from.values);
  if ('values' in to && 'values' in second)
    for (let i = 0; i < places.length; i++) second.values[places[i]] = to.values[i];
  return [first, second];
}

/** As `between`, for two lists. */
export function betweenLists(
  from: ListedSlice,
  to: ListedSlice,
  by: Point,
  t: number,
  way: Tween,
): ListedSlice {
  const [first, second] = aligned(from, to, by);
  if (first.kind === 'field' && second.kind === 'field') {
    const { values } = first;
    for (let i = 0; i < values.length; i++) values[i] += t * (second.values[i] - values[i]);
  }
  return between(first, second, t, way);
}

function joined(first: Int32Array, second: Int32Array): Int32Array<ArrayBuffer> {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
