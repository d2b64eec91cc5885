import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf } from '../../../src/engine/cells/list.js';
import { CONWAY, intervalRule } from '../../../src/engine/rule.js';
import { sum } from '../../../src/engine/shape.js';
import { takeCensus } from '../../../src/find/hunt/census.js';
import { patternOfCode } from '../../../src/find/objects/pattern.js';
import { readCode } from '../../../src/find/objects/code.js';
import { NAMES } from '../../../src/find/objects/names.js';
import { Runner } from '../../../src/find/objects/runner.js';
import { loadBuiltIn } from '../../../src/io/built-in.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { check, column, fixture, KNOWN } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';
import { gridFrom, gridOf, listOf, verdictOf } from '../hunt/grids.js';

const ruleOf = (rule, d) => resolveRule({ rule, d }).rule;
const RABBITS = 'o3b3o$3o2bo$bo!';

test.each([
  [
    'pattern=glider edges=open',
    { code: 'xq4_153', name: 'glider', minRule: 'S2-3/B3', maxRule: 'S0,2-3,5-8/B3,6-8' },
  ],
  ['pattern=blinker rule=S/B', { kind: 'dies', period: null, generation: 1, ash: [] }],
  ['pattern=gosper-gun', { kind: 'grows', growth: 'linear', cells: 36, lifespan: null }],
  ['pattern=glider d=4', { kind: 'grows', growth: 'faster' }],
  ['pattern=glider d=10', { kind: 'grows', growth: 'faster' }],
])('identify %s', async (args, verdict) => {
  expect(JSON.parse((await quickWorkshop().brane(`identify ${args}`)).stdout)).toMatchObject(
    verdict,
  );
});

test.each([2 ** 31, 2 ** 32 + 2, 2 ** 45])(
  'two blocks %d cells apart are two blocks',
  async (far) => {
    const { brane, write } = quickWorkshop();
    const cells = [0, 1, far, far + 1].flatMap((x) => [`${x} 0`, `${x} 1`]);
    write('far.lif', ['#Life 1.06', ...cells].join('\n'));
    expect(JSON.parse((await brane('identify pattern=far.lif')).stdout)).toMatchObject({
      cells: 8,
      name: null,
      ash: [{ name: 'block', count: 2 }],
    });
  },
);

test('a continuous pattern is judged as a creature', async () => {
  const { brane } = quickWorkshop();
  const judged = async (...words) =>
    JSON.parse(
      (await brane(['identify', `pattern=${fixture('lenia', 'swimmer-3d.json')}`, ...words]))
        .stdout,
    );
  const { kind, speed, mass } = await judged('steps=80');
  expect([kind, Math.round(10 * speed), Math.round(mass / 100)]).toEqual(['swims', 3, 6]);
  expect(await judged('rule=R13,T10/m0.9,s0.01')).toMatchObject({ kind: 'dies', mass: 0 });
});

test.each(['hunt rule=lenia', 'search rule=lenia', 'collide pattern=glider rule=lenia'])(
  '%s is refused in one line',
  (args) => quickWorkshop().rejects(args, /has no meaning for a continuous rule/),
);

test.each([...KNOWN.openSpace, { body: RABBITS, lifespan: 17331, population: 1744 }])(
  '$body has a lifespan of $lifespan',
  ({ body, lifespan, population }) => {
    const verdict = verdictOf(gridFrom(body), CONWAY);
    expect(verdict).toMatchObject({ growth: 'none', lifespan, code: null });
    expect(sum(verdict.ash.map(({ cells, count }) => cells * count))).toBe(population);
  },
);

test('the R-pentomino’s ash is named', () => {
  const { ash } = verdictOf(gridFrom('b2o$2o$bo!'), CONWAY);
  expect(ash.map(({ count, name }) => `${count} ${name}`).join()).toBe(
    '8 block,6 glider,4 blinker,4 beehive,1 boat,1 ship,1 loaf',
  );
});

test.each([500, 4000, 12_000])('a methuselah that is stopped at %i does not grow', (steps) => {
  expect(verdictOf(gridFrom(RABBITS), CONWAY, { steps })).toMatchObject({
    kind: 'unsettled',
    growth: null,
    lifespan: null,
  });
});

