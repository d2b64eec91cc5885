import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkWorld, stepperFor } from '../../src/engine/choose.js';
import { traitsOf } from '../../src/engine/family.js';
import { weightsOf } from '../../src/engine/lenia/rule.js';
import { stepPlainly } from '../../src/engine/plain.js';
import { formatRule, invisibleFraction } from '../../src/engine/rule.js';
import { noiseStart, seedCells } from '../../src/engine/seed.js';
import { filled, forEachCell, sum, volume } from '../../src/engine/shape.js';
import { readBox } from '../../src/engine/stepper.js';
import { check, random } from '../helpers.js';
import { ruleOf } from './families.js';

const MEMORY = 2 ** 30;
const between = (min, max) => fc.double({ min, max, noNaN: true });
const rules = (R, growths = ['polynomial', 'exponential']) =>
  fc.record(
    {
      family: fc.constant('lenia'),
      R,
      T: between(2, 10),
      kernels: fc.array(
        fc.record(
          {
            rings: fc.array(fc.oneof(between(0.1, 1), fc.constant(11 / 12)), {
              minLength: 1,
              maxLength: 3,
            }),
            m: between(0.1, 0.3),
            s: between(0.03, 0.06),
            radius: fc.constantFrom(1, 0.9),
            weight: between(0.2, 1),
            core: fc.constantFrom('polynomial', 'exponential', 'step', 'staircase'),
            growth: fc.constantFrom(...growths),
          },
          { noNullPrototype: true },
        ),
        { minLength: 1, maxLength: 8, size: 'small' },
      ),
    },
    { noNullPrototype: true },
  );
const whole = (shape) => ({ low: filled(shape.length, 0), high: shape });
const valuesOf = (stepper, box) =>
  readBox(stepper, box, new Float32Array(volume(box.high.map((x, axis) => x - box.low[axis]))));

/** Steps noise in both steppers, and gives the greatest difference. Open space is held to a grid with dead edges. */
function errorOf(world, { seed = 1, holds = () => true, steps = 1 } = {}) {
  const stepper = stepperFor(world, MEMORY);
  // A narrow kernel may weigh no cell at all, and the notation refuses that.
  fc.pre(weightsOf(world.rule, world.shape.length).every(([first]) => first >= 0));
  const next = random(seed);
  forEachCell(world.shape, (cell) => holds(cell) && next() < 0.6 && stepper.set(cell, next()));
  let error = 0;
  for (let step = 0; step < steps; step++) {
    const before = Float64Array.from(valuesOf(stepper, whole(world.shape)));
    const right = stepPlainly(world, before);
    stepper.step();
    const made = valuesOf(stepper, whole(world.shape));
    expect(sum(right)).toBeGreaterThan(0);
    expect(stepper.mass()).toBeCloseTo(sum(right), 1);
    expect(stepper.population()).toBe(made.filter(Boolean).length);
    right.forEach((value, i) => (error = Math.max(error, Math.abs(value - made[i]))));
  }
  return error;
}

