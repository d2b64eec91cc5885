/** One try of a search of the rules: a seed runs, and decides its rule as it goes. */
import type { FoldedPattern } from '../../engine/cells/symmetry.js';
import { range } from '../../engine/shape.js';
import { randomFor } from '../random.js';
import { searchSwimmers } from '../swimmers/search.js';
import { type Candidate, confirm } from './confirm.js';
import { engineIn, replicatorIn } from './engines.js';
import {
  type Decide,
  FoldedSpace,
  type History,
  leastCornerOf,
  type Orbits,
  type PartialRule,
  type RunBounds,
  runFrom,
} from './folded-space.js';
import { type Find, mustMove, type Quest, repeatsItself, type Results } from './quest.js';
import { climb, randomDecisions, randomSeed, randomSpace } from './seeds.js';

/** The tries numbered `first`, `first + stride`, and so on. */
export interface Attempts {
  readonly quest: Quest;
  readonly first: number;
  readonly stride: number;
  readonly count: number;
}

/** An exhaustive search has a try for each way to decide the first so many counts. */
const FIRST_DECISIONS = 12;
export const EXHAUSTIVE_TRIES = 2 ** FIRST_DECISIONS;

export function runAttempts({ quest, first, stride, count }: Attempts): Results {
  return {
    tries: count,
    finds: range(count).flatMap((i) => [...findsOf(quest, first + i * stride)]),
  };
}

function* findsOf(quest: Quest, attempt: number): Generator<Find> {
  if (quest.kind === 'swimmer')
    return yield* searchSwimmers({ ...quest, attempt }).map((swimmer) => ({ attempt, ...swimmer }));
  for (const candidate of (quest.isExhaustive ? everyRule : randomRule)(quest, attempt)) {
    const find = confirm(quest, candidate, attempt);
    if (find) yield find;
  }
}

function randomRule(quest: Quest, attempt: number): Candidate[] {
  const random = randomFor(quest.seed, attempt);
  const space = quest.shape ? spaceOf(quest, quest.shape) : randomSpace(quest, random);
  if (quest.kind === 'bug' && !quest.shape) {
    const bug = climb(quest, space, random);
    return bug ? candidatesIn(quest, space, bug.history, bug.rule) : [];
  }
  const seed = quest.shape ? orbitsOf(space, quest.shape) : randomSeed(space, random);
  const rule = space.ruleThat(suited(space, randomDecisions(quest, random)));
  const history = runFrom(space, seed, rule, boundsOf(quest, space, attempt));
  return candidatesIn(quest, space, history, rule);
}

/** Walks the tree of decisions. Each run repeats the last one's, up to the last that can be changed. */
function* everyRule(quest: Quest, attempt: number): Generator<Candidate> {
  const later: boolean[] = [];
  do {
    let made = 0;
    const run = runShape(quest, () =>
      made < FIRST_DECISIONS
        ? (attempt >> made++) % 2 === 1
        : (later[made++ - FIRST_DECISIONS] ??= false),
    );
    // A run with fewer decisions belongs to the first of the tries that agree on them.
    if (made < FIRST_DECISIONS && attempt >> made > 0) return;
    yield* candidatesIn(quest, run.space, run.history, run.rule);
    while (later.at(-1)) later.pop();
  } while (later.length > 0 && later.fill(true, -1));
}

function runShape(
  quest: Quest,
  decide: Decide,
): { space: FoldedSpace; history: History; rule: PartialRule } {
  const shape = quest.shape as FoldedPattern;
  const space = spaceOf(quest, shape);
  const free: Decide = (state, count) =>
    (state === 1 || count >= quest.birth[0]) && decide(state, count);
  const rule = space.ruleThat(suited(space, free));
  const history = runFrom(space, orbitsOf(space, shape), rule, boundsOf(quest, space, 0));
  return { space, history, rule };
}

/**
 * About how many sums it takes to try every rule for the shape. By Knuth's method, a random run
 * that makes n decisions stands for 2^n runs.
 */
