import { expect, test } from 'vitest';
import { DRAWING, load, resolve } from '../../src/pipeline/resolve.js';
import { textsIn } from '../../src/options/option-file.js';
import { readPattern } from '../../src/patterns/read.js';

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
  ['3o!', 'pattern=b', 'open', undefined],
  ['x = 3, y = 1, rule = B3/S23:P9,9\n3o!', '', 'dead', undefined],
  ['o900000000bo!', '', 'open', undefined],
])('%j, saved before version 2 and opened with "%s", has edges=%s', (text, words, edges, texts) => {
  const layers = [{ ...layer('pattern=a'), assumesTorus: true }, layer(words)];
  const { options, config } = resolve(DRAWING, layers, readPattern(text, 'a'), 1e9);
  expect([config.world.edges, options.texts.edges]).toEqual([edges, texts]);
});

test.each(['preset=gyre light=flat', 'preset=medusa k=2'])('%s needs no files', async (words) => {
  const { options } = await load(DRAWING, [layer(words)], { memory: 1e9 });
  expect(options).toMatchObject({ loop: 'bounce', turn: undefined, orbit: false });
});
