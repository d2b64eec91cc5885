import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fitsInMemory } from '../../../src/engine/choose.js';
import { FastStepper } from '../../../src/engine/fast/stepper.js';
import { draws } from '../../../src/engine/noise.js';
import { PlainStepper } from '../../../src/engine/plain.js';
import { CONWAY, intervalRule } from '../../../src/engine/rule.js';
import { forEachCell, range, sum, volume } from '../../../src/engine/shape.js';
import { candidateRules } from '../../../src/find/search/candidates.js';
import { measure, trialWorld } from '../../../src/find/search/measure.js';
import {
  finalEntry,
  finalTrials,
  leadersAmong,
  ranked,
  runHeat,
} from '../../../src/find/search/rounds.js';
import { machineMemory } from '../../../src/io/threads/pool.js';
import { optionsFrom } from '../../../src/options/run.js';
import { configOf } from '../../../src/pipeline/world/config.js';
import { Simulation } from '../../../src/pipeline/world/simulation.js';
import { countVisible } from '../../../src/slicer/view.js';
import {
  column,
  ENV,
  fixture,
  KNOWN,
  lacks,
  MAIN,
  parseCsv,
  readImage,
  ROOT,
  scatter,
  until,
} from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';

const SMALL = 'search d=4 n=8 steps=20 survive=3-4 birth=3-5 sspan=2 bspan=1 finalists=2';

test('the original’s leaderboard is reproduced to three decimals', async () => {
  const { brane, read } = quickWorkshop();
  const { args, rows } = KNOWN.search;
  await brane(`search ${args} out=a.csv ${rows.map(({ rule }) => `rule=${rule}`).join(' ')}`);
  const found = parseCsv(read('a.csv'));
  expect(found).toHaveLength(rows.length);
  for (const { rule, mean, peak } of rows) {
    const row = found.find((each) => each.rule === rule);
    expect([row.mean.toFixed(3), row.peak.toFixed(3)]).toEqual([mean.toFixed(3), peak.toFixed(3)]);
  }
});

test('4D covers the 1,500 rules, and the strobing ones score low', async () => {
  const { brane, read } = quickWorkshop();
  await brane('search d=4 out=a.csv');
  const rows = new Map(parseCsv(read('a.csv')).map((row) => [row.rule, row]));
  const intervals = (span) =>
    range(10).flatMap((i) =>
      range(span).map((extra) => (extra ? `${i + 3}-${i + 3 + extra}` : `${i + 3}`)),
    );
  expect(
    intervals(5).flatMap((survive) =>
      intervals(3).filter((birth) => rows.has(`S${survive}/B${birth}`)),
    ),
  ).toHaveLength(1500);
  expect(rows.get('S3-5/B3').flicker).toBeGreaterThan(0.5);
  expect(rows.get('S3-5/B3').score).toBeLessThan(rows.get('S4/B4').score);
  expect(rows.get('S9-15/B13').score).toBeGreaterThan(4 * rows.get('S4/B4').score);
});

