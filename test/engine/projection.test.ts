import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { CONWAY } from '../../src/engine/rule.js';
import { dot, range, stridesOf, volume } from '../../src/engine/shape.js';
import { check, scatter, worlds } from '../helpers.js';

function counted(stepper, axes) {
  const counts = new Int32Array(axes.reduce((size, axis) => size * stepper.world.shape[axis], 1));
  stepper.countLayers(axes, counts);
  return counts;
}

test('a projection counts the live cells behind each place, on any axes in any order', () => {
  const drawn = worlds({ ranks: [1, 2, 3, 4, 5], maxCells: 20_000 }).chain((world) =>
    fc.tuple(fc.constant(world), fc.shuffledSubarray(range(world.shape.length), { minLength: 1 })),
  );
  const property = fc.property(drawn, fc.nat(), ([world, axes], seed) => {
    const stepper = new FastStepper(world);
    scatter({ seed }, stepper);
    stepper.step();
    const sides = axes.map((axis) => world.shape[axis]);
    const [expected, strides] = [new Uint32Array(volume(sides)), stridesOf(sides)];
    stepper.forEach((point, state) => {
      const place = axes.map((axis) => point[axis]);
      if (state === 1) expected[dot(place, strides)]++;
    });
    expect(counted(stepper, axes).join() === expected.join()).toBe(true);
  });
  check(property, 40);
});

test('it counts past 255', () => {
  const stepper = new FastStepper({ shape: [128, 600], edges: 'wrap', rule: CONWAY });
  scatter({ seed: 1, density: 1 }, stepper);
  expect(new Set(counted(stepper, [0]))).toEqual(new Set([600]));
});
