/**
 * The WebAssembly step of a small pattern in a large, empty arena. A vector is a tile of 16 cells
 * along x by 8 along y, and only the tiles in the box around the pattern are touched.
 */
import { add, bitLength, capOf, type Count, decide } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import { range, volume } from '../shape.js';
import {
  advance,
  assemble,
  assign,
  choose,
  type Code,
  type Declare,
  doWhile,
  I32,
  i32,
  i64,
  leave,
  type Local,
  V128,
  v128,
  when,
} from '../wasm/assembler.js';
import { Circuit, type Wire, ZERO } from '../wasm/circuit.js';

/** The cells that a tile spans along x and y. Along any other axis it spans one. */
export const TILE = [16, 8];
/** The bytes of a tile, and of one of its rows. */
export const VECTOR = 16;
export const ROW = 2;
/** The most tiles that one step may touch. Past that, open space is the better place. */
export const MAX_TILES = 32768;
/** Counts of up to this many bits have room. */
export const MAX_COUNT_BITS = 8;
const ARENA_BYTES = 16e6;
const MAX_ARENA_SIDE = 512;

/** Where things lie in memory. It starts with the box: its first and last tile on each axis. */
export interface Arena {
  /** In tiles. The outermost ones stay empty. */
  readonly sides: readonly number[];
  /** In bytes, from a tile to the next. Rows lie end to end along y. */
  readonly strides: readonly number[];
  /** For each axis, a vector for each layer of tiles across it: all those tiles, ored. */
  readonly outlines: readonly number[];
  readonly cells: number;
  readonly counts: readonly number[];
  readonly bytes: number;
}

export function arenaOf(d: number): Arena {
  // Odd sides keep the layers from competing for the same lines of cache.
  const tilesFor = (side: number): number[] =>
    range(d).map((axis) => (Math.ceil(side / (TILE[axis] ?? 1)) + 2) | 1);
  let side = MAX_ARENA_SIDE;
  while (side > 1 && volume(tilesFor(side)) * VECTOR > ARENA_BYTES) side--;
  const sides = tilesFor(side);
  const strides = sides.map(
    (_, axis) => VECTOR * (axis === 0 ? sides[1] : axis === 1 ? 1 : volume(sides.slice(0, axis))),
  );
  const outlines = sides.map((_, axis) => VECTOR * (d + axis * (MAX_ARENA_SIDE + 4)));
  const cells = outlines[d - 1] + VECTOR * (MAX_ARENA_SIDE + 4);
  const first = cells + VECTOR * volume(sides);
  const room = MAX_TILES * MAX_COUNT_BITS * VECTOR;
  const counts = [first, first + room];
  return { sides, strides, outlines, cells, counts, bytes: first + 2 * room };
}

const of = i32.of;
/** The bits of a tile that lie on its low edge and on its high edge, along x and along y. */
const EDGES = [
  [(byte: number) => (byte % 2 ? 0 : 1), (byte: number) => (byte % 2 ? 128 : 0)],
  [(byte: number) => (byte < ROW ? 255 : 0), (byte: number) => (byte < VECTOR - ROW ? 0 : 255)],
].map((ends) => ends.map((byteAt): Code => v128.of(range(VECTOR).map(byteAt))));

/**
 * Exports `step`, which gives the new population, or -1 if the step would not fit and was not made.
 * The box holds every tile that may be alive next, and `step` leaves it so.
 */
export function compileBoxKernel(rule: LifeRule, arena: Arena): WebAssembly.Module {
  return assemble({
    step: { params: [], result: I32, write: (_, declare) => new Step(rule, arena, declare).code() },
  });
}

class Step {
  private readonly d: number;
  private readonly cap: number;
  /** The bytes from a tile's count to the next tile's. */
  private readonly pitch: number;
  private readonly first: Local[];
  private readonly length: Local[];
  private readonly population: Local;

  constructor(
    private readonly rule: LifeRule,
    private readonly arena: Arena,
    private readonly declare: Declare,
  ) {
    this.d = arena.sides.length;
    this.cap = capOf(rule, this.d);
    this.pitch = VECTOR * bitLength(this.cap);
    this.first = arena.sides.map(() => declare(I32));
    this.length = arena.sides.map(() => declare(I32));
    this.population = declare(I32);
  }

