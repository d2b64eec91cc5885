import { expect, test } from 'vitest';
import { quickWorkshop } from '../in-process.js';
import { filmOf } from './film.js';

const filled = (voxels) => Array.from(voxels, (voxel) => Number(voxel !== 0)).join('');

test.each(['d=2 n=12', 'd=4 n=8 slice=1,1 warmup=3', 'd=2 n=12 rule=brians-brain light=soft'])(
  'with %s, axes=xyt has each generation of the flat slice as a layer, from the floor up',
  async (words) => {
    const flat = await filmOf(`${words} steps=5 axes=xy`);
    const { frames, steps } = await filmOf(`${words} steps=5 axes=xyt`);
    const layers = flat.frames.map(({ slices }) => filled(slices[0].voxels));
    expect(new Set(layers).size).toBeGreaterThan(2);
    expect(filled(frames[5].slices[0].voxels)).toBe(layers.join(''));
    expect(filled(frames[1].slices[0].voxels)).toBe(
      layers
        .slice(0, 2)
        .join('')
        .padEnd(6 * layers[0].length, '0'),
    );
    expect(steps).toBe(flat.steps);
    const [still] = (await filmOf(`${words} steps=5 axes=xyt`, 'still')).frames;
    expect(still.slices).toEqual(frames[5].slices);
  },
);

test('axes=xt is k=1', async () => {
  const [named, counted] = await Promise.all(
    ['axes=xt', 'k=1'].map((words) => filmOf(`d=2 steps=4 ${words}`)),
  );
  expect(named.frames).toEqual(counted.frames);
});

test('a glider in open space is exported with five cells in each generation', async () => {
  const { brane, bytes } = quickWorkshop();
  await brane('pattern=glider edges=open axes=xyt steps=11 out=a.vox');
  const vox = bytes('a.vox');
  expect([0, 4, 8].map((i) => vox.readInt32LE(vox.indexOf('SIZE') + 12 + i))).toEqual([6, 6, 12]);
  expect(vox.readInt32LE(vox.indexOf('XYZI') + 12)).toBe(60);
});

test.each([
  ['axes=xty', /one or two and then t/],
  ['axes=xyzt', /one or two and then t/],
  ['axes=t', /one or two and then t/],
  ['axes=xyt sweep=on', /^sweep=on cannot go with t in axes=/],
  ['axes=xyt zoom=follow', /^zoom=follow cannot go with t/],
  ['axes=xyt slice=0..3', /^slice=0..3 cannot go with t/],
])('%s is refused', (words, message) => quickWorkshop().rejects(words, message));
