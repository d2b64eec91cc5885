/**
 * A listed slice is a list of cells, and no grid. It has those near the slice, or all of them. It does not
 * depend on how far the view is turned, and its size does not depend on the space between its cells.
 */
import { traitsOf } from '../engine/family.js';
import type { World } from '../engine/rule.js';
import { type Box, MAX_RANK, type Point } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { between, type ListedSlice, type Slice, type Tween } from './slice.js';
import { piecesOf, placeOf, type View } from './view.js';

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

/** The box of the cells that come within `reach` of the slice, however it is turned. */
export function boxNear(view: View, reach: number): Box {
  const free = [...view.axes, ...(view.turn?.planes.flat() ?? [])];
  const reachOn = (axis: number): number => (view.whole || free.includes(axis) ? Infinity : reach);
  return {
    low: placeOf(view).map((x, axis) => Math.floor(x - reachOn(axis)) + 1),
    high: placeOf(view).map((x, axis) => Math.ceil(x + reachOn(axis))),
  };
}

/**
 * Where points are gathered, and what is added to each. One function does that for every list,
 * since V8 throws away its fast code for a scan whose visitor changes.
 */
const gathered = { points: new Int32Array(1024), length: 0, shift: new Float64Array(MAX_RANK) };

function add(point: Point): void {
  const { points, length, shift } = gathered;
  for (let axis = 0; axis < point.length; axis++) {
    const x = point[axis] + shift[axis];
    // A cell that is too far off to be held would wrap round into the picture.
    if ((points[length + axis] = x | 0) !== x) return;
  }
  gathered.length += point.length;
  if (gathered.length + MAX_RANK > points.length) gathered.points = joined(points, points);
}

/** An empty slice of the cells in `boxNear`. `withDead` adds those that have just died. */
export function gather(stepper: Stepper, view: View, reach: number, withDead = false): ListedSlice {
  const { at, axes, window, whole } = view;
  const origin = at.map((x, axis) => {
    const near = window && (whole || axes.includes(axis)) ? window.low[axis] : x;
    return ORIGIN_STEP * Math.round(near / ORIGIN_STEP) + 0;
  });
  const scan = (which: Selection, visit: (point: Point) => void): void => {
    for (const piece of piecesOf(stepper.world, view, boxNear(view, reach))) {
      gathered.shift.set(piece.moves.map((by, axis) => by - origin[axis]));
      stepper.scan(piece, which, visit);
    }
  };
  gathered.length = 0;
  scan('occupied', add);
  if (withDead) scan('wasAlive', (point) => stepper.get(point) || add(point));
  const { isContinuous } = traitsOf(stepper.world.rule);
  return emptyList(gathered.points.slice(0, gathered.length), origin, isContinuous);
}

/** Visits each cell of a list as the world knows it, with its place in the list. `layers` keeps those from one layer of an axis up to another. */
export function forEachListed(
  { shape, edges }: World,
  { points, origin }: ListedSlice,
  visit: (point: Point, index: number) => void,
  layers = [0, -Infinity, Infinity],
): void {
  const sides = Float64Array.from(shape, (side) => (edges === 'wrap' ? side : 0));
  const [across, from, to] = layers;
  const ends = Float64Array.of(from, to).map((x) => x - origin[across]);
  visitListed(points, Float64Array.from(origin), sides, across, ends, visit);
}

/** The loop has a function to itself, and lists of one kind, so that V8 optimises it once. */
function visitListed(
  points: Int32Array,
  origin: Float64Array,
  sides: Float64Array,
  across: number,
  ends: Float64Array,
  visit: (point: Point, index: number) => void,
): void {
  const rank = sides.length;
  const point: number[] = [];
  for (let axis = 0; axis < rank; axis++) point.push(0);
  for (let i = 0, at = 0; at < points.length; i++, at += rank) {
    if (points[at + across] < ends[0] || points[at + across] >= ends[1]) continue;
    for (let axis = 0; axis < rank; axis++) {
      const x = points[at + axis] + origin[axis];
      const side = sides[axis];
      point[axis] = side > 0 ? (x - side * Math.floor(x / side)) | 0 : x;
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
