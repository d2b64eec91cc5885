import { range } from '../../engine/shape.js';

/** One of a cube's six faces. It looks along `axis`, in the way that `way` gives: 1 or -1. */
export interface CubeFace {
  readonly axis: number;
  readonly way: number;
  /** The axes along which its first side and its last run from its first corner. */
  readonly u: number;
  readonly v: number;
  /** Its corners in order round it, all faces the same way as seen from outside. A corner has a bit for each axis, x lowest. */
  readonly corners: readonly number[];
}

/** Face `2 * axis` looks down that axis, and the next one up it. */
export const CUBE_FACES: readonly CubeFace[] = range(6).map((face) => {
  const axis = face >> 1;
  const [u, v] = (face & 1 ? [1, 2] : [2, 1]).map((i) => (axis + i) % 3);
  const square = [0, 1 << u, (1 << u) | (1 << v), 1 << v];
  const corners = square.map((bits) => bits | ((face & 1) << axis));
  return { axis, way: face & 1 ? 1 : -1, u, v, corners };
});

/**
 * The table of marching cubes, worked out and not typed in. A cube's corners are numbered by their
 * bits, x lowest. An edge is its lower corner, plus eight times the axis that it runs along.
 */

const FACES = CUBE_FACES.map(({ corners }) => corners);
const edgeBetween = (a: number, b: number): number => (a & b) + 8 * ((a ^ b) >> 1);
const FACE_EDGES = FACES.map((face) => face.map((a, i) => edgeBetween(a, face[(i + 1) % 4])));

/** For a set of corners that are inside, the edges on which its triangles' corners lie. */
export const edgesOfCase = (inside: number): number[] => loopsFor(inside).flatMap(fan);

/** On each face the surface cuts off every run of inner corners, so two cubes agree on the face that they share. */
function loopsFor(inside: number): number[][] {
  const next = new Map<number, number>();
  FACES.forEach((face, f) => {
    const isIn = (i: number): boolean => ((inside >> face[i % 4]) & 1) === 1;
    for (const i of range(4).filter((i) => !isIn(i) && isIn(i + 1))) {
      let last = i + 1;
      while (isIn(last + 1)) last++;
      next.set(FACE_EDGES[f][i], FACE_EDGES[f][last % 4]);
    }
  });
  const loops: number[][] = [];
  for (const [start] of next) {
    const loop: number[] = [];
    for (let edge = start; next.has(edge);) {
      loop.push(edge);
      edge = next.get(edge) as number;
      next.delete(loop[loop.length - 1]);
    }
    loops.push(loop);
  }
  return loops;
}

/** A diagonal that lay in a face of the cube could be the next cube's too, so the fan starts where none does. */
function fan(loop: number[]): number[] {
  const rotations = loop.map((_, i) => [...loop.slice(i), ...loop.slice(0, i)]);
  const [hub, ...rim] =
    rotations.find(([first, ...rest]) =>
      FACE_EDGES.every(
        (edges) => !edges.includes(first) || !rest.slice(1, -1).some((e) => edges.includes(e)),
      ),
    ) ?? loop;
  return rim.slice(1).flatMap((edge, i) => [hub, rim[i], edge]);
}