describe('the notation', () => {
  test('reads back every field exactly', () => {
    const any = rules(between(8, 40), ['polynomial', 'exponential', 'step']);
    check(
      fc.property(any, (rule) => {
        expect(formatRule(rule)).toMatch(/^[\w,./-]+$/);
        expect(ruleOf(formatRule(rule), 2)).toEqual(rule);
      }),
      100,
    );
  });

  test.each([
    ['R13,T10/b1,11/12,m0.0334,s0.003/m0.077,s0.0118'],
    ['R13.5,T2/b1,1e-7,m0.2,s1e-7,r0.5,h0.25,kn4,gn3'],
    ['r13 t10/b1 0.5 m.15 s.015', 'R13,T10/b1,1/2,m0.15,s0.015'],
    ['R=13,T=10,m=0.15,s=0.015,kn=1', 'R13,T10/m0.15,s0.015'],
    ['R13/m0.15s0.015', 'R13,T10/m0.15,s0.015'],
  ])('reads %s', (text, canonical = text) => {
    expect(formatRule(ruleOf(text, 2))).toBe(canonical);
  });

  test.each([
    ['R13,T10', 'each kernel needs m and s'],
    ['R13,T0/m0.1,s0.01', 'T must be above 0'],
    ['R13,T10/m0.1,s0', 's and r must be above 0'],
    ['R13,T10/m0.1,s0.01,m0.2', 'm is given twice'],
    ['R13,T10/m0.1,s0.01,c1', '"c" is not one of'],
    ['R13,T10/b1/0,m0.1,s0.01', 'b needs a number'],
    ['R13,T10/m0.1,s0.01,kn5', 'kn must be from 1 to 4'],
    [`R13,T10${'/m0.1,s0.01'.repeat(9)}`, 'at most 8 kernels'],
    ['R1,T10/m0.1,s0.01', 'kernel 1 gives no cell any weight'],
    ['R1e9,T10/m0.1,s0.01', 'past the limit of 128 in 4D'],
  ])('refuses %s', (text, message) => {
    expect(() => ruleOf(text, 4)).toThrow(message);
  });
});

describe('a step agrees with the plain one', () => {
  test('on grids of any rank, with any kernels', () => {
    const shapes = fc.oneof(
      ...[90, 24, 9, 5, 3].map((max, i) =>
        fc.array(fc.integer({ min: 3, max }), { minLength: i + 1, maxLength: i + 1 }),
      ),
    );
    const edges = fc.constantFrom('wrap', 'dead');
    const worlds = fc.record({ shape: shapes, edges, rule: rules(between(2.1, 2.5)) });
    check(
      fc.property(worlds, (world) => errorOf(world) < 1e-5),
      20,
    );
  });

  // Leaves of each kind, one and two joins, primes by sums and by Rader's method, and sides that are padded.
  test.each([23, 31, 47, 48, 64, 67, 70, 121, 131, 202, 512, 1001, 1080])(
    'along a side of %i',
    (n) => {
      const rule = ruleOf('R5,T5/m0.3,s0.05', 2);
      for (const shape of [[n, 3], [3, n], ...(n < 100 ? [[3, n, 3]] : [])])
        expect(errorOf({ shape, edges: 'wrap', rule })).toBeLessThan(1e-5);
    },
  );

  test("with step-shaped kernel and growth, which can be Conway's Life", () => {
    const rule = ruleOf('R2,T1/m0.35,s0.07,kn4,gn3', 2);
    const stepper = stepperFor({ shape: [8, 8], edges: 'open', rule }, MEMORY);
    const glider = [
      [1, 0],
      [2, 1],
      [0, 2],
      [1, 2],
      [2, 2],
    ];
    for (const cell of glider) stepper.set(cell, 1);
    stepper.step(400);
    const cells = [];
    stepper.forEach(([x, y], value) => cells.push([x - 100, y - 100, value]));
    expect(cells).toEqual(glider.map((cell) => [...cell, 1]));
  });

  test('in open space, as blobs part and meet', () => {
    const centres = (d, side) =>
      fc.array(fc.array(fc.integer({ min: 12, max: side - 13 }), { minLength: d, maxLength: d }), {
        minLength: 1,
        maxLength: 5,
      });
    const kept = rules(between(3, 4)).filter((rule) => !traitsOf(rule).fillsSpace);
    for (const [d, side, runs] of [
      [1, 70, 10],
      [2, 44, 12],
      [3, 30, 1],
    ])
      check(
        fc.property(kept, centres(d, side), (rule, blobs) => {
          const holds = (cell) => blobs.some((at) => at.every((x, i) => Math.abs(cell[i] - x) < 3));
          const world = { shape: filled(d, side), edges: 'open', rule };
          return errorOf(world, { holds, steps: 2 }) < 1e-5;
        }),
        runs,
      );
  });
});

