/** The side of each axis, x first. Its length is the dimension. */
export type Shape = readonly number[];
/** One coordinate an axis, x first. */
export type Point = readonly number[];
/** The points from `low` up to but not including `high`. */
export interface Box {
  readonly low: Point;
  readonly high: Point;
}
/** `open` is unbounded space. Its world's shape is only the box in which the start is laid out. */
export type Edges = 'wrap' | 'dead' | 'open';

export const AXIS_LETTERS = 'xyzwuv';
/** Counts of neighbours stay exact in a double up to here. Memory runs out well before. */
export const MAX_RANK = 32;
export const MIN_SIDE = 3;
export const MAX_SIDE = 2 ** 24;

/** x, y, z, w, u, v, then 7, 8, ... */
export function axisName(axis: number): string {
  return AXIS_LETTERS[axis] ?? String(axis + 1);
}

export function volume(shape: Shape): number {
  return shape.reduce((cells, side) => cells * side, 1);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** 0, 1, ... length - 1. */
export function range(length: number): number[] {
  const values: number[] = [];
  for (let i = 0; i < length; i++) values.push(i);
  return values;
}

export function filled(length: number, value: number): number[] {
  return new Array<number>(length).fill(value);
}

/** The remainder that is never negative. */
export function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** Strides of a dense array in which x varies fastest: 3x4x5 has strides 1, 3, 12. */
export function stridesOf(shape: Shape): number[] {
  const strides = [1];
  for (let axis = 1; axis < shape.length; axis++) strides.push(strides[axis - 1] * shape[axis - 1]);
  return strides;
}

export function dot(point: Point, strides: readonly number[]): number {
  let total = 0;
  for (let axis = 0; axis < point.length; axis++) total += point[axis] * strides[axis];
  return total;
}

/**
 * Visits every point from `low` up to but not including `high`, x fastest.
 * The same array is passed each time: copy it to keep it.
 */
export function forEachPoint(low: Point, high: Point, visit: (point: Point) => void): void {
  if (low.some((start, axis) => start >= high[axis])) return;
  const point = [...low];
  for (;;) {
    visit(point);
    let axis = 0;
    while (axis < point.length && ++point[axis] === high[axis]) point[axis] = low[axis++];
    if (axis === point.length) return;
  }
}

export function forEachCell(shape: Shape, visit: (point: Point) => void): void {
  forEachPoint(filled(shape.length, 0), shape, visit);
}

/** For each point of a box, x fastest, its dot product with the strides. */
export function offsetsOf(sides: Shape, strides: readonly number[]): number[] {
  const offsets: number[] = [];
  forEachCell(sides, (point) => offsets.push(dot(point, strides)));
  return offsets;
}

export function everywhere(d: number): Box {
  return { low: filled(d, -Infinity), high: filled(d, Infinity) };
}

/** The part of a box that lies on a grid. */
export function clip(box: Box, shape: Shape): Box {
  return overlapOf(box, { low: filled(shape.length, 0), high: shape });
}

/** `32` for a cube, otherwise `64x64x8`: the form that `n=` takes. */
export function formatShape(shape: Shape): string {
  return shape.every((side) => side === shape[0]) ? String(shape[0]) : shape.join('x');
}

export const sidesOf = ({ low, high }: Box): number[] => high.map((x, axis) => x - low[axis]);
export const isEmpty = ({ low, high }: Box): boolean => high.some((x, axis) => x <= low[axis]);

export function widened({ low, high }: Box, by: number): Box {
  return { low: low.map((x) => x - by), high: high.map((x) => x + by) };
}

export function overlapOf(a: Box, b: Box): Box {
  return {
    low: a.low.map((x, axis) => Math.max(x, b.low[axis])),
    high: a.high.map((x, axis) => Math.min(x, b.high[axis])),
  };
}

export function boxAround(boxes: readonly Box[]): Box {
  const { low, high } = boxes.reduce((a, b) => ({
    low: a.low.map((x, axis) => Math.min(x, b.low[axis])),
    high: a.high.map((x, axis) => Math.max(x, b.high[axis])),
  }));
  return { low, high };
}

export const roundUp = (value: number, unit: number): number => unit * Math.ceil(value / unit);
