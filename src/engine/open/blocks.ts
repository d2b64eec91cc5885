/**
 * However open space holds a generation, it is cut into equal *blocks*, and those that are empty are left
 * out. A block is a plane of bits for its live cells, x fastest, and then one for each bit of the decay
 * stage. It is known by the number of its first word. A *row* is its cells along x, and fits in a word.
 */
import type { VisitCell } from '../cells/list.js';
import { bitLength } from '../fast/logic.js';
import type { LifeRule } from '../rule.js';
import type { CellSpace } from '../seed.js';
import {
  type Box,
  clamp,
  everywhere,
  filled,
  forEachPoint,
  sidesOf,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from '../shape.js';
import { PointIndex } from './point-index.js';

export interface BlockLayout {
  /** Powers of two. */
  readonly sides: Shape;
  /** In bits, one an axis. */
  readonly strides: readonly number[];
  readonly planes: number;
  readonly planeWords: number;
}

export function blockLayoutOf(sides: Shape, { states }: LifeRule): BlockLayout {
  const planes = 1 + bitLength(states - 2);
  return { sides, strides: stridesOf(sides), planes, planeWords: volume(sides) >> 5 };
}

/** Stands for a block that is empty. */
export const NO_BLOCK = -1;

/** The corner's array may be reused. */
export type VisitBlock = (block: number, corner: Point) => void;
/** Some cells of a row, and where its first place lies: in space, and in its block. */
type VisitRow = (bits: number, start: number[], block: number, bit: number) => void;

export const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

/** One generation of open space. */
export abstract class Blocks {
  /** The cells in state 1, and those in any state but dead. */
  abstract readonly population: number;
  abstract readonly occupied: number;
  abstract readonly words: Int32Array;

  constructor(
    readonly layout: BlockLayout,
    /** Some block has its corner here. */
    readonly origin: Point,
  ) {}

  abstract blockAt(point: Point): number;

  /** Visits the blocks that touch a box, in any order, and maybe others. */
  abstract forEachBlock(box: Box, visit: VisitBlock): void;

  /** Where a cell lies in a plane of its block. */
  bitOf(point: Point): number {
    const { sides, strides } = this.layout;
    let bit = 0;
    for (let axis = 0; axis < sides.length; axis++)
      bit += ((point[axis] - this.origin[axis]) & (sides[axis] - 1)) * strides[axis];
    return bit;
  }

  get(point: Point): number {
    const block = this.blockAt(point);
    return block === NO_BLOCK ? 0 : this.stateAt(block, this.bitOf(point));
  }

  stateAt(block: number, bit: number): number {
    const { planes, planeWords } = this.layout;
    let bits = 0;
    for (let p = 0; p < planes; p++)
      bits |= ((this.words[block + p * planeWords + (bit >> 5)] >>> bit) & 1) << p;
    return bits > 1 ? (bits >> 1) + 1 : bits;
  }

  /** Gives the state that the cell had. */
  write(block: number, bit: number, state: number, words = this.words): number {
    const { planes, planeWords } = this.layout;
    const bits = state > 1 ? (state - 1) << 1 : state;
    let old = 0;
    for (let p = 0, at = block + (bit >> 5); p < planes; p++, at += planeWords) {
      old |= ((words[at] >>> bit) & 1) << p;
      words[at] ^= (((old ^ bits) >> p) & 1) << bit;
    }
    return old > 1 ? (old >> 1) + 1 : old;
  }

  /** Visits the cells of a box that are set in any of the first so many planes. */
  scan(box: Box, planes: number, visit: VisitCell): void {
    const visitRow: VisitRow = (bits, point, block, bit) => {
      for (const start = point[0]; bits !== 0; bits &= bits - 1) {
        const x = lowestBit(bits);
        point[0] = start + x;
        visit(point, planes > 1 ? this.stateAt(block, bit + x) : 1);
      }
    };
    this.forEachBlock(box, this.rowsIn(box, planes, visitRow));
  }

  /** Visits every cell of a box that is not dead, x fastest. */
  forEach(box: Box, visit: VisitCell): void {
    const { sides, strides, planes } = this.layout;
    const { low, high } = box;
    const blocks: { block: number; corner: Point }[] = [];
    this.forEachBlock(box, (block, corner) => blocks.push({ block, corner: corner.slice() }));
    blocks.sort((a, b) => {
      let axis = sides.length - 1;
      while (axis > 0 && a.corner[axis] === b.corner[axis]) axis--;
      return a.corner[axis] - b.corner[axis];
    });
    const point = filled(sides.length, 0);
    const visitRows = (first: number, end: number, start: number): void => {
      for (let i = first; i < end; i++) {
        const { block, corner } = blocks[i];
        let bits = this.bitsFrom(block, start, planes) & (-1 >>> (32 - sides[0]));
        for (; bits !== 0; bits &= bits - 1) {
          const x = lowestBit(bits);
          point[0] = corner[0] + x;
          if (point[0] >= low[0] && point[0] < high[0])
            visit(point, planes > 1 ? this.stateAt(block, start + x) : 1);
        }
      }
    };
    /** The blocks from `first` to `end` share their corner on every axis above this one. */
    const visitLayers = (axis: number, first: number, end: number, start: number): void => {
      if (axis === 0) return visitRows(first, end, start);
      for (let next = first; first < end; first = next) {
        const corner = blocks[first].corner[axis];
        while (next < end && blocks[next].corner[axis] === corner) next++;
        for (let layer = 0; layer < sides[axis]; layer++) {
          point[axis] = corner + layer;
          if (point[axis] >= low[axis] && point[axis] < high[axis])
            visitLayers(axis - 1, first, next, start + layer * strides[axis]);
        }
      }
    };
    visitLayers(sides.length - 1, 0, blocks.length, 0);
  }

  /** The box around the cells that are not dead, if there are any. */
  bounds(): Box | undefined {
    const { sides, planes } = this.layout;
    const all = everywhere(sides.length);
    const box: { low: number[]; high: number[] } = { low: [], high: [] };
    const { low, high } = box;
    const widen = this.rowsIn(all, planes, (bits, start) => {
      for (let axis = 0; axis < sides.length; axis++) {
        const first = start[axis] + (axis === 0 ? lowestBit(bits) : 0);
        const end = start[axis] + (axis === 0 ? 32 - Math.clz32(bits) : 1);
        low[axis] = Math.min(low[axis] ?? first, first);
        high[axis] = Math.max(high[axis] ?? end, end);
      }
    });
    this.forEachOuterBlock((block, corner) => {
      const isInside = corner.every((x, axis) => x >= low[axis] && x + sides[axis] <= high[axis]);
      if (!isInside) widen(block, corner);
    });
    return low.length > 0 ? box : undefined;
  }

  /** Visits some blocks whose cells have the same box around them as all do. */
  protected forEachOuterBlock(visit: VisitBlock): void {
    this.forEachBlock(everywhere(this.origin.length), visit);
  }

  /** Gives a visitor of blocks, which visits each row that has cells in a box. */
  protected rowsIn({ low, high }: Box, planes: number, visit: VisitRow): VisitBlock {
    const { sides, strides } = this.layout;
    const d = sides.length;
    const [from, to, layers, start] = range(4).map(() => filled(d, 0));
    return (block, corner) => {
      let bit = 0;
      for (let axis = 0; axis < d; axis++) {
        from[axis] = clamp(low[axis] - corner[axis], 0, sides[axis]) | 0;
        to[axis] = clamp(high[axis] - corner[axis], 0, sides[axis]) | 0;
        if (from[axis] >= to[axis]) return;
        if (axis > 0) bit += (layers[axis] = from[axis]) * strides[axis];
      }
      const mask = (-1 >>> (32 - to[0] + from[0])) << from[0];
      for (let axis; ; bit += strides[axis]) {
        const bits = this.bitsFrom(block, bit, planes) & mask;
        if (bits !== 0) {
          for (axis = 0; axis < d; axis++) start[axis] = corner[axis] + layers[axis];
          visit(bits, start, block, bit);
        }
        for (axis = 1; axis < d && ++layers[axis] === to[axis]; axis++) {
          layers[axis] = from[axis];
          bit -= (to[axis] - 1 - from[axis]) * strides[axis];
        }
        if (axis === d) return;
      }
    };
  }

  /** The rest of a word from this bit on, in the first so many planes laid over each other. */
  protected bitsFrom(block: number, bit: number, planes: number): number {
    const { words } = this;
    const at = block + (bit >> 5);
    let bits = words[at];
    for (let p = 1; p < planes; p++) bits |= words[at + p * this.layout.planeWords];
    return bits >> bit;
  }
}

/** Blocks in a hash table, by their *positions*, which count blocks from the origin. Those are 32-bit integers. */
export abstract class HashedBlocks extends Blocks {
  population = 0;
  occupied = 0;
  /** The position that `idAt` last looked for. */
  readonly position: Int32Array;
  /** One over each side. */
  private readonly scales: readonly number[];

  constructor(
    layout: BlockLayout,
    origin: Point,
    readonly index: PointIndex,
  ) {
    super(layout, origin);
    this.position = new Int32Array(origin.length);
    this.scales = layout.sides.map((side) => 1 / side);
  }

  /** The block that has this number in the index. */
  abstract blockOf(id: number): number;

  /** The number of the block that holds a point, or -1. */
  idAt(point: Point): number {
    const { position, origin, scales } = this;
    for (let axis = 0; axis < scales.length; axis++) {
      const x = Math.floor((point[axis] - origin[axis]) * scales[axis]);
      if (x !== (x | 0)) return -1;
      position[axis] = x;
    }
    return this.index.find(position);
  }

  blockAt(point: Point): number {
    const id = this.idAt(point);
    return id < 0 ? NO_BLOCK : this.blockOf(id);
  }

  forEachBlock({ low, high }: Box, visit: VisitBlock): void {
    const { index, origin } = this;
    const { sides } = this.layout;
    const corner = filled(sides.length, 0);
    const visitId = (id: number): void => {
      const block = id < 0 ? NO_BLOCK : this.blockOf(id);
      if (block === NO_BLOCK) return;
      for (let axis = 0; axis < sides.length; axis++)
        corner[axis] = index.words[id * index.pitch + axis] * sides[axis] + origin[axis];
      visit(block, corner);
    };
    const touched = {
      low: low.map((x, axis) => Math.floor((x - origin[axis]) / sides[axis])),
      high: high.map((x, axis) => Math.ceil((x - origin[axis]) / sides[axis])),
    };
    // If the box is small, it is quicker to look up each block that it touches.
    if (volume(sidesOf(touched)) <= index.size)
      forEachPoint(touched.low, touched.high, (position) => visitId(index.find(position)));
    else for (let id = 0; id < index.size; id++) visitId(id);
  }
}

/** A generation that keeps its blocks in the table itself. */
export class Generation extends HashedBlocks {
  constructor(layout: BlockLayout, origin: Point = filled(layout.sides.length, 0)) {
    super(layout, origin, new PointIndex(origin.length, layout.planes * layout.planeWords));
  }

  get words(): Int32Array {
    return this.index.words;
  }

  blockOf(id: number): number {
    return id * this.index.pitch + this.index.d;
  }

  set(point: Point, state: number): void {
    const id = this.idAt(point);
    if (id < 0 && state === 0) return;
    const block = this.blockOf(id < 0 ? this.index.add(this.position) : id);
    const bit = this.bitOf(point);
    const old = this.write(block, bit, state);
    this.population += Number(state === 1) - Number(old === 1);
    this.occupied += Math.sign(state) - Math.sign(old);
  }

  clear(): void {
    this.index.clear();
    this.population = this.occupied = 0;
  }
}

/** One way to hold the cells of open space. */
export interface Store {
  readonly now: Blocks;
  readonly before: Blocks;
  set(point: Point, state: number): void;
  addRun?: CellSpace['addRun'];
}

/** A store that steps every cell, and whose coordinates are 32-bit integers. */
export interface FlatStore extends Store {
  step(): void;
  /** The memory that it is using. */
  bytes(): number;
  clear(): void;
}
