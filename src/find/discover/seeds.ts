/** What a try starts from: a random symmetric seed and rule, a bug, or a given shape. */
import { type CellList, cellsOf } from '../../engine/cells/list.js';
import { fold, type FoldedPattern, orbitSize } from '../../engine/cells/symmetry.js';
import type { LifeRule } from '../../engine/rule.js';
import { clamp, filled, range } from '../../engine/shape.js';
import { hasSwaps, mirrorCount } from '../hunt/soup.js';
import { oneFrom, type Random, within } from '../random.js';
import {
  type Decide,
  FoldedSpace,
  type History,
  moveBetween,
  type Orbits,
  runFrom,
} from './folded-space.js';
import { mustMove, type Quest } from './quest.js';

/** Most guns have their mirrors between two layers, so this share of the tries do. */
const BETWEEN = 0.8;

/** Each mirror passes through a layer or between two. Axes that may be swapped agree. */
export function randomSpace({ d, kind, sym, neighbours }: Quest, random: Random): FoldedSpace {
  const mirrors = mirrorCount(
    sym,
    sym === 'mirror' && mustMove(kind) ? d - 1 : d,
    sym === 'mirror' ? random() : 0,
  );
  const swaps = hasSwaps(sym);
  const draw = (): number => +(random() < BETWEEN);
  const between = swaps ? filled(mirrors, draw()) : range(mirrors).map(draw);
  return FoldedSpace.for(d, { between, swaps }, neighbours);
}

const WIDEST = 7;
/** A seed is drawn from a box of no more orbits than this, unless the narrowest box has more. */
const MOST_ORBITS = 90;

/** Noise in a small box around the origin. */
export function randomSeed(space: FoldedSpace, random: Random): Orbits {
  const boxes = (space.boxes ??= boxesIn(space));
  const box = boxes[oneFrom(random, 0, boxes.length - 1)];
  const density = Math.min(0.7, (within(random, 1.5, 8) * (1 + space.free ** 2)) / box.length);
  return box.filter(() => random() < density);
}

function boxesIn(space: FoldedSpace): Orbits[] {
  const { d, free, mirrors } = space;
  const boxes: Orbits[] = [];
  for (let side = 3; side <= WIDEST; side++) {
    const low = range(d).map((axis) => (axis < free ? -(side >> 1) : 0));
    const high = low.map((x, axis) =>
      axis < free ? x + side : (side + 1 - mirrors.between[axis - free]) >> 1,
    );
    const orbits = space.orbitsIn(low, high);
    if (boxes.length > 0 && orbits.length > MOST_ORBITS) break;
    if (orbits.length > (boxes.at(-1)?.length ?? 0)) boxes.push(orbits);
  }
  return boxes;
}

/** Fixes the lowest birth count, and leaves each count above it, and each of survival, to chance. */
export function randomDecisions({ birth }: Quest, random: Random): Decide {
  const lowest = oneFrom(random, ...birth);
  const chances = [within(random, 0.05, 0.45), within(random, 0.05, 0.35)];
  return (state, count) =>
    state === 0 && count <= lowest ? count === lowest : random() < chances[state];
}

/** A pattern around the origin, folded along the most mirrors that it has across its last axes. */
export function foldedPattern(list: CellList, mayFold: boolean): FoldedPattern {
  const d = list.size.length;
  const origin = list.size.map((side) => -(side >> 1));
  const cells = cellsOf({ ...list, origin }).map((cell) => cell.slice(0, d));
  for (let count = mayFold ? d : 0; ; count--) {
    const between = list.size.slice(d - count).map((side) => 1 - (side % 2));
    for (const swaps of new Set([new Set(between).size === 1 && count > 1, false])) {
      const mirrors = { between, swaps };
      const orbits = new Map(
        cells.map((cell) => fold([...cell], mirrors)).map((point) => [String(point), point]),
      );
      const points = [...orbits.values()];
      const total = points.reduce((all, point) => all + orbitSize(point, mirrors), 0);
      if (total === cells.length) return { ...mirrors, points };
    }
  }
}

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

/**
 * Bugs are the ships of wide rules: hollow balls, thicker at one side. A climb changes a random one
 * and its rule little by little, and keeps each change that takes it farther.
 */
export function climb(quest: Quest, space: FoldedSpace, random: Random): History | undefined {
  const drawn = (draw: (name: keyof Traits, low: number, high: number) => number): Traits =>
    Object.fromEntries(
      NAMES.map((name) => [name, draw(name, ...(TRAITS[name] as readonly [number, number]))]),
    ) as Traits;
  let traits = drawn((_, low, high) => within(random, low, high));
  let best = { traits, distance: 0 };
  for (let failures = 0; failures < (best.distance > 0 ? PATIENCE : 1); failures++) {
    const rule = space.watching(ruleOf(space, traits));
    const seed = ballOf(space, traits);
    const limit = quest.limit ?? 3 * space.population(seed);
    const bounds = { steps: Math.max(STEPS, 2 * (quest.period ?? 0)), limit, reach: Infinity };
    const history = runFrom(space, seed, rule, bounds);
    const { phases, ending, period } = history;
    if (
      ending === 'cycled' &&
      moveBetween(space, phases.at(-1 - period) as Orbits, phases.at(-1) as Orbits)[0]
    )
      return history;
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

function ruleOf({ d, neighbours, countsEach }: FoldedSpace, traits: Traits): LifeRule {
  const neighbourCount = countsEach - 1;
  const lowest = traits.birth * THINNING ** (d - 4) * neighbourCount;
  const count = (times: number): number => clamp(Math.round(times * lowest), 1, neighbourCount);
  return {
    ...neighbours,
    survive: [[count(traits.survival), count(traits.survivalEnd)]],
    birth: [[count(1), count(Math.max(1, traits.birthEnd))]],
    states: 2,
  };
}

function ballOf(space: FoldedSpace, { radius, hollow, shift }: Traits): Orbits {
  const { d, free, mirrors, points } = space;
  const most = Math.ceil(1.5 * (space.range + 0.5));
  const low = range(d).map((axis) => (axis < free ? -most : 0));
  const outer = radius * (space.range + 0.5);
  space.nearOrigin ??= space.orbitsIn(low, filled(d, most + 1));
  return space.nearOrigin.filter((each) => {
    const [x, ...rest] = points[each].map(
      (at, axis) => at + (mirrors.between[axis - free] ?? 0) / 2,
    );
    const across = Math.hypot(...rest);
    return Math.hypot(x, across) <= outer && Math.hypot(x - shift * outer, across) > hollow * outer;
  });
}
