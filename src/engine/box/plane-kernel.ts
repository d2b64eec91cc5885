/**
 * The WebAssembly step of a pattern in a large plane, which touches only the tiles that may differ
 * from two generations before. Most ash has a period of 1 or 2, and so costs nothing.
 *
 * An odd generation is stored one cell up and to the left of where it is. So a step looks only one
 * way, forward from an even generation and back from an odd one, and a tile needs three others, not eight.
 */
import {
  advance,
  assemble,
  assign,
  type Code,
  type Declare,
  doWhile,
  I32,
  i32,
  i64,
  type Local,
  simdOperator,
  V128,
  v128,
  when,
} from '../wasm/assembler.js';
import { Circuit, type Wire } from '../wasm/circuit.js';
import { add, capOf, decide } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import { range } from '../shape.js';
import { ROW, TILE, VECTOR } from './kernel.js';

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

const of = i32.of;
/** The top bit of each row. */
const topBits = simdOperator(0x84);
/** Ones in each row that is the same in both. */
const sameRows = simdOperator(0x2d);

/**
 * Exports `from0` and `from1`, which step the queued tiles of an even or an odd generation, and give
 * the new population. A parameter of -1 makes every tile count as changed, as a first step needs.
 */
export function compilePlaneKernel(rule: LifeRule): WebAssembly.Module {
  const [from0, from1] = [0, 1].map((now) => ({
    params: [I32],
    result: I32,
    write: ([all]: Local[], declare: Declare) => step(rule, now, all, declare),
  }));
  return assemble({ from0, from1 });
}

function step(rule: LifeRule, now: number, all: Local, declare: Declare): Code {
  const changes = declare(I32);
  return [
    when(i32.load(of(0), AT.queued[now]), stepTiles(rule, now, all, changes, declare)),
    when(changes, queueAround(1 - now, changes, declare)),
    i32.store(of(0), AT.queued[now], of(0)),
    i32.load(of(0), AT.populations[1 - now]),
  ];
}

/**
 * Writes each queued tile over that of the generation before, and lists those that changed. Which
 * those are is hard to foresee, so neither loop has a branch for it.
 */
function stepTiles(
  rule: LifeRule,
  now: number,
  all: Local,
  changes: Local,
  declare: Declare,
): Code {
  const [turn, end, tile, population, rows] = range(5).map(() => declare(I32));
  const [change, forced] = range(2).map(() => declare(V128));
  const c = new Circuit(declare);
  const next = c.emit(nextOf(c, rule, tile, now));
  const target = AT.cells[1 - now];
  const halves = [0, 8].map((half) => i64.popcount(i64.load(tile, target + half)));
  const cells = i32.wrap(i64.add(...halves));
  // The two columns that the next step shows to another tile, moved to the top bit.
  const edge = [(now === 0 ? [0, 1] : [14, 15]).map((by) => [change, v128.shift(16, by)]), v128.or];
  const body = [
    assign(tile, i32.load(turn, AT.queues[now])),
    i32.storeByte(tile, AT.marks + now, of(0)),
    c.code,
    assign(change, [next, v128.load(tile, target), v128.xor, forced, v128.or]),
    assign(population, i32.sub(population, cells)),
    v128.store(tile, target, next),
    assign(population, i32.add(population, cells)),
    assign(rows, topBits(sameRows(change, [change, change, v128.xor]))),
    i32.store(changes, AT.changes, tile),
    i32.storeByte(changes, AT.changes + 4, i32.xor(rows, of(255))),
    i32.storeByte(changes, AT.changes + 5, topBits(edge)),
    assign(changes, i32.add(changes, i32.shiftLeft(i32.ne(rows, of(255)), of(3)))),
    advance(turn, 4),
  ];
  return [
    assign(forced, v128.splatByte(all)),
    assign(end, i32.load(of(0), AT.queued[now])),
    assign(population, i32.load(of(0), AT.populations[1 - now])),
    doWhile(body, i32.ne(turn, end)),
    i32.store(of(0), AT.populations[1 - now], population),
  ];
}

function nextOf(c: Circuit, rule: LifeRule, tile: Local, now: number): Wire {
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
function queueAround(then: number, changes: Local, declare: Declare): Code {
  const [turn, tile, queued, used, rows, mark, other, wanted] = range(8).map(() => declare(I32));
  /** Adds a tile to a list if `test` is 1 and its mark says that it is not there yet. */
  const list = (start: number, length: Local, markAt: number, test: Code): Code => [
    assign(wanted, test),
    assign(mark, i32.loadByte(other, AT.marks + markAt)),
    i32.storeByte(other, AT.marks + markAt, i32.or(mark, wanted)),
    i32.store(length, start, other),
    assign(length, i32.add(length, i32.shiftLeft(i32.less(mark, wanted), of(2)))),
  ];
  const way = then === 1 ? 1 : -1;
  const edgeRows = of(then === 1 ? 0b11000000 : 0b11);
  const queue = (x: number, y: number, test: Code): Code => [
    assign(other, i32.add(tile, of(way * (x * COLUMN + y * VECTOR)))),
    list(AT.queues[then], queued, then, i32.ne(test, of(0))),
  ];
  const body = [
    assign(tile, i32.load(turn, AT.changes)),
    assign(other, tile),
    list(AT.usedList, used, USED_MARK, of(1)),
    range(2).map((x) => [
      assign(rows, i32.loadByte(turn, AT.changes + 4 + x)),
      queue(x, 0, x === 0 ? of(1) : rows),
      queue(x, 1, i32.and(rows, edgeRows)),
    ]),
    advance(turn, 8),
  ];
  return [
    assign(used, i32.load(of(0), AT.used)),
    doWhile(body, i32.ne(turn, changes)),
    i32.store(of(0), AT.used, used),
    i32.store(of(0), AT.queued[then], queued),
  ];
}
