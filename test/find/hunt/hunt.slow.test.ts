import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sameShape } from '../../../src/engine/cells/list.js';
import { transformed } from '../../../src/engine/cells/symmetry.js';
import { runTrial } from '../../../src/find/hunt/trial.js';
import { readPattern } from '../../../src/patterns/read.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { column, fixture, KNOWN, parseCsv, until, workshop } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';
import { gridOf, verdictOf } from './grids.js';

/** Every file but the hidden ones. */
const filesIn = (shop, folder) =>
  Object.fromEntries(
    readdirSync(shop.path(folder), { recursive: true })
      .filter((name) => name[0] !== '.' && statSync(shop.path(folder, name)).isFile())
      .map((name) => [name, shop.read(join(folder, name))]),
  );

/** A workshop whose `run` gives the messages. */
function quickShop() {
  const shop = quickWorkshop();
  return { ...shop, run: async (args) => (await shop.brane(args)).stderr };
}

const QUICK = 'hunt rule=5766 trial=off threads=1';

test('finds Bays’ glider in 4555, and its file says how to find it again', () => {
  const { brane, read } = workshop();
  brane('hunt rule=4555 soups=4000 edges=open out=h');
  expect(parseCsv(read('h/rules.csv'))).toMatchObject([
    { bounded: 'yes', evidence: expect.stringContaining('n=96') },
  ]);
  const ship = parseCsv(read('h/census.csv')).find(({ kind }) => kind === 'spaceship');
  expect(ship).toMatchObject({ period: 4, displacement: '1 1 0', cells: 10, name: 'glider' });
  expect(JSON.parse(brane(`identify pattern=h/${ship.file}`).stdout)).toMatchObject({
    code: ship.code,
    displacement: [1, 1, 0],
  });
  brane(`${/brane (hunt d=.*)/.exec(read(`h/${ship.file}`))[1]} trial=off out=again`);
  expect(read(`again/${ship.file}`)).toBe(read(`h/${ship.file}`));
});

test('the 4D glider arises from asymmetric soups in a 4x3x2x2 box', async () => {
  const { run, read } = quickShop();
  await run('hunt rule=S9-11/B10 box=4x3x2x2 soups=30000 trial=off out=h');
  const ships = parseCsv(read('h/census.csv')).filter(({ kind }) => kind === 'spaceship');
  expect(ships).toMatchObject([{ displacement: '1 1 0 0', period: 4, sym: 'none' }]);
});

test('keeps the soups that explode, the longest-lived, and those that grow linearly', async () => {
  const { run, read } = quickShop();
  await run('hunt d=2 rule=B2/S box=3 soups=200 limit=300 out=h');
  const [totals] = parseCsv(read('h/rules.csv'));
  expect(totals.bounded).toBe('no');
  const odd = parseCsv(read('h/soups.csv'));
  expect(odd.filter(({ why }) => why === 'exploded')).toHaveLength(5);
  const identify = (file) => {
    const pattern = readPattern(read(`h/${file}`), file);
    return verdictOf(gridOf(pattern), resolveRule({}, pattern).rule, { steps: 500 });
  };
  expect(identify(odd.at(-1).file).kind).toBe('grows');
  expect(identify(odd[0].file).lifespan).toBe(odd[0].generation);
  await run('hunt d=1 rule=B1/S12 soups=3 trial=off out=line');
  expect(parseCsv(read('line/rules.csv'))).toMatchObject([{ exploded: 3, linear: 3 }]);
  const [linear] = parseCsv(read('line/census.csv'));
  expect(linear).toMatchObject({ kind: 'linear', code: expect.stringMatching(/^yl\d+_\d+$/) });
  expect(identify(`../line/${linear.file}`).growth).toBe('linear');
});

test.each([
  'rule=S9-11/B10 sym=mirror soups=1001 trial=off',
  'd=3 survive=4 birth=4-5 sspan=2 bspan=1 soups=100',
])('%s gives one result on any threads and shards', async (args) => {
  const shop = quickShop();
  await shop.run(`hunt ${args} threads=1 out=one`);
  for (const i of [1, 2]) await shop.run(`hunt ${args} threads=${i} shard=${i}/2 out=s${i}`);
  await shop.run('merge s2/share-2-of-2.json s1/census.csv out=merged');
  expect(filesIn(shop, 'merged')).toEqual(filesIn(shop, 'one'));
  const tried = [1, 2].flatMap((i) =>
    Object.keys(JSON.parse(shop.read(`s${i}/share-${i}-of-2.json`)).share.results.trials),
  );
  expect(tried).toHaveLength(args.startsWith('rule') ? 0 : 4);
});

