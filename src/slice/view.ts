import { range, type Box, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';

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

/** The cells of the slice. */
export function sliceBox({ axes, at }: View): Box {
  return {
    low: at.map((x, axis) => (axes.includes(axis) ? -Infinity : x)),
    high: at.map((x, axis) => (axes.includes(axis) ? Infinity : x + 1)),
  };
}

export function countVisible(stepper: Stepper, view: View): number {
  if (view.axes.length === view.at.length) return stepper.population();
  let count = 0;
  stepper.scan(sliceBox(view), 'alive', () => count++);
  return count;
}
