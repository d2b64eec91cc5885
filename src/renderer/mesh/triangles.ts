/** What a frame shows, as coloured triangles: its cubes, its beads or its smooth skin. */
import {
  type Box,
  clamp,
  dot,
  type Point,
  range,
  type Shape,
  stridesOf,
} from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { welded } from '../../slicer/skin/skin.js';
import { FULL, sizeOf, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { Colours } from '../lit/colours.js';
import { type Shapes, shapesOf } from '../shapes/shapes.js';
import { beadRadius } from '../shapes/spots.js';
import { checkFaces, checkSolid, UNIT_FACES, forEachFaces, nearnessOf, panelOf } from './model.js';
import {
  pointOfCell,
  seenFrom,
  meshedSlice,
  spaceOf,
  type VoxelModel,
  voxelModelOf,
} from './model.js';

/** In a model's own axes. Each list has three numbers to a vertex, and triangles go anticlockwise as seen from outside. */
export interface TriangleMesh {
  readonly positions: Float32Array;
  /** Without them, each triangle is flat. */
  readonly normals?: Float32Array;
  /** As light, from 0 to 1. */
  readonly colours: Float32Array;
  readonly triangles: Uint32Array;
  /** The sides of the frame of reference, which starts at 0. */
  readonly extent: Shape;
}

/** The triangles are counted at once and made only when asked for, so that a film with too many is soon refused. */
export interface MeshPlan<T = TriangleMesh> {
  readonly count: number;
  build(): T;
}

type Triangles = Omit<TriangleMesh, 'extent'>;

const HALVES = [0, 1, 2, 0, 2, 3];
/** A skin is as fine as for a picture with this many pixels to a cell: three facets each way. */
const SKIN_SCALE = 20;

/** `reference` is as for `voxelModelOf`. With `isCompact` the faces of a cube share its corners, at a quarter of the size. */
export function planMesh(frame: Frame, reference?: Box, isCompact = false): MeshPlan {
  checkSolid(frame, true);
  const slice = meshedSlice(frame);
  const isGrid = frame.look.surface === 'cubes' && slice.kind === 'voxels';
  const faces = isGrid ? checkFaces(facesIn(slice)) : 0;
  const plan = isGrid
    ? { count: 2 * faces, build: () => cubesOf(voxelModelOf(frame, reference), faces, isCompact) }
    : planShapes(frame, reference);
  // A plan holds its frame, so one that would take more memory than its triangles is carried out now.
  if (8 * plan.count > slice.voxels.length) return plan;
  return constantPlan(plan.build());
}

const constantPlan = (mesh: TriangleMesh): MeshPlan => ({
  count: mesh.triangles.length / 3,
  build: () => mesh,
});

/** How many faces show: six for each voxel, less two for each pair of whole ones that touch. */
function facesIn({ shape, voxels }: VoxelSlice): number {
  let count = 0;
  for (let i = 0; i < voxels.length; i++) if (voxels[i] !== 0) count += 6;
  stridesOf(shape).forEach((stride, axis) => {
    const span = stride * shape[axis];
    for (let start = 0; start < voxels.length; start += span)
      for (let i = start + stride; i < start + span; i++)
        if ((voxels[i] & voxels[i - stride] & FULL) === FULL) count -= 2;
  });
  return count;
}

function cubesOf(model: VoxelModel, count: number, isCompact: boolean): TriangleMesh {
  const [positions, normals, colours] = range(3).map(() => new Float32Array(12 * count));
  const triangles = new Uint32Array(6 * count);
  /** The vertex at each corner of a cube, or -1. */
  const shared = new Int32Array(8);
  let vertices = 0;
  let next = 0;
  const isWhole = (voxel: number): boolean => sizeOf(voxel) === 1;
  forEachFaces(model, isWhole, ([x, y, z], faces) => {
    const size = sizeOf(model.at(x, y, z));
    const colour = model.colourAt(x, y, z);
    faces.forEach(({ normal, corners }, i) => {
      if (i === 0 || !isCompact) shared.fill(-1);
      const ids = corners.map((corner) => {
        const bits = corner[0] + 2 * corner[1] + 4 * corner[2];
        if (shared[bits] >= 0) return shared[bits];
        const fractions = corner.map((end) => 0.5 + (end - 0.5) * size);
        positions.set(pointOfCell(model, [x, y, z], fractions), 3 * vertices);
        normals.set(normal, 3 * vertices);
        colours.set(colour, 3 * vertices);
        return (shared[bits] = vertices++);
      });
      for (const corner of HALVES) triangles[next++] = ids[corner];
    });
  });
  return {
    positions: positions.slice(0, 3 * vertices),
    normals: isCompact ? undefined : normals,
    colours: colours.slice(0, 3 * vertices),
    triangles,
    extent: model.extent,
  };
}

/** For a frame whose cells are not cubes on a grid. */
function planShapes(frame: Frame, reference?: Box): MeshPlan {
  const { high } = seenFrom(frame, spaceOf(frame));
  const nearness = nearnessOf(frame);
  const reach = dot(nearness.map(Math.abs), high);
  const depths = [...nearness.map((rate) => -rate / reach), 0.5 + dot(nearness, high) / reach / 2];
  const detail = { scale: SKIN_SCALE, depths };
  const shapes = shapesOf(
    frame,
    panelOf(frame),
    meshedSlice(frame),
    new Colours(frame.look),
    detail,
  );
  const { count, build } = shapes.skin ? planSkin(shapes.skin) : planCopies(shapes);
  checkFaces(count / 2);
  return { count, build: () => placed(build(), reference && seenFrom(frame, reference)) };
}

/** Moves triangles from the picture's axes to a model's own, which start at a corner of a box. */
function placed(mesh: Triangles, { low, high } = boxOf(mesh.positions)): TriangleMesh {
  const { positions, normals, triangles } = mesh;
  for (let at = 0; at < positions.length; at += 3) {
    positions[at] -= low[0];
    positions[at + 1] = high[1] - positions[at + 1];
    positions[at + 2] -= low[2];
    if (normals) normals[at + 1] *= -1;
  }
  // Reversing y turns each triangle inside out, so two of its corners change places.
  for (let at = 0; at < triangles.length; at += 3) triangles.subarray(at, at + 2).reverse();
  return { ...mesh, extent: high.map((x, axis) => x - low[axis]) };
}

function boxOf(positions: Float32Array): Box {
  const low = range(3).map((axis) => positions[axis] ?? 0);
  const high = [...low];
  positions.forEach((x, i) => {
    low[i % 3] = Math.min(low[i % 3], x);
    high[i % 3] = Math.max(high[i % 3], x);
  });
  return { low, high };
}

function planSkin(skin: Mesh): MeshPlan<Triangles> {
  const build = (): Triangles => {
    const { vertices, triangles } = welded(skin);
    const [positions, normals, lights] = range(3).map((part) =>
      vertices.filter((_, i) => Math.floor((i % VERTEX) / 3) === part),
    );
    const colours = lights.map((light) => clamp(light, 0, 1));
    return { positions, normals, colours, triangles: Uint32Array.from(triangles) };
  };
  return { count: skin.triangles.length / 3, build };
}

/** A cube from -1 to 1 each way, with each side cut into `cuts` by `cuts` squares. */
function cubeOf(cuts: number): { points: Point[]; triangles: number[] } {
  const ids = new Map<string, number>();
  const points: Point[] = [];
  const idOf = (point: Point): number =>
    ids.get(`${point}`) ?? ids.set(`${point}`, points.push(point) - 1).size - 1;
  const triangles = UNIT_FACES.flatMap(({ corners: [start, right, , up] }) =>
    range(cuts * cuts).flatMap((square) =>
      HALVES.map((corner) => {
        const across = (square % cuts) + +(corner === 1 || corner === 2);
        const along = Math.floor(square / cuts) + +(corner > 1);
        return idOf(
          start.map(
            (x, axis) =>
              (2 * (cuts * x + across * (right[axis] - x) + along * (up[axis] - x))) / cuts - 1,
          ),
        );
      }),
    ),
  );
  return { points, triangles };
}

/** A box or a bead for each spot. A bead is a cube with its points pushed out to a sphere. */
function planCopies({ spots, paints, boxes }: Shapes): MeshPlan<Triangles> {
  const cube = cubeOf(boxes ? 1 : 3);
  const points = cube.points.map((point) => {
    const spread = point.map((x) => Math.tan((x * Math.PI) / 4));
    return boxes ? point : spread.map((x) => x / Math.hypot(...spread));
  });
  const axes = boxes?.axes ?? [1, 0, 0, 0, 1, 0, 0, 0, 1];
  /** Its middle, and its half sides. */
  const boxAt = (i: number): number[] =>
    boxes
      ? [...boxes.boxes.subarray(6 * i, 6 * i + 6)]
      : [...spots.places.subarray(3 * i, 3 * i + 3), ...range(3).fill(beadRadius(spots, i))];
  const shown = range(spots.count).filter((i) => Math.min(...boxAt(i).slice(3)) > 1e-3);
  const build = (): Triangles => {
    const [positions, normals, colours] = range(3).map(
      () => new Float32Array(3 * points.length * shown.length),
    );
    const triangles = new Uint32Array(cube.triangles.length * shown.length);
    let at = 0;
    shown.forEach((spot, copy) => {
      const box = boxAt(spot);
      cube.triangles.forEach(
        (id, i) => (triangles[copy * cube.triangles.length + i] = at / 3 + id),
      );
      for (const point of points) {
        for (let axis = 0; axis < 3; axis++, at++) {
          const offset = point.reduce((sum, x, j) => sum + x * box[3 + j] * axes[3 * j + axis], 0);
          positions[at] = box[axis] + offset;
          normals[at] = point[axis];
          colours[at] = Math.min(1, paints[4 * spot + axis]);
        }
      }
    });
    return { positions, normals: boxes ? undefined : normals, colours, triangles };
  };
  return { count: (shown.length * cube.triangles.length) / 3, build };
}
