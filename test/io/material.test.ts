import { spawnSync } from 'node:child_process';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Universe } from '../../dist/index.js';
import { forEachCell, range } from '../../dist/engine/shape.js';
import { loadPattern } from '../../dist/io/pattern-files.js';
import { solidOf } from '../../dist/io/material/voxelise.js';
import { optionsFrom } from '../../dist/options/run.js';
import { readPattern } from '../../dist/patterns/read.js';
import { measuresOf } from '../../dist/patterns/reading.js';
import { configOf } from '../../dist/pipeline/world/config.js';
import { column } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { brane, rows, rejects, write, read, bytes, path, dir } = quickWorkshop();

function cellsIn(pattern) {
  const cells = new Set();
  pattern.forEachRun((start, length, state) => {
    for (const i of range(length))
      cells.add(`${start.with(0, start[0] + i)}${state > 1 ? `=${state}` : ''}`);
  });
  return [...cells].sort().join(' ');
}

function open(content) {
  write('file', content);
  return loadPattern(path('file'));
}

const cellsOf = async (content) => cellsIn(await open(content));
const placed = (pattern, options) => configOf(optionsFrom(options), pattern, 1e9).placed.pattern;

/** An L on a canvas of 4x4, and its cells. */
const L = ['....', '.#..', '.##.', '....'];
const L_CELLS = '0,0 0,1 1,1';

function png(
  type,
  depth,
  ink,
  paper,
  more = {},
  [width, height] = [4, 4],
  interlace = 0,
  spare = 0,
) {
  const chunk = ([name, data]) => {
    const body = Buffer.concat([Buffer.from(name.trim()), Buffer.from(data)]);
    const whole = Buffer.alloc(body.length + 8);
    whole.writeUInt32BE(body.length - 4);
    whole.writeUInt32BE(crc32(body), 4 + body.copy(whole, 4));
    return whole;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, type, 0, 0, interlace]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const lines = L.flatMap((row) => {
    const samples = [...row].flatMap((cell) => (cell === '#' ? ink : paper));
    const bits = samples.map((sample) => sample.toString(2).padStart(depth, '0')).join('');
    return [0, ...bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, '0'), 2))];
  });
  const chunks = {
    IHDR: header,
    ...more,
    IDAT: deflateSync(Buffer.from([...lines, ...new Array(spare).fill(0)])),
    IEND: [],
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...Object.entries(chunks).map(chunk),
  ]);
}

test.each([
  ['one bit', png(0, 1, [0], [1])],
  ['light on dark, in 16 bits', png(0, 16, [60000], [900])],
  ['yellow on white', png(2, 8, [255, 255, 0], [255, 255, 255])],
  ['faint', png(2, 8, [245, 245, 245], [255, 255, 255])],
  ['a palette', png(3, 2, [1], [0], { PLTE: [9, 9, 200, 200, 9, 9] })],
  ['a palette with a clear entry', png(3, 4, [1], [0], { PLTE: [0, 0, 0, 0, 0, 0], tRNS: [0] })],
  ['grey and alpha', png(4, 8, [0, 255], [0, 0])],
  ['a watermark', png(6, 8, [9, 9, 9, 60], [9, 9, 9, 0])],
  ['opaque, with an alpha channel', png(6, 16, [0, 0, 0, 65535], [65535, 65535, 0, 65535])],
  ['followed by other bytes', Buffer.concat([png(0, 8, [0], [255]), Buffer.from('more')])],
  ['a mask of 0 and 1, in 16 bits', png(0, 16, [1], [0])],
  ['gzipped', gzipSync(png(0, 8, [0], [255]))],
])('a PNG is read: %s', async (_, file) => expect(await cellsOf(file)).toBe(L_CELLS));

