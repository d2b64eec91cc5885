import type { Selection } from '../grid.js';
import type { NeighbourScan } from '../probe.js';
import { filled, type Point } from '../shape.js';
import { type Blocks, NO_BLOCK } from './blocks.js';

/** Bits that hold a set of axes. Blocks of a higher rank are only one cell thick. */
const SETS = 10;

/**
 * Reads the cells around a point, along some of the d axes, in the blocks that `cellsOf` gives. Those are at least
 * two cells thick. Colour asks this of every cell that is drawn.
 */
export function neighbourScan(
  d: number,
  axes: readonly number[],
  cellsOf: (which: Selection) => Blocks,
): NeighbourScan {
  /** For each cell of the box: the set of axes along which it is off centre. */
  const moves = Uint16Array.from(
    axes.reduce((box, _, i) => [1, 0, 1].flatMap((off) => box.map((set) => set | (off << i))), [0]),
  );
  /** For each of those cells: its bit in a plane and, below that, the set of axes along which it is in the next block. */
  const places = new Int32Array(moves.length);
  /** For each such set of axes, that block. */
  const blocks = new Int32Array(2 ** axes.length);
  /** For each set of axes, the live cells that are off centre along just those. */
  const counts = new Int32Array(2 ** axes.length);
  const there = filled(d, 0);

  /** Puts `there` at the box's lowest corner, but at its far side along a set of axes. */
  const cornerOf = (point: Point, set: number): Point => {
    for (let axis = 0; axis < d; axis++) there[axis] = point[axis];
    for (let i = 0; i < axes.length; i++) there[axes[i]] += 2 * ((set >> i) & 1) - 1;
    return there;
  };

  return (point, which, visit) => {
    const cells = cellsOf(which);
    const { words } = cells;
    const { sides, strides } = cells.layout;
    const bit = cells.bitOf(cornerOf(point, 0));
    // Inside a block, three cells along x are three adjacent bits, and are read as one place.
    const inRows = axes[0] === 0 && (bit & (sides[0] - 1)) + 2 < sides[0];
    places[0] = bit << SETS;
    let count = 1;
    let crossed = 0;
    for (let i = inRows ? 1 : 0; i < axes.length; i++, count *= 3) {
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
    blocks[0] = cells.blockAt(there);
    for (let set = crossed; set !== 0; set = (set - 1) & crossed)
      blocks[set] = cells.blockAt(cornerOf(point, set));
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
  };
}
