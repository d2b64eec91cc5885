import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import * as library from '../../dist/index.js';
import { ENV, KNOWN, ROOT, readImage, workshop } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { InputError, Universe } = library;
const GLIDER = 'bo$2bo$3o!';
const pointsOf = (universe) => Array.from(universe.cells(), ({ point }) => point.join()).join(' ');

test('the library exports little, gives the command’s pixels, and throws on bad options', async () => {
  expect(Object.keys(library).sort()).toEqual([
    'InputError',
    'Universe',
    'frames',
    'load',
    'render',
    'save',
  ]);
  const { brane, path } = quickWorkshop();
  await brane('n=9x8x7x6 steps=2 px=50x40 label=on out=a.ppm');
  const all = [];
  for await (const frame of library.frames({
    n: [9, 8, 7, 6],
    steps: 2,
    px: [50, 40],
    label: true,
  }))
    all.push(frame);
  expect([all.length, Buffer.from(all[2].rgb)]).toEqual([3, readImage(path('a.ppm')).rgb]);
  const { value } = await library.frames({ n: 4, steps: 0, px: 20, bg: 'none' }).next();
  expect([value.rgba.length, value.rgba[3], all[0].rgba]).toEqual([1600, 0, undefined]);
  await expect(library.frames({ preset: 'no-such' }).next()).rejects.toThrow(/built-in scene/);
  await expect(library.render({ k: 9 })).rejects.toThrow(InputError);
  await expect(library.frames({ step: 1 }).next()).rejects.toThrow(/did you mean steps/);
});

test('a row of cells that could be a name is read as cells', () => {
  expect(Universe.read('xx.x').population).toBe(3);
});

test('the examples in docs/library.md print what they say', () => {
  const { dir, path, write } = workshop();
  const page = fs.readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
  const program = Array.from(page.matchAll(/```js\n([^]*?)```/g), (match) => match[1]).join('');
  fs.mkdirSync(path('node_modules'));
  fs.symlinkSync(ROOT, path('node_modules/brane-of-life'));
  write('examples.mjs', program);
  const { stdout, stderr } = spawnSync(process.execPath, ['examples.mjs'], {
    cwd: dir,
    env: ENV,
    encoding: 'utf8',
  });
  const promised = Array.from(
    program.matchAll(/^(?:console\.log.* )?\/\/ (.*\n)/gm),
    (match) => match[1],
  );
  expect([stderr, stdout]).toEqual(['', promised.join('')]);
  expect(fs.existsSync(path('loop.gif'))).toBe(true);
});

test('the core bundles for a browser, and runs with nothing of Node and no shared memory', async () => {
  const [bundle] = buildSync({
    entryPoints: [join(ROOT, 'dist/core.js')],
    ...{ bundle: true, platform: 'browser', globalName: 'core', write: false },
  }).outputFiles;
  const script = `(async () => {
    const universe = new core.Universe({ n: 8 }).step(3);
    const { rgba } = await universe.picture({ px: 32, light: 'soft' });
    const { kind } = core.Universe.read(Uint8Array.of(51, 111, 33)).identify();
    return JSON.stringify([universe.write(), [...rgba], kind]);
  })()`;
  const page = { TextDecoder, TextEncoder, performance, SharedArrayBuffer: undefined };
  const there = await runInNewContext(`${bundle.text}; ${script}`, page);
  expect(there).toBe(await runInNewContext(script, { core: library }));
});

test.each(KNOWN.runs.slice(0, 3))(
  'a universe with $args is the original’s',
  ({ args, generation, population, visible }) => {
    const universe = new Universe(
      Object.fromEntries(
        args
          .split(' ')
          .filter(Boolean)
          .map((word) => word.split('=')),
      ),
    );
    const found = generation.map((each) => {
      const { states } = universe.step(each - universe.generation).slice();
      return [universe.population, states.filter((state) => state === 1).length];
    });
    expect(found).toEqual(population.map((count, i) => [count, visible[i]]));
  },
);

