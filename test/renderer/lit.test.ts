import { GifReader } from 'omggif';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { countBits } from '../../src/engine/grid.js';
import { CoverageCanvas } from '../../src/renderer/raster/quads.js';
import { difference, goldenDifference, random, readImage, workshop } from '../helpers.js';
import { draw, drawAll, expectSmallestCanvas, pixelOf } from './draw.js';

const { brane, path, write, bytes, rejects } = workshop();
const brightness = (image, x, y) => pixelOf(image, x, y).reduce((a, b) => a + b);
/** A still scene of white voxels, from RLE. */
const scene = (body, more = '') => {
  write('scene.rle', `x = 0, y = 0, rule = S/B\n${body}!`);
  return draw(
    `pattern=${path('scene.rle')} d=3 steps=0 light=soft color=plain palette=ccc ${more}`,
  );
};

test.each([
  ['lit-cube', 'n=12 steps=20'],
  [
    'lit-cut',
    'rule=pyroclastic n=24 sym=full seed=6 steps=14 color=radius palette=sunset cut=octant',
  ],
  ['lit-cubes', 'k=4 n=6 steps=9 dens=0.08 palette=paper'],
  ['lit-turn', 'k=2 d=3 n=12 steps=9 turn=25 label=on'],
  ['lit-context', 'pattern=glider-4555 k=2 n=8 steps=1 view=context label=on'],
])('the golden %s', async (name, args) => {
  expect(goldenDifference(name, await draw(`${args} light=soft px=240`))).toBeLessThan(0.02);
});

test('a shape covers its true area, and shapes that share edges leave no crack', () => {
  const next = random(3);
  const canvas = new CoverageCanvas(40, 40);
  canvas.clipTo({ x: 0, y: 0, width: 40, height: 40 });
  canvas.quads.style.set({ steps: 1, bevelWidth: 1 });
  for (let trial = 0; trial < 40; trial++) {
    const [angle, side] = [trial < 8 ? (trial * Math.PI) / 4 : 7 * next(), 2 + 2 * next()];
    const corner = (i, j) => [
      20 + side * (i * Math.cos(angle) - j * Math.sin(angle)),
      20 + side * (i * Math.sin(angle) + j * Math.cos(angle)),
    ];
    canvas.clear();
    for (const [i, j] of range(36).map((at) => [(at % 6) - 3, Math.floor(at / 6) - 3])) {
      const corners = [corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)];
      canvas.quads.paint(corners.flat(), Array(16).fill(1), [0, 0, 0, 0]);
    }
    const masks = new Int32Array(
      canvas.space.bytes.buffer,
      canvas.addresses.masks,
      canvas.width * canvas.height,
    );
    const area = masks.reduce((total, mask) => total + countBits(mask) / 32, 0);
    expect(area / (6 * side) ** 2).toBeCloseTo(1, 1.5);
    const inner = range(1600).filter(
      (at) => Math.hypot((at % 40) - 19.5, Math.floor(at / 40) - 19.5) < 3 * side - 1,
    );
    const lost = inner.reduce((total, at) => total + 32 - countBits(masks[at]), 0);
    expect(lost / 32 / inner.length).toBeLessThan(0.002);
    expect(canvas.space.floats[canvas.addresses.light / 4 + 4 * 820]).toBeCloseTo(
      countBits(masks[820]) / 32,
      4,
    );
  }
});

test.each([
  'yaw=20 lens=0',
  'yaw=110 pitch=-30',
  'yaw=200 lens=100',
  'yaw=0 pitch=0',
  'yaw=290 pitch=80',
])('from %s, the nearest face hides all the others', async (camera) => {
  // Only the cells inside the block have all 26 neighbours, and so the ramp's red end.
  const block = Array(5).fill('5o$5o$5o$5o$5o').join('/');
  const { rgb } = await scene(
    block,
    `color=neighbours palette=f00,00f,00f,00f bg=000 px=96 ${camera}`,
  );
  expect(rgb.some((level, i) => i % 3 === 2 && level > 120)).toBe(true);
  expect(rgb.some((level, i) => i % 3 === 0 && level > rgb[i + 2] + 12)).toBe(false);
});

test('a voxel overhead shades a slab, and a far one softly', async () => {
  const slab = Array(15).fill('15o').join('$');
  const view = 'n=15 at=0,0,0 zoom=1 lens=0 yaw=0 pitch=90 cage=off px=300';
  const bare = await scene(slab, view);
  const shadeUnder = async (height) => {
    const image = await scene(`${slab}${height}/12$2b2o$2b2o`, view);
    const ratios = range(300 * 300).map(
      (at) =>
        brightness(image, at % 300, Math.floor(at / 300)) /
        brightness(bare, at % 300, Math.floor(at / 300)),
    );
    // The sun is to the viewer's left, so the shadow lies to the right of the voxels.
    const right = ratios.filter((_, at) => at % 300 > 100);
    return {
      darkest: right.reduce((a, b) => Math.min(a, b)),
      half: right.filter((ratio) => ratio > 0.8 && ratio < 0.93).length,
    };
  };
  const [near, far] = [await shadeUnder(4), await shadeUnder(11)];
  expect(Math.max(near.darkest, far.darkest)).toBeLessThan(0.78);
  expect(far.half).toBeGreaterThan(near.half);
});

