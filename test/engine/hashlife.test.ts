import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Universe } from '../../src/core.js';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { treeOfBlocks } from '../../src/engine/hashlife/build.js';
import { Forest, leafSideOf } from '../../src/engine/hashlife/forest.js';
import { TreeStore } from '../../src/engine/hashlife/tree-store.js';
import { MAX_COORDINATE, OpenStepper } from '../../src/engine/open/stepper.js';
import { probeFor } from '../../src/engine/probe.js';
import { CONWAY } from '../../src/engine/rule.js';
import { everywhere, filled, forEachCell, range } from '../../src/engine/shape.js';
import { check, column, fixture, random, scatter, statesOf } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';
import { countingRule, familyRules, ruleOf } from './families.js';

const open = (d, rule, options) =>
  new OpenStepper({ shape: filled(d, 3), edges: 'open', rule }, options);

/** A stepper that holds the cells of another as a tree. */
function asTree({ world, store }, limit = 2 ** 28) {
  const forest = new Forest(world.shape.length, world.rule, limit);
  const tree = new TreeStore(forest, treeOfBlocks(forest, store.now));
  return Object.assign(new OpenStepper(world), { store: tree });
}

function listed(store) {
  const cells = [];
  store.forEach((point, state) => cells.push(`${point}=${state}`));
  return cells.join(' ');
}

function scanned(store, box, which) {
  const cells = [];
  store.scan(box, which, (point) => cells.push(point.join()));
  return cells.sort().join(' ');
}

function soup(stepper, side, seed, density = 0.4) {
  const d = stepper.world.shape.length;
  const next = random(seed);
  const corner = range(d).map(() => Math.floor(200 * next()) - 100);
  forEachCell(filled(d, side), (point) => {
    if (next() < density)
      stepper.set(
        point.map((x, axis) => x + corner[axis]),
        1,
      );
  });
  return stepper;
}

/** One step at a time, a stepper never leaves its flat store. */
function walk(stepper, generations) {
  for (let i = 0; i < generations; i++) stepper.step();
  return stepper;
}

const GLIDER = [
  [1, 0],
  [2, 1],
  [0, 2],
  [1, 2],
  [2, 2],
];

test.each([
  [1, 60, 150],
  [2, 20, 21],
  [3, 6, 5],
  [4, 4, 3],
  [5, 3, 2],
  [6, 2, 1],
])('a tree agrees with the flat store at d=%i, after any jump or edit', (d, side, most) => {
  const moore = fc.nat(1e9).map((seed) => countingRule({ neighbourhood: 'moore' }, d, seed));
  const rules = (d < 4 ? fc.oneof(moore, familyRules(d)) : moore).filter((rule) =>
    leafSideOf(rule, d),
  );
  const property = fc.property(rules, fc.nat(), (rule, seed) => {
    const flat = soup(open(d, rule), side, seed);
    const tree = asTree(flat);
    const next = random(seed);
    const { low = filled(d, 0) } = flat.bounds() ?? {};
    for (let round = 0; round < 2; round++) {
      const point = low.map((x) => x + Math.floor(3 * side * (next() - 0.3)));
      for (const store of [flat, tree]) store.set(point, rule.states - 1);
      const generations = 1 + Math.floor((most * next()) / (rule.range ?? 1));
      expect(tree.store.jump(generations, Infinity)).toBe(true);
      walk(flat, generations);
      expect([tree.get(low), tree.wasAlive(low)]).toEqual([flat.get(low), flat.wasAlive(low)]);
    }
    expect(listed(tree) === listed(flat)).toBe(true);
    for (const method of ['population', 'occupied', 'bounds'])
      expect(tree[method]()).toEqual(flat[method]());
    const box = {
      low: low.map((x) => (next() < 0.5 ? -Infinity : x + 1)),
      high: low.map((x) => (next() < 0.5 ? Infinity : x + side)),
    };
    for (const which of ['alive', 'wasAlive', 'occupied'])
      expect(scanned(tree, box, which) === scanned(flat, box, which)).toBe(true);
    const axes = range(d).filter(() => next() < 0.7);
    const probes = [tree, flat].map((each) => probeFor(each, axes));
    const near = low.map((x) => x + 2);
    for (const question of ['neighbours', 'neighboursBefore', 'dominantAxis'])
      expect(probes[0][question](near)).toBe(probes[1][question](near));
    let inside = 0n;
    flat.scan(box, 'alive', () => inside++);
    expect(tree.count(box)).toBe(inside);
  });
  check(property, d < 4 ? 10 : 3);
});

