/** A Lenia rule on one line. */
import type { LeniaRule } from './rule.js';

export function writeLenia({ R, T, kernels }: LeniaRule): string {
  const parts = kernels.map(({ rings, m, s }) => `b${rings.join(',')}m${m}s${s}`);
  return [`R${R}T${T}`, ...parts].join('/');
}