test('a slow orbit and a slow tween do not shimmer', async () => {
  for (const args of ['steps=0 orbit=on seconds=100 fps=100', 'steps=1 tween=1000']) {
    const [a, b] = await drawAll(`n=12 warmup=9 light=soft px=160 ${args}`, 2);
    // In linear light, one of a pixel's 32 samples can lift a dark pixel by some 35 levels.
    const jumps = a.rgb.filter((level, i) => Math.abs(level - b.rgb[i]) > 70);
    expect([difference(a.rgb, b.rgb) < 0.2, jumps.length]).toEqual([true, 0]);
  }
});

test('the backdrop has no steps and no grain', async () => {
  const image = await draw('d=3 n=8 dens=0 steps=0 light=soft cage=off px=400');
  const blocks = range(100).map(
    (row) =>
      range(16).reduce((sum, i) => sum + pixelOf(image, 200 + (i % 4), 4 * row + (i >> 2))[2], 0) /
      16,
  );
  expect(Math.max(...blocks) - Math.min(...blocks)).toBeGreaterThan(20);
  expect(new Set(blocks).size).toBeGreaterThan(70);
  for (const x of range(399))
    expect(Math.abs(pixelOf(image, x, 300)[2] - pixelOf(image, x + 1, 300)[2])).toBeLessThan(2);
});

test('any number of threads gives the same lit frames', () => {
  const film = (threads) => {
    brane(`n=10 steps=2 tween=2 orbit=on light=soft px=96 threads=${threads} out=t${threads}`);
    return range(5).map((i) => bytes(`t${threads}/000${i}.ppm`).toString('hex'));
  };
  expect(film(2)).toEqual(film(1));
});

test.each([
  'k=1 d=2 dens=0.4',
  'k=2',
  'k=3 pitch=0 yaw=0 lens=120 zoom=20',
  'k=4 view=both label=on',
  'dens=0 zoom=follow',
])('%s keeps its picture on the smallest canvas', (args) =>
  expectSmallestCanvas(`${args} n=12 steps=2 light=soft`),
);

test('a lit GIF has one palette, is close to the frames, and is still where they are', () => {
  brane('rule=amoeba n=20 steps=5 light=soft color=radius px=120 out=f out=a.gif');
  const gif = new GifReader(bytes('a.gif'));
  const rgba = Buffer.alloc(4 * 120 * 120);
  const [shown, drawn] = [[], []];
  for (const i of range(6)) {
    gif.decodeAndBlitFrameRGBA(i, rgba);
    shown.push(rgba.filter((_, at) => at % 4 < 3));
    drawn.push(readImage(path(`f/000${i}.ppm`)).rgb);
    expect(difference(shown[i], drawn[i])).toBeLessThan(3);
  }
  const colours = shown.flatMap((frame) =>
    range(120 * 120).map((at) => frame.readUIntBE(3 * at, 3)),
  );
  expect(new Set(colours).size).toBeLessThanOrEqual(256);
  const flickers = range(120 * 120).filter((at) => {
    const same = (frames) =>
      frames.every((frame) => frame.readUIntBE(3 * at, 3) === frames[0].readUIntBE(3 * at, 3));
    return same(drawn) && !same(shown);
  });
  expect(flickers).toEqual([]);
});

test.each(['light=soft', 'aa=on'])(
  'bg=none with %s has clear corners, solid cells and clean edges',
  (args) => {
    brane(
      `pattern=block d=3 steps=0 zoom=fit color=plain palette=f00 bg=none px=120 ${args} out=a.png`,
    );
    const { data } = PNG.sync.read(bytes('a.png'));
    const pixels = range(120 * 120).map((at) => [...data.subarray(4 * at, 4 * at + 4)]);
    expect([pixels[0][3], pixels.at(-1)[3], pixels[60 * 120 + 60][3]]).toEqual([0, 0, 255]);
    const partial = pixels.filter(([, , , alpha]) => alpha > 20 && alpha < 235);
    // An edge is red, and a shadow black: neither has any of a background in it.
    expect(partial.filter(([red]) => red > 100).length).toBeGreaterThan(50);
    expect(partial.filter(([red, , blue]) => blue > red)).toEqual([]);
    expect(partial.some(([red]) => red === 0)).toBe(args === 'light=soft');
  },
);

test.each([
  ['bg=none out=a.gif', /needs a format with alpha/],
  ['turn=30', /needs light=soft/],
  ['turn=30 light=soft k=4 d=5 n=4', /k=2 and k=3/],
  ['turn=30 light=soft d=3', /needs a hidden axis/],
  ['view=context', /d=3 or less/],
  ['cut=w', /not an axis of the cube; use x, y, z/],
  ['cut=half k=2', /use k=3 or k=4/],
  ['zoom=0', /from 0.1 to 20/],
  ['zoom=near', /fit, follow or a number/],
])('%s is refused', (args, message) => rejects(args, message));
