import { describe, expect, test } from 'vitest';
import { stepperFor } from '../../../dist/engine/choose.js';
import { readLenia } from '../../../dist/engine/lenia/rule.js';
import { forEachCell } from '../../../dist/engine/shape.js';
import { axialStepper } from '../../../dist/find/swimmers/axial.js';
import { hankelOf, sphericalWave } from '../../../dist/find/swimmers/hankel.js';
import { judgeCreature, watch } from '../../../dist/find/swimmers/judge.js';
import { alongX, lift, readProfile, ruleOf } from '../../../dist/patterns/creatures/lift.js';
import { builtInCreatures, creaturePattern } from '../../../dist/patterns/creatures/catalogue.js';

const creatures = builtInCreatures();
const named = (wanted) => creatures.find(({ name }) => name === wanted);

function loaded(creature, { edges = 'open', shape, heading } = {}) {
  const pattern = lift([{ ...alongX(creature), ...(heading && { heading }) }], creature.name);
  const world = { shape: shape ?? pattern.size, edges, rule: ruleOf(creature) };
  const stepper = stepperFor(world, 2 ** 32);
  pattern.forEachRun((point, _, value) => stepper.set(point, value));
  return stepper;
}

describe('the axial stepper', () => {
  test('has the waves of one, two and three dimensions', () => {
    for (const z of [0.3, 7, 41.5, 190]) {
      expect(sphericalWave(1, z)).toBeCloseTo(Math.cos(z), 7);
      expect(sphericalWave(3, z)).toBeCloseTo(Math.sin(z) / z, 7);
    }
    expect(sphericalWave(2, 2.404825557695773)).toBeCloseTo(0, 10);
  });

  test.each([1, 1.75, 2, 3, 4])('has a transform in %sD that its inverse undoes', (d) => {
    const { forward, inverse, radii } = hankelOf(d, 24);
    const times = (row, matrix) =>
      row.map((_, j) => row.reduce((total, value, i) => total + value * matrix[24 * i + j], 0));
    const row = radii.map((r) => Math.max(0, 1 - Math.abs(r - 6) / 3));
    times(times(row, forward), inverse).forEach((value, i) => expect(value).toBeCloseTo(row[i], 3));
  });

  test.each(['mask-2d', 'pinecone-3d', 'squid-4d'])(
    'keeps pace with the full stepper on %s',
    (name) => {
      const creature = named(name);
      const [rule, full] = [ruleOf(creature), loaded(creature)];
      const axial = axialStepper(creature.d, rule.R);
      axial.start(rule, readProfile(creature.profile));
      const [ours, theirs] = [watch(axial, rule, 16), judgeCreature(full, 16)];
      expect(ours.mass / theirs.mass).toBeCloseTo(1, 1.6);
      expect(axial.sample().mass / full.mass()).toBeCloseTo(1, 1.6);
    },
  );
});

describe('the judge', () => {
  const ORBIUM = readLenia('R13,T10/m0.15,s0.015');

  function disc(rule, radius, value) {
    const stepper = stepperFor({ shape: [64, 64], edges: 'wrap', rule }, 2 ** 30);
    forEachCell([64, 64], ([x, y]) => {
      if (Math.hypot(x - 32, y - 32) < radius) stepper.set([x, y], value);
    });
    return stepper;
  }

  test('sees a speck die, as its value falls by a tenth a step', () => {
    expect(judgeCreature(disc(ORBIUM, 1, 0.55))).toMatchObject({ kind: 'dies', generation: 6 });
  });

  test('stops a pattern that fills the grid', () => {
    const verdict = judgeCreature(disc(readLenia('R13,T10/m0.2,s0.1'), 8, 0.5));
    expect(verdict.kind).toBe('explodes');
    expect(verdict.generation).toBeLessThan(200);
  });

  test('follows a swimmer across the seam of a torus as it does in open space', () => {
    const heading = [2, -1];
    const open = judgeCreature(loaded(named('mask-2d'), { heading }), 200);
    const torus = judgeCreature(
      loaded(named('mask-2d'), { heading, edges: 'wrap', shape: [96, 96] }),
      200,
    );
    expect([open.kind, torus.kind]).toEqual(['swims', 'swims']);
    expect(open.speed * 200).toBeGreaterThan(48);
    expect(torus.speed).toBeCloseTo(open.speed, 2);
  });

  test('sees two swimmers part, though their centre stays put', () => {
    const pair = creaturePattern('gulper-2d:1:40+gulper-2d:-1:-40');
    const stepper = stepperFor(
      { shape: pair.size, edges: 'open', rule: ruleOf(named('gulper-2d')) },
      2 ** 30,
    );
    pair.forEachRun((point, _, value) => stepper.set(point, value));
    const { kind, speed } = judgeCreature(stepper, 100);
    expect([kind, Math.round(5 * speed)]).toEqual(['swims', 3]);
  });

  const beat = (t) => Math.sin((2 * Math.PI * t) / 37);
  test.each([
    ['rests', () => ({}), { speed: 0, period: null, mass: 100 }],
    ['pulses', (t) => ({ mass: 100 + 5 * beat(t) }), { period: 37, pulse: 0.1 }],
    ['pulses', (t) => ({ ripple: beat(t) / 10 }), { period: 37, pulse: 0 }],
    ['pulses', (t) => ({ mass: 100 + 5 * beat(t), centre: [beat(t), 0] }), { speed: 0 }],
    ['swims', (t) => ({ centre: [0.3 * t, 0.4 * t] }), { speed: 0.5, period: null }],
    ['swims', (t) => ({ centre: [9 * Math.cos(t / 45), 9 * Math.sin(t / 45)] }), { speed: 0.2 }],
    ['explodes', (t) => ({ mass: 100 + t / 3 }), {}],
  ])('says that a subject %s, case %#', (kind, sampleAt, measures) => {
    let time = 0;
    const step = (generations) => (time += generations);
    const sample = () => ({ mass: 100, centre: [0, 0], ripple: 0, ...sampleAt(time) });
    expect(watch({ d: 2, step, sample }, ORBIUM, 600)).toMatchObject({ kind, ...measures });
  });
});
