/**
 * Steps a soup in a large plane. It touches only the tiles that may differ from two generations before.
 * Most ash has a period of 1 or 2, and so costs nothing.
 *
 * An odd generation is stored one cell up and to the left of where it is. So a step looks only one
 * way, forward from an even generation and back from an odd one, and a tile needs three others, not eight.
 */
import { add, capOf, decide } from '../fast/logic.js';
import { bitAt } from '../grid.js';
import type { LifeRule } from '../rule.js';
import { range } from '../shape.js';
import { type Exports, instantiate, memoryOf } from '../wasm/assembler.js';
import { Circuit, type Wire } from '../wasm/circuit.js';
import { compileKernels, each, Int, kernel, Shorts, variable } from '../wasm/dialect.js';
import { cellsIn, ROW, TILE, VECTOR } from './kernel.js';
import type { Soup } from './stepper.js';

/** In tiles, along x and y. With these, near columns and the planes do not compete for lines of cache. */
const SIDES = [517, 1043];
/** In bytes, from a tile to the next along x. A tile is named by where it starts in a plane. */
const COLUMN = VECTOR * SIDES[1];
const PLANE = COLUMN * SIDES[0];
const LIST = 4 * (SIDES[0] * SIDES[1] + 1);

/** Where things lie in memory. A pair has one for the even generations, and one for the odd. */
const AT = {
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
const USED_MARK = 2;

/**
 * Exports a function for an even generation and one for an odd, which steps the queued tiles and gives
 * the new population. A parameter of -1 makes every tile count as changed, as a first step needs.
 */
function compilePlaneKernel(rule: LifeRule): WebAssembly.Module {
  const step = (now: number, all: Int): Int => {
    queueAround(1 - now, stepTiles(rule, now, all));
    Int.at(AT.queued[now]).set(0);
    return Int.load(AT.populations[1 - now]);
  };
  const [even, odd] = [0, 1].map((now) => kernel([Int], (all) => step(now, all), Int));
  return compileKernels({ even, odd });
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

/** The plane is full once a tile this near its edge has been used. */
const MARGIN = 8;
/** In so many generations a pattern cannot cross that margin. */
const LOOK_EVERY = 32;

/** It takes the rules that `BoxStepper` does. */
export class PlaneStepper {
  private readonly memory = memoryOf(AT.end);
  private readonly bytes = new Uint8Array(this.memory.buffer);
  private readonly rows = new Uint16Array(this.memory.buffer);
  private readonly words = new Int32Array(this.memory.buffer);
  private kernel: Exports = {};
  private generation = 0;
  /** The population of generation 1, which `seed` makes at once. */
  private first = 0;
  /** The bytes of the used list that are known to be clear of the edge. */
  private checked = 0;

  use(rule: LifeRule): void {
    this.kernel = instantiate(compilePlaneKernel(rule), this.memory);
  }

  /** Replaces the cells with a soup's, and gives their number, or -1 if it does not fit. */
  seed({ sides, sources, noise }: Soup): number {
    const { bytes, rows, words } = this;
    const [across, down] = sides.map((side, axis) => Math.ceil(side / TILE[axis]));
    if (Math.max(across, down) > SIDES[0] / 4) return -1;
    this.clear();
    const corner = (SIDES[0] >> 1) * COLUMN + (SIDES[1] >> 1) * VECTOR;
    let population = 0;
    for (let y = 0, i = 0; y < sides[1]; y++) {
      for (let x = 0; x < sides[0]; x++) {
        const bit = bitAt(noise, sources[i++]);
        rows[((AT.cells[0] + corner + (x >> 4) * COLUMN) >> 1) + y] |= bit << (x & 15);
        population += bit;
      }
    }
    let queued = 0;
    for (let x = -1; x <= across; x++) {
      for (let y = -1; y <= down; y++) {
        const tile = corner + x * COLUMN + y * VECTOR;
        words[AT.queues[0] / 4 + queued++] = tile;
        bytes[AT.marks + tile] = 1;
      }
    }
    words[AT.queued[0] / 4] = 4 * queued;
    words[AT.populations[0] / 4] = population;
    // The first step puts every queued tile in the used list, and only those are cleared.
    this.generation = 0;
    this.first = this.kernel.even(-1);
    return population;
  }

  /** Gives the new population, or -1 if the pattern has reached the edge. */
  step(): number {
    if (this.generation % LOOK_EVERY === 0 && this.isFull()) return -1;
    if (this.generation++ === 0) return this.first;
    return this.generation & 1 ? this.kernel.even(0) : this.kernel.odd(0);
  }

  private isFull(): boolean {
    const { words } = this;
    for (; this.checked < words[AT.used >> 2]; this.checked += 4) {
      const tile = words[(AT.usedList + this.checked) >> 2];
      const x = (tile / COLUMN) | 0;
      const y = (tile - x * COLUMN) / VECTOR;
      if (Math.min(x, y, SIDES[0] - x, SIDES[1] - y) <= MARGIN) return true;
    }
    return false;
  }

  /** Each cell's x, y and state, in no order and from no particular origin. */
  cells(): number[] {
    const { rows, words } = this;
    const plane = AT.cells[this.generation & 1];
    const cells: number[] = [];
    for (let i = 0; i < words[AT.used >> 2]; i += 4) {
      const tile = words[(AT.usedList + i) >> 2];
      const x = (tile / COLUMN) | 0;
      const top = (tile - x * COLUMN) >> 1;
      for (let y = 0; y < TILE[1]; y++)
        for (let row = rows[((plane + tile) >> 1) + y]; row !== 0; row &= row - 1)
          cells.push(TILE[0] * x + 31 - Math.clz32(row & -row), top + y, 1);
    }
    return cells;
  }

  private clear(): void {
    const { bytes, words } = this;
    for (let i = 0; i < words[AT.used >> 2]; i += 4) {
      const tile = words[(AT.usedList + i) >> 2];
      bytes[AT.marks + tile + USED_MARK] = 0;
      for (let word = 0; word < VECTOR / 4; word++) {
        words[((AT.cells[0] + tile) >> 2) + word] = 0;
        words[((AT.cells[1] + tile) >> 2) + word] = 0;
      }
    }
    for (let parity = 0; parity < 2; parity++)
      for (let i = 0; i < words[AT.queued[parity] >> 2]; i += 4)
        bytes[AT.marks + words[(AT.queues[parity] + i) >> 2] + parity] = 0;
    words.fill(0, 0, AT.used / 4 + 1);
    this.checked = 0;
  }
}
