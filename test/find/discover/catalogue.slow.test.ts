/** Every stored gun and bug does what its name and the catalogue's page say. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellCount, cellsOf } from '../../../src/engine/cells/list.js';
import { unfolded } from '../../../src/engine/cells/symmetry.js';
import { OpenStepper } from '../../../src/engine/open/stepper.js';
import { filled } from '../../../src/engine/shape.js';
import { emitterFrom } from '../../../src/find/identify/emitter.js';
import { shapeIdOf } from '../../../src/find/objects/canonical.js';
import { cycleIn, firingOf, storedFinds } from '../../../src/tasks/catalogue.js';
import { parseCsv, ROOT } from '../../helpers.js';
import { quickWorkshop } from '../../in-process.js';

const page = readFileSync(join(ROOT, 'docs/spaceships.md'), 'utf8').replace(/ +/g, ' ');
const emitterIn = ({ rule, d, pattern, period }) => emitterFrom(unfolded(pattern, d), rule, period);
const [guns, bugs] = ['gun', 'bug'].map(storedFinds);

test('there are 100 different guns, from 3D to 6D, and 20 different bugs in 3D and 4D', () => {
  const different = (finds) =>
    new Set(finds.map(({ pattern, d, period }) => `${period} ${shapeIdOf(unfolded(pattern, d))}`))
      .size;
  expect([different(guns), different(bugs)]).toEqual([guns.length, bugs.length]);
  const counts = [3, 4, 5, 6].map((d) => `${guns.filter((gun) => gun.d === d).length} in ${d}D`);
  expect(page).toContain(`${guns.length}: ${counts.join(', ')}.`);
  expect(page).toContain(`found these ${bugs.length}.`);
  expect(guns.length).toBeGreaterThanOrEqual(100);
  expect(bugs.length).toBeGreaterThanOrEqual(20);
  expect([guns, bugs].map((finds) => [...new Set(finds.map(({ d }) => d))])).toEqual([
    [3, 4, 5, 6],
    [3, 4],
  ]);
});

test.each(guns)('$name is a gun, and is there again after each period', (gun) => {
  const { name, d, rule, period, pattern } = gun;
  const emitter = emitterIn(gun);
  expect(emitter).toMatchObject({ kind: 'gun', period });
  expect(page).toContain(`| \`${name}\` | ${firingOf(gun)} |`);
  const grid = unfolded(pattern, d);
  expect(name).toBe(`gun-${d}d-p${period}-${cellCount(grid)}`);
  const points = cellsOf(grid).map((cell) => cell.slice(0, d));
  const open = new OpenStepper({ shape: filled(d, 1), edges: 'open', rule });
  for (const point of points) open.set(point, 1);
  open.step(5 * period);
  expect(points.every((point) => open.get(point) === 1)).toBe(true);
  expect(open.population()).toBeGreaterThan(points.length);
});

test.each(bugs)('$name is a ship', (bug) => {
  const { kind, period, displacement, populations } = cycleIn(bug);
  const cells = Math.abs(displacement[0]);
  expect([kind, period]).toEqual(['spaceship', bug.period]);
  expect(bug.name).toBe(
    `bug-${bug.d}d-r${bug.rule.range}-${cells > 1 ? cells : ''}c${period}-${populations[0]}`,
  );
  expect(page).toContain(`| \`${bug.name}\` |`);
});

test('the page on 4D Life has the counts that collide gives', async () => {
  const { stderr } = await quickWorkshop().brane('collide pattern=4d-c4-diagonal');
  expect(stderr).toContain(
    '12136 collisions with 24 different results: 10460 die, 1346 eaten, 39 ships, 291 ash',
  );
  expect(readFileSync(join(ROOT, 'docs/life-4d.md'), 'utf8')).toMatch(
    /12,136 ways, with 24 results[^]*10,460 leave nothing and 1,346 one[^]*39 others[^]*291 leave/,
  );
});

test('the one-stream gun’s rule is bounded, and its ship arises from asymmetric soups', async () => {
  const { brane, read } = quickWorkshop();
  await brane('hunt rule=S11/B12,17,20 box=4x2x2x2 dens=0.85 soups=100000');
  expect(parseCsv(read('hunt/rules.csv'))).toMatchObject([{ bounded: 'yes', sym: 'none' }]);
  const [{ code }] = emitterIn(guns.find(({ name }) => name === 'gun-4d-p10-104')).emits;
  expect(parseCsv(read('hunt/census.csv'))).toContainEqual(
    expect.objectContaining({ code, count: 75 }),
  );
});
