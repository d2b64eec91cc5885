/**
 * The WebAssembly step of a small pattern in a large, empty arena. A vector is a tile of 16 cells
 * along x by 8 along y, and only the tiles in the box around the pattern are touched.
 */
import { add, bitLength, capOf, type Count, decide } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import { range, volume } from '../shape.js';
import {
  compileKernels,
  each,
  Int,
  kernel,
  leave,
  Long,
  Longs,
  loop,
  Shorts,
  variable,
  when,
} from '../wasm/dialect.js';
import { Circuit, type Wire, ZERO } from '../wasm/circuit.js';

/** The cells that a tile spans along x and y. Along any other axis it spans one. */
export const TILE = [16, 8];
/** The bytes of a tile, and of one of its rows. */
export const VECTOR = 16;
export const ROW = 2;
/** The most tiles that one step may touch. Past that, open space is the better place. */
const MAX_TILES = 32768;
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

/** The rows of the bits of a tile that lie on its low edge and on its high edge, along x and along y. */
const EDGES = [
  [[1], [0x8000]],
  [[-1, 0], range(TILE[1]).map((y) => (y === TILE[1] - 1 ? -1 : 0))],
];

export const cellsIn = (tile: Int, offset: number): Int =>
  Long.load(tile, offset)
    .popcount()
    .add(Long.load(tile, offset + 8).popcount())
    .toInt();

/**
 * Exports `step`, which gives the new population, or -1 if the step would not fit and was not made.
 * The box holds every tile that may be alive next, and `step` leaves it so.
 */
export function compileBoxKernel(rule: LifeRule, arena: Arena): WebAssembly.Module {
  return compileKernels({ step: kernel([], () => writeStep(rule, arena), Int) });
}

