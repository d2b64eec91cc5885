/** A picture as a flat pattern, a cell to a pixel. */
import { inflateSync } from 'node:zlib';
import pngjs from 'pngjs';
import { InputError } from '../../engine/error.js';
import { type Reading, scanArray } from '../../patterns/reading.js';

const MAX_PIXELS = 8192 ** 2;
/** A pixel is alive if a channel is this far from the background's, or in a faint picture half as far as any is. */
const CONTRAST = 48;

/** The samples in a pixel, by the colour type. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4];

/** The pixels, four bytes each. pngjs believes any header, so each size is checked before it sees the file. */
function decoded(file: Buffer, shape: number[]): Uint8Array | Uint8ClampedArray {
  const [depth, type, , , isInterlaced] = file.subarray(24, 29);
  const packed: Buffer[] = [];
  let end = 8;
  // Some programs leave bytes after the last chunk, which pngjs would take for damage.
  for (let name = ''; name !== 'IEND' && end + 12 <= file.length;) {
    name = file.toString('latin1', end + 4, end + 8);
    if ((name === 'IHDR') !== (end === 8))
      throw new Error('it should have one header, at its start');
    const data = file.subarray(end + 8, end + 8 + file.readUInt32BE(end));
    if (name === 'IDAT') packed.push(data);
    end += 12 + data.length;
  }
  if (shape.includes(0)) throw new Error('it has a side of 0');
  if (shape[0] * shape[1] > MAX_PIXELS)
    throw new InputError(
      `${shape.join('x')} pixels are past the limit of 8192x8192; save a smaller picture`,
    );
  // The passes have under two rows for each of the picture's, and each row up to two bytes more.
  const maxOutputLength = Math.ceil((shape[1] + 8) * (4 + (shape[0] * CHANNELS[type] * depth) / 8));
  try {
    if (isInterlaced) inflateSync(Buffer.concat(packed), { maxOutputLength });
  } catch {
    throw new Error(`its data is not that of ${shape.join('x')} pixels`);
  }
  const { data } = pngjs.PNG.sync.read(file.subarray(0, end), { skipRescale: depth === 16 });
  if (depth !== 16) return data;
  // A mask in 16 bits may use only the lowest of them.
  const isBright = data.some((sample, i) => sample > 255 && i % 4 < 3);
  return new Uint8ClampedArray(data.length).map(
    (_, i) => data[i] / (isBright || i % 4 === 3 ? 257 : 1),
  );
}

export function readPng(bytes: Buffer): Reading {
  const shape = [16, 20].map((at) => bytes.readUInt32BE(at));
  const data = decoded(bytes, shape);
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
function commonestAtBorder(
  data: Uint8Array | Uint8ClampedArray,
  [width, height]: number[],
): number {
  // A photograph's background is many close colours, so the low bits are left out, unless they are all that it has.
  const kept = data.some((sample, i) => sample > 15 && i % 4 < 3) ? 0xf0f0f0 : 0xffffff;
  const counts = new Map<number, { pixel: number; count: number }>();
  for (let y = 0; y < height; y++) {
    const step = y === 0 || y === height - 1 ? 1 : Math.max(1, width - 1);
    for (let pixel = y * width; pixel < (y + 1) * width; pixel += step) {
      const colour =
        ((data[4 * pixel] << 16) | (data[4 * pixel + 1] << 8) | data[4 * pixel + 2]) & kept;
      counts.set(colour, { pixel, count: (counts.get(colour)?.count ?? 0) + 1 });
    }
  }
  return [...counts].sort(([a, one], [b, other]) => other.count - one.count || b - a)[0][1].pixel;
}
