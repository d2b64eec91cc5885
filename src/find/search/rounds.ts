/** What a search runs in each round, and how it scores and ranks what comes back. */
import { seedOf } from '../../engine/noise.js';
import { CONWAY, formatRule, includes, intervalRule, type LifeRule } from '../../engine/rule.js';
import { range, sum } from '../../engine/shape.js';
import { candidateRules, type Ranges } from './candidates.js';
import { measureRules, type RuleMeasures, type SearchTrial } from './measure.js';

/** The search of one dimension. It is plain data, and shares with equal ones can be merged. */
export interface SearchConfig {
  readonly trial: SearchTrial;
  readonly field: { readonly ranges: Ranges } | { readonly rules: readonly LifeRule[] };
  readonly finalists: number;
}

export interface Entry {
  readonly rule: LifeRule;
  readonly name: string;
  readonly measures: RuleMeasures;
  readonly score: number;
}

export interface FirstRound {
  readonly config: SearchConfig;
  /** In the order of the candidates. */
  readonly first: readonly Entry[];
}

export interface SearchResult extends FirstRound {
  /** Best first. */
  readonly finals: readonly Entry[];
  /** Each yardstick's first round and final. Only the report's first dimension has them. */
  readonly yardsticks: readonly (readonly [first: Entry, final: Entry])[];
}

const FINAL_STEPS = 240;
const FINAL_SEEDS = 3;

export function entry(rule: LifeRule, measures: RuleMeasures): Entry {
  return { rule, name: formatRule(rule), measures, score: scoreOf(measures) };
}

/** Best first. The sort is stable, so ties keep the candidates' order. */
export function ranked(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => b.score - a.score);
}

export function candidatesOf({ trial, field }: SearchConfig): readonly LifeRule[] {
  return 'rules' in field ? field.rules : candidateRules(trial.d, field.ranges);
}

/** The first round's grid is large enough to hold some life, and small enough to be quick. */
export function firstTrial(
  d: number,
  given: Pick<SearchTrial, 'seed' | 'steps'> & Partial<SearchTrial>,
): SearchTrial {
  const n = given.n ?? [101, 32, 12, 12, 8, 6, 5, 4][d - 1] ?? 3;
  // Above 4D, this keeps the mean count in step with the ranges, which double as the neighbours triple.
  const dens = given.dens ?? Number((0.12 * (2 / 3) ** Math.max(0, d - 4)).toPrecision(2));
  return { d, n, dens, seed: given.seed, steps: given.steps };
}

/** Larger grids, of a million cells or so from 4D up, with other seeds. Near numbers give related noise, so only one is the next. */
export function finalTrials(first: SearchTrial): SearchTrial[] {
  const usual = [199, 128, 48, 32, 16, 10, 8, 6][first.d - 1] ?? 4;
  const n = Math.max(usual, Math.ceil(first.n * 1.25));
  return range(FINAL_SEEDS).map((i) => ({
    ...first,
    n,
    seed: i === 0 ? first.seed + 1 : seedOf(`${first.seed} final ${i}`),
    steps: Math.max(FINAL_STEPS, first.steps),
  }));
}

/** Some rules, to be run in each of a round's trials. */
export interface Heat {
  readonly trials: readonly SearchTrial[];
  readonly rules: readonly LifeRule[];
  /** A rule that a report cannot list runs no more once its score is down to this, where its rank ceases to matter. */
  readonly bar: number;
}

export function runHeat({ trials, rules, bar }: Heat): RuleMeasures[][] {
  const isOut = (runs: readonly RuleMeasures[]): boolean => {
    const score = Math.min(...runs.map(scoreOf));
    const strobes = sum(runs.map(({ flicker }) => flicker)) >= trials.length * STROBING;
    return score <= bar && (score < LEAST_SCORE || strobes || runs.some(({ blank }) => blank > 0));
  };
  return measureRules(rules, trials, isOut, bar === Infinity);
}

export function finalistsOf({ config, first }: FirstRound): LifeRule[] {
  const best = ranked(first.filter(({ score }) => score > 0)).slice(0, config.finalists);
  return best.map(({ rule }) => rule);
}

/** A report's main dimension also shows where S4/B4 and Conway's rule stand, unless it is a line, which has too few neighbours. */
export async function holdFinal(
  round: FirstRound,
  finalists: LifeRule[],
  isMain: boolean,
  run: (heat: Heat) => Promise<RuleMeasures[][]>,
): Promise<SearchResult> {
  const { trial } = round.config;
  const entries = async (trials: SearchTrial[], rules: LifeRule[], bar = -1): Promise<Entry[]> =>
    (await run({ trials, rules, bar })).map((runs, i) => finalEntry(rules[i], runs));
  const known = isMain && trial.d > 1 ? [intervalRule([4, 4], [4, 4]), CONWAY] : [];
  const knownFirst = await entries([trial], known);
  const knownFinal = await entries(finalTrials(trial), known);
  const bar = Math.min(...knownFinal.map(({ score }) => score));
  const finals = ranked(await entries(finalTrials(trial), finalists, bar));
  return { ...round, finals, yardsticks: knownFirst.map((each, i) => [each, knownFinal[i]]) };
}

/** A finalist has the score of its worst seed, and the mean of each measure. */
export function finalEntry(rule: LifeRule, runs: readonly RuleMeasures[]): Entry {
  const worst = ranked(runs.map((measures) => entry(rule, measures)))[runs.length - 1];
  const { fate, ...numbers } = runs.find((run) => run.fate !== 'lives') ?? runs[0];
  const names = Object.keys(numbers) as (keyof typeof numbers)[];
  const means = Object.fromEntries(
    names.map((name) => [name, sum(runs.map((run) => run[name])) / runs.length]),
  );
  return { ...worst, measures: { ...numbers, ...means, fate } };
}

/**
 * How far cells cluster in space and persist in time, beyond noise of the same density. It is
 * a geometric mean, with a floor under persistence so that restless rules still rank.
 */
export function structureOf({ clustering, persistence }: Omit<RuleMeasures, 'fate'>): number {
  return Math.sqrt(Math.max(0, clustering) * (0.1 + 0.9 * Math.max(0, persistence)));
}

/** From 0 to 1: a product, so that a rule must be good in every way. */
function scoreOf(measures: RuleMeasures): number {
  const { fate, density, renewal, flicker, drift } = measures;
  const below = (value: number, limit: number): number =>
    1 / (1 + (value / limit) * (value / limit));
  const living = fate === 'lives' ? 1 - below(density, 0.004) : 0;
  const sparse = below(density, 0.1);
  const changing = Math.min(1, renewal / 0.4);
  const steady = below(flicker, 0.15) * (1 - drift * drift);
  return living * sparse * changing * steady * structureOf(measures);
}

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
