import {
  AXIS_LETTERS,
  axisName,
  type Box,
  dot,
  type Point,
  range,
  type Shape,
  stridesOf,
  filled,
  modulo,
} from '../engine/shape.js';
import { countIn, type Stepper, type Selection } from '../engine/stepper.js';
import type { World } from '../engine/rule.js';

/** Which k of the d axes are seen, and where the slice lies on the others. */
export interface View {
  /** The visible axes, in the order of the picture's own. */
  readonly axes: readonly number[];
  /** A point of the grid that the slice goes through. */
  readonly at: Point;
  /** The axes that count as visible for colour, where the picture shows more than the slice. */
  readonly seen?: readonly number[];
  /** The part of space that the picture holds, if that is not the whole grid. */
  readonly window?: Box;
  /** How far the slice lies past `at` along each axis, if it is between layers: half a cell at most. */
  readonly beyond?: Point;
  /** How far the view is turned, in each plane one after another. */
  readonly turn?: { readonly degrees: number; readonly planes: readonly Plane[] };
  /** The point that it turns about, where the middle of cell x is x + 0.5. A slice turns about its own layer. */
  readonly pivot?: Point;
  /** For the whole view, which shows every cell: the radius of a ball about the pivot that holds them. */
  readonly whole?: number;
  /** Whether a torus is seen as if it were repeated through open space, so that a window can cross its seam. */
  readonly isUnrolled?: boolean;
}

/** Two axes. A turn takes the picture's first towards the second. */
export type Plane = readonly [number, number];

/** Where the slice lies, in layers and fractions of one. */
export function placeOf({ at, beyond }: View): Point {
  return beyond ? at.map((x, axis) => x + beyond[axis]) : at;
}

export function movedTo(view: View, place: Point): View {
  const at = place.map((x) => Math.round(x) + 0);
  const beyond = place.map((x, axis) => x - at[axis]);
  return { ...view, at, beyond: beyond.some(Boolean) ? beyond : undefined };
}

export function hiddenAxes({ axes, at }: View): number[] {
  return range(at.length).filter((axis) => !axes.includes(axis));
}

/** The point of the grid that has these coordinates on the visible axes. */
export function pointIn({ axes, at }: View, place: Point): Point {
  return at.map((x, axis) => place[axes.indexOf(axis)] ?? x);
}

/** The cells of the slice. */
export function sliceBox({ axes, at, window }: View): Box {
  return {
    low: at.map((x, axis) => (axes.includes(axis) ? (window?.low[axis] ?? -Infinity) : x)),
    high: at.map((x, axis) => (axes.includes(axis) ? (window?.high[axis] ?? Infinity) : x + 1)),
  };
}

/**
 * Where each axis starts, when a torus is cut open to be drawn. A hidden axis is cut opposite the
 * slice, and an unrolled one opposite the middle of the window. All others start at 0.
 */
export function seamOf({ shape, edges }: World, { at, axes, window, isUnrolled }: View): Point {
  return shape.map((side, axis) => {
    if (edges === 'wrap' && !axes.includes(axis)) return at[axis] - (side >> 1);
    const moves = isUnrolled && window && axes.indexOf(axis) < 3;
    return moves ? (window.low[axis] + window.high[axis] - side) >> 1 : 0;
  });
}

/** Gets the place where a view has a cell, and the cell's own point. They differ across a seam. */
export type PlaceVisit = (place: Point, point: Point) => void;

/** Visits the cells that a view has in a box. Across a seam, each side is a box of its own. */
export function scanBox(
  stepper: Stepper,
  view: View,
  box: Box,
  which: Selection,
  visit: PlaceVisit,
): void {
  const { shape, edges } = stepper.world;
  const unmoved = (point: Point): void => visit(point, point);
  if (edges === 'open') return stepper.scan(box, which, unmoved);
  const seam = seamOf(stepper.world, view);
  const [low, high, moves, place] = range(4).map(() => filled(shape.length, 0));
  const moved = (point: Point): void => {
    for (let axis = 0; axis < place.length; axis++) place[axis] = point[axis] + moves[axis];
    visit(place, point);
  };
  const narrow = (axis: number): void => {
    if (axis === shape.length)
      return stepper.scan({ low, high }, which, moves.some(Boolean) ? moved : unmoved);
    const side = shape[axis];
    const first = Math.max(box.low[axis], seam[axis]);
    const end = Math.min(box.high[axis], seam[axis] + side);
    for (let x = first; x < end; x = moves[axis] + side) {
      low[axis] = modulo(x, side);
      moves[axis] = x - low[axis];
      high[axis] = Math.min(side, end - moves[axis]);
      narrow(axis + 1);
    }
  };
  narrow(0);
}

export function windowOf(view: View, shape: Shape): Box {
  return view.window ?? { low: shape.map(() => 0), high: shape };
}

/** Gives the index in a picture of shape `resolution` of the place that a cell falls on. */
export function indexer(view: View, shape: Shape, resolution: Shape): (point: Point) => number {
  const { low, high } = windowOf(view, shape);
  const axes = view.axes.slice(0, resolution.length);
  const strides = stridesOf(resolution);
  const scales = axes.map((axis, i) => resolution[i] / (high[axis] - low[axis]));
  if (scales.every((scale) => scale === 1)) {
    const steps = Int32Array.from(shape, (_, axis) => strides[axes.indexOf(axis)] ?? 0);
    const first = dot(low, [...steps]) | 0;
    // The sum may wrap round far out in open space, and still comes to the right index.
    return (point) => {
      let index = -first | 0;
      for (let axis = 0; axis < steps.length; axis++)
        index = (index + Math.imul(point[axis], steps[axis])) | 0;
      return index;
    };
  }
  return (point) => {
    let index = 0;
    for (let i = 0; i < axes.length; i++)
      index += (((point[axes[i]] - low[axes[i]]) * scales[i]) | 0) * strides[i];
    return index | 0;
  };
}

export function countVisible(stepper: Stepper, view: View): number {
  return Number(countIn(stepper, sliceBox(view)));
}

/** How many of a picture's places its window moves, along each visible axis, from one view to another. */
export function windowMove(
  { window: from }: View,
  { window: to, axes }: View,
  resolution: Shape,
): number[] {
  return axes.map((axis, i) =>
    from && to && axis < to.low.length
      ? Math.round(
          ((to.low[axis] - from.low[axis]) * resolution[i]) / (to.high[axis] - to.low[axis]),
        )
      : 0,
  );
}

/** Such as `w=0 u=0`, or `slice=0,0,0,0` once the axes have run out of letters. */
export function slicePosition(view: View): string {
  const hidden = hiddenAxes(view);
  const place = placeOf(view).map((x) => Number(x.toFixed(2)));
  if (view.at.length > AXIS_LETTERS.length)
    return `slice=${hidden.map((axis) => place[axis]).join(',')}`;
  return hidden.map((axis) => `${axisName(axis)}=${place[axis]}`).join(' ');
}
