import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlainStepper } from '../../src/engine/plain.js';
import { dot, modulo, range, stridesOf } from '../../src/engine/shape.js';
import { boxesOf } from '../../src/renderer/shapes/boxes.js';
import { spotsOf } from '../../src/renderer/shapes/shapes.js';
import { betweenLists, gather } from '../../src/slicer/list.js';
import { poseOf, projectWhole } from '../../src/slicer/pose.js';
import { FULL } from '../../src/slicer/slice.js';
import { Slicer } from '../../src/slicer/slicer.js';
import { movedTo } from '../../src/slicer/view.js';
import { check, random, scatter, worlds } from '../helpers.js';

const SMALL = worlds({ ranks: [3, 4, 5], maxCells: 1500, sides: [3, 4, 5, 8] });
const listOf = (points, rank) =>
  range(points.length / rank).map((i) => [...points.subarray(rank * i, rank * (i + 1))]);

function stepperOf(world, seed) {
  const stepper = new PlainStepper(world);
  scatter({ seed }, stepper);
  return stepper;
}

test('the cells near a slice are each listed once, the short way round a torus', () => {
  const property = fc.property(
    SMALL,
    fc.nat(1000),
    fc.constantFrom(1, 2.5, 9),
    (world, seed, reach) => {
      const { shape, edges } = world;
      const stepper = stepperOf(world, seed);
      const next = random(seed + 7);
      const place = shape.map((side, axis) =>
        axis < 2 ? 0 : Math.floor(4 * (side - 1) * next()) / 4,
      );
      const view = movedTo({ axes: [0, 1], at: place }, place);
      const wanted = [];
      stepper.forEach((point) => {
        const near = point.map((x, axis) => {
          const first = view.at[axis] - (shape[axis] >> 1);
          return axis < 2 || edges !== 'wrap' ? x : first + modulo(x - first, shape[axis]);
        });
        if (near.every((x, axis) => axis < 2 || Math.abs(x - place[axis]) < reach))
          wanted.push(String(near));
      });
      expect(
        listOf(gather(stepper, view, reach).points, shape.length)
          .map(String)
          .sort(),
      ).toEqual(wanted.sort());
    },
  );
  check(property, 40);
});

test('a listed slice gives its own layer the voxels that a grid has, generation after generation', () => {
  const modes = fc.constantFrom('axis', 'age', 'cause', 'state', 'plain');
  const property = fc.property(SMALL, fc.nat(1000), modes, (world, seed, mode) => {
    const stepper = stepperOf(world, seed);
    const view = { axes: [0, 1], at: world.shape.map(() => 0) };
    const sides = world.shape.slice(0, 2);
    const slicers = [0, 2].map((reach) => new Slicer(stepper, mode, sides, reach));
    for (let generation = 0; generation < 3; generation++) {
      stepper.step();
      const [grid, list] = slicers.map((slicer) => slicer.slice(view));
      const voxels = grid.voxels.map(() => 0);
      listOf(list.points, view.at.length).forEach((point, i) => {
        if (point.slice(2).every((x) => x === 0))
          voxels[dot(stridesOf(sides), point)] = list.voxels[i];
      });
      expect(voxels).toEqual(grid.voxels);
    }
  });
  check(property, 30);
});

test('a tween pairs each cell with itself', () => {
  const list = (points, sizes) => ({
    kind: 'points',
    origin: [0, 0],
    points: Int32Array.from(points),
    voxels: Int32Array.from(sizes),
  });
  const [from, to] = [list([0, 0, 1, 5, -3, 2], [10, 20, 30]), list([-4, 2, 8, 8], [40, 50])];
  const { points, voxels } = betweenLists(from, to, [1, 0], 0.5, {});
  expect([...points]).toEqual([0, 0, 1, 5, -3, 2, 9, 8]);
  expect([...voxels].map((voxel) => voxel & FULL)).toEqual([5, 10, 35, 25]);
});

test('a point of a turned slice is in a box just if it is in a live cell, in any planes', () => {
  const world = {
    shape: [6, 6, 6, 6, 6],
    edges: 'dead',
    rule: { survive: [], birth: [], states: 2, neighbourhood: 'moore' },
  };
  const stepper = stepperOf(world, 3);
  const planes = fc.constantFrom(
    [[0, 3]],
    [[3, 1]],
    [
      [0, 3],
      [1, 2],
    ],
    [
      [0, 3],
      [2, 4],
    ],
  );
  const property = fc.property(planes, fc.integer({ min: -360, max: 360 }), (planes, degrees) => {
    const view = {
      axes: [0, 1, 2],
      at: [0, 0, 0, 2, 3],
      pivot: [3.5, 3.5, 3.5],
      turn: { planes, degrees },
    };
    const slice = new Slicer(stepper, 'plain', [6, 6, 6], 1.5).slice(view);
    const shot = { view, look: { surface: 'cubes' }, lighting: {} };
    const { boxes, axes } = boxesOf(spotsOf(shot, { sides: [7, 7, 7] }, slice), view);
    const { rows, pivot } = poseOf(view);
    const next = random(degrees + 400);
    for (let trial = 0; trial < 60; trial++) {
      const offset = range(3).map(() => 3.6 * next() - 1.8);
      const cell = pivot.map((x, axis) =>
        Math.floor(
          x +
            dot(
              offset,
              rows.map((row) => row[axis]),
            ),
        ),
      );
      const holders = range(boxes.length / 6).filter((i) => {
        const from = offset.map((x, axis) => x + 3.5 - boxes[6 * i + axis]);
        return range(3).every(
          (j) => Math.abs(dot(from, [...axes.subarray(3 * j)])) < boxes[6 * i + 3 + j],
        );
      });
      expect(holders).toHaveLength(cell.every((x) => x >= 0 && x < 6) ? stepper.get(cell) : 0);
    }
  });
  check(property, 8);
});

test('the whole view is a perspective from twice the radius, axis by axis', () => {
  const seen = (...place) => {
    const moved = Float64Array.from(place);
    return [projectWhole(moved, 10, false), moved[0]];
  };
  expect(seen(3, 0, 0, 10)).toEqual([2, 6]);
  expect(seen(3, 0, 0, -10)).toEqual([2 / 3, 2]);
  // The last axis doubles everything, and the next is seen from twice what a ball has grown to.
  expect(seen(3, 0, 0, 1, 10)[0]).toBeCloseTo(2 / (1 - 2 / (40 / Math.sqrt(3))), 9);
});
