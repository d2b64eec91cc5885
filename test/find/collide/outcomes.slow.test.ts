/** Large collisions are told apart by what they leave or make. */
import { expect, test } from 'vitest';
import { column, parseCsv } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';

async function growthIn(args) {
  const { brane, read } = quickWorkshop();
  await brane(`collide ${args}`);
  const rows = parseCsv(read('collide/census.csv')).filter(({ outcome }) => outcome === 'growth');
  return rows.map(({ products }) => products);
}

test('puffers have a row for each period and product', async () => {
  const ship = 'pattern=xq6_6y060fw9-f0606969666-f0606969666-6y060fw9';
  expect(await growthIn(`${ship} rule=S0-1,8,13,19/B5,8,11-12,15,18 steps=400 limit=500`)).toEqual(
    expect.arrayContaining([
      '(16,0,0)c/16 puffer making 5 xs1_1-0 + 1 xs2_01-2',
      '(18,0,0)c/18 puffer making 6 xs1_1-0 + 2 xs2_1-1',
      '(64,0,0)c/64 puffer making 16 xs1_1-0 + 2 xs2_1-1 + 3 xs2_12-0',
    ]),
  );
}, 120_000);

test('a glider that destroys the eater of a gun’s stream leaves a gun', async () => {
  expect(
    await growthIn(
      `pattern=glider pattern=xp30_032aczzy6351y6ogzooy63s2k8077xof72y366zy8301 steps=300 limit=150`,
    ),
  ).toContain('Period 30 gun making 1 glider');
}, 120_000);

test('an eater eats only if it is left in its place', async () => {
  const { brane, read, rows } = quickWorkshop();
  await brane('collide pattern=glider pattern=block threads=1');
  // One of the six moves the block.
  expect(parseCsv(read('collide/census.csv'))).toContainEqual(
    expect.objectContaining({ outcome: 'ash', products: '1 block' }),
  );
  const { code } = JSON.parse((await brane('identify pattern=eater-4d')).stdout);
  await brane(`collide pattern=4d-c4-diagonal pattern=${code} threads=1 out=4d`);
  const eaten = parseCsv(read('4d/census.csv')).find(
    ({ outcome, products }) => outcome === 'eaten' && products === `1 ${code}`,
  );
  const run = await rows(`run pattern=4d/${eaten.file} edges=open steps=40 every=40`);
  expect(column(run, 'population')).toEqual([32, 12]);
});
