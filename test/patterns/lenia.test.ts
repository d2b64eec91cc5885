import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readPattern } from '../../dist/patterns/read.js';
import { rotated, zoomed } from '../../dist/patterns/reshape.js';
import { column, fixture } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

const { brane, rows, rejects, write, read } = quickWorkshop();
const SWIMMER = fixture('patterns/swimmer-3d.json');
const swimmer = readPattern(readFileSync(SWIMMER), 'swimmer');
const PARAMS = { R: 5, T: 10, b: '1,5/12', m: 0.15, s: 0.05, kn: 1, gn: 1 };
const species = (fields) => ({ code: '', name: '', params: PARAMS, cells: 'o!', ...fields });

function cellsOf(pattern) {
  const cells = [];
  pattern.forEachRun((start, length, value) => {
    for (let i = 0; i < length; i++) cells.push([...start.with(0, start[0] + i), value]);
  });
  return cells;
}

const massOf = (pattern) => cellsOf(pattern).reduce((mass, cell) => mass + cell.at(-1), 0);

test('cells are 255ths, and the marks between them tell the dimension', () => {
  const pattern = readPattern(JSON.stringify(species({ cells: 'o.pA$A2%B#C@AD!' })), 'a');
  expect(cellsOf(pattern).map((cell) => cell.with(5, Math.round(255 * cell[5])).join())).toEqual([
    '0,0,0,0,0,255',
    '2,0,0,0,0,25',
    '0,1,0,0,0,1',
    '0,0,2,0,0,2',
    '0,0,0,1,0,3',
    '0,0,0,0,1,4',
  ]);
});

