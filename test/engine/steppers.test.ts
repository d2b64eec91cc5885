import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MirroredStepper } from '../../src/engine/fast/mirrored.js';
import { FastStepper, sumsKey } from '../../src/engine/fast/stepper.js';
import { draws, hashOf } from '../../src/engine/noise.js';
import { PlainStepper } from '../../src/engine/plain.js';
import { probeFor } from '../../src/engine/probe.js';
import { CONWAY, intervalRule } from '../../src/engine/rule.js';
import { noiseStart, seedCells } from '../../src/engine/seed.js';
import { forEachCell, range, volume } from '../../src/engine/shape.js';
import { countIn } from '../../src/engine/stepper.js';
import {
  among,
  check,
  KNOWN,
  liveNeighbours,
  random,
  scatter,
  statesOf,
  worlds,
} from '../helpers.js';
import { inParts } from './families.js';

const RANKS = [1, 2, 3, 4, 5, 6, 7];

function expectSame(fast, seed, steps = 3, density = undefined) {
  const plain = new PlainStepper(fast.world);
  scatter({ seed, density }, fast, plain);
  for (let i = 0; i < steps; i++) {
    fast.step();
    plain.step();
    expect(fast.population()).toBe(plain.population());
  }
  expect(statesOf(fast) === statesOf(plain)).toBe(true);
}

test('the noise is the original’s', () => {
  const { seed, first } = KNOWN.uniform;
  expect([...draws(seed, 0, 1, 4).subarray(0, 4)]).toEqual(first);
  expect([...draws(seed, 1, 2, 2).subarray(0, 2)]).toEqual([first[1], first[3]]);
});

test('the noise matches wyrand in BigInt, for any seed and beyond 2^32 draws', () => {
  const wyrand = (seed, index) => {
    const [bits] = new BigUint64Array(new Float64Array([seed]).buffer);
    const state = BigInt.asUintN(
      64,
      ((bits << 32n) | (bits >> 32n)) + BigInt(index + 1) * 0xa0761d6478bd642fn,
    );
    const product = state * (state ^ 0xe7037ed1a0b428dbn);
    return Number((BigInt.asUintN(64, product) ^ (product >> 64n)) >> 12n) / 2 ** 52;
  };
  check(
    fc.property(
      fc.double({ noNaN: true }),
      fc.integer({ min: 0, max: 2 ** 40 }),
      (seed, index) => draws(seed, index, 1, 1)[0] === wyrand(seed, index),
    ),
    300,
  );
});

test.each(RANKS)('the plain stepper agrees with a direct count at d=%i', (d) => {
  const property = fc.property(worlds({ ranks: [d], maxCells: 6000 }), fc.nat(), (world, seed) => {
    const { shape, rule } = world;
    const plain = new PlainStepper(world);
    scatter({ seed }, plain);
    const next = random(seed);
    const points = Array.from({ length: 25 }, () =>
      shape.map((side) => (next() < 0.5 ? side - 1 : Math.floor(next() * side))),
    );
    const expected = points.map((point) => {
      const [state, count] = [plain.get(point), liveNeighbours(plain, point).length];
      if (state < 2 && among(state ? rule.survive : rule.birth, count)) return 1;
      return state === 0 || state + 1 === rule.states ? 0 : state + 1;
    });
    plain.step();
    expect(points.map((point) => plain.get(point))).toEqual(expected);
  });
  check(property, 15);
});

test.each(RANKS)('the fast stepper agrees with the plain one at d=%i', (d) => {
  check(
    fc.property(worlds({ ranks: [d], maxCells: 20_000 }), fc.nat(), (world, seed) =>
      expectSame(new FastStepper(world, { isEager: true }), seed),
    ),
    30,
  );
});

test('so it does when it streams in strips, or in shares', () => {
  const property = fc.property(
    worlds({ ranks: [2], maxCells: 200, sides: [11, 16, 8] }),
    fc.constantFrom(9, 16, 17, 25),
    fc.nat(),
    (flat, rows, seed) => {
      const world = { ...flat, shape: [11, 11, rows, 5] };
      const fast = new FastStepper(world, { stripBytes: 16 }, inParts(3));
      expect(fast.map.stripRows).toBe(8);
      expectSame(fast, seed);
    },
  );
  check(property, 20);
});

test('so it does when it reads an interval rule from a table', () => {
  const property = fc.property(
    worlds({ ranks: [1, 2, 3, 4], maxCells: 5000 }),
    fc.nat(),
    (drawn, seed) => {
      const world = {
        ...drawn,
        rule: {
          ...drawn.rule,
          survive: drawn.rule.survive.slice(0, 1),
          birth: drawn.rule.birth.slice(-1),
        },
      };
      // It starts under another rule that shares its sums, if one of these does.
      const others = range(99).map((count) => ({
        ...world,
        rule: { ...world.rule, survive: [], birth: [[1, count + 1]] },
      }));
      const fast = new FastStepper(
        others.find((other) => sumsKey(other) === sumsKey(world)) ?? world,
      );
      fast.use(world.rule);
      expectSame(fast, seed);
    },
  );
  check(property, 60);
});

