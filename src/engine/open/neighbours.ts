import type { NeighbourScan } from '../probe.js';
import { filled, type Point, range } from '../shape.js';
import { type Blocks, NO_BLOCK } from './blocks.js';

/** Bits that hold a set of axes. Blocks of a higher rank are only one cell thick. */
const SETS = 10;

/**
 * Reads the cells around a point, along some of the axes, in blocks that are at least two cells thick.
 * Colour asks this of every cell that is drawn.
 */
export class BlockNeighbours {
  /** For each cell of the box: the set of axes along which it is off centre. */
  private readonly moves: Uint16Array;
  /** For each of those cells: its bit in a plane and, below that, the set of axes along which it is in the next block. */
  private readonly places: Int32Array;
  /** For each such set of axes, that block. */
  private readonly blocks: Int32Array;
  /** For each set of axes, the live cells that are off centre along just those. */
  private readonly counts: Int32Array;
  private readonly corner: number[];
  private readonly there: number[];

  constructor(
    private readonly axes: readonly number[],
    d: number,
  ) {
    const moves = axes.reduce(
      (box, _, i) => [1, 0, 1].flatMap((off) => box.map((move) => move | (off << i))),
      [0],
    );
    this.moves = Uint16Array.from(moves);
    this.places = new Int32Array(moves.length);
    [this.blocks, this.counts] = range(2).map(() => new Int32Array(2 ** axes.length));
    [this.corner, this.there] = range(2).map(() => filled(d, 0));
  }

  scan(cells: Blocks, point: Point, visit: Parameters<NeighbourScan>[2]): void {
    const { axes, moves, places, blocks, counts, corner } = this;
    const { words, layout } = cells;
    for (let axis = 0; axis < corner.length; axis++) corner[axis] = point[axis];
    for (let i = 0; i < axes.length; i++) corner[axes[i]]--;
    const bit = cells.bitOf(corner);
    // Inside a block, three cells along x are three adjacent bits, and are read as one place.
    const inRows = axes[0] === 0 && (bit & (layout.sides[0] - 1)) + 2 < layout.sides[0];
    const count = this.findPlaces(cells, bit, inRows ? 1 : 0);
    for (let j = 0; j < count; j++) {
      const at = places[j] >> SETS;
      const block = blocks[places[j] & ((1 << SETS) - 1)];
      const bits = block === NO_BLOCK ? 0 : words[block + (at >> 5)] >> at;
      if (inRows) {
        counts[moves[3 * j]] += (bits & 1) + ((bits >> 2) & 1);
        counts[moves[3 * j + 1]] += (bits >> 1) & 1;
      } else counts[moves[j]] += bits & 1;
    }
    for (let set = 0; set < counts.length; set++) {
      visit(set, counts[set]);
      counts[set] = 0;
    }
  }

  /** Fills `places` and `blocks` from the corner's bit, along the axes from the `first`. Counts the places. */
  private findPlaces(cells: Blocks, bit: number, first: number): number {
    const { axes, places, blocks, corner, there } = this;
    const { sides, strides } = cells.layout;
    places[0] = bit << SETS;
    let count = 1;
    let crossed = 0;
    for (let i = first; i < axes.length; i++, count *= 3) {
      const side = sides[axes[i]];
      const stride = strides[axes[i]];
      const layer = (bit >> (31 - Math.clz32(stride))) & (side - 1);
      for (let k = 1; k < 3; k++) {
        const crosses = layer + k >= side;
        const by = crosses ? (((k - side) * stride) << SETS) + (1 << i) : (k * stride) << SETS;
        if (crosses) crossed |= 1 << i;
        for (let j = 0; j < count; j++) places[k * count + j] = places[j] + by;
      }
    }
    for (let set = crossed; ; set = (set - 1) & crossed) {
      for (let axis = 0; axis < there.length; axis++) there[axis] = corner[axis];
      for (let i = 0; i < axes.length; i++) there[axes[i]] += 2 * ((set >> i) & 1);
      blocks[set] = cells.blockAt(there);
      if (set === 0) return count;
    }
  }
}
