import { expect, test } from 'vitest';
import { optionsFrom } from '../../src/options/run.js';
import { readPattern } from '../../src/patterns/read.js';
import { writeRle } from '../../src/patterns/write.js';
import { configOf } from '../../src/pipeline/world/config.js';
import { findCycle } from '../../src/pipeline/world/cycle.js';
import { Simulation } from '../../src/pipeline/world/simulation.js';
import { KNOWN, column, parseCsv } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { rows, brane, attempt, rejects, write, read } = quickWorkshop();

const start = (options, text) =>
  new Simulation(configOf(optionsFrom(options), text && readPattern(text, 'file'), 1e9));

function cellsOf({ stepper }) {
  const cells = [];
  stepper.forEach((point, state) => cells.push(`${point}:${state}`));
  return cells.join(' ');
}

async function advanced(simulation, steps) {
  for (let i = 0; i < steps; i++) await simulation.step();
  return simulation;
}

test.each(KNOWN.openSpace)(
  '$body settles at $population cells',
  async ({ body, lifespan, population }) => {
    const found = await rows(`run pattern=- warmup=${lifespan} steps=0`, {
      input: `${body}\n`,
    });
    expect(found).toEqual([{ generation: lifespan, population, visible: population }]);
  },
);

test.each([
  [{ n: 9 }],
  [{ d: 3, n: [7, 8, 9], init: 'noise', sym: 'mirror' }],
  [{ d: 5, n: 8, init: 'ball', radius: 2, sym: 'full', dens: 0.4 }],
  [{ rule: 'crystal' }],
  [{ d: 3, sym: 'mirror', at: [2, 3, 4] }, 'bo$2bo$3o!'],
  [{}, '#CXRLE Pos=-5,2\nx = 3, y = 1, rule = B3/S23:P12,12\n3o!'],
])('%j starts as it would on the grid', (options, text) => {
  const [open, grid] = [
    start({ ...options, edges: 'open' }, text),
    start({ edges: 'wrap', ...options }, text),
  ];
  expect(cellsOf(open)).not.toBe('');
  expect([cellsOf(open), open.config.view]).toEqual([cellsOf(grid), grid.config.view]);
});

test.each([
  { d: 1, n: 9, rule: 'S0/B1' },
  { d: 3, n: 5, rule: 'S0-6/B1,3/C3V', init: 'cell' },
  { n: 4, dens: 0.3 },
  { d: 7, n: 3, rule: 'S0/B1V', init: 'cell' },
])('a save of %j goes on exactly', async (options) => {
  const straight = await advanced(start({ ...options, edges: 'open' }), 5);
  const resumed = start({}, writeRle(straight.snapshot()));
  await Promise.all([advanced(straight, 2), advanced(resumed, 2)]);
  expect(cellsOf(straight)).toContain('-');
  expect(writeRle(resumed.snapshot())).toBe(writeRle(straight.snapshot()));
});

test('a save from open space can be put on a grid', async () => {
  const far = await advanced(start({ edges: 'open' }, 'bo$2bo$3o!'), 400);
  expect(start({ edges: 'wrap' }, writeRle(far.snapshot())).config.placed.corner).toEqual([15, 15]);
});

test('a file too wide for any grid loads, and is saved whole', async () => {
  write(
    'wide.lif',
    '#Life 1.06\n0 0\n1 0\n2 0\n900000000 -70000000\n900000001 -70000000\n900000002 -70000000\n',
  );
  expect(
    column(await rows('run pattern=wide.lif edges=open steps=2 save=wide.rle'), 'population'),
  ).toEqual([6, 6, 6]);
  expect(read('wide.rle')).toMatch(/\n900000000b3o70000000\$3o!\n$/);
  expect((await rows('run pattern=wide.rle steps=1')).at(-1)).toMatchObject({
    generation: 3,
    population: 6,
  });
});

test('a cycle is found up to a shift in open space, and exactly on a grid', async () => {
  const cycleOf = (options) => findCycle(start(options, 'bo$2bo$3o!'), 200, async () => undefined);
  expect(await cycleOf({ edges: 'open' })).toEqual({ start: 0, period: 4, shift: [1, 1] });
  expect(await cycleOf({ n: 8 })).toEqual({ start: 0, period: 32, shift: [0, 0] });
  expect(await cycleOf({ edges: 'open', rule: 'S/B8' })).toEqual({
    start: 1,
    period: 1,
    shift: [0, 0],
  });
});

test('growth past the memory limit stops, and keeps the rows and the save', async () => {
  write(
    'small.cjs',
    "require('os').totalmem = () => 8e6; require('module').syncBuiltinESMExports();",
  );
  const { status, stdout, stderr } = attempt(
    'run d=4 rule=S/B1 init=cell edges=open steps=9999 every=1000 save=grown.rle',
    { env: { NODE_OPTIONS: '--require ./small.cjs' } },
  );
  const last = parseCsv(stdout).at(-1);
  expect(stderr).toMatch(
    new RegExp(
      `\nbrane: stopped at generation ${last.generation}: .*memory; use fewer steps=.*\n$`,
    ),
  );
  expect([status, last.generation > 2]).toEqual([1, true]);
  expect(await rows('run pattern=grown.rle steps=0')).toEqual([last]);
});

test.each([
  ['run edges=open rule=B0/S8', /B0 fills unbounded space/],
  ['run edges=open d=9', /covers more than the limit.*init=ball/],
  ['net edges=open', /needs a grid/],
])('%s is refused', (args, message) => rejects(args, message));

test.each([
  [{}, '3o!', 'open'],
  [{ rule: 'highlife', d: 2 }, '3o!', 'open'],
  [{ d: 3 }, '3o!', 'open'],
  [{ n: 20 }, '3o!', 'wrap'],
  [{ edges: 'wrap' }, '3o!', 'wrap'],
  [{ rule: 'B3/S23:P9,9' }, '3o!', 'dead'],
  [{}, 'x = 3, y = 1, rule = B3/S23:T12,12\n3o!', 'wrap'],
  [{}, 'x = 3, y = 1, rule = B03/S23\n3o!', 'wrap'],
])('with %j, %j gets edges=%s', (options, text, edges) => {
  expect(start(options, text).config.world.edges).toBe(edges);
});

test('cells with a rule are told of a torus that nobody asked for', async () => {
  write('cells.csv', 'x,y\n0,0\n1,0\n2,0\n');
  const noteOf = async (words) => (await brane(`run steps=0 ${words}`)).stderr;
  expect(await noteOf('pattern=cells.csv rule=life')).toMatch(/wraps round n=32.*edges=open/);
  expect(await noteOf('pattern=glider rule=S2/B0')).toMatch(/wraps round n=32.*give n=/);
  expect(await noteOf('pattern=cells.csv rule=life n=32')).not.toContain('note');
});