test('a hunt goes on with more soups, and a shorter one takes nothing away', async () => {
  const shop = quickShop();
  await shop.run(`${QUICK} soups=900 out=whole`);
  await shop.run(`${QUICK} soups=200 out=h`);
  expect(await shop.run(`${QUICK} soups=900 out=h`)).toMatch(/going on from the 200 soups/);
  await shop.run(`${QUICK} soups=10 out=h`);
  expect(filesIn(shop, 'h')).toEqual(filesIn(shop, 'whole'));
  expect(await shop.run(`${QUICK} soups=10 box=5 out=h`)).toMatch(/now h.earlier-1\.json/);
  await shop.run('merge h/earlier-1.json out=back');
  expect(filesIn(shop, 'back')).toEqual(filesIn(shop, 'whole'));
});

test('merge adds up seeds and symmetries, and counts no soup twice', async () => {
  const { run, read, rejects } = quickShop();
  await run(`${QUICK} soups=300 out=a`);
  await run(`${QUICK} soups=100 out=short`);
  await run(`${QUICK} soups=200 seed=2 out=b`);
  await run(`${QUICK} soups=50 sym=mirror out=c`);
  await run('merge a b out=ab');
  expect(await run('merge short ab b c out=all')).toMatch(/300 soups in common/);
  expect(parseCsv(read('all/rules.csv'))).toMatchObject([
    { sym: 'none', soups: 500, seeds: '2 42', bounded: 'untested' },
    { sym: 'mirror', soups: 50 },
  ]);
  const cubes = (folder) =>
    parseCsv(read(`${folder}/census.csv`)).filter(({ code }) => code === 'xs8_33-33');
  expect(cubes('all')[0].count).toBe(cubes('a')[0].count + cubes('b')[0].count);
  expect(column(cubes('all'), 'file')).toEqual([cubes('a')[0].file, cubes('a')[0].file]);
  await rejects(['merge', 'a', fixture('saved/census.json')], /other settings.*box= differs/);
});

test('shares that stopped at different soups do not merge until they are even', async () => {
  const { run, read, rejects } = quickShop();
  await run(`${QUICK} soups=41 shard=1/2`);
  await run(`${QUICK} soups=20 shard=2/2`);
  await rejects('merge hunt', /share 2\/2 .* run it again with soups=41/);
  await run(`${QUICK} soups=41 shard=2/2`);
  await run('merge hunt');
  expect(parseCsv(read('hunt/rules.csv'))).toMatchObject([{ soups: 41 }]);
});

test('moves aside what the user wrote, and notes an idle option', async () => {
  const { run, read, write, path } = quickShop();
  mkdirSync(path('hunt'));
  write('hunt/rules.csv', 'mine');
  write('hunt/census.json', '{}');
  expect(await run(`${QUICK} soups=100 survive=4`)).toMatch(/survive= has no effect beside/);
  expect([read('hunt/rules.csv.bak'), read('hunt/census.json.bak')]).toEqual(['mine', '{}']);
  const { file } = parseCsv(read('hunt/census.csv'))[0];
  appendFileSync(path('hunt', file), 'my note');
  await run(`${QUICK} soups=200`);
  expect(read(`hunt/${file}.bak`)).toMatch(/my note$/);
  expect(readdirSync(path('hunt')).filter((name) => name.includes('.bak'))).toHaveLength(3);
});

test('keeps what it has found when interrupted, and merge knows', async () => {
  const { start, read, rejects, path } = workshop();
  const { child, ended } = start(`${QUICK} soups=1000000000 shard=1/1 out=h`);
  await until(() => existsSync(path('h/census.csv'))).toBe(true);
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(read(`h/${parseCsv(read('h/census.csv'))[0].file}`)).toContain('rule = S5-7/B6');
  await rejects('merge h', /share 1\/1 was interrupted/);
});

test('hears a signal in the middle of a soup that would take for ever', async () => {
  const { start, path } = workshop();
  const { child, ended } = start('hunt d=3 rule=S4/B2 limit=1e12 steps=1e9 threads=1 out=h');
  await until(() => existsSync(path('h'))).toBe(true);
  await new Promise((resolve) => setTimeout(resolve, 500));
  child.kill('SIGTERM');
  expect((await ended).status).toBe(143);
});

test.each([
  ['hunt d=3 box=4x3x2x2', /has 4 sides, but d=3/],
  ['hunt box=4x3x2x2 sym=full', /needs equal sides/],
  ['hunt box=1', /use box=2 or more/],
  ['hunt box=90x90x2', /shorten a side/],
  ['hunt edges=wrap', /edges=wrap: expected open/],
  ['identify pattern=glider edges=dead', /edges=dead: expected open/],
])('refuses %s', (args, message) => workshop().rejects(args, message));

