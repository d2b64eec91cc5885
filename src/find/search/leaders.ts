/** The finalists that a report shows: the best of each kind. */
import { includes } from '../../engine/rule.js';
import type { Entry } from './rounds.js';

/** A rule whose population swings by more than this share a generation strobes. */
export const STROBING = 0.15;

/** Below this a rule has frozen, or nearly died, from one of its seeds. */
const LEAST_SCORE = 0.001;

export interface Leader extends Entry {
  /** The lower finalists that look like it, best first. */
  readonly twins: Entry[];
}

/**
 * The finalists that lived from every seed, do not strobe, and always have something to show. Each
 * joins the best leader that it looks like, or else becomes one.
 */
export function leadersAmong(finals: readonly Entry[]): Leader[] {
  const leaders: Leader[] = [];
  for (const final of finals) {
    const { flicker, blank } = final.measures;
    if (!(final.score >= LEAST_SCORE && flicker < STROBING && blank === 0)) continue;
    const leader = leaders.find((each) => areTwins(each, final));
    if (leader) leader.twins.push(final);
    else leaders.push({ ...final, twins: [] });
  }
  return leaders;
}

/** About as dense, and either born on the same counts or as clustered and as persistent. */
function areTwins({ rule, measures: a }: Entry, { rule: other, measures: b }: Entry): boolean {
  const areNear = (x: number, y: number): boolean => Math.max(x, y) <= 1.5 * Math.min(x, y);
  const sharesBirth =
    rule.birth.some(([low]) => includes(other.birth, low)) ||
    other.birth.some(([low]) => includes(rule.birth, low));
  const behavesAlike =
    areNear(a.clustering, b.clustering) && Math.abs(a.persistence - b.persistence) <= 0.15;
  return areNear(a.density, b.density) && (sharesBirth || behavesAlike);
}
