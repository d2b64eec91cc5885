/** Commands that are slow because of their size. */
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { column, workshop } from '../helpers.js';

test('names sort past 9999', () => {
  const { brane, path } = workshop();
  brane('d=2 n=4 px=16 steps=10000');
  const names = readdirSync(path('frames'))
    .filter((name) => !name.startsWith('.'))
    .sort();
  expect([names.length, names[9999], names[10000]]).toEqual([10001, '09999.ppm', '10000.ppm']);
});

test('a spaceship crosses the far edge of a grid of more than 2^32 cells', () => {
  const { write, rows, read } = workshop();
  // The thick glider, turned to move along z and w.
  write(
    'far.rle',
    `x = 2, y = 2, z = 3, w = 3, rule = S11-15/B12\n/2o$2o%W2/2o$2o%W2o$2o/2o$2o/2o$2o!`,
  );
  const found = rows(
    'run pattern=far.rle n=260 at=257,257,259,259 steps=4 every=4 save=across.rle',
  );
  expect(column(found, 'population')).toEqual([20, 20]);
  expect(read('across.rle')).toMatch(
    /^#CXRLE Pos=127,127,-130,-130 Gen=4\n.*\nx = 2, y = 2, z = 3, w = 3,/,
  );
});

test('explore= shows scenes that live, the same on any thread count, and each command remakes its tile', () => {
  const { brane, bytes, rows } = workshop();
  const explored = (threads) =>
    brane(`sheet explore=2 d=3 n=36 px=48 threads=${threads} out=${threads}.png`);
  const { stdout, stderr } = explored(1);
  expect(Number(/(\d+) of 80 scenes/.exec(stderr)[1])).toBeLessThan(80);
  expect([explored(2).stdout, bytes('2.png')]).toEqual([stdout, bytes('1.png')]);
  const commands = stdout.trim().split('\n');
  expect(new Set(commands).size).toBe(2);
  for (const command of commands) {
    const [before, last] = rows(command.replace('brane', 'run')).slice(-2);
    expect(last.visible).toBeGreaterThan(0);
    expect(last.visible).toBeLessThan(36 ** 3 / 2);
    expect(last.population).not.toBe(before.population);
  }
});