describe('a list of species', () => {
  const entries = [
    { code: '>1', name: 'class: a heading' },
    species({ code: 'O2u', name: 'Orbium #1', cname: '球虫', cells: 'o!' }),
    species({ code: 'O2U', name: 'Twin', cells: '2o!' }),
    species({ name: 'Twin', cells: ['3o!'], params: [{ ...PARAMS, c: [0, 0] }] }),
    species({ name: 'Both', cells: ['o!', 'o!'], params: [{ ...PARAMS, c: [0, 1] }] }),
  ].map((entry) => JSON.stringify(entry));
  write('list.json', `[${entries}]`);
  write('found.json', `\n\n${entries.join(',\n\n')},\n\n`);

  test.each([
    ['list.json#orbium #1', 1],
    ['list.json#球虫', 1],
    ['list.json#O2U', 2],
    ['found.json#3', 3],
  ])('%s chooses one', async (name, cells) => {
    expect(column(await rows(['run', `pattern=${name}`, 'steps=0']), 'population')).toEqual([
      cells,
    ]);
  });

  test.each([
    ['list.json', /holds 4 species; .*#1 Orbium #1 \(O2u\), #2 Twin \(O2U\), #3 Twin, #4 Both$/],
    ['list.json#twin', /holds 2 species called "twin"; .*: #2 Twin \(O2U\), #3 Twin$/],
    ['list.json#orb', /has no species "orb"; .*: #1 Orbium #1 \(O2u\)$/],
    ['list.json#4', /Both has several channels/],
  ])('%s is refused', (name, message) => rejects(`run pattern=${name}`, message));

  test('is shown by brane list', async () => {
    expect((await brane('list found.json twin')).stdout).toMatch(
      /:\n {2}#2 +Twin \(O2U\)\n {2}#3 +Twin\n$/,
    );
  });
});

test.each([
  [JSON.stringify(species({})).slice(0, -3), /damaged or cut short/],
  [species({ params: undefined }), /no "params"/],
  [species({ params: { ...PARAMS, m: null } }), /"params" needs a number for "m"/],
  [species({ params: { ...PARAMS, kn: 5 } }), /kn must be from 1 to 4/],
  [species({ cells: 'yX!' }), /no value from 0 to 1/],
  [species({ cells: [[0, 1]] }), /"cells" should be a string/],
  [species({ brane: { where: '2o!', values: 'AACAPw==' } }), /no value from 0 to 1/],
])('broken species %# is refused with its cause', async (content, message) => {
  write('bad.json', typeof content === 'string' ? content : JSON.stringify(content));
  await rejects('run pattern=bad.json', message);
});

test('a fraction may have spaces, and rule= replaces a rule that cannot run', async () => {
  write('spaced.json', JSON.stringify(species({ params: { ...PARAMS, b: '1 / 2, 1' } })));
  expect((await brane('run pattern=spaced.json steps=0')).stderr).toContain('/b1/2,1,');
  write('odd.json', JSON.stringify(species({ params: { ...PARAMS, h: -1 } })));
  await rejects('run pattern=odd.json', /h needs a number that is not negative/);
  const given = await brane('run pattern=odd.json rule=R9,T10/m0.1,s0.1 steps=0');
  expect(given.stderr).toContain('rule R9,');
});

test('a quarter turn is exact, and any other keeps the mass and can be undone', () => {
  const quarter = rotated(swimmer, 0, 2, 90);
  const turned = cellsOf(swimmer).map(([x, y, z, value]) => [swimmer.size[2] - 1 - z, y, x, value]);
  expect(cellsOf(quarter).map(String).sort()).toEqual(turned.map(String).sort());
  expect(massOf(rotated(swimmer, 1, 2, 33)) / massOf(swimmer)).toBeCloseTo(1, 2);
  const rod = readPattern(JSON.stringify(species({ cells: '40o$40o$40o!' })), 'rod');
  const cells = cellsOf(rotated(rod, 0, 1, 30));
  const [first, last] = [cells[0], cells.at(-1)];
  expect((last[1] - first[1]) / (last[0] - first[0])).toBeCloseTo(Math.tan(Math.PI / 6), 0);
});

test.each([0.6, 1.5])('scaling by %f scales the mass by its cube', (factor) => {
  expect(massOf(zoomed(swimmer, factor)) / massOf(swimmer) / factor ** 3).toBeCloseTo(1, 2);
});

write('dot.json', JSON.stringify(species({ cells: '4o$4o!' })));

test('span= scales R with the creature, unless a rule is given', async () => {
  expect((await brane('run pattern=dot.json span=6 steps=0')).stderr).toContain('rule R7.5,');
  const given = await brane('run pattern=dot.json span=6 rule=R9,T10/m0.1,s0.1 steps=0');
  expect(given.stderr).toContain('rule R9,');
});

test('span= is refused if it takes R past a limit', async () => {
  await rejects('run pattern=dot.json span=900', /span=900 scales R to 1125: .*limit of 1000/);
});

describe('saving', () => {
  const RULE = 'rule=R5,T10/b1,5/12,m0.15,s0.05/m0.3,s0.1,r0.5,h2,kn2,gn2';

  test.each([
    ['n=20x24', 'a.json', ''],
    ['n=20 edges=dead', 'a.json.gz', ''],
    ['pattern=dot.json span=9 edges=open', 'a.json', ''],
    ['n=20x24', 'a.npy', RULE],
    ['n=20x24', 'a.csv', `${RULE} n=20x24`],
  ])('with %s, a run goes on exactly from %s', async (grid, file, again) => {
    const start = `run d=2 init=noise dens=0.4 ${RULE} ${grid}`;
    await brane(`${start} steps=3 save=${file}`);
    await brane(`${start} steps=6 save=straight.csv`);
    await brane(`run pattern=${file} ${again} steps=3 save=resumed.csv`);
    expect(read('resumed.csv')).toBe(read('straight.csv'));
    expect(read('resumed.csv')).toMatch(/^x,y,value\n[^]*,0\.\d{6}/);
  });

  test('the JSON holds the cells in Lenia’s own keys too', async () => {
    await brane(['run', `pattern=${SWIMMER}`, 'steps=0', 'save=a.json']);
    const again = readPattern(
      JSON.stringify({ ...JSON.parse(read('a.json')), brane: undefined }),
      'a',
    );
    expect([again.rule, cellsOf(again)]).toEqual([swimmer.rule, cellsOf(swimmer)]);
  });

  test('the state counts whatever spaces an editor left around it', () => {
    const saved = readFileSync(fixture('saved/blob.lenia.json'), 'utf8');
    expect(readPattern(saved.replace('"brane format', '" brane  format'), 'a').generation).toBe(5);
  });

  test('a format of the other family is refused before the run', async () => {
    await rejects(
      `run d=2 ${RULE} save=a.rle`,
      /RLE needs a rule of whole states; end the name in .json/,
    );
    await rejects('run save=a.json', /needs a continuous rule; end the name in .rle/);
  });

  // A release saved this file. It must open for ever, so never write it anew.
  test('a saved sample opens whole', async () => {
    const saved = fixture('saved/blob.lenia.json');
    await brane(['run', `pattern=${saved}`, 'steps=0', 'save=again.json']);
    expect(read('again.json')).toBe(readFileSync(saved, 'utf8'));
  });
});

test('under a rule of two states, any value is alive; under a continuous one, a grey is a value', async () => {
  write('values.csv', '0,0.25\n1,0.5\n');
  const [{ population }] = await rows('run pattern=values.csv steps=0 rule=B3/S23');
  const grey = ['run', `pattern=${fixture('misread/grey-levels.npy')}`, 'rule=R2,T5/m0.2,s0.1'];
  const [{ mass }] = await rows([...grey, 'steps=0']);
  const levels = readFileSync(fixture('misread/grey-levels.npy')).subarray(-16);
  expect(population).toBe(3);
  expect(mass).toBeCloseTo(levels.reduce((total, level) => total + level, 0) / 255, 2);
});
