/** What a frame shows, as coloured triangles: its cubes, its beads or its smooth skin. */
import { type Box, clamp, type Point, range, stridesOf } from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { welded } from '../../slicer/skin/skin.js';
import { FULL, sizeOf, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { Colours } from '../lit/colours.js';
import { beadRadius, type Shapes, shapesOf } from '../shapes/shapes.js';
import {
  boxOfSolid,
  checkFaces,
  colourerFor,
  depthsAcross,
  FACE_SETS,
  forEachFaces,
  meshedSlice,
  panelOf,
  pointOfCell,
  solidOf,
  UNIT_FACES,
  type UnitFace,
  windowOf,
} from './model.js';

/** Each list has three numbers to a vertex. Triangles go anticlockwise as seen from outside, until they are reflected. */
export interface TriangleMesh {
  readonly positions: Float32Array;
  /** Without them, each triangle is flat. */
  readonly normals?: Float32Array;
  /** As light, from 0 to 1. */
  readonly colours: Float32Array;
  readonly triangles: Uint32Array;
}

/** The triangles are counted at once and made only when asked for, so that a film with too many is soon refused. */
export interface MeshPlan {
  readonly count: number;
  build(): TriangleMesh;
}

/** A skin is as fine as for a picture with this many pixels to a cell: three facets each way. */
const SKIN_SCALE = 20;

/** With `isCompact` the faces of a cube share its corners, at a quarter of the size. */
export function planMesh(frame: Frame, box?: Box, isCompact = false): MeshPlan {
  const slice = meshedSlice(frame);
  if (frame.look.surface === 'cubes' && slice.kind === 'voxels') {
    const count = 2 * facesIn(slice);
    checkFaces(count / 2);
    const plan = { count, build: () => planCubes(frame, box, isCompact).build() };
    // That plan holds its frame, which takes more memory than a few cubes do.
    return 8 * count > slice.voxels.length ? plan : planCubes(frame, box, isCompact);
  }
  const detail = { scale: SKIN_SCALE, depths: depthsAcross(frame, windowOf(frame)) };
  const shapes = shapesOf(frame, panelOf(frame), slice, new Colours(frame.look), detail);
  const plan = shapes.skin ? planSkin(shapes.skin) : planSpots(shapes);
  checkFaces(plan.count / 2);
  return plan;
}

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

export function boxOfMesh({ positions }: TriangleMesh): Box {
  const low = range(3).map((axis) => positions[axis] ?? 0);
  const high = [...low];
  positions.forEach((x, i) => {
    low[i % 3] = Math.min(low[i % 3], x);
    high[i % 3] = Math.max(high[i % 3], x);
  });
  return { low, high };
}

function planSkin(skin: Mesh): MeshPlan {
  const build = (): TriangleMesh => {
    const { vertices, triangles } = welded(skin);
    const [positions, normals, lights] = range(3).map((part) =>
      vertices.filter((_, i) => Math.floor((i % VERTEX) / 3) === part),
    );
    const colours = lights.map((light) => clamp(light, 0, 1));
    return { positions, normals, colours, triangles: Uint32Array.from(triangles) };
  };
  return { count: skin.triangles.length / 3, build };
}

/** A shape from -1 to 1 each way, of which a mesh has many copies. */
interface Template {
  readonly points: Point[];
  readonly normals?: Point[];
  readonly triangles: number[];
}

/** The corners of a square's two triangles. */
const HALVES = [2, 3, 0, 0, 1, 2];

/** Some faces of a cube, each cut into `cuts` by `cuts` squares. With `hasNormals`, they share no point. */
function cubeOf(faces: readonly UnitFace[], cuts: number, hasNormals = false): Template {
  const ids = new Map<string, number>();
  const points: Point[] = [];
  const normals: Point[] = [];
  const triangles = faces.flatMap(({ normal, corners: [start, right, , up] }) =>
    range(cuts * cuts).flatMap((square) =>
      HALVES.map((corner) => {
        const across = (square % cuts) + +(corner === 1 || corner === 2);
        const along = Math.floor(square / cuts) + +(corner > 1);
        const steps = start.map((x, i) => cuts * x + across * (right[i] - x) + along * (up[i] - x));
        const name = `${steps} ${hasNormals && normal}`;
        const id = ids.get(name) ?? ids.set(name, ids.size).size - 1;
        points[id] = steps.map((step) => (2 * step) / cuts - 1);
        normals[id] = normal;
        return id;
      }),
    ),
  );
  return { points, normals: hasNormals ? normals : undefined, triangles };
}

/** A cube with its points pushed out to a sphere. */
function bead(): Template {
  const { points, triangles } = cubeOf(UNIT_FACES, 3);
  const spread = points.map((point) => point.map((x) => Math.tan((x * Math.PI) / 4)));
  const normals = spread.map((point) => point.map((x) => x / Math.hypot(...point)));
  return { points: normals, normals, triangles };
}

/** A _copy_ is the number of its template, and then its middle, its half sides and its colour. */
const COPY = 10;
/** For each set of faces: with normals, and without. */
const cubes: Template[][] = [];

function planCubes(frame: Frame, box: Box | undefined, isCompact: boolean): MeshPlan {
  const solid = solidOf(frame);
  const colourOf = colourerFor(frame, box ?? boxOfSolid(solid));
  const copies: number[] = [];
  const isWhole = (voxel: number): boolean => sizeOf(voxel) === 1;
  forEachFaces(solid, isWhole, (cell, faces) => {
    const voxel = solid.at(cell[0], cell[1], cell[2]);
    const middle = pointOfCell(solid, cell, [0.5, 0.5, 0.5]);
    const halves = middle.map((x, axis) => sizeOf(voxel) * (x - solid.planes[axis][cell[axis]]));
    copies.push(faces, ...middle, ...halves, ...colourOf(voxel, middle));
  });
  const templates = (cubes[+isCompact] ??= FACE_SETS.map((faces) => cubeOf(faces, 1, !isCompact)));
  return planCopies(Float32Array.from(copies), templates);
}

function planSpots({ spots, paints, boxes }: Shapes): MeshPlan {
  const copies = range(spots.count).flatMap((i) => {
    const box = boxes?.boxes.subarray(6 * i, 6 * i + 6) ?? [
      ...spots.places.subarray(3 * i, 3 * i + 3),
      ...range(3).fill(beadRadius(spots, i)),
    ];
    return Math.min(...box.slice(3)) > 1e-3
      ? [0, ...box, ...paints.subarray(4 * i, 4 * i + 3)]
      : [];
  });
  return planCopies(
    Float32Array.from(copies),
    [boxes ? cubeOf(UNIT_FACES, 1) : bead()],
    boxes?.axes,
  );
}

/** The sides of each copy lie along the three vectors of `axes`. */
function planCopies(
  copies: Float32Array,
  templates: Template[],
  axes: ArrayLike<number> = [1, 0, 0, 0, 1, 0, 0, 0, 1],
): MeshPlan {
  const total = (list: 'points' | 'triangles'): number =>
    copies.reduce((sum, kind, i) => (i % COPY ? sum : sum + templates[kind][list].length), 0);
  const build = (): TriangleMesh => {
    const [positions, normals, colours] = range(3).map(() => new Float32Array(3 * total('points')));
    const triangles = new Uint32Array(total('triangles'));
    for (let copy = 0, at = 0, next = 0; copy < copies.length; copy += COPY) {
      const template = templates[copies[copy]];
      for (const id of template.triangles) triangles[next++] = at / 3 + id;
      template.points.forEach((point, id) => {
        for (let axis = 0; axis < 3; axis++, at++) {
          const offset = point.reduce(
            (sum, x, j) => sum + x * copies[copy + 4 + j] * axes[3 * j + axis],
            0,
          );
          positions[at] = copies[copy + 1 + axis] + offset;
          normals[at] = template.normals?.[id][axis] ?? 0;
          colours[at] = Math.min(1, copies[copy + 7 + axis]);
        }
      });
    }
    return { positions, normals: templates[0].normals && normals, colours, triangles };
  };
  return { count: total('triangles') / 3, build };
}
