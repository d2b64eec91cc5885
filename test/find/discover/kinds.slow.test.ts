import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { normalise } from '../../../src/engine/rule.js';
import { range } from '../../../src/engine/shape.js';
import { cycleOf } from '../../../src/find/objects/cycle.js';
import { Runner } from '../../../src/find/objects/runner.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { column, parseCsv } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';
import { gridFrom } from '../hunt/grids.js';

test.each([3, 4])('finds five different guns in %iD', async (d) => {
  const { brane, read } = quickWorkshop();
  await brane(`discover d=${d} kind=gun finds=5 out=guns`);
  const guns = parseCsv(read('guns/census.csv'));
  expect(new Set(column(guns, 'rule')).size).toBe(5);
  for (const { file, period } of guns) {
    const { stdout } = await brane(`identify pattern=guns/${file}`);
    expect(JSON.parse(stdout).emitter).toMatchObject({ kind: 'gun', period });
  }
});

test.each([
  ['d=3 kind=oscillator period=3', { kind: 'oscillator', period: 3 }],
  ['d=4 kind=spaceship speed=c/2 birth=11-12', { kind: 'spaceship' }],
  ['d=2 kind=bug range=3', { kind: 'spaceship' }],
  ['d=4 kind=rake birth=8', { emitter: { kind: 'rake' } }],
  ['d=4 kind=puffer birth=12', { emitter: { kind: 'puffer' } }],
  ['d=3 kind=replicator', { growth: 'irregular' }],
])('%s finds what identify calls so', async (args, verdict) => {
  const { brane, read } = quickWorkshop();
  await brane(`discover ${args} finds=1 threads=1`);
  const [{ file, period, displacement }] = parseCsv(read('discover/census.csv'));
  const { stdout } = await brane(`identify pattern=discover/${file} steps=300`);
  expect(JSON.parse(stdout)).toMatchObject(verdict);
  if (args.includes('speed')) expect(2 * parseInt(displacement)).toBe(period);
});

test('a replicator is found once, and not again as a pair of itself', async () => {
  const { brane, read } = quickWorkshop();
  await brane('discover kind=replicator d=2 finds=8 tries=100000');
  expect(column(parseCsv(read('discover/census.csv')), 'cells')).toEqual([2, 6, 4]);
});

test('the ranges for a shape hold every rule in which it works, each once', async () => {
  const { brane, read, write } = quickWorkshop();
  // With four neighbours there are few enough rules to run each. None with B0 or B1 can repeat.
  const shape = 'x = 3, y = 3, rule = B3/S23V\n2o$2bo$bo!';
  write('v.rle', shape);
  await brane('discover pattern=v.rle kind=oscillator threads=1 out=v');
  const ranges = parseCsv(read('v/census.csv')).map(({ rule, maxRule }) =>
    [rule, maxRule].map((text) => resolveRule({ rule: text, d: 2 }).rule),
  );
  const bitsOf = ({ survive, birth }) =>
    [survive, birth]
      .flatMap((counts, i) =>
        counts.flatMap(([low, high]) => range(high - low + 1).map((n) => 2 ** (5 * i + low + n))),
      )
      .reduce((a, b) => a + b, 0);
  const countsOf = (bits) =>
    normalise(
      range(5)
        .filter((n) => (bits >> n) & 1)
        .map((n) => [n, n]),
    );
  const runner = new Runner(2);
  expect(ranges.length).toBeGreaterThan(0);
  for (const bits of range(1024).filter((each) => (each & 96) === 0)) {
    runner.use({
      neighbourhood: 'vonNeumann',
      states: 2,
      survive: countsOf(bits),
      birth: countsOf(bits >> 5),
    });
    const works = cycleOf(runner, gridFrom(shape), 60, 400)?.kind === 'oscillator';
    const holding = ranges.filter(
      ([least, most]) => (bitsOf(least) & ~bits) + (bits & ~bitsOf(most)) === 0,
    );
    expect(holding.length, String(bits)).toBe(+works);
  }
});

test('the rules for a bug’s shape are intervals, and its own is among them', async () => {
  const { brane, read } = quickWorkshop();
  await brane('discover pattern=bug-3d-r2-c2-124 kind=bug period=2 limit=160');
  const rules = column(parseCsv(read('discover/census.csv')), 'rule');
  expect(rules).toContain('R2,C0,M1,S33..56,B31..40,NM');
  for (const rule of rules) expect(rule).toMatch(/^R2,C0,M1,S\d+\.\.\d+,B\d+\.\.\d+,NM$/);
});

test('swimmers are found, shared out and identified as any other find', async () => {
  const { brane, read } = quickWorkshop();
  const quest = 'discover d=2 kind=swimmer tries=2';
  await brane(`${quest} out=whole`);
  for (const i of [1, 2]) await brane(`${quest} shard=${i}/2 out=shares`);
  await brane('merge shares out=joined');
  expect(read('joined/census.csv')).toBe(read('whole/census.csv'));
  const [{ file, mass }] = parseCsv(read('joined/census.csv'));
  const verdict = JSON.parse((await brane(`identify pattern=joined/${file}`)).stdout);
  expect([verdict.kind, Math.round((10 * verdict.mass) / mass)]).toEqual(['swims', 10]);
  expect((await brane(`${quest} out=joined`)).stderr).toMatch(/going on from the \d finds? in/);
}, 120_000);

test('it soon says that a gun in the plane is unlikely', async () => {
  const { child, ended } = quickWorkshop().start('discover d=2 kind=gun threads=1');
  await new Promise((resolve) => {
    child.stderr.on('data', (data) => /a find is unlikely/.test(data) && resolve());
  });
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
});

const filesIn = ({ path, read }, folder) =>
  readdirSync(path(folder))
    .filter((name) => name[0] !== '.')
    .map((name) => [name, read(`${folder}/${name}`)]);

test('the finds are the same on any threads, in shares, and when it goes on', async () => {
  const shop = quickWorkshop();
  const search = 'discover d=3 kind=oscillator seed=5';
  await shop.brane(`${search} finds=12 threads=1 out=one`);
  for (const i of [1, 2]) await shop.brane(`${search} finds=12 threads=${i} shard=${i}/2 out=s`);
  await shop.brane('merge s out=merged');
  await shop.brane(`${search} finds=5 threads=1 out=more`);
  const { stderr } = await shop.brane(`${search} finds=12 threads=1 out=more`);
  expect(stderr).toMatch(/going on from the 5 finds/);
  expect(filesIn(shop, 'one')).toHaveLength(14);
  expect(filesIn(shop, 'merged')).toEqual(filesIn(shop, 'one'));
  expect(filesIn(shop, 'more')).toEqual(filesIn(shop, 'one'));
});
