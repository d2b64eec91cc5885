/**
 * Draws shapes on a canvas, and skips most of those that are hidden. They are sorted, nearest first,
 * and each tile of 4 by 4 pixels keeps its farthest depth: a shape that is behind that in all of its tiles is hidden.
 */
import { range } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  LANE_NUMBERS,
  Shorts,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { inBatches } from '../shapes/placer.js';
import { type DepthCanvas, TILE_SIDE } from './depth-canvas.js';
import type { Drawable } from './solid.js';

/** Shapes are sorted by their bin, a square of 2^BIN_BITS tiles a side, which stays in the cache, and then into levels of depth. */
const BIN_BITS = 4;
const LEVELS = 64;
/** A listed shape has its first and last tiles each way, as four 16-bit integers; its nearest depth; and its index. */
const ENTRY = { tiles: 0, nearest: 8, index: 12, bytes: 16 };

/** Turns the size of each bucket into where it starts, and gives where the last ends. */
function layOut(buckets: Int32Array, end: number): number {
  for (let i = 0; i < buckets.length; i++) buckets[i] = (end += buckets[i]) - buckets[i];
  return end;
}

export class Culler {
  private readonly columns: number;
  /** The address of a word for each bin and level: its bytes of entries, and later where its next entry goes. */
  private readonly buckets: number;
  private readonly bucketCount: number;
  /** The addresses of the list, of its end so far, and of its sorted copy. */
  private readonly lists;
  private readonly compiled;

  constructor(
    private readonly space: Workspace,
    private readonly canvas: DepthCanvas,
    private readonly drawable: Drawable,
  ) {
    this.columns = Math.ceil(canvas.width / TILE_SIDE);
    const rows = Math.ceil(canvas.height / TILE_SIDE);
    this.bucketCount = LEVELS * ((rows >> BIN_BITS) + 1) * ((this.columns >> BIN_BITS) + 1);
    this.buckets = space.reserve(4 * this.bucketCount);
    this.lists = space.table({ end: Int });
    const { list, sort, drain, refreshRow } = this;
    const place = kernel([Int, Int], (from, to) =>
      each(from, to, 1, (i) => drawable.place?.(canvas, i)),
    );
    this.compiled = space.compile({ place, list, sort, drain, refreshRow });
  }

  /** It is given how many points and shapes there are. */
  draw([points, shapes]: readonly number[]): void {
    const { space, compiled } = this;
    space.briefly(() => {
      const [listed, sorted] = range(2).map(() => space.reserve(ENTRY.bytes * shapes));
      const buckets = space.words
        .subarray(this.buckets / 4, this.buckets / 4 + this.bucketCount)
        .fill(0);
      this.lists.set({ end: listed });
      inBatches(points, compiled.place);
      inBatches(shapes, compiled.list);
      const count = (layOut(buckets, sorted) - sorted) / ENTRY.bytes;
      inBatches(count, (from, to) => compiled.sort(listed + 16 * from, listed + 16 * to));
      inBatches(count, (from, to) => compiled.drain(sorted + 16 * from, sorted + 16 * to));
    });
  }

  /** Learns what is on the canvas already, if no culler drew that. */
  survey(): void {
    forEachRow(Math.floor(this.canvas.height / TILE_SIDE), this.compiled.refreshRow);
  }

  private readonly refreshRow = kernel([Int], (row) =>
    each(0, this.columns, 1, (column) => this.refresh(column, row)),
  );

  /** The offset of an entry's bucket. */
  private bucketOf(entry: Ints): Int {
    const { reach } = this.canvas.camera.row();
    const nearness = entry.as(Floats).z.div(reach);
    const level = nearness.mul(-LEVELS / 2.5).add(LEVELS / 2);
    const [column, row] = [0, 16].map((low) =>
      entry.lane(0).field([low + BIN_BITS, 16 - BIN_BITS]),
    );
    const bin = row.mul((this.columns >> BIN_BITS) + 1).add(column);
    const within = level.clamp(0, LEVELS - 1).round();
    return bin.mul(LEVELS).add(within.lane()).mul(4);
  }

