import { InputError } from '../../engine/error.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { CONWAY, intervalRule, type LifeRule } from '../../engine/rule.js';

/** Which interval rules to try. Whatever is left out scales with the dimension. */
export interface GivenRanges {
  /** The lowest and highest count at which survival, or birth, may start. */
  readonly survive?: readonly [number, number];
  readonly birth?: readonly [number, number];
  /** The most counts that survival, or birth, may span. */
  readonly sspan?: number;
  readonly bspan?: number;
  /** Starts and spans go up in steps of this many counts. */
  readonly stride?: number;
}

export interface Ranges extends Required<GivenRanges> {
  /** The most counts that a rule may leave out from inside its two intervals. */
  readonly gaps?: number;
}

/** The usual ranges in 4D: the highest starts of survival and birth, and the longest survival span. */
export const SEARCH_REACH = { survive: 14, birth: 22, sspan: 15 };
/** Longer survival only makes blobs that never settle, which take a hunt long to rule out. */
export const HUNT_REACH = { survive: 14, birth: 13, sspan: 5 };

/** Each dimension above the fourth doubles every count, and the steps between them. */
export function rangesFor(d: number, given: GivenRanges, reach: typeof SEARCH_REACH): Ranges {
  const scale = 2 ** Math.max(0, d - 4);
  const starts = (lowest: number, highest: number): [number, number] =>
    d < 4 ? [lowest, Math.min(10, 3 ** d - 1)] : [3 * scale, highest * scale];
  return {
    survive: given.survive ?? starts(d < 3 ? 0 : 1, reach.survive),
    birth: given.birth ?? starts(1, reach.birth),
    sspan: given.sspan ?? reach.sspan * scale,
    bspan: given.bspan ?? 3 * scale,
    stride: given.stride ?? scale,
  };
}

/** The intervals with these starts, and up to this span. */
function intervalsOf(
  [first, last]: Ranges['birth'],
  span: number,
  stride: number,
  most: number,
): [low: number, high: number][] {
  const intervals: [number, number][] = [];
  for (let low = first; low <= Math.min(last, most); low += stride) {
    const end = Math.min(low + span - 1, most);
    for (let high = low + Math.min(stride, span) - 1; high <= end; high += stride)
      if (intervals.push([low, high]) > MAX_RULES) throw tooMany();
  }
  return intervals;
}

export function candidateRules(d: number, ranges: Ranges): LifeRule[] {
  const most = neighbourhoodOf(CONWAY, d).size;
  const survivals = intervalsOf(ranges.survive, ranges.sspan, ranges.stride, most);
  const births = intervalsOf(ranges.birth, ranges.bspan, ranges.stride, most);
  const count = survivals.length * births.length;
  if (count === 0)
    throw new InputError(
      `survive= and birth= leave no rule to try, as counts in ${d}D go up to ${most}; lower them`,
    );
  if (count > MAX_RULES) throw tooMany();
  const rules = survivals.flatMap((survive) => births.map((birth) => intervalRule(survive, birth)));
  const gapped: LifeRule[] = [];
  for (const rule of ranges.gaps ? rules : [])
    for (const each of withGaps(rule, ranges.gaps ?? 0))
      if (gapped.push(each) > MAX_RULES) throw tooMany();
  return ranges.gaps ? gapped : rules;
}

/** The rule, and those that lack up to `gaps` counts inside its last intervals, survival's first. */
function* withGaps(rule: LifeRule, gaps: number): Generator<LifeRule> {
  yield rule;
  if (gaps === 0) return;
  for (const side of (['survive', 'birth'] as const).slice(rule.birth.length > 1 ? 1 : 0)) {
    const [low, high] = rule[side][rule[side].length - 1];
    // The gap is `width` counts from `start`. The next one starts past the count after it.
    for (let start = low + 1; start < high; start++) {
      for (let width = 1; width <= gaps && start + width <= high; width++) {
        const counts = [...rule[side].slice(0, -1), [low, start - 1], [start + width, high]];
        yield* withGaps({ ...rule, [side]: counts }, gaps - width);
      }
    }
  }
}

const MAX_RULES = 2_000_000;
const tooMany = (): InputError =>
  new InputError(
    `the ranges hold more than ${MAX_RULES} rules; narrow survive= or birth=, or raise stride=`,
  );