test.each([[[16, 8, 6]], [[7, 6, 5]]])(
  'the measures on %j are as the docs define them',
  (shape) => {
    const world = { shape, edges: 'wrap', rule: intervalRule([4, 7], [5, 6]) };
    const [fast, plain] = [new FastStepper(world), new PlainStepper(world)];
    scatter({ seed: 3, density: 0.2 }, fast, plain);
    const states = range(25).map(() => {
      const alive = new Set();
      forEachCell(shape, (point) => plain.get(point) && alive.add(point.join()));
      plain.step();
      return alive;
    });
    const late = range(12).map((i) => 13 + i);
    const over = (times, count) => sum(times.map(count));
    const shared = (a, b) => [...a].filter((cell) => b.has(cell)).length;
    const moved = (cells, by) =>
      [...cells].map((cell) => cell.replace(/\d+$/, (z) => String((Number(z) + by) % shape[2])));
    const alive = over(late, (t) => states[t].size);
    const density = alive / 12 / volume(shape);
    const pairs = over(
      [18, 24],
      (t) => shared(moved(states[t], 1), states[t]) + shared(moved(states[t], 2), states[t]),
    );
    const stayed = over(late, (t) => shared(states[t], states[t - 1]));
    expect(measure(fast, 24)).toMatchObject({
      fate: 'lives',
      mean: expect.closeTo(over(range(25), (t) => states[t].size) / 25 / volume(shape), 9),
      turnover: expect.closeTo(
        (alive + over(late, (t) => states[t - 1].size) - 2 * stayed) / 12 / volume(shape),
        9,
      ),
      flicker: expect.closeTo(
        over(late, (t) => Math.abs(states[t].size - states[t - 1].size)) / alive,
        9,
      ),
      persistence: expect.closeTo((stayed / alive - density) / (1 - density), 9),
      clustering: expect.closeTo(
        (pairs / over([18, 24], (t) => 2 * states[t].size) - density) / (1 - density),
        9,
      ),
      renewal: expect.closeTo(1 - shared(states[24], states[12]) / states[24].size, 9),
    });
  },
);

test('a still life keeps its measures, and a pause while cells decay is not taken for one', async () => {
  const { brane, read } = quickWorkshop();
  for (const rule of ['S2-8/B8', 'S2-4/B3/C20']) {
    const trial = `d=2 n=12 dens=0.3 seed=1 steps=60 rule=${rule}`;
    const populations = column(parseCsv((await brane(`run ${trial}`)).stdout), 'population');
    await brane(`search ${trial} out=a.csv`);
    expect(parseCsv(read('a.csv'))[0]).toMatchObject({
      fate: 'lives',
      mean: expect.closeTo(sum(populations) / 61 / 144, 5),
      density: expect.closeTo(sum(populations.slice(31)) / 30 / 144, 5),
    });
  }
});

test.skipIf(lacks('parallel'))(
  'shards under GNU parallel merge into exactly the result of one run, on any threads',
  async () => {
    const [whole, split] = [quickWorkshop(), quickWorkshop()];
    await whole.brane(`${SMALL} threads=1 out=rules.md out=a.csv`);
    const parallel = spawnSync(
      'parallel',
      [
        '--will-cite',
        '-q',
        process.execPath,
        MAIN,
        ...SMALL.split(' '),
        'shard={}/3',
        ':::',
        '1',
        '2',
        '3',
      ],
      { cwd: split.dir, env: ENV },
    );
    expect(parallel.status).toBe(0);
    await split.brane([
      'merge',
      ...readdirSync(split.dir).reverse(),
      'threads=2',
      'out=rules.md',
      'out=a.csv',
    ]);
    for (const name of ['rules.md', 'a.csv', 'assets/rules-leaders.png', 'assets/rules-space.png'])
      expect(split.bytes(name).equals(whole.bytes(name))).toBe(true);
    expect(whole.read('rules.md')).toMatch(/`S2-3\/B3` \(Conway\).*lives and strobes/);
    expect(readImage(whole.path('assets/rules-leaders.png')).height).toBe(350);
  },
);

test('merge names a share that is missing, repeated, foreign or damaged', async () => {
  const { brane, rejects, read, write } = quickWorkshop();
  for (const i of [1, 2, 3]) await brane(`${SMALL} shard=${i}/3 out=${i}`);
  await brane(`${SMALL} shard=2/3 seed=1 out=other`);
  write('edited', read('2').replace('"mean":0', '"mean":1'));
  write('short', read('2').slice(0, 200));
  await rejects('merge 1 3', /share 2\/3 missing/);
  await rejects('merge 1 2 3 2', /share 2\/3 is repeated/);
  await rejects('merge other 1 3', /^other: share 2\/3 is from other settings/);
  await brane(`${SMALL} shard=2/3 seed=2 out=another`);
  await rejects('merge 1 3 other another', /^other: share 2\/3 is from other settings than 1/);
  await rejects('merge 1 edited 3', /edited: the share has changed/);
  await rejects('merge 1 short 3', /short: not a share/);
});

