import { expect, test } from 'vitest';
import { forEachPoint } from '../../src/engine/shape.js';
import { cellUnder, HEXAGON, toPixels } from '../../src/renderer/lattice.js';
import { readImage } from '../helpers.js';
import { quickWorkshop } from '../in-process.js';

test('every point of a hexagon belongs to its cell', () => {
  const lattice = { pitch: 20, hexagons: true };
  forEachPoint([-3, -3], [3, 3], (cell) => {
    const [x, y] = toPixels(lattice, [cell[0] + 0.5, cell[1] + 0.5]);
    for (const [dx, dy] of HEXAGON)
      expect(cellUnder(lattice, [x + 19 * dx, y + 19 * dy]).map((at) => at + 0)).toEqual(cell);
  });
});

test.each(['flat', 'soft'])(
  'with light=%s, six neighbours are the same after a sixth of a turn',
  async (light) => {
    const { brane, path } = quickWorkshop();
    await brane(
      `rule=B1/SH init=cell n=5 steps=1 cage=off color=plain bg=000000 px=300 light=${light} out=a.png`,
    );
    const { width, rgb } = readImage(path('a.png'));
    const isLit = (x, y) => rgb[3 * (Math.floor(150 + y) * width + Math.floor(150 + x)) + 2] > 60;
    let [lit, changed] = [0, 0];
    forEachPoint([-90, -90], [90, 90], ([x, y]) => {
      if (!isLit(x, y)) return;
      lit++;
      if (!isLit(x / 2 - (y * Math.sqrt(3)) / 2, (x * Math.sqrt(3)) / 2 + y / 2)) changed++;
    });
    expect(lit).toBeGreaterThan(3000);
    expect(changed / lit).toBeLessThan(0.08);
  },
);
