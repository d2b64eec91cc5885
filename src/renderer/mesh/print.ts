/** Makes a solid fit to print: a base under it, and joins where its cubes touch only along an edge or at a corner. */
import { InputError } from '../../engine/error.js';
import { forEachCell, forEachPoint, type Point, type Shape, volume } from '../../engine/shape.js';
import { forEachVoxel, type VoxelSolid } from './model.js';

const MAX_JOINED_VOXELS = 2 ** 28;

/**
 * The solid, and how many pieces it would fall into. The base's thickness and a join's width are in cells, or 0 for
 * none. With both, posts hold up what would be loose.
 */
export function forPrinting(
  cells: VoxelSolid,
  { base, join }: { base: number; join: number },
): { solid: VoxelSolid; pieces: number } {
  if (cells.size[0] === 0) return { solid: cells, pieces: 0 };
  const solid = base > 0 ? withBase(cells, base) : cells;
  const feet = feetOf(solid, join > 0);
  if (join === 0) return { solid, pieces: feet.length };
  const posts = base > 0 ? feet.slice(1) : [];
  return { solid: joined(solid, join, posts), pieces: feet.length - posts.length };
}

/** The base reaches a cell beyond the cells all round. */
function withBase({ size, at, planes: [xs, ys, zs] }: VoxelSolid, thickness: number): VoxelSolid {
  const widened = (along: readonly number[]): number[] => [
    along[0],
    ...along.map((x) => x + 1),
    along[along.length - 1] + 2,
  ];
  return {
    size: [size[0] + 2, size[1] + 2, size[2] + 1],
    planes: [widened(xs), widened(ys), [zs[0], ...zs.map((z) => z + thickness)]],
    at: (x, y, z) =>
      z === 0 ? +(x >= 0 && y >= 0 && x < size[0] + 2 && y < size[1] + 2) : at(x - 1, y - 1, z - 1),
  };
}

/** The lowest voxel of each piece, from the bottom up. Without joins, only a shared face holds two together. */
function feetOf(solid: VoxelSolid, isJoined: boolean): Point[] {
  const steps: Point[] = [];
  forEachPoint([-1, -1, -1], [2, 2, 2], (step) => {
    if (isJoined || step.filter(Boolean).length === 1) steps.push([...step]);
  });
  const [width, depth] = solid.size;
  const seen = new Uint8Array(volume(solid.size));
  const waiting: Point[] = [];
  const reach = (x: number, y: number, z: number): boolean => {
    if (!solid.at(x, y, z) || seen[x + width * (y + depth * z)]) return false;
    seen[x + width * (y + depth * z)] = 1;
    return waiting.push([x, y, z]) > 0;
  };
  const feet: Point[] = [];
  forEachVoxel(solid, (x, y, z) => {
    if (reach(x, y, z)) feet.push([x, y, z]);
    for (let next = waiting.pop(); next; next = waiting.pop())
      for (const [i, j, k] of steps) reach(next[0] + i, next[1] + j, next[2] + k);
  });
  return feet;
}

/**
 * Every cube grows by half the width, so that those that touch overlap. In the finer grid that this
 * needs, the odd layers are the cells' cores and the even ones lie astride the planes between them.
 */
function joined(solid: VoxelSolid, width: number, posts: readonly Point[]): VoxelSolid {
  const size: Shape = solid.size.map((side) => 2 * side + 1);
  const planes = solid.planes.map((along) => along.flatMap((x) => [x, x + width]));
  if (volume(size) > MAX_JOINED_VOXELS)
    throw new InputError(`join= is for up to ${MAX_JOINED_VOXELS / 8} voxels; use a smaller n=`);
  if (planes.some((along) => along.some((x, i) => x <= along[i - 1])))
    throw new InputError(
      `join=${width} is wider than a layer of the base or of a turned slice; lower it`,
    );
  const voxels = new Uint8Array(volume(size));
  const indexOf = (x: number, y: number, z: number): number => x + size[0] * (y + size[1] * z);
  forEachVoxel(solid, (x, y, z) =>
    forEachCell([3, 3, 3], ([i, j, k]) => (voxels[indexOf(2 * x + i, 2 * y + j, 2 * z + k)] = 1)),
  );
  for (const [x, y, top] of posts)
    for (let z = 2 * top - 1; !voxels[indexOf(2 * x, 2 * y, z)]; z--)
      voxels[indexOf(2 * x, 2 * y, z)] = 1;
  const at = (x: number, y: number, z: number): number =>
    x < 0 || y < 0 || x >= size[0] || y >= size[1] ? 0 : (voxels[indexOf(x, y, z)] ?? 0);
  return { size, planes, at };
}
