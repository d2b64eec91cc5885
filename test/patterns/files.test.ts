import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../dist/engine/error.js';
import { FastStepper } from '../../dist/engine/fast/stepper.js';
import { formatRule } from '../../dist/engine/rule.js';
import { range } from '../../dist/engine/shape.js';
import { SAVE_FORMATS } from '../../dist/patterns/formats.js';
import { readPattern } from '../../dist/patterns/read.js';
import { checkSave } from '../../dist/io/save.js';
import { optionsFrom } from '../../dist/options/run.js';
import { configOf } from '../../dist/pipeline/world/config.js';
import { Simulation } from '../../dist/pipeline/world/simulation.js';
import { check, column, fixture, lacks, ROOT, scatter, statesOf, worlds } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const EXPECTED = JSON.parse(readFileSync(fixture('patterns/expected.json'), 'utf8'));
const GUN = join(ROOT, 'assets/patterns/gosper-gun.rle');
const { brane, rows, rejects, write, read, dir } = quickWorkshop();

const config = (bytes, options = {}) =>
  configOf(optionsFrom(options), readPattern(Buffer.from(bytes), 'file'), 1e8);

function cellsOf(bytes) {
  const cells = [];
  readPattern(Buffer.from(bytes), 'file').forEachRun((start, length) => {
    for (let i = 0; i < length; i++) cells.push([start[0] + i, ...start.slice(1)].join());
  });
  return cells.join(' ');
}

function startOf(bytes, options) {
  const { world, view, placed, firstGeneration } = config(bytes, options);
  return [world, view, placed.corner, firstGeneration, cellsOf(bytes).split(' ').sort()];
}

/** A macrocell file of one cell, and then a square of each level, made of the square before. */
const tower = (top, children) =>
  ['[M2]\n*$', ...range(top - 3).map((i) => `${i + 4} ${children.replaceAll('#', i + 1)}`)].join(
    '\n',
  );

async function advanced(simulation, steps) {
  for (let i = 0; i < steps; i++) await simulation.step();
  return simulation;
}

test('a pattern comes from a file, or gzipped on stdin', async () => {
  const file = fixture('patterns/ship.rle3');
  const piped = await rows('run pattern=- steps=6', { input: gzipSync(readFileSync(file)) });
  expect(column(piped, 'population')).toEqual(EXPECTED['ship.rle3'].population);
  expect(await rows(['run', `pattern=${file}`, 'steps=6'])).toEqual(piped);
});

describe.each(Object.entries(EXPECTED))('%s', (name, { d, rule, population }) => {
  const bytes = readFileSync(fixture('patterns', name));

  test('gives its populations', async () => {
    const simulation = new Simulation(config(bytes));
    const { world, notes } = simulation.config;
    expect([world.shape.length, formatRule(world.rule), notes]).toEqual([d, rule, []]);
    for (const count of population) {
      expect(simulation.stepper.population()).toBe(count);
      await simulation.step();
    }
  });

  test('reads the same however an editor saved it', () => {
    const text = bytes.toString().replace('\uFEFF', '').replaceAll('\r', '');
    const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
    const forms = [
      text.replaceAll('\n', '\r'),
      text.replaceAll('\n', ' \t\r\n'),
      `\n\n${text}\n\n`,
      `\uFEFF${text}`,
      `\`\`\`text\n${text}\n\`\`\`\n`,
      utf16,
      Buffer.from(utf16).swap16(),
    ];
    for (const form of forms) expect(cellsOf(form)).toBe(cellsOf(bytes));
  });

  test('has a text that gives the same start, and holds no comment', () => {
    const secret = bytes.toString().replace(/^(#[CDNO] |!(?=\w)).*/gm, '$1ann@example.org');
    const text = readPattern(secret, 'file').toText();
    expect(text).not.toContain('ann@');
    for (const options of [{}, { n: 48 }])
      expect(startOf(text, options)).toEqual(startOf(secret, options));
  });

  test('when damaged, loads or is refused with a message', () => {
    const edit = fc.tuple(
      fc.nat(bytes.length),
      fc.nat(3),
      fc.string({ unit: fc.constantFrom(...'ob$/!%W#=,:-x.*O 0129\npA\0'), maxLength: 4 }),
    );
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (so, [at, cut, added]) => so.slice(0, at) + added + so.slice(at + cut),
        bytes.toString(),
      );
      try {
        return config(text).world.shape.length >= 1;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return !/undefined|NaN/.test(error.message);
      }
    });
    check(property, 60);
  });
});

