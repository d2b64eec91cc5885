/** A smooth curve through values at given times. */
import { clamp } from '../engine/shape.js';

/**
 * It starts and ends at rest, and keeps its speed through the values between. It never overshoots,
 * so two equal values hold still. The slopes are Fritsch and Butland's, for monotone cubics.
 */
export function easedThrough(
  times: readonly number[],
  values: readonly number[],
): (time: number) => number {
  const spans = times.slice(1).map((time, i) => time - times[i]);
  const rates = spans.map((span, i) => (values[i + 1] - values[i]) / span);
  const slopes = values.map((_, i) => {
    if (!(rates[i - 1] * rates[i] > 0)) return 0;
    const share = (spans[i - 1] + 2 * spans[i]) / (3 * (spans[i - 1] + spans[i]));
    return 1 / (share / rates[i - 1] + (1 - share) / rates[i]);
  });
  return (time) => {
    const i = times.findLastIndex((each) => each <= time);
    if (i < 0 || i === spans.length) return values[Math.max(0, i)];
    const t = (time - times[i]) / spans[i];
    const bend = spans[i] * t * (1 - t) * ((1 - t) * slopes[i] - t * slopes[i + 1]);
    const value = values[i] + (values[i + 1] - values[i]) * t * t * (3 - 2 * t) + bend;
    return clamp(value, Math.min(values[i], values[i + 1]), Math.max(values[i], values[i + 1]));
  };
}
