/** Pictures from the built library, which spares each a process. */
import { expect } from 'vitest';
import { frames } from '../../dist/index.js';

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

/** Where the cells of a scene are, as shares of the canvas, or nothing if they change no pixel. */
async function middleOfCells(args) {
  const { rgb, width, height } = await draw(args);
  const empty = await draw(`${args} dens=0`);
  const sums = { x: 0, y: 0, weight: 0 };
  rgb.forEach((level, i) => {
    const change = Math.abs(level - empty.rgb[i]);
    sums.x += (change * ((Math.floor(i / 3) % width) + 0.5)) / width;
    sums.y += (change * (Math.floor(i / 3 / width) + 0.5)) / height;
    sums.weight += change;
  });
  return sums.weight ? [sums.x / sums.weight, sums.y / sums.weight] : undefined;
}

/** On the smallest canvas a scene shows its cells where a larger one does. With none, it shows its floor or its cage. */
export async function expectSmallestCanvas(args) {
  if (args.includes('dens=0 ')) {
    const { rgb } = await draw(`${args} px=16x17`);
    return expect(new Set(rgb.filter((_, i) => i % 3 === 2)).size).toBeGreaterThan(8);
  }
  const small = await middleOfCells(`${args} px=16x17`);
  const large = await middleOfCells(`${args} px=64x68`);
  expect(small).toBeDefined();
  expect(Math.hypot(small[0] - large[0], small[1] - large[1])).toBeLessThan(0.2);
}
