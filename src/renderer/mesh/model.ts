/**
 * The voxels of a frame as a solid, and its faces that can be seen. Places are in the picture's own axes,
 * which start at its window. Those are left-handed, so each format's writer reflects them.
 */
import { InputError } from '../../engine/error.js';
import {
  type Box,
  dot,
  forEachCell,
  type Point,
  range,
  type Shape,
  sidesOf,
  stridesOf,
  volume,
} from '../../engine/shape.js';
import { boxOfWalk, type CellWalk } from '../../patterns/write.js';
import { basisOf } from '../camera.js';
import { type Frame, originOf, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import { Colours } from '../lit/colours.js';
import { spotsOf } from '../shapes/shapes.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { presence } from '../../slicer/pose.js';
import { FULL, type Slice, type VoxelSlice } from '../../slicer/slice.js';

const MAX_VOXELS = 2 ** 26;
const MAX_FACES = 4_000_000;

export interface VoxelSolid {
  /** The box that just holds the voxels. */
  readonly size: Shape;
  /** The packed voxel at a place, and 0 outside the box. */
  at(x: number, y: number, z: number): number;
  /** Where each layer of an axis starts, and the last one ends. Those of a turned slice are uneven. */
  readonly planes: readonly (readonly number[])[];
}

const panelIndex = ({ look }: Shot): number => Math.max(0, look.shows.indexOf('slice'));
export const panelOf = (shot: Shot): Panel => shot.layout.panels[panelIndex(shot)];
export const meshedSlice = (frame: Frame): Slice => frame.slices[panelIndex(frame)];

/** `isFramed` is whether the shot has its final window. */
export function checkSolid(shot: Shot, isFramed: boolean): void {
  const { sides, resolution } = panelOf(shot);
  if (sides.length > 3) throw new InputError('a mesh has three axes, and k=4 has four; use k=3');
  if (isFramed && resolution.some((side, axis) => side < sides[axis])) throw tooLarge(sides);
}

const tooLarge = (sides: Shape): InputError =>
  new InputError(
    `a slice of ${sides.join('x')} cells is too large for a mesh; use a smaller n=, or warmup= in place of steps=`,
  );

/** The sides of a frame's window. A flat slice is one voxel thick. */
export function windowOf(frame: Frame): Box {
  const { shape, kind } = meshedSlice(frame);
  const sideOf = (i: number): number =>
    panelOf(frame).sides[i] ?? (kind === 'voxels' ? shape[i] : 1);
  return { low: [0, 0, 0], high: range(3).map((i) => sideOf(i) ?? 1) };
}

/** The frames of a film share the first one's window as their box. This gives where each of them sees it. */
export function sharedBox(): (frame: Frame) => Box {
  let first: { origin: Point; sides: Shape } | undefined;
  return (frame) => {
    const origin = range(3).map((i) => originOf(frame)[panelOf(frame).axes[i]] ?? 0);
    const { sides } = (first ??= { origin, sides: windowOf(frame).high });
    const low = first.origin.map((x, axis) => x - origin[axis]);
    return { low, high: low.map((x, axis) => x + sides[axis]) };
  };
}

/** For `color=depth`: the `depths` of a `Detail`, which go from 0 to 1 across a box. */
export function depthsAcross(frame: Frame, box: Box): Point {
  const nearness = panelOf(frame).sides.length > 2 ? basisOf(frame.camera).nearness : [0, 1, 0];
  const reach = dot(nearness.map(Math.abs), sidesOf(box));
  const away = nearness.map((rate) => -rate / reach);
  return [...away, 0.5 - (dot(away, box.low) + dot(away, box.high)) / 2];
}

/** Gives the light of a voxel at a place, from 0 to 1. It is only lent. */
export function colourerFor(frame: Frame, box: Box): (voxel: number, place: Point) => Float64Array {
  const colours = new Colours(frame.look);
  const depths = depthsAcross(frame, box);
  const colour = new Float64Array(3);
  return (voxel, place) => {
    colours.mix(voxel, dot(place, depths) + depths[3], colour);
    return colour;
  };
}

export function solidOf(frame: Frame): VoxelSolid {
  const { shape, voxels, bounds, corner } = gridOf(frame);
  const [nx, ny = 1, nz = 1] = shape;
  let index = 0;
  const cells: CellWalk = (visit) =>
    forEachCell([nx, ny, nz], (at) => voxels[index++] && visit(at, 1));
  const { corner: low, size } = boxOfWalk(cells, 3);
  const planes = size.map((side, axis) => {
    const uneven = axis === shape.length - 1 ? bounds : undefined;
    return range(side + 1).map((i) => uneven?.[low[axis] + i] ?? corner[axis] + low[axis] + i);
  });
  const at = (x: number, y: number, z: number): number =>
    x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]
      ? 0
      : voxels[low[0] + x + nx * (low[1] + y + ny * (low[2] + z))];
  return { size, planes, at };
}

