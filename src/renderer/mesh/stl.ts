/** Binary STL. A slicer wants a manifold: two triangles to each edge, and one fan of them round each vertex. */
import { type Box, dot, type Point, range, sum } from '../../engine/shape.js';
import {
  boxOfSolid,
  checkFaces,
  FACE_SETS,
  forEachFaces,
  pointOfCell,
  type UnitFace,
  type VoxelSolid,
} from './model.js';
import type { TriangleMesh } from './triangles.js';

/** How far a point moves to part it from its twin, as a fraction of a cell. */
const HAIR = 2 ** -10;
const HEADER = 84;
const TRIANGLE = 50;

/** `write` adds up to `most` triangles. */
function stlOf(most: number, write: (add: (...points: Point[]) => void) => void): Uint8Array {
  // The room that is left over is never touched, and so takes no memory.
  const view = new DataView(new ArrayBuffer(HEADER + TRIANGLE * most));
  let count = 0;
  write((...points) => {
    const at = HEADER + TRIANGLE * count++;
    [normalOf(points), ...points].forEach((point, i) =>
      point.forEach((x, axis) => view.setFloat32(at + 12 * i + 4 * axis, x, true)),
    );
  });
  view.setUint32(HEADER - 4, count, true);
  const bytes = new Uint8Array(view.buffer, 0, HEADER + TRIANGLE * count);
  new TextEncoder().encodeInto('brane', bytes);
  return bytes;
}

/** A sliver of a turned slice may be too thin to have one, and gets zero. */
function normalOf([a, ...others]: readonly Point[]): number[] {
  const [u, v] = others.map((point) => point.map((x, axis) => x - a[axis]));
  const cross = [1, 2, 0].map((i) => u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
  const length = Math.hypot(...cross) || 1;
  return cross.map((x) => x / length);
}

/** It is reflected in y, and starts at a corner of the box. */
export function surfaceAsStl(
  { positions, triangles }: TriangleMesh,
  { low, high }: Box,
): Uint8Array {
  const corner = (at: number): Point => {
    const [x, y, z] = positions.subarray(3 * triangles[at], 3 * triangles[at] + 3);
    return [x - low[0], high[1] - y, z - low[2]];
  };
  return stlOf(triangles.length / 3, (add) => {
    for (let at = 0; at < triangles.length; at += 3)
      add(corner(at + 2), corner(at + 1), corner(at));
  });
}

/** Each voxel fills its cell, of one unit. */
export function solidAsStl(solid: VoxelSolid): Uint8Array {
  let count = 0;
  forEachFaces(solid, Boolean, (_, faces) => checkFaces((count += FACE_SETS[faces].length)));
  // Far from the origin, single precision would lose a smaller hair.
  const hair = Math.max(HAIR, ...boxOfSolid(solid).high.map((x) => Math.abs(x) / 2 ** 22));
  return stlOf(8 * count, (add) =>
    forEachFaces(solid, Boolean, (cell, faces) => {
      for (const face of FACE_SETS[faces]) {
        const outline = outlineOf(solid, cell, face, hair);
        const middle = face.normal.map((way) => 0.5 + way / 2);
        // A plain square is a fan from one corner, and any other outline a fan from its middle.
        const [hub, ...rim] =
          outline.length === 4
            ? outline
            : [pointOfCell(solid, cell, middle), ...outline, outline[0]];
        for (let i = 1; i < rim.length; i++) add(hub, rim[i - 1], rim[i]);
      }
    }),
  );
}

/**
 * Where two cubes touch only along an edge, four faces would share it. So its middle moves a hair
 * into each of the two gaps beside it, which welds the cubes and leaves two faces to each half.
 */
function outlineOf(
  solid: VoxelSolid,
  cell: Point,
  { normal, corners }: UnitFace,
  hair: number,
): Point[] {
  const isFilled = (step: Point): boolean =>
    solid.at(cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]) !== 0;
  const moved = (fractions: Point, way: Point): Point =>
    pointOfCell(solid, cell, fractions).map((x, axis) => x + hair * way[axis]);
  return corners.flatMap((corner, i) => {
    let filled = 0;
    for (let octant = 0; octant < 8; octant++) {
      const [x, y, z] = OCTANTS[octant];
      if (solid.at(cell[0] + corner[0] + x, cell[1] + corner[1] + y, cell[2] + corner[2] + z))
        filled |= 1 << octant;
    }
    const own = 7 - dot(corner, BITS);
    const vertex = moved(corner, partingOf(filled, own, own ^ Math.abs(dot(normal, BITS))));
    const middle = corner.map((x, axis) => (x + corners[(i + 1) % 4][axis]) / 2);
    const beside = middle.map((x, axis) => 2 * x - 1 - normal[axis]);
    if (isFilled(beside) || !isFilled(beside.map((x, axis) => x + normal[axis]))) return [vertex];
    const intoGap = normal.map((way, axis) => way - beside[axis]);
    return [vertex, moved(middle, intoGap)];
  });
}

/** The eight cells round a vertex are its octants. An octant's number has a bit for each axis. */
const BITS = [1, 2, 4];
const OCTANTS = range(8).map((octant) => BITS.map((bit) => (octant & bit ? 0 : -1)));
const partings = new Map<number, Point>();

/**
 * Which way a vertex moves, for the face between the octants `own` and `empty`. Each gap round a vertex
 * has a fan of its own, which moves into that gap. So has each of two cubes that meet only there.
 */
function partingOf(filled: number, own: number, empty: number): Point {
  const id = 64 * filled + 8 * own + empty;
  let way = partings.get(id);
  if (way) return way;
  const gap = new Set([empty]);
  for (const octant of gap)
    for (const bit of BITS) if (!(filled & (1 << (octant ^ bit)))) gap.add(octant ^ bit);
  const isOnlyGap = range(8).every((octant) => gap.has(octant) || filled & (1 << octant));
  const isCornerTouch = filled === ((1 << own) | (1 << (7 - own)));
  const towards = isCornerTouch ? [own] : isOnlyGap ? [] : [...gap];
  way = BITS.map((bit) => Math.sign(sum(towards.map((octant) => (octant & bit ? 1 : -1)))));
  partings.set(id, way);
  return way;
}
