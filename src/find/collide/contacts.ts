/** The ways in which two objects, each on its own course, can first touch. */
import type { CellList } from '../../engine/cells/list.js';
import { NeighbourCounter } from '../../engine/cells/neighbours.js';
import { allIsometries, composed, imageOf, type Isometry } from '../../engine/cells/symmetry.js';
import { type LifeRule, nextState } from '../../engine/rule.js';
import { dot, filled, modulo, type Point, range, stridesOf } from '../../engine/shape.js';
import { hashAfter } from '../objects/canonical.js';
import { cellsAt, type Cycle } from '../objects/cycle.js';

/** The last generation in which the two are still what they would be apart. */
export interface Contact {
  readonly phases: readonly [number, number];
  /** From the corner of the first to the corner of the second. */
  readonly offset: Point;
}

/** The orientations of the second that differ, both in themselves and as the first sees them. */
export function distinctOrientations(first: Cycle, second: Cycle): Isometry[] {
  const d = first.displacement.length;
  const all = first.symmetries ?? allIsometries(d);
  const idOf = ({ phases, displacement }: Cycle, ...steps: Isometry[]): string => {
    const isometry = steps.reduce(composed);
    const hashes = phases.map((phase) => hashAfter(phase, isometry));
    return `${imageOf(displacement, isometry)} ${Math.min(...hashes)}`;
  };
  const own = idOf(first, all[0]);
  const symmetries = all.filter((isometry) => idOf(first, isometry) === own);
  const seen = new Set<string>();
  return all.filter((isometry) => {
    if (seen.has(idOf(second, isometry))) return false;
    for (const symmetry of symmetries) seen.add(idOf(second, isometry, symmetry));
    return true;
  });
}

/** The cells in and around a phase that are in one state and see the same, each place as one number. */
interface Ring {
  readonly state: number;
  readonly seen: number;
  readonly places: number[];
}

/** The two must not keep pace, or they would always have touched. */
export function firstContacts(rule: LifeRule, a: Cycle, b: Cycle): Contact[] {
  const d = a.displacement.length;
  const widths = [a, b].flatMap(({ low, high }) =>
    Array.from(high, (x, axis) => x - low[axis] + 1),
  );
  const span = 2 * Math.ceil(Math.max(...widths)) + a.reach;
  const speeds = a.pace.map((x, axis) => x - b.pace[axis]);
  /** After so many generations they have passed each other. */
  const passing = Math.ceil((2 * span) / Math.max(...speeds.map(Math.abs)));
  const side = 10 * span + 1;
  const strides = stridesOf(filled(d, side));
  const [ringsA, ringsB] = [a, b].map(({ phases }) =>
    phases.map((each) => ringsOf(each, rule, strides)),
  );
  const touching = ringsA.map((ones) =>
    ringsB.map((others) => offsetsThatTouch(ones, others, rule)),
  );
  const cornerAt = (cycle: Cycle, at: number): number =>
    dot(cellsAt({ cycle, origin: filled(d, 0), generation: 0 }, at).origin, strides);
  const centre = dot(filled(d, 5 * span), strides);
  return range(a.period).flatMap((i) =>
    range(b.period).flatMap((j) => {
      const apart = (ago: number): number => cornerAt(b, j - ago) - cornerAt(a, i - ago);
      let offsets = [...touching[i][j]];
      for (let ago = 1; ago <= passing && offsets.length > 0; ago++) {
        const then = touching[modulo(i - ago, a.period)][modulo(j - ago, b.period)];
        const back = apart(ago) - apart(0);
        offsets = offsets.filter((offset) => !then.has(offset + back));
      }
      return offsets
        .sort((x, y) => x - y)
        .map((place): Contact => {
          const offset = strides.map(
            (stride) => ((Math.floor((place + centre) / stride) % side) | 0) - 5 * span,
          );
          return { phases: [i, j], offset };
        });
    }),
  );
}

/** What two patterns show a cell adds up, as a count or as the index of a lookup rule. */
function ringsOf(phase: CellList, rule: LifeRule, strides: readonly number[]): Ring[] {
  const rings = new Map<string, Ring>();
  new NeighbourCounter(rule, strides.length).forEach(phase, strides, (place, state, seen) => {
    const ring = rings.get(`${state} ${seen}`) ?? { state, seen, places: [] };
    rings.set(`${state} ${seen}`, ring);
    ring.places.push(place);
  });
  return [...rings.values()];
}

/** The offsets at which some cell's next state is not what the two would give it apart. */
function offsetsThatTouch(
  ones: readonly Ring[],
  others: readonly Ring[],
  rule: LifeRule,
): Set<number> {
  const offsets = new Set<number>();
  for (const a of ones) {
    for (const b of others) {
      const nextA = nextState(rule, a.state, a.seen);
      const nextB = nextState(rule, b.state, b.seen);
      const clash = (a.state > 0 && b.state > 0) || (nextA > 0 && nextB > 0);
      if (!clash && nextState(rule, a.state + b.state, a.seen + b.seen) === nextA + nextB) continue;
      for (const here of a.places) for (const there of b.places) offsets.add(here - there);
    }
  }
  return offsets;
}