test.each([
  ['a wrong size', 'x = 1, y = 1\n3o$o!', '0,0 1,0 2,0 0,1'],
  ['a count split over lines', 'x = 12, y = 1\n1\n0bo$o!', '10,0 0,1'],
  ['a comment in the body', 'x = 1, y = 2\no$\n#C o\no!', '0,0 0,1'],
  ['a banner of hashes', '####\n#\nx = 2, y = 1\n2o!', '0,0 1,0'],
  ['higher axes', 'o2%Wo%Uo2%Vo!', '0,0,0,0,0,0 0,0,0,2,0,0 0,0,0,0,1,0 0,0,0,0,0,2'],
  ['a block with no position', '#Life 1.05\n#P\n**', '0,0 1,0'],
  ['rows of small o', '.o\no.', '1,0 0,1'],
  ['a row that starts #O', '#O.\n..#', '0,0 1,0 2,1'],
  ['a row that starts #o', '#o.\n..o', '0,0 1,0 2,1'],
  ['spaces as dead cells', '#  #\n##', '0,0 3,0 0,1 1,1'],
  ['counts in dblife', '2k3h@!\n2.2O\n10.O', '0,0 1,0 8,1'],
  ['an offset called v', 'x = 1, y = 1, h = 4, v = 5\no!', '0,0'],
  ['two blocks in 3D', '#P 0 0 0\n*\n\n.*\n#P 0 1 3\n*', '0,0,0 1,0,1 0,1,3'],
  ['a block with a comma', '#P-4,-7\n*\n#P -2, -7\n*', '0,0 2,0'],
  ['fields after the rule', 'rule = S2,3/B3, name = a b, x = 2, y = 1\n2o!', '0,0 1,0'],
  ['one cell in a vast square', tower(90, '0 0 0 #').replace('*$', '*.*$'), '0,0 2,0'],
  ['rows under a comment', '#C Two cells\n*.*', '0,0 2,0'],
])('%s is read', (_, text, cells) => {
  expect(cellsOf(text)).toBe(cells);
});

