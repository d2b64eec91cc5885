/** Tells when a pattern has become ash: still lifes, oscillators, and ships that will hit nothing. */
import { boxOf, type CellList, slabOf, union } from '../../engine/cells/list.js';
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
  const join = (a: Placed, b: Placed): void => {
    const pair = [a, b].map((each) => groups.get(each) ?? [each]);
    const [smaller, larger] = pair.sort((x, y) => x.length - y.length);
    if (smaller === larger) return;
    groups.set(larger[0], larger);
    for (const each of smaller) {
      larger.push(each);
      groups.set(each, larger);
    }
  };
  for (const all of byVelocity(cycles))
    someMeeting(
      all.filter(({ cycle }) => cycle.kind !== 'still'),
      all,
      generation,
      join,
    );
  return [...new Set(groups.values())];
}

function anyCollide(cycles: readonly Placed[], generation: number): boolean {
  const groups = byVelocity(cycles);
  return groups.some((a, i) =>
    groups.slice(0, i).some((b) => someMeeting(a, b, generation, () => true)),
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
    const cut = list.origin[axis] + outermost - sign * layer;
    const low = slabOf(list, axis, -Infinity, cut);
    const high = slabOf(list, axis, cut, Infinity);
    return sign < 0 ? [low, high] : [high, low];
  }
  return undefined;
}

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

/** Up to so many cycles are tried one by one against all the others. */
const FEW = 16;

/**
 * Visits the pairs, of one from each group, that may meet from a generation on, until `visit` gives
 * true. It says whether that happened. The first group is of one velocity, and the two may overlap.
 */
function someMeeting(
  ones: readonly Placed[],
  others: readonly Placed[],
  from: number,
  visit: (a: Placed, b: Placed) => boolean | void,
): boolean {
  if (ones.length <= FEW || others.length <= FEW)
    return ones.some((a) => others.some((b) => a !== b && mayMeet(a, b, from) && visit(a, b)));
  const edgeOf = (
    { cycle, origin, generation }: Placed,
    end: 'low' | 'high',
    axis: number,
  ): number => origin[axis] + cycle.pace[axis] * (from - generation) + cycle[end][axis];
  // Only those that may meet the box around the whole group go on to its halves.
  const [{ cycle, origin }] = ones;
  const low = cycle.low.map((_, i) =>
    ones.reduce((x, a) => Math.min(x, edgeOf(a, 'low', i)), Infinity),
  );
  const high = cycle.high.map((_, i) =>
    ones.reduce((x, a) => Math.max(x, edgeOf(a, 'high', i)), -Infinity),
  );
  const hull = { cycle: { ...cycle, low, high }, origin: origin.map(() => 0), generation: from };
  const near = others.filter((other) => mayMeet(hull, other, from));
  const sides = high.map((x, axis) => x - low[axis]);
  const longest = sides.indexOf(Math.max(...sides));
  const sorted = ones.toSorted((a, b) => edgeOf(a, 'low', longest) - edgeOf(b, 'low', longest));
  const halves = [sorted.slice(0, sorted.length >> 1), sorted.slice(sorted.length >> 1)];
  return halves.some((half) => someMeeting(half, near, from, visit));
}
