import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { PlainStepper } from '../../src/engine/plain.js';
import { CONWAY, intervalRule } from '../../src/engine/rule.js';
import { noiseStart, seedCells } from '../../src/engine/seed.js';
import { forEachCell, range } from '../../src/engine/shape.js';
import { countCauses } from '../../src/slicer/cause.js';
import { fadeOf, hueOf, sizeOf } from '../../src/slicer/slice.js';
import { CAUSE_HUES, axisHue } from '../../src/slicer/colouring.js';
import { Slicer } from '../../src/slicer/slicer.js';
import { KNOWN, among, check, liveNeighbours, scatter, worlds } from '../helpers.js';

const views = worlds({ ranks: [1, 2, 3, 4, 5], maxCells: 2500, sides: [3, 4, 5, 7, 33] }).chain(
  (world) => {
    const d = world.shape.length;
    const axes = fc.shuffledSubarray(range(d), { minLength: 1, maxLength: Math.min(d, 3) });
    return fc.tuple(
      fc.constant(world),
      fc.record({ axes, at: fc.tuple(...world.shape.map((side) => fc.nat(side - 1))) }),
      fc.nat(),
    );
  },
);

const sidesOf = (world, view) => view.axes.map((axis) => world.shape[axis]);

function visiblePoints(world, view) {
  const points = [];
  forEachCell(sidesOf(world, view), (place) =>
    points.push(view.at.map((x, axis) => place[view.axes.indexOf(axis)] ?? x)),
  );
  return points;
}

test('the default run has the known dominant axes', () => {
  const world = { shape: [32, 32, 32, 32], edges: 'wrap', rule: intervalRule([4, 4], [4, 4]) };
  const stepper = new FastStepper(world);
  seedCells(stepper, { ...noiseStart(42, 0.16), init: 'band', wc: 1, wh: 1 });
  for (let i = 0; i < KNOWN.dominantAxis.generation; i++) stepper.step();
  const { voxels } = new Slicer(stepper, 'axis', [32, 32, 32]).slice({
    axes: [0, 1, 2],
    at: [0, 0, 0, 0],
  });
  expect(
    range(4).map((hue) => voxels.filter((cell) => cell && hueOf(cell) === hue).length),
  ).toEqual(KNOWN.dominantAxis.visibleLiveCellsPerAxis);
});

test('hue is the dominant axis of a direct count, for any axes, edges and neighbourhood', () => {
  const property = fc.property(views, ([world, view, seed]) => {
    const stepper = new FastStepper(world);
    scatter({ seed }, stepper);
    const { voxels } = new Slicer(stepper, 'axis', sidesOf(world, view)).slice(view);
    visiblePoints(world, view).forEach((point, i) => {
      expect(voxels[i] !== 0).toBe(stepper.get(point) !== 0);
      if (stepper.get(point) !== 1)
        return expect(fadeOf(voxels[i]) > 0).toBe(stepper.get(point) > 1);
      const neighbours = liveNeighbours(stepper, point);
      const counts = point.map(
        (_, axis) => neighbours.filter((offset) => offset[axis] !== 0).length,
      );
      expect(hueOf(voxels[i])).toBe(axisHue(view, counts.indexOf(Math.max(...counts))));
    });
  });
  check(property, 30);
});

test('causes match a direct count with the hidden neighbours taken away', () => {
  const property = fc.property(views, ([world, view, seed]) => {
    const [stepper, before] = [new FastStepper(world), new PlainStepper(world)];
    scatter({ seed }, stepper, before);
    stepper.step();
    const { voxels } = new Slicer(stepper, 'cause', sidesOf(world, view)).slice(view);
    const expected = { births: 0, deaths: 0, hidden: 0 };
    visiblePoints(world, view).forEach((point, i) => {
      const [was, is] = [before.get(point) === 1, stepper.get(point) === 1];
      if (was === is) return;
      const seen = liveNeighbours(before, point).filter((offset) =>
        offset.every((x, axis) => x === 0 || view.axes.includes(axis)),
      );
      const hidden = among(was ? world.rule.survive : world.rule.birth, seen.length) !== is;
      expected[is ? 'births' : 'deaths']++;
      expected.hidden += Number(hidden);
      expect([hueOf(voxels[i]), sizeOf(voxels[i]) < 1]).toEqual([
        hidden ? CAUSE_HUES.hidden : CAUSE_HUES.visible,
        was,
      ]);
    });
    expect(countCauses(stepper, view)).toEqual(expected);
    if (view.axes.length === world.shape.length) expect(expected.hidden).toBe(0);
  });
  check(property, 30);
});

test('a shadow is brighter where more layers are alive', () => {
  const world = { shape: [4, 8], edges: 'wrap', rule: CONWAY };
  const stepper = new FastStepper(world);
  [0, 1, 3, 7].forEach((count, x) => range(count).forEach((y) => stepper.set([x, y], 1)));
  const { voxels } = new Slicer(stepper, 'axis', [4]).flatten({ axes: [0], at: [0, 7] });
  expect(voxels[0]).toBe(0);
  expect(fadeOf(voxels[1])).toBeGreaterThan(fadeOf(voxels[2]));
  expect(fadeOf(voxels[2])).toBeGreaterThan(fadeOf(voxels[3]));
});

test('a blinker’s middle grows old while its tips stay young', () => {
  const world = { shape: [5, 5], edges: 'wrap', rule: CONWAY };
  const stepper = new FastStepper(world);
  for (const x of [1, 2, 3]) stepper.set([x, 2], 1);
  const slicer = new Slicer(stepper, 'age', [5, 5]);
  const hues = range(3).map(() => {
    const { voxels } = slicer.slice({ axes: [0, 1], at: [0, 0] });
    stepper.step();
    return [...voxels.filter(Boolean)].map(hueOf);
  });
  expect(hues).toEqual([
    [0, 0, 0],
    [0, 1, 0],
    [0, 2, 0],
  ]);
});
