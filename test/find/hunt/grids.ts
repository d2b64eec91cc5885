import { cellsIn, cellsOf, sparseGridOf } from '../../../src/find/objects/sparse-grid.js';
import { identify } from '../../../src/find/identify/identify.js';
import { readPattern } from '../../../src/patterns/read.js';

export const gridOf = (pattern) => sparseGridOf(cellsIn(pattern, pattern.rank), pattern.rank);

export const gridFrom = (rle) => gridOf(readPattern(Buffer.from(rle), 'test'));

export const verdictOf = (grid, rule, options = {}) =>
  identify(cellsOf(grid), grid.size.length, rule, options);