export function costOfEveryRule(quest: Quest): number {
  const samples = 2000;
  let total = 0;
  for (const sample of range(samples)) {
    const random = randomFor(1, sample);
    let runs = 1;
    const { space, history } = runShape(quest, () => (runs *= 2) > 0 && random() < 0.5);
    total += runs * (history.phases.flat().length + 20) * space.neighbourCount;
  }
  return total / samples;
}

/**
 * A wide rule has too many counts to decide one by one. So a count is left to `decide` only where
 * birth, and survival, can still be one interval either way.
 */
function suited({ range }: FoldedSpace, decide: Decide): Decide {
  if (range === 1) return decide;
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

const spaceOf = ({ d, neighbours }: Quest, shape: FoldedPattern): FoldedSpace =>
  FoldedSpace.for(d, shape, neighbours);

const orbitsOf = (space: FoldedSpace, { points }: FoldedPattern): Orbits =>
  points.map((point) => space.orbitOf([...point]));

/** An engine lies within so many ranges of the origin, or of the front, besides the size of a given shape. */
const RADIUS = 16;
/** The longest period that is looked for, unless one is given. */
const LONGEST = 60;
/**
 * How far off the axes the tries may spread, in turn. Most engines are slim, and most of the time
 * would go on explosions; but diagonal streams need all the room.
 */
const OFF_AXIS = [3, 3, 3, 3, 3, 5, 3, 3, 3, 3, 3, 3, 5, 3, 3, 3, Infinity];

function radiusOf({ shape }: Quest, space: FoldedSpace): number {
  const size = shape?.points.flat().reduce((most, x) => Math.max(most, Math.abs(x)), 0) ?? 0;
  return RADIUS * space.range + 2 * size;
}

function boundsOf(quest: Quest, space: FoldedSpace, attempt: number): RunBounds {
  const { kind, shape, period = LONGEST, limit = Infinity } = quest;
  const repeats = repeatsItself(kind);
  const reach = repeats ? Infinity : 3 * radiusOf(quest, space);
  if (shape) return { steps: repeats ? period : 8 * reach + 2 * period, limit, reach };
  const offAxis = space.d < 3 ? Infinity : OFF_AXIS[attempt % OFF_AXIS.length] * space.range;
  const crowd = 24 + 8 * space.d * space.range;
  // The less symmetry a pattern has, the more orbits its cells fall into.
  const spread = 2 ** (space.free + (space.mirrors.swaps ? 0 : space.d / 2));
  return {
    steps: repeats ? 60 + 2 * period : 6 * reach,
    limit,
    reach: repeats && kind === 'oscillator' ? RADIUS * space.range : reach,
    isWild: (pattern, distance) =>
      pattern.length > spread * (crowd + (repeats ? 0 : 4 * distance)) ||
      pattern.some((each) => space.offAxis[each] > offAxis),
  };
}

function candidatesIn(
  quest: Quest,
  space: FoldedSpace,
  { phases, ending, period }: History,
  rule: PartialRule,
): Candidate[] {
  const { kind, shape } = quest;
  if (ending !== (repeatsItself(kind) ? 'cycled' : 'reached')) return [];
  if (ending === 'cycled') {
    const cycle = phases.slice(-1 - period);
    const moves =
      String(leastCornerOf(space, cycle[0])) !== String(leastCornerOf(space, cycle[period]));
    // A given shape must be a phase of the cycle, and not only lead to it.
    if (moves !== mustMove(kind) || (!moves && period === 1) || (shape && cycle[0] !== phases[0]))
      return [];
    const pattern = shape
      ? cycle[0]
      : cycle.reduce((a, b) => (space.population(b) < space.population(a) ? b : a));
    return [{ space, pattern, period, rule }];
  }
  const found =
    kind === 'replicator'
      ? replicatorIn(space, phases, shape ? 1 : RADIUS)
      : engineIn(space, phases, rule, { moves: mustMove(kind), radius: radiusOf(quest, space) });
  return found ? [{ ...found, space, rule }] : [];
}
