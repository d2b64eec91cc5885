import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tilesOf } from '../../src/options/sheet.js';
import { ENV, fixture, MAIN, readImage, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const crop = ({ width, rgb }, left, top, across, down) =>
  Buffer.concat(
    Array.from({ length: down }, (_, y) =>
      rgb.subarray(3 * ((top + y) * width + left), 3 * ((top + y) * width + left + across)),
    ),
  );

test.each([
  ['seed', '1..3', '1 2 3'],
  ['seed', '1..-1', '1 0 -1'],
  ['dens', '0.1..0.3', '0.1 0.2 0.3'],
  ['dens', '.08..0.10', '0.08 0.09 0.1'],
  ['yaw', '0..40..15', '0 15 30'],
  ['rule', '3D4..7/5', '3D4..7/5'],
  ['pattern', '../1..2', '../1..2'],
])('%s=%s makes %s', (name, text, values) => {
  expect(tilesOf({ [name]: [text] }).tiles.map(({ texts }) => texts[name][0])).toEqual(
    values.split(' '),
  );
});

test('each tile is what its command draws, dead ones are marked, and threads change nothing', async () => {
  const { brane, spawned, path, dir, bytes } = quickWorkshop();
  const args = [
    ...'sheet d=2 n=12 px=96 steps=4 seed=1..2 dens=0 dens=0.4'.split(' '),
    'palette=#0f0, #00f',
  ];
  const { stdout, stderr } = spawned([...args, 'threads=2']);
  const lines = stdout.trimEnd().split('\n');
  expect(lines).toHaveLength(4);
  expect(lines[3]).toBe("brane d=2 n=12 px=96 steps=4 seed=2 dens=0.4 palette='#0f0, #00f'");
  expect(stderr).toContain('4 tiles, 2 marked "died"');
  const script = `brane() { "$NODE" "$MAIN" "$@"; }; ${lines[3]} out=tile.ppm`;
  spawnSync('sh', ['-c', script], { cwd: dir, env: { ...ENV, NODE: process.execPath, MAIN } });
  const sheet = readImage(path('sheet.png'));
  expect(crop(sheet, 96, sheet.height / 2, 96, 96)).toEqual(readImage(path('tile.ppm')).rgb);
  const isMarked = (left) =>
    crop(sheet, left, 0, 96, sheet.height / 2).includes(Buffer.of(255, 92, 76));
  expect([0, 96].map(isMarked)).toEqual([true, false]);
  await brane('sheet preset=sheet.png threads=1 out=again.png');
  expect(bytes('again.png')).toEqual(bytes('sheet.png'));
});

test('with no out=, it replaces only a sheet.png of its own', async () => {
  const { brane, read, write, dir } = quickWorkshop();
  write('sheet.png', 'my picture');
  for (const seeds of ['1..2', '3..4'])
    await brane(`sheet d=2 n=8 px=32 steps=1 threads=1 seed=${seeds}`);
  expect(readdirSync(dir).filter((name) => name.includes('.bak'))).toEqual(['sheet.png.bak']);
  expect(read('sheet.png.bak')).toBe('my picture');
});

test('neither a sheet’s stamp nor its labels hold a comment or a folder’s name', async () => {
  const { brane, bytes, write, path } = quickWorkshop();
  for (const folder of ['secret', 'other']) {
    mkdirSync(path(folder));
    write(`${folder}/a.rle`, `#C me@${folder}.example\nbo$2bo$3o!`);
    await brane(
      `sheet pattern=${folder}/a.rle pattern=block px=200 steps=1 threads=1 out=${folder}.png`,
    );
  }
  expect(bytes('secret.png').equals(bytes('other.png'))).toBe(true);
});

test('explore= changes m and s of a continuous rule, and picks words for seeds', async () => {
  const { brane } = quickWorkshop();
  const { stdout } = await brane('sheet explore=2 rule=lenia n=64 steps=32 px=32 threads=1');
  const tiles = [...stdout.matchAll(/rule=R13,T10\/m([\d.]+),s([\d.]+) d=2 seed=rose\d+/g)];
  expect(new Set(tiles.flatMap(([, m, s]) => [m, s])).size).toBe(4);
});

test('a saved sheet still opens', async () => {
  const { stdout } = await quickWorkshop().brane([
    'sheet',
    `preset=${fixture('saved', 'sheet-v1.png')}`,
    'threads=1',
  ]);
  expect(stdout).toBe('brane d=2 n=8 px=32 steps=1 seed=1\nbrane d=2 n=8 px=32 steps=1 seed=2\n');
});

test.each([
  ['seed=1..1000000000000', /holds 400/],
  ['seed=1..30 dens=0.01..0.30', /seed= and dens= would make 900 tiles/],
  ['seed=1..x', /expected a range/],
  ['seed=1..4..0', /expected a range/],
  ['k=3..5', /k=5: expected/],
  ['n=8 d=2..3 k=3', /k=3 is more than d=2/],
  ['px=100 px=200', /give one/],
  ['px=8000 seed=1..9', /million pixels/],
  ['out=a.gif', /end its name in .png/],
  ['pattern=-', /put it in a file/],
  ['save=a.rle', /unknown option "save"/],
])('sheet %s is refused before any work', async (args, message) => {
  const { rejects, dir } = workshop();
  await rejects(`sheet ${args}`, message);
  expect(readdirSync(dir)).toEqual([]);
});