  /** Lists the shapes that face the eye and cover a pixel, with no branch. */
  private readonly list = kernel([Int, Int], (from, to) => {
    const end = variable(this.lists.row().end);
    each(from, to, 1, (index) => {
      const { low, high, isShown } = this.drawable.outlineOf(this.canvas, index);
      const pixels = this.canvas.pixelsBetween(low, high).round();
      const isListed = pixels.lt(pixels.swizzle('zwxy')).and(isShown).bitmask().eq(0b11);
      const tiles = pixels.sub(Ints.of(0, 0, 1, 1)).shr(Math.log2(TILE_SIDE));
      const packed = tiles.narrow(tiles).as(Ints);
      const entry = Ints.join(packed, packed, high.as(Ints), Ints.splat(index));
      entry.store(end);
      const bytes = isListed.mul(ENTRY.bytes);
      Int.at(isListed.select(this.bucketOf(entry), 0), this.buckets).advance(bytes);
      end.advance(bytes);
    });
    this.lists.row().end.set(end);
  });

  private readonly sort = kernel([Int, Int], (from, to) =>
    each(from, to, ENTRY.bytes, (at) => {
      const entry = Ints.load(at);
      const next = Int.at(this.bucketOf(entry), this.buckets);
      entry.store(next);
      next.advance(ENTRY.bytes);
    }),
  );

  private readonly drain = kernel([Int, Int], (from, to) =>
    each(from, to, ENTRY.bytes, (at) => {
      const tiles = Shorts.load(at, ENTRY.tiles).widen();
      const [left, top, right, bottom] = range(4).map((lane) => tiles.lane(lane));
      const nearest = Floats.loadSplat(at, ENTRY.nearest);
      // The first and the last tiles, each way, in which it may show.
      const ends = [right.add(1), bottom, Int.of(-1), top].map((end) => variable(end));
      const [firstColumn, firstRow, lastColumn, lastRow] = ends;
      // Most shapes lie within one step of these loops, whose ends are then guessed rightly.
      each(top, bottom.add(1), 4, (row) =>
        each(left, right.add(1), 4, (column) => {
          const isPast = Ints.splat(column).add(LANE_NUMBERS).gt(tiles.z);
          const [a, b, c, d] = range(4).map((i) => {
            const at = row.add(i).min(bottom).mul(this.columns).add(column).mul(4);
            return nearest.gt(Floats.load(at, this.canvas.tiles)).andNot(isPast);
          });
          const columns = a.or(b, c, d).bitmask();
          when(columns, () => {
            const all = a.narrow(b).narrow(c.narrow(d)).bitmask();
            const highest = (bits: Int): Int => Int.of(31).sub(bits.leadingZeros());
            firstColumn.set(firstColumn.min(column.add(columns.trailingZeros())));
            lastColumn.set(lastColumn.max(column.add(highest(columns))));
            firstRow.set(firstRow.min(row.add(all.trailingZeros().shr(2))));
            lastRow.set(row.add(highest(all).shr(2)).min(bottom));
          });
        }),
      );
      when(lastColumn.ge(0), () => {
        const [x, y, z, w] = ends.map((end) => Floats.splat(end));
        this.canvas.narrowTo(
          Floats.join(x, y, z, w)
            .add(Floats.of(0, 0, 1, 1))
            .mul(TILE_SIDE),
        );
        this.drawable.draw(this.canvas, Int.load(at, ENTRY.index));
        if (!this.drawable.isOpaque) return;
        each(firstRow, lastRow.add(1), 1, (row) =>
          each(firstColumn, lastColumn.add(1), 1, (x) => this.refresh(x, row)),
        );
      });
    }),
  );

  private refresh(column: Int, row: Int): void {
    const { width, depths } = this.canvas;
    const corner = row.mul(width).add(column).mul(TILE_SIDE, 16);
    const leastOf = ([first, ...others]: Floats[]): Floats => first.min(...others);
    const rows = range(TILE_SIDE).map((y) =>
      leastOf(range(TILE_SIDE).map((x) => Floats.load(corner, depths + 16 * (y * width + x)))),
    );
    const four = leastOf(rows);
    const two = four.min(four.swizzle('zwxy'));
    two.min(two.y).storeLow(4, row.mul(this.columns).add(column).mul(4), this.canvas.tiles);
  }
}