test('a jump that is interrupted goes on from where it was', () => {
  const flat = soup(open(2, CONWAY), 60, 3);
  const tree = asTree(flat);
  let interruptions = 0;
  while (!tree.store.jump(500, 0)) interruptions++;
  expect(interruptions).toBeGreaterThan(3);
  expect(listed(tree)).toBe(listed(walk(flat, 500)));
});

test('a tree that fills its memory drops its unused nodes and goes on', () => {
  const flat = soup(open(2, CONWAY), 60, 3);
  const tree = asTree(flat, 100_000);
  let collections = 0;
  for (let age = 0; age < 1024;) {
    if (tree.store.jump(16, Infinity)) age += 16;
    else collections++;
    expect(collections).toBeLessThan(64);
  }
  expect(collections).toBeGreaterThan(2);
  walk(flat, 1024);
  for (const which of ['alive', 'wasAlive'])
    expect(scanned(tree, everywhere(2), which)).toBe(scanned(flat, everywhere(2), which));
});

test('a tree of too many cells to sort at once lists them in order', () => {
  const tree = asTree(soup(open(2, ruleOf('S0-8/B1-8', 2)), 1, 1, 1));
  tree.store.jump(520, Infinity);
  const { low } = tree.bounds();
  let [cells, misplaced] = [0, 0];
  tree.forEach(([x, y]) => (misplaced += +(x - low[0] + 1041 * (y - low[1]) !== cells++)));
  expect([cells, misplaced]).toEqual([1041 ** 2, 0]);
});

test('HashLife gives way when it does not gain, and the cells are the same', () => {
  const rule = ruleOf('W30', 1);
  const [stepper, walker] = [open(1, rule), open(1, rule)];
  for (const each of [stepper, walker]) each.set([0], 1);
  // On this clock each look at the time takes a millisecond, and each jump a second more.
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now++);
  const { jump } = TreeStore.prototype;
  const jumps = vi.spyOn(TreeStore.prototype, 'jump').mockImplementation(function (...args) {
    now += 1000;
    return jump.apply(this, args);
  });
  try {
    while (stepper.age < 300) stepper.step(1e6 - stepper.age, now + 20);
    expect(jumps).toHaveBeenCalled();
    expect(stepper.count(everywhere(1))).toBeUndefined();
  } finally {
    clock.mockRestore();
    jumps.mockRestore();
  }
  expect(listed(stepper)).toBe(listed(walk(walker, stepper.age)));
});

test("Gosper's gun has 178,957,021 cells after 2^30 generations", async () => {
  const run = await quickWorkshop().rows(
    'run pattern=gosper-gun edges=open steps=1073741824 every=1073741824',
  );
  expect(column(run, 'population')).toEqual([36, 178_957_021]);
});

test('the 4D gun gains 336 cells a period, in its slice too', async () => {
  const gun = `pattern=${fixture('rules', 'gun-4d.rle')}`;
  const [, last] = await quickWorkshop().rows([
    'run',
    gun,
    'edges=open',
    'steps=1600000',
    'every=1600000',
  ]);
  expect(last).toEqual({ generation: 1_600_000, population: 33_600_192, visible: 9_600_048 });
});

test('a population past 2^53 is exact', async () => {
  // Under this rule one cell becomes a full square of side 2n + 1.
  const steps = 2n ** 40n + 12_345n;
  const args = `run d=2 rule=S0-8/B1-8 init=cell edges=open steps=${steps} every=${steps}`;
  const cells = (2n * steps + 1n) ** 2n;
  expect((await quickWorkshop().brane(args)).stdout).toContain(`\n${steps},${cells},${cells}\n`);
  const universe = new Universe({ d: 2, rule: 'S0-8/B1-8', init: 'cell', edges: 'open' });
  expect(universe.step(Number(steps)).exactPopulation).toBe(cells);
});

