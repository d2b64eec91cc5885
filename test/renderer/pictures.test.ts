import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { SCHEMES } from '../../src/renderer/raster/colour.js';
import { huesFor } from '../../src/renderer/hues.js';
import { difference, goldenDifference, readImage, workshop } from '../helpers.js';
import { draw, drawAll, expectSmallestCanvas, pixelOf } from './draw.js';

const { brane, path, write, refuses } = workshop();

function still(args) {
  brane(`${args} out=picture.ppm`);
  return readImage(path('picture.ppm'));
}

const picture = (args) => draw(args.replace(/(?<=pattern=)\S+\.rle/, (name) => path(name)));
const framesOf = async (args) => (await drawAll(args)).map(({ rgb }) => rgb);

let films = 0;
function film(args) {
  const folder = `film${films++}`;
  const { stderr } = brane(`${args} out=${folder}`);
  const names = readdirSync(path(folder)).filter((name) => name.endsWith('.ppm'));
  return { stderr, frames: names.map((name) => readImage(path(folder, name)).rgb) };
}

/** The change into each frame; the first is the seam. */
const changes = (frames) => frames.map((frame, i) => difference(frame, frames.at(i - 1)));

test.each([
  ['line', 'k=1 d=3 steps=40'],
  ['grid', 'k=2 d=4 steps=20 label=on'],
  ['cube', 'n=12 steps=20'],
  ['cubes', 'k=4 n=6 steps=9 dens=0.08'],
  ['cause', 'n=10 steps=9 color=cause yaw=200 pitch=20'],
  ['both', 'pattern=thick-glider n=8 steps=1 view=both palette=paper aa=on'],
  ['decay', 'rule=445 n=16 radius=5 steps=6 color=depth'],
  ['net', 'net second=blinker steps=1'],
])('the golden %s', (name, args) => {
  brane(`${args} px=240 out=${name}.png`);
  expect(goldenDifference(name, readImage(path(`${name}.png`)))).toBe(0);
});

test('every hidden axis is magenta and no visible one is, in every scheme', () => {
  const isMagenta = ([red, green, blue]) =>
    red > green + 40 && blue > green + 30 && red > 0.8 * blue;
  for (const scheme of Object.values(SCHEMES)) {
    for (const k of [1, 2, 3, 4]) {
      const hues = huesFor('axis', scheme, { axes: range(k), at: range(9) });
      expect(hues.map(({ colour }) => isMagenta(colour))).toEqual(hues.map((_, hue) => hue >= k));
    }
  }
});

test('2D is the same way up as in Golly', async () => {
  write('corner.rle', 'x = 4, y = 4, rule = B3/S23:P4,4\n3bo!');
  const image = await picture('pattern=corner.rle steps=0 px=100 color=plain palette=ff0000');
  expect([pixelOf(image, 85, 15), pixelOf(image, 15, 85)[0] < 50]).toEqual([[255, 0, 0], true]);
});

test.each(['k=2 d=2 n=1000', 'd=3 n=200', 'k=1 d=1 n=5000'])(
  '%s is scaled down and not cropped',
  async (args) => {
    write('dot.rle', 'x = 1, y = 1, rule = S/B\no!');
    const side = Number(args.split('n=')[1]);
    const lit = async (at) =>
      (
        await picture(`${args} pattern=dot.rle at=${at} steps=0 px=64 color=plain palette=ff0000`)
      ).rgb.findIndex((value, i, rgb) => i % 3 === 0 && value > 60 + rgb[i + 1]);
    const [first, last] = [await lit(0), await lit(side - 1)];
    expect(Math.min(first, last)).toBeGreaterThan(-1);
    expect(first).not.toBe(last);
  },
);

describe.each([20, 110, 200, 290])('from yaw %i', (yaw) => {
  test.each([30, -30])('and pitch %i, what is inside a shell cannot be seen', async (pitch) => {
    const shell = (middle) =>
      `x = 5, y = 5, z = 5, rule = S/B\n5o$5o$5o$5o$5o/${`5o$o3bo$o${middle}o$o3bo$5o/`.repeat(3)}5o$5o$5o$5o$5o!`;
    const [hollow, filled] = await Promise.all(
      ['3b', 'bob'].map((middle) => {
        write(`${middle}.rle`, shell(middle));
        return picture(
          `pattern=${middle}.rle n=7 steps=0 px=160 color=depth yaw=${yaw} pitch=${pitch}`,
        );
      }),
    );
    expect(difference(hollow.rgb, filled.rgb)).toBe(0);
    // The near side covers the far one, so the middle of the picture has a near, warm colour.
    const [red, , blue] = pixelOf(hollow, 72, 88);
    expect(red).toBeGreaterThan(blue);
  });
});

test('the far wires pass behind a voxel', async () => {
  write('dot.rle', 'x = 1, y = 1, rule = S/B\no!');
  const args = 'd=3 n=3 pattern=dot.rle steps=0 px=120 color=plain palette=ff0000';
  const [bare, covered] = [await picture(`${args} at=2,0,0`), await picture(`${args} at=0,0,2`)];
  expect(pixelOf(bare, 60, 12)[2]).toBeGreaterThan(pixelOf(bare, 55, 12)[2] + 20);
  expect(pixelOf(covered, 60, 12)).toEqual(pixelOf(covered, 58, 12));
});

