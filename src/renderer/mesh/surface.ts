/** What a frame shows, as coloured triangles: its cubes, its beads or its smooth skin. */
import { type Box, dot, type Point, range, type Shape } from '../../engine/shape.js';
import type { Frame } from '../frame.js';
import { Colours } from '../lit/colours.js';
import { beadRadius } from '../shapes/spots.js';
import { type Shapes, shapesOf } from '../shapes/shapes.js';
import { VERTEX } from '../../slicer/skin/contour.js';
import { welded } from '../../slicer/skin/skin.js';
import { sizeOf } from '../../slicer/slice.js';
import { checkFaces, facesOf, pointIn, SIDES } from './faces.js';
import {
  checkSolid,
  type Model,
  nearnessOf,
  panelOf,
  seenFrom,
  sliceOf,
  spaceOf,
} from './model.js';

/** In a model's own axes. Each list has three numbers to a vertex, and triangles go anticlockwise as seen from outside. */
export interface Surface {
  readonly positions: Float32Array;
  /** Without them, each triangle is flat. */
  readonly normals?: Float32Array;
  /** As light, from 0 to 1. */
  readonly colours: Float32Array;
  readonly triangles: Uint32Array;
  /** The sides of the frame of reference, which starts at 0. */
  readonly extent: Shape;
}

const HALVES = [0, 1, 2, 0, 2, 3];
/** A skin is as fine as for a picture with this many pixels to a cell: three facets each way. */
const SKIN_SCALE = 20;

/** The faces that show. With `isCompact` those of a cube share its corners, at a quarter of the size. */
export function cubesOf(model: Model, isCompact: boolean): Surface {
  const faces = facesOf(model, (voxel) => sizeOf(voxel) === 1);
  const [positions, normals, colours] = range(3).map(() => new Float32Array(12 * faces.count));
  const triangles = new Uint32Array(6 * faces.count);
  const shared = new Map<number, number>();
  let last: Point = [];
  let vertices = 0;
  let face = 0;
  faces.forEach((cell, { normal, corners }) => {
    if (!isCompact || cell !== last) shared.clear();
    last = cell;
    const size = sizeOf(model.at(...cell));
    const colour = model.colourAt(...cell);
    const ids = corners.map((corner) => {
      const bits = dot(corner, [1, 2, 4]);
      if (shared.has(bits)) return shared.get(bits) as number;
      positions.set(
        pointIn(
          model,
          cell,
          corner.map((end) => 0.5 + (end - 0.5) * size),
        ),
        3 * vertices,
      );
      normals.set(normal, 3 * vertices);
      colours.set(colour, 3 * vertices);
      shared.set(bits, vertices);
      return vertices++;
    });
    triangles.set(
      HALVES.map((corner) => ids[corner]),
      6 * face++,
    );
  });
  return {
    positions: positions.slice(0, 3 * vertices),
    normals: isCompact ? undefined : normals,
    colours: colours.slice(0, 3 * vertices),
    triangles,
    extent: model.extent,
  };
}

/** The shapes of a frame whose cells are not cubes on a grid. `reference` is as for `modelOf`. */
export function shapesIn(frame: Frame, reference?: Box): Surface {
  checkSolid(frame, true);
  const space = seenFrom(frame, spaceOf(frame));
  const nearness = nearnessOf(frame);
  const reach = dot(nearness.map(Math.abs), space.high);
  const depths = [
    ...nearness.map((rate) => -rate / reach),
    0.5 + dot(nearness, space.high) / reach / 2,
  ];
  const colours = new Colours(frame.look);
  const shapes = shapesOf(frame, panelOf(frame), sliceOf(frame), colours, {
    scale: SKIN_SCALE,
    depths,
  });
  const surface = shapes.skin ? skinOf(shapes) : copiesOf(shapes);
  const { positions, normals, triangles } = surface;
  const { low, high } = reference ? seenFrom(frame, reference) : boxOf(positions);
  // Reversing y turns each triangle inside out, so two of its corners change places.
  for (let at = 0; at < positions.length; at += 3) {
    positions.set(
      [positions[at] - low[0], high[1] - positions[at + 1], positions[at + 2] - low[2]],
      at,
    );
    if (normals) normals[at + 1] *= -1;
  }
  for (let at = 0; at < triangles.length; at += 3) triangles.subarray(at, at + 2).reverse();
  return { ...surface, extent: high.map((x, axis) => x - low[axis]) };
}

function boxOf(positions: Float32Array): Box {
  const [low, high] = [Math.min, Math.max].map((pick) =>
    range(3).map((axis) =>
      positions.reduce(
        (most, x, i) => (i % 3 === axis ? pick(most, x) : most),
        positions[axis] ?? 0,
      ),
    ),
  );
  return { low, high };
}

type Triangles = Omit<Surface, 'extent'>;

function skinOf({ skin }: Shapes): Triangles {
  const { vertices, triangles } = welded(skin as NonNullable<Shapes['skin']>);
  checkFaces(triangles.length / 6);
  const [positions, normals, colours] = range(3).map((part) =>
    vertices.filter((_, i) => Math.floor((i % VERTEX) / 3) === part),
  );
  return {
    positions,
    normals,
    colours: colours.map((light) => Math.min(1, Math.max(0, light))),
    triangles: Uint32Array.from(triangles),
  };
}

/** A cube from -1 to 1 each way, with each side cut into `cuts` by `cuts` squares. */
function cubeOf(cuts: number): { points: Point[]; triangles: number[] } {
  const ids = new Map<string, number>();
  const points: Point[] = [];
  const idOf = (point: Point): number =>
    ids.get(`${point}`) ?? ids.set(`${point}`, points.push(point) - 1).size - 1;
  const triangles = SIDES.flatMap(({ corners: [start, right, , up] }) =>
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
function copiesOf({ spots, paints, boxes }: Shapes): Triangles {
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
  checkFaces((shown.length * cube.triangles.length) / 6);
  const [positions, normals, colours] = range(3).map(
    () => new Float32Array(3 * points.length * shown.length),
  );
  const triangles = new Uint32Array(cube.triangles.length * shown.length);
  shown.forEach((spot, copy) => {
    const box = boxAt(spot);
    const first = copy * points.length;
    points.forEach((point, i) => {
      const at = 3 * (first + i);
      for (let axis = 0; axis < 3; axis++) {
        const offset = point.reduce(
          (total, x, j) => total + x * box[3 + j] * axes[3 * j + axis],
          0,
        );
        positions[at + axis] = box[axis] + offset;
        normals[at + axis] = point[axis];
        colours[at + axis] = Math.min(1, paints[4 * spot + axis]);
      }
    });
    triangles.set(
      cube.triangles.map((id) => first + id),
      copy * cube.triangles.length,
    );
  });
  return { positions, normals: boxes ? undefined : normals, colours, triangles };
}
