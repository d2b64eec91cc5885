import type { Measures } from './measure.js';

/**
 * How far cells cluster in space and persist in time, beyond noise of the same density. It is
 * a geometric mean, with a floor under persistence so that restless rules still rank.
 */
export function structureOf({ clustering, persistence }: Measures): number {
  return Math.sqrt(Math.max(0, clustering) * (0.1 + 0.9 * Math.max(0, persistence)));
}

/** From 0 to 1: a product, so that a rule must be good in every way. */
export function scoreOf(measures: Measures): number {
  const { fate, density, renewal, flicker, drift } = measures;
  const below = (value: number, limit: number): number =>
    1 / (1 + (value / limit) * (value / limit));
  const living = fate === 'lives' ? 1 - below(density, 0.004) : 0;
  const sparse = below(density, 0.1);
  const changing = Math.min(1, renewal / 0.4);
  const steady = below(flicker, 0.15) * (1 - drift * drift);
  return living * sparse * changing * steady * structureOf(measures);
}
