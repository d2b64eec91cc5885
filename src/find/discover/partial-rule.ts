/** A rule whose counts are decided one by one, each when a run first needs it. */
import type { Neighbours } from '../../engine/neighbourhood.js';
import { type Counts, type LifeRule, normalise } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';

export const UNDECIDED = -1;

/** Says whether a cell in this state, with so many live neighbours, is alive after the step. */
export type Decide = (state: number, count: number) => boolean;

/** Leaves a count to `decide` only where birth, and survival, can still be one interval either way. */
export function inIntervals(decide: Decide): Decide {
  const sides = [0, 1].map(() => ({ low: Infinity, high: -Infinity, refused: [] as number[] }));
  return (state, count) => {
    const side = sides[state];
    if (side.low < count && count < side.high) return true;
    const low = Math.min(side.low, count);
    const high = Math.max(side.high, count);
    const lives = !side.refused.some((each) => low < each && each < high) && decide(state, count);
    if (lives) Object.assign(side, { low, high });
    else side.refused.push(count);
    return lives;
  };
}

export class PartialRule {
  /** 1, 0 or `UNDECIDED`, for each situation: a cell's count, plus `size + 1` if it is alive. */
  readonly fates: Int8Array;

  /** `size` is the number of neighbours that a cell has. */
  constructor(
    private readonly neighbours: Neighbours,
    private readonly size: number,
    private readonly decide: Decide,
  ) {
    this.fates = new Int8Array(2 * size + 2).fill(UNDECIDED);
    this.fates[0] = 0;
  }

  settle(situation: number): number {
    const state = +(situation > this.size);
    return (this.fates[situation] = +this.decide(state, situation - state * (this.size + 1)));
  }

  /** The rule with only the counts that were decided for. */
  least(): LifeRule {
    return this.ruleWith((fate) => fate === 1);
  }

  /** The rule with all the counts that were not decided against. */
  greatest(): LifeRule {
    return this.ruleWith((fate) => fate !== 0);
  }

  private ruleWith(lives: (fate: number) => boolean): LifeRule {
    const counts = (first: number): Counts =>
      normalise(
        range(this.size + 1)
          .filter((count) => lives(this.fates[first + count]))
          .map((count) => [count, count]),
      );
    return { ...this.neighbours, survive: counts(this.size + 1), birth: counts(0), states: 2 };
  }
}
