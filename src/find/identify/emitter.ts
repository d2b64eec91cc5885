/** Says whether a growing pattern is a gun, a rake or a puffer, and what it makes in a period. */
import { range } from '../../engine/shape.js';
import { canTurn } from '../objects/canonical.js';
import { speedOf, type Cycle, type CycleMemo } from '../objects/cycle.js';
import { describe } from '../objects/description.js';
import { nameOf } from '../objects/names.js';
import { clusters, objectsIn } from '../objects/separate.js';
import {
  boxOf,
  cellCount,
  partition,
  union,
  without,
  type SparseGrid,
} from '../objects/sparse-grid.js';
import { SHIP, ashOf } from './ash.js';

/** One kind of object that an emitter makes. */
export interface Product {
  readonly code: string;
  readonly name: string | null;
  /** How many of them it makes in a period. */
  readonly count: number;
}

export interface EmittedShip extends Product {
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
  readonly core: SparseGrid;
}

/**
 * Tries the periods in order, on a pattern that has come to grow steadily. After a true period the
 * core is there again, and all else that is new is whole objects; the next period gives the same.
 * Of several engines that move apart it describes one, which it may make so many `cuts` to reach.
 */
export function emitterOf(
  grid: SparseGrid,
  periods: readonly number[],
  memo: CycleMemo,
  cuts: number,
): Emitter | undefined {
  const { runner } = memo;
  let start = sceneOf(grid, memo);
  // At some moments every part of an engine may be an object in its own right.
  for (let i = 0; i < SHIP.period && cellCount(start.core) === 0; i++)
    start = sceneOf((grid = runner.advance(grid, 1)), memo);
  if (cellCount(start.core) === 0) return undefined;
  let later = grid;
  for (const [i, period] of periods.entries()) {
    later = runner.advance(later, period - (periods[i - 1] ?? 0));
    const end = sceneOf(later, memo);
    const emitter = emitterBetween(start, end, period, memo);
    const again =
      emitter && emitterBetween(end, sceneOf(runner.advance(later, period), memo), period, memo);
    if (again && JSON.stringify(again) === JSON.stringify(emitter)) return emitter;
  }
  for (const end of cuts > 0 ? endsOf(grid, start.core, runner.range) : []) {
    const emitter = emitterOf(runner.advance(end, SETTLING), periods, memo, cuts - 1);
    if (emitter && emitter.kind !== 'gun') return emitter;
  }
  return undefined;
}

/** Generations for which the end of a pattern runs alone, so that its cut edge can heal. */
const SETTLING = 32;

/** The two ends of a pattern along its core's longest axis, if they are far apart. */
function endsOf(grid: SparseGrid, core: SparseGrid, range: number): SparseGrid[] {
  const length = Math.max(...core.size);
  const axis = core.size.indexOf(length);
  if (length < 48 * range) return [];
  const width = grid.size.length + 1;
  const layerOf = (cell: number): number => grid.cells[cell * width + axis] + grid.origin[axis];
  const layers = new Set(Array.from({ length: cellCount(grid) }, (_, cell) => layerOf(cell)));
  return [1, -1].flatMap((sign) => {
    let cut = core.origin[axis] + Math.round(length / 2 + (sign * length) / 4);
    // A cut through an empty layer breaks fewer objects.
    for (let i = 0; i < length / 8 && layers.has(cut); i++) cut -= sign;
    const isBeyond = (cell: number): boolean => sign * (layerOf(cell) - cut) > 0;
    return partition(grid, (cell) => +isBeyond(cell))[isBeyond(0) ? 0 : 1];
  });
}

function sceneOf(grid: SparseGrid, memo: CycleMemo): Scene {
  const free: Cycle[] = [];
  const active = clusters(grid, 2 * memo.runner.range).filter((part) => {
    const cycle = memo.find(part, SHIP.period);
    return !cycle || !free.push(cycle);
  });
  return { free, core: union(active, grid.size.length) };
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
      if (!object.phases.every(canTurn)) return undefined;
      const description = describe(object, memo);
      const { code } = description;
      const id = `${code} ${object.displacement}`;
      const name = nameOf(memo.runner.ruleText, code) ?? null;
      const count = change + (rows.get(id)?.count ?? 0);
      rows.set(id, {
        code,
        name,
        speed: speedOf(description),
        direction: object.displacement,
        count,
      });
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