export const boxOfSolid = ({ planes }: VoxelSolid): Box => ({
  low: planes.map((along) => along[0]),
  high: planes.map((along) => along[along.length - 1]),
});

/** The solid as STL and VOX have it: counted from a corner of the box, with y running away from the viewer. */
export function reflected({ size, planes, at }: VoxelSolid, { low, high }: Box): VoxelSolid {
  return {
    size,
    planes: planes.map((along, axis) =>
      axis === 1 ? along.map((y) => high[1] - y).reverse() : along.map((x) => x - low[axis]),
    ),
    at: (x, y, z) => at(x, size[1] - 1 - y, z),
  };
}

/** The slice as a grid that starts at `corner`. Each cell of a loose one goes to the voxel that it is nearest. */
function gridOf(frame: Frame): VoxelSlice & { corner: Point } {
  const slice = meshedSlice(frame);
  if (slice.kind === 'voxels') return { ...slice, corner: [0, 0, 0] };
  const { count, places, sizes, gaps, voxels } = spotsOf(frame, panelOf(frame), slice);
  const cells: CellWalk = (visit) => {
    for (let i = 0; i < count; i++)
      if (sizes[i] > 0 && presence(Math.abs(gaps[i])) > 0.9)
        visit(
          [0, 1, 2].map((axis) => Math.floor(places[3 * i + axis])),
          voxels[i] | FULL,
        );
  };
  const { corner, size: shape } = boxOfWalk(cells, 3);
  if (volume(shape) > MAX_VOXELS) throw tooLarge(shape);
  const grid = new Int32Array(volume(shape));
  const strides = stridesOf(shape);
  cells((cell, voxel) => (grid[dot(cell, strides) - dot(corner, strides)] = voxel));
  return { kind: 'voxels', shape, voxels: grid, corner };
}

export function forEachVoxel({ size, at }: VoxelSolid, visit: (...cell: number[]) => void): void {
  forEachCell(size, ([x, y, z]) => at(x, y, z) && visit(x, y, z));
}

/** A face of the unit cube. Its corners go anticlockwise as seen from outside. */
export type UnitFace = Readonly<{ normal: Point; corners: readonly Point[] }>;

export const UNIT_FACES = CUBE_FACES.map(({ axis, way, corners }): UnitFace => {
  // A face that looks down is the one opposite it, gone round backwards.
  const ordered = way > 0 ? corners : [...corners.slice(1), corners[0]];
  const points = ordered.map((bits) => range(3).map((i) => (bits >> i) & 1));
  return { normal: [0, 0, 0].with(axis, way), corners: points };
});

/** Every set of faces, by a number with a bit for each. */
export const FACE_SETS = range(64).map((set) => UNIT_FACES.filter((_, i) => set & (1 << i)));

/** Two triangles count as a face. */
export function checkFaces(count: number): void {
  if (count > MAX_FACES)
    throw new InputError(
      `the slice has more than the ${MAX_FACES / 1e6} million faces of a mesh; use a smaller n=`,
    );
}

/** Visits each voxel with the set of its faces that show. One is buried between two voxels that both fill their cells. */
export function forEachFaces(
  solid: VoxelSolid,
  isWhole: (voxel: number) => boolean,
  visit: (cell: Point, faces: number) => void,
): void {
  forEachVoxel(solid, (x, y, z) => {
    const isOpen = ({ normal }: UnitFace): boolean =>
      !isWhole(solid.at(x, y, z)) ||
      !isWhole(solid.at(x + normal[0], y + normal[1], z + normal[2]));
    const faces = UNIT_FACES.reduce((set, face, i) => (isOpen(face) ? set | (1 << i) : set), 0);
    if (faces > 0) visit([x, y, z], faces);
  });
}

/** A point of a cell, given as fractions of its sides. */
export function pointOfCell({ planes }: VoxelSolid, cell: Point, fractions: Point): number[] {
  return planes.map(
    (along, axis) =>
      along[cell[axis]] * (1 - fractions[axis]) + along[cell[axis] + 1] * fractions[axis],
  );
}
