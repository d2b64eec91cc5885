import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { neighbourhoodOf } from '../../src/engine/neighbourhood.js';
import { OpenStepper } from '../../src/engine/open/stepper.js';
import { PlainStepper } from '../../src/engine/plain.js';
import { probeFor } from '../../src/engine/probe.js';
import { formatRule, gollyRule, isSymmetryOf, nextState } from '../../src/engine/rule.js';
import { filled, forEachCell, modulo, range } from '../../src/engine/shape.js';
import { countCauses } from '../../src/slicer/cause.js';
import { check, column, fixture, random, scatter, statesOf } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { definedOffsets, familyRules, inParts, mapText, NEIGHBOURS, ruleOf } from './families.js';

const RANKS = [1, 2, 3, 4, 5];
const SIDES = {
  1: [3, 7, 31, 200, 5000],
  2: [3, 7, 8, 32, 45, 130],
  3: [3, 5, 9, 17, 33],
  4: [3, 4, 6, 9],
  5: [3, 5],
};

const grids = (d) =>
  fc.record({
    shape: fc.array(fc.constantFrom(...SIDES[d]), { minLength: d, maxLength: d }),
    edges: fc.constantFrom('wrap', 'dead'),
    rule: familyRules(d),
  });

function directCount(stepper, point, offsets) {
  const { shape, edges } = stepper.world;
  return offsets.filter((offset) => {
    const there = point.map((x, axis) => x + offset[axis]);
    if (edges === 'dead' && there.some((x, axis) => x < 0 || x >= shape[axis])) return false;
    return stepper.get(there.map((x, axis) => modulo(x, shape[axis]))) === 1;
  }).length;
}

function listed(stepper, by = 0) {
  const cells = [];
  stepper.forEach((point, state) => cells.push(`${point.map((x) => x + by)}=${state}`));
  return cells.join(' ');
}

test.each(RANKS)('each neighbourhood is as it is defined at d=%i', (d) => {
  for (const neighbours of NEIGHBOURS[d]) {
    const { offsets, size } = neighbourhoodOf(neighbours, d);
    expect(offsets().join(' ')).toBe(definedOffsets(neighbours, d).join(' '));
    expect(size).toBe(offsets().length);
  }
});

test.each(RANKS)('the plain stepper and the probe agree with a direct count at d=%i', (d) => {
  const property = fc.property(grids(d), fc.nat(), (world, seed) => {
    const { shape, rule } = world;
    const [plain, fast] = [new PlainStepper(world), new FastStepper(world)];
    scatter({ seed, density: 0.3 }, plain, fast);
    const next = random(seed);
    const points = range(12).map(() => shape.map((side) => Math.floor(next() * side)));
    const axes = range(d).filter(() => next() < 0.7);
    const offsets = definedOffsets(rule, d);
    const seen = offsets.filter((offset) => offset.every((by, axis) => !by || axes.includes(axis)));
    const counts = points.map((point) => directCount(plain, point, seen));
    const states = points.map((at) =>
      nextState(rule, plain.get(at), directCount(plain, at, offsets)),
    );
    plain.step();
    fast.step();
    if (!rule.table) expect(points.map((point) => plain.get(point))).toEqual(states);
    expect(points.map((point) => probeFor(fast, axes).neighboursBefore(point))).toEqual(counts);
  });
  check(property, 10);
});

test.each(RANKS)('a grid agrees with the plain stepper at d=%i, whole or in shares', (d) => {
  const property = fc.property(grids(d), fc.nat(), (world, seed) => {
    const crew = seed % 2 && world.shape.length > 1 ? inParts(3) : undefined;
    const [plain, fast] = [new PlainStepper(world), new FastStepper(world, {}, crew)];
    scatter({ seed, density: 0.3 }, plain, fast);
    fast.step(2);
    for (let i = 0; i < 2; i++) plain.step();
    expect(fast.population()).toBe(plain.population());
    expect(statesOf(fast) === statesOf(plain), formatRule(world.rule)).toBe(true);
  });
  check(property, d < 3 ? 30 : 12);
});

