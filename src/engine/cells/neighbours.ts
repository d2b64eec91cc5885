/** What the cells of a list see of each other. */
import { neighbourhoodOf } from '../neighbourhood.js';
import { CONWAY, type LifeRule } from '../rule.js';
import { dot, filled } from '../shape.js';
import { type CellList, forEachIn } from './list.js';

/**
 * Visits each cell that is not dead or has a live neighbour. Its `place` is its offsets from the
 * list's corner times the `strides`, and `seen` is as `nextState` takes it: a count, or an index.
 */
export function forEachSeeing(
  list: CellList,
  rule: LifeRule,
  strides: readonly number[],
  visit: (place: number, state: number, seen: number) => void,
): void {
  const d = strides.length;
  const states = new Map<number, number>();
  const atCorner = { ...list, origin: filled(d, 0) };
  forEachIn(atCorner, (point, state) => states.set(dot(point, strides), state));
  const alive = new Map<number, number>();
  for (const [place, state] of states) alive.set(place, +(state === 1));
  // Each part of a stage is summed from the parts of the stage before.
  let before = [alive];
  for (const [axis, parts] of neighbourhoodOf(rule.table ? CONWAY : rule, d).stages.entries()) {
    // In a lookup rule's index, the cells of the box are the binary digits, x fastest.
    const shift = rule.table ? 3 ** axis : 0;
    before = parts.map(({ runs }) => {
      const next = new Map<number, number>();
      for (const { from, to, part } of runs)
        before[part].forEach((total, place) => {
          for (let move = from; move <= to; move++) {
            const viewer = place - move * strides[axis];
            next.set(viewer, (next.get(viewer) ?? 0) + (total << ((1 - move) * shift)));
          }
        });
      return next;
    });
  }
  before[0].forEach((total, place) => {
    const state = states.get(place) ?? 0;
    if (state > 0 || total > 0) visit(place, state, total - +(state === 1 && !rule.table));
  });
}
