/** A pattern as text that is fit to share: its cells and what decides its start, with no comment or name. */
import { InputError } from '../engine/error.js';
import { type Point, range } from '../engine/shape.js';
import { FORMAT_VERSION, writeBraneLine } from './fields.js';
import { writeSpecies } from './lenia.js';
import type { Pattern } from './pattern.js';
import { encodeRuns, TooLong } from './write.js';
import type { CellWalk } from './snapshot.js';

const MAX_SORTED_CELLS = 2 ** 22;

export function bareText(pattern: Pattern): string {
  const { rank, rule, highestState, source } = pattern;
  const line = writeBraneLine({ ...pattern, version: FORMAT_VERSION, rule: undefined });
  const origin = range(rank).fill(0);
  try {
    if (pattern.isContinuous) return writeSpecies(inOrder(pattern), origin, line);
    const runs = encodeRuns(inOrder(pattern), origin, Math.max(2, highestState.state + 1));
    return `#C ${line}\n${rule ? `#r ${rule.text}\n` : ''}${runs}`;
  } catch (error) {
    if (!(error instanceof TooLong)) throw error;
    throw new InputError(`${source} has too many cells to be carried as text; use a part of it`);
  }
}

/** Negative if the first point comes first, with x fastest. */
function compare(a: Point, b: Point): number {
  let axis = a.length - 1;
  while (axis > 0 && a[axis] === b[axis]) axis--;
  return a[axis] - b[axis];
}

/** Most formats give their runs in order. Lists and blocks may give them in any, and a cell twice. */
function inOrder(pattern: Pattern): CellWalk {
  const end = range(pattern.rank).fill(0);
  let isOrdered = true;
  pattern.forEachRun((start, length) => {
    isOrdered &&= compare(start, end) >= 0;
    start.forEach((x, axis) => (end[axis] = axis === 0 ? x + length : x));
  });
  if (isOrdered)
    return (visit) => pattern.forEachRun((start, length, state) => visit(start, state, length));
  const cells: { point: Point; state: number }[] = [];
  pattern.forEachRun((start, length, state) => {
    for (let i = 0; i < length; i++)
      if (cells.push({ point: start.with(0, start[0] + i), state }) > MAX_SORTED_CELLS)
        throw new TooLong();
  });
  cells.sort((a, b) => compare(a.point, b.point));
  // The last of those in one place counts.
  const kept = cells.filter(({ point }, i) => !cells[i + 1] || compare(point, cells[i + 1].point));
  return (visit) => kept.forEach(({ point, state }) => visit(point, state));
}
