/** Cuts what is sought out of a run: a cycle, a replicator, or an *engine*, which is a gun, a puffer or a rake. */
import { type CellList, cellsOf } from '../../engine/cells/list.js';
import { filled, type Point, range } from '../../engine/shape.js';
import {
  difference,
  type FoldedSpace,
  type History,
  moveBetween,
  type Orbits,
  type PartialRule,
  sameOrbits,
} from './folded-space.js';

export interface Candidate {
  /** A phase that is there again after each period, beside whatever it has made. */
  readonly pattern: Orbits;
  readonly period: number;
}

/** The smallest phase. A given shape must be a phase and not only lead to one. */
export function cycleIn(
  { space, phases, period }: History,
  moves: boolean,
  isFromShape: boolean,
): Candidate | undefined {
  const cycle = phases.slice(-1 - period);
  if (moveBetween(space, cycle[0], cycle[period]).some(Boolean) !== moves) return undefined;
  if (!moves && period === 1) return undefined;
  if (isFromShape) return cycle[0] === phases[0] ? { pattern: cycle[0], period } : undefined;
  const pattern = cycle.reduce((a, b) => (space.population(b) < space.population(a) ? b : a));
  return { pattern, period };
}

/** Gives the point that an engine keeps pace with: the origin, or the foremost cell. */
type Anchor = (pattern: Orbits) => Point;

/** An engine must be there again, with all that it has made, for so many periods. */
const LAPS = 3;
/** What it makes must last so many generations on its own. */
const ALONE = 24;

/** The smallest engine that lies within `radius` cells of the origin, or of the front if it `moves`. */
export function engineIn(
  { space, phases, rule }: History,
  moves: boolean,
  radius: number,
): Candidate | undefined {
  const origin = filled(space.d, 0);
  for (const anchor of moves ? frontsOf(space) : [() => origin]) {
    const last = phases.length - 1;
    const views: Orbits[] = [];
    const view = (at: number): Orbits =>
      (views[at] ??= around(space, phases[at], anchor, radius / 2));
    const period = range(last - 2).find(
      (lag) => lag > 0 && range(3).every((i) => sameOrbits(view(last - i), view(last - i - lag))),
    );
    if (!period) continue;
    const move = difference(anchor(phases[last]), anchor(phases[last - period]));
    const settled = space.watching(rule.least());
    const cuts = phases.slice(-period).flatMap((phase) => {
      const parts = range(radius).map((i) => around(space, phase, anchor, i + 1));
      return parts.filter((part, i) => part.length > (parts[i - 1]?.length ?? 0));
    });
    const pattern = cuts
      .sort((a, b) => space.population(a) - space.population(b))
      .find((cut) => keepsMaking(space, cut, settled, period, move));
    if (pattern) return { pattern, period };
  }
  return undefined;
}

function frontsOf({ d, free, points }: FoldedSpace): Anchor[] {
  return range(2 * free).map((face) => (pattern) => {
    const axis = face >> 1;
    const isAhead = (a: Point, b: Point): boolean => {
      const by = difference(a, b);
      return (by[axis] * (face & 1 ? -1 : 1) || (by.find(Boolean) ?? 0)) > 0;
    };
    const first = pattern.map((each) => points[each]).reduce((a, b) => (isAhead(b, a) ? b : a));
    return range(d).map((i) => (i < free ? first[i] : 0));
  });
}

/** The cells within a radius of the anchor, moved so that it is the origin. */
function around(space: FoldedSpace, pattern: Orbits, anchor: Anchor, radius: number): Orbits {
  const centre = anchor(pattern);
  const near = pattern.filter((each) =>
    space.points[each].every((x, axis) => Math.abs(x - centre[axis]) <= radius),
  );
  return space.moved(near, difference(filled(space.d, 0), centre));
}

function keepsMaking(
  space: FoldedSpace,
  cut: Orbits,
  rule: PartialRule,
  period: number,
  move: Point,
): boolean {
  const limit = 64 * space.population(cut) + 1000;
  let now: Orbits | undefined = cut;
  let made: Orbits = [];
  for (let lap = 0; lap < LAPS; lap++) {
    const before = new Set(space.moved(now, move));
    for (let i = 0; i < period && now; i++) now = space.step(now, rule, limit);
    made = now?.filter((each) => !before.has(each)) ?? [];
    if (!now || made.length === 0 || made.length + before.size > now.length) return false;
  }
  // The tip of a line that only lengthens, left to itself, dies or grows.
  const most = 4 * space.population(made);
  for (let i = 0; i < ALONE && made.length > 0; i++) made = space.step(made, rule, most) ?? [];
  return made.length > 0;
}

/** It must be nothing but copies after each of so many periods. */
export const REPLICATIONS = 4;

/** The numbers of copies must fall at some time, since a row that only lengthens is no replicator. */
export const isReplication = (copies: readonly number[]): boolean =>
  copies.every((count) => Number.isInteger(count) && count > 1) &&
  copies.some((count, i) => count < copies[i - 1]);

/** The first of the `starts` earliest phases whose populations are those of a replicator. */
export function replicatorIn({ space, phases }: History, starts: number): Candidate | undefined {
  const populations = phases.map((phase) => space.population(phase));
  for (const [start, pattern] of phases.slice(0, starts).entries())
    for (let period = 1; start + REPLICATIONS * period < phases.length; period++) {
      const copies = range(REPLICATIONS).map(
        (i) => populations[start + (i + 1) * period] / populations[start],
      );
      if (!isReplication(copies)) continue;
      if (copiesIn(space.unfolded(phases[start + period]), space.unfolded(pattern)))
        return { pattern, period };
    }
  return undefined;
}

/** The corner of each copy of the part, if the whole is nothing but such copies. */
export function copiesIn(whole: CellList, part: CellList): number[][] | undefined {
  const cells = cellsOf(whole);
  const shape = cellsOf(part);
  const left = new Set(cells.map(String));
  const moves: number[][] = [];
  // Both are sorted, so the first cell that is left must be the first of a copy.
  for (const cell of cells) {
    if (!left.has(String(cell))) continue;
    const back = difference(shape[0], cell);
    if (!shape.every((each) => left.delete(String(difference(each, back))))) return undefined;
    moves.push(difference(cell, shape[0]).slice(0, -1));
  }
  return moves;
}
