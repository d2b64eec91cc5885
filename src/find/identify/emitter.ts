/** Says whether a growing pattern is a gun, a rake or a puffer, and what it makes in a period. */
import {
  boxOf,
  cellCount,
  type CellList,
  cellsOf,
  slabOf,
  union,
  without,
} from '../../engine/cells/list.js';
import type { LifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import { isCompact } from '../objects/canonical.js';
import { describe } from '../objects/code.js';
import { type Cycle, type CycleMemo, speedOf } from '../objects/cycle.js';
import { nameOf } from '../objects/names.js';
import { clusters, objectsIn } from '../objects/separate.js';
import { ashOf, SHIP } from './ash.js';
import { Follower, type RunEnd } from './follow.js';
import { lastingGrowthOf, linearGrowthOf } from './growth.js';

/** One kind of object that an emitter makes. */
interface Product {
  readonly code: string;
  readonly name: string | null;
  /** How many of them it makes in a period. */
  readonly count: number;
}

interface EmittedShip extends Product {
  /** Such as `(1,1)c/4`, which is the same for every direction. */
  readonly speed: string;
  /** How far the ship moves along each axis in a period of its own. */
  readonly direction: readonly number[];
}

export interface Emitter {
  /** A gun stays in place. A rake moves and makes only ships, and a puffer leaves debris behind. */
  readonly kind: 'gun' | 'rake' | 'puffer';
  readonly period: number;
  readonly displacement: readonly number[];
  readonly emits: readonly EmittedShip[];
  /** The still lifes and oscillators. */
  readonly leaves: readonly Product[];
}

/** A generation, split into the groups of cells that would repeat on their own, and the rest. */
interface Scene {
  readonly free: readonly Cycle[];
  readonly core: CellList;
}

const SHORT_PERIODS = 32;

/** What the pattern that has just been followed makes, if it was stopped as a gun, a rake or a puffer. */
export function emitterAfter(
  { populations, runner, memo }: Follower,
  { ending, generation, outOfSpace }: RunEnd,
): Emitter | undefined {
  const linear = linearGrowthOf(populations, generation);
  // A large gun passes the limit before its population has shown a period for long.
  const isEarly = ending === 'exploded' && generation < 10 * SHORT_PERIODS;
  const periods = linear
    ? periodsLike(linear.period)
    : isEarly
      ? periodsOfGain(populations, generation)
      : [];
  if (periods.length === 0 || outOfSpace) return undefined;
  // A part of a sawtooth may be an emitter, so only what grows steadily is cut into parts.
  const cuts = lastingGrowthOf(populations, generation) ? runner.d : 0;
  return emitterOf(runner.cells(), periods, memo, cuts);
}

/**
 * The periods that an emitter may have, if its population has this one. They are shorter where its
 * ships have a period of their own, and longer where it rotates or flips before it truly repeats.
 */
function periodsLike(period: number): number[] {
  return range(6 * period + 1).filter((each) => each > 0 && (12 * period) % each === 0);
}

/** The short periods over which the last gains were as a period before, and their divisors. */
function periodsOfGain(populations: readonly number[], last: number): number[] {
  const gainAt = (at: number, period: number): number => populations[at] - populations[at - period];
  const isSteady = (period: number): boolean =>
    [last, last - 1].every(
      (at) => gainAt(at, period) > 0 && gainAt(at, period) === gainAt(at - period, period),
    );
  const periods = range(SHORT_PERIODS + 1);
  const steady = periods.filter(isSteady);
  return periods.filter((period) => steady.some((each) => each % period === 0));
}

/** Generations in which what an engine has made gets clear of it. */
export const CLEARING = 24;

/** What a lone engine of a known period makes. */
export function emitterFrom(engine: CellList, rule: LifeRule, period: number): Emitter | undefined {
  const { runner, memo } = Follower.for(rule, engine.size.length);
  return emitterOf(runner.advance(engine, period + CLEARING), [period], memo, 0);
}

/**
 * Tries the periods in order, on a pattern that has come to grow steadily. After a true period the
 * core is there again, and all else that is new is whole objects; the next period gives the same.
 * Of several engines that move apart it describes one, which it may make so many `cuts` to reach.
 */
function emitterOf(
  list: CellList,
  periods: readonly number[],
  memo: CycleMemo,
  cuts: number,
): Emitter | undefined {
  const { runner } = memo;
  let start = sceneOf(list, memo);
  // At some moments every part of an engine may be an object in its own right.
  for (let i = 0; i < SHIP.period && cellCount(start.core) === 0; i++)
    start = sceneOf((list = runner.advance(list, 1)), memo);
  if (cellCount(start.core) === 0) return undefined;
  let later = list;
  let whole: Emitter | undefined;
  for (const [i, period] of periods.entries()) {
    later = runner.advance(later, period - (periods[i - 1] ?? 0));
    const end = sceneOf(later, memo);
    const emitter = emitterBetween(start, end, period, memo);
    const again =
      emitter && emitterBetween(end, sceneOf(runner.advance(later, period), memo), period, memo);
    if (again && JSON.stringify(again) === JSON.stringify(emitter)) whole = emitter;
    if (whole) break;
  }
  // A far ship that falls apart in some phases may pass for a part of the core, and multiply its period.
  const divides = (period: number, { emits, leaves, period: long }: Emitter): boolean =>
    period < long && [...emits, ...leaves].every(({ count }) => (count * period) % long === 0);
  const left = periods.filter(
    (period) => !whole || (whole.kind !== 'gun' && divides(period, whole)),
  );
  const ends =
    cuts > 0 && left.length > 0 ? endsOf(list, whole ? list : start.core, runner.range) : [];
  for (const end of ends) {
    const emitter = emitterOf(runner.advance(end, SETTLING), left, memo, cuts - 1);
    if (emitter && emitter.kind !== 'gun') return emitter;
  }
  return whole;
}

/** Generations for which the end of a pattern runs alone, so that its cut edge can heal. */
const SETTLING = 32;

/** The two ends of a pattern along its core's longest axis, if they are far apart. */
function endsOf(list: CellList, core: CellList, range: number): CellList[] {
  const length = Math.max(...core.size);
  const axis = core.size.indexOf(length);
  if (length < 48 * range) return [];
  const layers = new Set(cellsOf(list).map((cell) => cell[axis]));
  return [1, -1].map((sign) => {
    let cut = core.origin[axis] + Math.round(length / 2 + (sign * length) / 4);
    // A cut through an empty layer breaks fewer objects.
    for (let i = 0; i < length / 8 && layers.has(cut); i++) cut -= sign;
    return sign > 0 ? slabOf(list, axis, cut + 1, Infinity) : slabOf(list, axis, -Infinity, cut);
  });
}

function sceneOf(list: CellList, memo: CycleMemo): Scene {
  const free: Cycle[] = [];
  const active = clusters(list, 2 * memo.runner.range).filter((part) => {
    const cycle = memo.find(part, SHIP.period);
    return !cycle || !free.push(cycle);
  });
  return { free, core: union(active, list.size.length) };
}

function emitterBetween(
  start: Scene,
  end: Scene,
  period: number,
  memo: CycleMemo,
): Emitter | undefined {
  const before = boxOf(start.core);
  const after = boxOf(end.core);
  // What an engine makes may stay joined to it, and then only its front moves as it does.
  const fronts = range(before.low.length).map((axis) => {
    const low = after.low[axis] - before.low[axis];
    const high = after.high[axis] - before.high[axis];
    return Math.abs(low) > Math.abs(high) ? low : high;
  });
  for (const displacement of [fronts.map(() => 0), fronts]) {
    const origin = start.core.origin.map((x, axis) => x + displacement[axis]);
    const rest = without(end.core, { ...start.core, origin });
    const joined = rest && ashOf(rest, 0, SHIP.period, memo)?.map(({ cycle }) => cycle);
    const made = joined && gainOf(start.free, [...end.free, ...joined], memo);
    if (!made || made.emits.length + made.leaves.length === 0) continue;
    const moves = displacement.some(Boolean);
    const kind = !moves ? 'gun' : made.leaves.length > 0 ? 'puffer' : 'rake';
    if (moves || made.leaves.length === 0) return { kind, period, displacement, ...made };
  }
  return undefined;
}

/** The objects that were added, if none was taken away. */
function gainOf(
  before: readonly Cycle[],
  after: readonly Cycle[],
  memo: CycleMemo,
): Pick<Emitter, 'emits' | 'leaves'> | undefined {
  const changes = new Map<Cycle, number>();
  for (const cycle of after) changes.set(cycle, (changes.get(cycle) ?? 0) + 1);
  for (const cycle of before) changes.set(cycle, (changes.get(cycle) ?? 0) - 1);
  const rows = new Map<string, EmittedShip>();
  for (const [cycle, change] of changes) {
    for (const object of change === 0 ? [] : objectsIn(cycle, memo)) {
      if (!object.phases.every(isCompact)) return undefined;
      const description = describe(object, memo);
      const { code } = description;
      const id = `${code} ${object.displacement}`;
      const name = nameOf(memo.runner.ruleText, code);
      const count = change + (rows.get(id)?.count ?? 0);
      const speed = speedOf(description);
      rows.set(id, { code, name, speed, direction: object.displacement, count });
    }
  }
  const products = [...rows.keys()]
    .sort()
    .map((id) => rows.get(id) as EmittedShip)
    .filter(({ count }) => count !== 0);
  if (products.some(({ count }) => count < 0)) return undefined;
  const flies = ({ direction }: EmittedShip): boolean => direction.some(Boolean);
  return {
    emits: products.filter(flies),
    leaves: products
      .filter((each) => !flies(each))
      .map(({ code, name, count }) => ({ code, name, count })),
  };
}
