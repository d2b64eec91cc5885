import {
  AXIS_LETTERS,
  axisName,
  type Box,
  everywhere,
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

/** The cell at a place that may be past the edge of a grid: on a torus the one that it wraps round to, and beyond a wall none. */
export function cellAt({ shape, edges }: World, place: Point): Point | undefined {
  if (edges === 'wrap') return place.map((x, axis) => modulo(x, shape[axis]));
  const isOutside = edges === 'dead' && place.some((x, axis) => x < 0 || x >= shape[axis]);
  return isOutside ? undefined : place;
}

/** The cells of the slice, and of so many layers on each side of it. */
export function sliceBox({ axes, at, window }: View, layers = 0): Box {
  const { low, high } = window ?? everywhere(at.length);
  return {
    low: at.map((x, axis) => (axes.includes(axis) ? low[axis] : x - layers)),
    high: at.map((x, axis) => (axes.includes(axis) ? high[axis] : x + 1 + layers)),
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

/** The boxes of the world that a view has in a box, one on each side of a seam, and how far it moves each. */
export function piecesOf(world: World, view: View, box: Box): (Box & { moves: Point })[] {
  if (world.edges === 'open') return [{ ...box, moves: filled(box.low.length, 0) }];
  const seam = seamOf(world, view);
  let pieces: ReturnType<typeof piecesOf> = [{ low: [], high: [], moves: [] }];
  world.shape.forEach((side, axis) => {
    const first = Math.max(box.low[axis], seam[axis]);
    const end = Math.min(box.high[axis], seam[axis] + side);
    const move = first - modulo(first, side);
    const parts = first < end ? [move, move + side].filter((by) => by < end) : [];
    pieces = pieces.flatMap(({ low, high, moves }) =>
      parts.map((by) => ({
        low: [...low, Math.max(0, first - by)],
        high: [...high, Math.min(side, end - by)],
        moves: [...moves, by],
      })),
    );
  });
  return pieces;
}

/** Visits the cells that a view has in a box. */
export function scanBox(
  stepper: Stepper,
  view: View,
  box: Box,
  which: Selection,
  visit: PlaceVisit,
): void {
  for (const { moves, ...piece } of piecesOf(stepper.world, view, box)) {
    const place = [...moves];
    const moved = (point: Point): void => {
      for (let axis = 0; axis < place.length; axis++) place[axis] = point[axis] + moves[axis];
      visit(place, point);
    };
    stepper.scan(piece, which, moves.some(Boolean) ? moved : (point) => visit(point, point));
  }
}

export function windowOf(view: View, shape: Shape): Box {
  return view.window ?? { low: shape.map(() => 0), high: shape };
}

/** Gives the index in a picture of shape `resolution` of the place that a cell falls on. */
export function indexer(view: View, shape: Shape, resolution: Shape): (point: Point) => number {
  const { low, high } = windowOf(view, shape);
  const axes = Int32Array.from(resolution, (_, i) => view.axes[i]);
  const strides = Int32Array.from(stridesOf(resolution));
  const starts = Float64Array.from(axes, (axis) => low[axis]);
  const scales = Float64Array.from(axes, (axis, i) => resolution[i] / (high[axis] - low[axis]));
  return (point) => {
    let index = 0;
    for (let i = 0; i < axes.length; i++)
      index = (index + Math.imul((point[axes[i]] - starts[i]) * scales[i], strides[i])) | 0;
    return index;
  };
}

export const centreOf = ({ low, high }: Box): Point => low.map((x, axis) => (x + high[axis]) / 2);

/** The first of the cells whose gaps along the hidden axes have the least sum. */
export function nearestCell(
  stepper: Stepper,
  view: View,
  gapOf: (x: number, axis: number) => number,
): Point | undefined {
  const hidden = hiddenAxes(view);
  let nearest: Point | undefined;
  let least = Infinity;
  stepper.forEach((point) => {
    let distance = 0;
    for (const axis of hidden) distance += gapOf(point[axis], axis);
    if (distance < least) [nearest, least] = [[...point], distance];
  });
  return nearest;
}

export function countVisible(stepper: Stepper, view: View): number {
  return Number(countIn(stepper, sliceBox(view)));
}

/** How many of a picture's places its window moves, along each visible axis, from one view to another. */
export function windowMove({ window: from }: View, to: View, resolution: Shape): number[] {
  const { low = [], high = [] } = to.window ?? {};
  return to.axes.map((axis, i) =>
    from && axis < low.length
      ? Math.round(((low[axis] - from.low[axis]) * resolution[i]) / (high[axis] - low[axis]))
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
