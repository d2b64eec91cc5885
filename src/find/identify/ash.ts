/** Tells when a pattern has become ash: still lifes, oscillators, and ships that will hit nothing. */
import { boxOf, type CellList, partition, union } from '../../engine/cells/list.js';
import { type Box, filled } from '../../engine/shape.js';
import { cellsAt, type CycleMemo, mayMeet, type Placed } from '../objects/cycle.js';
import { clusters } from '../objects/separate.js';

/** The parts of one oscillator may be out of each other's reach for a while, so wider ones are tried, in ranges. */
const REACHES = [2, 4, 8, Infinity];
/** A ship is taken out of a soup that is still active only if it has at most this period, and cells. */
export const SHIP = { period: 32, cells: 400 };

/** The cells as cycles that leave each other alone for ever, if that is what it is. */
export function ashOf(
  list: CellList,
  generation: number,
  steps: number,
  memo: CycleMemo,
): Placed[] | undefined {
  let before = Infinity;
  for (const reach of REACHES) {
    const parts = clusters(list, reach * memo.runner.range);
    const cycles = parts.length < before ? cyclesOf(parts, generation, steps, memo) : undefined;
    if (cycles) return anyCollide(cycles, generation) ? undefined : cycles;
    before = parts.length;
  }
  return undefined;
}

/** Each part as a cycle. Those that keep pace within reach of each other are run as one. */
function cyclesOf(
  parts: readonly CellList[],
  generation: number,
  steps: number,
  memo: CycleMemo,
): Placed[] | undefined {
  let cycles: Placed[] = [];
  while (parts.length > 0) {
    // The small ones are the quickest to rule out.
    for (const part of parts.toSorted((a, b) => a.cells.length - b.cells.length)) {
      const cycle = memo.find(part, steps);
      if (!cycle) return undefined;
      cycles.push({ cycle, origin: part.origin, generation });
    }
    const groups = groupsAmong(cycles, generation);
    if (groups.length === 0) break;
    const grouped = new Set(groups.flat());
    cycles = cycles.filter((each) => !grouped.has(each));
    for (const group of groups) {
      const together = group.reduce((product, { cycle }) => product * cycle.period, 1);
      steps = Math.max(steps, Math.min(together, 1024));
    }
    parts = groups.map((group) => union(group.map((each) => cellsAt(each, generation))));
  }
  return cycles;
}

/** The groups of two or more that keep pace within reach. Still lifes alone make none. */
function groupsAmong(cycles: readonly Placed[], generation: number): Placed[][] {
  const groups = new Map<Placed, Placed[]>();
  const join = (a: Placed, b: Placed): boolean => {
    const pair = [a, b].map((each) => groups.get(each) ?? [each]);
    const [smaller, larger] = pair.sort((x, y) => x.length - y.length);
    if (smaller === larger) return false;
    groups.set(larger[0], larger);
    for (const each of smaller) {
      larger.push(each);
      groups.set(each, larger);
    }
    return false;
  };
  for (const all of byVelocity(cycles))
    someMeeting([all.filter(({ cycle }) => cycle.kind !== 'still'), all], generation, join);
  return [...new Set(groups.values())];
}

function anyCollide(cycles: readonly Placed[], generation: number): boolean {
  const groups = byVelocity(cycles);
  return groups.some((a, i) =>
    groups.slice(0, i).some((b) => someMeeting([a, b], generation, () => true)),
  );
}

/**
 * Takes out the ships that are at least `gap` ranges ahead of all that is still active, are
 * heading away, and are on course to meet no other ship. It adds them to `escaped`. It looks only
 * on the sides where the pattern has passed the box `before`.
 */
export function withoutEscapers(
  list: CellList,
  generation: number,
  gap: number,
  escaped: Placed[],
  memo: CycleMemo,
  before?: Box,
): CellList {
  for (let face = 0; face < 2 * list.size.length; face++) {
    const axis = face >> 1;
    const sign = face & 1 ? 1 : -1;
    const { low, high } = boxOf(list);
    if (before && (sign < 0 ? low[axis] >= before.low[axis] : high[axis] <= before.high[axis]))
      continue;
    const [front, rest] = splitAtGap(list, axis, sign, gap * memo.runner.range) ?? [];
    const cycles =
      front && cyclesOf(clusters(front, 2 * memo.runner.range), generation, SHIP.period, memo);
    if (!cycles || !rest) continue;
    const free = cycles.filter(
      (ship) =>
        ship.cycle.displacement[axis] * sign > 0 &&
        ![...cycles, ...escaped].some(
          (other) => other !== ship && mayMeet(ship, other, generation),
        ),
    );
    if (free.length === 0) continue;
    escaped.push(...free);
    const staying = cycles.filter((each) => !free.includes(each));
    list = union([rest, ...staying.map((each) => cellsAt(each, generation))]);
    // Another ship may follow.
    face--;
  }
  return list;
}

/** The cells beyond the outermost gap on one side, if there are few, and the rest. */
function splitAtGap(
  list: CellList,
  axis: number,
  sign: number,
  gap: number,
): [front: CellList, rest: CellList] | undefined {
  const { cells, size } = list;
  if (size[axis] < gap + 2) return undefined;
  const width = size.length + 1;
  const outermost = sign < 0 ? 0 : size[axis] - 1;
  const depth = (cell: number): number => Math.abs(cells[cell * width + axis] - outermost);
  // So few cells can stretch no deeper than this without a gap.
  const layers = filled(Math.min(size[axis], SHIP.cells * (gap + 1)), 0);
  for (let i = axis; i < cells.length; i += width) {
    const layer = Math.abs(cells[i] - outermost);
    if (layer < layers.length) layers[layer]++;
  }
  for (let layer = 0, empty = 0, beyond = 0; layer < layers.length; layer++) {
    empty = layers[layer] > 0 ? 0 : empty + 1;
    if ((beyond += layers[layer]) > SHIP.cells) break;
    if (empty < gap) continue;
    const [a, b] = partition(list, (cell) => +(depth(cell) < layer));
    return depth(0) < layer ? [a, b] : [b, a];
  }
  return undefined;
}

/** Some cycles of one velocity. Bundles tell which of many may meet, without a try of every pair. */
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
function byVelocity(cycles: readonly Placed[]): Placed[][] {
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
function someMeeting(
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
