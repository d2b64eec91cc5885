/** The scenes that `explore=` tries: random growths, or the neighbours of a scene. */
import { hashOf } from '../../engine/hash.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import {
  type Counts,
  formatRule,
  intervalRule,
  normalise,
  type LifeRule,
} from '../../engine/rule.js';
import { clamp } from '../../engine/shape.js';
import type { Pair } from '../../options/words.js';

/** Gives numbers from 0 up to 1. */
export type Chance = () => number;

export function chanceFor(seed: string, index: number): Chance {
  const letters = Array.from(seed, (letter) => letter.charCodeAt(0));
  let draws = 0;
  return () => hashOf(letters, [index, draws++, 0, 0]) / 2 ** 53;
}

const between = (chance: Chance, low: number, high: number): number =>
  low + chance() * (high - low);

/** The side of the grid in each dimension, from 1D, at which a try takes some hundredths of a second. */
const SIDES = [200, 160, 64, 44, 22, 12];

/** What a random growth in `d` dimensions starts from. The user's own options lie over these. */
export function randomScene(d: number, chance: Chance): Pair[] {
  const neighbours = 3 ** d - 1;
  const range = (low: number, spread: number): Counts[number] =>
    [low, low * between(chance, 1, 1 + spread)].map((count) =>
      clamp(Math.round(count), 1, neighbours),
    ) as [number, number];
  // Growth is slow and keeps a shape where a birth takes between a twelfth and a fifth of the neighbours.
  const birth = Math.max(d > 2 ? 4 : d, neighbours * between(chance, 0.08, 0.21));
  const rule = {
    ...intervalRule(range(birth * between(chance, 0.9, 2), 0.7), range(birth, 0.6)),
    states: chance() < 0.15 ? 2 : Math.round(between(chance, 4, 14)),
  };
  return [
    ['rule', formatRule(rule)],
    ['d', String(d)],
    ['n', String(SIDES[d - 1] ?? 7)],
    ['init', 'ball'],
    ['radius', String(Math.round(between(chance, 3, 6)))],
    ['dens', between(chance, 0.2, 0.5).toFixed(2)],
    ['sym', chance() < 0.7 ? 'full' : 'mirror'],
    ['light', 'soft'],
    ['color', 'radius'],
  ];
}

/** Moves about half of the ends of a rule's ranges a little, and its number of states. */
export function nearbyRule(rule: LifeRule, d: number, chance: Chance): LifeRule {
  const most = neighbourhoodOf(rule, d).size;
  const moved = (count: number, least: number): number => {
    const by = chance() < 0.5 ? 0 : between(chance, -1, 1) * Math.max(1.4, 0.15 * count);
    return clamp(Math.round(count + by), Math.min(count, least), most);
  };
  const near = (counts: Counts, least: number): Counts =>
    normalise(
      counts.map(
        (ends) => ends.map((end) => moved(end, least)).sort((a, b) => a - b) as [number, number],
      ),
    );
  const states =
    rule.states > 2 ? clamp(rule.states + Math.round(between(chance, -3, 3)), 3, 256) : 2;
  return { ...rule, survive: near(rule.survive, 0), birth: near(rule.birth, 1), states };
}
