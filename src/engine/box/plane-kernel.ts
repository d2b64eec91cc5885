/**
 * The WebAssembly step of a pattern in a large plane, which touches only the tiles that may differ
 * from two generations before. Most ash has a period of 1 or 2, and so costs nothing.
 *
 * An odd generation is stored one cell up and to the left of where it is. So a step looks only one
 * way, forward from an even generation and back from an odd one, and a tile needs three others, not eight.
 */
import { compileKernels, each, Int, kernel, Shorts, variable } from '../wasm/dialect.js';
import { Circuit, type Wire } from '../wasm/circuit.js';
import { add, capOf, decide } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import { range } from '../shape.js';
import { cellsIn, ROW, TILE, VECTOR } from './kernel.js';

/** In tiles, along x and y. With these, near columns and the planes do not compete for lines of cache. */
export const SIDES = [517, 1043];
/** In bytes, from a tile to the next along x. A tile is named by where it starts in a plane. */
export const COLUMN = VECTOR * SIDES[1];
const PLANE = COLUMN * SIDES[0];
const LIST = 4 * (SIDES[0] * SIDES[1] + 1);

/** Where things lie in memory. A pair has one for the even generations, and one for the odd. */
export const AT = {
  /** Words: the populations, the bytes in each queue, and the bytes in the list of used tiles. */
  populations: [0, 4],
  queued: [8, 12],
  used: 16,
  cells: [COLUMN + 64, COLUMN + 64 + PLANE],
  /** Three bytes for each tile: whether it is in each queue, and whether it is in the used list. */
  marks: COLUMN + 64 + 2 * PLANE,
  queues: [0, 1].map((i) => COLUMN + 64 + 3 * PLANE + i * LIST),
  usedList: COLUMN + 64 + 3 * PLANE + 2 * LIST,
  /** Eight bytes for each: the tile, and the rows that changed, and those that changed at its edge. */
  changes: COLUMN + 64 + 3 * PLANE + 3 * LIST,
  end: COLUMN + 64 + 3 * PLANE + 5 * LIST,
};
export const USED_MARK = 2;

/**
 * Exports `from0` and `from1`, which step the queued tiles of an even or an odd generation, and give
 * the new population. A parameter of -1 makes every tile count as changed, as a first step needs.
 */
export function compilePlaneKernel(rule: LifeRule): WebAssembly.Module {
  const step = (now: number, all: Int): Int => {
    queueAround(1 - now, stepTiles(rule, now, all));
    Int.at(AT.queued[now]).set(0);
    return Int.load(AT.populations[1 - now]);
  };
  const [from0, from1] = [0, 1].map((now) => kernel([Int], (all) => step(now, all), Int));
  return compileKernels({ from0, from1 });
}

/**
 * Writes each queued tile over that of the generation before, lists those that changed, and gives the
 * bytes of that list. Which those are is hard to foresee, so neither loop has a branch for it.
 */
function stepTiles(rule: LifeRule, now: number, all: Int): Int {
  const changes = variable(0);
  const population = variable(Int.load(AT.populations[1 - now]));
  const forced = Shorts.splat(all);
  const target = AT.cells[1 - now];
  each(0, Int.load(AT.queued[now]), 4, (entry) => {
    const tile = Int.load(entry, AT.queues[now]);
    Int.of(0).storeByte(tile, AT.marks + now);
    const c = new Circuit();
    const next = c.emit(nextOf(c, rule, tile, now));
    const change = Shorts.load(tile, target).xor(next).or(forced);
    population.set(population.sub(cellsIn(tile, target)));
    next.store(tile, target);
    population.advance(cellsIn(tile, target));
    const sameRows = change.eq(0).bitmask();
    // The two columns that the next step shows to another tile are moved to the top bit.
    const edge = now === 0 ? change.or(change.shl(1)) : change.shl(14).or(change.shl(15));
    tile.store(changes, AT.changes);
    sameRows.xor(255).storeByte(changes, AT.changes + 4);
    edge.bitmask().storeByte(changes, AT.changes + 5);
    changes.advance(sameRows.ne(255).shl(3));
  });
  population.store(AT.populations[1 - now]);
  return changes;
}

function nextOf(c: Circuit, rule: LifeRule, tile: Int, now: number): Wire {
  const way = now === 0 ? 1 : -1;
  const cap = capOf(rule, 2);
  const [own, beside] = [0, 1].map((x) =>
    range(3).map((y) => c.load(tile, AT.cells[now] + way * (x * COLUMN + y * ROW))),
  );
  const along = (by: number, near: Wire, far: Wire): Wire =>
    by === 0 ? near : c.or(c.shift(near, 16, -way * by), c.shift(far, 16, way * (TILE[0] - by)));
  const [near, far] = [own, beside].map((rows) =>
    add(c, cap, ...rows.map((row) => ({ bits: [row], max: 1 }))),
  );
  const columns = range(3).map((by) => ({
    ...near,
    bits: near.bits.map((bit, i) => along(by, bit, far.bits[i])),
  }));
  return decide(c, add(c, cap, ...columns), rule, 2, along(1, own[1], beside[1]));
}

/** Queues each changed tile, and the neighbours that its changes touch. */
function queueAround(then: number, changes: Int): void {
  const queued = variable(0);
  const used = variable(Int.load(AT.used));
  /** Adds a tile to a list if `wanted` is 1 and its mark says that it is not there yet. */
  const list = (tile: Int, start: number, length: Int, markAt: number, wanted: Int): void => {
    const mark = Int.loadByte(tile, AT.marks + markAt);
    mark.or(wanted).storeByte(tile, AT.marks + markAt);
    tile.store(length, start);
    length.advance(mark.lt(wanted).shl(2));
  };
  const [way, edgeRows] = then === 1 ? [1, 0b11000000] : [-1, 0b11];
  each(0, changes, 8, (change) => {
    const tile = Int.load(change, AT.changes);
    const queue = (x: number, y: number, test: Int): void =>
      list(tile.add(way * (x * COLUMN + y * VECTOR)), AT.queues[then], queued, then, test.ne(0));
    list(tile, AT.usedList, used, USED_MARK, Int.of(1));
    for (const x of [0, 1]) {
      const rows = Int.loadByte(change, AT.changes + 4 + x);
      queue(x, 0, x === 0 ? Int.of(1) : rows);
      queue(x, 1, rows.and(edgeRows));
    }
  });
  used.store(AT.used);
  queued.store(AT.queued[then]);
}
