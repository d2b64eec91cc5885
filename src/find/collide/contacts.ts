/** The ways in which two objects, each on its own course, can first touch. */
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { CONWAY, nextState, type LifeRule } from '../../engine/rule.js';
import { dot, filled, modulo, type Point, range, stridesOf } from '../../engine/shape.js';
import { hashAfter } from '../objects/canonical.js';
import { type Cycle, gridAt } from '../objects/cycle.js';
import { cellsOf, type SparseGrid } from '../objects/sparse-grid.js';
import { allTurns, thenTurned, type Turn, turnedMove } from '../objects/turns.js';

/** The last generation in which the two are still what they would be apart. */
export interface Contact {
  readonly phases: readonly [number, number];
  /** From the corner of the first to the corner of the second. */
  readonly offset: Point;
}

/** The turns of the second that differ, both in themselves and as the first sees them. */
export function distinctTurns(first: Cycle, second: Cycle): Turn[] {
  const d = first.displacement.length;
  const all = first.turns ?? allTurns(d);
  const idOf = ({ phases, displacement }: Cycle, ...turns: Turn[]): string => {
    const turn = turns.reduce(thenTurned);
    const hashes = phases.map((phase) => hashAfter(phase, turn));
    return `${turnedMove(turn, displacement)} ${Math.min(...hashes)}`;
  };
  const own = idOf(first, all[0]);
  const symmetries = all.filter((turn) => idOf(first, turn) === own);
  const seen = new Set<string>();
  return all.filter((turn) => {
    if (seen.has(idOf(second, turn))) return false;
    for (const symmetry of symmetries) seen.add(idOf(second, turn, symmetry));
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
    dot(gridAt({ cycle, origin: filled(d, 0), generation: 0 }, at).origin, strides);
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
function ringsOf(phase: SparseGrid, rule: LifeRule, strides: readonly number[]): Ring[] {
  const d = strides.length;
  const moves = rule.table
    ? [filled(d, 0), ...neighbourhoodOf(CONWAY, d).offsets()]
    : neighbourhoodOf(rule, d).offsets();
  const weights = moves.map((move) =>
    rule.table ? 2 ** ((3 ** d - 1) / 2 - dot(move, [1, 3])) : 1,
  );
  const cells = cellsOf({ ...phase, origin: filled(d, 0) });
  const states = new Map(cells.map((cell) => [dot(cell.slice(0, d), strides), cell[d]]));
  const sums = new Map([...states.keys()].map((place) => [place, 0]));
  for (const [place, state] of states) {
    for (const [i, move] of state === 1 ? moves.entries() : []) {
      const viewer = place - dot(move, strides);
      sums.set(viewer, (sums.get(viewer) ?? 0) + weights[i]);
    }
  }
  const rings = new Map<string, Ring>();
  for (const [place, seen] of sums) {
    const state = states.get(place) ?? 0;
    const ring = rings.get(`${state} ${seen}`) ?? { state, seen, places: [] };
    rings.set(`${state} ${seen}`, ring);
    ring.places.push(place);
  }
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
