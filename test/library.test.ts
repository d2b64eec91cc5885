import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, readImage, workshop } from './helpers.js';

test('the library exports little, gives the command’s pixels, and throws on bad options', async () => {
  const library = await import(join(ROOT, 'dist/index.js'));
  expect(Object.keys(library).sort()).toEqual(['InputError', 'frames', 'render']);
  const { brane, path } = workshop();
  brane('n=9x8x7x6 steps=2 px=50x40 label=on out=a.ppm');
  const all = [];
  for await (const frame of library.frames({
    n: [9, 8, 7, 6],
    steps: 2,
    px: [50, 40],
    label: true,
  }))
    all.push(frame);
  expect([all.length, Buffer.from(all[2].rgb)]).toEqual([3, readImage(path('a.ppm')).rgb]);
  await expect(library.render({ k: 9 })).rejects.toThrow(library.InputError);
  await expect(library.frames({ step: 1 }).next()).rejects.toThrow(/did you mean steps/);
});
