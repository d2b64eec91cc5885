/** The voxels of a frame, as a solid in space, and its faces that can be seen. */
import { InputError } from '../../engine/error.js';
import {
  type Box,
  clamp,
  dot,
  forEachCell,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from '../../engine/shape.js';
import type { CellWalk } from '../../patterns/snapshot.js';
import { boxOfWalk } from '../../patterns/write.js';
import type { Rgb } from '../raster/colour.js';
import { basisOf } from '../camera.js';
import { type Frame, originOf, type Shot } from '../frame.js';
import type { Panel } from '../layout.js';
import { Colours } from '../lit/colours.js';
import { spotsOf } from '../shapes/spots.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { presence } from '../../slicer/pose.js';
import { type Slice, FULL, type VoxelSlice } from '../../slicer/slice.js';

const MAX_VOXELS = 2 ** 26;
const MAX_FACES = 4_000_000;

/** The picture's axes are left-handed, with y running down the page. Here y is reversed, and z is up. */
export interface VoxelSolid {
  /** The box that just holds the voxels. */
  readonly size: Shape;
  /** The packed voxel at a place, and 0 outside the box. */
  at(x: number, y: number, z: number): number;
  /** Where each layer of an axis starts, and the last one ends. Those of a turned slice are uneven. */
  readonly planes: readonly (readonly number[])[];
}

export interface VoxelModel extends VoxelSolid {
  /** The sides of the frame of reference, which starts at 0. */
  readonly extent: Shape;
  /** As light, from 0 to 1. */
  colourAt(x: number, y: number, z: number): Rgb;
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

/** The part of space that a frame holds, along the picture's three axes. A flat slice is one voxel thick. */
export function spaceOf(frame: Frame): Box {
  const { axes, sides } = panelOf(frame);
  const { shape, kind } = meshedSlice(frame);
  const low = range(3).map((i) => originOf(frame)[axes[i]] ?? 0);
  return {
    low,
    high: low.map((x, i) => x + (sides[i] ?? (kind === 'voxels' ? (shape[i] ?? 1) : 1))),
  };
}

/** A box of space as a box of a frame's own coordinates, which start at its window. */
export function seenFrom(frame: Frame, { low, high }: Box): Box {
  const origin = spaceOf(frame).low;
  const moved = (corner: Point): Point => corner.map((x, axis) => x - origin[axis]);
  return { low: moved(low), high: moved(high) };
}

/** For `color=depth`: how near each axis comes to the viewer. */
export function nearnessOf(frame: Frame): Point {
  return panelOf(frame).sides.length > 2 ? basisOf(frame.camera).nearness : [0, 1, 0];
}

/** The frames of a film share a `reference`, which is a box of space. Without one, the box around the cells serves. */
export function voxelModelOf(frame: Frame, reference?: Box): VoxelModel {
  checkSolid(frame, true);
  const { shape, voxels, bounds, corner } = gridOf(frame);
  const [nx, ny = 1, nz = 1] = shape;
  let index = 0;
  const cells: CellWalk = (visit) =>
    forEachCell([nx, ny, nz], (at) => voxels[index++] && visit(at, 1));
  const { corner: low, size } = boxOfWalk(cells, 3);
  const own = size.map((side, axis) => {
    const uneven = axis === shape.length - 1 ? bounds : undefined;
    return range(side + 1).map((i) => uneven?.[low[axis] + i] ?? corner[axis] + low[axis] + i);
  });
  const box = reference
    ? seenFrom(frame, reference)
    : { low: own.map((all) => all[0]), high: own.map((all) => all[all.length - 1]) };
  const planes = own.map((all, axis) =>
    axis === 1 ? all.map((y) => box.high[1] - y).reverse() : all.map((x) => x - box.low[axis]),
  );
  const extent = box.high.map((x, axis) => x - box.low[axis]);
  const at = (x: number, y: number, z: number): number =>
    x < 0 || y < 0 || z < 0 || x >= size[0] || y >= size[1] || z >= size[2]
      ? 0
      : voxels[low[0] + x + nx * (low[1] + size[1] - 1 - y + ny * (low[2] + z))];
  const colours = new Colours(frame.look);
  const colour = new Float64Array(3);
  const nearness = nearnessOf(frame).map((rate, axis) => (axis === 1 ? -rate : rate));
  const reach = dot(nearness.map(Math.abs), extent);
  return {
    size,
    extent,
    planes,
    at,
    colourAt(...cell) {
      const place = cell.map((i, axis) => planes[axis][i] + 0.5 - extent[axis] / 2);
      colours.mix(at(...cell), clamp(0.5 - dot(nearness, place) / reach, 0, 1), colour);
      return [colour[0], colour[1], colour[2]];
    },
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

/** Gives the count back, unless it is too many. Two triangles count as a face. */
export function checkFaces(count: number): number {
  if (count <= MAX_FACES) return count;
  throw new InputError(
    `the slice has more than the ${MAX_FACES / 1e6} million faces of a mesh; use a smaller n=`,
  );
}

/** Visits each voxel with its faces that show. One is buried between two voxels that both fill their cells. */
export function forEachFaces(
  solid: VoxelSolid,
  isWhole: (voxel: number) => boolean,
  visit: (cell: Point, faces: UnitFace[]) => void,
): void {
  forEachVoxel(solid, (x, y, z) => {
    const isOpen = ({ normal }: UnitFace): boolean =>
      !isWhole(solid.at(x + normal[0], y + normal[1], z + normal[2]));
    const faces = isWhole(solid.at(x, y, z)) ? UNIT_FACES.filter(isOpen) : UNIT_FACES;
    if (faces.length > 0) visit([x, y, z], faces);
  });
}

/** A point of a cell, given as fractions of its sides. */
export function pointOfCell({ planes }: VoxelSolid, cell: Point, fractions: Point): number[] {
  return planes.map(
    (along, axis) =>
      along[cell[axis]] * (1 - fractions[axis]) + along[cell[axis] + 1] * fractions[axis],
  );
}