test.each([
  ['B0', [33, 5, 3], intervalRule([2, 9], [0, 1]), 0.05],
  ['counts above 255', [4, 4, 4, 4, 5, 4], intervalRule([256, 290], [270, 300])],
  ['a wide rule', [31, 5, 4, 6], intervalRule([20, 40], [21, 30])],
  ['256 states', [65, 9], { ...CONWAY, states: 256 }],
  ['layers longer than a batch', [130, 130, 5, 3], intervalRule([20, 40], [25, 35])],
])('the steppers agree on %s', (_, shape, rule, density = 0.38) => {
  for (const edges of ['wrap', 'dead']) {
    const fast = new FastStepper({ shape, edges, rule });
    expectSame(fast, 1000, 1, density);
    expect(fast.population()).toBeGreaterThan(0);
  }
});

test.each([
  ['block', ['1,1', '2,1', '1,2', '2,2'], 1, ['1,1', '2,1', '1,2', '2,2']],
  ['blinker', ['1,2', '2,2', '3,2'], 1, ['2,1', '2,2', '2,3']],
  ['glider', ['1,0', '2,1', '0,2', '1,2', '2,2'], 4, ['2,1', '3,2', '1,3', '2,3', '3,3']],
])('both steppers move the %s', (_, before, steps, after) => {
  for (const Stepper of [PlainStepper, FastStepper]) {
    const stepper = new Stepper({ shape: [6, 6], edges: 'wrap', rule: CONWAY });
    for (const cell of before) stepper.set(cell.split(',').map(Number), 1);
    for (let i = 0; i < steps; i++) stepper.step();
    const alive = [];
    forEachCell([6, 6], (point) => stepper.get(point) && alive.push(point.join()));
    expect(alive).toEqual(after);
  }
});

test('the fast stepper agrees with the plain one when it leaves out empty layers', () => {
  const drawn = worlds({ ranks: [3], maxCells: 27 });
  const property = fc.property(drawn, fc.nat(), ({ edges, rule }, seed) => {
    const world = { shape: [128, 128, 9], edges, rule };
    const [fast, plain] = [
      new FastStepper(world, { isSealed: seed % 2 === 0 }, inParts(2)),
      new PlainStepper(world),
    ];
    expect(fast.map.skipsEmptyLayers).toBe(!among(rule.birth, 0));
    const next = random(seed);
    for (let step = 0; step < 3; step++) {
      // Each step starts from a patch in another layer, with the last one's cells in the other plane.
      const z = Math.floor(9 * next());
      for (const stepper of [fast, plain]) stepper.clear();
      forEachCell([4, 4], ([x, y]) => {
        const state = Math.floor(next() * rule.states);
        for (const stepper of [fast, plain]) stepper.set([124 + x, 124 + y, z], state);
      });
      fast.step();
      plain.step();
      expect(fast.population()).toBe(plain.population());
      forEachCell([4, 4, 9], ([x, y, layer]) => {
        const point = [124 + x, 124 + y, layer];
        expect(fast.get(point)).toBe(plain.get(point));
      });
    }
  });
  check(property, 8);
});

test('a mirrored world agrees with the whole grid, however it is read', () => {
  const drawn = worlds({ ranks: [1, 2, 3, 4], maxCells: Infinity, sides: [6, 8, 10, 16] }).chain(
    (world) =>
      fc.constantFrom(6, 32, 64, 70, 256).map((side) => ({
        ...world,
        shape: world.shape.with(0, world.shape.length < 4 ? side : 8),
      })),
  );
  const property = fc.property(drawn, fc.nat(), (world, seed) => {
    const { shape } = world;
    const steppers = [new MirroredStepper(world), new FastStepper(world)];
    const next = random(seed);
    const axes = range(shape.length).filter(() => next() < 0.6);
    const at = shape.map((side) => [0, side / 2, side - 1, 2][Math.floor(4 * next())]);
    const slice = {
      low: at.map((x, axis) => (axes.includes(axis) ? -Infinity : x)),
      high: at.map((x, axis) => (axes.includes(axis) ? Infinity : x + 1)),
    };
    const [mirrored, whole] = steppers.map((stepper) => {
      seedCells(stepper, { ...noiseStart(seed, 0.3), sym: 'mirror' });
      stepper.step(2);
      const seen = [statesOf(stepper), stepper.population(), countIn(stepper, slice)];
      for (const which of ['alive', 'wasAlive', 'occupied']) {
        stepper.scan(slice, which, (point) => seen.push(point.join()));
        stepper.scan({ low: at.map((x) => x - 2), high: at.map((x) => x + 3) }, which, (point) =>
          seen.push(point.join()),
        );
      }
      const counts = new Int32Array(volume(axes.map((axis) => shape[axis])));
      stepper.countLayers(axes, counts);
      const probe = probeFor(stepper, axes);
      return [
        seen,
        counts,
        probe.neighbours(at),
        probe.neighboursBefore(at),
        probe.dominantAxis(at),
      ].join(' ');
    });
    expect(mirrored === whole).toBe(true);
    let inSlice = 0n;
    steppers[1].scan(slice, 'alive', () => inSlice++);
    expect(countIn(steppers[1], slice)).toBe(inSlice);
  });
  check(property, 30);
});

test('a small grid gives the same cells before and after its rule is compiled', () => {
  const ruleOf = (low) => intervalRule([low, low + 1], [3, 3]);
  for (const rule of [ruleOf(2), ruleOf(1)]) {
    const world = { shape: [360, 360], edges: 'wrap', rule };
    const steppers = [false, true].map((isEager) => new FastStepper(world, { isEager }));
    for (const stepper of steppers) seedCells(stepper, noiseStart(1, 0.3));
    for (const generations of [1000, 101]) {
      for (const stepper of steppers) stepper.step(generations);
      expect(hashOf(...steppers[0].planes())).toBe(hashOf(...steppers[1].planes()));
    }
  }
});
