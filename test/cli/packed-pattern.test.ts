import { mkdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, random } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const GLIDER = 'x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!';
const TETRAHEDRON = 'v 0 0 0\nv 9 0 0\nv 0 7 0\nv 0 0 5\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n';

test.each([
  ['mine.rle', GLIDER, ''],
  ['mine.rle', GLIDER, 'sheet steps=1..2'],
  ['mine.obj', TETRAHEDRON, 'span=12 d=4 thick=2 init=noise dens=0.5'],
])('a picture of %s is made again when the file has gone', async (name, text, words) => {
  const { brane, write, path, bytes } = quickWorkshop();
  mkdirSync(path('secret'));
  write(`secret/${name}`, text);
  await brane(`steps=2 ${words} pattern=secret/${name} px=48 out=a.png`);
  rmSync(path('secret'), { recursive: true });
  await brane(`${words.startsWith('sheet') ? 'sheet' : ''} preset=a.png out=b.png`);
  expect(bytes('b.png')).toEqual(bytes('a.png'));
  expect(String(bytes('a.png'))).toContain('brane options v3');
  expect(String(bytes('a.png'))).not.toContain('secret');
});

test('a pattern from stdin is held too, and a saved stamp of version 2 still opens', async () => {
  const { brane, rows } = quickWorkshop();
  await brane('pattern=- steps=4 px=32 out=a.png', { input: GLIDER });
  for (const preset of ['a.png', fixture('saved', 'options-v2.png')])
    expect((await rows(`run preset=${preset}`)).at(-1)).toEqual({
      generation: 4,
      population: 5,
      visible: 5,
    });
});

test('a built-in pattern keeps its name, and a large one its path', async () => {
  const { brane, write, bytes } = quickWorkshop();
  const next = random(1);
  const row = () => Array.from({ length: 500 }, () => (next() < 0.5 ? 'O' : '.')).join('');
  write('large.cells', Array.from({ length: 400 }, row).join('\n'));
  for (const name of ['glider', 'large.cells']) {
    await brane(`pattern=${name} steps=0 px=32 out=a.png`);
    expect(String(bytes('a.png'))).toContain(`brane options v3: pattern=${name} `);
  }
});

test('a damaged pattern in a stamp is refused', async () => {
  const { write, rejects } = quickWorkshop();
  write('a.png', 'brane options v2: pattern=packed:a.rle,H4sIAAAA;');
  await rejects('preset=a.png', /a.rle: the gzip data is damaged/);
});