test.each([
  [{ n: 8 }, { label: true, color: 'cause' }],
  [
    { d: 3, n: 9, init: 'ball', radius: 3, dens: 0.4 },
    { light: 'soft', cut: 'octant' },
  ],
  [{ d: 3, n: 6, edges: 'dead' }, { light: 'soft', k: 2, turn: 30, slice: 2 }, { init: 'noise' }],
])('the picture of %j with %j is the command’s', async (world, picture, start = {}) => {
  const options = { ...picture, px: 96 };
  const { rgba } = await new Universe({ ...world, ...start }).step(2).picture(options);
  const { value } = await library
    .frames({ ...world, ...start, ...options, warmup: 2, steps: 0 })
    .next();
  expect(Buffer.from(rgba.filter((_, i) => i % 4 < 3)).equals(value.rgb)).toBe(true);
});

test('a pattern is placed in a later phase, turned, mirrored and moved', () => {
  const space = () => Universe.empty({ d: 3, rule: 'life', edges: 'open' });
  expect(pointsOf(space().place('2o$o$o!', { axes: 'zx', mirror: 'x', at: [-5, 7, 0] }))).toBe(
    '-5,7,0 -4,7,0 -3,7,0 -3,7,1',
  );
  const plane = () => Universe.empty({ d: 2, edges: 'open' });
  const later = Universe.read(GLIDER).step(3);
  expect(plane().place(GLIDER, { phase: 3 }).write()).toBe(plane().place(later).write());
  const turned = plane().place(GLIDER, { axes: 'yx', mirror: 'x' });
  expect(turned.identify().displacement).toEqual([-1, 1]);
  expect(pointsOf(Universe.empty({ d: 2, n: 5 }).place('3o!', { at: [4, -1] }))).toBe(
    '0,4 1,4 4,4',
  );
});

test('a slice of open space is the box around its cells, with their states', () => {
  const universe = Universe.empty({ d: 3, rule: 'S/B2/C4', edges: 'open' });
  universe.set([-2, 5, 1], 1).set([0, 5, 2], 3).set([9, 6, 9], 1);
  expect(universe.slice({ axes: 'zx', slice: 5 })).toEqual({
    shape: [2, 3],
    corner: [1, -2],
    states: Uint8Array.of(1, 0, 0, 0, 0, 3),
  });
  expect(universe.slice({ k: 2, slice: -4 }).states).toHaveLength(0);
});

test.each([
  [(universe) => universe.set([5, 0], 1), /outside n=5/],
  [(universe) => universe.set([0, 0], 2), /state is 2; give a whole number from 0 to 1/],
  [(universe) => universe.get([0]), /list of 2 whole numbers/],
  [(universe) => universe.get([0.5, 0]), /list of 2 whole numbers/],
  [(universe) => universe.step(-1), /generations is -1/],
  [(universe) => universe.place('3o!', { at: [3, 0] }), /outside n=5/],
  [(universe) => universe.place('o/o!'), /3D pattern does not fit in 2D/],
  [(universe) => universe.place(GLIDER, { axes: 'xz' }), /name different axes from x,y/],
  [(universe) => universe.place(GLIDER, { spin: 1 }), /unknown option "spin"/],
  [(universe) => universe.place(GLIDER, { turn: 90 }), /name its plane/],
  [(universe) => universe.place(GLIDER, { turn: { xy: 30 } }), /multiple of 90/],
  [() => Universe.fromArray({ shape: [3, 3], states: [1] }), /a state for each cell/],
  [() => Universe.fromArray({ shape: [2], states: [0, 0.5] }), /state is 0.5/],
  [() => Universe.fromArray({ shape: [4], states: [0, 1, 1, 0] }, { n: 3 }), /outside n=3/],
  [(universe) => universe.slice({ k: 3 }), /more than d=2/],
  [(universe) => universe.write('rle3'), /needs d=3/],
  [(universe) => universe.write('png'), /give one of rle/],
  [() => new Universe({ steps: 3 }), /unknown option "steps"/],
  [() => new Universe({ pattern: 'glider' }), /Universe\.read/],
  [() => Universe.read('ships/mine.rle'), /looks like a name or a path/],
  [() => Universe.read('3o?!'), /the pattern: line 1/],
])('bad input %# is an InputError, and changes nothing', (act, message) => {
  const universe = Universe.empty({ d: 2, n: 5, edges: 'dead' });
  expect(() => act(universe)).toThrow(message);
  expect(() => act(universe)).toThrow(InputError);
  expect([universe.population, universe.get([-1, 0])]).toEqual([0, 0]);
});

