/** Bugs are the ships of wide rules: hollow balls, thicker at one side. A climb finds them. */
import type { LifeRule } from '../../engine/rule.js';
import { filled, range } from '../../engine/shape.js';
import { type Random, within } from '../random.js';
import {
  type FoldedSpace,
  type History,
  leastCornerOf,
  type Orbits,
  runFrom,
} from './folded-space.js';
import type { PartialRule } from './partial-rule.js';
import type { Quest } from './quest.js';

/** The usual bounds of the numbers that make a bug and its rule. */
const TRAITS = {
  /** In half-sides of the neighbourhood. */
  radius: [1.05, 1.45],
  /** The hollow's radius, and how far it is off centre, in radii. */
  hollow: [0.55, 0.8],
  shift: [0.05, 0.35],
  /** The lowest birth count, as a share of the neighbours in 4D. */
  birth: [0.12, 0.2],
  /** These are in lowest birth counts. */
  birthEnd: [1.15, 1.45],
  survival: [0.85, 1.05],
  survivalEnd: [1.45, 1.85],
} as const;

type Traits = Record<keyof typeof TRAITS, number>;
const NAMES = Object.keys(TRAITS) as (keyof Traits)[];

/** Births start at a lower share of the neighbours in each higher dimension, by this factor. */
const THINNING = 0.76;
/** A climb ends after so many changes in a row that took the bug no farther. */
const PATIENCE = 24;
const STEPS = 150;

/** Changes a random bug and its rule little by little, and keeps each change that takes it farther. */
export function climb(
  quest: Quest,
  space: FoldedSpace,
  random: Random,
): { history: History; rule: PartialRule } | undefined {
  const drawn = (draw: (name: keyof Traits, low: number, high: number) => number): Traits =>
    Object.fromEntries(
      NAMES.map((name) => [name, draw(name, ...(TRAITS[name] as readonly [number, number]))]),
    ) as Traits;
  let traits = drawn((_, low, high) => within(random, low, high));
  let best = { traits, distance: 0 };
  for (let failures = 0; failures < (best.distance > 0 ? PATIENCE : 1); failures++) {
    const rule = space.watching(ruleOf(quest, space, traits));
    const seed = ballOf(space, traits);
    const limit = quest.limit ?? 3 * space.population(seed);
    const bounds = { steps: Math.max(STEPS, 2 * (quest.period ?? 0)), limit, reach: Infinity };
    const history = runFrom(space, seed, rule, bounds);
    const { phases, ending, period } = history;
    const place = (at: number): number => leastCornerOf(space, phases.at(at) as Orbits)[0];
    if (ending === 'cycled' && place(-1) !== place(-1 - period)) return { history, rule };
    const distance = phases.length > 3 ? Math.abs(middleOf(space, phases.at(-2) as Orbits)) : 0;
    if (distance > Math.max(best.distance, space.range / 2)) {
      best = { traits, distance };
      failures = 0;
    }
    traits = drawn(
      (name, low, high) => best.traits[name] + (high - low) * within(random, -0.12, 0.12),
    );
  }
  return undefined;
}

/** Where along x its cells lie, on average. */
function middleOf(space: FoldedSpace, pattern: Orbits): number {
  const total = pattern.reduce((all, each) => all + space.sizes[each] * space.points[each][0], 0);
  return total / space.population(pattern);
}

function ruleOf(
  { d, neighbours }: Quest,
  { neighbourCount }: FoldedSpace,
  traits: Traits,
): LifeRule {
  const lowest = traits.birth * THINNING ** (d - 4) * neighbourCount;
  const count = (times: number): number =>
    Math.min(neighbourCount, Math.max(1, Math.round(times * lowest)));
  return {
    ...neighbours,
    survive: [[count(traits.survival), count(traits.survivalEnd)]],
    birth: [[count(1), count(Math.max(1, traits.birthEnd))]],
    states: 2,
  };
}

const nearOrigin = new WeakMap<FoldedSpace, Orbits>();

function ballOf(space: FoldedSpace, { radius, hollow, shift }: Traits): Orbits {
  const { d, free, mirrors, points } = space;
  if (!nearOrigin.has(space)) {
    const most = Math.ceil(1.5 * (space.range + 0.5));
    const low = range(d).map((axis) => (axis < free ? -most : 0));
    nearOrigin.set(space, space.orbitsIn(low, filled(d, most + 1)));
  }
  const outer = radius * (space.range + 0.5);
  return (nearOrigin.get(space) as Orbits).filter((each) => {
    const [x, ...rest] = points[each].map(
      (at, axis) => at + (mirrors.between[axis - free] ?? 0) / 2,
    );
    const across = Math.hypot(...rest);
    return Math.hypot(x, across) <= outer && Math.hypot(x - shift * outer, across) > hollow * outer;
  });
}
