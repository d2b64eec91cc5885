/** What is made of finished slices: one that is cut open, one that is marked in its world, and a stack of generations. */
import { dot, forEachPoint, range, stridesOf, volume, type Point } from '../engine/shape.js';
import {
  MARKER_HUE,
  fadeOf,
  hueOf,
  packVoxel,
  sizeOf,
  type VoxelSlice,
  emptySlice,
} from './slice.js';

/** Takes away what lies past `centre` in the way given, 1 or -1, along every axis that has one. */
export interface Cut {
  readonly ways: readonly number[];
  readonly centre: Point;
}

/** Whether a layer with this middle is on the cut side of an axis. One that the centre halves stays. */
export function isCut({ ways, centre }: Cut, axis: number, middle: number): boolean {
  return !ways[axis] || (middle - centre[axis]) * ways[axis] > 0.25;
}

/** The centre is in the slice's own places. */
export function cutAway({ shape, voxels, bounds }: VoxelSlice, cut: Cut): void {
  const spans = shape.map((side, axis) => {
    const middleOf = (x: number): number =>
      bounds && axis === shape.length - 1 ? (bounds[x] + bounds[x + 1]) / 2 : x + 0.5;
    const gone = range(side).filter((x) => isCut(cut, axis, middleOf(x)));
    return gone.length > 0 ? [gone[0], gone[0] + gone.length] : [0, 0];
  });
  const strides = stridesOf(shape);
  const [low, high] = [0, 1].map((end) => spans.map((span) => span[end]));
  forEachPoint(low, high.with(0, low[0] + 1), (row) =>
    voxels.fill(0, dot(row, strides), dot(row, strides) + high[0] - low[0]),
  );
}

/**
 * Marks a slice in the picture of its whole world, whose last axes are the hidden ones and have
 * these coordinates. Cells outside it fade, and its empty cells show faintly.
 */
export function markSlice({ shape, voxels }: VoxelSlice, hidden: Point): void {
  const k = shape.length - hidden.length;
  const length = volume(shape.slice(0, k));
  const inside = hidden.every((x, i) => x >= 0 && x < shape[k + i]);
  const start = inside ? dot(hidden, stridesOf(shape).slice(k)) : Infinity;
  const marker = shape.length > 2 ? packVoxel(MARKER_HUE, 0.1, 0.2) : packVoxel(MARKER_HUE, 0.72);
  voxels.forEach((voxel, i) => {
    if (i >= start && i < start + length) voxels[i] ||= marker;
    else if (voxel)
      voxels[i] = packVoxel(hueOf(voxel), Math.max(0.55, fadeOf(voxel)), sizeOf(voxel));
  });
}

/**
 * Lays time along one more axis. `layers` are the latest generations, oldest first, and there is room for `generations` of them in
 * `side` places. A line has its present at the top, and its past dims as it moves down. A plane is
 * built up from the floor, whole, so that it can be lit and printed.
 */
export function stackOf(
  layers: readonly VoxelSlice[],
  generations: number,
  side: number,
): VoxelSlice {
  const { shape } = layers[0];
  const isLine = shape.length === 1;
  const stack = emptySlice([...shape, side]);
  layers.forEach(({ voxels }, i) => {
    const place = isLine ? layers.length - 1 - i : Math.floor((i * side) / generations);
    const fade = isLine && place > 0 ? 0.3 + (0.58 * place) / side : 0;
    for (let cell = 0, at = place * volume(shape); cell < voxels.length; cell++, at++) {
      const voxel = voxels[cell];
      if (voxel === 0) continue;
      stack.voxels[at] ||= fade
        ? packVoxel(hueOf(voxel), Math.max(fade, fadeOf(voxel)), sizeOf(voxel))
        : voxel;
    }
  });
  return stack;
}
