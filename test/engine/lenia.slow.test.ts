import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { column, fixture, workshop } from '../helpers.js';

const { rows } = workshop();
const EXPECTED = JSON.parse(readFileSync(fixture('lenia/expected.json'), 'utf8'));
const run = (args) => rows(`run ${args}`);

test.each(Object.entries(EXPECTED))(
  '%s has the masses of a run in doubles',
  (name, { n, mass }) => {
    for (const space of [`n=${n} edges=wrap`, 'edges=open']) {
      const masses = column(run(`pattern=${fixture('lenia', name)} ${space} steps=50`), 'mass');
      // On the torus a large creature just feels its own image.
      const most = space === 'edges=open' ? 1e-3 : 1e-5;
      for (const [generation, right] of Object.entries(mass))
        expect(Math.abs(masses[generation] / right - 1)).toBeLessThan(most);
    }
  },
);

test.each([
  'rule=cells-4d steps=20',
  'rule=lenia n=700x401 edges=dead steps=60',
  `pattern=${fixture('lenia/squid-4d.json')} steps=30`,
])('threads do not change %s', (args) => {
  const [one, three] = [run(`${args} threads=1`), run(`${args} threads=3`)];
  expect(Number(one.at(-1).mass)).toBeGreaterThan(0);
  expect(three).toEqual(one);
});

test.each(['lenia', 'fingerprint', 'sponge-3d', 'cells-3d', 'cells-4d'])(
  '%s lives from any seed',
  (name) => {
    for (const seed of [42, 'rose', 'fern'])
      expect(Number(run(`rule=${name} seed=${seed} steps=40 every=40`)[1].mass)).toBeGreaterThan(
        2000,
      );
  },
);
