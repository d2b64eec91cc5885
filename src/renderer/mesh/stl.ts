/** Binary STL. A slicer wants a manifold: two triangles to each edge, and one fan of them round each vertex. */
import { dot, type Point, range, sum } from '../../engine/shape.js';
import { checkFaces, type UnitFace, forEachFaces, pointOfCell, type VoxelSolid } from './model.js';
import type { TriangleMesh } from './triangles.js';

/** How far a point moves to part it from its twin, as a fraction of a cell. */
const HAIR = 2 ** -10;
const HEADER = 84;
const TRIANGLE = 50;

class Stl {
  private bytes: Uint8Array;
  private view: DataView;
  private count = 0;

  constructor(expected: number) {
    this.bytes = new Uint8Array(HEADER + TRIANGLE * expected);
    this.view = new DataView(this.bytes.buffer);
  }

  add(...points: Point[]): void {
    const at = HEADER + TRIANGLE * this.count++;
    if (at + TRIANGLE > this.bytes.length) {
      const more = new Uint8Array(2 * at);
      more.set(this.bytes);
      this.bytes = more;
      this.view = new DataView(more.buffer);
    }
    [normalOf(points), ...points].forEach((point, i) =>
      point.forEach((x, axis) => this.view.setFloat32(at + 12 * i + 4 * axis, x, true)),
    );
  }

  finish(): Uint8Array {
    this.bytes.set(new TextEncoder().encode('brane'));
    this.view.setUint32(HEADER - 4, this.count, true);
    return this.bytes.subarray(0, HEADER + TRIANGLE * this.count);
  }
}

/** A sliver of a turned slice may be too thin to have one, and gets zero. */
function normalOf([a, ...others]: readonly Point[]): number[] {
  const [u, v] = others.map((point) => point.map((x, axis) => x - a[axis]));
  const cross = [1, 2, 0].map((i) => u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
  const length = Math.hypot(...cross) || 1;
  return cross.map((x) => x / length);
}

export function surfaceAsStl({ positions, triangles }: TriangleMesh): Uint8Array {
  const stl = new Stl(triangles.length / 3);
  const corner = (at: number): Point => [
    ...positions.subarray(3 * triangles[at], 3 * triangles[at] + 3),
  ];
  for (let at = 0; at < triangles.length; at += 3)
    stl.add(corner(at), corner(at + 1), corner(at + 2));
  return stl.finish();
}

/** Each voxel fills its cell, of one unit. */
export function solidAsStl(solid: VoxelSolid): Uint8Array {
  let count = 0;
  forEachFaces(solid, Boolean, (_, faces) => checkFaces((count += faces.length)));
  const stl = new Stl(2 * count);
  // Far from the origin, single precision would lose a smaller hair.
  const hair = Math.max(
    HAIR,
    ...solid.planes.map((along) => Math.abs(along[along.length - 1]) / 2 ** 22),
  );
  const addFace = (cell: Point, face: UnitFace): void => {
    const outline = outlineOf(solid, cell, face, hair);
    if (outline.length === 4) {
      stl.add(outline[0], outline[1], outline[2]);
      return stl.add(outline[0], outline[2], outline[3]);
    }
    const middle = face.normal.map((way) => 0.5 + way / 2);
    const centre = pointOfCell(solid, cell, middle);
    outline.forEach((point, i) => stl.add(centre, point, outline[(i + 1) % outline.length]));
  };
  forEachFaces(solid, Boolean, (cell, faces) => faces.forEach((face) => addFace(cell, face)));
  return stl.finish();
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
