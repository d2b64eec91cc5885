import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf, sameShape } from '../../../src/engine/cells/list.js';
import { unfolded } from '../../../src/engine/cells/symmetry.js';
import { neighbourhoodOf } from '../../../src/engine/neighbourhood.js';
import { formatRule, normalise } from '../../../src/engine/rule.js';
import { filled, range } from '../../../src/engine/shape.js';
import { FoldedSpace } from '../../../src/find/discover/folded-space.js';
import { foldedPattern } from '../../../src/find/discover/seeds.js';
import { Runner } from '../../../src/find/objects/runner.js';
import { resolveRule } from '../../../src/pipeline/world/resolve-rule.js';
import { check, column, fixture, parseCsv, random } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';
import { gridFrom } from '../hunt/grids.js';

test('folded space steps as unfolded space does, under any mirrors', () => {
  const runners = [];
  const property = fc.property(
    fc.integer({ min: 1, max: 4 }),
    fc.nat(4),
    fc.nat(),
    (d, most, seed) => {
      const next = random(seed);
      next();
      const swaps = next() < 0.5;
      const mirrors = Math.min(d, most);
      const coin = () => +(next() < 0.5);
      const between = swaps ? filled(mirrors, coin()) : range(mirrors).map(coin);
      const neighbours = {
        neighbourhood: coin() ? 'moore' : 'vonNeumann',
        ...(d < 4 && coin() && { range: 2 }),
      };
      const counts = () =>
        normalise(
          range(neighbourhoodOf(neighbours, d).size).flatMap((i) =>
            next() < 0.3 ? [[i + 1, i + 1]] : [],
          ),
        );
      const rule = { ...neighbours, survive: counts(), birth: counts(), states: 2 };
      const space = FoldedSpace.for(d, { between, swaps }, neighbours);
      const anyCell = () => space.orbitOf(range(d).map(() => Math.floor(5 * next()) - 2));
      const seedCells = [...new Set(range(6).map(anyCell))];
      const watched = space.watching(rule);
      const later = space.step(space.step(seedCells, watched), watched);
      const start = space.unfolded(seedCells);
      const runner = (runners[d] ??= new Runner(d));
      for (const each of [rule, watched.least(), watched.greatest()]) {
        runner.use(each);
        expect(cellsOf(space.unfolded(later)).join(' ')).toBe(
          cellsOf(runner.advance(start, 2)).join(' '),
        );
      }
      expect(space.population(later)).toBe(runner.population);
      expect(sameShape(unfolded(foldedPattern(start, true), d), start)).toBe(true);
    },
  );
  check(property, 40);
});

test('finds a gun, as a phase of its cycle, in the rule with the fewest counts', async () => {
  const { brane, read, rows } = quickWorkshop();
  await brane('discover d=3 birth=5 finds=1 threads=1 out=g');
  const guns = parseCsv(read('g/census.csv'));
  expect(column(guns, 'kind')).toEqual(['gun']);
  for (const { file, period, rule, maxRule } of guns) {
    const emitterIn = async (each) =>
      JSON.parse((await brane(`identify pattern=g/${file} rule=${each} steps=130`)).stdout).emitter;
    const gun = await emitterIn(rule);
    expect(gun).toMatchObject({ kind: 'gun', period });
    expect(await emitterIn(maxRule)).toEqual(gun);
    const populations = async (each) =>
      column(
        await rows(`run pattern=g/${file} rule=${each} edges=open steps=${2 * period}`),
        'population',
      );
    const own = await populations(rule);
    expect(own[period]).toBeGreaterThan(own[0]);
    const least = resolveRule({ rule, d: 3 }).rule;
    const fewer = formatRule({ ...least, birth: least.birth.slice(0, -1) });
    expect(await populations(fewer)).not.toEqual(own);
  }
});

test('Conway’s rule is among those in which the glider flies', async () => {
  const { brane, read } = quickWorkshop();
  await brane('discover pattern=glider kind=spaceship period=4 threads=1 out=s');
  expect(parseCsv(read('s/census.csv'))).toMatchObject([
    { rule: 'S2-3/B3', maxRule: 'S0,2-3,5-8/B3,6-8' },
  ]);
});

test('says so when its tries run out', async () => {
  const { stderr } = await quickWorkshop().brane('discover d=1 tries=50 threads=1');
  expect(stderr).toMatch(/0 different guns in 50 tries\nnote: the tries ran out/);
});

test('a record of format 1 still merges', async () => {
  const { brane, read } = quickWorkshop();
  await brane(['merge', fixture('saved/discover-v1.json')]);
  const [gun] = parseCsv(read('discover/census.csv'));
  expect(gun).toMatchObject({ kind: 'gun', period: 19, rule: 'S3,5,9,13/B5,8,13-15' });
  expect(gridFrom(read(`discover/${gun.file}`)).cells).toHaveLength(4 * 16);
});

test.each([
  ['kind=spaceship sym=full', /cannot move across a mirror/],
  ['d=3 sym=mirror4', /more mirrors than the d=3 axes/],
  ['kind=swimmer d=6', /works from d=2 to d=5/],
  ['kind=swimmer pattern=glider', /leave pattern= out/],
  ['speed=2c', /past the speed of light/],
  ['speed=fast', /expected a speed such as/],
  ['kind=bug range=1', /give range=2/],
  ['d=12', /531440 neighbours/],
  ['birth=0', /starts at 1 to 80/],
])('refuses %s', (args, message) => quickWorkshop().rejects(`discover ${args}`, message));