test.each([
  ['a puffer', '6bo$4bob2o$4bobo$4bo$2bo$obo!', 'B3/S23', { kind: 'grows', growth: 'linear' }],
  ['a late cycle', '3o$bo!', 'B3/S23', { kind: 'oscillator', period: 2, generation: 9 }],
  ['two far blocks', '2o99999999b2o$2o99999999b2o!', 'B3/S23', { kind: 'still', code: null }],
  ['a ship with decay', '2A$2B!', 'B2/S/3', { kind: 'spaceship', code: 'xq1_03_3' }],
  ['the last of the decay', 'A!', 'B2/S/5', { kind: 'dies', generation: 4 }],
])('%s', (_, rle, rule, verdict) => {
  expect(verdictOf(gridFrom(rle), ruleOf(rule, 2))).toMatchObject(verdict);
});

test('a period is found when it has run just once', () => {
  const grid = gridOf(patternOfCode('xp15_4r4z4r4'));
  expect(verdictOf(grid, CONWAY, { steps: 15 })).toMatchObject({ period: 15, generation: 0 });
});

test.each(KNOWN.spaceships)('$name works in just the rules of its range', ({ rle, rule, d }) => {
  const grid = gridFrom(rle);
  const { code, minRule, maxRule } = verdictOf(grid, ruleOf(rule, d));
  const [least, most] = [ruleOf(minRule, d), ruleOf(maxRule, d)];
  const works = (each) => verdictOf(grid, each, { steps: 20, limit: 500 }).code === code;
  expect([works(least), works(most)]).toEqual([true, true]);
  const [[low, high], ...rest] = least.survive;
  const fewer = low < high ? [[low + 1, high], ...rest] : rest;
  expect(works({ ...least, survive: fewer })).toBe(false);
  expect(works({ ...most, birth: [[1, 3 ** d - 1]] })).toBe(false);
});

test('an object has one code whatever its phase, position, reflection or order of axes', () => {
  const rules = { 2: CONWAY, 3: intervalRule([4, 5], [5, 5]), 4: intervalRule([11, 15], [12, 12]) };
  const objects = [
    ...[0, 1, 4].map((i) => KNOWN.spaceships[i].rle),
    '2o$obo$bo!',
    'b3o$3o!',
    'b2o$o2bo$bobo$2bo!',
  ].map(gridFrom);
  const codeOf = (grid) => verdictOf(grid, rules[grid.size.length]).code;
  const codes = objects.map(codeOf);
  const runners = [];
  const property = fc.property(
    fc.nat(objects.length - 1),
    fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    fc.nat(15),
    fc.nat(5),
    (which, order, flips, phase) => {
      const d = objects[which].size.length;
      const axes = order.filter((axis) => axis < d);
      const image = cellsOf(objects[which]).map((cell) => [
        ...axes.map((axis) => 7 + cell[axis] * ((flips >> axis) & 1 ? -1 : 1)),
        1,
      ]);
      const runner = (runners[d] ??= new Runner(d));
      runner.use(rules[d]);
      expect(codeOf(runner.advance(listOf(image, d), phase))).toBe(codes[which]);
    },
  );
  check(property, 60);
  expect(codes.slice(2)).toEqual(['xq4_153-153--153-153', 'xs5_253', 'xp2_7e', 'xs7_2596']);
});

test('every everyday name is of a code that gives itself back', () => {
  for (const [rule, names] of Object.entries(NAMES)) {
    const verdicts = Object.keys(names).map((code) => {
      const grid = gridOf(patternOfCode(code));
      return verdictOf(grid, ruleOf(rule, grid.size.length));
    });
    expect(column(verdicts, 'code')).toEqual(Object.keys(names));
    expect(column(verdicts, 'name')).toEqual(Object.values(names));
  }
});