test('the shell need not expand a *', async () => {
  const { brane, spawned, read } = quickWorkshop();
  for (const i of [1, 2]) await brane(`${SMALL} shard=${i}/2 out=s(${i}).json`);
  spawned('merge s(*).json out=a.csv');
  expect(parseCsv(read('a.csv'))).toHaveLength(12);
});

test('a bare search moves the user’s files aside, and replaces its own', async () => {
  const { brane, read, write, path } = quickWorkshop();
  const search = 'search d=2 n=8 steps=4 survive=2 birth=3 sspan=1 bspan=1 finalists=1 threads=1';
  mkdirSync(path('assets'));
  write('rules.md', 'my rules');
  write('assets/rules-space.png', 'my picture');
  expect((await brane(search)).stderr).toMatch(/moved .*rules-space\.png\.bak[^]*rules\.md\.bak/);
  expect((await brane(`${search} seed=2`)).stderr).not.toContain('moved');
  expect([read('rules.md.bak'), read('assets/rules-space.png.bak')]).toEqual([
    'my rules',
    'my picture',
  ]);
  await brane(`${search} out=a(1)[2].md`);
  expect(read('a(1)[2].md')).toContain('](assets/a%281%29%5B2%5D-space.png)');
});

test('the largest n that it names is one that the final has room for', async () => {
  const error = await import(join(ROOT, 'dist/cli/commands/search.js'))
    .then(({ main }) => main({ n: 354 }))
    .catch(String);
  const largest = Number(/the largest that fits is n=(\d+)/.exec(error)[1]);
  const fits = (n) =>
    fitsInMemory(trialWorld(finalTrials({ d: 4, n })[0], CONWAY), machineMemory());
  expect([fits(largest), fits(largest + 1)]).toEqual([true, false]);
});

test('near-twins share a row', () => {
  const final = (birth, density, persistence, flicker = 0) => ({
    name: `B${birth} ${density}`,
    rule: intervalRule([4, 9], [birth, birth]),
    score: 0.1,
    measures: { density, persistence, flicker, clustering: 0.1, blank: 0 },
  });
  const finals = [
    final(1, 0.16, 0.5),
    final(1, 0.15, 0.1),
    final(1, 0.03, 0.5),
    final(5, 0.17, 0.45),
    final(6, 0.16, 0.9),
    final(7, 0.4, 0, 1),
  ];
  expect(
    leadersAmong(finals).map(({ name, twins }) => [name, ...twins.map((twin) => twin.name)]),
  ).toEqual([['B1 0.16', 'B1 0.15', 'B5 0.17'], ['B1 0.03'], ['B6 0.16']]);
});

test('a share never replaces a report, and a rule brings its dimension', async () => {
  const { brane, refuses, read } = quickWorkshop();
  await brane('search rule=4555 out=a.csv');
  refuses('search rule=4555 shard=1/2 out=a.csv', /exists and is not a share/);
  expect(parseCsv(read('a.csv'))).toMatchObject([{ rule: 'S4-5/B5', d: 3 }]);
});

test('a search share of format 1 still merges', async () => {
  const { brane, read } = quickWorkshop();
  await brane(['merge', fixture('saved/search-1-of-1.json'), 'out=a.csv']);
  expect(parseCsv(read('a.csv')).find(({ rule }) => rule === 'S4/B4').mean).toBeCloseTo(0.082, 3);
});

test('an interrupted search leaves rules.md as it was', async () => {
  const { start, write, read } = quickWorkshop();
  write('rules.md', 'earlier');
  const { child, ended } = start('search');
  let said = '';
  child.stderr.on('data', (data) => (said += data));
  await until(() => said).toContain('scoring');
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  expect(read('rules.md')).toBe('earlier');
});

