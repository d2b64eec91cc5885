import { readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cellsOf, union } from '../../../src/engine/cells/list.js';
import { forEachPoint, range, sum } from '../../../src/engine/shape.js';
import { placedAt } from '../../../src/find/collide/collisions.js';
import { firstContacts } from '../../../src/find/collide/contacts.js';
import { cellsAt, cycleOf } from '../../../src/find/objects/cycle.js';
import { Runner } from '../../../src/find/objects/runner.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { column, fixture, parseCsv } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';
import { gridFrom } from '../hunt/grids.js';

test('two of Conway’s gliders meet in the 71 published ways, on any threads', async () => {
  const { brane, read } = quickWorkshop();
  await brane('collide pattern=glider threads=1');
  expect(parseCsv(read('collide/collisions.csv'))).toHaveLength(71);
  const results = parseCsv(read('collide/census.csv'));
  expect(sum(column(results, 'count'))).toBe(71);
  const countOf = (wanted) => results.find(({ products }) => products === wanted).count;
  expect(['', '1 block', '1 pond', '1 eater 1'].map(countOf)).toEqual([28, 6, 2, 1]);
  for (const { file, products } of results) {
    const { ash } = JSON.parse((await brane(`identify pattern=collide/${file}`)).stdout);
    const left = ash.map(({ count, name }) => `${count} ${name}`);
    expect(left.sort().join()).toBe(products.split(' + ').sort().join());
  }
  await brane('collide pattern=glider pattern=glider threads=2 out=two');
  expect(read('two/collisions.csv')).toBe(read('collide/collisions.csv'));
});

test.each([
  ['B3/S23', 'bo$2bo$3o!', '3o!'],
  ['B3/S23-q', 'bo$2bo$3o!', '3o$o$bo!'],
  ['B2/S/3', '2A$2B!', 'AB$AB!'],
])('in %s, the first contacts are those that running every offset finds', (text, ...shapes) => {
  const { rule } = resolveRule({ rule: text, d: 2 });
  const runner = new Runner(2);
  runner.use(rule);
  const cycles = shapes.map((shape) => cycleOf(runner, gridFrom(shape), 4, 100));
  const found = [];
  for (const i of range(cycles[0].period))
    for (const j of range(cycles[1].period))
      forEachPoint([-6, -6], [7, 7], (offset) => {
        const pair = placedAt(cycles, { phases: [i, j], offset });
        const apart = (at) =>
          pair
            .flatMap((each) => cellsOf(cellsAt(each, at)))
            .map(String)
            .sort()
            .join(' ');
        const touch = (at) => {
          const next = runner.advance(union(pair.map((each) => cellsAt(each, at))), 1);
          return cellsOf(next).map(String).sort().join(' ') !== apart(at + 1);
        };
        if (touch(0) && !range(40).some((ago) => touch(-1 - ago)))
          found.push(`${i},${j} ${offset}`);
      });
  const contacts = firstContacts(rule, ...cycles).map(
    ({ phases, offset }) => `${phases} ${offset}`,
  );
  expect(found.length).toBeGreaterThan(3);
  expect(contacts.sort()).toEqual(found.sort());
});

test('a folder’s table is taken up by the same job, and kept aside for another', async () => {
  const { brane, read, write, path } = quickWorkshop();
  const job = 'collide pattern=glider pattern=block threads=1';
  await brane(job);
  const census = read('collide/census.csv');
  expect((await brane(job)).stderr).toMatch(/going on from the 1 orientation/);
  write('collide/ash-mine.rle', 'o!');
  const { stderr } = await brane('collide pattern=glider pattern=blinker threads=1');
  expect(stderr).toMatch(/held another collision table; its record is now collide.earlier-1.json/);
  const listed = column(parseCsv(read('collide/census.csv')), 'file');
  const present = readdirSync(path('collide')).filter((name) => name.endsWith('.rle'));
  expect(present.sort()).toEqual([...listed, 'ash-mine.rle'].sort());
  await brane('merge collide/earlier-1.json out=again');
  expect(read('again/census.csv')).toBe(census);
});

test('a census that has no record, as version 1.0 left it, is kept', async () => {
  const { brane, read, path } = quickWorkshop();
  await brane('collide pattern=glider pattern=block threads=1');
  const census = read('collide/census.csv');
  rmSync(path('collide/census.json'));
  await brane('collide pattern=glider pattern=blinker threads=1');
  expect(read('collide/census.csv.bak')).toBe(census);
});

test('a record of format 1, which was stopped half way, goes on', async () => {
  const { brane, read } = quickWorkshop();
  await brane(['merge', fixture('saved/collide-v1.json'), 'threads=1']);
  expect(parseCsv(read('collide/collisions.csv'))).toHaveLength(71);
});

test.each([
  ['collide', /needs two patterns/],
  ['collide pattern=block pattern=blinker', /neither pattern moves/],
  ['collide pattern=glider pattern=r-pentomino', /r-pentomino does not repeat/],
  ['collide pattern=glider pattern=glider-4555', /is a 3D pattern/],
  ['collide pattern=glider d=7', /works up to 6D/],
])('refuses %s', (args, message) => quickWorkshop().rejects(args, message));
