import {
  clip,
  dot,
  everywhere,
  isEmpty,
  volume,
  type Box,
  type Point,
  type Shape,
} from './shape.js';

/**
 * Where cells lie in a bit plane. x varies fastest. The first few axes are packed with no gaps
 * into a *sheet*, which is padded with zeros to whole 128-bit vectors; the other axes count sheets.
 *
 *     10x10x10:   | y=0: x0..x9 | y=1 | ... | y=9 | 28 zeros | the sheet of z=1 | ...
 *                 0             10          90    100        128
 *
 * The strides are 1, 10 and 128, so cell (3, 2, 5) is bit 3 + 20 + 640.
 */
export interface BitLayout {
  readonly sheetAxes: number;
  readonly sheetBits: number;
  readonly sheetBytes: number;
  /** In bits, one an axis. */
  readonly strides: readonly number[];
  readonly planeBytes: number;
}

export function layoutOf(shape: Shape): BitLayout {
  const padded = (axes: number): number => Math.ceil(volume(shape.slice(0, axes)) / 128) * 128;
  // Each further axis in the sheet saves padding, but its sum shifts bits and costs 70% more.
  const cost = (axes: number): number =>
    padded(axes) * volume(shape.slice(axes)) * (shape.length + 0.7 * (axes - 1));
  let sheetAxes = 1;
  for (let axes = 2; axes <= shape.length; axes++)
    if (cost(axes) < cost(sheetAxes)) sheetAxes = axes;
  const stride = (axis: number): number =>
    axis < sheetAxes
      ? volume(shape.slice(0, axis))
      : padded(sheetAxes) * volume(shape.slice(sheetAxes, axis));
  return {
    sheetAxes,
    sheetBits: volume(shape.slice(0, sheetAxes)),
    sheetBytes: padded(sheetAxes) / 8,
    strides: shape.map((_, axis) => stride(axis)),
    planeBytes: stride(shape.length) / 8,
  };
}

/** The cells in state 1, those that were a generation ago, or those in any state but dead. */
export type Selection = 'alive' | 'wasAlive' | 'occupied';

/** One bit a cell. A bit's number can pass 2^32, so it is divided, never shifted. */
export type BitPlane = Int32Array;

export function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function bitAt(plane: BitPlane, bit: number): number {
  return (plane[(bit / 32) | 0] >>> (bit & 31)) & 1;
}

/** From 1 to 32 bits, starting at `bit`, which is below 2^31. */
export function bitsAt(plane: BitPlane, bit: number, count: number): number {
  const spilt = (bit & 31) + count > 32 ? plane[(bit >> 5) + 1] << -bit : 0;
  return ((plane[bit >> 5] >>> bit) | spilt) & (-1 >>> (32 - count));
}

export function writeBit(plane: BitPlane, bit: number, value: number): void {
  const word = (bit / 32) | 0;
  plane[word] = (plane[word] & ~(1 << (bit & 31))) | (value << (bit & 31));
}

/** The cells of one generation, and the live cells of the one before. */
export class Grid {
  readonly strides: readonly number[];

  constructor(
    readonly shape: Shape,
    public alive: BitPlane,
    public previous: BitPlane,
    /** A decaying cell's state less one, in binary; zero for any other cell. */
    readonly decay: readonly BitPlane[],
    readonly layout = layoutOf(shape),
  ) {
    this.strides = layout.strides;
  }

  /** The planes that hold this generation: a cell is dead if it is zero in all of them. */
  planes(): BitPlane[] {
    return [this.alive, ...this.decay];
  }

  /** A cell is selected if it is set in any of these. */
  planesOf(which: Selection): BitPlane[] {
    return which === 'occupied' ? this.planes() : [which === 'alive' ? this.alive : this.previous];
  }

  get(point: Point): number {
    const bit = dot(point, this.strides);
    let stage = 0;
    for (let p = 0; p < this.decay.length; p++) stage |= bitAt(this.decay[p], bit) << p;
    return stage > 0 ? stage + 1 : bitAt(this.alive, bit);
  }

  wasAlive(point: Point): boolean {
    return bitAt(this.previous, dot(point, this.strides)) === 1;
  }

  set(point: Point, state: number): void {
    this.setRun(point, 1, state);
  }

