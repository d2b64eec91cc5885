/** What becomes of one pattern in unbounded space. */
import {
  cellCount,
  type CellList,
  forEachIn,
  populationOf,
  sameCells,
  union,
} from '../../engine/cells/list.js';
import { NeighbourCounter } from '../../engine/cells/neighbours.js';
import { stepperFor } from '../../engine/choose.js';
import { InputError } from '../../engine/error.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import {
  type Counts,
  formatRule,
  includes,
  type LifeRule,
  normalise,
  type Rule,
} from '../../engine/rule.js';
import { stridesOf, sum, volume } from '../../engine/shape.js';
import { isCompact } from '../objects/canonical.js';
import { codeOf, describe } from '../objects/code.js';
import { cellsAt, type Cycle, type CycleMemo, cycleOf, type Placed } from '../objects/cycle.js';
import { nameOf } from '../objects/names.js';
import { RUNNER_MEMORY } from '../objects/runner.js';
import { objectsIn } from '../objects/separate.js';
import { type CreatureVerdict, judgeCreature } from '../swimmers/judge.js';
import { type Emitter, emitterAfter } from './emitter.js';
import { Follower, type RunEnd } from './follow.js';
import { accelerates, keepsFallingBack, keepsRising, lastingGrowthOf } from './growth.js';

/** One kind of object in the ash, and how many of it there are. */
interface AshObject {
  readonly code: string;
  readonly name: string | null;
  readonly kind: Cycle['kind'];
  readonly period: number;
  /** Positive and descending. */
  readonly displacement: readonly number[];
  /** The population of its smallest phase. */
  readonly cells: number;
  readonly count: number;
}

export interface Verdict {
  readonly kind: Cycle['kind'] | 'dies' | 'grows' | 'unsettled';
  /** Null unless the whole pattern repeats, as are `displacement`, `code` and the two rules. */
  readonly period: number | null;
  readonly displacement: readonly number[] | null;
  /** The population on entering the cycle, or else at the start. */
  readonly cells: number;
  /** When it entered the cycle, died, became ash or was stopped. */
  readonly generation: number;
  readonly rule: string;
  readonly code: string | null;
  readonly name: string | null;
  /** `irregular` keeps falling back. Null if it has neither settled nor been seen to grow. */
  readonly growth: 'none' | 'linear' | 'faster' | 'irregular' | null;
  /** When nothing was left but still lifes, oscillators and escaping ships; null if that was not seen. */
  readonly lifespan: number | null;
  readonly ash: readonly AshObject[] | null;
  /** The least and the greatest rule in which it repeats in just this way. */
  readonly minRule: string | null;
  readonly maxRule: string | null;
  /** What it makes, if it is or becomes a gun, a rake or a puffer. */
  readonly emitter: Emitter | null;
}

export interface IdentifyOptions {
  /** Generations to wait. Without it, 4000, and longer while the pattern is small and undecided. */
  readonly steps?: number;
  /** The number of cells past which it grows. */
  readonly limit?: number;
  /** Is told if the run ended undecided, or for want of memory. */
  readonly note?: (message: string) => void;
}

/** The most cells, over all its phases, of a cycle that is split into objects and given a code. */
const MAX_PHASE_CELLS = 250_000;
const MAX_PERIOD = 5e6;
/** What a continuous pattern is given to run in. Open space takes up to half of it. */
const CREATURE_MEMORY = 2 ** 32;
const USUAL_STEPS = 4000;
/** An undecided pattern runs on until it reaches this generation, or this product with its population. */
const OVERTIME = { steps: 100_000, work: 6e8 };

/** Throws an InputError for B0, or too large a pattern. */
export function verdictOn(
  start: CellList,
  rule: Rule,
  options: IdentifyOptions = {},
): Verdict | (CreatureVerdict & { readonly rule: string }) {
  if (rule.family === 'lenia') {
    const stepper = stepperFor({ shape: start.size, edges: 'open', rule }, CREATURE_MEMORY);
    forEachIn(start, (point, value) => stepper.set(point, value));
    return { ...judgeCreature(stepper, options.steps), rule: formatRule(rule) };
  }
  checkOpenRule(rule);
  const d = start.size.length;
  const follower = Follower.for(rule, d);
  const { populations } = follower;
  const { steps = USUAL_STEPS, limit = Math.max(20_000, 10 * cellCount(start)) } = options;
  const goesOn = (_: unknown, now: number): boolean =>
    options.steps === undefined &&
    now < Math.min(OVERTIME.steps, OVERTIME.work / populations[now]) &&
    !lastingGrowthOf(populations, now);
  const outcome = follower.follow(start, { steps, limit, goesOn });
  const { ending, generation } = outcome;
  const undecided: Verdict = {
    kind: 'unsettled',
    period: null,
    displacement: null,
    cells: populationOf(start),
    generation,
    rule: formatRule(rule),
    code: null,
    name: null,
    growth: null,
    lifespan: null,
    ash: null,
    minRule: null,
    maxRule: null,
    emitter: null,
  };
  if (ending === 'settled')
    return { ...undecided, growth: 'none', ...describeAsh(follower, start, outcome) };
  const tooMuch = `more than ${RUNNER_MEMORY / 1e6} MB`;
  if (outcome.outOfSpace && populations[generation] <= populations[0])
    throw new InputError(`its next step in unbounded ${d}D space needs ${tooMuch}; lower d`);
  if (outcome.outOfSpace)
    options.note?.(`stopped at generation ${generation}, as the next step needs ${tooMuch}`);
  const grows = { ...undecided, kind: 'grows' } as const;
  const emitter = emitterAfter(follower, outcome);
  if (emitter) return { ...grows, growth: 'linear', emitter };
  if (keepsFallingBack(populations, generation)) return { ...grows, growth: 'irregular' };
  if (lastingGrowthOf(populations, generation)) return { ...grows, growth: 'linear' };
  if (ending === 'unsettled' && !keepsRising(populations, generation)) {
    options.note?.(`it is undecided at generation ${generation}; raise steps=`);
    return undecided;
  }
  const faster = generation < 2 || accelerates(populations, generation);
  return { ...grows, growth: faster ? 'faster' : 'linear' };
}