test('px, bg and aa do what they say', async () => {
  const [sharp, smooth] = await Promise.all(
    ['off', 'on'].map((aa) => picture(`n=8 steps=5 px=161x91 bg=102030 aa=${aa}`)),
  );
  expect([sharp.width, sharp.height, pixelOf(sharp, 0, 0), pixelOf(smooth, 160, 90)]).toEqual([
    161,
    91,
    [16, 32, 48],
    [16, 32, 48],
  ]);
  const colours = (image) =>
    new Set(range(161 * 91).map((i) => image.rgb.readUIntBE(3 * i, 3))).size;
  expect(colours(sharp)).toBeLessThanOrEqual(256);
  expect(colours(smooth)).toBeGreaterThan(2 * colours(sharp));
  expect(difference(sharp.rgb, smooth.rgb)).toBeLessThan(4);
});

test.each([
  'k=1 d=2',
  'k=2',
  'k=3',
  'k=4',
  'k=4 view=both label=on aa=on',
  'k=3 pitch=0 yaw=0',
  'k=3 pitch=90',
])('%s keeps its picture on the smallest canvas', (args) =>
  expectSmallestCanvas(`${args} n=20 steps=2`),
);

describe('films', () => {
  test.each(['n=8', 'k=1 d=3 n=8 color=age', 'rule=445 n=12 radius=4'])(
    '%s: warm-ups, stills and tweens show the same generations',
    async (args) => {
      const frames = await framesOf(`${args} steps=24 px=64`);
      expect(await framesOf(`${args} warmup=21 steps=3 px=64`)).toEqual(frames.slice(21));
      expect(still(`${args} steps=24 px=64`).rgb).toEqual(frames[24]);
      const tweened = await framesOf(`${args} steps=3 tween=4 px=64`);
      expect([tweened.length, tweened[8]]).toEqual([13, frames[2]]);
      expect(difference(tweened[1], frames[0])).toBeLessThan(difference(tweened[3], frames[0]));
    },
  );

  test.each([
    ['pattern=glider n=8', 32, 32],
    ['pattern=glider n=8 k=1 color=age', 32, 32],
    ['pattern=blinker n=5 tween=3 color=cause', 2, 6],
    ['pattern=glider-4555 n=8 orbit=on tween=2', 32, 64],
  ])('loop=cycle with %s has no seam', (args, period, length) => {
    const { frames, stderr } = film(`${args} loop=cycle px=96`);
    const [seam, ...others] = changes(frames);
    expect([frames.length, stderr.includes(`period ${period},`)]).toEqual([length, true]);
    expect(seam).toBeGreaterThan(0);
    expect(seam).toBeLessThanOrEqual(Math.max(...others));
  });

  test('loop=cycle skips what comes before the cycle, and says when there is none', async () => {
    write('line.rle', '4o!');
    expect(film('pattern=line.rle loop=cycle px=32').stderr).toMatch(/period 1, from generation 2/);
    expect(await framesOf('pattern=glider n=8 loop=cycle steps=32 px=32')).toHaveLength(32);
    const { attempt } = workshop();
    const { status, stderr } = attempt('pattern=glider n=8 loop=cycle steps=31 out=x.gif');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/does not repeat within steps=31; raise steps/),
    ]);
  });

  test.each(['n=10', 'n=10 tween=4', 'n=10 tween=3 orbit=on', 'k=2 d=2 pattern=r-pentomino'])(
    'loop=blend with %s has no seam',
    async (args) => {
      const tween = Number(/tween=(\d)/.exec(args)?.[1] ?? 1);
      const frames = await framesOf(`${args} loop=blend warmup=10 steps=8 px=96`);
      const [seam, ...others] = changes(frames);
      // The dissolve is as gentle as the run before it, and none of its frames does most of the work.
      const [running, closing] = [others.slice(0, 8 * tween), [...others.slice(8 * tween), seam]];
      expect(Math.max(...closing)).toBeLessThanOrEqual(1.1 * Math.max(...running));
      expect(Math.max(...closing)).toBeLessThan(0.45 * closing.reduce((a, b) => a + b));
    },
  );

  test('an orbit of a still life makes exactly one turn', async () => {
    const args = 'pattern=block d=3 n=5 at=0,1,2 rule=S3/B px=96 orbit=on';
    const frames = await framesOf(`${args} steps=3`);
    expect(frames[1]).toEqual((await framesOf(`${args} steps=0 yaw=135`))[0]);
    expect(frames[3]).toEqual((await framesOf(`${args} steps=0 yaw=315`))[0]);
  });

  test('a layer of a sweep owes nothing to the layer before it', async () => {
    const args = 'n=8 rule=S9-15/B13/C4 init=noise dens=0.2 warmup=2 sweep=on px=64';
    expect((await framesOf(args))[3]).toEqual((await framesOf(`${args} slice=3`))[0]);
  });

  test('a sweep is every slice of one generation', async () => {
    const frames = await framesOf('n=8 warmup=5 sweep=on px=64');
    expect(frames).toHaveLength(8);
    expect(frames[3]).toEqual(still('n=8 steps=5 slice=3 px=64').rgb);
    refuses('d=3 sweep=on', /needs a hidden axis/);
  });
});