test('wide gaps, empty strips and flat objects survive being spelled', () => {
  const anything = { ...CONWAY, birth: [], survive: [[0, 26]] };
  const cell = fc.tuple(fc.nat(90), fc.nat(20), fc.nat(2), fc.constant(1));
  const property = fc.property(fc.array(cell, { minLength: 1, maxLength: 6 }), (cells) => {
    const { code, cells: population } = verdictOf(listOf(cells, 3), anything);
    const pattern = patternOfCode(code);
    expect(pattern.rank).toBe(3);
    expect(verdictOf(gridOf(pattern), anything)).toMatchObject({ code, cells: population });
  });
  check(property, 40);
});

test.each([
  ['xq4_153', 'B3/S23'],
  ['xq4_153-153', 'S5-7/B6'],
  ['xq4_3-43-43-3--3-43-43-3', 'S9-11/B10'],
  ['xq5_153', undefined],
])('the bare code %s gets the rule %s', (code, rule) => {
  expect(patternOfCode(code).rule?.text).toBe(rule);
});

test.each([
  ['xs4_33y', /cut short/],
  ['xs4_33-', /malformed/],
  ['xs4_0', /no cells/],
])('%s is refused', (code, message) => {
  expect(() => patternOfCode(code)).toThrow(message);
});

test.each([
  ['xs4_33_b3s23', 'S2-3/B3', 'still'],
  ['xq4_153/b36s23', 'S2-3/B3,6', 'spaceship'],
  ['xq1_03_3_g3b2s', 'S/B2/C3', 'spaceship'],
  ['xq4_153-153_b6s567', 'S5-7/B6', 'spaceship'],
])('%s runs in the rule after its code', (code, rule, kind) => {
  const pattern = patternOfCode(code);
  expect(verdictOf(gridOf(pattern), resolveRule({}, pattern).rule)).toMatchObject({
    rule,
    kind,
  });
});

test.each([
  ['bug-3d', 9, 5],
  ['bug-4d-range-2', 4, 1],
])('%s is one ship, and flies in the rules of its range', (name, period, cells) => {
  const pattern = loadBuiltIn(name);
  const { d, rule } = resolveRule({}, pattern);
  const { displacement, ...verdict } = verdictOf(gridOf(pattern), rule);
  expect(verdict).toMatchObject({ kind: 'spaceship', period, ash: [{ count: 1 }] });
  expect(sum(displacement.map(Math.abs))).toBe(cells);
  for (const each of [verdict.minRule, verdict.maxRule])
    expect(verdictOf(gridOf(pattern), ruleOf(each, d)).code).toBe(verdict.code);
});

test('objects of a wide rule that are within its reach are run together', () => {
  // Each cell is still alone, and two that share a neighbour give birth there.
  const rule = ruleOf('R3,C2,S0-48,B2', 2);
  const kindAt = (gap) => verdictOf(gridFrom(`o${gap}bo!`), rule, { steps: 1 }).generation;
  expect([kindAt(5), kindAt(6)]).toEqual([1, 0]);
});

test.each(['B2/S34H', 'B2-a/S12', 'W184'])(
  'each code in %s spells an object of that rule',
  (text) => {
    const { d, rule } = resolveRule({ rule: text, d: text[0] === 'W' ? 1 : 2 });
    const config = { rule, sym: 'none', seed: 1, box: Array(d).fill(5), steps: 200, limit: 300 };
    const { specimens } = takeCensus({ config, first: 0, stride: 1, count: 100 });
    const objects = Object.values(specimens).filter(({ grid }) => grid);
    expect(objects.length).toBeGreaterThan(0);
    for (const { code, grid } of objects) {
      expect(verdictOf(grid, rule).code).toBe(code);
      if (d > 1) expect(verdictOf(readCode(code).list, rule).code).toBe(code);
    }
  },
);

test('a large field of blinkers takes in a glider that comes, and not one that passes', () => {
  const field = `${'3o5b'.repeat(12)}8$`.repeat(12);
  const verdictAt = (x) =>
    verdictOf(gridFrom(`${field}100$${x}b3o$${x}bo$${x + 1}bo!`), CONWAY, { steps: 100 });
  expect(verdictAt(600).ash).toMatchObject([{ name: 'blinker', count: 144 }, { name: 'glider' }]);
  expect(verdictAt(200).ash).toBeNull();
});
