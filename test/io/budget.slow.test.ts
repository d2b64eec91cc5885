import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { GifReader } from 'omggif';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { fit } from '../../src/io/output/film.js';
import { gifCodec } from '../../src/io/output/gif.js';
import { check, lacks, random, readImage, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

function framesOf(bytes) {
  const gif = new GifReader(bytes);
  const rgba = Buffer.alloc(4 * gif.width * gif.height);
  const frames = range(gif.numFrames()).map((i) => {
    gif.decodeAndBlitFrameRGBA(i, rgba);
    return rgba.filter((_, at) => at % 4 < 3);
  });
  return { frames, width: gif.width, delay: gif.frameInfo(0).delay };
}

/** Bands and trails survive a blur, and dither does not. This is the mean error of the worst twentieth of the 4 by 4 squares. */
function blurredError(a, b, side) {
  const sums = new Float64Array((3 * side * side) / 16);
  a.forEach((level, i) => {
    const [x, y] = [Math.floor(i / 3) % side, Math.floor(i / 3 / side)];
    sums[3 * ((y >> 2) * (side / 4) + (x >> 2)) + (i % 3)] += (level - b[i]) / 16;
  });
  const worst = sums
    .map(Math.abs)
    .sort()
    .subarray(-sums.length / 20);
  return worst.reduce((total, error) => total + error) / worst.length;
}

test.each([
  [65, 5],
  [14, 9],
])('smooth skin in a GIF of quality=%i has no bands', async (quality, most) => {
  const { brane, bytes, path } = quickWorkshop();
  const scene =
    'd=3 n=9 init=ball radius=3 dens=1 rule=S0-26/B light=soft surface=smooth color=height';
  await brane(`${scene} glow=0.5 steps=3 yaw=0..40 px=192 quality=${quality} out=a.gif out=a.ppm`);
  const { frames } = framesOf(bytes('a.gif'));
  expect(blurredError(frames[3], readImage(path('a.ppm')).rgb, 192)).toBeLessThan(most);
});

test.each([process.env.FFMPEG_PATH, '/nowhere'])(
  'at quality=100 a GIF of few colours is exact, whatever its size, with FFMPEG_PATH=%s',
  async (program) => {
    vi.stubEnv('FFMPEG_PATH', program);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { path, bytes } = workshop();
    const side = fc.integer({ min: 1, max: 130 });
    const property = fc.asyncProperty(
      side,
      side,
      fc.integer({ min: 1, max: 60 }),
      async (width, height, levels) => {
        const next = random(width);
        const film = range(3).map(() =>
          Uint8Array.from(range(width * height).flatMap(() => [Math.floor(next() * levels), 0, 9])),
        );
        const video = {
          width,
          height,
          drawn: { width, height },
          fps: 10,
          quality: 100,
          trueColour: true,
        };
        const name = `${width}-${height}-${levels}.gif`;
        const packer = await gifCodec({ video }).start(video, path(name), film);
        for (const frame of film) await packer.write(frame);
        await packer.finish();
        expect(framesOf(bytes(name)).frames.map((frame, i) => frame.equals(film[i]))).toEqual([
          true,
          true,
          true,
        ]);
      },
    );
    await check(property, 8);
  },
);

test('a film gives up quality, then frames, then size, in few tries', async () => {
  const asked = { width: 800, height: 600, fps: 30, quality: 65 };
  const sizeOf = ({ width, height, fps, quality }) => width * height * fps * (quality + 20) ** 0.8;
  const chosen = async (share) => {
    let tries = 0;
    const budget = share * sizeOf(asked);
    const trial = await fit(
      asked,
      { fairQuality: 20 },
      budget,
      async (each) => (tries++, sizeOf(each)),
    );
    expect([
      tries <= 8,
      sizeOf(trial) <= budget,
      share > 1 || sizeOf(trial) > 0.9 * budget,
    ]).toEqual([true, true, true]);
    return [trial.quality < 65, trial.fps, trial.width < 800];
  };
  expect([await chosen(2), await chosen(0.7), await chosen(0.4), await chosen(0.05)]).toEqual([
    [false, 30, false],
    [true, 30, false],
    [true, 15, false],
    [true, 15, true],
  ]);
});

describe('budget=', () => {
  const FILM = 'n=8 steps=5 fps=30 px=321x241 threads=1';

  test.for(['a.gif', 'a.gif light=flat', 'a.webp', 'a.mp4'])(
    'makes %s fit, and says how',
    async (words, { skip }) => {
      const [name] = words.split(' ');
      skip(name !== 'a.gif' && lacks('ffmpeg'));
      const { brane, bytes, dir } = quickWorkshop();
      const run = (more) => brane(`${FILM} light=soft out=${words} ${more}`);
      expect((await run('budget=1GB')).stderr).not.toContain('budget');
      const budget = Math.round(0.45 * bytes(name).length);
      const { stderr } = await run(`budget=${budget}`);
      expect(stderr).toMatch(/to fit the budget it has \w+=\S+ in place of/);
      expect([bytes(name).length <= budget, bytes(name).length > 0.6 * budget]).toEqual([
        true,
        true,
      ]);
      expect([readdirSync(dir), String(bytes(name)).includes(`budget=${budget}`)]).toEqual([
        [name],
        true,
      ]);
    },
  );

  test('leaves a flat GIF exact if it fits', async () => {
    const { brane, bytes } = quickWorkshop();
    await brane(`${FILM} budget=5MB out=a.gif out=a.ppm`);
    expect(framesOf(bytes('a.gif')).frames[5].equals(bytes('a.ppm').subarray(-3 * 321 * 241))).toBe(
      true,
    );
  });

  test('writes nothing if nothing worth seeing fits, and the other files are kept', () => {
    const { attempt, write, read, dir } = workshop();
    write('a.gif', 'earlier');
    const { status, stderr } = attempt(`${FILM} budget=1kB out=a.gif out=a.png`);
    expect(stderr).toMatch(
      /brane: cannot write a.gif: nothing worth seeing fits.* px=160x\d+ takes about/,
    );
    expect([status, read('a.gif'), readdirSync(dir)]).toEqual([1, 'earlier', ['a.gif', 'a.png']]);
  });
});
