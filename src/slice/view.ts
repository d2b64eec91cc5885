import { scanLine, type Grid, type Line, type Plane } from '../engine/grid.js';
import { dot, forEachPoint, range, type Point } from '../engine/shape.js';

/** Which k of the d axes are seen, and where the slice lies on the others. */
export interface View {
  /** The visible axes, in the order of the picture's own. */
  readonly axes: readonly number[];
  /** A point of the grid that the slice goes through. */
  readonly at: Point;
}

export function hiddenAxes({ axes, at }: View): number[] {
  return range(at.length).filter((axis) => !axes.includes(axis));
}

/** The point of the grid that has these coordinates on the visible axes. */
export function pointIn({ axes, at }: View, place: Point): Point {
  return at.map((x, axis) => place[axes.indexOf(axis)] ?? x);
}

/** Visits each cell of the slice that is set in any of the planes. The point's array is reused. */
export function scanSlice(
  grid: Grid,
  view: View,
  planes: readonly Plane[],
  visit: (point: Point, bit: number) => void,
): void {
  // Lines run along the lowest visible axis, since along x a word holds 32 cells of one.
  const along = Math.min(...view.axes);
  const low = view.at.map((x, axis) => (view.axes.includes(axis) ? 0 : x));
  const high = low.map((x, axis) =>
    view.axes.includes(axis) && axis !== along ? grid.shape[axis] : x + 1,
  );
  const line: Line = { start: 0, stride: grid.strides[along], length: grid.shape[along] };
  const point = [...low];
  const visitCell = (i: number): void => {
    point[along] = i;
    visit(point, line.start + i * line.stride);
  };
  forEachPoint(low, high, (start) => {
    for (let axis = 0; axis < start.length; axis++) point[axis] = start[axis];
    line.start = dot(start, grid.strides);
    scanLine(planes, line, visitCell);
  });
}

export function countVisible(grid: Grid, view: View): number {
  let count = 0;
  scanSlice(grid, view, [grid.alive], () => count++);
  return count;
}
