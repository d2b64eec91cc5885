/** Dense boxes of values. */
import { type Box, forEachPoint, overlapOf, type Point, sidesOf, volume } from '../shape.js';
import { cellStrides, storedShape } from './plan.js';

/** The value at a point is `values[indexIn(patch, point)]`. Several patches may share one array. */
export interface Patch extends Box {
  readonly values: Float32Array;
  readonly strides: readonly number[];
  /** The point whose value comes first in the array. */
  readonly origin: Point;
}

export const lengthFor = (box: Box): number => volume(storedShape(sidesOf(box)));

export function patchOn(box: Box, values: Float32Array = new Float32Array(lengthFor(box))): Patch {
  const { low, high } = box;
  return { low, high, values, strides: cellStrides(sidesOf(box)), origin: low };
}

export function indexIn({ origin, strides }: Patch, point: Point): number {
  let index = 0;
  for (let axis = 0; axis < point.length; axis++)
    index += (point[axis] - origin[axis]) * strides[axis];
  return index;
}

export function holds({ low, high }: Box, point: Point): boolean {
  for (let axis = 0; axis < point.length; axis++)
    if (point[axis] < low[axis] || point[axis] >= high[axis]) return false;
  return true;
}

/** Visits each row along x of the part of a patch that is in a box: its first point, and its indices. */
export function forEachRowIn(
  patch: Patch,
  box: Box,
  visit: (start: Point, from: number, to: number) => void,
): void {
  const { low, high } = overlapOf(patch, box);
  const length = high[0] - low[0];
  const start = [...low];
  const rows = (high[1] ?? 1) - (low[1] ?? 0);
  const pitch = patch.strides[1] ?? 0;
  const corners = high.map((x, axis) => (axis < 2 ? Math.min(x, low[axis] + 1) : x));
  forEachPoint(low, corners, (corner) => {
    for (let axis = 1; axis < low.length; axis++) start[axis] = corner[axis];
    for (let row = 0, from = indexIn(patch, corner); row < rows; row++, from += pitch) {
      if (row > 0) start[1]++;
      visit(start, from, from + length);
    }
  });
}

/** Copies whatever lies in both. Zeros are not copied, so the target's other cells stay. */
export function copyPatch(source: Patch, target: Patch): void {
  const given = source.values;
  const made = target.values;
  forEachRowIn(source, target, (start, from, to) => {
    const apart = indexIn(target, start) - from;
    for (let i = from; i < to; i++) if (given[i] > 0) made[i + apart] = given[i];
  });
}
