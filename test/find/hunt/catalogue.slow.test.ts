/** Every entry of the catalogue does what its file says. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cellsOf, sameShape } from '../../../src/engine/cells/list.js';
import { OpenStepper } from '../../../src/engine/open/stepper.js';
import { filled, range, volume } from '../../../src/engine/shape.js';
import { usualBox, usualLimit } from '../../../src/find/hunt/record.js';
import { soupMaker } from '../../../src/find/hunt/soup.js';
import { Follower } from '../../../src/find/identify/follow.js';
import { canonicalForm } from '../../../src/find/objects/canonical.js';
import { readCode } from '../../../src/find/objects/code.js';
import { cycleOf, speedOf } from '../../../src/find/objects/cycle.js';
import { objectsIn } from '../../../src/find/objects/separate.js';
import { catalogueEntries } from '../../../src/tasks/catalogue.js';
import { ROOT, workshop } from '../../helpers.js';
import { listOf, verdictOf } from './grids.js';

const entries = catalogueEntries();
const ships = entries.filter(({ kind }) => kind === 'spaceship');
const others = entries.filter(({ kind }) => kind !== 'spaceship');

/**
 * The fewest dimensions that a ship really needs. Along axes in which it is never more than two
 * cells wide, all cells are neighbours. If every cell of it has the same cross-section there, it is
 * only a ship of the other axes, in a rule with its counts multiplied.
 */
function trueRank({ phases, displacement, low, high }) {
  const d = displacement.length;
  const narrow = range(d).filter((axis) => displacement[axis] === 0 && high[axis] - low[axis] < 2);
  const isThickAlong = (axes) => {
    const sections = phases.flatMap((phase) => {
      const byPlace = new Map();
      for (const cell of cellsOf(phase)) {
        const place = cell.filter((_, axis) => !axes.includes(axis)).join();
        byPlace.set(place, `${byPlace.get(place) ?? ''} ${axes.map((axis) => cell[axis])}`);
      }
      return [...byPlace.values()];
    });
    return new Set(sections).size === 1;
  };
  const subsets = range(2 ** narrow.length).map((set) => narrow.filter((_, i) => (set >> i) & 1));
  return d - Math.max(...subsets.filter(isThickAlong).map((axes) => axes.length));
}

test('there are 100 ships that are no copies, some of them in 5D and 6D', () => {
  const own = ships.filter(({ thickened }) => !thickened);
  expect(own.filter(({ d }) => d >= 4).length).toBeGreaterThanOrEqual(100);
  expect(own.filter(({ d }) => d === 5).length).toBeGreaterThanOrEqual(5);
  expect(own.filter(({ d }) => d === 6).length).toBeGreaterThanOrEqual(1);
});

test('no two ships have a shape in common', () => {
  const formOf = (phase) =>
    canonicalForm({ phases: [phase], displacement: phase.size.map(() => 0) });
  const byOutline = new Map();
  for (const { name, ship } of ships) {
    for (const phase of ship.phases) {
      const outline = `${phase.cells.length} ${phase.size.toSorted()}`;
      const alike = byOutline.get(outline) ?? [];
      for (const other of alike.filter((each) => each.name !== name))
        expect(sameShape(formOf(phase), formOf(other.phase)), `${name} ${other.name}`).toBe(false);
      byOutline.set(outline, [...alike, { name, phase }]);
    }
  }
});

test.each(ships)('$name flies in both steppers, and its command finds it', (entry) => {
  const { grid, rule, d, period, displacement, ship, command } = entry;
  const open = new OpenStepper({ shape: grid.size, edges: 'open', rule });
  for (const cell of cellsOf(grid)) open.set(cell.slice(0, d), 1);
  open.step(period);
  const cells = [];
  open.forEach((point, state) => cells.push([...point, state]));
  expect(cells.join(' ')).toBe(cellsOf({ ...grid, origin: displacement }).join(' '));
  expect(ship).toMatchObject({ kind: 'spaceship', period });
  expect(entry.thickened ?? d).toBe(trueRank(ship));

  const given = Object.fromEntries(command.split(' ').map((word) => word.split('=')));
  const sides = given.box?.split('x').map(Number) ?? usualBox(d);
  const box = sides.length === 1 ? filled(d, sides[0]) : sides;
  const dens = given.dens && Number(given.dens);
  const limit = Number(given.limit ?? usualLimit(volume(box)));
  const make = soupMaker({ rule, sym: given.sym, seed: 42, box, dens });
  const follower = Follower.for(rule, d);
  const found = follower
    .followSoup(make, given.soups - 1, { steps: 300, limit })
    .ash.filter(({ cycle }) => cycle.kind === 'spaceship')
    .flatMap(({ cycle }) =>
      cycle.period === period && ship.populations.includes(cycle.populations[0])
        ? cycle
        : objectsIn(cycle, follower.memo),
    );
  expect(found.map((object) => String(canonicalForm(object).cells))).toContain(String(grid.cells));
  expect(
    sameShape(
      canonicalForm(cycleOf(follower.runner, readCode(entry.code).list, period, Infinity)),
      grid,
    ),
  ).toBe(true);
});

test.each(others)('$name is a $kind', ({ grid, rule, d, kind, period, displacement }) => {
  const after = (laps) => cellsOf(Follower.for(rule, d).runner.advance(grid, laps * period));
  const copies = (...places) => {
    const moved = (times) =>
      cellsOf({ ...grid, origin: displacement.map((distance) => times * distance) });
    return cellsOf(listOf(places.flatMap(moved), d));
  };
  if (kind === 'replicator') {
    expect(after(1)).toEqual(copies(-1, 1));
    // Two copies that meet either cancel or become one.
    expect([copies(-4, 4), copies(-4, -2, 0, 2, 4)]).toContainEqual(after(4));
  } else {
    expect(after(6).map(String)).toEqual(expect.arrayContaining(copies(6).map(String)));
    expect(verdictOf(grid, rule, { steps: 300 })).toMatchObject({ growth: 'linear' });
  }
});

test('the page has every entry, and "brane list" stays short', () => {
  const page = readFileSync(join(ROOT, 'docs/spaceships.md'), 'utf8').replace(/ +/g, ' ');
  for (const entry of entries) expect(page).toContain(`| \`${entry.name}\` | ${speedOf(entry)} |`);
  const count = (wanted) => ships.filter(wanted).length;
  const ranks = [4, 5, 6].map((rank) => `${count(({ d }) => d === rank)} in ${rank}D`);
  expect(page).toContain(`found these ${ships.length} ships: ${ranks.join(', ')}.`);
  const slow = count(({ displacement, period }) => displacement[0] < period);
  expect(page).toContain(`${slow} are slower than light. ${count((ship) => ship.thickened)} are`);
  const { stdout } = workshop().brane('list');
  expect(stdout).toMatch(/life-4d +4D +S9-11\/B10/);
  expect(stdout.match(/^ +\dd-/gm).length).toBeLessThan(10);
});

test('the natural soup boils down to the 4D glider', () => {
  expect(JSON.parse(workshop().brane('identify pattern=natural-soup').stdout)).toMatchObject({
    name: 'glider',
    displacement: [1, 0, 0, 1],
    lifespan: 5,
  });
});