  code(): Code {
    const axes = range(this.d);
    return [
      this.readBox(),
      this.sumTiles(),
      axes.slice(TILE.length).map((axis) => this.sumAlong(axis)),
      this.applyRule(),
      axes.map((axis) => this.writeBox(axis)),
      this.population,
    ];
  }

  private readBox(): Code {
    const last = this.declare(I32);
    const axes = this.arena.sides.map((side, axis) => [
      assign(this.first[axis], i32.load(of(0), 8 * axis)),
      assign(last, i32.load(of(0), 8 * axis + 4)),
      when(i32.or(i32.less(this.first[axis], of(1)), i32.less(of(side - 2), last)), leave(of(-1))),
      assign(this.length[axis], i32.add(i32.sub(last, this.first[axis]), of(1))),
    ]);
    return [axes, when(i32.less(of(MAX_TILES), product(this.length)), leave(of(-1)))];
  }

  /**
   * Loops over the tiles of the box, x slowest, less `inset` layers at each end of the axes that
   * cross tiles. `around` may wrap the loops that lie inside each axis's.
   */
  private overBox(
    inset: number,
    body: (tile: Local) => Code,
    around = (_axis: number, inner: Code): Code => inner,
  ): Code {
    const { strides, cells } = this.arena;
    const loop = (axis: number, outer: Code): Code => {
      const tile = this.declare(I32);
      const end = this.declare(I32);
      const cut = axis < TILE.length ? 0 : inset;
      const bytes = (tiles: Code, more: number): Code =>
        i32.mul(i32.add(tiles, of(more)), of(strides[axis]));
      const inner = axis === this.d - 1 ? body(tile) : loop(axis + 1, tile);
      return [
        assign(tile, i32.add(outer, bytes(this.first[axis], cut))),
        assign(end, i32.add(tile, bytes(this.length[axis], -2 * cut))),
        doWhile([around(axis, inner), advance(tile, strides[axis])], i32.ne(tile, end)),
      ];
    };
    return loop(0, of(cells - this.reach()));
  }

  /** Offsets cannot be negative, so a tile's pointer lies this far before it. */
  private reach(): number {
    return this.arena.strides[0] + ROW;
  }

  /** Writes each cell's sum over the 3x3 square around it. */
  private sumTiles(): Code {
    const out = this.declare(I32);
    const body = (tile: Local): Code => {
      const c = new Circuit(this.declare);
      const [left, middle, right] = range(3).map((x) => {
        const cell = (y: number): Wire => c.load(tile, x * this.arena.strides[0] + y * ROW);
        return add(c, this.cap, ...range(3).map((y) => ({ bits: [cell(y)], max: 1 })));
      });
      const moved = (by: number, beside: Count): Count => ({
        bits: middle.bits.map((bit, i) =>
          c.or(c.shift(bit, 16, by), c.shift(beside.bits[i], 16, by * (1 - TILE[0]))),
        ),
        max: middle.max,
      });
      this.store(c, out, add(c, this.cap, moved(1, left), middle, moved(-1, right)), TILE.length);
      return [c.code, advance(out, this.pitch)];
    };
    return [assign(out, of(this.arena.counts[1])), this.overBox(1, body)];
  }

  /** Adds each count to its two neighbours along the axis, which makes the axis two layers longer. */
  private sumAlong(axis: number): Code {
    const [from, to, gap, blocks, end, slot] = range(6).map(() => this.declare(I32));
    const shorter = this.length.map((length) => i32.sub(length, of(2)));
    const [source, target, stop] = range(3).map(() => this.declare(I32));
    const write = (layers: number): Code => {
      const c = new Circuit(this.declare);
      const pointers = [source, i32.add(source, gap), i32.add(source, i32.add(gap, gap))];
      const counts = pointers.slice(0, layers).map((pointer) => this.load(c, pointer, axis));
      this.store(c, target, layers === 1 ? counts[0] : add(c, this.cap, ...counts), axis + 1);
      return [c.code, assign(target, i32.add(target, gap))];
    };
    const next = assign(source, i32.add(source, gap));
    const line = [
      assign(source, i32.add(from, slot)),
      assign(target, i32.add(to, slot)),
      assign(stop, i32.add(source, i32.sub(end, i32.add(gap, gap)))),
      write(1),
      write(2),
      when(i32.ne(source, stop), doWhile([write(3), next], i32.ne(source, stop))),
      write(2),
      next,
      write(1),
      advance(slot, this.pitch),
    ];
    const block = [
      assign(slot, of(0)),
      doWhile(line, i32.ne(slot, gap)),
      assign(from, i32.add(from, end)),
      assign(to, i32.add(to, i32.add(end, i32.add(gap, gap)))),
      advance(blocks, -1),
    ];
    return [
      assign(from, of(this.arena.counts[(axis + 1) % 2])),
      assign(to, of(this.arena.counts[axis % 2])),
      assign(gap, product([of(this.pitch), ...shorter.slice(axis + 1)])),
      assign(end, i32.mul(gap, shorter[axis])),
      assign(blocks, product(this.length.slice(0, axis))),
      doWhile(block, blocks),
    ];
  }