test.each([
  'x,y\n5,5\n5,6\n6,6\n',
  '\uFEFF"X";"Y";"State"\r\n5;5;1\r\n5;6;1\r\n6;6;1\r\n9;9;0\r\n;;\r\n',
  'My cells\n\n,y,note,x\n0,5.0,"a, b",-1\n1,6.0,,-1\n2,6e0,,0',
  '# x\ty\n0\t0\n0\t1\n1\t1\n1\t1\n',
  'x,y,"a;b"\n0,0,1\n0,1,2\n1,1,3',
  'x,y,Is Alive\n0,0,yes\n0,1,TRUE\n1,0,no\n1,1,1',
  'x,y,t\n0,0,2\n7,7,1\n0,1,2\n1,1,2\n',
  'x,y,note\n0,0,"two\nlines"\n0,1,\n1,1,\n',
  ' x   y\n 5   5\n 5   6 \n 6   6\n',
  '5.0e+00 5.0e+00\n5.0e+00 6.0e+00\n6.0e+00 6.0e+00\n',
  '# saved by NumPy\n0 0 0\n0 1 0\n0 1 1\n',
  'A title\n0,0,0\n0,1,\n\n0,1,1\n',
  Buffer.from('\uFEFFx\ty\r0\t0\r0\t1\r1\t1', 'utf16le'),
])('table %# is read', async (file) => expect(await cellsOf(file)).toBe(L_CELLS));

test('a table keeps coordinates that a float32 cannot hold', async () => {
  const { corner, size } = await open(`x,y\n1,2\n${2 ** 24 + 1},3\n`);
  expect([corner, size]).toEqual([
    [1, 2],
    [2 ** 24 + 1, 2],
  ]);
});

describe('brane’s own exports', () => {
  test.each([
    ['n=5x6x7x8 rule=S4-9/B4/C4 init=noise', 'npy', 'rule=S4-9/B4/C4'],
    ['n=5x6x7x8 rule=S4-9/B4/C4 init=noise', 'csv', 'rule=S4-9/B4/C4 n=5x6x7x8'],
    ['n=12 init=ball', 'npy.gz', ''],
    ['d=3 n=70x3x5 init=noise', 'npy', ''],
    ['d=1 n=19', 'npy', ''],
    ['d=7 n=3 init=noise rule=S0-999/B', 'csv', 'n=3 rule=S0-999/B'],
    ['pattern=r-pentomino edges=open at=-70,9', 'csv', 'edges=open'],
  ])('of %s come back whole from .%s', async (start, ending, again) => {
    await brane(`run ${start} steps=1 save=a.${ending}`);
    await brane(`run ${start} steps=3 save=straight.csv`);
    await brane(`run pattern=a.${ending} ${again} steps=2 save=resumed.csv`);
    expect(read('resumed.csv')).toBe(read('straight.csv'));
    expect(read('resumed.csv').split('\n').length).toBeGreaterThan(3);
  });

  test.each([
    ['vox', ''],
    ['stl', 'span=7'],
  ])('as .%s come back unmirrored', async (ending, span) => {
    await brane(`d=3 n=7 dens=0.3 steps=0 out=a.${ending} save=a.csv`);
    await brane(`run pattern=a.${ending} ${span} n=7 steps=0 save=b.csv`);
    expect(read('b.csv')).toBe(read('a.csv'));
  });
});

function npy(shape) {
  const header = `{'descr': '|u1', 'fortran_order': False, 'shape': ${shape}, }\n`;
  return Buffer.from(
    `\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}${'\x01'.repeat(16)}`,
    'latin1',
  );
}

const python = (code) =>
  spawnSync('/usr/bin/python3', ['-c', code], { cwd: dir, encoding: 'utf8' });

test.skipIf(!process.env.CI && python('import numpy').status !== 0)(
  'an array of any numeric type and order is read',
  async () => {
    const types = '? i1 u1 <i2 >i2 >u4 <i8 >u8 <f2 >f2 <f4 >f8 <c8 >c16'.split(' ');
    const { stderr } = python(`
import numpy as np
a = np.zeros((2, 3, 4)); a[0, 0, 0] = a[1, 0, 0] = a[1, 2, 3] = 1
for i, kind in enumerate(${JSON.stringify(types)}):
    for order in 'CF': np.save(f'{i}{order}.npy', a.astype(kind, order=order))
np.save('mask.npy', (255 * a).astype('u1')); np.save('real.npy', 0.8 * a - 0.1)
with open('v2.npy', 'wb') as file: np.lib.format.write_array(file, a, version=(2, 0))
np.save('text.npy', np.array(['a'])); np.save('one.npy', np.array(3)); np.savez('many.npz', a)`);
    expect(stderr).toBe('');
    for (const name of [...types.flatMap((_, i) => [`${i}C`, `${i}F`]), 'mask', 'real', 'v2'])
      expect(cellsIn(await loadPattern(path(`${name}.npy`))), name).toBe('0,0,0 1,0,0 1,2,3');
    write('short.npy', bytes('real.npy').subarray(0, -9));
    await rejects('run pattern=short.npy', /too short for an array of 2x3x4/);
    await rejects('run pattern=text.npy', /is not one of plain numbers/);
    await rejects('run pattern=one.npy', /needs 1 to 32 axes/);
    await rejects('run pattern=many.npz', /an archive of NumPy arrays/);
  },
);

