/** What a search runs in each round, and how it ranks what comes back. */
import { CONWAY, formatRule, intervalRule, type LifeRule } from '../../engine/rule.js';
import { range, sum } from '../../engine/shape.js';
import { candidateRules, type Ranges } from './candidates.js';
import type { Measures, Trial } from './measure.js';
import { scoreOf } from './score.js';

/** The search of one dimension. It is plain data, and shares with equal ones can be merged. */
export interface SearchConfig {
  readonly trial: Trial;
  readonly field: { readonly ranges: Ranges } | { readonly rules: readonly LifeRule[] };
  readonly finalists: number;
}

export interface Entry {
  readonly rule: LifeRule;
  readonly name: string;
  readonly measures: Measures;
  readonly score: number;
}

const FINAL_STEPS = 240;
const FINAL_SEEDS = 3;

export function entry(rule: LifeRule, measures: Measures): Entry {
  return { rule, name: formatRule(rule), measures, score: scoreOf(measures) };
}

/** Best first. The sort is stable, so ties keep the candidates' order. */
export function ranked(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => b.score - a.score);
}

export function candidatesOf({ trial, field }: SearchConfig): readonly LifeRule[] {
  return 'rules' in field ? field.rules : candidateRules(trial.d, field.ranges);
}

/** The rules whose standing is always shown. A line has too few neighbours for them. */
export function yardsticks(d: number): LifeRule[] {
  return d > 1 ? [intervalRule([4, 4], [4, 4]), CONWAY] : [];
}

/** Keeps the first round's grid large enough to hold some life, and small enough to be quick. */
export function firstSide(d: number): number {
  return [101, 32, 12, 12, 8, 6, 5, 4][d - 1] ?? 3;
}

/** Above 4D, keeps the mean count in step with the ranges, which double as the neighbours triple. */
export function firstDensity(d: number): number {
  return Number((0.12 * (2 / 3) ** Math.max(0, d - 4)).toPrecision(2));
}

/** Larger grids, of a million cells or so from 4D up, with other seeds. */
export function finalTrials(first: Trial): Trial[] {
  const usual = [199, 128, 48, 32, 16, 10, 8, 6][first.d - 1] ?? 4;
  const n = Math.max(usual, Math.ceil(first.n * 1.25));
  return range(FINAL_SEEDS).map((i) => ({
    ...first,
    n,
    seed: first.seed + 1 + i,
    steps: Math.max(FINAL_STEPS, first.steps),
  }));
}

/** A finalist has the score of its worst seed, and the mean of each measure. */
export function finalEntry(rule: LifeRule, runs: readonly Measures[]): Entry {
  const worst = ranked(runs.map((measures) => entry(rule, measures)))[runs.length - 1];
  const { fate, ...numbers } = runs.find((run) => run.fate !== 'lives') ?? runs[0];
  const names = Object.keys(numbers) as (keyof typeof numbers)[];
  const means = Object.fromEntries(
    names.map((name) => [name, sum(runs.map((run) => run[name])) / runs.length]),
  );
  return { ...worst, measures: { ...numbers, ...means, fate } };
}
