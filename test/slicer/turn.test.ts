import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { CONWAY } from '../../src/engine/rule.js';
import { forEachCell, modulo, range } from '../../src/engine/shape.js';
import { Slicer } from '../../src/slicer/slicer.js';
import { turnWindow } from '../../src/slicer/pose.js';
import { check, difference, scatter } from '../helpers.js';
import { draw, drawAll } from '../renderer/draw.js';

function turned(world, seed, k, w, degrees) {
  const stepper = new FastStepper({ ...world, rule: CONWAY });
  scatter({ seed }, stepper);
  const plain = {
    axes: range(k),
    at: [...range(k), w],
    turn: { degrees, planes: [[k - 1, k]] },
    pivot: world.shape.map((side) => (side >> 1) + 0.5),
  };
  const window = turnWindow(stepper.world, plain);
  const sides = range(k).map((axis) => window.high[axis] - window.low[axis]);
  return {
    stepper,
    window,
    slice: new Slicer(stepper, 'plain', sides).slice({ ...plain, window }),
  };
}

const scenes = fc.constantFrom(2, 3).chain((k) =>
  fc.tuple(
    fc.record({
      shape: fc.array(fc.integer({ min: 3, max: 8 }), { minLength: k + 1, maxLength: k + 1 }),
      edges: fc.constantFrom('wrap', 'dead'),
    }),
    fc.nat(),
    fc.constant(k),
    fc.nat(2),
  ),
);

test('every point of a turned slice has the cell that the turned hyperplane passes through', () => {
  const property = fc.property(
    scenes,
    fc.integer({ min: -360, max: 720 }),
    ([world, seed, k, w], degrees) => {
      const { stepper, window, slice } = turned(world, seed, k, w, degrees);
      const pivot = (world.shape[k - 1] >> 1) + 0.5;
      const wrong = [];
      let index = 0;
      forEachCell(slice.shape, (place) => {
        const [from, to] = slice.bounds.slice(place[k - 1]);
        for (const share of [0.01, 0.5, 0.99]) {
          const along = window.low[k - 1] + from + share * (to - from) - pivot;
          const radians = (degrees * Math.PI) / 180;
          const point = [
            ...place.slice(0, -1),
            pivot + along * Math.cos(radians),
            w + 0.5 + along * Math.sin(radians),
          ].map(Math.floor);
          const outside =
            world.edges === 'dead' && point.some((x, axis) => x < 0 || x >= world.shape[axis]);
          const alive =
            !outside && stepper.get(point.map((x, axis) => modulo(x, world.shape[axis]))) === 1;
          if (alive !== (slice.voxels[index] !== 0)) wrong.push(point);
        }
        index++;
      });
      expect(wrong).toEqual([]);
    },
  );
  check(property, 40);
});

test('at each right angle the slice holds the whole of one axis, in whole cells', () => {
  const property = fc.property(scenes, fc.nat(3), ([world, seed, k, w], quarters) => {
    const { slice } = turned(world, seed, k, w, 90 * quarters);
    const side = world.shape[k - 1 + (quarters % 2)];
    expect(slice.bounds.map((bound) => bound - slice.bounds[0])).toEqual(range(side + 1));
  });
  check(property, 24);
});

test.each([
  ['k=3', 'axes=xyw'],
  ['k=2 d=3', 'axes=xz'],
])('with %s, turn=0 is the plain picture and turn=90 that of %s', async (view, axes) => {
  const args = `${view} n=8 slice=4 init=noise dens=0.1 steps=0 color=plain light=soft px=100`;
  expect(difference((await draw(`${args} turn=0`)).rgb, (await draw(args)).rgb)).toBeLessThan(0.05);
  expect(
    difference((await draw(`${args} turn=90`)).rgb, (await draw(`${args} ${axes}`)).rgb),
  ).toBeLessThan(0.05);
});

test('turn=on goes once round, while time passes', async () => {
  const args = 'n=8 warmup=3 color=plain light=soft px=64';
  const frames = await drawAll(`${args} turn=on steps=4 tween=3 loop=bounce`);
  expect(frames).toHaveLength(24);
  for (const [index, steps] of [
    [0, 0],
    [3, 1],
    [12, 4],
    [18, 2],
  ])
    expect(
      frames[index].rgb.equals((await draw(`${args} turn=${15 * index} steps=${steps}`)).rgb),
    ).toBe(true);
});