test.each([
  ['x = 3, y = 3\nbo$\n2b?$3o!', /bad: line 3: "\?" has no meaning/],
  ['x = 3, y = 3\nbo$2bo$3o\nsome words', /line 3: "m" has no meaning/],
  ['. O .\n. . O', /line 1: a space is a dead cell/],
  [Buffer.from('x = 1, y = 1\no!', 'utf16le'), /UTF-16 with no byte order mark; save it as UTF-8/],
  [Buffer.from('#N A\n.O', 'utf16le').swap16(), /UTF-16 with no byte order mark/],
  ['x = 3, y = 3\nbo$2b3', /line 2: the count 3 has nothing after it/],
  ['x = three, y = 3\no!', /line 1: cannot read "x = three/],
  ['#N A\nx = 1, y = 1, rule = B3/S24L\no!', /bad: line 2: rule B3\/S24L: triangular/],
  ['x = 1, y = 1, rule = B3/S23\nC!', /line 2: a cell is in state 3/],
  ['x = 1, y = 1, rule = B9/S23\no!', /8 neighbours/],
  ['99999999999999999999o!', /line 1: a run is beyond the limit of 2251799813685249/],
  ['x = 9999999999999999, y = 1\no!', /line 1: x = 9999999999999999 is beyond the limit/],
  ['x = 9, y = 1, rule = B3/S23:T5,5\n9o!', /is 9x1 and does not fit n=5; use n=9 or more/],
  ['#CXRLE Pos=3,3\nx = 3, y = 1, rule = B3/S23:P8,8\n3o!', /outside its own grid/],
  ['!Name\n.O.\n.Q.', /line 3: "Q" is not a cell/],
  ['BO$2BO$3O!', /b and o in lower case/],
  ['#Life 1.06\n0 0\n1', /line 3: expected two whole numbers/],
  ['[M2]\n$$*$\n4 0 0 2 0', /line 3: "4 0 0 2 0" is no leaf, and no square of four earlier/],
  ['[M2]\n$$*$\n4 0 0 1 0\n**$', /cut short/],
  ['[M2]\n*********$', /line 2: "\*{9}\$" is no leaf/],
  ['[M2]\n4 0 0 1', /line 2: "4 0 0 1" is no leaf, and no square/],
  [tower(60, '# 0 0 #'), /line 51: the pattern is beyond the limit/],
  [
    tower(30, '# # # #').replace('[M2]', '[M2]\n#R R20,C2,S3,B3'),
    /18014398509481984 cells are past the limit/,
  ],
  ['#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A', /line 3: MCell's "Cyclic CA" rules/],
  ['x = 6, y = 5, rule = LifeHistory\n.A$2.A$3A2$3.3F!', /line 2: state 6 \(F\) .* is a wall/],
  [
    Buffer.from('ffd8ffe000104a464946', 'hex'),
    /bad: this is no Life program's file.*PNG.*one of those/,
  ],
  ['<?xml version="1.0"?>\n<svg width="10"/>', /this is no Life program's file/],
  ['{"x": [1, 2]}', /this is no Life program's file/],
  ['<!DOCTYPE html>\n<pre>3o!</pre>', /a web page/],
  ['#C brane format=4 d=2\nx = 1, y = 1\no!', /newer brane/],
  ['', /holds no pattern/],
  ['#N foo\n#P 10 10', /holds no pattern; it is empty or all comments/],
  [Buffer.from('#C café\nbo$3oZ!', 'latin1'), /line 2: "Z" has no meaning/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:ab', /a pointer of Git LFS/],
  ['GIF89a \0 \0', /give it as preset=/],
  [gzipSync('3o!').subarray(0, 15), /gzip data is damaged/],
  [
    Buffer.concat(new Array(26).fill(gzipSync(Buffer.alloc(1e7, 'b')))),
    /unpacks to more than the limit of 256 MB/,
  ],
])('broken file %# is refused with its cause', async (content, message) => {
  write('bad', content);
  await rejects('run pattern=bad', message);
});

test.each([
  ['#Life 1.05\n#P 0 0\n***\n#R 23/36', 'S2-3/B3,6'],
  ['#Life 1.05\n#RB36S23\n#P 0 0\n***', 'S2-3/B3,6'],
  ['x = 3, y = 1, rule = B3/S23\n#r 23/36\n3o!', 'S2-3/B3,6'],
  ['#R Found by Bob\nx = 3, y = 1\n3o!', 'S2-3/B3'],
  ['#R pentomino\n.OO\nOO.\n.O.', 'S2-3/B3'],
  ['[M2]\n#R 23/3/3\n1 1 2 0 0\n1 5 0 0 0\n2 1 0 0 0', 'S2-3/B3/C3'],
])('the comments of %j give the rule %s', (file, rule) => {
  expect(formatRule(config(file).world.rule)).toBe(rule);
});

test('of two places, the later counts', () => {
  const body = '#CXRLE Pos=5,5 Gen=9\nx = 3, y = 1, rule = B3/S23:T32,32\n3o!';
  expect(startOf(`#CXRLE Pos=1,1 Gen=3\n${body}`)).toEqual(startOf(body));
});

test('a tube’s size is shown', async () => {
  write('tube.rle', 'x = 3, y = 1, rule = B3/S23:T0,5\n3o!');
  expect((await brane('run pattern=tube.rle steps=0')).stderr).toMatch(/ n=\d+x5,/);
});

test('MCell’s Vote counts the cell itself, and a colour past the rule’s states is alive', () => {
  const { world, placed } = config('#MCell 4.20\n#GAME Vote for Life\n#RULE 46789\n#L AaBC');
  expect([formatRule(world.rule), placed.pattern.cells]).toEqual(['S3,5-8/B4,6-8', 3]);
});

test('the size that a refusal suggests is one that works', () => {
  const wide = 'o200001bo$o!';
  expect(() => config(wide, { n: 64 })).toThrow(/use n=200003x64 or more, or edges=open/);
  expect(config('o9999999$9999999bo!').world.edges).toBe('open');
  expect(() => config('3o!', { d: 8, edges: 'wrap' })).toThrow(
    /(use|the largest that fits is) n=\d\d/,
  );
  expect(config(wide, { n: [200003, 64] }).placed.corner[0]).toBe(0);
});

test.each([
  ['x = 3, y = 3, rule = B3/S23\n', 1],
  ['3D version=1 size=8\n', 2],
  ['#Life 1.05\n#N\n', 1],
  ['#Life 1.06\n', 1],
  ['#Life 1.06\n-3 -3', 0],
  ['x = 0, y = 0\n!', 0],
])('%j gets %i notes of doubt', (text, count) => {
  const { notes } = config(text);
  expect(notes).toHaveLength(count);
  if (count > 0) expect(notes[0]).toMatch(/may be cut short/);
});

test('a file supplies the grid, the options override it, and the slice goes through the pattern', () => {
  const stated = 'x = 3, y = 1, rule = B36/S23:P20,0\n3o!';
  expect(config(stated)).toMatchObject({
    world: { shape: [20, 32], edges: 'open', tube: { sides: [20, 0], edges: 'dead' } },
    placed: { corner: [9, 16] },
  });
  expect(config(stated, { rule: 'life' }).world).toMatchObject({
    tube: { sides: [20, 0], edges: 'dead' },
    rule: { birth: [[3, 3]] },
  });
  expect(config(stated, { n: 9, edges: 'wrap', d: 4, at: [1, 2, 3] })).toMatchObject({
    world: { shape: [9, 9, 9, 9], edges: 'wrap' },
    placed: { corner: [1, 2, 3, 4] },
    view: { at: [2, 2, 3, 4] },
  });
  expect(config(readFileSync(fixture('patterns/ship.rle3'))).placed.corner).toEqual([10, 18, 18]);
  expect(config('#Life 1.05\n#R B234\n**').world.rule).toMatchObject({
    birth: [[2, 4]],
    survive: [],
  });
  expect([config('x = 3, y = 9\nbo$2bo').notes, config('x = 3, y = 2\nbo$2bo').notes]).toEqual([
    [expect.stringMatching(/cut short/)],
    [],
  ]);
  expect(config('100o!').world.shape[0]).toBeGreaterThan(116);
  expect(config('x = 1, y = 1, rule = S12/B3\no!', { d: 4 }).world.rule.survive).toEqual([[1, 2]]);
  expect(() => config('o/o!', { d: 2 })).toThrow(/is a 3D pattern; use d=3/);
  expect(() => config('3o!', { n: 8, at: [6, 0], edges: 'dead' })).toThrow(/x can be 0 to 5/);
});

describe('saving', () => {
  test.each([
    ['rle', { ranks: [1, 2, 3, 4, 5, 6, 7, 8], sides: [3, 4, 5, 33] }],
    ['cells', { ranks: [2], sides: [3, 4, 33], decay: false }],
    ['mc', { ranks: [2], sides: [3, 4, 33, 170] }],
    ['lif', { ranks: [2], sides: [3, 4, 170], decay: false }],
  ])('any world comes back from %s as it was', (format, limits) => {
    const property = fc.property(worlds({ ...limits, maxCells: 2000 }), fc.nat(), (world, seed) => {
      const stepper = new FastStepper(world);
      if (seed % 5 > 0) scatter({ seed }, stepper);
      else if (seed % 2)
        stepper.set(
          world.shape.map((side) => side - 1),
          1,
        );
      const text = SAVE_FORMATS[format].write({
        d: world.shape.length,
        rule: world.rule,
        world,
        generation: seed,
        cells: (visit) => stepper.forEach(visit),
      });
      const again = new Simulation(config(text));
      expect([again.config.world, again.generation, again.config.notes]).toEqual([world, seed, []]);
      expect(statesOf(again.stepper) === statesOf(stepper)).toBe(true);
    });
    check(property, 20);
  });

  test.each([
    ['n=12', 'a.rle'],
    ['d=2 n=40x30 edges=dead', 'a.rle.gz'],
    ['rule=pyroclastic n=20', 'a.rle'],
    ['d=3 n=16', 'a.rle3'],
    ['d=2 n=12 dens=0.4 rule=B36/S23 edges=open', 'a.mc'],
    ['d=2 n=12 dens=0.4 rule=B36/S23 edges=open', 'a.cells'],
  ])('with %s, 100 generations and 100 more from %s equal 200', async (args, file) => {
    await brane(`run ${args} steps=100 save=${file}`);
    expect(await rows(`run pattern=${file} steps=100 save=resumed.rle`)).toEqual(
      (await rows(`run ${args} steps=200 save=straight.rle`)).slice(100),
    );
    expect(read('resumed.rle').replace(/slice=.*/, '')).toBe(
      read('straight.rle').replace(/slice=.*/, ''),
    );
  });

  test('RLE3 is written as Golly’s 3D script parses it, or refused before the run', async () => {
    await brane(['run', `pattern=${fixture('patterns/ship.rle3')}`, 'steps=0', 'save=ship.rle3']);
    expect(read('ship.rle3')).toMatch(
      /^3D version=1 size=40 pos=10,18,18 gen=0\n#.*\nx=2 y=4 z=4 rule=3D4,7\/5,8\n[\dbo$/]+!\n$/,
    );
    await rejects('run save=a.rle3', /RLE3 needs d=3/);
    await rejects('run rule=445 save=a.rle3', /without decay/);
  });

  test.each([
    ['save=a.cells', /needs d=2/],
    ['rule=star-wars save=a.lif', /without decay/],
    ['n=220 save=a.npy', /past the limit of 2 GB/],
    ['save=a.stl', /is for out=.*\.rle, \.rle3, \.cells, \.lif, \.mc, \.json, \.npy and \.csv/],
    ['save=a.cell.gz', /did you mean \.cells/],
  ])('%s is refused before the run', (args, message) =>
    rejects(`run steps=1000000000 ${args}`, message),
  );

  test('a save that would be too long is refused before the run, unless the noise dies down', async () => {
    await rejects('run n=250 init=noise steps=30 save=a.rle', /would be about .*limit of 256 MB/);
    const dying = configOf(optionsFrom({ n: 250, init: 'noise', rule: 'S/B80' }), undefined, 4e9);
    expect(() => checkSave('a.rle', dying, 30)).not.toThrow();
  });

  test.each(['rle', 'cells', 'lif', 'mc'])(
    'a .%s from past 2^30 opens in its place',
    async (ending) => {
      await brane(
        `run pattern=glider edges=open at=1073741820,1073741820 steps=40 save=far.${ending}`,
      );
      await brane(`run pattern=far.${ending} steps=4 save=far.csv`);
      expect(read('far.csv')).toContain('\n1073741832,1073741831,1\n');
    },
  );

  test('a glider saved after 2^51 generations, and a tube, go on from where they were', async () => {
    for (const start of [`warmup=${2 ** 51} edges=open`, 'warmup=900 rule=B3/S23:T0,7']) {
      await brane(`run pattern=glider ${start} steps=0 save=far.rle`);
      await brane('run pattern=far.rle steps=40 save=resumed.rle');
      await brane(`run pattern=glider ${start} steps=40 save=straight.rle`);
      expect(read('resumed.rle')).toBe(read('straight.rle'));
    }
  });

  test('more cells than could be listed are saved only as a tree, which goes on from where it was', async () => {
    const gun = (steps, file) => `run pattern=gosper-gun warmup=${steps} steps=0 save=${file}`;
    await expect(brane(gun(2 ** 40, 'vast.rle'))).rejects.toThrow(
      /at most \d+ can be drawn or saved/,
    );
    await brane(gun(4e9, 'vast.mc'));
    // A release saved the second.
    for (const text of [read('vast.mc'), readFileSync(fixture('saved/vast-gun.mc'))]) {
      const [resumed, straight] = [text, readFileSync(GUN)].map(
        (each) => new Simulation(config(each)),
      );
      resumed.stepHere(15);
      straight.stepHere(resumed.generation);
      const seen = ({ stepper }) => [stepper.population(), stepper.bounds()];
      expect(seen(resumed)).toEqual(seen(straight));
      expect(resumed.generation).toBeGreaterThan(3e7);
    }
  });

  test.each([
    ['B3/S23', '*.*$$.**$\n', 3],
    ['23/3/4', '1 1 0 2 3\n', 1],
  ])('a macrocell file under %s with 4^20 leaves is saved whole', async (rule, leaf, level) => {
    const squares = range(20).map((i) => `${level + i + 1}${` ${i + 1}`.repeat(4)}`);
    write('full.mc', `[M2]\n#R ${rule}\n${leaf}${squares.join('\n')}`);
    await brane('run pattern=full.mc steps=0 save=again.mc');
    const [before, after] = ['full.mc', 'again.mc'].map((name) => config(read(name)).placed);
    expect([after.corner, after.pattern.size, after.pattern.cells]).toEqual([
      before.corner,
      before.pattern.size,
      before.pattern.cells,
    ]);
  });

  test.each([
    ['rule=B36/S23 edges=wrap save=a.cells', /with Conway's rule and no torus, .*\.rle/],
    ['edges=dead save=a.lif', /with no edges, .*\.rle/],
    ['edges=open save=a.cells', /^(?![^]*Golly)/],
  ])('with %s, a note says what Golly would miss', async (args, note) => {
    expect((await brane(`run pattern=glider steps=0 ${args}`)).stderr).toMatch(note);
  });

  test('a name that says no format gets RLE', async () => {
    await brane('run pattern=glider steps=0 save=state.dat');
    expect(read('state.dat')).toMatch(/^#CXRLE/);
  });

  const python = (code) =>
    spawnSync('/usr/bin/python3', ['-c', code], { cwd: dir, encoding: 'utf8' });
  const lacksNumpy = !process.env.CI && python('import numpy').status !== 0;
  test.skipIf(lacksNumpy).each([
    ['d=4 n=5x6x7x8 rule=S4-9/B4/C4 init=noise', [5, 6, 7, 8]],
    ['d=1 n=9', [9]],
    ['d=2 n=6 dens=0.5 edges=open', undefined],
  ])('NumPy reads the .npy and the .csv of %s', async (args, shape) => {
    for (const file of ['a.npy', 'a.csv']) await brane(`run ${args} steps=3 save=${file}`);
    const { stdout, stderr } = python(`
import json, numpy as np
array, table = np.load('a.npy'), np.genfromtxt('a.csv', delimiter=',', names=True, dtype=int)
cells = [[*map(int, at), int(array[tuple(at)])] for at in np.argwhere(array)]
print(json.dumps([str(array.dtype), array.shape, cells, table.dtype.names, table.tolist()]))`);
    expect(stderr).toBe('');
    const [type, sides, fromArray, names, fromTable] = JSON.parse(stdout);
    const options = optionsFrom(Object.fromEntries(args.split(' ').map((word) => word.split('='))));
    const { stepper } = await advanced(new Simulation(configOf(options, undefined, 1e8)), 3);
    const cells = [];
    stepper.forEach((point, state) => cells.push([...point, state]));
    const { low, high } = shape ? { low: [], high: shape } : stepper.bounds();
    const fromCorner = (cell) => cell.map((x, axis) => x - (low[axis] ?? 0));
    expect(cells.length).toBeGreaterThan(1);
    expect([type, sides, fromTable]).toEqual(['uint8', fromCorner(high), cells]);
    expect(names).toEqual([...'xyzw'.slice(0, high.length), 'state']);
    expect(fromArray.sort()).toEqual(cells.map(fromCorner).sort());
  });

  // These files were saved by a release. They must open for ever, so never write them anew.
  test.each(
    readdirSync(fixture('saved')).filter((name) => /-\d+\.(rle3?|cells|lif|mc)$/.test(name)),
  )('%s opens whole', (name) => {
    const saved = readFileSync(fixture('saved', name), 'utf8');
    const simulation = new Simulation(config(saved));
    const population = Number(/-(\d+)\./.exec(name)[1]);
    expect([simulation.generation, simulation.stepper.population()]).toEqual([5, population]);
    expect(SAVE_FORMATS[name.split('.')[1]].write(simulation.snapshot())).toBe(saved);
  });
});

describe.skipIf(lacks('bgolly'))('bgolly', () => {
  const body = (text) =>
    text
      .replace(/^[#x].*|\n/gm, '')
      .replaceAll('A', 'o')
      .replaceAll('.', 'b');

  /** Both programs take the file some generations on. */
  async function agree(text, algorithm, steps = 40) {
    write('soup', text);
    const ours = await advanced(new Simulation(config(text)), steps);
    const args = [
      '-q',
      '-q',
      '-a',
      algorithm,
      '-m',
      /^(#CXRLE|\[M2\])/.test(text) ? ours.generation : steps,
    ];
    expect(spawnSync('bgolly', [...args, '-o', 'theirs.rle', 'soup'], { cwd: dir }).status).toBe(0);
    expect(body(read('theirs.rle'))).toBe(body(SAVE_FORMATS.rle.write(ours.snapshot())));
    expect(ours.stepper.population()).toBeGreaterThan(0);
  }

  const cases = [
    ...['B3/S23', 'B36/S125', '345/2/4', '12/34/30', 'B2/S013V', '013/2/5V'].flatMap((rule) =>
      ['wrap', 'dead', 'open'].map((edges) => [rule, edges, 'rle']),
    ),
    ['B3/S23', 'open', 'cells'],
    ['B36/S125', 'dead', 'mc'],
    ['345/2/4', 'wrap', 'mc'],
    ['B36/S125', 'open', 'lif'],
  ];
  test.each(cases)(
    'takes our soup under %s with %s edges, as %s, to the same cells',
    async (rule, edges, format) => {
      const options = optionsFrom({ d: 2, n: [97, 30], dens: 0.3, rule, edges });
      const soup = await advanced(new Simulation(configOf(options, undefined, 1e8)), 3);
      await agree(
        SAVE_FORMATS[format].write(soup.snapshot()),
        !rule.startsWith('B') ? 'Generations' : format === 'mc' ? 'HashLife' : 'QuickLife',
      );
    },
  );

  test.each([
    'x = 0, y = 0, rule = B3/S23:P12,11\n3$3b2o$2b2o$3bo!\n',
    'x = 30, y = 6, rule = B3/S23:P12,11\n3$3b2o$2b2o$3bo!\n',
    '#MCell 4.00\n#GAME Life\n#RULE 23/3\n#BOARD 12x11\n#WRAP 0\n#L $..AA$.AA\n#L $..A\n',
    '#Life 1.05\n#R B3/S23:P12,11\n#P -4 -2\n.**\n**\n.*\n',
  ])('places %j on its grid as we do', (text) => agree(text, 'QuickLife', 14));
});
