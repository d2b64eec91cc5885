/** Runs every collision of two objects, for one orientation of the second. */
import { type CellList, union, without } from '../../engine/cells/list.js';
import { type Isometry, transformed } from '../../engine/cells/symmetry.js';
import type { LifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { emitterAfter } from '../identify/emitter.js';
import { Follower, type Patience, type RunEnd } from '../identify/follow.js';
import { linearGrowthOf } from '../identify/growth.js';
import { shapeIdOf } from '../objects/canonical.js';
import { describe } from '../objects/code.js';
import {
  cellsAt,
  type Cycle,
  type CycleMemo,
  cycleOf,
  type Placed,
  unsigned,
  withSpeed,
} from '../objects/cycle.js';
import { objectsIn } from '../objects/separate.js';
import { type Contact, firstContacts } from './contacts.js';

export interface Pairing extends Patience {
  readonly rule: LifeRule;
  /** A phase of each object, and its period. */
  readonly objects: readonly { readonly list: CellList; readonly period: number }[];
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
  readonly isometry: Isometry;
  readonly outcome: (typeof OUTCOMES)[number];
  /** The title of what grows, such as `Period 30 gun`. */
  readonly engine?: string;
  /** The code of each object that is left, or that the engine makes in a period, in order. */
  readonly products: readonly string[];
  /** Generations from the contact until it settled, or was stopped. */
  readonly generation: number;
}

/** The first object as it is, and the second in an orientation. */
export function cyclesOf({ rule, objects }: Pairing, isometry: Isometry): Cycle[] {
  const { runner } = Follower.for(rule, isometry.order.length);
  return objects.map(
    ({ list, period }, i) =>
      cycleOf(runner, i === 0 ? list : transformed(list, isometry), period, Infinity) as Cycle,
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

export function runCollisions({
  pairing,
  isometry,
}: {
  pairing: Pairing;
  isometry: Isometry;
}): Collision[] {
  const d = isometry.order.length;
  const cycles = cyclesOf(pairing, isometry);
  const [a, b] = cycles;
  if (a.velocity === b.velocity) return [];
  const follower = Follower.for(pairing.rule, d);
  const { memo } = follower;
  const seen = new Set<number>();
  return firstContacts(pairing.rule, a, b).flatMap((contact) => {
    const pair = placedAt(cycles, contact);
    const start = union(pair.map((each) => cellsAt(each, 0)));
    const id = shapeIdOf(start, a.symmetries);
    if (seen.has(id)) return [];
    seen.add(id);
    const outcome = follower.follow(start, pairing);
    const { ending, generation, ash } = outcome;
    const result =
      ending === 'settled'
        ? { outcome: outcomeOf(pair, ash, memo), products: productsOf(ash, memo).codes }
        : growthOf(follower, outcome);
    return { phases: contact.phases, offset: contact.offset, id, isometry, generation, ...result };
  });
}

function growthOf(
  follower: Follower,
  outcome: RunEnd,
): Pick<Collision, 'outcome' | 'engine' | 'products'> {
  const emitter = emitterAfter(follower, outcome);
  if (emitter) {
    const { kind, period, displacement, emits, leaves } = emitter;
    const engine = withSpeed(kind, { displacement: unsigned(displacement), period });
    const products = [...emits, ...leaves].flatMap(({ code, count }) =>
      range(count).map(() => code),
    );
    return { outcome: 'growth', engine, products: products.sort() };
  }
  const linear = linearGrowthOf(follower.populations, outcome.generation);
  const engine = linear && `${linear.gain} more cells every ${linear.period} generations`;
  const otherwise = outcome.ending === 'exploded' ? 'explosion' : 'unsettled';
  return { outcome: linear ? 'growth' : otherwise, engine, products: [] };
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
    const standing = ash.filter((each) => !flies(each)).map((each) => cellsAt(each, 0));
    const now = union(standing, object.origin.length);
    return range(object.cycle.period).some((at) => without(now, cellsAt(object, at)));
  };
  if (pair.some((each) => productsOf([each], memo).courses === left.courses && isInPlace(each)))
    return 'eaten';
  const both = productsOf(pair, memo);
  if (String(both.codes) === String(left.codes) && pair.every(isInPlace))
    return both.courses === left.courses ? 'pass' : 'reflected';
  return ash.some(flies) ? 'ships' : 'ash';
}
