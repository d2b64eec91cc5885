import { expect, test } from 'vitest';
import { emptyGrid } from '../../src/engine/grid.js';
import { draws, seedOf } from '../../src/engine/noise.js';
import { tilesOf } from '../../src/options/sheet.js';
import { quickWorkshop } from '../in-process.js';
import { OpenStepper } from '../../src/engine/open/stepper.js';
import { CONWAY } from '../../src/engine/rule.js';
import { noiseStart, seedCells } from '../../src/engine/seed.js';

function seeded(shape, start) {
  const grid = emptyGrid(shape);
  seedCells(grid, { ...noiseStart(7, 0.3), wc: 1, wh: 1, radius: 3, ...start });
  const cells = [];
  grid.forEach((point) => cells.push([...point]));
  return { grid, cells };
}

test('the band is the noise with the other layers cleared, and does not wrap', () => {
  const { cells } = seeded([5, 6, 7], {});
  expect(seeded([5, 6, 7], { init: 'band', wc: 0, wh: 2 }).cells).toEqual(
    cells.filter((cell) => cell[2] <= 2),
  );
});

test('a full ball holds the lattice points within its radius', () => {
  expect(seeded([9, 9, 9], { init: 'ball', dens: 1, radius: 2 }).cells).toHaveLength(33);
});

test('a cell is in the middle', () => {
  expect(seeded([9, 8], { init: 'cell' }).cells).toEqual([[4, 4]]);
});

test.each(['band', 'noise', 'ball', 'cell'])(
  'init=%s keeps each symmetry, on odd and even sides',
  (init) => {
    for (const side of [8, 9]) {
      for (const sym of ['mirror', 'full']) {
        const { grid, cells } = seeded([side, side, side], { init, sym });
        const keeps = (move) => cells.every((cell) => grid.get(move(cell)) === 1);
        expect(cells.length).toBeGreaterThan(0);
        for (const axis of [0, 1, 2])
          expect(keeps((cell) => cell.with(axis, side - 1 - cell[axis]))).toBe(true);
        if (init !== 'cell')
          expect(keeps(([x, y, z]) => [y, z, x]) && keeps(([x, y, z]) => [y, x, z])).toBe(
            sym === 'full',
          );
      }
    }
  },
);

test('noise takes a draw for each cell, the last axis fastest', () => {
  const values = [...draws(7, 0, 1, 75 * 3).subarray(0, 75 * 3)];
  const { grid } = seeded([75, 3], { init: 'noise' });
  expect(values.map((_, i) => grid.get([Math.floor(i / 3), i % 3]))).toEqual(
    values.map((value) => Number(value < 0.3)),
  );
});

test.each(['band', 'noise', 'ball', 'cell'])(
  'init=%s is the same slab by slab, on any field',
  (init) => {
    const shape = [9, 9, 9];
    for (const sym of ['none', 'mirror', 'full']) {
      const start = { ...noiseStart(7, 0.3), wc: 7, wh: 1, radius: 3, init, sym };
      for (const axis of [0, 2]) {
        const space = new OpenStepper({ shape, edges: 'open', rule: CONWAY });
        for (let x = 0; x < 9; x += 2) {
          seedCells(space, start, { low: [0, 0, 0].with(axis, x), high: shape.with(axis, x + 2) });
        }
        const cells = [];
        space.forEach((point) => cells.push([...point]));
        expect(cells).toEqual(seeded(shape, start).cells);
      }
    }
  },
);

test('near text seeds give unrelated noise, and a text keeps its number', () => {
  const noise = (seed) => draws(seed, 0, 1, 8192).map((draw) => Number(draw < 0.5));
  const agreement = (...seeds) => {
    const [a, b] = seeds.map(noise);
    return a.filter((cell, i) => cell === b[i]).length / a.length;
  };
  expect(agreement(9, 10)).toBeGreaterThan(0.55);
  for (let i = 1; i < 24; i++)
    expect(Math.abs(agreement(seedOf(`rose${i}`), seedOf(`rose${i + 1}`)) - 0.5)).toBeLessThan(
      0.025,
    );
  expect(seedOf('rose1')).toBe(8650089180455291);
  expect(seedOf('re\u0301ve')).toBe(seedOf('r\u00e9ve'));
});

test('a sheet ranges over text seeds', () => {
  const seeds = (text) => tilesOf({ seed: [text] }).tiles.map(({ texts }) => texts.seed[0]);
  expect(seeds('rose9..11')).toEqual(['rose9', 'rose10', 'rose11']);
  expect(seeds('a2b08..a2b12..2')).toEqual(['a2b08', 'a2b10', 'a2b12']);
});

test('the hollow starts have the cross-sections of their figures', () => {
  const shape = [25, 25, 25, 25];
  const alive = (init, sym, ...offsets) => {
    const grid = emptyGrid(shape);
    seedCells(grid, { ...noiseStart(1, 1), init, radius: 10, sym });
    return offsets.map((offset) => grid.get(offset.map((x) => x + 12)));
  };
  for (const sym of ['none', 'mirror']) {
    expect(
      alive('sphere', sym, [0, 0, 0, 0], [0, 6, 0, 0], [0, 0, 0, -9], [5, 5, -5, 4], [0, 11, 0, 0]),
    ).toEqual([0, 0, 1, 1, 0]);
    expect(
      alive('torus', sym, [6, 0, 6, 0], [0, -6, 4, 4], [6, 6, 0, 0], [0, 0, 0, 6], [0, 0, 0, 0]),
    ).toEqual([1, 1, 0, 0, 0]);
    expect(
      alive('frame', sym, [9, 9, -9, 9], [9, 0, 9, -9], [9, 0, 0, 9], [0, 0, 0, 0], [11, 9, 9, 9]),
    ).toEqual([1, 1, 0, 0, 0]);
  }
});

test('a start that open space could not hold is refused before it is seeded', async () => {
  await quickWorkshop().rejects(
    'run d=7 edges=open',
    /init=band at n=32 and d=7 needs about .* GB of memory.*lower n=/,
  );
});
