/** Steps a small pattern for next to no fixed cost, which is what most of a hunt does. */
import { bitLength, capOf } from '../fast/logic.js';
import { countBits } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import { type LifeRule } from '../rule.js';
import { type Box, dot, filled, forEachCell, type Point, range, type Shape } from '../shape.js';
import { instantiate, keptModule, memoryOf } from '../wasm/assembler.js';
import { type Arena, arenaOf, compileBoxKernel, MAX_COUNT_BITS, TILE } from './kernel.js';

/** Cell i of the box, x fastest, is alive if bit `sources[i]` of `noise` is set. */
export interface Soup {
  readonly sides: Shape;
  readonly sources: Int32Array;
  /** The next draw overwrites it. */
  readonly noise: Int32Array;
}

/** Above this rank the arena is too narrow to be of use. */
const MAX_BOX_RANK = 7;

/** Where the cells of a box of some size go. */
interface Placing {
  /** The cell of the arena that takes the box's corner. */
  readonly corner: Point;
  /** The first and last tile on each axis that the first step touches. */
  readonly tiles: Int32Array;
}

/** A placing, and the runs of noise that make a soup: for each its first bit, its mask, its row and its place in that. */
interface Seeding extends Placing {
  readonly runs: Int32Array;
}

const MAX_RUN = 8;
/** The number of cells in each run. */
const ONES = Uint8Array.from(range(2 ** MAX_RUN), countBits);

export class BoxStepper {
  /** Gives the new population, or -1 if the pattern has outgrown the arena and was not stepped. */
  step: () => number = () => -1;
  private readonly arena: Arena;
  private readonly memory: WebAssembly.Memory;
  private readonly box: Int32Array;
  /** Each holds 16 cells along x. */
  private readonly rows: Uint16Array;
  /** In rows, from a cell to the next; along x, from a tile to the next. */
  private readonly strides: readonly number[];
  /** What to add to a place in the arena to get the pattern's own coordinates. */
  readonly offset: number[];
  private readonly seedings = new WeakMap<Int32Array, Seeding | null>();

  static suits(rule: LifeRule, d: number): boolean {
    const plain = rule.states === 2 && !rule.range && !rule.table && neighbourhoodOf(rule, d).isBox;
    const rank = d >= TILE.length && d <= MAX_BOX_RANK;
    return plain && rank && bitLength(capOf(rule, d)) <= MAX_COUNT_BITS;
  }

  constructor(readonly d: number) {
    this.arena = arenaOf(d);
    this.memory = memoryOf(this.arena.bytes);
    this.box = new Int32Array(this.memory.buffer, 0, 2 * d).fill(-1);
    this.rows = new Uint16Array(this.memory.buffer, this.arena.cells);
    this.strides = this.arena.strides.map((bytes, axis) => (axis === 1 ? 1 : bytes / 2));
    this.offset = filled(d, 0);
  }

  use(rule: LifeRule): void {
    const module = keptModule(['box', this.d, rule], () => compileBoxKernel(rule, this.arena));
    this.step = instantiate(module, this.memory).step;
  }

  /** Replaces the cells, if the new ones fit. Each is d coordinates from `origin`, and a state. */
  load(cells: readonly number[], origin: Point, size: Shape): boolean {
    const placing = this.placingOf(size);
    if (!placing) return false;
    const { d, rows, strides } = this;
    const { corner } = placing;
    this.start(placing);
    for (let axis = 0; axis < d; axis++) this.offset[axis] += origin[axis];
    for (let i = 0; i < cells.length; i += d + 1) {
      const x = cells[i] + corner[0];
      let row = (x >> 4) * strides[0];
      for (let axis = 1; axis < d; axis++) row += (cells[i + axis] + corner[axis]) * strides[axis];
      rows[row] |= 1 << (x & 15);
    }
    return true;
  }

