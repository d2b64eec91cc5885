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
