/** What a run's populations say: that they repeat, or how they grow. */

/** The least period of the last populations, up to generation `last`. It only suggests a cycle. */
export function periodOf(
  populations: readonly number[],
  last: number,
  most: number,
): number | undefined {
  for (let period = 1; period <= most && 2 * period <= last; period++) {
    const first = Math.max(period, last - Math.max(period, 11));
    let at = last;
    while (at >= first && populations[at] === populations[at - period]) at--;
    if (at < first) return period;
  }
  return undefined;
}

/** The population gains about `gain` cells in every `period` generations, as a gun's or a puffer's. */
export interface LinearGrowth {
  readonly period: number;
  readonly gain: number;
}

/** Looks for a period over which the population always rises, by amounts that repeat with that period. */
export function linearGrowthOf(
  populations: readonly number[],
  last: number,
): LinearGrowth | undefined {
  for (let period = 1; ; period++) {
    const first = last - Math.max(2 * period, 24, Math.floor(last / 8));
    if (first < 2 * period) return undefined;
    const gainAt = (at: number): number => populations[at] - populations[at - period];
    let at = last;
    let gain = Infinity;
    for (; at > first && gainAt(at) > 0 && gainAt(at) === gainAt(at - period); at--)
      gain = Math.min(gain, gainAt(at));
    if (at === first) return { period, gain };
  }
}

function peakOf(populations: readonly number[], last: number): number {
  return populations.slice(0, last + 1).reduce((a, b) => Math.max(a, b));
}

/** Whether the gain since the start is so much more than it was halfway that it is no straight line. */
export function accelerates(populations: readonly number[], last: number): boolean {
  const gain = (end: number): number => peakOf(populations, end) - populations[0];
  return gain(last) > 2.5 * gain(last / 2);
}

/** Whether the last quarter of the run stays above all of the first half, by a wide margin. */
export function keepsRising(populations: readonly number[], last: number): boolean {
  // A methuselah rises by fits and starts, so three doublings of the time must each show it.
  const rose = (end: number): boolean => {
    const bar = 1.25 * peakOf(populations, end / 2);
    return populations.slice(0.75 * end, end + 1).every((population) => population > bar);
  };
  return last >= 100 && populations[last] > 2000 && [1, 2, 4].every((part) => rose(last / part));
}

/** A fall from a lower peak than this, in cells gained, may be chance. */
const LEAST_PEAK = 50;

/** The generations in which the population lost three quarters of its gain, each from a new height. */
function fallsIn(populations: readonly number[], last: number): number[] {
  const falls: number[] = [];
  for (let at = 1, peak = 0, bar = LEAST_PEAK; at <= last; at++) {
    const gain = populations[at] - populations[0];
    peak = Math.max(peak, gain);
    if (4 * gain > peak || peak < bar) continue;
    falls.push(at);
    bar = 1.4 * peak;
  }
  return falls;
}

/** Linear growth, unless a late fall suggests that it is only the rising edge of a sawtooth. */
export function lastingGrowthOf(
  populations: readonly number[],
  last: number,
): LinearGrowth | undefined {
  const growth = linearGrowthOf(populations, last);
  return growth && fallsIn(populations, last).every((at) => at < last / 8) ? growth : undefined;
}

/**
 * Whether the population keeps climbing and falling back, as a replicator's or a sawtooth's does:
 * three times, ever farther apart, with the next fall not overdue.
 */
export function keepsFallingBack(populations: readonly number[], last: number): boolean {
  const [first, second, third] = fallsIn(populations, last).slice(-3);
  const ratio = (third - second) / (second - first);
  return ratio > 1.4 && last < third + 1.25 * Math.min(ratio, 8) * (third - second);
}
