import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError, OutOfSpace } from '../../src/engine/error.js';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { ListStore } from '../../src/engine/open/list-store.js';
import { MAX_COORDINATE, OpenStepper } from '../../src/engine/open/stepper.js';
import { PlainStepper } from '../../src/engine/plain.js';
import { CONWAY, intervalRule } from '../../src/engine/rule.js';
import { noiseStart, seedCells } from '../../src/engine/seed.js';
import { filled, forEachPoint } from '../../src/engine/shape.js';
import { KNOWN, check, lacks, random, scatter, worlds } from '../helpers.js';
import { familyRules } from './families.js';

const open = (d, rule, options) =>
  new OpenStepper({ shape: filled(d, 3), edges: 'open', rule }, options);
/** Open space that lists its cells, even where it would have tiles. */
function openList(d, rule) {
  const store = new ListStore(d, rule, 2 ** 30);
  return Object.assign(open(d, rule), { store, flat: store });
}
const everywhere = (d) => ({ low: filled(d, -Infinity), high: filled(d, Infinity) });

/** Sets the cells of a flat RLE body. */
function draw(stepper, body, corner) {
  const rows = body.replace(/(\d+)(\D)/g, (_, count, letter) => letter.repeat(count)).split('$');
  rows.forEach((row, y) => {
    [...row].forEach((letter, x) => {
      if (letter === 'o') stepper.set(corner.with(0, corner[0] + x).with(1, corner[1] + y), 1);
    });
  });
  return stepper;
}

function listed(stepper, origin = undefined) {
  const cells = [];
  stepper.forEach((point, state) => {
    cells.push(`${point.map((x, axis) => x - (origin?.[axis] ?? 0))}=${state}`);
  });
  return cells.join(' ');
}

const rules = (d) =>
  worlds({ ranks: [d], maxCells: 3 ** d }).map(({ rule }) => ({
    ...rule,
    birth: rule.birth.filter(([, high]) => high > 0).map(([low, high]) => [low || 1, high]),
  }));

/** For each rank: the side of a start, and the steps that a plain grid around it can afford. */
const TRIALS = {
  1: [40, 20],
  2: [24, 12],
  3: [7, 6],
  4: [4, 3],
  5: [3, 2],
  6: [2, 2],
  7: [2, 1],
  8: [2, 1],
};

/** Runs a start, with edits on the way, beside a plain grid whose walls it never reaches. */
function expectSame(stepper, d, rule, seed) {
  const [side, steps] = TRIALS[d];
  const shape = filled(d, side + 2 * steps);
  const plain = new PlainStepper({ shape, edges: 'dead', rule });
  const next = random(seed);
  const origin = shape.map(() => Math.floor((next() - 0.5) * (seed % 2 ? 2e9 : 40)));
  const moved = (point) => point.map((x, axis) => x + origin[axis]);
  const sprinkle = (share) =>
    forEachPoint(filled(d, steps), filled(d, steps + side), (point) => {
      if (next() >= share) return;
      const state = next() < 0.7 ? 1 : Math.floor(next() * rule.states);
      plain.set(point, state);
      stepper.set(moved(point), state);
    });
  sprinkle(0.1 + 0.7 * next());
  for (let i = 0; i < steps; i++) {
    if (next() < 0.25) sprinkle(2 / side ** d);
    stepper.step();
    plain.step();
    expect(stepper.population()).toBe(plain.population());
  }
  expect(listed(stepper, origin) === listed(plain)).toBe(true);

  const cells = [];
  plain.forEach((point) => cells.push(moved(point)));
  const extreme = (pick) =>
    shape.map((_, i) => cells.reduce((x, cell) => pick(x, cell[i]), cells[0][i]));
  expect(stepper.occupied()).toBe(cells.length);
  expect(stepper.bounds()).toEqual(
    cells[0] && { low: extreme(Math.min), high: extreme(Math.max).map((x) => x + 1) },
  );
  for (let i = 0; i < 50; i++) {
    const point = shape.map((length) => Math.floor(next() * length));
    expect(stepper.get(moved(point))).toBe(plain.get(point));
    expect(stepper.wasAlive(moved(point))).toBe(plain.wasAlive(point));
  }
  const low = shape.map(() => (next() < 0.5 ? -Infinity : steps + 1));
  const high = shape.map(() => (next() < 0.5 ? Infinity : steps + side));
  for (const which of ['alive', 'wasAlive', 'occupied']) {
    const [found, expected] = [[], []];
    stepper.scan({ low: moved(low), high: moved(high) }, which, (at) => found.push(at.join()));
    plain.scan({ low, high }, which, (at) => expected.push(moved(at).join()));
    expect(found.sort().join(' ') === expected.sort().join(' ')).toBe(true);
  }
}

describe.each([
  ['tiles', [2, 3, 4, 5, 6, 7], open],
  ['a list of cells', [1, 2, 4, 8], openList],
])('open space as %s', (_, ranks, make) => {
  test.each(ranks)('agrees with the plain stepper at d=%i, once it is cleared', (d) => {
    const property = fc.property(rules(d), fc.nat(), (rule, seed) => {
      const stepper = make(d, rule);
      stepper.set(filled(d, 1), 1);
      stepper.step();
      stepper.clear();
      expectSame(stepper, d, rule, seed);
    });
    check(property, d < 5 ? 15 : 4);
  });
});

test.each([2, 3, 4])('a list of cells agrees with tiles under any family of rule at d=%i', (d) => {
  const property = fc.property(
    familyRules(d).filter(({ range }) => !range),
    fc.nat(),
    (rule, seed) => {
      const both = [open(d, rule), openList(d, rule)];
      scatter({ seed }, ...both);
      for (const stepper of both) stepper.step(2);
      expect(listed(both[0]) === listed(both[1])).toBe(true);
    },
  );
  check(property, 8);
});

