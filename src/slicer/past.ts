/** Time as an axis: slices of one generation after another, laid along one more axis. */
import { volume } from '../engine/shape.js';
import { emptySlice, fadeOf, hueOf, packVoxel, sizeOf, type VoxelSlice } from './slice.js';

/**
 * `layers` are the latest generations, oldest first, and there is room for `generations` of them in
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
