/** One try of a search of the rules: a seed runs, and decides its rule as it goes. */
import type { FoldedPattern } from '../../engine/cells/symmetry.js';
import { range } from '../../engine/shape.js';
import { randomFor } from '../random.js';
import { searchSwimmers } from '../swimmers/search.js';
import { confirm } from './confirm.js';
import { cycleIn, engineIn, replicatorIn } from './engines.js';
import {
  type Decide,
  FoldedSpace,
  type History,
  PartialRule,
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
  const { kind, shape } = quest;
  for (const run of (quest.isExhaustive ? everyRule : randomRule)(quest, attempt)) {
    if (run?.ending !== (repeatsItself(kind) ? 'cycled' : 'reached')) continue;
    const candidate = repeatsItself(kind)
      ? cycleIn(run, mustMove(kind), shape !== undefined)
      : kind === 'replicator'
        ? replicatorIn(run, shape ? 1 : RADIUS)
        : engineIn(run, mustMove(kind), radiusOf(quest, run.space));
    const find = candidate && confirm(quest, run, candidate);
    if (find) yield { attempt, ...find };
  }
}

function randomRule(quest: Quest, attempt: number): (History | undefined)[] {
  const random = randomFor(quest.seed, attempt);
  if (quest.shape) return [runShape(quest, randomDecisions(quest, random))];
  const space = randomSpace(quest, random);
  if (quest.kind === 'bug') return [climb(quest, space, random)];
  const seed = randomSeed(space, random);
  const rule = ruleThat(space, randomDecisions(quest, random));
  return [runFrom(space, seed, rule, boundsOf(quest, space, attempt))];
}

/** Walks the tree of decisions. Each run repeats the last one's, up to the last that can be changed. */
function* everyRule(quest: Quest, attempt: number): Generator<History> {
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
    yield run;
    while (later.at(-1)) later.pop();
  } while (later.length > 0 && later.fill(true, -1));
}

function runShape(quest: Quest, decide: Decide): History {
  const { d, neighbours, birth } = quest;
  const shape = quest.shape as FoldedPattern;
  const space = FoldedSpace.for(d, shape, neighbours);
  const rule = ruleThat(
    space,
    (state, count) => (state === 1 || count >= birth[0]) && decide(state, count),
  );
  const seed = shape.points.map((point) => space.orbitOf([...point]));
  return runFrom(space, seed, rule, boundsOf(quest, space, 0));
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
    const { space, phases } = runShape(quest, () => (runs *= 2) > 0 && random() < 0.5);
    total += runs * (phases.flat().length + 20) * (space.countsEach - 1);
  }
  return total / samples;
}

/**
 * A wide rule has too many counts to decide one by one. So a count is left to `decide` only where
 * birth, and survival, can still be one interval either way.
 */
function ruleThat(space: FoldedSpace, decide: Decide): PartialRule {
  if (space.range === 1) return new PartialRule(space, decide);
  const sides = [0, 1].map(() => ({ low: Infinity, high: -Infinity, refused: [] as number[] }));
  return new PartialRule(space, (state, count) => {
    const side = sides[state];
    if (side.low < count && count < side.high) return true;
    const low = Math.min(side.low, count);
    const high = Math.max(side.high, count);
    const lives = !side.refused.some((each) => low < each && each < high) && decide(state, count);
    if (lives) Object.assign(side, { low, high });
    else side.refused.push(count);
    return lives;
  });
}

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
    reach: kind === 'oscillator' ? RADIUS * space.range : reach,
    isWild: (pattern, distance) =>
      pattern.length > spread * (crowd + (repeats ? 0 : 4 * distance)) ||
      pattern.some((each) => space.offAxis[each] > offAxis),
  };
}
