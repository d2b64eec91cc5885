/** What the memories of all grids have in common, and the kernels that read their bit planes. */
import { range, roundUp } from '../shape.js';
import {
  Bytes,
  Double,
  each,
  Int,
  Ints,
  kernel,
  leave,
  Long,
  variable,
  when,
} from '../wasm/dialect.js';

/** `tally` writes a byte for each bit of a vector, at the start of memory. A byte counts this far. */
export const TALLY_BYTES = 128;
export const MAX_TALLY = 255;
/** Bytes that one turn of a long loop reads. */
const CHUNK = 64;

/** Lays regions of memory end to end, after the tallies. */
export class Regions {
  end = TALLY_BYTES;

  /** Gives the address of a region that has `margin` spare bytes on each side. */
  take(bytes: number, margin = 0): number {
    const start = this.end + margin;
    // Regions start a few cache lines out of step, or power-of-two sizes would all share cache sets.
    this.end += roundUp(bytes + 2 * margin, 64) + 320;
    return start;
  }
}

export const PLANE_KERNELS = {
  /** Counts the bits that are set in both of two stretches of words. */
  overlap: kernel(
    [Int, Int, Int],
    (start, other, end) => {
      const total = variable(Long.of(0));
      const tail = end.sub(end.sub(start).and(CHUNK - 1));
      const apart = other.sub(start);
      each(start, tail, CHUNK, (at) => {
        for (let offset = 0; offset < CHUNK; offset += 8)
          total.advance(
            Long.load(at, offset)
              .and(Long.load(at.add(apart), offset))
              .popcount(),
          );
      });
      each(tail, end, 4, (at) =>
        total.advance(
          Int.load(at)
            .and(Int.load(at.add(apart)))
            .popcount()
            .toLong(),
        ),
      );
      return total.toDouble();
    },
    Double,
  ),

  /** Whether a stretch of vectors is all zeros. */
  isEmpty: kernel(
    [Int, Int],
    (start, end) => {
      each(start, end, 16, (at) => when(Bytes.load(at).any(), () => leave(Int.of(0))));
      return Int.of(1);
    },
    Int,
  ),

  /** Counts each bit over some vectors that lie `stride` apart. Bit j of byte b is counted in byte 16j + b. */
  tally: kernel([Int, Int, Int], (at, stride, count) => {
    const ones = variable(Bytes.of(1));
    const tallies = range(8).map(() => variable(Bytes.of(0)));
    each(0, count, 1, () => {
      // A bit that a shift brings in from the next byte is masked off, and wider lanes shift more quickly.
      const cells = Ints.load(at);
      tallies.forEach((tally, j) => tally.set(tally.add(ones.and(cells.shr(j)))));
      at.advance(stride);
    });
    tallies.forEach((tally, j) => tally.store(16 * j));
  }),
};