function describeAsh(follower: Follower, start: CellList, outcome: RunEnd): Partial<Verdict> {
  const { ash } = outcome;
  const { rule, ruleText } = follower.runner;
  const { generation, list } = firstAsh(follower, start, outcome);
  const isSmall = ash.every(({ cycle }) => sum(cycle.populations) < MAX_PHASE_CELLS);
  const census = isSmall ? censusOf(ash, follower.memo) : null;
  const settled = { generation, lifespan: generation, ash: census };
  if (ash.length === 0) return { ...settled, kind: 'dies' };
  const [{ cycle: first }] = ash;
  const steps = ash.reduce((period, { cycle }) => leastMultiple(period, cycle.period), 1);
  if (steps >= MAX_PERIOD || !ash.every(({ cycle }) => cycle.velocity === first.velocity))
    return settled;
  const cycle =
    steps * cellCount(list) < MAX_PHASE_CELLS && cycleOf(follower.runner, list, steps, Infinity);
  if (!cycle)
    return {
      ...settled,
      kind: first.kind === 'still' && steps > 1 ? 'oscillator' : first.kind,
      period: steps,
      displacement: first.displacement.map((x) => (x * steps) / first.period),
      cells: populationOf(list),
    };
  const alone = census?.length === 1 && census[0].count === 1 ? census[0].code : undefined;
  const code = cycle.phases.every(isCompact) ? (alone ?? codeOf(cycle)) : null;
  const [minRule = null, maxRule = null] = ruleRangeOf(cycle, rule)?.map(formatRule) ?? [];
  const { kind, period, displacement, populations } = cycle;
  const name = nameOf(ruleText, code ?? '');
  const cells = populations[0];
  return { ...settled, kind, period, displacement, cells, code, name, minRule, maxRule };
}

/** The population may repeat before the cells do, so this runs again to the first generation that is all ash. */
function firstAsh(
  { runner }: Follower,
  start: CellList,
  { ash, generation }: RunEnd,
): { generation: number; list: CellList } {
  for (let list = runner.advance(start, generation); ; generation++) {
    const parts = ash.map((each) => cellsAt(each, generation));
    if (sameCells(list, union(parts, runner.d))) return { generation, list };
    runner.step();
    list = runner.cells();
  }
}

/** The commonest first. */
function censusOf(ash: readonly Placed[], memo: CycleMemo): AshObject[] {
  const rows = new Map<string, AshObject>();
  for (const object of ash.flatMap(({ cycle }) => objectsIn(cycle, memo))) {
    const { code, period, displacement } = describe(object, memo);
    const name = nameOf(memo.runner.ruleText, code);
    const cells = object.populations.reduce((a, b) => Math.min(a, b));
    const count = 1 + (rows.get(code)?.count ?? 0);
    rows.set(code, { code, name, kind: object.kind, period, displacement, cells, count });
  }
  return [...rows.values()].sort((a, b) => b.count - a.count || (a.code < b.code ? -1 : 1));
}

function leastMultiple(a: number, b: number): number {
  let multiple = a;
  while (multiple % b !== 0 && multiple < MAX_PERIOD) multiple += a;
  return multiple;
}

/** The most cells around one phase whose neighbours are counted. */
const MAX_SUMS = 4e6;

/**
 * The least rule has only the counts that the cycle needs, and the greatest all that it does not
 * forbid. It works in every rule between them. Undefined if it is too large to count, or the
 * rule asks more than a count.
 */
function ruleRangeOf(
  cycle: Cycle,
  rule: LifeRule,
): [least: LifeRule, greatest: LifeRule] | undefined {
  if (rule.table) return undefined;
  const { size: most, range } = neighbourhoodOf(rule, cycle.displacement.length);
  // The counts that dead cells have at some time, and those that live ones have.
  const seen = [new Set([0]), new Set<number>()];
  const counter = new NeighbourCounter(rule, cycle.displacement.length);
  for (const phase of cycle.phases) {
    const sides = phase.size.map((side) => side + 2 * range);
    const room = volume(sides);
    if (room > Number.MAX_SAFE_INTEGER || Math.min(room, cellCount(phase) * most) > MAX_SUMS)
      return undefined;
    counter.forEach(phase, stridesOf(sides), (_, state, count) => seen[state]?.add(count));
  }
  const [birth, survive] = [rule.birth, rule.survive].map((counts, state): Counts[] => {
    const sorted = [...seen[state]].sort((a, b) => a - b);
    const has = (count: number): boolean => includes(counts, count);
    const bounds = [-1, ...sorted.filter((count) => !has(count)), most + 1];
    const between = bounds.slice(1).map((end, i) => [bounds[i] + 1, end - 1] as const);
    return [
      normalise(sorted.filter(has).map((count) => [count, count])),
      between.filter(([low, high]) => low <= high),
    ];
  });
  return [
    { ...rule, birth: birth[0], survive: survive[0] },
    { ...rule, birth: birth[1], survive: survive[1] },
  ];
}
