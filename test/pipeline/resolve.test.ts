import { expect, test } from 'vitest';
import { DRAWING, loadOptions, resolve } from '../../src/pipeline/resolve.js';
import { textsIn } from '../../src/options/texts.js';
import { readPattern } from '../../src/patterns/read.js';
import { quickWorkshop } from '../in-process.js';

const layer = (words, owner = undefined) => ({ texts: textsIn(words), owner });
const resolved = (...layers) => resolve(DRAWING, layers, undefined, 1e9);

test('a later layer wins, and only the layers with no owner count as given', () => {
  const { options } = resolved(layer('n=8 seed=1', "the preset's"), layer('seed=2'), layer('k=2'));
  expect(options).toMatchObject({ n: [8], seed: 2, k: 2, given: ['seed', 'k'] });
});

test('an option takes away those beneath that it replaces', () => {
  const { options } = resolved(layer('axes=xyw slice=3 bg=123'), layer('k=2 palette=ice'));
  expect(Object.keys(options.texts)).toEqual(['k', 'palette']);
});

test.each([
  ['orbit=on', 'k=2', 'orbit'],
  ['light=soft turn=on', 'light=flat', 'turn'],
  ['n=8x8x8x4', 'd=3', 'n'],
  ['n=100', 'd=5', 'n'],
  ['slice=20', 'n=8', 'slice'],
  ['sym=full', 'n=8x8x8x4', 'sym'],
])('%s gives way to %s, unless the user gave both', (under, over, option) => {
  const { options, config } = resolved(layer(under, "the link's"), layer(over));
  expect(options.texts[option]).toBeUndefined();
  expect(config.notes[0]).toMatch(`the link's ${option}= is left out, as `);
  expect(() => resolved(layer(`${under} ${over}`))).toThrow(expect.objectContaining({ option }));
});

test.each([
  ['3o!', '', 'wrap', ['wrap']],
  ['3o!', 'edges=open', 'open', ['open']],
  ['3o!', 'light=soft', 'wrap', ['wrap']],
  ['3o!', 'pattern=b', 'open', undefined],
  ['x = 3, y = 1, rule = B3/S23:P9,9\n3o!', '', 'dead', undefined],
  ['o900000000bo!', '', 'open', undefined],
])('%j, saved before version 2 and opened with "%s", has edges=%s', (text, words, edges, texts) => {
  const layers = [
    { ...layer('pattern=a light=soft surface=beads'), assumesTorus: true },
    layer(words),
  ];
  const { options, config } = resolve(DRAWING, layers, readPattern(text, 'a'), 1e9);
  expect([config.world.edges, options.texts.edges]).toEqual([edges, texts]);
});

test.each(['preset=gyre light=flat', 'preset=medusa k=2'])('%s needs no files', async (words) => {
  const { options } = await loadOptions(DRAWING, [layer(words)], { memory: 1e9 });
  expect(options).toMatchObject({ loop: 'bounce', turn: undefined, orbit: false });
});

test.each([
  ['rule=B36/S245', true],
  ['rule=23/3', true],
  ['rule=S23/B3', true],
  ['rule=345/2/4', true],
  ['rule=B36/S245 d=4', false],
  ['rule=S4/B4', false],
  ['rule=B10/S9', false],
  ['rule=4555', false],
])('whether %s is told about d=2: %s', (words, isTold) => {
  const { notes } = resolved(layer(words)).config;
  expect(notes.some((note) => note.endsWith('in 4D unless you add d=2'))).toBe(isTold);
});

test('a table that is opened with no rule is told which it was given', async () => {
  const { brane } = quickWorkshop();
  await brane('run n=6 rule=S3/B3 steps=0 save=a.npy');
  const said = async (words) => (await brane(`run pattern=a.npy steps=0 ${words}`)).stderr;
  expect(await said('')).toMatch('a.npy states no rule, so it runs under S4/B4; give rule=');
  expect(await said('rule=S3/B3')).not.toContain('no rule');
});
