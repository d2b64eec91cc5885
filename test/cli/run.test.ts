import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { range } from '../../src/engine/shape.js';
import { PRESETS } from '../../src/options/presets.js';
import { Universe } from '../../src/core.js';
import { ENV, KNOWN, MAIN, column, readImage } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { rows, brane, rejects, write, read, bytes, path } = quickWorkshop();

test.each(KNOWN.runs)(
  '$args gives the original’s universe',
  async ({ args, generation, population, visible }) => {
    const all = await rows(`run ${args} steps=${generation.at(-1)}`);
    expect(generation.map((g) => all[g])).toEqual(
      generation.map((g, i) => ({ generation: g, population: population[i], visible: visible[i] })),
    );
  },
);

test.each(Object.entries(KNOWN.flatGlider.populationByDimension))(
  'a flat glider in %sD grows as known',
  async (d, populations) => {
    expect(
      column(await rows(`run pattern=glider d=${d} n=17 steps=6`), 'population').slice(1),
    ).toEqual(populations);
  },
);

test.each(KNOWN.spaceships)(
  'the $name moves by its displacement, and is identified',
  async ({ rle, rule, d, period, displacement, cells }) => {
    write('ship.rle', `x = 0, y = 0, rule = ${rule}\n${rle}`);
    const start = displacement.map(() => 2);
    await brane(`run pattern=ship.rle n=20 at=${start} steps=${period} save=moved.rle`);
    await brane(
      `run pattern=ship.rle n=20 at=${displacement.map((x) => x + 2)} steps=0 save=placed.rle`,
    );
    const cellsIn = (name) => read(name).replace(/Gen=\d+|slice=.*/g, '');
    expect(cellsIn('moved.rle')).toBe(cellsIn('placed.rle'));
    expect(read('moved.rle')).toContain(`d=${d}`);
    expect(JSON.parse((await brane('identify pattern=ship.rle')).stdout)).toMatchObject({
      kind: 'spaceship',
      period,
      displacement,
      cells,
    });
  },
);

test.each([
  ['k=2 d=2', 'S2-3/B3', '0.0%'],
  ['k=2 d=4', 'S4/B4', '90.0%'],
  ['', 'S4/B4', '67.5%'],
  ['k=4 d=4 n=10', 'S4/B4', '0.0%'],
  ['k=1 d=3', 'S4/B4', '92.3%'],
  ['k=3 d=5 n=16', 'S16-37/B6-7', '89.3%'],
  ['d=4 rule=b2/s013v', 'S0-1,3/B2V', '25.0%'],
])('"%s" states its rule and invisible fraction, and lives', async (args, rule, fraction) => {
  const { stderr } = await brane(`run ${args} steps=100`);
  expect(stderr).toContain(`rule ${rule}, invisible fraction ${fraction}\n`);
  expect(stderr).not.toContain('warning');
});

test.each(['d=5 n=12', 'd=6 n=10', 'd=7 n=7', 'd=8 n=6'])(
  '%s is alive and steady with no other option',
  async (args) => {
    const late = await rows(`run ${args} warmup=60 steps=60`);
    const populations = column(late, 'population');
    expect(Math.min(...column(late, 'visible'))).toBeGreaterThan(0);
    for (const [i, population] of populations.slice(1).entries())
      expect(Math.abs(population / populations[i] - 1)).toBeLessThan(0.25);
  },
);

test.each([
  'd=1',
  ...[
    'life',
    'highlife',
    'brians-brain',
    'star-wars',
    '445',
    'amoeba',
    'clouds',
    'pyroclastic',
    'builder',
    'crystal',
  ].map((name) => `rule=${name}`),
])('%s is alive at the end of its run', async (args) => {
  expect((await rows(`run ${args} every=1000`)).at(-1).population).toBeGreaterThan(2);
});

test('every= keeps each Nth row and the last, counted after the warm-up', async () => {
  expect(column(await rows('run n=8 steps=10 every=4'), 'generation')).toEqual([0, 4, 8, 10]);
  expect(await rows('run n=8 warmup=3 steps=4 every=2')).toEqual(
    (await rows('run n=8 steps=7')).filter((row) => [3, 5, 7].includes(row.generation)),
  );
});