test('a hunt share of format 1 still merges, and gets its codes and its trial', () => {
  const { brane, read } = workshop();
  brane(['merge', fixture('saved/share-1-of-1.json')]);
  expect(parseCsv(read('hunt/rules.csv'))).toMatchObject([
    { rule: 'S5-7/B6', soups: 30, bounded: 'yes' },
  ]);
  const [cube] = parseCsv(read('hunt/census.csv'));
  expect(cube).toMatchObject({ code: 'xs8_33-33', count: 1, soup: 18 });
  expect(read(`hunt/${cube.file}`)).toContain('Still life in S5-7/B6');
});

test('a record and shares of format 2 still merge', () => {
  const { brane, read } = workshop();
  const saved = ['census', 'share-1-of-2', 'share-2-of-2'];
  brane(['merge', ...saved.map((name) => fixture(`saved/${name}.json`))]);
  expect(parseCsv(read('hunt/rules.csv'))).toMatchObject([
    { rule: 'S5-7/B6', soups: 100, seeds: '7 42', bounded: 'yes' },
  ]);
  expect(parseCsv(read('hunt/soups.csv'))).toHaveLength(5);
});

test('a soup of the census is opened by its number, and its ship has its catalogue name', async () => {
  const { run, brane, read, write, rejects } = quickShop();
  const options = 'rule=S11-12/B11-13 sym=mirror';
  await run(`hunt ${options} soups=344 trial=off threads=1 out=h`);
  const { soup, code } = parseCsv(read('h/census.csv')).find(({ name }) => name === '4d-c2');
  const { stdout } = await brane(`hunt out=h soup=${soup}`);
  expect((await brane(`hunt ${options} soup=${soup}`)).stdout).toBe(stdout);
  write('soup.rle', stdout);
  const { ash } = JSON.parse((await brane('identify pattern=soup.rle')).stdout);
  expect(column(ash, 'code')).toContain(code);
  await rejects('hunt out=h soup=1 seed=3', /no soups of that/);
  await rejects('hunt soup=1', /soup= needs a hunt/);
});

test.each([
  ['mirror1', [true, false, false], false],
  ['mirror3', [true, true, true], false],
  ['full2', [true, true, false], true],
])('sym=%s has just its own symmetries', async (sym, mirrors, swaps) => {
  const { stdout } = await quickShop().brane(`hunt rule=4555 box=8 dens=0.5 sym=${sym} soup=3`);
  const grid = gridOf(readPattern(stdout, 'soup'));
  const keeps = (order, flipped) =>
    sameShape(grid, transformed(grid, { order, flips: order.map((axis) => axis === flipped) }));
  expect([0, 1, 2].map((axis) => keeps([0, 1, 2], axis))).toEqual(mirrors);
  expect([keeps([1, 0, 2]), keeps([0, 2, 1])]).toEqual([swaps, false]);
});

test('a sweep keeps its rare oscillators apart from its ships', async () => {
  const { run, read } = quickShop();
  await run(
    'hunt d=2 survive=2 birth=3 sspan=2 bspan=1 sym=mirror box=10 soups=300 trial=off threads=1',
  );
  const rare = parseCsv(read('hunt/oscillators.csv'));
  expect(column(rare, 'name')).toContain('pentadecathlon');
  expect(column(rare, 'name')).not.toContain('blinker');
  expect(read(`hunt/${rare[0].file}`)).toContain(`From soup ${rare[0].soup},`);
  expect(column(parseCsv(read('hunt/census.csv')), 'kind')).not.toContain('oscillator');
});

test('notes that Conway’s rule is hunted in 4D, and that a short hunt says little', async () => {
  const messages = await quickShop().run('hunt rule=b3s23 soups=2 trial=off threads=1');
  expect(messages).toMatch(/note: .*in 4D unless you add d=2/);
  expect(messages).toMatch(/note: 2 soups may be too few to expect a ship/);
});

test.each([
  ['life', 'yes', /^n=384: died down by generation \d+ at 13 densities from 0.1 to 0.9$/],
  ['4555', 'yes', /^n=96/],
  ['5766', 'yes', /^n=96/],
  ['S9-11/B10', 'yes', /^n=48/],
  ...Object.keys(KNOWN.bounded.wild).map((rule) => [rule, 'no', /dens=.*still active/]),
  ['B3/S012345678', 'no', /spread to/, 2],
  ['S4/B4', 'no', /still active/, 5],
  ['B3678/S34678', 'untested', /too few to tell/, 2],
  ['S4/B4', 'untested', /no large grid/, 12],
])('the trial of %s says %s', (text, bounded, evidence, rank = undefined) => {
  const { rule, d } = resolveRule({ rule: text, d: rank });
  expect(runTrial(rule, d)).toEqual({ bounded, evidence: expect.stringMatching(evidence) });
});