/** A .vox from chunks of whole numbers, bytes and tables of attributes. */
function vox(...chunks) {
  const bytesOf = (item) => {
    if (typeof item === 'number') return Buffer.from(Int32Array.of(item).buffer);
    if (typeof item === 'string') return Buffer.concat([bytesOf(item.length), Buffer.from(item)]);
    if (Array.isArray(item)) return Buffer.from(item);
    return Buffer.concat([Object.keys(item).length, ...Object.entries(item).flat()].map(bytesOf));
  };
  const body = chunks.flatMap(([name, ...items]) => {
    const content = Buffer.concat(items.map(bytesOf));
    return [Buffer.from(name), bytesOf(content.length), bytesOf(0), content];
  });
  const all = Buffer.concat(body);
  return Buffer.concat([
    Buffer.from('VOX '),
    bytesOf(200),
    Buffer.from('MAIN'),
    bytesOf(0),
    bytesOf(all.length),
    all,
  ]);
}

const ROD = [
  ['SIZE', 256, 2, 1],
  ['XYZI', 2, [0, 0, 0, 1], [255, 1, 0, 1]],
];
const HOOK = [
  ['SIZE', 3, 2, 1],
  ['XYZI', 3, [0, 0, 0, 1], [2, 0, 0, 1], [2, 1, 0, 1]],
];
const move = (id, child, frame, attributes = {}, layer = 0) => [
  'nTRN',
  id,
  attributes,
  child,
  -1,
  layer,
  1,
  frame,
];
const shape = (id, model) => ['nSHP', id, {}, 1, model, {}];

test('a .vox may be 256 a side, and its graph places, turns and hides its models', async () => {
  expect(await cellsOf(vox(...ROD))).toBe('0,1,0 255,0,0');
  // 17 is a quarter turn anticlockwise about z. The inner move is turned by the outer one.
  const scene = vox(
    ...ROD,
    ...HOOK,
    move(0, 1, {}),
    ['nGRP', 1, {}, 4, 2, 3, 4, 5],
    move(2, 8, {}),
    move(3, 6, { _r: '17', _t: '10 0 5' }),
    move(4, 7, {}, { _hidden: '1' }),
    move(5, 7, {}, {}, 3),
    move(6, 8, { _t: '4 0 0' }),
    shape(7, 0),
    shape(8, 1),
    ['LAYR', 3, { _hidden: '1' }, -1],
  );
  expect(await cellsOf(scene)).toBe('0,6,0 10,0,5 11,0,5 11,2,5 2,5,0 2,6,0');
});

/** The six sides of a box, each as four corners, anticlockwise from outside. */
const sidesOf = (low, high) =>
  ['0462', '1375', '0154', '2673', '0231', '4576'].map((side) =>
    [...side].map((bits) => low.map((x, axis) => (bits & (1 << axis) ? high[axis] : x))),
  );
