import { expect, test } from 'vitest';
import { NAMES } from '../../dist/find/objects/names.js';
import { builtInNamed, builtIns } from '../../dist/io/built-in.js';
import { column } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { brane, rows, rejects, write } = quickWorkshop();
const verdictOn = async (name) => JSON.parse((await brane(['identify', `pattern=${name}`])).stdout);

test('every object that identify names opens by that name', async () => {
  for (const name of new Set(Object.values(NAMES).flatMap((names) => Object.values(names))))
    expect((await verdictOn(name)).name).toBe(name);
});

test('each pattern does what its title says', async () => {
  for (const { name, about } of builtIns().listed(
    builtIns()
      .names()
      .filter((name) => !/\dd/.test(name)),
  )) {
    const [, period] =
      /oscillator of period (\d+)/.exec(about) ?? /c\/(\d+) spaceship/.exec(about) ?? [];
    if (period) expect((await verdictOn(name)).period, name).toBe(Number(period));
  }
});

test.each([
  ['acorn', 5206, 633],
  ['diehard', 130, 0],
  ['rabbits', 17331, 1744],
  ['b-heptomino', 148, 28],
  ['pi-heptomino', 173, 55],
  ['herschel', 128, 24],
  ['thunderbird', 243, 46],
])('%s has its known population after %i generations', async (name, steps, population) => {
  const table = await rows(`run pattern=${name} warmup=${steps} steps=0`);
  expect(column(table, 'population')).toEqual([population]);
});

test.each([
  ['LWSS', 'lightweight spaceship'],
  ['Gosper glider gun', 'gosper-gun'],
  ["Kok's Galaxy", 'galaxy'],
  ['bo$2bo$3o!', 'glider'],
  ['bo$2bo$3o', 'glider'],
  ['.A$2.A$3A!', 'glider'],
  ['#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!', 'glider'],
])('%j is %s', (typed, name) => {
  const cellsOf = (text) => builtInNamed(text).toText().split('\n').at(-2);
  expect(cellsOf(typed)).toBe(cellsOf(name));
});

test('a name that is near one gets a guess, and a file of that name wins', async () => {
  await rejects('run pattern=pulsr', /did you mean pulsar\?/);
  await rejects('run pattern=boo', /no such file/);
  await rejects('run pattern=bo$2bo$3!', /bo\$2bo\$3!: line 1: the count 3/);
  write('acorn', '2o!');
  expect(column(await rows('run pattern=acorn steps=0'), 'population')).toEqual([2]);
});

test('brane list leads with a few patterns, and words narrow it', async () => {
  expect((await brane('list')).stdout).toMatch(
    /^Patterns.*\n {2}glider [^]*gosper-gun +2D +gun +Glider gun \(Bill Gosper\)[^]*and \d{3} more[^]*pyroclastic +3D +S4-7\/B6-8\/C10/,
  );
  const lines = (await brane('list METHUSELAH 2d')).stdout.trimEnd().split('\n').slice(1);
  expect(lines.map((line) => line.trim().split(' ')[0])).toContain('diehard');
  expect(lines.every((line) => line.includes('methuselah'))).toBe(true);
  await rejects('list zzz', /nothing in the list has "zzz"/);
});
