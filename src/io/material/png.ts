/** A picture as a flat pattern, a cell to a pixel. */
import pngjs from 'pngjs';
import { InputError } from '../../engine/error.js';
import type { MaterialReading } from '../../patterns/material.js';
import { scanArray } from '../../patterns/pattern.js';

const MAX_PIXELS = 8192 ** 2;
/** A pixel is alive if a channel is this far from the background's, or in a faint picture half as far as any is. */
const CONTRAST = 48;

export function readPng(bytes: Buffer): MaterialReading {
  const shape = [16, 20].map((at) => bytes.readUInt32BE(at));
  if (shape[0] * shape[1] > MAX_PIXELS)
    throw new InputError(
      `${shape.join('x')} pixels are past the limit of 8192x8192; save a smaller picture`,
    );
  // Some programs leave bytes after the last chunk, which pngjs would take for damage.
  const end = bytes.lastIndexOf('IEND');
  const { data } = pngjs.PNG.sync.read(end < 0 ? bytes : bytes.subarray(0, end + 8));
  const states = new Uint8Array(data.length / 4);
  const alphas = states.map((_, i) => data[4 * i + 3]);
  const half = alphas.reduce((most, alpha) => Math.max(most, alpha), 0) / 2;
  if (alphas.some((alpha) => alpha < half))
    alphas.forEach((alpha, i) => (states[i] = +(alpha >= half)));
  else {
    const background = 4 * commonestAtBorder(data, shape);
    const gap = (at: number, channel: number): number =>
      Math.abs(data[at + channel] - data[background + channel]);
    const gaps = states.map((_, i) => Math.max(gap(4 * i, 0), gap(4 * i, 1), gap(4 * i, 2)));
    const least = Math.min(CONTRAST, gaps.reduce((most, each) => Math.max(most, each), 0) / 2);
    gaps.forEach((each, i) => (states[i] = +(half > 0 && each > least)));
  }
  if (!states.includes(1))
    throw new InputError(
      'the picture is all one colour, or all clear, so no cell is alive; draw on it',
    );
  return { rank: 2, scan: scanArray(states, shape) };
}

/** A pixel of the colour that the picture's border has most of. A tie goes to the lighter, as paper is. */
function commonestAtBorder(data: Buffer, [width, height]: number[]): number {
  const counts = new Map<number, { pixel: number; count: number }>();
  for (let y = 0; y < height; y++) {
    const step = y === 0 || y === height - 1 ? 1 : Math.max(1, width - 1);
    for (let pixel = y * width; pixel < (y + 1) * width; pixel += step) {
      // A photograph's background is many close colours, so the low bits are left out.
      const colour = data.readUIntBE(4 * pixel, 3) & 0xf0f0f0;
      counts.set(colour, { pixel, count: (counts.get(colour)?.count ?? 0) + 1 });
    }
  }
  return [...counts].sort(([a, one], [b, other]) => other.count - one.count || b - a)[0][1].pixel;
}
