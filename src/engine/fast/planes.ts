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

/** Memory starts with a byte in which to count each of so many bits. A byte counts only so far. */
export const TALLY_BYTES = 4096;
export const MAX_TALLY = 255;
/** Bytes that one turn of a long loop reads. */
const CHUNK = 64;

/** Lays regions of memory end to end, by default after the tallies. */
export class Regions {
  constructor(public end = TALLY_BYTES) {}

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

  /** Adds some bytes of a plane to the tallies. Within a vector, bit j of byte b is counted in byte 16j + b. */
  tally: kernel([Int, Int], (start, bytes) => {
    const ones = variable(Bytes.of(1));
    each(0, bytes, 16, (at) => {
      // A bit that a shift brings in from the next byte is masked off, and wider lanes shift more quickly.
      const cells = Ints.load(start.add(at));
      const tallies = range(8).map((j) => Bytes.at(at.shl(3), 16 * j));
      when(cells.any(), () =>
        tallies.forEach((sum, j) => sum.set(sum.add(ones.and(cells.shr(j))))),
      );
    });
  }),
};
