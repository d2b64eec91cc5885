import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PlainStepper } from '../../src/engine/plain.js';
import { CONWAY, intervalRule } from '../../src/engine/rule.js';
import { forEachCell, range } from '../../src/engine/shape.js';
import { readPattern } from '../../src/patterns/read.js';
import { canonicalForm } from '../../src/hunt/canonical.js';
import { cellsOf, sparseGridOf, stepSparse } from '../../src/hunt/sparse-grid.js';
import { identify } from '../../src/hunt/identify.js';
import { runSoup } from '../../src/hunt/soup.js';
import {
  KNOWN,
  ROOT,
  check,
  column,
  fixture,
  parseCsv,
  random,
  until,
  workshop,
  worlds,
} from '../helpers.js';

const PATIENCE = { steps: 400, limit: 2000 };

function cloudFrom(rle) {
  const pattern = readPattern(Buffer.from(rle), 'test');
  const cells = [];
  pattern.forEachRun(([x, ...rest], length) =>
    range(length).forEach((i) => cells.push([x + i, ...rest, 1])),
  );
  return sparseGridOf(cells, pattern.rank);
}

const filesIn = (shop, folder) =>
  Object.fromEntries(
    readdirSync(shop.path(folder)).map((name) => [name, shop.read(join(folder, name))]),
  );

test('unbounded space steps as the plain engine does', () => {
  const withoutB0 = worlds({ ranks: [1, 2, 3, 4], maxCells: 1 }).filter(
    ({ rule }) => rule.birth[0]?.[0] !== 0,
  );
  const property = fc.property(withoutB0, fc.nat(), ({ rule, shape: { length: d } }, seed) => {
    const plain = new PlainStepper({ shape: range(d).map(() => 8), edges: 'dead', rule });
    const next = random(seed);
    forEachCell(
      range(d).map(() => 4),
      (point) =>
        plain.set(
          point.map((x) => x + 2),
          next() < 0.4 ? 1 : Math.floor(next() ** 4 * rule.states),
        ),
    );
    const cells = () => {
      const found = [];
      forEachCell(
        plain.world.shape,
        (point) => plain.get(point) && found.push([...point, plain.get(point)]),
      );
      return found;
    };
    const cloud = stepSparse(stepSparse(sparseGridOf(cells(), d), rule), rule);
    plain.step();
    plain.step();
    expect(cellsOf(cloud).join(' ')).toBe(cells().join(' '));
  });
  check(property, 80);
});

test.each([
  ['pattern=block', { kind: 'still', period: 1, displacement: [0, 0], cells: 4 }],
  ['pattern=blinker', { kind: 'oscillator', period: 2, displacement: [0, 0], cells: 3 }],
  ['pattern=blinker rule=S/B', { kind: 'dies', period: null, generation: 1 }],
  ['pattern=gosper-gun steps=600', { kind: 'grows', cells: 36 }],
  ['pattern=glider d=4', { kind: 'grows' }],
  ['pattern=r-pentomino', { kind: 'unsettled' }],
])('identify %s', (args, verdict) => {
  expect(JSON.parse(workshop().brane(`identify ${args}`).stdout)).toMatchObject(verdict);
});

test('an object has one form whatever its phase, position, reflection or order of axes', () => {
  const rules = { 2: CONWAY, 3: intervalRule([4, 5], [5, 5]), 4: intervalRule([11, 15], [12, 12]) };
  const objects = [
    ...[0, 1, 4].map((i) => KNOWN.spaceships[i].rle),
    '2o$obo$bo!',
    'b3o$3o!',
    'b2o$o2bo$bobo$2bo!',
  ].map(cloudFrom);
  const formOf = (cloud) => canonicalForm(identify(cloud, rules[cloud.size.length], PATIENCE));
  const property = fc.property(
    fc.constantFrom(...objects),
    fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    fc.nat(15),
    fc.nat(5),
    (cloud, order, flips, phase) => {
      const d = cloud.size.length;
      const axes = order.filter((axis) => axis < d);
      let image = sparseGridOf(
        cellsOf(cloud).map((cell) => [
          ...axes.map((axis) => 7 + cell[axis] * ((flips >> axis) & 1 ? -1 : 1)),
          1,
        ]),
        d,
      );
      for (let i = 0; i < phase; i++) image = stepSparse(image, rules[d]);
      expect(formOf(image)).toEqual(formOf(cloud));
    },
  );
  check(property, 200);
  expect(new Set(objects.map((cloud) => formOf(cloud).cloud.cells.join())).size).toBe(
    objects.length,
  );
});

