/** Ordinary files that are easy to misread. The populations under Golly's rules are bgolly's. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseNotation } from '../../dist/engine/notation.js';
import { inLastingSpelling, withStateCount } from '../../dist/engine/rule-tables.js';
import { readPattern } from '../../dist/patterns/read.js';
import { column, fixture } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const EXPECTED = JSON.parse(readFileSync(fixture('misread/expected.json'), 'utf8'));
const { brane, spawned, rows, rejects } = quickWorkshop();
const HEXAGONS = 'MAPAP8A/wD/AP///////////w';

const populations = async (path, steps, ...more) =>
  column(await rows(['run', `pattern=${path}`, `steps=${steps}`, ...more]), 'population');

test.each(Object.entries(EXPECTED))('%s', async (name, { population, span, refusal }) => {
  const path = fixture('misread', name);
  if (refusal) return rejects(['run', `pattern=${path}`], new RegExp(refusal));
  const more = span ? [`span=${span}`] : [];
  expect(await populations(path, population.length - 1, ...more)).toEqual(population);
});

test('the bundled command cuts up a concave face too', () => {
  const args = ['run', `pattern=${fixture('misread/concave-prism.obj')}`, 'span=12', 'steps=0'];
  expect(spawned(args).stdout).toContain('\n0,448,');
});

// Release 1 saved these, and went on from them with these populations.
test.each([
  ['b0-v1.rle', [108, 104, 106, 115, 111]],
  ['flash-v1.rle', [57, 48, 58, 45, 58]],
  ['walls-v1.rle', [52, 53, 60, 60, 42]],
  ['hexagons-v1.rle', [124, 131, 136, 139, 142]],
  ['tube-v1.rle', [208, 267, 269, 297, 303]],
])('%s keeps its meaning, and keeps it when it is saved again', async (name, expected) => {
  expect(await populations(fixture('saved', name), 4)).toEqual(expected);
  for (const again of ['a.rle', 'a.mc', 'a.cells', 'a.lif']) {
    await populations(fixture('saved', name), 2, `save=${again}`);
    expect(await populations(again, 2), again).toEqual(expected.slice(2));
  }
});

test('what release 1 packed into a stamp is taken as it took it', () => {
  const ruleOf = (name) =>
    readPattern(readFileSync(fixture('misread', name)), name, { isPacked: true }).rule.text;
  expect(['birth-on-zero.rle', 'hexagonal-map.rle', 'wide-side-of-zero.rle'].map(ruleOf)).toEqual([
    'B0123478/S01234678:T32,32',
    `${HEXAGONS}/2`,
    'R2,C0,M1,S6..12,B6..9,NM:T40,0',
  ]);
});

test('a rule that is written into a link is the same when it is read from one', () => {
  for (const rule of [HEXAGONS, `${HEXAGONS}==:T9,9`, `${HEXAGONS}/2`, `${HEXAGONS}/3`, 'B3/S23'])
    expect(parseNotation(withStateCount(inLastingSpelling(rule)))).toEqual(parseNotation(rule));
  expect(parseNotation(withStateCount(HEXAGONS))).not.toEqual(parseNotation(HEXAGONS));
});

test('a note says when Golly cannot go on with a saved world', async () => {
  expect((await brane('run d=2 rule=B03/S23 edges=dead steps=1 save=a.rle')).stderr).toMatch(
    /Golly opens a.rle with another background/,
  );
});
