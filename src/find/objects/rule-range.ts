/** The rules in which a cycle runs just as it does. */
import { cellCount } from '../../engine/cells/list.js';
import { forEachSeeing } from '../../engine/cells/neighbours.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { type Counts, includes, type LifeRule, normalise } from '../../engine/rule.js';
import { stridesOf, volume } from '../../engine/shape.js';
import type { Cycle } from './cycle.js';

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
    const sides = phase.size.map((side) => side + 2 * range);
    const room = volume(sides);
    if (room > Number.MAX_SAFE_INTEGER || Math.min(room, cellCount(phase) * most) > MAX_SUMS)
      return undefined;
    forEachSeeing(phase, rule, stridesOf(sides), (_, state, count) => seen[state]?.add(count));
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