describe('open space', () => {
  const rule = ruleOf('R5,T10/m0.3,s0.06', 2);
  const blobsAt = (...corners) => {
    const stepper = stepperFor({ shape: [8, 8], edges: 'open', rule }, MEMORY);
    for (const [x, y] of corners)
      forEachCell([7, 6], ([i, j]) => stepper.set([x + i, y + j], 0.4 + 0.01 * i));
    return stepper;
  };
  const cellsOf = (stepper) => {
    const cells = [];
    stepper.forEach((point, value) => cells.push([...point, value]));
    return cells;
  };

  test('steps each of two far creatures as it steps one, and lists them x fastest', () => {
    const [one, two] = [blobsAt([0, 0]), blobsAt([0, 0], [-(2 ** 40), 1])];
    for (const stepper of [one, two]) stepper.step(5);
    const both = cellsOf(one).flatMap(([x, y, v]) => [
      [x, y, v],
      [x - 2 ** 40, y + 1, v],
    ]);
    expect(both.length).toBeGreaterThan(50);
    expect(cellsOf(two)).toEqual(both.sort((a, b) => a[1] - b[1] || a[0] - b[0]));
  });

  test('goes on with the same bits from a copy of its cells', () => {
    const [first, copy] = [blobsAt([0, 0], [12, 9], [-11, 13]), blobsAt()];
    first.step(6);
    first.forEach((point, value) => copy.set(point, value));
    for (const stepper of [first, copy]) stepper.step(20);
    expect(copy.mass()).toBeGreaterThan(0);
    expect(cellsOf(copy)).toEqual(cellsOf(first));
  });

  test('remembers the last generation, and takes a new m and s', () => {
    const stepper = blobsAt([0, 0]);
    stepper.setRule(ruleOf('R5,T1/m0.9,s0.01', 2));
    stepper.step();
    expect([stepper.bounds(), stepper.wasAlive([6, 5]), stepper.wasAlive([7, 5])]).toEqual([
      undefined,
      true,
      false,
    ]);
  });

  test('refuses a rule that grows from nothing, and keeps its cells when memory runs out', () => {
    const world = { shape: [8, 8], edges: 'open', rule: ruleOf('R5,T10/m0.01,s0.1', 2) };
    expect(() => checkWorld(world, MEMORY)).toThrow('grows in empty space');
    const stepper = stepperFor({ ...world, rule: ruleOf('R9,T2/m0.1,s0.06', 2) }, 2 ** 20);
    forEachCell([6, 6], (cell) => stepper.set(cell, 1));
    expect(() => stepper.step(1000)).toThrow('of memory');
    expect(stepper.population()).toBeGreaterThan(1000);
  });
});

test('a grid that is too large is refused with the largest that fits', () => {
  const world = { shape: filled(4, 200), edges: 'wrap', rule: ruleOf('R13,T10/m0.1,s0.01', 4) };
  expect(() => checkWorld(world, MEMORY)).toThrow(/largest that fits is n=\d\d$/);
});

test("the share of a kernel's weight that a slice cannot see", () => {
  // This kernel weighs the 2d cells across the faces alike, and no others.
  const rule = ruleOf('R1.4,T1/m0.3,s0.1,kn3', 4);
  expect([1, 3, 4].map((k) => invisibleFraction(rule, k, 4))).toEqual([0.75, 0.25, 0]);
});

test('noise is smooth, has the mean that is asked for, and keeps its symmetry', () => {
  const shape = [200, 200];
  const noise = (start) => {
    const stepper = stepperFor({ shape, edges: 'wrap', rule: ruleOf('lenia', 2) }, MEMORY);
    seedCells(stepper, { ...noiseStart(1, 0.1), ...start });
    return valuesOf(stepper, whole(shape));
  };
  const values = noise();
  const steps = values.map((value, i) => (i % 200 ? Math.abs(value - values[i - 1]) : 0));
  expect(sum(values) / values.length).toBeCloseTo(0.1, 1);
  expect(sum(steps)).toBeLessThan(0.4 * sum(values));
  const mirrored = noise({ sym: 'full', init: 'ball', radius: 30 });
  expect([mirrored[0], sum(mirrored) > 100]).toEqual([0, true]);
  expect(mirrored.join()).toBe(mirrored.toReversed().join());
});