test('the three ways to write an option agree', async () => {
  const expected = (await brane('run n=9x8x7x6 steps=3 seed=-2.5')).stdout;
  expect((await brane('run --n 9x8x7x6 --steps=3 --seed -2.5')).stdout).toBe(expected);
  expect(expected).toMatch(/^generation,population,visible\n/);
});

test('the slices of any hidden axis add up to the population', async () => {
  for (const axes of ['xyz', 'wzy', 'xzw']) {
    const last = [];
    for (const slice of range(4))
      last.push((await rows(`run n=4 dens=0.06 axes=${axes} slice=${slice} steps=1`))[1]);
    expect(column(last, 'visible').reduce((a, b) => a + b)).toBe(last[0].population);
  }
});

test('cause=on adds columns that balance, and nothing is hidden when k = d', async () => {
  const found = await rows('run n=12 steps=6 cause=on');
  expect(Object.keys(found[0]).slice(3)).toEqual(['births', 'deaths', 'hidden_caused']);
  for (const [i, row] of found.slice(1).entries())
    expect(row.births - row.deaths).toBe(row.visible - found[i].visible);
  expect(found[6].hidden_caused).toBeGreaterThan(0);
  expect(new Set(column(await rows('run d=3 n=12 steps=6 cause=on'), 'hidden_caused'))).toEqual(
    new Set([0]),
  );
  expect((await brane('n=12 steps=6 color=cause px=32 out=c.png')).stderr).toMatch(
    /hidden cause: \d+\.\d% of \d+ visible changes, beside an invisible fraction of 67.5%/,
  );
});

test('options of a picture get a note, as do those of another start', async () => {
  const { stderr } = await brane(
    'run n=8 steps=0 light=soft turn=5 out=a.gif radius=2 k=2 threads=1',
  );
  expect(stderr.match(/^note: .*? no effect/gm)).toEqual([
    'note: radius= has no effect',
    'note: turn=, light= have no effect',
    'note: out=a.gif has no effect',
  ]);
});

test('a preset gives its universe, with no note on its picture', async () => {
  const name = 'gun';
  const { options } = PRESETS.get(name);
  const { stdout, stderr } = await brane(`run preset=${name} steps=3`);
  const plain = await brane(['run', ...options.split(' '), 'steps=3']);
  expect([stdout, stderr.includes('note')]).toEqual([plain.stdout, false]);
});

test('a code is a pattern, under a rule that it fits or that is given', async () => {
  expect(column(await rows('run pattern=xq4_153 steps=2'), 'population')).toEqual([5, 5, 5]);
  await rejects('run pattern=xs2_3', /a code holds no rule.*give rule=/);
  expect(column(await rows('run pattern=xs2_3 rule=B3/S12 steps=1'), 'population')).toEqual([2, 2]);
});

test('it warns of death and of an empty slice', async () => {
  expect((await brane('run rule=S/B80 n=8 steps=2')).stderr).toMatch(
    /warning: everything has died.*try/,
  );
  expect((await brane('run rule=/0 n=8 d=2 dens=0 steps=2')).stderr).not.toContain('warning');
  expect((await brane('wc=16 steps=2 px=32 out=e.png')).stderr).toMatch(
    /warning: the slice stayed empty.*slice=16/,
  );
});

test.each([
  'n=20',
  'n=33x9x5x7 edges=dead rule=S4-9/B4/C4',
  'd=2 n=300 rule=B2/S013V',
  'd=1 n=5000',
])('%s gives the same cells on any number of threads', async (args) => {
  const saved = [];
  for (const threads of [1, 2, 3])
    saved.push(
      (await brane(`run ${args} steps=900 every=300 threads=${threads} save=t.rle`)).stdout +
        read('t.rle'),
    );
  expect(new Set(saved).size).toBe(1);
});

