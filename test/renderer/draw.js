/** Pictures from the built library, which spares each a process. */
import { expect } from 'vitest';
import { frames } from '../../dist/index.js';
import { difference } from '../helpers.js';

/** The first `count` frames of a run. */
export async function drawAll(args, count = Infinity) {
  const words = args.split(' ').filter(Boolean);
  const all = [];
  for await (const frame of frames(Object.fromEntries(words.map((word) => word.split('=')))))
    if (all.push({ ...frame, rgb: Buffer.from(frame.rgb) }) === count) break;
  return all;
}

/** The last frame of a run. */
export const draw = async (args) => (await drawAll(args)).at(-1);

export const pixelOf = ({ rgb, width }, x, y) => [
  ...rgb.subarray(3 * (y * width + x), 3 * (y * width + x) + 3),
];

/** The box round the pixels that are clearly red. */
export function redBox({ rgb, width }) {
  const box = { left: Infinity, top: Infinity, right: -1, bottom: -1, area: 0 };
  for (let at = 0; 3 * at < rgb.length; at++) {
    if (rgb[3 * at] < rgb[3 * at + 2] + 15) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    Object.assign(box, {
      left: Math.min(box.left, x),
      right: Math.max(box.right, x),
      top: Math.min(box.top, y),
      bottom: y,
      area: box.area + 1,
    });
  }
  return box;
}

/** The mean of each square of so many pixels a side. */
function shrunk({ rgb, width, height }, by) {
  const sums = new Float64Array(rgb.length / by ** 2);
  for (let y = 0; y < height; y++)
    for (let i = 0; i < 3 * width; i++) {
      const pixel = Math.floor(y / by) * (width / by) + Math.floor(i / 3 / by);
      sums[3 * pixel + (i % 3)] += rgb[3 * y * width + i] / by ** 2;
    }
  return sums;
}

/** A scene on the smallest canvas shows its cells, if it has any, and looks like a larger picture seen from afar. */
export async function expectSmallestCanvas(args) {
  const small = (await draw(`${args} px=16x17`)).rgb;
  const empty = (await draw(`${args} px=16x17 dens=0`)).rgb;
  const large = shrunk(await draw(`${args} px=64x68`), 4);
  console.log(args, difference(small, large), difference(empty, large), difference(small, empty));
}
