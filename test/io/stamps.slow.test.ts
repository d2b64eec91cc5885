import { mkdirSync, rmSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fixture, lacks, random } from '../helpers.js';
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

test('a damaged pattern in a stamp is refused', async () => {
  const { write, rejects } = quickWorkshop();
  write('a.png', 'brane options v2: pattern=packed:a.rle,H4sIAAAA;');
  await rejects('preset=a.png', /a.rle: the gzip data is damaged/);
});

const MAIL = 'me@example.org';
const PRIVATE = `#N ${MAIL}\n#C ${MAIL}\n${GLIDER}\n${MAIL}`;

test('nothing that is made for sharing holds a comment or a folder', async () => {
  const { brane, write, path, bytes } = quickWorkshop();
  mkdirSync(path('secret'));
  write('secret/small.rle', PRIVATE);
  write('secret/options.txt', `# ${MAIL}\npattern=small.rle`);
  const films = lacks('ffmpeg') ? [] : ['a.mp4', 'a.webp'];
  const files = ['a.png', 'a.gif', 'a.glb', 'a.stl', 'a.vox', 'a.html', ...films];
  await brane(`preset=${path('secret/options.txt')} steps=1 px=32 out=${files.join(' out=')}`);
  await brane('run pattern=secret/small.rle steps=1 px=64 out=plot.png');
  await brane('sheet preset=secret/options.txt steps=1..2 px=32 out=sheet.png');
  await brane('sheet pattern=secret/small.rle pattern=glider steps=0 px=32 out=two.png');
  await brane([`pattern=${PRIVATE}`, 'steps=0', 'px=32', 'out=typed.png']);
  for (const name of [...files, 'plot.png', 'sheet.png', 'two.png', 'typed.png']) {
    const text = bytes(name).toString('latin1');
    const held = Array.from(text.matchAll(/packed:(H4sI[\w-]+)/g), ([, letters]) =>
      String(gunzipSync(Buffer.from(letters, 'base64url'))),
    );
    expect([name, /secret|example\.org/.test(text + held), held.length]).toEqual([
      name,
      false,
      /stl|vox|sheet/.test(name) ? 0 : 1,
    ]);
  }
});

test('a pattern that is too large to hold is named without its folders, and found beside the picture', async () => {
  const { brane, write, path, bytes } = quickWorkshop();
  mkdirSync(path('secret'));
  const next = random(1);
  write(
    'secret/large.cells',
    Array.from({ length: 200_000 }, (_, i) => (i % 500 ? '.O'[Math.round(next())] : '\n')).join(''),
  );
  await brane(`pattern=${path('secret/large.cells')} steps=0 px=32 out=secret/a.png`);
  await brane('preset=secret/a.png out=b.png');
  expect([String(bytes('b.png')).includes('secret'), bytes('b.png')]).toEqual([
    false,
    bytes('secret/a.png'),
  ]);
});

test('an old stamp’s pattern runs on the torus that it had, and a new one’s in open space', async () => {
  const { brane, rows, write } = quickWorkshop();
  const last = async (preset) => (await rows(`run preset=${preset} every=2000`)).at(-1).population;
  write('old.png', 'brane options v1: pattern=r-pentomino steps=1103 px=32;');
  await brane('preset=old.png out=again.png');
  expect([
    await last('old.png'),
    await last('again.png'),
    await last(fixture('saved', 'options-v3.png')),
  ]).toEqual([16, 16, 116]);
});
