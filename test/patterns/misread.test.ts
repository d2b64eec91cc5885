/** Ordinary files that are easy to misread. The populations under Golly's rules are bgolly's. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseNotation } from '../../dist/engine/notation.js';
import { inLastingSpelling, withStateCount } from '../../dist/engine/spelling/map.js';
import { readPattern } from '../../dist/patterns/read.js';
import { column, fixture, lacks } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const EXPECTED = JSON.parse(readFileSync(fixture('misread/expected.json'), 'utf8'));
const { brane, spawned, rows, rejects, read, write, dir } = quickWorkshop();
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

describe.skipIf(lacks('bgolly'))('under B0, bgolly', () => {
  const golly = (from, generation, to) =>
    expect(
      spawnSync('bgolly', ['-q', '-q', '-m', generation, '-o', to, from], { cwd: dir }).status,
    ).toBe(0);
  const body = (name) => read(name).replace(/^[#x].*|\n/gm, '');

  test.each([
    ['B0123478/S01234678', 0.6, 2],
    ['B03/S23', 0.3, 2],
    ['B03/S23', 0.3, 3],
    ['B0124-k/S1c25', 0.3, 3],
    ['B01-c23478/S01234-k678', 0.6, 3],
  ])('goes on from our %s at density %f and generation %i as we do', async (rule, dens, steps) => {
    const start = `run d=2 n=24x18 rule=${rule} dens=${dens}`;
    await brane(`${start} steps=${steps} save=early.rle`);
    await brane(`${start} steps=7 save=ours.rle`);
    golly('early.rle', 7, 'theirs.rle');
    expect(body('theirs.rle')).toBe(body('ours.rle'));
    expect(body('ours.rle').length).toBeGreaterThan(20);
  });

  test.each([
    ['B01-c23478/S01234-k678:P20,20', 0],
    ['B0123/S0134V', 0],
    ['B03/S23:T20,20', 1],
    ['B0124-k/S1c25:T20,20', 1],
  ])('takes its own %s from generation %i where we do', async (rule, first) => {
    write(
      'in.rle',
      `#CXRLE Pos=-2,-2 Gen=${first}\nx = 5, y = 3, rule = ${rule}\nb2obo$2o2bo$b3o!\n`,
    );
    golly('in.rle', first + 4, 'theirs.rle');
    await brane('run pattern=in.rle steps=4 save=ours.cells');
    expect(readPattern(read('ours.cells'), 'ours').text.split('\n')[2]).toBe(
      readPattern(read('theirs.rle'), 'theirs').text.split('\n')[2],
    );
  });
});
