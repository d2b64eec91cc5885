/** In an orthographic view every voxel of one size is the same picture, so it is drawn once. */
import { project, type Camera } from './camera.js';
import type { Frame } from './frame.js';

const EDGE = 3;

export interface Sprite {
  /** The box that it covers, from the screen position of its cell's corner. */
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** For every four pixels: their offset in the frame, a mask of those covered, and their faces. */
  readonly words: Int32Array;
}

/** A cube of `size` cells, in the middle of a cell, with lit edges `edge` pixels wide. */
export function makeSprite(camera: Camera, size: number, edge: number, frameWidth: number): Sprite {
  const centre = project(camera, [0, 0], [0.5, 0.5, 0.5]);
  const [halfWidth, halfHeight] = [0, 1].map((i) => camera.steps.reduce((total, step) => total + Math.abs(step[i]) * size, 0) / 2);
  const [left, right] = [Math.floor(centre[0] - halfWidth), Math.ceil(centre[0] + halfWidth)];
  const [top, bottom] = [Math.floor(centre[1] - halfHeight), Math.ceil(centre[1] + halfHeight)];
  const faceAt = faceFinder(camera, size, edge);
  const words: number[] = [];
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (faceAt(x + 0.5 - centre[0], y + 0.5 - centre[1]) < 0) continue;
      let [mask, faces] = [0, 0];
      for (let i = 0; i < 4; i++) {
        const face = faceAt(x + i + 0.5 - centre[0], y + 0.5 - centre[1]);
        if (face >= 0) [mask, faces] = [mask | (255 << (8 * i)), faces | (face << (8 * i))];
      }
      words.push(y * frameWidth + x, mask, faces);
      x += 3;
    }
  }
  // A voxel that falls between pixel centres still shows, unless it has shrunk almost to nothing.
  if (words.length === 0 && size > 0.3) words.push(Math.floor(centre[1]) * frameWidth + Math.floor(centre[0]), 255, 2);
  return { left, top, right, bottom, words: Int32Array.from(words) };
}

/** Gives the face at an offset from the cube's centre, or -1 outside it. */
function faceFinder({ steps, nearness }: Camera, size: number, edge: number): (x: number, y: number) => number {
  // From the corner nearest the viewer, each face is spanned by the two other axes, running away.
  const away = steps.map((step, axis) => step.map((value) => value * size * (nearness[axis] < 0 ? 1 : -1)));
  const [cornerX, cornerY] = [0, 1].map((i) => -(away[0][i] + away[1][i] + away[2][i]) / 2);
  // A voxel off the pixel lattice is placed to the nearest pixel, and would leave cracks if exact.
  const slack = size === 1 && !steps.flat().every(Number.isInteger) ? 0.35 : 1e-6;
  const faces = [[2, 0, 1], [0, 1, 2], [1, 0, 2]].map(([face, i, j]) => {
    const [a, b] = [away[i], away[j]];
    const area = a[0] * b[1] - a[1] * b[0];
    return { face, a, b, area, across: [b, a].map((side) => Math.abs(area) / Math.hypot(side[0], side[1])) };
  });
  return (x, y) => {
    for (const { face, a, b, area, across } of faces) {
      if (Math.abs(area) < 1e-6) continue;
      // Pixels from each of the face's two near edges.
      const u = (((x - cornerX) * b[1] - (y - cornerY) * b[0]) / area) * across[0];
      const v = (((y - cornerY) * a[0] - (x - cornerX) * a[1]) / area) * across[1];
      if (u < -1e-6 || v < -1e-6 || u > across[0] + slack || v > across[1] + slack) continue;
      return face === 2 && Math.min(u, v) < edge * size ? EDGE : face;
    }
    return -1;
  };
}

/** Draws with `ink` as the index of the first face. A sprite that would leave the frame is skipped. */
export function stampSprite(frame: Frame, memory: DataView, sprite: Sprite, x: number, y: number, ink: number): void {
  if (x + sprite.left < 0 || y + sprite.top < 0 || x + sprite.right > frame.width || y + sprite.bottom > frame.height) return;
  const { words } = sprite;
  const start = y * frame.width + x;
  // Multiplying by 0x01010101 copies the ink into all four bytes.
  const inks = Math.imul(ink, 0x01010101);
  for (let i = 0; i < words.length; i += 3) {
    const at = start + words[i];
    const mask = words[i + 1];
    memory.setInt32(at, (memory.getInt32(at, true) & ~mask) | ((inks + words[i + 2]) & mask), true);
  }
}
