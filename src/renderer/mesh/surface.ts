import type { Box } from '../../engine/shape.js';
import type { Frame } from '../frame.js';
import { forEachFaces, type VoxelModel } from './model.js';
import { cubesOf as made, planMesh, type TriangleMesh } from './triangles.js';

export type Surface = TriangleMesh;
export const shapesIn = (frame: Frame, box?: Box): Surface => planMesh(frame, box).build();
export function cubesOf(model: VoxelModel, isCompact: boolean): Surface {
  let count = 0;
  forEachFaces(
    model,
    (voxel) => (voxel & 63) === 63,
    (_, faces) => (count += faces.length),
  );
  return made(model, count, isCompact);
}
