import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { quickWorkshop } from '../in-process.js';

const FILM = `# A small film\nn=8 seed=7   # two to a line\n\nsteps = 3\npalette="#f80, #08f" px=32\n`;
const TYPED = ['n=8', 'seed=7', 'steps=3', 'palette=#f80, #08f', 'px=32'];

test.each([
  ['as typed', FILM],
  ['with CRLF and a byte order mark', `\uFEFF${FILM.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${FILM}`, 'utf16le')],
  ['as a pasted command', `brane --n=8 seed=7 \\\n steps=3 palette=“#f80, #08f” px=32`],
])('a text file %s gives the picture of its options', async (_, text) => {
  const { brane, write, bytes } = quickWorkshop();
  write('film.txt', text);
  await brane('preset=film.txt out=a.png');
  await brane([...TYPED, 'out=b.png']);
  expect(bytes('a.png')).toEqual(bytes('b.png'));
});

test('a file may start from a scene, and finds a pattern that lies beside it', async () => {
  const { rows, write, path } = quickWorkshop();
  mkdirSync(path('in'));
  write('in/film.txt', 'preset=lotus\npattern=mine.rle steps=1 warmup=0');
  write('in/mine.rle', '3o!');
  expect(await rows('run preset=in/film.txt')).toMatchObject([
    { population: 3 },
    { population: 3 },
  ]);
  write('b.txt', 'preset=lotus\nsteps=0');
  expect(await rows('run preset=b.txt')).toEqual(await rows('run preset=lotus steps=0'));
});

test('a file cannot say where results go', async () => {
  const { brane, write, dir } = quickWorkshop();
  write('film.txt', 'n=4 steps=0 px=16 out=x.png save=y.rle');
  expect((await brane('preset=film.txt out=a.png')).stderr).toMatch(/out= in film.txt is left out/);
  expect(readdirSync(dir).sort()).toEqual(['a.png', 'film.txt']);
});

test('an option of a file gives way to the command line', async () => {
  const { brane, write } = quickWorkshop();
  write('film.txt', 'n=4 steps=1 px=16 orbit=on');
  expect((await brane('preset=film.txt k=2 out=a.png')).stderr).toMatch(/orbit= is left out/);
});

test.each([
  ['n=8\nstep=3', /^preset=f.txt: line 2: unknown option "step"; did you mean steps=/],
  ['\n\nyaw=0..up', /^preset=f.txt: line 3: yaw=0..up: expected/],
  ['n=8\nlight soft', /^preset=f.txt: line 2: "light" is not a key=value option/],
  ['n=8\nrule=nonsense', /^preset=f.txt: line 2: rule=nonsense/],
  ['k=2\n\norbit=on', /^preset=f.txt: line 3: orbit=on turns a cube/],
  ['n=8\npattern=nowhere.rle', /^preset=f.txt: line 2: pattern=nowhere.rle: no such file/],
  ['preset=f.txt', /^preset=f.txt: line 1: preset=f.txt is not a built-in scene/],
  ['pattern=-', /give pattern= too/],
  ['# nothing', /holds no options/],
  ['n\0=\0', /carries no options/],
])('a file that holds %j is refused', async (text, message) => {
  const { write, rejects } = quickWorkshop();
  write('f.txt', text);
  await rejects('preset=f.txt', message);
});

test('an option that is given twice gets a note, unless it may repeat', async () => {
  const { brane } = quickWorkshop();
  const said = async (words) => (await brane(`n=4 steps=0 px=16 ${words}`)).stderr;
  expect(await said('rule=S4/B4 rule=S5/B5 out=a.png')).toMatch(
    /only the last rule= counts.*S5\/B5/,
  );
  expect(await said('seed=1 seed=1 out=a.png out=b.png')).not.toContain('only the last');
});

test.each([
  ['bloom=1', /did you mean glow=/],
  ['blur=1', /see "brane help all"/],
  ['x=1', /see "brane help all"/],
  ['pallete=ice', /did you mean palette=/],
])('%s suggests only what is close', (words, message) => quickWorkshop().rejects(words, message));