test('it ends quietly when its reader does', () => {
  const script = 'set -o pipefail; "$0" "$1" run n=8 steps=1000000000 | head -2';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, process.execPath, MAIN], {
    encoding: 'utf8',
    env: ENV,
  });
  expect([status, stdout.split('\n').length, stderr.split('\n').length]).toEqual([0, 3, 2]);
});

const LENIA = 'd=2 n=24 rule=R5,T10/m0.2,s0.05';

test('a continuous rule has a column for its mass', async () => {
  const universe = new Universe({ d: 2, n: 24, rule: 'R5,T10/m0.2,s0.05' }).step(3);
  const values = universe.toArray().states;
  const { population, mass } = (await rows(`run ${LENIA} steps=3`))[3];
  expect(population).toBe(values.filter(Boolean).length);
  expect(mass).toBeCloseTo(
    [...values].reduce((a, b) => a + b),
    3,
  );
});

test('out=.csv holds the table in place of stdout, and out=- asks for both', async () => {
  const { stdout } = await brane('run n=8 steps=5 cause=on');
  expect([(await brane('run n=8 steps=5 cause=on out=a.csv')).stdout, read('a.csv')]).toEqual([
    '',
    stdout,
  ]);
  expect((await brane('run n=8 steps=5 cause=on out=b.CSV out=-')).stdout).toBe(stdout);
  await rejects('run out=a.csv save=a.csv', /both name a.csv/);
});

test.each([
  ['n=7x6x5x4 axes=wx rule=S9-30/B9-12', { n: '7x6x5x4', axes: 'wx', rule: 'S9-30/B9-12' }],
  [LENIA, { d: 2, n: 24, rule: 'R5,T10/m0.2,s0.05' }],
  ['pattern=xq4_153'],
])('out=.npy holds each kept slice of %s', async (args, options = undefined) => {
  const { stderr } = await brane(`run ${args} warmup=1 steps=9 every=4 out=a.npy`);
  const [, type, sides] = /'descr': '(.*?)', 'fortran_order': True, 'shape': \((.*),\)/.exec(
    read('a.npy'),
  );
  const [width, height, length] = sides.split(',').map(Number);
  const data = new (type === '<f4' ? Float32Array : Uint8Array)(
    new Uint8Array(bytes('a.npy').subarray(384)).buffer,
  );
  const [left, top] = /corner at (\S+)\)/.exec(stderr)?.[1].split(',').map(Number) ?? [0, 0];
  const universe = options ? new Universe(options) : Universe.read('xq4_153');
  const expected = [1, 5, 9, 10].flatMap((generation) => {
    const { shape, corner, states } = universe.step(generation - universe.generation).slice();
    const whole = new Array(width * height).fill(0);
    states.forEach(
      (state, i) =>
        (whole[
          corner[0] - left + (i % shape[0]) + width * (corner[1] - top + Math.floor(i / shape[0]))
        ] = state),
    );
    return whole;
  });
  expect([length, [...data], expected.some(Boolean)]).toEqual([4, expected, true]);
});

test('out=.png plots the population, and keeps a peak that is thinner than a pixel', async () => {
  // The R-pentomino peaks at 319 cells in generation 821, and ends on 116.
  await brane('run pattern=r-pentomino steps=20000 px=600x340 palette=f00 bg=000 out=a.png');
  const { width, height, rgb } = readImage(path('a.png'));
  const redIn = (x) =>
    range(height).filter(
      (y) => y > 60 && rgb[3 * (y * width + x)] > 90 + 2 * rgb[3 * (y * width + x) + 1],
    );
  const columns = range(width)
    .map(redIn)
    .filter(({ length }) => length > 0);
  const [peak, start, end] = [
    Math.min(...columns.flat()),
    Math.max(...columns.flat()),
    columns.at(-9)[0],
  ];
  expect((start - end) / (start - peak)).toBeCloseTo((116 - 5) / (319 - 5), 1);
  expect(String(bytes('a.png'))).toContain('brane options v3: pattern=r-pentomino');
});
