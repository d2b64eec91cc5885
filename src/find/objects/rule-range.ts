/** The rules in which a cycle runs just as it does. */
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { includes, normalise, type Counts, type LifeRule } from '../../engine/rule.js';
import { dot, stridesOf, volume } from '../../engine/shape.js';
import type { Cycle } from './cycle.js';
import { cellCount, cellsOf, type SparseGrid } from './sparse-grid.js';

/** The most cells around one phase whose neighbours are counted. */
const MAX_SUMS = 4e6;

/**
 * The least rule has only the counts that the cycle needs, and the greatest all that it does not
 * forbid. It works in every rule between them. Undefined if it is too large to count, or the
 * rule asks more than a count.
 */
export function ruleRangeOf(
  cycle: Cycle,
  rule: LifeRule,
): [least: LifeRule, greatest: LifeRule] | undefined {
  if (rule.table) return undefined;
  const { size: most, range } = neighbourhoodOf(rule, cycle.displacement.length);
  // The counts that dead cells have at some time, and those that live ones have.
  const seen = [new Set([0]), new Set<number>()];
  for (const phase of cycle.phases) {
    const room = volume(phase.size.map((side) => side + 2 * range));
    if (room > Number.MAX_SAFE_INTEGER || Math.min(room, cellCount(phase) * most) > MAX_SUMS)
      return undefined;
    forEachCount(phase, rule, (state, count) => seen[state]?.add(count));
  }
  const [birth, survive] = [rule.birth, rule.survive].map((counts, state): Counts[] => {
    const sorted = [...seen[state]].sort((a, b) => a - b);
    const has = (count: number): boolean => includes(counts, count);
    const bounds = [-1, ...sorted.filter((count) => !has(count)), most + 1];
    const between = bounds.slice(1).map((end, i) => [bounds[i] + 1, end - 1] as const);
    return [
      normalise(sorted.filter(has).map((count) => [count, count])),
      between.filter(([low, high]) => low <= high),
    ];
  });
  return [
    { ...rule, birth: birth[0], survive: survive[0] },
    { ...rule, birth: birth[1], survive: survive[1] },
  ];
}

/** Visits each cell that is alive or has a live neighbour. */
function forEachCount(
  grid: SparseGrid,
  rule: LifeRule,
  visit: (state: number, neighbours: number) => void,
): void {
  const d = grid.size.length;
  const { range, stages } = neighbourhoodOf(rule, d);
  const strides = stridesOf(grid.size.map((side) => side + 2 * range));
  const cells = cellsOf({ ...grid, origin: grid.size.map(() => range) });
  const states = new Map(cells.map((cell) => [dot(cell.slice(0, d), strides), cell[d]]));
  const alive = new Map([...states].filter(([, state]) => state === 1));
  // Each part of a stage is summed from the parts of the stage before.
  let before = [alive];
  for (const [axis, parts] of stages.entries()) {
    before = parts.map(({ runs }) => {
      const next = new Map<number, number>();
      for (const { from, to, part } of runs)
        for (const [place, sum] of before[part])
          for (let move = from; move <= to; move++) {
            const centre = place - move * strides[axis];
            next.set(centre, (next.get(centre) ?? 0) + sum);
          }
      return next;
    });
  }
  const [sums] = before;
  for (const [place, sum] of sums) visit(states.get(place) ?? 0, sum - (alive.get(place) ?? 0));
}
