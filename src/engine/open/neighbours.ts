import type { Selection } from '../grid.js';
import type { NeighbourScan } from '../probe.js';
import { filled, type Point } from '../shape.js';
import { type BlockLayout, type Blocks, NO_BLOCK } from './blocks.js';

/**
 * A read takes a cell, or three in a row along x. It is four numbers: its bits from the lowest corner of the box round a
 * point, the set of axes along which it is in the next block, the set along which it is off centre, and a mask of its cells.
 */
const READ = 4;

/** The reads of a box, given the places that its lowest block has left along each axis. The last is the farthest. */
function readsOf(
  { sides, strides }: BlockLayout,
  axes: readonly number[],
  rooms: Point,
): Int32Array {
  let reads = [[0, 0, 0, 1]];
  axes.forEach((axis, i) => {
    const moved = (by: number): number[][] =>
      reads.map(([bits, next, moves, mask]) => [
        bits + (by < rooms[i] ? by : by - sides[axis]) * strides[axis],
        next | (Number(by >= rooms[i]) << i),
        moves | (Number(by !== 1) << i),
        mask,
      ]);
    reads = i === 0 && axis === 0 && rooms[i] === 3 ? [[0, 0, 0, 0b111]] : [0, 1, 2].flatMap(moved);
  });
  return Int32Array.from(reads.flat());
}

/**
 * Reads the cells around a point, along some of the d axes, in the blocks that `cellsOf` gives. Those are at least
 * two cells thick. Colour asks this of every cell that is drawn.
 */
export function neighbourScan(
  d: number,
  axes: readonly number[],
  isFaces: boolean,
  cellsOf: (which: Selection) => Blocks,
): NeighbourScan {
  /** For each set of axes: the next block along those, and the live cells that are off centre along just those. */
  const blocks = new Int32Array(2 ** axes.length);
  const counts = new Int32Array(2 ** axes.length);
  const rooms = filled(axes.length, 0);
  const there = filled(d, 0);
  /** The reads for each list of rooms, in one layout. */
  let known = { layout: cellsOf('alive').layout, reads: [] as Int32Array[] };
  /** Puts `there` at the box's lowest corner, but at its far side along a set of axes. */
  const cornerOf = (point: Point, set: number): Point => {
    for (let axis = 0; axis < d; axis++) there[axis] = point[axis];
    for (let i = 0; i < axes.length; i++) there[axes[i]] += 2 * ((set >> i) & 1) - 1;
    return there;
  };
  return (point, which, faces) => {
    const cells = cellsOf(which);
    const { words, layout } = cells;
    const bit = cells.bitOf(cornerOf(point, 0));
    let key = 0;
    for (let i = 0; i < axes.length; i++) {
      const layer = bit >> (31 - Math.clz32(layout.strides[axes[i]]));
      rooms[i] = Math.min(3, 1 + (~layer & (layout.sides[axes[i]] - 1)));
      key = 3 * key + rooms[i] - 1;
    }
    if (known.layout !== layout) known = { layout, reads: [] };
    const reads = (known.reads[key] ??= readsOf(layout, axes, rooms));
    const crossed = reads[reads.length - READ + 1];
    blocks[0] = cells.blockAt(there);
    for (let set = crossed; set !== 0; set = (set - 1) & crossed)
      blocks[set] = cells.blockAt(cornerOf(point, set));
    for (let j = 0; j < reads.length; j += READ) {
      const at = bit + reads[j];
      const block = blocks[reads[j + 1]];
      const bits = block === NO_BLOCK ? 0 : (words[block + (at >> 5)] >> at) & reads[j + 3];
      const row = reads[j + 3] >> 2;
      counts[reads[j + 2] | row] += (bits & 1) + (bits >> 2);
      counts[reads[j + 2]] += (bits >> 1) & 1;
    }
    // From the last axis down, the sets that have it are added to those that lack it.
    let total = (counts[0] = 0);
    for (let i = axes.length - 1; i >= 0; i--) {
      faces[i] = 0;
      for (let set = 0; set < 1 << i; set++) {
        const count = counts[set + (1 << i)];
        counts[set + (1 << i)] = 0;
        if (isFaces && set > 0) continue;
        faces[i] += count;
        if (set > 0) counts[set] += count;
        else total += count;
      }
    }
    return total;
  };
}
