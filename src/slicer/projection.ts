/** The projection: all the hidden layers at once. */
import { traitsOf } from '../engine/family.js';
import type { Point, Shape } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { offsetFrom, offsetHue, tintByPlace, type ColourMode } from './colouring.js';
import { PROJECTION_HUE, emptySlice, packVoxel, sizeOf, type VoxelSlice } from './slice.js';
import { indexer, sliceBox, type View, type PlaceVisit, scanBox } from './view.js';

export interface ProjectionStyle {
  readonly mode: ColourMode;
  /** Whether a crowded volume shows only its fullest places, so as not to be a solid block. */
  readonly thinned: boolean;
}

/** A full continuous cell counts as this many. */
const VALUE_STEPS = 32;

/** A place is brighter where more of its layers are alive. */
export function flatten(
  stepper: Stepper,
  view: View,
  resolution: Shape,
  { mode, thinned }: ProjectionStyle,
): VoxelSlice {
  const slice = emptySlice(resolution);
  const { voxels } = slice;
  const indexOf = indexer(view, stepper.world.shape, resolution);
  const { low, high } = sliceBox(view);
  const widened = (end: Point, far: number): Point =>
    end.map((x, axis) => (view.axes.includes(axis) ? x : far));
  const box = { low: widened(low, -Infinity), high: widened(high, Infinity) };
  const scan = (visit: PlaceVisit): void => scanBox(stepper, view, box, 'alive', visit);
  const whole =
    !view.window && view.axes.every((axis, i) => resolution[i] === stepper.world.shape[axis]);
  // Each place holds its count, until that is turned into a voxel.
  if (whole && stepper.countLayers) stepper.countLayers(view.axes, voxels);
  else if (traitsOf(stepper.world.rule).isContinuous)
    scan(
      (place, point) => (voxels[indexOf(place)] += Math.round(VALUE_STEPS * stepper.get(point))),
    );
  else scan((place) => voxels[indexOf(place)]++);
  lookUp(voxels, voxelsByCount(voxels, view.axes.length > 2, thinned));
  if (mode === 'radius' || mode === 'height') tintByPlace(slice, mode);
  if (mode !== 'hidden') return slice;

  // Of the cells that fall on one place, the nearest to the slice gives it its colour.
  const offsetOf = offsetFrom(stepper.world, view);
  const nearest = new Float32Array(voxels.length).fill(Infinity);
  scan((place) => {
    const i = indexOf(place);
    const offset = offsetOf(place);
    if (Math.abs(offset - 0.25) < Math.abs(nearest[i] - 0.25)) nearest[i] = offset;
  });
  // However a crowd is thinned, the slice's own cells stay in it.
  for (let i = 0; i < voxels.length; i++) {
    const size = nearest[i] === 0 ? Math.max(0.6, sizeOf(voxels[i])) : sizeOf(voxels[i]);
    if (size > 0) voxels[i] = packVoxel(offsetHue(nearest[i]), 0, size);
  }
  return slice;
}

/** The voxel for each count that occurs. */
function voxelsByCount(counts: Int32Array, isVolume: boolean, thinned: boolean): Int32Array {
  const [least, most, mean, deviation] = statisticsOf(counts);
  const crowded = most > 4;
  const floor = Math.max(0, least - 1);
  return new Int32Array(most + 1).map((_, count) => {
    if (count <= floor) return 0;
    const strength = (count - floor) / (most - floor);
    const fade = (crowded ? 0.85 : 0.45) * (1 - strength) ** (isVolume ? 2 : 1);
    if (!isVolume || !crowded) return packVoxel(PROJECTION_HUE, fade);
    // The faint cells are small too, so that the bright ones show through.
    if (!thinned || mean < 0.3 || counts.length < 4096 || deviation < 0.01)
      return packVoxel(PROJECTION_HUE, fade, 0.15 + 0.85 * strength);
    const excess = (count - mean) / deviation;
    return packVoxel(PROJECTION_HUE, fade / 2, excess < 0.9 ? 0 : Math.min(1, 0.4 * excess));
  });
}

/** The least, the most (or 1), the mean and the deviation. */
function statisticsOf(counts: Int32Array): number[] {
  let least = counts[0];
  let most = 1;
  let total = 0;
  let squares = 0;
  for (let i = 0; i < counts.length; i++) {
    const count = counts[i];
    if (count < least) least = count;
    if (count > most) most = count;
    total += count;
    squares += count * count;
  }
  const mean = total / counts.length;
  return [least, most, mean, Math.sqrt(squares / counts.length - mean ** 2)];
}

function lookUp(counts: Int32Array, byCount: Int32Array): void {
  for (let i = 0; i < counts.length; i++) counts[i] = byCount[counts[i]];
}
