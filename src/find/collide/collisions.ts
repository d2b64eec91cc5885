/** Runs every collision of two objects, for one turn of the second. */
import type { LifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { Follower, type Patience } from '../identify/follow.js';
import { linearGrowthOf } from '../identify/growth.js';
import { shapeIdOf, turned } from '../objects/canonical.js';
import { type Cycle, type CycleMemo, cycleOf, gridAt, type Placed } from '../objects/cycle.js';
import { describe } from '../objects/description.js';
import { objectsIn } from '../objects/separate.js';
import { type SparseGrid, union, without } from '../objects/sparse-grid.js';
import type { Turn } from '../objects/turns.js';
import { type Contact, firstContacts } from './contacts.js';

export interface Pairing extends Patience {
  readonly rule: LifeRule;
  /** A phase of each object, and its period. */
  readonly objects: readonly { readonly grid: SparseGrid; readonly period: number }[];
}

/** In the order in which a table lists them. */
export const OUTCOMES = [
  'die',
  'eaten',
  'reflected',
  'pass',
  'ships',
  'ash',
  'growth',
  'explosion',
  'unsettled',
] as const;

export interface Collision extends Contact {
  /** Collisions that are reflections of each other, or swap the two objects' parts, have one id. */
  readonly id: number;
  readonly turn: Turn;
  readonly outcome: (typeof OUTCOMES)[number];
  /** The code of each object that is left, in order. */
  readonly products: readonly string[];
  /** Generations from the contact until it settled, or was stopped. */
  readonly generation: number;
}

/** The first object as it is, and the second turned. */
export function cyclesOf({ rule, objects }: Pairing, turn: Turn): Cycle[] {
  const { runner } = Follower.for(rule, turn.order.length);
  return objects.map(
    ({ grid, period }, i) =>
      cycleOf(runner, i === 0 ? grid : turned(grid, turn), period, Infinity) as Cycle,
  );
}

/** The two objects, placed so that the contact is at generation 0. */
export function placedAt(cycles: readonly Cycle[], { phases, offset }: Contact): Placed[] {
  return cycles.map((cycle, i) => {
    const { origin } = cycle.phases[phases[i]];
    return {
      cycle,
      origin: origin.map((x, axis) => (i > 0 ? offset[axis] : 0) - x),
      generation: 0 - phases[i],
    };
  });
}

export function runCollisions({ pairing, turn }: { pairing: Pairing; turn: Turn }): Collision[] {
  const d = turn.order.length;
  const cycles = cyclesOf(pairing, turn);
  const [a, b] = cycles;
  if (a.velocity === b.velocity) return [];
  const follower = Follower.for(pairing.rule, d);
  const seen = new Set<number>();
  return firstContacts(pairing.rule, a, b).flatMap((contact) => {
    const pair = placedAt(cycles, contact);
    const start = union(pair.map((each) => gridAt(each, 0)));
    const id = shapeIdOf(start, a.turns);
    if (seen.has(id)) return [];
    seen.add(id);
    const { ending, generation, ash } = follower.follow(start, pairing);
    const isSettled = ending === 'settled';
    const outcome = isSettled
      ? outcomeOf(pair, ash, follower.memo)
      : linearGrowthOf(follower.populations, generation)
        ? 'growth'
        : ending === 'exploded'
          ? 'explosion'
          : ending;
    const products = isSettled ? productsOf(ash, follower.memo).codes : [];
    const { phases, offset } = contact;
    return { phases, offset, id, turn, outcome, products, generation };
  });
}

/** The objects' codes, and a text that also tells their velocities. */
function productsOf(
  parts: readonly Placed[],
  memo: CycleMemo,
): { codes: string[]; courses: string } {
  const objects = parts.flatMap(({ cycle }) => objectsIn(cycle, memo));
  const codes = objects.map((object) => describe(object, memo).code);
  const courses = objects.map(({ velocity }, i) => `${codes[i]} ${velocity}`);
  return { codes: codes.sort(), courses: courses.sort().join(' ') };
}

function outcomeOf(
  pair: readonly Placed[],
  ash: readonly Placed[],
  memo: CycleMemo,
): Collision['outcome'] {
  if (ash.length === 0) return 'die';
  const left = productsOf(ash, memo);
  const flies = ({ cycle }: Placed): boolean => cycle.kind === 'spaceship';
  // A ship may be held up or shifted, but what does not move counts only if it is in its place.
  const isInPlace = (object: Placed): boolean => {
    if (flies(object)) return true;
    const standing = ash.filter((each) => !flies(each)).map((each) => gridAt(each, 0));
    const now = union(standing, object.origin.length);
    return range(object.cycle.period).some((at) => without(now, gridAt(object, at)));
  };
  if (pair.some((each) => productsOf([each], memo).courses === left.courses && isInPlace(each)))
    return 'eaten';
  const both = productsOf(pair, memo);
  if (String(both.codes) === String(left.codes) && pair.every(isInPlace))
    return both.courses === left.courses ? 'pass' : 'reflected';
  return ash.some(flies) ? 'ships' : 'ash';
}
