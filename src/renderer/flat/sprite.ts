/** In an orthographic view every voxel of one size is the same picture, so it is drawn once. */
import { project, type Basis } from '../camera.js';

export interface Sprite {
  /** The box that it covers, from the screen position of its cell's corner. */
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** Each pixel's face, or `CLEAR`, in rows that are padded to whole vectors. */
  readonly faces: Uint8Array;
  readonly rowBytes: number;
}

export const CLEAR = 0x80;
const TOP = 2;
const EDGE = 3;

/** A cube of `size` cells, in the middle of a cell, with lit edges `edge` pixels wide. */
export function makeSprite(basis: Basis, size: number, edge: number): Sprite {
  const centre = project(basis, [0, 0], [0.5, 0.5, 0.5]);
  const [halfWidth, halfHeight] = [0, 1].map(
    (i) => basis.steps.reduce((total, step) => total + Math.abs(step[i]) * size, 0) / 2,
  );
  const left = Math.floor(centre[0] - halfWidth);
  const top = Math.floor(centre[1] - halfHeight);
  const width = Math.ceil(centre[0] + halfWidth) - left;
  const height = Math.ceil(centre[1] + halfHeight) - top;
  const rowBytes = 16 * Math.ceil(width / 16);
  const faces = new Uint8Array(rowBytes * height).fill(CLEAR);
  const faceAt = faceFinder(basis, size, edge);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      faces[y * rowBytes + x] = faceAt(left + x + 0.5 - centre[0], top + y + 0.5 - centre[1]);
  }
  // A voxel that falls between pixel centres still shows, unless it has shrunk almost to nothing.
  if (size > 0.3 && faces.every((face) => face === CLEAR)) faces[0] = TOP;
  return { left, top, width, height, faces, rowBytes };
}

/** Gives the face at an offset from the cube's centre, or `CLEAR` outside it. */
function faceFinder(
  { steps, nearness }: Basis,
  size: number,
  edge: number,
): (x: number, y: number) => number {
  // From the corner nearest the viewer, each face is spanned by the two other axes, running away.
  const away = steps.map((step, axis) =>
    step.map((value) => value * size * (nearness[axis] < 0 ? 1 : -1)),
  );
  const [cornerX, cornerY] = [0, 1].map((i) => -(away[0][i] + away[1][i] + away[2][i]) / 2);
  // A voxel off the pixel lattice is placed to the nearest pixel, and would leave cracks if exact.
  const slack = size === 1 && !steps.flat().every(Number.isInteger) ? 0.35 : 1e-6;
  const faces = [
    [2, 0, 1],
    [0, 1, 2],
    [1, 0, 2],
  ].map(([face, i, j]) => {
    const a = away[i];
    const b = away[j];
    const area = a[0] * b[1] - a[1] * b[0];
    return {
      face,
      a,
      b,
      area,
      across: [b, a].map((side) => Math.abs(area) / Math.hypot(side[0], side[1])),
    };
  });
  return (x, y) => {
    for (const { face, a, b, area, across } of faces) {
      if (Math.abs(area) < 1e-6) continue;
      // Pixels from each of the face's two near edges.
      const u = (((x - cornerX) * b[1] - (y - cornerY) * b[0]) / area) * across[0];
      const v = (((y - cornerY) * a[0] - (x - cornerX) * a[1]) / area) * across[1];
      if (u < -1e-6 || v < -1e-6 || u > across[0] + slack || v > across[1] + slack) continue;
      return face === TOP && Math.min(u, v) < edge * size ? EDGE : face;
    }
    return CLEAR;
  };
}