const halves = ([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
];
/** A bar along x, with a post on its left end, at the front. z is up and y runs away. */
const STEP = [...sidesOf([0, 0, 0], [3, 2, 1]), ...sidesOf([0, 0, 0], [1, 1, 2])];
const TEXT_STL = `solid a\n${STEP.flatMap(halves)
  .map(
    (corners) =>
      `facet normal 0 0 0\nouter loop\n${corners.map((corner) => `\tvertex ${corner.join(' ')}\n`).join('')}endloop\nendfacet\n`,
  )
  .join('')}endsolid a\n`;
const OBJ = `mtllib a.mtl\n${STEP.map((corners, i) => `o part ${i}\ng a b\n${corners.map(([x, y, z]) => `v ${x} ${z} ${-y} 1 0 0\n`).join('')}vp 1\nf -4/1/1 -3//1 \\\n -2/9 -1 # a side\n`).join('')}`;

test.each([
  ['a text STL', TEXT_STL],
  ['an STL in capitals', TEXT_STL.toUpperCase().replaceAll('\n', '\r\n')],
  ['an OBJ', OBJ],
])('%s is a solid, the right way up and unmirrored', async (_, file) => {
  const pattern = await open(file);
  expect(pattern.size).toEqual([48, 32, 32]);
  expect(cellsIn(placed(pattern, { span: 3 }))).toBe('0,0,0 0,1,0 0,1,1 1,0,0 1,1,0 2,0,0 2,1,0');
});

describe('voxelising', () => {
  const at = (i, j) => {
    const [turn, rise] = [(i * Math.PI) / 24, (j * Math.PI) / 24];
    return [Math.sin(rise) * Math.cos(turn), Math.sin(rise) * Math.sin(turn), Math.cos(rise)];
  };
  const sphere = [];
  forEachCell([48, 24], ([i, j]) =>
    sphere.push(...halves([at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j)])),
  );
  const count = (triangles) => measuresOf(solidOf(Float32Array.from(triangles.flat(2)), 24)).cells;

  test.each([
    ['whole', sphere],
    ['inside out', sphere.map((corners) => corners.toReversed())],
    ['wound at random', sphere.map((corners, i) => (i % 7 < 3 ? corners.toReversed() : corners))],
    ['written both ways', sphere.flatMap((corners) => [corners, corners.toReversed()])],
    ['full of small holes', sphere.filter((_, i) => i % 23 > 0)],
    ['with a wide hole', sphere.filter(([[x, y, z]]) => x + y + z < 1.55)],
  ])('a sphere that is %s becomes a ball', (_, triangles) => {
    expect(Math.abs(count(triangles) / ((4 / 3) * Math.PI * 12 ** 3) - 1)).toBeLessThan(0.03);
  });

  test('a sheet is one cell thick', () => expect(count(halves(STEP[4]))).toBe(24 * 16));
});

test('span= scales, thick= adds axes, and init=noise fills', async () => {
  write('l.png', png(0, 1, [0], [1]));
  const pattern = await loadPattern(path('l.png'));
  const large = placed(pattern, { span: 40 });
  expect([large.size, large.cells]).toEqual([[40, 40], 1200]);
  expect(cellsIn(placed(large, { span: 2 }))).toBe(L_CELLS);
  expect(placed(pattern, { thick: [3, 2] }).size).toEqual([2, 2, 3, 2]);
  const start = 'run pattern=l.png span=20 d=4 thick=4 edges=open steps=0';
  expect((await brane(start)).stderr).toContain('rule S4/B4');
  await brane(`${start} save=whole.csv`);
  const counts = [];
  for (const seed of [1, 2]) {
    counts.push(
      ...column(
        await rows(`${start} init=noise dens=0.25 seed=${seed} save=noise.csv`),
        'population',
      ),
    );
    const whole = new Set(read('whole.csv').split('\n'));
    expect([
      whole.size,
      read('noise.csv')
        .split('\n')
        .every((row) => whole.has(row)),
    ]).toEqual([4802, true]);
  }
  expect(counts[0]).not.toBe(counts[1]);
  for (const count of counts) expect(Math.abs(count - 1200)).toBeLessThan(120);
});

test('span= keeps decaying cells as they are', () => {
  const pattern = readPattern('x = 4, y = 2, rule = /2/3\n2A2B$2A2B!', 'a');
  expect(cellsIn(placed(pattern, { span: 2 }))).toBe('0,0 1,0=2');
  expect(
    cellsIn(placed(pattern, { span: 8 }))
      .split(' ')
      .filter((cell) => !cell.includes('=')),
  ).toHaveLength(16);
});

test.each([
  [png(0, 1, [0], [1]), { span: 9, thick: [2, 2], init: 'noise', dens: 0.5 }],
  ['x,y,z,state\n9,9,1,2\n4,5,6,1\n5,5,6,1\n4,5,6,1', { rule: '445', n: 12 }],
  [OBJ, { span: 7 }],
  ['x,y,value\n4,4,0.3\n2,1,1e-9', { rule: 'R3,T5/m0.2,s0.1', n: 12 }],
])(
  'material %# gives the same start from the text that a page or a stamp carries',
  async (file, values) => {
    const startOf = (pattern) => {
      const { world, placed } = configOf(optionsFrom(values), pattern, 1e9);
      return [world, placed.corner, cellsIn(placed.pattern)];
    };
    const pattern = await open(file);
    expect(startOf(readPattern(placed(pattern, values).toText(), 'text'))).toEqual(
      startOf(pattern),
    );
  },
);