test.each([
  ['two blocks side by side are two', '2ob2o$2ob2o!', 'settled', ['still 4', 'still 4']],
  ['the two halves of a beacon are one', '2o$o$3bo$2b2o!', 'settled', ['oscillator 6']],
  ['a ship keeps its spark', 'bo2bo$o$o3bo$4o!', 'settled', ['spaceship 9']],
  [
    'gliders that part are both caught',
    '3o$o$bo8$9bo$10bo$8b3o!',
    'settled',
    ['spaceship 5', 'spaceship 5'],
  ],
])('%s', (_, rle, ending, objects) => {
  const found = [];
  expect(
    runSoup(cloudFrom(rle), { rule: CONWAY, ...PATIENCE }, (object) =>
      found.push(`${object.kind} ${canonicalForm(object).cloud.cells.length / 3}`),
    ),
  ).toBe(ending);
  expect(found).toEqual(objects);
});

test('ships are caught as they leave a soup that is still active', () => {
  const kinds = [];
  expect(
    runSoup(cloudFrom('b2o$2o$bo!'), { rule: CONWAY, steps: 600, limit: 2000 }, ({ kind }) =>
      kinds.push(kind),
    ),
  ).toBe('unsettled');
  expect(kinds.length).toBeGreaterThan(2);
  expect(new Set(kinds)).toEqual(new Set(['spaceship']));
});

