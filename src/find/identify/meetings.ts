/** Finds which of many cycles may meet, without trying every pair. */
import { mayMeet, type Placed } from '../objects/cycle.js';

/** Some cycles of one velocity. */
interface Bundle {
  readonly members: readonly Placed[];
  /** A cycle of their velocity, whose box is around them all. */
  readonly hull: Placed;
  readonly halves?: readonly Bundle[];
}

/** Up to so many cycles are tried pair by pair, and so many are a bundle with no halves. */
const FEW = 100;
const LEAST = 8;

/** The cycles, in groups of one velocity. */
export function byVelocity(cycles: readonly Placed[]): Placed[][] {
  const groups = new Map<string, Placed[]>();
  for (const each of cycles) {
    const group = groups.get(each.cycle.velocity);
    if (group) group.push(each);
    else groups.set(each.cycle.velocity, [each]);
  }
  return [...groups.values()];
}

/**
 * Visits the pairs, of one from each group, that may meet from a generation on, until `visit` gives
 * true. It says whether that happened. The groups may overlap.
 */
export function someMeeting(
  [first, second]: readonly (readonly Placed[])[],
  from: number,
  visit: Visit,
): boolean {
  if (Math.min(first.length, second.length) <= FEW) return amongFew(first, second, from, visit);
  const search = (a: Bundle, b: Bundle): boolean => {
    if (!mayMeet(a.hull, b.hull, from)) return false;
    const larger = a.members.length < b.members.length ? b : a;
    if (!larger.halves) return amongFew(a.members, b.members, from, visit);
    return larger.halves.some((half) => (larger === a ? search(half, b) : search(a, half)));
  };
  return search(bundleOf(first, from), bundleOf(second, from));
}

type Visit = (a: Placed, b: Placed) => boolean;

function amongFew(
  ones: readonly Placed[],
  others: readonly Placed[],
  from: number,
  visit: Visit,
): boolean {
  if (ones.length === 0) return false;
  // Most pairs that keep pace are far apart along x, which costs far less to see.
  const keepPace = ones[0].cycle.pace[0] === others[0]?.cycle.pace[0];
  const lefts = others.map((each) => edgeOf(each, 'low', 0, from));
  const rights = others.map((each) => edgeOf(each, 'high', 0, from));
  for (const a of ones) {
    const margin = keepPace ? a.cycle.reach + 1 : Infinity;
    const left = edgeOf(a, 'low', 0, from) - margin;
    const right = edgeOf(a, 'high', 0, from) + margin;
    for (let i = 0; i < others.length; i++) {
      if (lefts[i] > right || rights[i] < left || a === others[i]) continue;
      if (mayMeet(a, others[i], from) && visit(a, others[i])) return true;
    }
  }
  return false;
}

function edgeOf(
  { cycle, origin, generation }: Placed,
  end: 'low' | 'high',
  axis: number,
  at: number,
): number {
  const edges = end === 'low' ? cycle.low : cycle.high;
  return origin[axis] + cycle.pace[axis] * (at - generation) + edges[axis];
}

function bundleOf(members: readonly Placed[], generation: number): Bundle {
  const { pace, displacement } = members[0].cycle;
  const edge = (end: 'low' | 'high', pick: typeof Math.min, start: number): Float64Array =>
    pace.map((_, axis) =>
      members.reduce((far, each) => pick(far, edgeOf(each, end, axis, generation)), start),
    );
  const low = edge('low', Math.min, Infinity);
  const high = edge('high', Math.max, -Infinity);
  const hull = {
    cycle: { ...members[0].cycle, low, high },
    origin: displacement.map(() => 0),
    generation,
  };
  if (members.length <= LEAST) return { members, hull };
  const sides = high.map((x, axis) => x - low[axis]);
  const longest = sides.indexOf(Math.max(...sides));
  const place = (each: Placed): number => edgeOf(each, 'low', longest, generation);
  const sorted = members.toSorted((a, b) => place(a) - place(b));
  const halves = [sorted.slice(0, sorted.length >> 1), sorted.slice(sorted.length >> 1)];
  return { members, hull, halves: halves.map((half) => bundleOf(half, generation)) };
}