test.each(KNOWN.openSpace)(
  '$body ends with $population cells',
  ({ body, lifespan, population }) => {
    const stepper = draw(open(2, CONWAY), body, [-1000, 5]);
    stepper.step(lifespan - 1);
    expect(stepper.population()).not.toBe(population);
    stepper.step();
    expect(stepper.population()).toBe(population);
  },
);

test.each([
  [2, CONWAY, 70],
  [3, intervalRule([5, 7], [6, 6]), 24],
  [3, { ...intervalRule([4, 8], [7, 7]), states: 4 }, 20],
  [4, intervalRule([9, 15], [13, 13]), 12],
])('sleeping ash wakes when it is edited or reached, at d=%i', (d, rule, room) => {
  const [tiles, list] = [open(d, rule), openList(d, rule)];
  const next = random(1);
  for (let round = 0; round < 30; round++) {
    const corner = filled(d, 0).map(() => Math.floor(room * next()));
    const side = [1, 2, 3, 4][round % 4];
    forEachPoint(
      corner,
      corner.map((x) => x + side),
      (point) => {
        const state = Number(side < 3 || next() < 1.2 / d);
        for (const stepper of [tiles, list]) stepper.set(point, state);
      },
    );
    for (let i = 0; i < round % 11; i++) for (const stepper of [tiles, list]) stepper.step();
    expect(listed(tiles)).toBe(listed(list));
  }
  expect(tiles.population()).toBeGreaterThan(0);
});

test.skipIf(lacks('bgolly'))('a soup runs as it does in Golly', () => {
  const next = random(5);
  const row = () =>
    filled(40, 0)
      .map(() => (next() < 0.4 ? 'o' : 'b'))
      .join('');
  const body = filled(40, 0).map(row).join('$');
  const folder = mkdtempSync(join(process.env.BRANE_TEST_SCRATCH, 'golly-'));
  writeFileSync(join(folder, 'in.rle'), `x = 40, y = 40, rule = B3/S23\n${body}!\n`);
  execFileSync('bgolly', '-q -q -m 3000 -o out.rle in.rle'.split(' '), {
    cwd: folder,
    stdio: 'pipe',
  });
  const lines = readFileSync(join(folder, 'out.rle'), 'utf8').split('\n');
  const theirs = draw(
    open(2, CONWAY),
    lines.filter((line) => !/^[#x]/.test(line)).join(''),
    [0, 0],
  );
  const ours = draw(open(2, CONWAY), body, [0, 0]);
  ours.step(3000);
  expect(listed(ours, ours.bounds().low)).toBe(listed(theirs));
});

test.each([1, 2, 4])('a start is seeded, and steps, as on a grid at d=%i', (d) => {
  const world = {
    shape: filled(d, 16).with(0, 70),
    edges: 'dead',
    rule: intervalRule([1, 4], [2, 2]),
  };
  const [grid, space] = [new FastStepper(world), new OpenStepper({ ...world, edges: 'open' })];
  const start = { ...noiseStart(3, d === 1 ? 0.6 : 0.1), init: 'ball', radius: 5.5 };
  for (const field of [grid, space]) seedCells(field, start);
  expect(space.population()).toBe(grid.population());
  for (const stepper of [grid, space, grid, space]) stepper.step();
  expect(listed(space)).toBe(listed(grid));
  expect(space.population()).toBeGreaterThan(0);
});

test('a ship leaves no memory behind it', () => {
  const stepper = draw(open(2, CONWAY, { memory: 20_000 }), 'bo$2bo$3o', [0, 0]);
  stepper.step(40_000);
  expect(stepper.bounds()).toEqual({ low: [10_000, 10_000], high: [10_003, 10_003] });
});

test('patterns too far apart to number in one box step as they do alone', () => {
  const rule = intervalRule([1, 2], [3, 3]);
  const corners = [filled(8, -1e9), filled(8, 1e9)];
  const [both, ...alone] = [corners, [corners[0]], [corners[1]]].map((some) => {
    const stepper = some.reduce((all, corner) => draw(all, '3o', corner), open(8, rule));
    stepper.step();
    return listed(stepper);
  });
  expect(both === alone.join(' ')).toBe(true);
});

test.each([1, 2, 4, 6, 10])('growth stops at the memory limit, with its cells, at d=%i', (d) => {
  const rule = intervalRule([0, 3 ** d - 1], [1, 3 ** d - 1]);
  const stepper = open(d, rule, { memory: d < 3 ? 100_000 : 3_000_000 });
  stepper.set(filled(d, 0), 1);
  let steps = 0;
  expect(() => {
    for (; ; steps++) stepper.step();
  }).toThrow(OutOfSpace);
  expect(() => stepper.step()).toThrow(/limit of (100 kB|3 MB)/);
  let cells = 0;
  stepper.scan(everywhere(d), 'alive', () => cells++);
  expect([cells, stepper.population()]).toEqual(filled(2, (2 * steps + 1) ** d));
  stepper.clear();
  stepper.set(filled(d, 0), 1);
  stepper.step(d < 10 ? 1 : 0);
  expect(stepper.population()).toBe(d < 10 ? 3 ** d : 1);
});

test('B0 and cells out of range are refused', () => {
  expect(() => open(2, intervalRule([2, 3], [0, 1]))).toThrow(/^rule=S2-3\/B0-1: B0 fills/);
  const stepper = draw(open(2, CONWAY), 'o', [0, 0]);
  expect(() => stepper.set([0, -MAX_COORDINATE - 1], 1)).toThrow(InputError);
  expect(stepper.get([2 ** 32, 0])).toBe(0);
});
