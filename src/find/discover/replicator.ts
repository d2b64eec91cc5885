/** Finds a phase of a run that becomes copies of itself. */
import { type CellList, cellsOf } from '../../engine/cells/list.js';
import { range } from '../../engine/shape.js';
import type { FoldedSpace, Orbits } from './folded-space.js';
import { difference } from './history.js';

/** It must be nothing but copies after each of so many periods. */
export const REPLICATIONS = 4;

/** The numbers of copies must fall at some time, since a row that only lengthens is no replicator. */
export function isReplication(copies: readonly number[]): boolean {
  return (
    copies.every((count) => Number.isInteger(count) && count > 1) &&
    copies.some((count, i) => count < copies[i - 1])
  );
}

/** The first of the `starts` earliest phases whose populations are those of a replicator. */
export function replicatorIn(
  space: FoldedSpace,
  phases: readonly Orbits[],
  starts: number,
): { pattern: Orbits; period: number } | undefined {
  const populations = phases.map((phase) => space.population(phase));
  for (let start = 0; start < Math.min(starts, phases.length); start++) {
    for (let period = 1; start + REPLICATIONS * period < phases.length; period++) {
      const copies = range(REPLICATIONS).map(
        (i) => populations[start + (i + 1) * period] / populations[start],
      );
      if (!isReplication(copies)) continue;
      const pattern = phases[start];
      if (copiesIn(space.unfolded(phases[start + period]), space.unfolded(pattern)))
        return { pattern, period };
    }
  }
  return undefined;
}

/** The corner of each copy of the part, if the whole is nothing but such copies. */
export function copiesIn(whole: CellList, part: CellList): number[][] | undefined {
  const cells = cellsOf(whole);
  const shape = cellsOf(part);
  const left = new Set(cells.map(String));
  const moves: number[][] = [];
  // Both are sorted, so the first cell that is left must be the first of a copy.
  for (const cell of cells) {
    if (!left.has(String(cell))) continue;
    const back = difference(shape[0], cell);
    if (!shape.every((each) => left.delete(String(difference(each, back))))) return undefined;
    moves.push(difference(cell, shape[0]).slice(0, -1));
  }
  return moves;
}
