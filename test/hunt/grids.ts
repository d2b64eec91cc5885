import { range } from '../../src/engine/shape.js';
import { cellsOf, sparseGridOf } from '../../src/hunt/sparse-grid.js';
import { identify } from '../../src/hunt/identify.js';
import { readPattern } from '../../src/patterns/read.js';

export function gridOf(pattern) {
  const cells = [];
  pattern.forEachRun(([x, ...rest], length, state) =>
    range(length).forEach((i) => cells.push([x + i, ...rest, state])),
  );
  return sparseGridOf(cells, pattern.rank);
}

export const gridFrom = (rle) => gridOf(readPattern(Buffer.from(rle), 'test'));

export const verdictOf = (grid, rule, options = {}) =>
  identify(cellsOf(grid), grid.size.length, rule, options);
