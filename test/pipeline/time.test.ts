import { expect, test } from 'vitest';
import { difference } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { drawAll } from '../renderer/draw.js';
import { filmOf } from './film.js';

const { brane, bytes, refuses } = quickWorkshop();

test.each([
  ['n=8 steps=9 tween=3 color=age', 1, 18],
  ['n=8 k=1 steps=9 loop=bounce', 2, 12],
  ['n=8 steps=2 sweep=on tween=2', 0.25, 3],
  ['n=8 light=soft steps=0..5..2 yaw=0..90 turn=on seconds=1 fps=10', 0.7, 7],
  ['pattern=gun-4d light=soft view=whole turn=on color=age steps=12 seconds=1 fps=4', 0.5, 2],
  ['pattern=glider-4555 loop=cycle cycles=2 orbit=on seconds=1 fps=12', 1, 11],
  ['preset=lotus n=16 warmup=2 steps=3 light=flat fps=2', 4.5, 9],
])('a still of %s at time=%d is frame %d', async (words, time, index) => {
  const frames = await drawAll(`${words} px=48`);
  await brane(`${words} px=48 time=${time} out=a.ppm`);
  const { rgb } = frames[index];
  expect(bytes('a.ppm').subarray(-rgb.length).equals(rgb)).toBe(true);
  expect(frames[index - 1].rgb.equals(rgb)).toBe(false);
});

test('a still keeps its time when it is made again, and a mesh takes one too', async () => {
  await brane('preset=lotus n=16 warmup=2 steps=3 light=flat px=48 time=1.1 out=a.png');
  await brane('preset=a.png out=b.png');
  expect(bytes('b.png')).toEqual(bytes('a.png'));
  await brane('n=8 steps=9 time=0.5 out=a.stl');
  await brane('n=8 steps=3 out=b.stl');
  expect(bytes('a.stl').subarray(80)).toEqual(bytes('b.stl').subarray(80));
});

test('a time after the end is refused', () =>
  refuses('n=8 steps=5 time=2 out=a.png', /time=2 is after the film's end at 1 second/));

test('cycles= draws so many periods, and a ship goes that much farther', async () => {
  const { frames } = await filmOf('pattern=glider loop=cycle cycles=3');
  expect(frames.map(({ moment }) => moment.generation).join()).toBe('0,1,2,3,4,5,6,7,8,9,10,11');
  const [first, ninth] = [frames[0], frames[8]].map(({ camera }) => camera.focus.centre[0]);
  expect(ninth - first).toBeCloseTo(2);
  expect((await brane('n=4 steps=0 px=16 cycles=2 out=a.png')).stderr).toMatch(/cycles= has no/);
});

test('a cut goes along with a ship, so its loop has no jump', async () => {
  const frames = await drawAll(
    'pattern=bug-4d-r3-2c4-1912 loop=cycle light=soft surface=smooth cut=octant seconds=1 fps=12 px=32',
  );
  const changes = frames.map(({ rgb }, i) => difference(rgb, frames.at(i - 1).rgb));
  expect(Math.max(...changes)).toBeLessThan(1.8 * changes.toSorted((a, b) => a - b)[6]);
});
