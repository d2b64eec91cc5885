/** What gives a cell its hue. */
import type { World } from '../engine/rule.js';
import { clamp, modulo, stridesOf, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { scratch } from './scratch.js';
import { type Slice, RAMP_END, type VoxelSlice, withHue } from './slice.js';
import { hiddenAxes, type View } from './view.js';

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
  const { shape, edges } = stepper.world;
  const valueAt = (axis: number, x: number): number =>
    edges === 'dead' && (x < 0 || x >= shape[axis])
      ? 0
      : stepper.get(point.with(axis, edges === 'wrap' ? modulo(x, shape[axis]) : x));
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

/** Colours a slice by each voxel's height, or by its distance from the middle of them all. */
export function tintByPlace(slice: VoxelSlice, mode: 'radius' | 'height'): void {
  const { shape } = slice;
  const filled = filledIn(slice);
  const places = stridesOf(shape).map((stride, axis) => {
    const bounds = axis === shape.length - 1 ? slice.bounds : undefined;
    return new Float64Array(filled.indices).map((index) => {
      const x = Math.floor(index / stride) % shape[axis];
      return bounds ? (bounds[x] + bounds[x + 1]) / 2 : x + 0.5;
    });
  });
  tintPlaces(filled, places, mode);
}

/** As `tintByPlace`, given the voxels' coordinates along each axis. */
export function tintPlaces(
  filled: Filled,
  places: Float64Array[],
  mode: 'radius' | 'height',
): void {
  // In a flat picture y runs down the page.
  if (mode === 'height')
    return stretch(filled, places[2]?.map((z) => -z) ?? places[1] ?? places[0]);
  const squares = scratch(Float64Array, filled.weights.length);
  for (const xs of places) {
    const middle = mean(xs, filled);
    for (let i = 0; i < xs.length; i++) squares[i] += (xs[i] - middle) ** 2;
  }
  stretch(filled, squares.map(Math.sqrt));
}

/** Colours a slice by a number for each of its places. */
export function tintByValue(slice: Slice, values: Float32Array): void {
  const filled = filledIn(slice);
  const own = new Float64Array(filled.indices).map((index) => values[index]);
  stretch(filled, own);
}

/** The voxels that are not empty. A sliver of a turned slice weighs little, so that nothing jumps as it comes and goes. */
interface Filled {
  readonly voxels: Int32Array;
  /** Their places among the voxels, unless they are the first. */
  readonly indices?: number[];
  readonly weights: Float64Array;
}

function filledIn(slice: Slice): Required<Filled> {
  const { shape, voxels } = slice;
  const bounds = slice.kind === 'voxels' ? slice.bounds : undefined;
  const indices: number[] = [];
  for (let i = 0; i < voxels.length; i++) if (voxels[i] !== 0) indices.push(i);
  const layer = voxels.length / shape[shape.length - 1];
  const thickness = (z: number): number => (bounds ? bounds[z + 1] - bounds[z] : 1);
  const weights = new Float64Array(indices).map((index) => thickness(Math.floor(index / layer)));
  return { voxels, indices, weights };
}

function mean(values: Float64Array, { weights }: Filled): number {
  let total = 0;
  let weight = 0;
  for (let i = 0; i < values.length; i++) {
    total += values[i] * weights[i];
    weight += weights[i];
  }
  return total / weight;
}

/**
 * Spreads the ramp over the values, by their mean and deviation. Those change smoothly as a shape
 * grows, where the least and the greatest would jump with every stray cell.
 */
function stretch(filled: Filled, values: Float64Array): void {
  const middle = mean(values, filled);
  const squares = scratch(Float64Array, values.length);
  for (let i = 0; i < values.length; i++) squares[i] = (values[i] - middle) ** 2;
  const deviation = Math.sqrt(mean(squares, filled));
  const span = 4 * Math.max(0.5, deviation);
  const { voxels, indices } = filled;
  for (let i = 0; i < values.length; i++) {
    const index = indices ? indices[i] : i;
    const hue = Math.round(RAMP_END * clamp(0.5 + (values[i] - middle) / span, 0, 1));
    voxels[index] = withHue(voxels[index], hue);
  }
}