test('a text that would be too long is refused with the limit', () => {
  const universe = Universe.read('o19999$19999bo!');
  expect(() => universe.write('cells')).toThrow(/would pass the limit of 256 MB/);
});

test('a built-in pattern is opened by its name', () => {
  expect(Universe.read('Gun-4D', { edges: 'open' }).step(16).population).toBe(192 + 336);
});

test.each([
  { d: 5, n: '3x4x5x3x4', rule: 'S9-30/B9-12/C4', dens: 0.1 },
  { d: 1, n: 70 },
  { d: 3, n: 12, rule: 'R3,T10/m0.2,s0.05' },
  { d: 2, n: 9, edges: 'open', dens: 0.4 },
])('the whole of %j goes to an array and back, and runs on alike', (options) => {
  const universe = new Universe(options).step(2);
  const array = universe.toArray();
  const copy = Universe.fromArray(array, { rule: universe.rule, edges: options.edges });
  expect(array.states.filter(Boolean).length).toBe([...universe.cells()].length);
  expect([...copy.step(2).cells()]).toEqual([...universe.step(2).cells()]);
  expect(universe.population).toBeGreaterThan(0);
});

test('a continuous universe holds values, and a creature swims the way that it is turned', () => {
  const creature = Universe.read(Universe.read('swimmer-3d').write());
  const space = Universe.empty({ d: 3, rule: creature.rule, edges: 'open' });
  expect([
    space.set([-40, 3, 0], 0.25).get([-40, 3, 0]),
    space.mass,
    space.set([-40, 3, 0], 0).mass,
  ]).toEqual([0.25, 0.25, 0]);
  expect(() => space.set([0, 0, 0], 1.5)).toThrow(/give a number from 0 to 1/);
  const headingOf = (universe) => {
    const centre = () =>
      [0, 1].map(
        (axis) =>
          [...universe.cells()].reduce((sum, { point, state }) => sum + point[axis] * state, 0) /
          universe.mass,
      );
    const [before, after] = [centre(), (universe.step(60), centre())];
    return (180 / Math.PI) * Math.atan2(after[1] - before[1], after[0] - before[0]);
  };
  space.place(creature, { turn: { xy: 35 } });
  expect(space.mass / creature.mass).toBeCloseTo(1, 1);
  expect(Math.abs(headingOf(space) - headingOf(creature) - 35)).toBeLessThan(3);
  expect(space.identify({ steps: 200 }).kind).toBe('swims');
});

test('load and save take what pattern= and save= do', async () => {
  const { path } = workshop();
  const start = (await library.load('pulsar', { n: 20 })).step();
  for (const name of ['a.rle.gz', 'a.npy', 'a.csv', 'a.mc']) {
    await library.save(start, path(name));
    const again = await library.load(path(name), { n: 20 });
    expect([pointsOf(again), again.notes.join().includes('rule')]).toEqual([
      pointsOf(start),
      /npy|csv/.test(name),
    ]);
  }
  await expect(library.save(start, path('a.gif'))).rejects.toThrow(InputError);
  await expect(library.load(path('none.rle'))).rejects.toThrow(/no such file/);
});

test('notes hold what arises while stepping', () => {
  const universe = Universe.read('2o!');
  expect([universe.notes, universe.step().notes]).toEqual([
    [],
    [expect.stringMatching(/^everything has died by generation 1/)],
  ]);
});