test.each([
  [png(0, 8, [9], [9]), '', /all one colour/],
  [png(0, 8, [0], [9], {}, [60000, 60000]), '', /60000x60000 pixels are past the limit/],
  [png(0, 8, [0], [9]).subarray(0, 45), '', /starts as a .png file, but is damaged/],
  [png(0, 8, [0], [9]), 'span=9000', /past the limit of 67108864 cells/],
  [png(0, 8, [0], [9]), 'd=2 thick=3', /d=2 has 0; raise d/],
  [png(0, 8, [0], [9]), 'span=3000 d=4 thick=99', /a smaller span=/],
  ['x,y\n1,2\n1,2.5', '', /line 3: "2.5" is not a whole number/],
  ['x,y\n#DIV/0!,2\n1,2', '', /line 2: "#DIV\/0!" is not/],
  ['n/a,1\n0,1', '', /line 1: "n\/a" is not from 0 to 1/],
  ['x,z\n1,2', '', /line 1: there is no column y/],
  ['1,2,3\n4,5,6', '', /line 1: "2" is not from 0 to 1; .* header such as x,y,z/],
  ['x,y,state\n1,2,3', '', /line 2: a cell is in state 3/],
  [vox(...ROD).subarray(0, -2), '', /a .vox file, but is damaged \(it is cut short\)/],
  [vox(...ROD, move(0, 0, {})), '', /node 0 is inside itself/],
  [png(0, 8, [0], [9], {}, [0, 4e9]), '', /a side of 0/],
  [png(0, 8, [0], [9], { 'IHDR ': [] }), '', /one header/],
  [png(0, 8, [0], [9], {}, [1, 1], 1, 99), '', /its data is not that of 1x1 pixels/],
  [`v 0 0 0\nv 1 1 0\nv 0 1 1\n${'f 1 2 3\n'.repeat(20_000)}`, '', /too many large faces/],
  [`v 0 0 0\nv 1 1 0\nv 0 1 1\n${'f 1 2 3\n'.repeat(14_000)}`, 'span=9', /remove those inside/],
  [`v 0 0 0\nf${' 1'.repeat(100_001)}`, '', /100000 corners to a face/],
  [
    vox(
      ['SIZE', 16, 16, 16],
      ['XYZI', 4096, new Array(4 * 4096).fill(1)],
      ...range(15).map((id) => ['nGRP', id, {}, 2, id + 1, id + 1]),
      shape(15, 0),
    ),
    '',
    /scene is past the limit/,
  ],
  ['x,y,flag\n1,2,0\n1,3,1', '', /line 1: the column "flag" may say which cells live/],
  ['x,y,note\n1,2,"a\nb"\n1,?,c', '', /line 4: "\?" is not/],
  [npy('(-4, -4)'), '', /axes, each of 1 or more/],
  [TEXT_STL.slice(0, 900), '', /a .stl file, but is damaged \(it is cut short\)/],
  [TEXT_STL, 'span=2000', /past the limit/],
  ['v 0 0 0\nv 1 0 0\n', '', /has no faces/],
  ['v 0 0 0\nv 1 0 0\nf 1 2 3', '', /a face lacks a corner/],
])('bad material %# is refused with its cause', async (file, args, message) => {
  write('bad', file);
  await rejects(`run pattern=bad ${args}`, message);
});

test('a file of another kind is named, and so is material where it cannot be read', async () => {
  write('a.blend1', 'some words 0x');
  await rejects('run pattern=a.blend1', /a.blend1: this is no Life program's file/);
  write('a.csv', 'x,y\n1,2');
  await rejects('run pattern=a.csv#2', /a.csv: holds one pattern.*leave #2 out/);
  await rejects('run span=9', /span= shapes a pattern; give pattern= too/);
  expect(() => Universe.read(png(0, 1, [0], [1]))).toThrow(
    /a .png file, which only the command.*save=a.rle/,
  );
});