  setRun(point: Point, length: number, state: number): void {
    const start = dot(point, this.strides);
    const stage = Math.max(0, state - 1);
    for (let bit = start; bit < start + length; bit++) {
      writeBit(this.alive, bit, state === 1 ? 1 : 0);
      for (let p = 0; p < this.decay.length; p++) writeBit(this.decay[p], bit, (stage >> p) & 1);
    }
  }

  addRun(point: Point, length: number, bits: BitPlane): void {
    const start = dot(point, this.strides);
    const first = Math.floor(start / 32);
    const shift = start & 31;
    for (let word = 0; word < length / 32; word++) {
      this.alive[first + word] |= bits[word] << shift;
      const spilt = shift && bits[word] >>> (32 - shift);
      if (spilt) this.alive[first + word + 1] |= spilt;
    }
  }

  countRun(start: Point, length: number, which: 'alive' | 'wasAlive'): number {
    const plane = which === 'alive' ? this.alive : this.previous;
    let count = 0;
    for (let bit = dot(start, this.strides), left = length; left > 0;) {
      const span = Math.min(left, 32 - (bit & 31));
      count += countBits((plane[(bit / 32) | 0] >>> bit) & (-1 >>> (32 - span)));
      bit += span;
      left -= span;
    }
    return count;
  }

  clear(): void {
    for (const plane of this.planes()) plane.fill(0);
  }

  /** Visits every cell that is not dead, x fastest. The point's array is reused. */
  forEach(visit: (point: Point, state: number) => void): void {
    this.scan(everywhere(this.shape.length), 'occupied', (point) => visit(point, this.get(point)));
  }

  /** Visits the selected cells in a box, x fastest. */
  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const { low, high } = clip(box, this.shape);
    const planes = this.planesOf(which);
    if (isEmpty({ low, high })) return;
    // Lines run along the lowest axis that has any length, since along x a word holds 32 cells of one.
    const along = Math.max(
      0,
      low.findIndex((x, axis) => high[axis] > x + 1),
    );
    // Lists of one kind, whatever the box's are, let V8 keep its fast code.
    const point: number[] = [];
    for (const x of low) point.push(x | 0);
    const [first, end] = [low, high].map((corner) => new Int32Array(corner));
    scanLines(planes, new Float64Array(this.strides), first, end, along, point, visit);
  }
}

function scanLines(
  planes: readonly BitPlane[],
  strides: Float64Array,
  low: Int32Array,
  high: Int32Array,
  along: number,
  point: number[],
  visit: (point: Point) => void,
): void {
  let start = 0;
  for (let axis = 0; axis < point.length; axis++) start += low[axis] * strides[axis];
  for (let axis = 0; axis < point.length;) {
    scanLine(planes, start, strides[along], point, along, low[along], high[along], visit);
    for (axis = along + 1; axis < point.length; axis++) {
      start += strides[axis];
      if (++point[axis] < high[axis]) break;
      point[axis] = low[axis];
      start -= (high[axis] - low[axis]) * strides[axis];
    }
  }
}

/** Visits the points from `from` to `to` along an axis whose bits, `stride` apart, are set in any of the planes. */
export function scanLine(
  planes: readonly BitPlane[],
  bit: number,
  stride: number,
  point: number[],
  axis: number,
  from: number,
  to: number,
  visit: (point: Point) => void,
): void {
  while (from < to) {
    const span = stride === 1 ? Math.min(32 - (bit & 31), to - from) : 1;
    let word = 0;
    for (let p = 0; p < planes.length; p++) word |= planes[p][(bit / 32) | 0];
    // `word & -word` is the lowest set bit, and `word & (word - 1)` clears it.
    for (word = (word >> (bit & 31)) & (-1 >>> (32 - span)); word !== 0; word &= word - 1) {
      point[axis] = from + 31 - Math.clz32(word & -word);
      visit(point);
    }
    from += span;
    bit += span * stride;
  }
}

/** A two-state grid that belongs to no stepper. */
export function emptyGrid(shape: Shape, layout = layoutOf(shape)): Grid {
  const cells = new Int32Array(layout.planeBytes / 4);
  return new Grid(shape, cells, cells, [], layout);
}