  /** Replaces the cells with a soup's, and gives their number, or -1 if it does not fit. */
  seed(soup: Soup): number {
    let seeding = this.seedings.get(soup.sources);
    if (seeding === undefined) this.seedings.set(soup.sources, (seeding = this.seedingOf(soup)));
    if (!seeding) return -1;
    this.start(seeding);
    const { rows } = this;
    const { runs } = seeding;
    const { noise } = soup;
    let population = 0;
    for (let i = 0; i < runs.length; i += 4) {
      const run = (noise[runs[i] >> 5] >> runs[i]) & runs[i + 1];
      rows[runs[i + 2]] |= run << runs[i + 3];
      population += ONES[run];
    }
    return population;
  }

  /** A box that holds the cells, in whole tiles. */
  bounds(): Box {
    const edge = (end: number): number[] =>
      this.offset.map((x, axis) => x + (this.box[2 * axis + end] + end) * (TILE[axis] ?? 1));
    return { low: edge(0), high: edge(1) };
  }

  /** The cells in the same form, x fastest, counted from `offset`. */
  cells(): number[] {
    const { d, box, rows, strides } = this;
    const cells: number[] = [];
    const point = filled(d, 0);
    const visit = (axis: number, start: number): void => {
      const span = TILE[axis] ?? 1;
      const end = (box[2 * axis + 1] + 1) * span;
      for (let at = box[2 * axis] * span; at < end; at++) {
        point[axis] = at;
        const line = start + at * strides[axis];
        if (axis > 1) visit(axis - 1, line);
        else
          for (let tile = box[0]; tile <= box[1]; tile++) {
            for (let row = rows[line + tile * strides[0]]; row !== 0; row &= row - 1) {
              cells.push(16 * tile + 31 - Math.clz32(row & -row));
              for (let i = 1; i < d; i++) cells.push(point[i]);
              cells.push(1);
            }
          }
      }
    };
    if (box[0] >= 0) visit(d - 1, 0);
    return cells;
  }

  private start({ corner, tiles }: Placing): void {
    if (this.box[0] >= 0) this.clear(this.d - 1, 0);
    for (let axis = 0; axis < this.d; axis++) {
      this.box[2 * axis] = tiles[2 * axis];
      this.box[2 * axis + 1] = tiles[2 * axis + 1];
      this.offset[axis] = -corner[axis];
    }
  }

  private clear(axis: number, start: number): void {
    const { box, rows, strides } = this;
    if (axis > 1) {
      const last = Math.min(box[2 * axis + 1], this.arena.sides[axis] - 1);
      for (let at = box[2 * axis]; at <= last; at++)
        this.clear(axis - 1, start + at * strides[axis]);
      return;
    }
    for (let tile = box[0]; tile <= box[1]; tile++) {
      const column = start + tile * strides[0];
      for (let y = box[2] * TILE[1]; y < (box[3] + 1) * TILE[1]; y++) rows[column + y] = 0;
    }
  }

  /** In the middle of the arena, and of as few tiles as will hold it and a step's growth. */
  private placingOf(size: Shape): Placing | undefined {
    const tiles = new Int32Array(2 * this.d);
    const corner: number[] = [];
    for (let axis = 0; axis < this.d; axis++) {
      const span = TILE[axis] ?? 1;
      const count = Math.max(Math.ceil((size[axis] + 2) / span), span > 1 ? 1 : 4);
      const first = Math.floor((this.arena.sides[axis] - count) / 2);
      if (first < 1) return undefined;
      corner.push(first * span + Math.floor((count * span - size[axis]) / 2));
      tiles[2 * axis] = first;
      tiles[2 * axis + 1] = first + count - 1;
    }
    return { corner, tiles };
  }

  private seedingOf({ sides, sources }: Soup): Seeding | null {
    const placing = this.placingOf(sides);
    if (!placing) return null;
    const runs: number[] = [];
    let i = 0;
    let length = 0;
    forEachCell(sides, (point) => {
      const [x, ...rest] = point.map((at, axis) => at + placing.corner[axis]);
      const row = (x >> 4) * this.strides[0] + dot(rest, this.strides.slice(1));
      const source = sources[i++];
      const continues = row === runs.at(-2) && source === sources[i - 2] + 1 && source % 32 > 0;
      if (continues && length < MAX_RUN) runs[runs.length - 3] |= 1 << length++;
      else {
        runs.push(source, 1, row, x & 15);
        length = 1;
      }
    });
    return { ...placing, runs: Int32Array.from(runs) };
  }
}
