/** The quick ways of following a soup, held to the plain ones. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlaneStepper } from '../../../src/engine/box/plane.js';
import { BoxStepper } from '../../../src/engine/box/stepper.js';
import { boxed, cellsOf, sorted } from '../../../src/engine/cells/list.js';
import { PlainStepper } from '../../../src/engine/plain.js';
import { CONWAY, formatRule, intervalRule } from '../../../src/engine/rule.js';
import { filled, forEachCell, sum } from '../../../src/engine/shape.js';
import { takeCensus } from '../../../src/find/hunt/census.js';
import { soupMaker } from '../../../src/find/hunt/soup.js';
import { Follower } from '../../../src/find/identify/follow.js';
import { codeOf } from '../../../src/find/objects/code.js';
import { cellsOfSoup, Runner } from '../../../src/find/objects/runner.js';
import { clusters, objectsIn } from '../../../src/find/objects/separate.js';
import { candidateRules } from '../../../src/find/search/candidates.js';
import { check, KNOWN, random, worlds } from '../../helpers.js';
import { gridFrom, listOf } from './grids.js';

const PATIENCE = { steps: 40_000, limit: 2000 };

test('a runner steps as the plain engine does, at any rank and in any rule', () => {
  const runners = [];
  const withoutB0 = worlds({ ranks: [1, 2, 2, 3, 3, 4, 5], maxCells: 1 }).filter(
    ({ rule }) => rule.birth[0]?.[0] !== 0,
  );
  const property = fc.property(withoutB0, fc.nat(), ({ rule, shape: { length: d } }, seed) => {
    const next = random(seed);
    // The first two sides reach across tiles.
    const sides = [20, 9, 3, 2, 1].slice(0, d).map((most) => Math.ceil(next() * most));
    const steps = d < 4 ? 4 : 2;
    const shape = sides.map((side) => side + 2 * steps);
    const plain = new PlainStepper({ shape, edges: 'dead', rule });
    forEachCell(sides, (point) =>
      plain.set(
        point.map((x) => x + steps),
        next() < 0.4 ? 1 : Math.floor(next() ** 4 * rule.states),
      ),
    );
    const cells = () => {
      const found = [];
      plain.forEach((point, state) => found.push([...point, state]));
      return found;
    };
    const runner = (runners[d] ??= new Runner(d));
    runner.use(rule);
    const grid = runner.advance(listOf(cells(), d), steps);
    for (let i = 0; i < steps; i++) plain.step();
    expect(cellsOf(grid).join(' ')).toBe(cells().join(' '));
    expect(runner.population).toBe(plain.population());
  });
  check(property, 120);
});

test('a pattern keeps its place as it crosses the arena, and as it outgrows it', () => {
  const runner = new Runner(2);
  runner.use(CONWAY);
  expect(runner.advance(gridFrom('bo$2bo$3o!'), 4000).origin).toEqual([1000, 1000]);
  const parting = runner.advance(gridFrom('3o$o$bo8$9bo$10bo$8b3o!'), 4000);
  expect(parting).toMatchObject({ origin: [-1000, -1000], size: [2011, 2013] });
});

test('clusters are what a search of every pair finds', () => {
  const cell = fc.tuple(fc.nat(9), fc.nat(9), fc.nat(9), fc.constant(1));
  const property = fc.property(fc.array(cell, { maxLength: 30 }), fc.nat(1), (cells, more) => {
    const grid = listOf(cells, 3);
    let groups = [];
    for (const one of cellsOf(grid)) {
      const near = (group) =>
        group.some((b) => b.every((x, i) => Math.abs(x - one[i]) <= 1 + more));
      groups = [...groups.filter((group) => !near(group)), [one, ...groups.filter(near).flat()]];
    }
    const spelled = (lists) => lists.map((list) => list.map(String).sort().join(' ')).sort();
    expect(spelled(clusters(grid, 1 + more).map(cellsOf))).toEqual(spelled(groups));
  });
  check(property, 200);
});

function codesIn(follower, { ash }) {
  return ash.flatMap(({ cycle }) => objectsIn(cycle, follower.memo).map(codeOf)).sort();
}

test.each([
  ['two blocks side by side are two', '2ob2o$2ob2o!', ['xs4_33', 'xs4_33']],
  ['the two halves of a beacon are one', '2o$o$3bo$2b2o!', ['xp2_318c']],
  ['a ship keeps its spark', 'bo2bo$o$o3bo$4o!', ['xq4_6frc']],
  ['a pentadecathlon is one', '10o!', ['xp15_4r4z4r4']],
  ['gliders that part are both caught', '3o$o$bo8$9bo$10bo$8b3o!', ['xq4_153', 'xq4_153']],
])('%s', (_, rle, codes) => {
  const follower = Follower.for(CONWAY, 2);
  expect(codesIn(follower, follower.follow(gridFrom(rle), PATIENCE))).toEqual(codes);
});

test.each([24, 25, 120])('gliders %i cells apart, head on, are not counted as escaped', (gap) => {
  const glider = cellsOf(gridFrom('bo$2bo$3o!'));
  const cells = [...glider, ...glider.map(([x, y]) => [gap + 2 - x, gap + 2 - y, 1])];
  const sides = [gap + 3, gap + 3];
  const sources = new Int32Array(sides[0] ** 2);
  for (const [x, y] of cells) sources[y * sides[0] + x] = 1;
  const soup = { sides, sources, noise: Int32Array.of(2) };
  const follower = Follower.for(CONWAY, 2);
  const outcome = follower.followSoup(() => soup, 0, PATIENCE);
  expect(outcome.generation).toBeGreaterThan(gap);
  expect(codesIn(follower, outcome)).not.toContain('xq4_153');
  expect(follower.followSoup(() => soup, 0, { ...PATIENCE, steps: 20 })).toMatchObject({
    ending: 'unsettled',
    ash: [],
  });
});

test('taking ships out as they leave changes no ash and no lifespan', () => {
  const follower = Follower.for(CONWAY, 2);
  const make = soupMaker({ rule: CONWAY, sym: 'none', seed: 5, box: [16, 16] });
  for (let soup = 0; soup < 100; soup++) {
    const quick = follower.followSoup(make, soup, PATIENCE);
    const whole = follower.follow(cellsOfSoup(make(soup)), PATIENCE);
    expect([quick.generation, codesIn(follower, quick)]).toEqual([
      whole.generation,
      codesIn(follower, whole),
    ]);
  }
});

test('ships are caught as they leave a soup that is still active', () => {
  const follower = Follower.for(CONWAY, 2);
  const outcome = follower.follow(gridFrom('b2o$2o$bo!'), { steps: 600, limit: 2000 });
  expect(outcome.ending).toBe('unsettled');
  expect(codesIn(follower, outcome)).toEqual(filled(5, 'xq4_153'));
});

test('Conway’s census has the known frequencies', () => {
  const { objectsPerSoup, oneIn, codes } = KNOWN.conwayCensus;
  const config = { rule: CONWAY, sym: 'none', seed: 42, box: [16, 16], dens: 0.5, ...PATIENCE };
  const { specimens, soups } = takeCensus({ config, first: 0, stride: 1, count: 1000 });
  const objects = sum(Object.values(specimens).map(({ count }) => count));
  expect(objects / soups / objectsPerSoup).toBeCloseTo(1, 1);
  for (const [name, code] of Object.entries(codes))
    expect(objects / specimens[code].count / oneIn[name]).toBeCloseTo(1, 1);
});

test('a sweep with gaps has each rule once', () => {
  const ranges = { survive: [9, 9], birth: [10, 10], sspan: 5, bspan: 3, stride: 1, gaps: 2 };
  const rules = candidateRules(4, ranges).map(formatRule);
  expect(new Set(rules).size).toBe(rules.length);
  expect(rules).toEqual(
    expect.arrayContaining(['S9,11/B10', 'S9,11,13/B10', 'S9,12/B10-12', 'S9,11/B10,12']),
  );
  expect(rules).not.toContain('S9,13/B10');
  expect(rules).toContain(formatRule(intervalRule([9, 11], [10, 10])));
});

test('the plane’s stepper steps as a runner does, soup after soup', () => {
  const plane = new PlaneStepper();
  const runner = new Runner(2);
  const suited = worlds({ ranks: [2], maxCells: 1, decay: false }).filter(
    ({ rule }) => BoxStepper.suits(rule, 2) && rule.birth[0]?.[0] !== 0,
  );
  const side = fc.integer({ min: 2, max: 40 });
  const property = fc.property(suited, fc.tuple(side, side), fc.nat(25), ({ rule }, box, more) => {
    for (const each of [rule, CONWAY]) {
      const soup = soupMaker({ rule: each, sym: 'none', seed: more, box, dens: 0.4 })(0);
      plane.use(each);
      runner.use(each);
      runner.loadSoup(soup);
      expect(plane.seed(soup)).toBe(runner.population);
      for (let i = 0; i <= more; i++) expect(plane.step()).toBe(runner.step());
      expect(sorted(boxed(plane.cells(), [0, 0])).cells.join()).toBe(runner.cells().cells.join());
    }
  });
  check(property, 15);
});

test('the plane’s stepper stops a glider at its edge', () => {
  const plane = new PlaneStepper();
  plane.use(CONWAY);
  plane.seed({
    sides: [3, 3],
    sources: Int32Array.of(0, 1, 0, 0, 0, 1, 1, 1, 1),
    noise: Int32Array.of(2),
  });
  let generation = 0;
  while (plane.step() === 5) generation++;
  expect([generation > 16_000, plane.step()]).toEqual([true, -1]);
});
