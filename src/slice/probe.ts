import { bitAt, type Grid, type Plane } from '../engine/grid.js';
import type { World } from '../engine/rule.js';
import { MAX_RANK, type Point } from '../engine/shape.js';

/** The number of one bits in each number below 512. */
const ONES = Uint8Array.from({ length: 512 }, (_, i) => i.toString(2).replaceAll('0', '').length);

// The compiler folds the addresses of module constants, which makes these much faster than fields.
/** For each axis, the live neighbours in the two hyperplanes next to the cell. */
const faces = new Int32Array(MAX_RANK);
/**
 * For each axis, the way to the next cell down and then up, each as whole words and 0 to 31 further
 * bits, since a distance in bits may not fit an integer. Beyond a dead edge the bits are -1.
 */
const moves = new Int32Array(4 * MAX_RANK);

/** Counts one cell's live neighbours along some of the axes. Colour needs nothing else of the grid. */
export class Probe {
  /** For each axis, its `moves` on the low edge, inside, and on the high edge. */
  private readonly ways: Int32Array;
  private readonly lasts: Int32Array;
  private readonly moore: boolean;

  constructor(
    { shape, edges, rule }: World,
    private readonly grid: Grid,
    private readonly axes: readonly number[],
  ) {
    const split = (bits: number): number[] => [Math.floor(bits / 32), bits & 31];
    const ways = axes.flatMap((axis) => {
      const stride = grid.strides[axis];
      const around = (way: number): number[] => (edges === 'wrap' ? split(way * stride * (shape[axis] - 1)) : [0, -1]);
      return [around(1), split(stride), split(-stride), split(stride), split(-stride), around(-1)].flat();
    });
    this.ways = Int32Array.from(ways);
    this.lasts = Int32Array.from(axes, (axis) => shape[axis] - 1);
    this.moore = rule.neighbourhood === 'moore';
  }

  neighbours(plane: Plane, point: Point, bit: number): number {
    const { axes, ways, lasts } = this;
    for (let i = 0; i < axes.length; i++) {
      const x = point[axes[i]];
      const way = 12 * i + (x === 0 ? 0 : x === lasts[i] ? 8 : 4);
      for (let j = 0; j < 4; j++) moves[4 * i + j] = ways[way + j];
      faces[i] = 0;
    }
    const word = (bit / 32) | 0;
    if (this.moore) {
      const adjacent = axes[0] === 0 && point[0] > 0 && point[0] < lasts[0];
      return box(plane, axes.length - 1, word, bit & 31, adjacent) - bitAt(plane, bit);
    }
    let total = 0;
    for (let i = 0; i < axes.length; i++) total += sides(plane, i, word, bit & 31);
    return total;
  }

  /** The axis whose two adjacent hyperplanes hold most live neighbours, the first on a tie. */
  dominantAxis(point: Point, bit: number): number {
    this.neighbours(this.grid.alive, point, bit);
    let best = 0;
    for (let i = 1; i < this.axes.length; i++) if (faces[i] > faces[best]) best = i;
    return this.axes[best];
  }
}

/**
 * The live cells in the box that is three wide along axes 0 to `i`. `adjacent` says that the
 * neighbours along the first axis are simply the bits on either side.
 */
function box(plane: Plane, i: number, word: number, bit: number, adjacent: boolean): number {
  if (i === 0) return sides(plane, 0, word, bit) + cell(plane, word, bit);
  const down = moves[4 * i + 1];
  const up = moves[4 * i + 3];
  if (i === 1 && adjacent) {
    // The square at the bottom of the recursion is read as three triples of bits.
    const below = down < 0 ? 0 : triple(plane, word + moves[4], bit + down);
    const above = up < 0 ? 0 : triple(plane, word + moves[6], bit + up);
    const square = below | (triple(plane, word, bit) << 3) | (above << 6);
    faces[0] += ONES[square & 0o555];
    faces[1] += ONES[square & 0o707];
    return ONES[square];
  }
  const below = down < 0 ? 0 : box(plane, i - 1, word + moves[4 * i], bit + down, adjacent);
  const above = up < 0 ? 0 : box(plane, i - 1, word + moves[4 * i + 2], bit + up, adjacent);
  faces[i] += below + above;
  return below + above + box(plane, i - 1, word, bit, adjacent);
}

function sides(plane: Plane, i: number, word: number, bit: number): number {
  const below = moves[4 * i + 1] < 0 ? 0 : cell(plane, word + moves[4 * i], bit + moves[4 * i + 1]);
  const above = moves[4 * i + 3] < 0 ? 0 : cell(plane, word + moves[4 * i + 2], bit + moves[4 * i + 3]);
  faces[i] += below + above;
  return below + above;
}

function cell(plane: Plane, word: number, bit: number): number {
  return (plane[word + (bit >> 5)] >> (bit & 31)) & 1;
}

/** A bit and the one on each side of it, which may lie in two words. */
function triple(plane: Plane, word: number, bit: number): number {
  const first = word + ((bit - 1) >> 5);
  const shift = (bit - 1) & 31;
  if (shift < 30) return (plane[first] >> shift) & 7;
  return ((plane[first] >>> shift) | (plane[first + 1] << (32 - shift))) & 7;
}