describe('brane hunt', () => {
  test('finds block and blinker commonest in 2D, and the glider', () => {
    const { brane, read } = workshop();
    brane('hunt d=2 rule=B3/S23 soups=40 out=h');
    const rows = parseCsv(read('h/census.csv'));
    expect(
      rows
        .slice(0, 2)
        .map(({ kind, cells }) => `${kind} ${cells}`)
        .sort(),
    ).toEqual(['oscillator 3', 'still 4']);
    expect(rows.filter(({ kind, cells }) => kind === 'spaceship' && cells === 5)).toMatchObject([
      { period: 4, displacement: '1 1' },
    ]);
  });

  test.each(['4555', '5766'])(
    'finds Bays’ glider in %s, and its file says how to find it again',
    (rule) => {
      const { brane, read } = workshop();
      brane(`hunt rule=${rule} soups=4000 out=h`);
      const ship = parseCsv(read('h/census.csv')).find(({ kind }) => kind === 'spaceship');
      expect(ship).toMatchObject({ period: 4, displacement: '1 1 0', cells: 10 });
      expect(JSON.parse(brane(`identify pattern=h/${ship.file}`).stdout)).toMatchObject({
        period: 4,
        displacement: [1, 1, 0],
      });
      brane(`${/brane (hunt d=.*)/.exec(read(`h/${ship.file}`))[1]} out=again`);
      expect(read(`again/${ship.file}`)).toBe(read(`h/${ship.file}`));
    },
  );

  test('cuts off and counts soups that explode', () => {
    const { brane, read } = workshop();
    brane('hunt d=2 rule=B1/S soups=5 out=h');
    expect(parseCsv(read('h/rules.csv'))).toMatchObject([{ soups: 5, exploded: 5, bounded: 'no' }]);
  });

  test.each([
    'rule=S9-11/B10 sym=mirror soups=2050',
    'survive=9-10 birth=10-11 sspan=3 bspan=1 soups=30',
  ])('%s gives one result on any threads and shards', (args) => {
    const shop = workshop();
    shop.brane(`hunt ${args} threads=1 out=one`);
    shop.brane(`hunt ${args} threads=3 out=three`);
    for (const i of [1, 2, 3]) shop.brane(`hunt ${args} shard=${i}/3 out=s${i}`);
    shop.brane('merge s3 s1/census.csv s2/share-2-of-3.json out=merged');
    expect(filesIn(shop, 'three')).toEqual(filesIn(shop, 'one'));
    expect(filesIn(shop, 'merged')).toEqual(filesIn(shop, 'one'));
    expect(new Set(column(parseCsv(shop.read('one/rules.csv')), 'sym')).size).toBe(
      args.startsWith('rule') ? 1 : 2,
    );
  });

  test('keeps what it has found when interrupted, and merge knows', async () => {
    const { start, read, refuses, dir } = workshop();
    const { child, ended } = start('hunt rule=5766 soups=1000000000 shard=1/1 out=h');
    await until(() => readdirSync(dir)).toContain('h');
    await new Promise((resolve) => setTimeout(resolve, 4000));
    child.kill('SIGINT');
    expect((await ended).status).toBe(130);
    expect(read(`h/${parseCsv(read('h/census.csv'))[0].file}`)).toContain('rule = S5-7/B6');
    refuses('merge h', /share 1\/1 was interrupted/);
  });

  test('a hunt share of format 1 still merges', () => {
    const { brane, read } = workshop();
    brane(['merge', fixture('saved/share-1-of-1.json')]);
    expect(parseCsv(read('hunt/rules.csv'))).toMatchObject([{ rule: 'S5-7/B6', soups: 30 }]);
    expect(read(`hunt/${parseCsv(read('hunt/census.csv'))[0].file}`)).toContain(
      'Still life in S5-7/B6',
    );
  });
});

describe('the shipped spaceships', () => {
  const { brane, rows, read } = workshop();
  const ships = readdirSync(join(ROOT, 'assets/patterns'))
    .map((file) => ({
      name: file.slice(0, -4),
      text: readFileSync(join(ROOT, 'assets/patterns', file), 'utf8'),
    }))
    .filter(({ text }) => text.includes('found by brane hunt'))
    .map(({ name, text }) => {
      const [, vector, period, rule] = /#N \((.*)\)c\/(\d+) spaceship in (.*)/.exec(text);
      return { name, rule, period: Number(period), displacement: vector.split(',').map(Number) };
    });

  test('are many and varied', () => {
    const in4d = ships.filter(({ displacement }) => displacement.length === 4);
    expect(in4d.length).toBeGreaterThanOrEqual(10);
    expect(new Set(column(in4d, 'rule')).size).toBeGreaterThanOrEqual(5);
    expect(in4d.some(({ displacement }) => displacement[2] > 0)).toBe(true);
    expect(ships.some(({ displacement }) => displacement.length === 5)).toBe(true);
  });

  test.each(ships)(
    '$name has its period and displacement, in both engines',
    ({ name, period, displacement }) => {
      expect(JSON.parse(brane(`identify pattern=${name}`).stdout)).toMatchObject({
        kind: 'spaceship',
        period,
        displacement,
        generation: 0,
      });
      rows(
        `run pattern=${name} n=20 at=${displacement.map(() => 2)} steps=${period} save=moved.rle`,
      );
      rows(`run pattern=${name} n=20 at=${displacement.map((x) => x + 2)} steps=0 save=placed.rle`);
      expect(read('moved.rle').replace(/Gen=\d+|slice=.*/g, '')).toBe(
        read('placed.rle').replace(/Gen=\d+|slice=.*/g, ''),
      );
      expect(readFileSync(join(ROOT, 'docs/spaceships.md'), 'utf8')).toContain(`\`${name}\``);
    },
  );
});