function writeStep(rule: LifeRule, arena: Arena): Int {
  const d = arena.sides.length;
  const cap = capOf(rule, d);
  /** The bytes from a tile's count to the next tile's. */
  const pitch = VECTOR * bitLength(cap);
  /** A load's offset is free only if it is not negative, so a tile's pointer lies this far before it. */
  const reach = arena.strides[0] + ROW;
  /** The box, in tiles. */
  const first = range(d).map((axis) => Int.load(8 * axis));
  const length = first.map((tile, axis) =>
    Int.load(8 * axis, 4)
      .sub(tile)
      .add(1),
  );

  const isOut = arena.sides.map((side, axis) =>
    first[axis].lt(1).or(first[axis].add(length[axis]).ge(side)),
  );
  const isLarge = product(length).gt(MAX_TILES);
  when(isLarge.or(...isOut), () => leave(Int.of(-1)));
  sumTiles();
  for (let axis = TILE.length; axis < d; axis++) sumAlong(axis);
  const population = applyRule();
  for (let axis = 0; axis < d; axis++) writeBox(axis);
  return population;

  /** Loops over the box's layers of tiles along an axis, less `inset` at each end if the axis crosses tiles. */
  function along(
    axis: number,
    outer: Int | number,
    inset: number,
    body: (tile: Int) => void,
  ): void {
    const stride = arena.strides[axis];
    const cut = axis < TILE.length ? 0 : inset;
    const tile = variable(first[axis].add(cut).mul(stride).add(outer));
    const end = tile.add(length[axis].sub(2 * cut).mul(stride));
    loop(() => {
      body(tile);
      tile.advance(stride);
      return tile.ne(end);
    });
  }

  /** Writes each cell's sum over the 3x3 square around it. */
  function sumTiles(): void {
    const out = variable(arena.counts[1]);
    const visit = (axis: number, tile: Int): void => {
      if (axis < d) return along(axis, tile, 1, (inner) => visit(axis + 1, inner));
      const c = new Circuit();
      const [left, middle, right] = range(3).map((x) => {
        const cell = (y: number): Wire => c.load(tile, x * arena.strides[0] + y * ROW);
        return add(c, cap, ...range(3).map((y) => ({ bits: [cell(y)], max: 1 })));
      });
      const moved = (by: number, beside: Count): Count => ({
        bits: middle.bits.map((bit, i) =>
          c.or(c.shift(bit, 16, by), c.shift(beside.bits[i], 16, by * (1 - TILE[0]))),
        ),
        max: middle.max,
      });
      store(c, out, add(c, cap, moved(1, left), middle, moved(-1, right)), TILE.length);
      out.advance(pitch);
    };
    visit(0, Int.of(arena.cells - reach));
  }

  /** Adds each count to its two neighbours along the axis, which makes the axis two layers longer. */
  function sumAlong(axis: number): void {
    const [from, to] = [axis + 1, axis].map((i) => variable(arena.counts[i % 2]));
    const shorter = length.map((layers) => layers.sub(2));
    const gap = product([Int.of(pitch), ...shorter.slice(axis + 1)]);
    const block = gap.mul(shorter[axis]);
    each(0, product(length.slice(0, axis)), 1, () => {
      each(0, gap, pitch, (slot) => {
        const source = variable(from.add(slot));
        const target = variable(to.add(slot));
        const write = (...pointers: Int[]): void => {
          const c = new Circuit();
          const counts = pointers.map((pointer) => load(c, pointer, axis));
          store(c, target, counts[1] ? add(c, cap, ...counts) : counts[0], axis + 1);
          target.advance(gap);
        };
        const stop = source.add(block).sub(gap, gap);
        write(source);
        write(source, source.add(gap));
        each(source, stop, gap, (at) => write(at, at.add(gap), at.add(gap, gap)));
        write(stop, stop.add(gap));
        write(stop.add(gap));
      });
      from.advance(block);
      to.advance(block.add(gap, gap));
    });
  }

  /** Writes the new cells over the old, adds them to the outlines, and gives their number. */
  function applyRule(): Int {
    const count = variable(arena.counts[(d + 1) % 2]);
    const population = variable(0);
    /** Gives all the tiles that it made, ored. */
    const visit = (axis: number, tile: Int): Longs => {
      if (axis === d) {
        const c = new Circuit();
        const next = decide(c, load(c, count, d), rule, d, c.load(tile, reach));
        c.store(tile, reach, next);
        population.advance(cellsIn(tile, reach));
        count.advance(pitch);
        return c.emit(next);
      }
      const all = variable(Longs.of(0));
      const outline = variable(0);
      along(axis, tile, 0, (inner) => {
        const layer = visit(axis + 1, inner);
        Longs.load(outline, arena.outlines[axis]).or(layer).store(outline, arena.outlines[axis]);
        all.set(all.or(layer));
        outline.advance(VECTOR);
      });
      return all;
    };
    visit(0, Int.of(arena.cells - reach));
    return population;
  }

  /** Reads the next box from an outline, and clears that. */
  function writeBox(axis: number): void {
    const low = variable(-1);
    const high = variable(0);
    const layer = variable(first[axis]);
    each(0, length[axis].mul(VECTOR), VECTOR, (outline) => {
      const cells = Shorts.load(outline, arena.outlines[axis]);
      const [below, above] = [0, 1].map((end) =>
        EDGES[axis] ? cells.and(Shorts.of(...EDGES[axis][end])).any() : 1,
      );
      Shorts.of(0).store(outline, arena.outlines[axis]);
      high.set(cells.any().select(layer.add(above), high));
      low.set(cells.any().and(low.lt(0)).select(layer.sub(below), low));
      layer.advance(1);
    });
    low.store(8 * axis);
    // `sumAlong` needs two layers to start from.
    high.max(low.add(axis < TILE.length ? 0 : 3)).store(8 * axis + 4);
  }

  /** The bits of a count that has been summed along so many axes. */
  function bitsAfter(axes: number): number[] {
    return range(bitLength(Math.min(3 ** axes, cap)));
  }

  function load(c: Circuit, pointer: Int, axes: number): Count {
    return { bits: bitsAfter(axes).map((i) => c.load(pointer, VECTOR * i)), max: 3 ** axes };
  }

  function store(c: Circuit, pointer: Int, { bits }: Count, axes: number): void {
    for (const i of bitsAfter(axes)) c.store(pointer, VECTOR * i, bits[i] ?? ZERO);
  }
}

const product = (factors: readonly Int[]): Int => factors.reduce((a, b) => a.mul(b));
