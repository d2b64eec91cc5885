/** Steps a small pattern for next to no fixed cost, which is what most of a hunt does. */
import { bitLength, capOf } from '../engine/fast/logic.js';
import { formatRule, type Rule } from '../engine/rule.js';
import { filled, forEachCell, volume, type Point, type Shape } from '../engine/shape.js';
import { PAGE_BYTES, instantiate } from '../wasm/assembler.js';
import { MAX_COUNT_BITS, TILE, arenaOf, compileBoxKernel, type Arena } from './box-kernel.js';
import type { Soup } from './soup.js';
import { boxed, type SparseGrid } from './sparse-grid.js';

/** Above this rank the arena is too narrow to be of use. */
const MAX_BOX_RANK = 7;

/** Where the cells of a box of some size go. */
interface Placing {
  /** The cell of the arena that takes the box's corner. */
  readonly corner: Point;
  /** The first and last tile on each axis that the first step touches. */
  readonly tiles: Int32Array;
}

/** A placing, with the row and the bit of each cell of a soup. */
interface Sowing extends Placing {
  readonly rows: Int32Array;
  readonly bits: Uint8Array;
}

let compiled: { key: string; module: WebAssembly.Module } | undefined;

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
  private readonly offset: number[];
  private readonly sowings = new WeakMap<Shape, Sowing | null>();

  static suits(rule: Rule, d: number): boolean {
    const plain = rule.states === 2 && rule.neighbourhood === 'moore';
    const rank = d >= TILE.length && d <= MAX_BOX_RANK;
    return plain && rank && bitLength(capOf(rule, d)) <= MAX_COUNT_BITS;
  }

  constructor(readonly d: number) {
    this.arena = arenaOf(d);
    const pages = Math.ceil(this.arena.bytes / PAGE_BYTES);
    this.memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.box = new Int32Array(this.memory.buffer, 0, 2 * d).fill(-1);
    this.rows = new Uint16Array(this.memory.buffer, this.arena.cells);
    this.strides = this.arena.strides.map((bytes, axis) => (axis === 1 ? 1 : bytes / 2));
    this.offset = filled(d, 0);
  }

  use(rule: Rule): void {
    const key = `${this.d} ${formatRule(rule)}`;
    if (compiled?.key !== key) compiled = { key, module: compileBoxKernel(rule, this.arena) };
    this.step = instantiate(compiled.module, this.memory).step;
  }

  /** Replaces the cells, if the new ones fit. */
  load({ cells, origin, size }: SparseGrid): boolean {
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
  sow({ sides, sources, values, density }: Soup): number {
    let sowing = this.sowings.get(sides);
    if (sowing === undefined) this.sowings.set(sides, (sowing = this.sowingOf(sides)));
    if (!sowing) return -1;
    this.start(sowing);
    const [cells, { rows, bits }] = [this.rows, sowing];
    let population = 0;
    for (let i = 0; i < sources.length; i++) {
      const alive = +(values[sources[i]] < density);
      cells[rows[i]] |= alive << bits[i];
      population += alive;
    }
    return population;
  }

  cells(): SparseGrid {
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
    return boxed(cells, this.offset);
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

  private sowingOf(sides: Shape): Sowing | null {
    const placing = this.placingOf(sides);
    if (!placing) return null;
    const [rows, bits] = [new Int32Array(volume(sides)), new Uint8Array(volume(sides))];
    let i = 0;
    forEachCell(sides, (point) => {
      const [x, ...rest] = point.map((at, axis) => at + placing.corner[axis]);
      rows[i] = rest.reduce(
        (row, at, axis) => row + at * this.strides[axis + 1],
        (x >> 4) * this.strides[0],
      );
      bits[i++] = x & 15;
    });
    return { ...placing, rows, bits };
  }
}
