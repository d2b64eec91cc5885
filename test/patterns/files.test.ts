import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/engine/error.js';
import { FastStepper } from '../../src/engine/fast/stepper.js';
import { readPattern } from '../../src/patterns/read.js';
import { writeRle } from '../../src/patterns/write.js';
import { optionsFrom } from '../../src/options/from-values.js';
import { configOf } from '../../src/run/config.js';
import { Simulation } from '../../src/run/simulation.js';
import { check, column, fixture, lacks, scatter, statesOf, workshop, worlds } from '../helpers.js';

const EXPECTED = JSON.parse(readFileSync(fixture('patterns/expected.json'), 'utf8'));
const { brane, rows, refuses, write, read, path, dir } = workshop();

const config = (bytes, options = {}) =>
  configOf(optionsFrom(options), readPattern(Buffer.from(bytes), 'file'), 1e8);

function cellsOf(bytes) {
  const cells = [];
  readPattern(Buffer.from(bytes), 'file').forEachRun((start, length) => {
    for (let i = 0; i < length; i++) cells.push([start[0] + i, ...start.slice(1)].join());
  });
  return cells.join(' ');
}

describe.each(Object.entries(EXPECTED))('%s', (name, { d, rule, population }) => {
  const bytes = readFileSync(fixture('patterns', name));

  test('gives its populations, from a file or gzipped on stdin', () => {
    const { stdout, stderr } = brane(['run', `pattern=${fixture('patterns', name)}`, 'steps=6']);
    expect(stderr).toMatch(new RegExp(`${d}D.*rule ${rule},`));
    const piped = rows('run pattern=- steps=6', { input: gzipSync(bytes) });
    expect(column(piped, 'population')).toEqual(population);
    expect(stdout.split('\n')[7]).toBe(Object.values(piped[6]).join());
  });

  test('reads the same however an editor saved it', () => {
    const text = bytes.toString().replace('\uFEFF', '').replaceAll('\r', '');
    const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
    const forms = [
      text.replaceAll('\n', '\r'),
      text.replaceAll('\n', ' \t\r\n'),
      `\n\n${text}\n\n`,
      `\uFEFF${text}`,
      utf16,
      Buffer.from(utf16).swap16(),
    ];
    for (const form of forms) expect(cellsOf(form)).toBe(cellsOf(bytes));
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
    check(property, 400);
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
  ['rows under a comment', '#C Two cells\n*.*', '0,0 2,0'],
])('%s is read', (_, text, cells) => {
  expect(cellsOf(text)).toBe(cells);
});

test.each([
  ['x = 3, y = 3\nbo$\n2bz$3o!', /bad: line 3: "z" has no meaning/],
  ['x = 3, y = 3\nbo$2b3', /line 2: the count 3 has nothing after it/],
  ['x = three, y = 3\no!', /line 1: cannot read "x = three/],
  ['#N A\nx = 1, y = 1, rule = B2-a/S12\no!', /bad: line 2: rule B2-a\/S12: isotropic/],
  ['x = 1, y = 1, rule = B3/S23\nC!', /line 2: a cell is in state 3/],
  ['x = 1, y = 1, rule = B9/S23\no!', /8 neighbours/],
  ['99999999999999999999o!', /line 1: a run is beyond the limit of 16777216/],
  ['x = 99999999999, y = 1\no!', /line 1: x = 99999999999 is beyond the limit/],
  ['o9999999$9999999bo!', /needs .* of memory/],
  ['x = 9, y = 1, rule = B3/S23:T5,5\n9o!', /is 9x1 and does not fit n=5; use n=9 or more/],
  ['#CXRLE Pos=3,3\nx = 3, y = 1, rule = B3/S23:P8,8\n3o!', /outside its own grid/],
  ['!Name\n.O.\n.X.', /line 3: "X" is not a cell/],
  ['#  #\n####', /line 1: U\+0020 is not a cell/],
  ['BO$2BO$3O!', /b and o in lower case/],
  ['#Life 1.06\n0 0\n1', /line 3: expected two whole numbers/],
  ['[M2] (golly 3.3)\n', /macrocell.*Golly can save it as RLE/],
  ['#MCell 4.20\n', /MCell.*Golly can save it as RLE/],
  ['#C brane format=2 d=2\nx = 1, y = 1\no!', /newer brane/],
  ['', /holds no pattern/],
  [gzipSync('3o!').subarray(0, 15), /gzip data is damaged/],
  [
    Buffer.concat(new Array(26).fill(gzipSync(Buffer.alloc(1e7, 'b')))),
    /unpacks to more than the limit of 256 MB/,
  ],
])('broken file %# is refused with its cause', (content, message) => {
  write('bad', content);
  refuses('run pattern=bad', message);
});

test('a file supplies the grid, the options override it, and the slice goes through the pattern', () => {
  const stated = 'x = 3, y = 1, rule = B36/S23:P20,0\n3o!';
  expect(config(stated)).toMatchObject({
    world: { shape: [20, 32], edges: 'dead' },
    placed: { corner: [9, 16] },
  });
  expect(config(stated, { rule: 'life' }).world).toMatchObject({
    shape: [20, 32],
    edges: 'dead',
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

test('brane list shows each pattern with its credit, and the rules', () => {
  expect(brane('list').stdout).toMatch(
    /gosper-gun +2D +S2-3\/B3 +Glider gun \(Bill Gosper\)[^]*pyroclastic +3D +S4-7\/B6-8\/C10/,
  );
});

describe('saving', () => {
  test('any world comes back as it was', () => {
    const property = fc.property(
      worlds({ ranks: [1, 2, 3, 4, 5, 6, 7, 8], maxCells: 2000, sides: [3, 4, 5, 33] }),
      fc.nat(),
      (world, seed) => {
        const stepper = new FastStepper(world);
        if (seed % 5 > 0) scatter({ seed }, stepper);
        else if (seed % 2)
          stepper.set(
            world.shape.map((side) => side - 1),
            1,
          );
        const text = writeRle({
          d: world.shape.length,
          rule: world.rule,
          world,
          generation: seed,
          cells: (visit) => stepper.grid.forEach(visit),
        });
        const again = new Simulation(config(text));
        expect([again.config.world, again.generation]).toEqual([world, seed]);
        expect(statesOf(again.stepper) === statesOf(stepper)).toBe(true);
      },
    );
    check(property, 80);
  });

  test.each([
    ['n=12', 'a.rle'],
    ['d=2 n=40x30 edges=dead', 'a.rle.gz'],
    ['rule=pyroclastic n=20', 'a.rle'],
    ['d=3 n=16', 'a.rle3'],
  ])('with %s, 100 generations and 100 more from %s equal 200', (args, file) => {
    brane(`${args} steps=100 px=16 out=a.ppm save=${file}`);
    expect(rows(`run pattern=${file} steps=100 save=resumed.rle`)).toEqual(
      rows(`run ${args} steps=200 save=straight.rle`).slice(100),
    );
    expect(read('resumed.rle').replace(/slice=.*/, '')).toBe(
      read('straight.rle').replace(/slice=.*/, ''),
    );
  });

  test('RLE3 is written as Golly’s 3D script parses it, or refused before the run', () => {
    brane(['run', `pattern=${fixture('patterns/ship.rle3')}`, 'steps=0', 'save=ship.rle3']);
    expect(read('ship.rle3')).toMatch(
      /^3D version=1 size=40 pos=10,18,18 gen=0\n#.*\nx=2 y=4 z=4 rule=3D4,7\/5,8\n[\dbo$/]+!\n$/,
    );
    refuses('run save=a.rle3', /RLE3 needs d=3/);
    refuses('run rule=445 save=a.rle3', /without decay/);
  });

  // These files were saved by a release. They must open for ever, so never write them anew.
  test.each(readdirSync(fixture('saved')).filter((name) => name.includes('.rle')))(
    '%s, of format 1, opens whole',
    (name) => {
      const [first] = rows(['run', `pattern=${fixture('saved', name)}`, 'steps=0', `save=${name}`]);
      expect(first.generation).toBe(5);
      expect(cellsOf(read(name))).toBe(cellsOf(readFileSync(fixture('saved', name))));
      expect(config(read(name)).world).toEqual(config(readFileSync(fixture('saved', name))).world);
      expect(first.population).toBe(Number(/-(\d+)\./.exec(name)[1]));
    },
  );
});

describe.skipIf(lacks('bgolly'))('bgolly', () => {
  const cases = ['B3/S23', 'B36/S125', '345/2/4', '12/34/30', 'B2/S013V', '013/2/5V'].flatMap(
    (rule) => ['wrap', 'dead'].map((edges) => [rule, edges]),
  );
  test.each(cases)('takes our soup under %s with %s edges to the same cells', (rule, edges) => {
    brane(`run d=2 n=37x30 dens=0.3 rule=${rule} edges=${edges} steps=3 save=soup.rle`);
    brane('run pattern=soup.rle steps=40 save=ours.rle');
    const algorithm = rule.startsWith('B') ? 'QuickLife' : 'Generations';
    expect(
      spawnSync(
        'bgolly',
        ['-q', '-q', '-a', algorithm, '-m', '43', '-o', 'theirs.rle', 'soup.rle'],
        { cwd: dir },
      ).status,
    ).toBe(0);
    const body = (name) =>
      read(name)
        .replace(/^[#x].*|\n/gm, '')
        .replaceAll('A', 'o')
        .replaceAll('.', 'b');
    expect(body('theirs.rle')).toBe(body('ours.rle'));
    expect(cellsOf(readFileSync(path('theirs.rle')))).not.toBe('');
  });
});