  /** Writes the new cells over the old, counts them, and adds them to the outlines. */
  private applyRule(): Code {
    const count = this.declare(I32);
    const ored = this.first.map(() => this.declare(V128));
    const outlines = this.first.map(() => this.declare(I32));
    const at = this.reach();
    const body = (tile: Local): Code => {
      const c = new Circuit(this.declare);
      const next = decide(c, this.load(c, count, this.d), this.rule, this.d, c.load(tile, at));
      c.store(tile, at, next);
      const [low, high] = [0, 8].map((half) => i64.popcount(i64.load(tile, at + half)));
      return [
        c.code,
        assign(ored[this.d - 1], c.emit(next)),
        assign(this.population, i32.add(this.population, i32.wrap(i64.add(low, high)))),
        advance(count, this.pitch),
      ];
    };
    const around = (axis: number, inner: Code): Code => {
      const outline = outlines[axis];
      const offset = this.arena.outlines[axis];
      const inward = axis + 1 < this.d;
      return [
        inward ? [assign(ored[axis], v128.filled(0)), assign(outlines[axis + 1], of(0))] : [],
        inner,
        v128.store(outline, offset, [v128.load(outline, offset), ored[axis], v128.or]),
        axis > 0 ? assign(ored[axis - 1], [ored[axis - 1], ored[axis], v128.or]) : [],
        advance(outline, VECTOR),
      ];
    };
    return [assign(count, of(this.arena.counts[(this.d + 1) % 2])), this.overBox(0, body, around)];
  }

  /** Reads the next box from an outline, and clears that. */
  private writeBox(axis: number): Code {
    const [low, high, layer, outline] = range(4).map(() => this.declare(I32));
    const cells = this.declare(V128);
    const offset = this.arena.outlines[axis];
    const touches = (end: number): Code =>
      EDGES[axis] ? v128.any([cells, EDGES[axis][end], v128.and]) : of(1);
    const isFirst = i32.and(v128.any(cells), i32.less(low, of(0)));
    const body = [
      assign(cells, v128.load(outline, offset)),
      v128.store(outline, offset, v128.filled(0)),
      assign(high, choose(v128.any(cells), i32.add(layer, touches(1)), high)),
      assign(low, choose(isFirst, i32.sub(layer, touches(0)), low)),
      advance(layer, 1),
      advance(outline, VECTOR),
    ];
    // `sumAlong` needs two layers to start from.
    const least = i32.add(low, of(axis < TILE.length ? 0 : 3));
    return [
      assign(low, of(-1)),
      assign(layer, this.first[axis]),
      doWhile(body, i32.ne(outline, i32.mul(this.length[axis], of(VECTOR)))),
      i32.store(of(0), 8 * axis, low),
      i32.store(of(0), 8 * axis + 4, choose(i32.less(high, least), least, high)),
    ];
  }

  /** The bits of a count that has been summed along so many axes. */
  private bitsAfter(axes: number): number[] {
    return range(bitLength(Math.min(3 ** axes, this.cap)));
  }

  private load(c: Circuit, pointer: Code, axes: number): Count {
    return { bits: this.bitsAfter(axes).map((i) => c.load(pointer, VECTOR * i)), max: 3 ** axes };
  }

  private store(c: Circuit, pointer: Local, { bits }: Count, axes: number): void {
    for (const i of this.bitsAfter(axes)) c.store(pointer, VECTOR * i, bits[i] ?? ZERO);
  }
}

function product(factors: readonly Code[]): Code {
  return factors.reduce((a, b) => i32.mul(a, b));
}
