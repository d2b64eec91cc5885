import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { placeOf } from '../../src/slicer/view.js';
import { difference, fixture } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { drawAll } from '../renderer/draw.js';
import { filmOf } from './film.js';
import { sizeOf } from '../../src/slicer/slice.js';

// It swims mostly along z, which a flat slice hides.
const SWIMMER = `pattern=${fixture('lenia', 'swimmer-3d.json')} k=2`;
const { brane, bytes, write, path } = quickWorkshop();
const changes = (values) => values.slice(1).map((value, i) => value - values[i]);
const spread = (values) => Math.max(...values) - Math.min(...values);

test('a camera follows a swimmer smoothly, takes the slice along, and steps it once', async () => {
  const { frames, steps } = await filmOf(`${SWIMMER} steps=40`);
  const layers = changes(frames.map(({ view }) => placeOf(view)[2]));
  const along = changes(frames.map(({ camera }) => camera.focus.centre[1]));
  expect(steps).toBe(40);
  for (const move of layers) expect(move).toBeCloseTo(-0.27, 1);
  for (const moves of [layers, along]) expect(spread(changes(moves))).toBeLessThan(0.005);
  expect(spread(frames.map(({ camera }) => camera.focus.radius))).toBeLessThan(1);
});

test('a slice that is placed stands still, and the camera does not close in as the swimmer leaves it', async () => {
  const { frames } = await filmOf(`${SWIMMER} steps=40 slice=24`);
  expect(new Set(frames.map(({ view }) => placeOf(view)[2]))).toEqual(new Set([24]));
  expect(frames.at(-1).slices[0].voxels.some(Boolean)).toBe(false);
  expect(frames.at(-1).camera.focus.radius).toBeGreaterThan(9);
});

test.each(['', 'light=soft', 'view=shadow'])(
  'on a torus a swimmer is followed across the seams as it is in open space: %s',
  async (look) => {
    const words = `${SWIMMER} steps=4 zoom=follow ${look}`;
    const [torus, open] = [await filmOf(`${words} n=36 at=24,27,25`), await filmOf(words)];
    const cellsIn = ({ slices }) => slices[0].voxels.filter(Boolean).length;
    torus.frames.forEach((frame, i) => {
      expect(frame.camera.focus.radius).toBeCloseTo(open.frames[i].camera.focus.radius, 1);
      expect(cellsIn(frame) / cellsIn(open.frames[i])).toBeCloseTo(1, 1);
    });
  },
);

test.each(['steps=0 slice=12.4', 'steps=1 tween=3'])(
  'with %s, the rim of a flat field fades and does not shrink',
  async (words) => {
    const { frames } = await filmOf(`${SWIMMER} ${words}`);
    const sizes = frames.flatMap(({ slices }) => Array.from(slices[0].voxels, sizeOf));
    expect(new Set(sizes)).toEqual(new Set([0, 1]));
  },
);

test('a film is the same however little of it can be recorded', async () => {
  const words = `${SWIMMER} warmup=2 steps=30 tween=2 loop=bounce`;
  const [all, part] = [await filmOf(words), await filmOf(words, 'every', 2e6)];
  expect([all.steps, part.steps > 32]).toEqual([32, true]);
  expect(JSON.stringify(part.frames) === JSON.stringify(all.frames)).toBe(true);
});

test('what a film saves is what a run saves', async () => {
  await brane(`${SWIMMER} steps=6 px=16 out=a.png save=a.npy`);
  await brane(`run ${SWIMMER} steps=6 save=b.npy`);
  expect(bytes('a.npy')).toEqual(bytes('b.npy'));
});

test.each(['edges=open', 'n=32'])(
  'with %s, a swimmer loops with no seam, however many times',
  async (space) => {
    const frames = await drawAll(`${SWIMMER} ${space} steps=48 loop=cycle cycles=2 px=48 cage=off`);
    const steps = frames.map(({ rgb }, i) => difference(rgb, frames.at(i - 1).rgb));
    const half = frames.length / 2;
    expect(half).toBeGreaterThanOrEqual(12);
    expect(steps[0]).toBeLessThanOrEqual(Math.max(...steps.slice(1, half)));
    expect(difference(frames[3].rgb, frames[half + 3].rgb)).toBeLessThan(0.05);
  },
);

test('zoom=fit ignores the faintest values', async () => {
  const params = { R: 4, T: 10, b: '1', m: 0.2, s: 0.02, kn: 1, gn: 1 };
  const widthWith = async (far) => {
    write('a.json', JSON.stringify({ params, cells: `3o40.${far}$3o$3o!` }));
    const { frames } = await filmOf(`pattern=${path('a.json')} steps=0 zoom=fit`);
    return frames[0].layout.size[0];
  };
  expect([await widthWith('B'), await widthWith('o')]).toEqual([5, 46]);
});

test('a continuous rule gets a grid, a start and a pace to suit it', async () => {
  const { stderr } = await brane('rule=R13,T10/m0.26,s0.036 d=2 steps=24 px=16 out=a.gif');
  expect(stderr).toMatch(/n=144,/);
  expect(new GifReader(bytes('a.gif')).frameInfo(0).delay).toBe(4);
  expect(stderr).not.toContain('warning');
});