test.each([
  ['R8,C0,M1,S20000..40000,B1..33000,NM', [3, 5, 7, 6], 'wrap', 0.35],
  ['R8,C0,M1,S67900..83000,B66500..68500,NM', [20, 5, 7, 6], 'wrap', 0.8],
  ['R140,C3,M1,S66000..69000,B40000..67000,NM', [300, 290], 'dead', 0.9],
])('%s has more neighbours than 16 bits can count', (text, shape, edges, density) => {
  const world = { shape, edges, rule: ruleOf(text, shape.length) };
  const [plain, fast] = [new PlainStepper(world), new FastStepper(world)];
  scatter({ seed: 5, density }, plain, fast);
  plain.step();
  fast.step();
  expect(plain.population()).toBeGreaterThan(50);
  expect(statesOf(fast) === statesOf(plain)).toBe(true);
});

test.each([1, 2, 3, 4])('open space agrees with a grid that has room at d=%i', (d) => {
  const property = fc.property(familyRules(d), fc.nat(), (rule, seed) => {
    const side = [0, 3000, 700, 70, 14][d];
    const margin = 2 * (rule.range ?? 1);
    const grid = new FastStepper({ shape: filled(d, side + 2 * margin), edges: 'dead', rule });
    const open = new OpenStepper({ shape: filled(d, 3), edges: 'open', rule });
    const next = random(seed);
    // Clumps that lie far apart are stepped in patches of their own.
    for (let clump = 0; clump < 8; clump++) {
      const size = [0, 90, 20, 7, 4][d];
      const corner = range(d).map(() => margin + Math.floor(next() * (side - size)));
      forEachCell(filled(d, size), (point) => {
        if (next() > 0.5) return;
        grid.set(
          point.map((x, axis) => x + corner[axis]),
          1,
        );
        open.set(
          point.map((x, axis) => x + corner[axis] - 50),
          1,
        );
      });
    }
    for (const stepper of [grid, open, grid, open]) stepper.step();
    expect(listed(open, 50) === listed(grid), formatRule(rule)).toBe(true);
  });
  check(property, d < 3 ? 12 : 6);
});

test('the canonical form of any family reads back as the same rule', () => {
  for (const d of RANKS) {
    const property = fc.property(familyRules(d), (drawn) => {
      const rule = ruleOf(formatRule(drawn), d);
      expect(rule).toEqual(drawn);
      if (d === 2) expect(ruleOf(gollyRule(rule), 2)).toEqual(rule);
    });
    check(property, 40);
  }
});

test('a rule knows which mirrors keep it', () => {
  const moves = [([x, y]) => [-x, y], ([x, y]) => [y, x], ([x, y]) => [-x, -y]];
  const kept = (text) => moves.map((move) => isSymmetryOf(ruleOf(text, 2), 2, move));
  expect(kept('B2-a/S12')).toEqual([true, true, true]);
  expect(kept('B2/S34H')).toEqual([false, true, true]);
  expect(kept(mapText(1))).toEqual([false, false, false]);
  expect([30, 90].map((n) => isSymmetryOf(ruleOf(`W${n}`, 1), 1, ([x]) => [-x]))).toEqual([
    false,
    true,
  ]);
});

test('under a lookup rule, a cause is hidden if the row alone would not bring the change', () => {
  const stepper = new FastStepper({ shape: [9, 9], edges: 'dead', rule: ruleOf('B2i/S', 2) });
  for (const point of [
    [0, 4],
    [2, 4],
    [6, 3],
    [6, 5],
  ])
    stepper.set(point, 1);
  stepper.step();
  expect(countCauses(stepper, { axes: [0], at: [0, 4] })).toEqual({
    births: 2,
    deaths: 2,
    hidden: 1,
  });
  expect(countCauses(stepper, { axes: [0, 1], at: [0, 4] }).hidden).toBe(0);
});

const POPULATIONS = JSON.parse(readFileSync(fixture('rules', 'populations.json'), 'utf8'));

test.each(Object.keys(POPULATIONS))('%s has its known populations', async (name) => {
  const { rows } = quickWorkshop();
  for (const edges of name.includes('tube') ? [[]] : [[], ['edges=open']]) {
    const run = await rows(['run', `pattern=${fixture('rules', name)}`, 'steps=8', ...edges]);
    expect(column(run, 'population')).toEqual(POPULATIONS[name]);
  }
});

test("rule 30's middle column is the published one", () => {
  const stepper = new OpenStepper({ shape: [3], edges: 'open', rule: ruleOf('W30', 1) });
  stepper.set([0], 1);
  const look = (x) => stepper.get([x]);
  const middle = range(16).map(() => [look(0), stepper.step()][0]);
  expect(middle.join('')).toBe('1101110011000101');
  // Its left edge is two cells thick, and its right edge alternates.
  expect([look(-16), look(-15), look(15), look(16)]).toEqual([1, 1, 0, 1]);
});
