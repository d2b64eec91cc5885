/** Blocks in a hash table, by their *positions*, which count blocks from the origin. Those are 32-bit integers. */
import { type Box, filled, forEachPoint, type Point, sidesOf, volume } from '../shape.js';
import { type BlockLayout, Blocks, NO_BLOCK, type VisitBlock } from './blocks.js';
import { PointIndex } from './point-index.js';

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