test('the commands in rules.md show rules that are alive and do not strobe', () => {
  const commands = [
    ...readFileSync(join(ROOT, 'rules.md'), 'utf8').matchAll(/`brane (d=.*?)`/g),
  ].map((match) => match[1]);
  expect(commands.filter((command) => command.startsWith('d=4')).length).toBeGreaterThan(10);
  for (const command of commands) {
    const options = optionsFrom(
      Object.fromEntries(command.split(' ').map((word) => word.split('='))),
    );
    const simulation = new Simulation(configOf(options, undefined, 1e9));
    while (simulation.age < 199) simulation.stepHere();
    const late = range(41).map(() => {
      simulation.stepHere();
      return {
        population: simulation.stepper.population(),
        visible: countVisible(simulation.stepper, simulation.config.view),
      };
    });
    const swings = late.slice(1).map((row, i) => Math.abs(row.population / late[i].population - 1));
    expect(Math.min(...column(late, 'visible')), command).toBeGreaterThan(0);
    expect(sum(swings) / swings.length, command).toBeLessThan(0.2);
  }
});

test('the final’s seeds sow unrelated noise', () => {
  const seeded = finalTrials({ d: 4, n: 12, dens: 0.12, seed: 1234, steps: 45 }).map(({ seed }) =>
    Array.from(draws(seed, 0, 1, 8192), (draw) => draw < 0.12),
  );
  seeded.forEach((cells, i) => {
    const shared = cells.filter((isAlive, at) => isAlive && seeded[(i + 1) % 3][at]).length;
    expect(shared / cells.filter(Boolean).length).toBeCloseTo(0.12, 1);
  });
});

test('finalists that stop early change no leader, and no rank above the bar', () => {
  const trials = [1, 20, 300].map((seed) => ({ d: 3, n: 12, dens: 0.12, seed, steps: 60 }));
  const rules = candidateRules(3, {
    survive: [1, 8],
    birth: [3, 7],
    sspan: 3,
    bspan: 2,
    stride: 1,
  });
  const [all, cut] = [-1, 0.0005].map((bar) => runHeat({ trials, rules, bar }));
  expect(cut.flat().length).toBeLessThan(0.8 * all.flat().length);
  const shown = (heat) => {
    const finals = ranked(heat.map((runs, i) => finalEntry(rules[i], runs)));
    return [leadersAmong(finals), finals.filter(({ score }) => score > 0.0005)];
  };
  expect(shown(all)[0].length).toBeGreaterThan(1);
  expect(shown(cut)).toEqual(shown(all));
});

test('with no rank to keep, a finalist stops when its slice is empty, and no leader changes', () => {
  const trials = [1, 20, 300].map((seed) => ({ d: 4, n: 8, dens: 0.12, seed, steps: 60 }));
  const ranges = { survive: [3, 9], birth: [3, 12], sspan: 4, bspan: 2, stride: 1 };
  const rules = candidateRules(4, ranges);
  const [all, cut] = [-1, Infinity].map((bar) => runHeat({ trials, rules, bar }));
  const stopped = cut.filter(([run], i) => run.blank > 0 && run.mean < all[i][0].mean);
  expect(stopped.length).toBeGreaterThan(0);
  const shown = (heat) => leadersAmong(ranked(heat.map((runs, i) => finalEntry(rules[i], runs))));
  expect(shown(all).length).toBeGreaterThan(1);
  expect(shown(cut)).toEqual(shown(all));
});

test('a share under its usual name moves aside whatever is not the same search’s', async () => {
  const { brane, read, write } = quickWorkshop();
  write('search-1-of-2.json', 'mine');
  await brane(`${SMALL} shard=1/2`);
  const first = read('search-1-of-2.json');
  expect((await brane(`${SMALL} shard=1/2`)).stderr).not.toContain('moved');
  await brane(`${SMALL} shard=1/2 seed=9`);
  expect(['bak', 'bak2'].map((end) => read(`search-1-of-2.json.${end}`))).toEqual(['mine', first]);
});
