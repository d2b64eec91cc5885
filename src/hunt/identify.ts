import { InputError } from '../engine/error.js';
import { hashOf } from '../engine/hash.js';
import { formatRule, includes, type Rule } from '../engine/rule.js';
import {
  canStep,
  cellCount,
  populationOf,
  sameShape,
  stepSparse,
  type SparseGrid,
} from './sparse-grid.js';

export interface Cycle {
  readonly kind: 'still' | 'oscillator' | 'spaceship';
  readonly period: number;
  /** How far it moves along each axis in one period. */
  readonly displacement: readonly number[];
  /** Its phases, the first of them as it was on entering the cycle. */
  readonly phases: readonly SparseGrid[];
  /** When it entered the cycle. */
  readonly generation: number;
}

export type Fate =
  Cycle | { readonly kind: 'dies' | 'grows' | 'unsettled'; readonly generation: number };

export interface Patience {
  readonly steps: number;
  /** A pattern that passes this many cells grows. */
  readonly limit: number;
}

export function checkUnbounded(rule: Rule): void {
  if (!includes(rule.birth, 0)) return;
  throw new InputError(
    `rule=${formatRule(rule)}: B0 fills unbounded space in one step; use a rule without it`,
  );
}

/** Runs a pattern in unbounded space until it repeats, up to a shift, or patience runs out. */
export function identify(start: SparseGrid, rule: Rule, { steps, limit }: Patience): Fate {
  const seen = new Map<number, number>();
  const populations: number[] = [];
  let cloud = start;
  for (let generation = 0; ; generation++) {
    if (cloud.cells.length === 0) return { kind: 'dies', generation };
    if (cellCount(cloud) > limit || !canStep(cloud)) return { kind: 'grows', generation };
    const hash = hashOf(cloud.cells);
    const before = seen.get(hash);
    const cycle = before === undefined ? undefined : confirm(cloud, rule, generation - before);
    if (cycle && before !== undefined) return { ...cycle, generation: before };
    if (generation === steps)
      return { kind: keepsRising(populations) ? 'grows' : 'unsettled', generation };
    seen.set(hash, generation);
    populations.push(populationOf(cloud));
    cloud = stepSparse(cloud, rule);
  }
}

/** Equal hashes only suggest a period: this runs it and compares the cells. */
function confirm(
  start: SparseGrid,
  rule: Rule,
  period: number,
): Omit<Cycle, 'generation'> | undefined {
  const phases = [start];
  for (let i = 0; i < period; i++) phases.push(stepSparse(phases[i], rule));
  const [end] = phases.splice(period);
  if (!sameShape(start, end)) return undefined;
  const displacement = end.origin.map((x, axis) => x - start.origin[axis]);
  const moves = displacement.some((distance) => distance !== 0);
  return {
    kind: moves ? 'spaceship' : period === 1 ? 'still' : 'oscillator',
    period,
    displacement,
    phases,
  };
}

/** Whether the last quarter of the run stays above all of the first half. A gun's does. */
function keepsRising(populations: readonly number[]): boolean {
  const early = populations.slice(0, populations.length / 2).reduce((a, b) => Math.max(a, b), 0);
  const late = populations.slice(populations.length * 0.75);
  return populations.length >= 100 && late.every((population) => population > early);
}
