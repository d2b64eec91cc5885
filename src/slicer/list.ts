/**
 * A listed slice is a list of cells, and no grid. It has those near the slice, or all of them. It does not
 * depend on how far the view is turned, and its size does not depend on the space between its cells.
 */
import { traitsOf } from '../engine/family.js';
import type { World } from '../engine/rule.js';
import { filled, modulo, type Point } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { between, type ListedSlice, type Slice, type Tween } from './slice.js';
import { placeOf, type View, type PlaceVisit, scanBox } from './view.js';

export const isListed = (slice: Slice): slice is ListedSlice => slice.kind !== 'voxels';

/** Points are counted from the multiple of this that is nearest the view. */
const ORIGIN_STEP = 2 ** 30;

/** A slice of those cells, with nothing in them yet. */
function emptyList(points: Int32Array, origin: Point, isField: boolean): ListedSlice {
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

/** Where points are gathered. It grows to the longest list, and is used again. */
let gathered = new Int32Array(1024);

/** An empty slice of the cells that `scanNear` visits. `withDead` adds those that have just died. */
export function gather(stepper: Stepper, view: View, reach: number, withDead = false): ListedSlice {
  const { at, axes, window, whole } = view;
  const rank = at.length;
  const origin = at.map((x, axis) => {
    const near = window && (whole || axes.includes(axis)) ? window.low[axis] : x;
    return ORIGIN_STEP * Math.round(near / ORIGIN_STEP) + 0;
  });
  let points = gathered;
  let length = 0;
  const add = (place: Point): void => {
    if (length + rank > points.length) gathered = points = joined(points, points);
    for (let axis = 0; axis < rank; axis++) {
      const x = place[axis] - origin[axis];
      // A cell that is too far off to be held would wrap round into the picture.
      if ((points[length + axis] = x | 0) !== x) return;
    }
    length += rank;
  };
  scanNear(stepper, view, reach, 'occupied', add);
  if (withDead)
    scanNear(stepper, view, reach, 'wasAlive', (at, cell) => stepper.get(cell) || add(at));
  return emptyList(points.slice(0, length), origin, traitsOf(stepper.world.rule).isContinuous);
}

/** Visits each cell of a list as the world knows it, with its place in the list. */
export function forEachListed(
  { shape, edges }: World,
  { points, origin }: ListedSlice,
  visit: (point: Point, index: number) => void,
): void {
  const rank = shape.length;
  const point = filled(rank, 0);
  for (let i = 0; rank * i < points.length; i++) {
    for (let axis = 0; axis < rank; axis++) {
      // A list runs along x, so its other coordinates seldom change.
      const at = rank * i + axis;
      if (i > 0 && points[at] === points[at - rank]) continue;
      const x = points[at] + origin[axis];
      point[axis] = edges === 'wrap' && (x < 0 || x >= shape[axis]) ? modulo(x, shape[axis]) : x;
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

/** As `between`, for two lists. The second is first moved by `by`. */
export function betweenLists(
  from: ListedSlice,
  to: ListedSlice,
  by: Point,
  t: number,
  way: Tween,
): ListedSlice {
  const { origin } = from;
  const rank = origin.length;
  const shift = by.map((x, axis) => x + to.origin[axis] - origin[axis]);
  const moved = shift.some(Boolean) ? to.points.map((x, i) => x + shift[i % rank]) : to.points;
  // The tween lists the first's cells, and then those that only the second has.
  const places = matches(moved, from.points, rank);
  const points = joined(from.points, moved);
  let count = from.voxels.length;
  for (let i = 0; i < places.length; i++) {
    if (places[i] >= 0) continue;
    for (let axis = 0; axis < rank; axis++) points[rank * count + axis] = moved[rank * i + axis];
    places[i] = count++;
  }
  const first = emptyList(points.slice(0, rank * count), origin, from.kind === 'field');
  const voxels = new Int32Array(count);
  first.voxels.set(from.voxels);
  for (let i = 0; i < places.length; i++) voxels[places[i]] = to.voxels[i];
  if ('values' in first && 'values' in from && 'values' in to) {
    for (let i = 0; i < from.values.length; i++) first.values[i] = (1 - t) * from.values[i];
    for (let i = 0; i < places.length; i++) first.values[places[i]] += t * to.values[i];
  }
  return between(first, { ...first, voxels }, t, way);
}

function joined(first: Int32Array, second: Int32Array): Int32Array<ArrayBuffer> {
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