test('a macrocell file runs as a tree, however many cells it has', async () => {
  const { write, rows, brane } = quickWorkshop();
  // A blinker and a block in each square of side 16.
  const tower = (top) =>
    [
      '[M2]',
      '$.***$',
      '$$..**$..**$',
      '4 1 0 0 2',
      ...range(top - 4).map((i) => `${i + 5} ${filled(4, i + 3).join(' ')}`),
    ].join('\n');
  write('vast.mc', tower(30));
  const { stdout } = await brane('run pattern=vast.mc edges=open steps=3 every=3');
  expect(stdout).toContain(`\n3,${7n * 4n ** 26n},`);
  await expect(brane('pattern=vast.mc edges=open steps=0 out=a.png')).rejects.toThrow(
    /can be drawn/,
  );
  await expect(rows('run pattern=vast.mc edges=open sym=mirror')).rejects.toThrow(/leave sym= out/);
  const [planted, listedOut] = [{ edges: 'open' }, { edges: 'dead' }].map((options) =>
    Universe.read(tower(11), options).step(1),
  );
  expect(planted.write('csv') === listedOut.write('csv')).toBe(true);
});

test('a ship goes as far as a cell may be set, and stops there', () => {
  const [ship, copy] = [open(2, CONWAY), open(2, CONWAY)];
  for (const cell of GLIDER) ship.set(cell, 1);
  ship.step(2 ** 42);
  expect(ship.bounds()).toEqual({ low: filled(2, 2 ** 40), high: filled(2, 2 ** 40 + 3) });
  expect(() => ship.step(2 ** 53 - 2 ** 43)).toThrow(/gone 1125899906842624 cells from the origin/);
  expect(Math.max(...ship.bounds().high)).toBe(MAX_COORDINATE + 1);
  ship.forEach((point, state) => copy.set(point, state));
  expect(listed(copy)).toBe(listed(ship));
});

test('a warm-up jumps, and the film goes on from there', async () => {
  const { brane, bytes } = quickWorkshop();
  for (const warmup of [8, 4e12])
    await brane(
      `pattern=glider edges=open warmup=${warmup} steps=2 px=96 label=off out=${warmup}.ppm`,
    );
  expect(bytes('8.ppm').equals(bytes('4000000000000.ppm'))).toBe(true);
});

test.each([
  ['B3/S23', 'wrap', [0, 5]],
  ['B3/S23', 'dead', [7, 0]],
  ['B2-a/S12/C3', 'wrap', [0, 3]],
  ['R4,C2,S20-40,B21-30', 'wrap', [0, 3]],
  ['S4-7/B5-6', 'wrap', [4, 0, 6]],
])('%s runs in a tube with %s edges as on a long grid', (text, edges, sides) => {
  const rule = ruleOf(text, sides.length);
  const shape = sides.map((side) => side || 100);
  const grid = new FastStepper({ shape, edges, rule });
  const tube = new OpenStepper({ shape, edges: 'open', rule, tube: { sides, edges } });
  const start = new FastStepper({ shape: sides.map((side) => side || 20), edges, rule });
  scatter({ seed: 4, density: 0.35 }, start);
  start.forEach((point, state) => {
    for (const each of [grid, tube])
      each.set(
        point.map((x, axis) => (sides[axis] ? x : x + 40)),
        state,
      );
  });
  for (const each of [grid, tube]) each.step(8);
  expect(grid.population()).toBeGreaterThan(0);
  expect([tube.population(), statesOf(tube), listed(tube)]).toEqual([
    grid.population(),
    statesOf(grid),
    listed(grid),
  ]);
});

test('a side of 0 never wraps', () => {
  const text = readFileSync(fixture('rules', 'endless-tube.rle'), 'utf8');
  expect(Universe.read(text).step(300).population).toBe(240);
});
