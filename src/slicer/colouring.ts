/** What gives a cell its hue. */
import type { World } from '../engine/rule.js';
import { clamp, modulo, stridesOf, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { type Slice, RAMP_END, withHue } from './slice.js';
import { cellAt, hiddenAxes, type View } from './view.js';

export const COLOUR_MODES = [
  'axis',
  'cause',
  'age',
  'depth',
  'plain',
  'radius',
  'height',
  'state',
  'neighbours',
  'hidden',
] as const;
export type ColourMode = (typeof COLOUR_MODES)[number];

/** In these modes a hue is a place on a ramp, and in the others a class. */
export const isRamp = (mode: ColourMode): boolean =>
  COLOUR_MODES.indexOf(mode) >= COLOUR_MODES.indexOf('radius');

/** Hidden axes beyond this many share colour classes. */
export const HIDDEN_HUES = 3;
/** The age at which each colour class of `color=age` starts. */
export const AGES = [1, 2, 3, 5, 9, 17];
export const CAUSE_HUES = { stayed: 0, visible: 1, hidden: 2 };

/** The colour class of an axis: the visible ones come first. */
export function axisHue(view: View, axis: number): number {
  const visible = view.axes.indexOf(axis);
  return visible >= 0 ? visible : view.axes.length + (hiddenAxes(view).indexOf(axis) % HIDDEN_HUES);
}

/** The axis along which a continuous field changes most at a cell, the first on a tie. */
export function steepestAxis(stepper: Stepper, point: Point): number {
  const valueAt = (axis: number, x: number): number => {
    const cell = cellAt(stepper.world, point.with(axis, x));
    return cell ? stepper.get(cell) : 0;
  };
  const slopes = point.map((x, axis) => Math.abs(valueAt(axis, x + 1) - valueAt(axis, x - 1)));
  return slopes.indexOf(Math.max(...slopes));
}

/** How many layers a cell lies from the slice along the first hidden axis, the short way round. */
export function offsetFrom({ shape, edges }: World, view: View): (point: Point) => number {
  const [axis] = hiddenAxes(view);
  if (axis === undefined) return () => 0;
  const half = shape[axis] >> 1;
  return edges === 'wrap'
    ? (point) => modulo(point[axis] - view.at[axis] + half, shape[axis]) - half
    : (point) => point[axis] - view.at[axis];
}

/** The slice is the ramp's middle. The very next layer is already well towards one end. */
export function offsetHue(offset: number): number {
  const layers = Math.abs(offset);
  const way =
    Math.sign(offset) * (layers < 1 ? 0.38 * layers : 1 - 0.62 * Math.exp((1 - layers) / 3));
  return Math.round((RAMP_END * (1 + way)) / 2);
}

/** Whether a cell's hue comes from where it lies among the others in the picture. */
export const isByPlace = (mode: ColourMode): mode is 'radius' | 'height' =>
  mode === 'radius' || mode === 'height';

/** Colours a slice by each voxel's height, by its distance from the middle of them all, or by a number for each. */
export function tint(slice: Slice, by: 'radius' | 'height' | Float32Array): void {
  const { shape, voxels } = slice;
  const bounds = slice.kind === 'voxels' ? slice.bounds : undefined;
  const filled: number[] = [];
  for (let i = 0; i < voxels.length; i++) if (voxels[i] !== 0) filled.push(i);
  const indices = new Float64Array(filled);
  const places = stridesOf(shape).map((stride, axis) =>
    indices.map((index) => (Math.floor(index / stride) % shape[axis]) + 0.5),
  );
  const own = {
    voxels: new Int32Array(indices.map((i) => voxels[i])),
    weights: indices.map(() => 1),
  };
  // A sliver of a turned slice weighs little, so that nothing jumps as it comes and goes.
  if (bounds)
    places[shape.length - 1].forEach((z, i, layers) => {
      const from = bounds[z | 0];
      const to = bounds[(z | 0) + 1];
      layers[i] = (from + to) / 2;
      own.weights[i] = to - from;
    });
  if (typeof by === 'string') tintPlaces(own, places, by);
  else
    stretch(
      own,
      indices.map((i) => by[i]),
    );
  for (let i = 0; i < filled.length; i++) voxels[filled[i]] = own.voxels[i];
}

/** Voxels that are not empty, and how much each counts towards the spread of a ramp. */
interface Weighed {
  readonly voxels: Int32Array;
  readonly weights: Float64Array;
}

/** As `tint`, given the voxels' coordinates along each axis. */
export function tintPlaces(own: Weighed, places: Float64Array[], mode: 'radius' | 'height'): void {
  // In a flat picture y runs down the page.
  if (mode === 'height') return stretch(own, places[2]?.map((z) => -z) ?? places[1] ?? places[0]);
  stretch(own, squaresFromMean(places, own).map(Math.sqrt));
}

function mean(values: Float64Array, { weights }: Weighed): number {
  let total = 0;
  let weight = 0;
  for (let i = 0; i < values.length; i++) {
    total += values[i] * weights[i];
    weight += weights[i];
  }
  return total / weight;
}

/** The square of each point's distance from the mean of them all. */
function squaresFromMean(places: Float64Array[], own: Weighed): Float64Array {
  const squares = new Float64Array(own.weights.length);
  for (const xs of places) {
    const middle = mean(xs, own);
    for (let i = 0; i < xs.length; i++) squares[i] += (xs[i] - middle) ** 2;
  }
  return squares;
}

/**
 * Spreads the ramp over the values, by their mean and deviation. Those change smoothly as a shape
 * grows, where the least and the greatest would jump with every stray cell.
 */
function stretch(own: Weighed, values: Float64Array): void {
  const middle = mean(values, own);
  const span = 4 * Math.max(0.5, Math.sqrt(mean(squaresFromMean([values], own), own)));
  for (let i = 0; i < values.length; i++) {
    const hue = Math.round(RAMP_END * clamp(0.5 + (values[i] - middle) / span, 0, 1));
    own.voxels[i] = withHue(own.voxels[i], hue);
  }
}
