import { forEachPoint, type Point } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import type { FloorShadow } from '../lit/floor.js';
import type { MatterGrid } from './grid.js';

/** The shadow is found on a square of this many texels, which is this many times the subject's reach. */
const TEXELS = 96;
const REACHES = 7;

/** The soft shadow of see-through matter: darker where the sun has come through more of it. */
export function shadowOf(
  { corner, pitch, shape, matter }: MatterGrid,
  sun: Point,
  level: number,
  reach: number,
): FloorShadow {
  const density = TEXELS / (REACHES * reach);
  const fallen = (axis: number, x: number, z: number): number =>
    x - ((z - level) * sun[axis]) / sun[2];
  const middle = corner.map((x, axis) => x + (pitch[axis] * shape[axis]) / 2);
  const [left, top] = [0, 1].map(
    (axis) => Math.round(density * fallen(axis, middle[axis], middle[2])) - TEXELS / 2,
  );
  const depths = new Float32Array(TEXELS ** 2);
  /** Visits the four texels round a point of the floor, each with its share. */
  const around = (x: number, y: number, visit: (texel: number, share: number) => void): void => {
    const column = density * x - left;
    const row = density * y - top;
    if (Math.min(column, row) < 0 || Math.max(column, row) >= TEXELS - 1) return;
    for (let i = 0; i < 4; i++) {
      const share = (i & 1 ? column % 1 : 1 - (column % 1)) * (i & 2 ? row % 1 : 1 - (row % 1));
      visit((row | 0) * TEXELS + (i >> 1) * TEXELS + (column | 0) + (i & 1), share);
    }
  };
  const unit = (pitch[0] * pitch[1] * pitch[2] * density ** 2) / (0.12 * reach);
  let at = -1;
  forEachPoint([0, 0, 0], shape, ([i, j, k]) => {
    const amount = unit * matter[(at += 4)];
    if (amount === 0) return;
    const z = corner[2] + k * pitch[2];
    const x = fallen(0, corner[0] + i * pitch[0], z);
    around(
      x,
      fallen(1, corner[1] + j * pitch[1], z),
      (texel, share) => (depths[texel] += share * amount),
    );
  });
  blur(depths, [1, TEXELS, 1, TEXELS]);
  return {
    at(x, y) {
      let depth = 0;
      around(x, y, (texel, share) => (depth += share * depths[texel]));
      return (0.42 * depth) / (depth + 1);
    },
  };
}
