import { cellListOf } from '../../../src/engine/cells/list.js';
import { verdictOn } from '../../../src/find/identify/identify.js';
import { cellListIn } from '../../../src/find/objects/pattern.js';
import { readPattern } from '../../../src/patterns/read.js';

export const gridOf = (pattern) => cellListIn(pattern, pattern.rank);

export const gridFrom = (rle) => gridOf(readPattern(Buffer.from(rle), 'test'));

/** Each cell is its coordinates, and then its state. */
export const listOf = (cells, d) =>
  cellListOf(d, (visit) => cells.forEach((cell) => visit(cell, cell[d])));

export const verdictOf = verdictOn;
