import { intervalRule, neighbourCount, type Rule } from '../engine/rule.js';

/** Which interval rules to try. Whatever is left out scales with the dimension. */
export interface Ranges {
  /** The lowest and highest count at which survival, or birth, may start. */
  readonly survive?: readonly [number, number];
  readonly birth?: readonly [number, number];
  /** The most counts that survival, or birth, may span. */
  readonly sspan?: number;
  readonly bspan?: number;
  /** Starts and spans go up in steps of this many counts. */
  readonly stride?: number;
}

/** In 4D: starts of 3 to 12, spans of up to 5 and 3. Each further dimension doubles the lattice. */
export function rangesFor(d: number, given: Ranges): Required<Ranges> {
  const scale = 2 ** Math.max(0, d - 4);
  const starts = d < 4 ? ([1, Math.min(10, 3 ** d - 1)] as const) : ([3 * scale, 12 * scale] as const);
  return {
    survive: given.survive ?? (d < 3 ? [0, starts[1]] : starts),
    birth: given.birth ?? starts,
    sspan: given.sspan ?? 5 * scale,
    bspan: given.bspan ?? 3 * scale,
    stride: given.stride ?? scale,
  };
}

/** The survival intervals and the birth intervals. Each pair of them is a candidate. */
export function intervalsFor(d: number, given: Ranges): [low: number, high: number][][] {
  const { survive, birth, sspan, bspan, stride } = rangesFor(d, given);
  const most = neighbourCount('moore', d);
  return ([[survive, sspan], [birth, bspan]] as const).map(([[first, last], span]) => {
    const intervals: [number, number][] = [];
    for (let low = first; low <= Math.min(last, most); low += stride) {
      for (let length = Math.min(stride, span); length <= span && low + length - 1 <= most; length += stride) {
        intervals.push([low, low + length - 1]);
      }
    }
    return intervals;
  });
}

export function candidateRules(d: number, given: Ranges): Rule[] {
  const [survivals, births] = intervalsFor(d, given);
  return survivals.flatMap((survive) => births.map((birth) => intervalRule(survive, birth)));
}
