/** What identify says of patterns that grow. */
import { expect, test } from 'vitest';
import { keepsFallingBack, lastingGrowthOf } from '../../../src/find/identify/growth.js';
import { loadBuiltIn } from '../../../src/io/built-in.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { column } from '../../helpers.js';
import { gridFrom, gridOf, verdictOf } from '../hunt/grids.js';

function verdictOn(name, steps = 110) {
  const pattern = loadBuiltIn(name);
  return verdictOf(gridOf(pattern), resolveRule({}, pattern).rule, { steps });
}
const LIFE = resolveRule({ rule: 'life' }).rule;

test('Gosper’s gun is a gun of period 30', () => {
  expect(verdictOn('gosper-gun', 200).emitter).toEqual({
    kind: 'gun',
    period: 30,
    displacement: [0, 0],
    emits: [{ code: 'xq4_153', name: 'glider', speed: '(1,1)c/4', direction: [1, 1], count: 1 }],
    leaves: [],
  });
});

test.each([
  ['gun-4d', 16, '(1,0,0,0)c/2'],
  ['gun-4d-corners', 16, '(1,0,0,0)c/2'],
  ['gun-4d-calm', 5, '(1,0,0,0)c/1'],
])('%s fires a ship each way along each axis', (name, period, speed) => {
  const { emitter } = verdictOn(name);
  expect(emitter).toMatchObject({ kind: 'gun', period, emits: Array(8).fill({ speed, count: 1 }) });
  expect(new Set(column(emitter.emits, 'direction').map(String)).size).toBe(8);
});

test('rakes that fire at the centre are no gun', () => {
  expect(verdictOn('rakes-4d').emitter).toMatchObject({
    kind: 'rake',
    displacement: [3, 0, 0, 0],
    emits: [{ direction: [-1, 0, 0, 0] }],
  });
});

test('the block-laying switch engine is a puffer, for all the ash that it starts with', () => {
  expect(verdictOf(gridFrom('6bo$4bob2o$4bobo$4bo$2bo$obo!'), LIFE).emitter).toMatchObject({
    kind: 'puffer',
    period: 288,
    emits: [],
    leaves: [{ name: 'block', count: 8 }],
  });
});

test('a line that lengthens is linear, and emits nothing', () => {
  const { rule } = resolveRule({ rule: 'B1/S012', d: 1 });
  const cell = { cells: [0, 1], origin: [0], size: [1] };
  expect(verdictOf(cell, rule, { steps: 200 })).toMatchObject({ growth: 'linear', emitter: null });
});

test.each([300, 511, undefined])('a replicator is not linear, when stopped at %s', (steps) => {
  const pattern = loadBuiltIn('4d-replicator-p1');
  expect(verdictOf(gridOf(pattern), resolveRule({}, pattern).rule, { steps })).toMatchObject({
    kind: 'grows',
    growth: 'irregular',
    emitter: null,
  });
});

test('the rising edge of a sawtooth is not linear growth', () => {
  const populations = Array.from(
    { length: 9000 },
    (_, at) => 300 + at - 4 ** Math.floor(Math.log2(at || 1) / 2),
  );
  expect(lastingGrowthOf(populations, 8000)).toBeUndefined();
  expect(keepsFallingBack(populations, 8000)).toBe(true);
});
