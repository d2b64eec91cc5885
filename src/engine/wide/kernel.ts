/**
 * The loops of a wide step, in which a cell's count is a SIMD lane. They know nothing of the rule or
 * the shape, so they are compiled once.
 */
import { PLANE_KERNELS } from '../fast/planes.js';
import { range } from '../shape.js';
import { keptModule } from '../wasm/assembler.js';
import {
  Bytes,
  compileKernels,
  each,
  Int,
  Ints,
  kernel,
  type Kernels,
  loop,
  Shorts,
  variable,
} from '../wasm/dialect.js';

/** The cells that one pass of a loop handles. Every length is a multiple of it. */
export const GROUP = 32;

/** `bytes` are those of a lane. */
export function wideKernel(bytes: number, shared: boolean): WebAssembly.Module {
  return keptModule(['wide', bytes, shared], () => compileKernels(kernelsFor(bytes), { shared }));
}

function kernelsFor(bytes: number): Kernels {
  // Both kinds of lane have the methods that are used here.
  const Lanes = (bytes === 2 ? Shorts : Ints) as typeof Ints;
  const lanes = 16 / bytes;
  /** The offsets of the vectors of a group. */
  const vectors = range(GROUP / lanes).map((i) => 16 * i);
  /** Repeats the body for each group, until the first of the pointers to counts is at the end. */
  const overGroups = (end: Int, counts: Int[], bits: Int[], body: () => void): void =>
    loop(() => {
      body();
      for (const pointer of counts) pointer.advance(GROUP * bytes);
      for (const pointer of bits) pointer.advance(GROUP / 8);
      return counts[0].ne(end);
    });
  const window = [Int, Int, Int, Int, Int] as const;

  /** Writes `base + entering - leaving`. The base may be the target, a layer back. */
  const slide = kernel(window, (target, end, base, entering, leaving) =>
    overGroups(end, [target, base, entering, leaving], [], () => {
      for (const at of vectors)
        Lanes.load(entering, at)
          .sub(Lanes.load(leaving, at))
          .add(Lanes.load(base, at))
          .store(target, at);
    }),
  );

  /** The same, where the cells that enter and leave are bits. */
  const slideBits = kernel(window, (target, end, base, entering, leaving) => {
    // A lane's worth of bits is copied to every lane, and each lane then picks its own.
    const masks = range((8 * bytes) / lanes).map((i) =>
      variable(Lanes.of(...range(lanes).map((lane) => 1 << (i * lanes + lane)))),
    );
    overGroups(end, [target, base], [entering, leaving], () => {
      for (let word = 0; word < GROUP / 8; word += bytes) {
        const copies = [entering, leaving].map((bits) => Lanes.loadSplat(bits, word));
        masks.forEach((mask, i) => {
          const at = 8 * word * bytes + 16 * i;
          const [gained, lost] = copies.map((copy) => copy.and(mask).eq(mask));
          lost.sub(gained).add(Lanes.load(base, at)).store(target, at);
        });
      }
    });
  });

  /** The same as `slide`, and then adds to each lane all those before it. */
  const accumulate = kernel(window, (target, end, base, entering, leaving) => {
    const carry = variable(Lanes.of(0));
    const movedUp = (sums: Ints, by: number): Ints =>
      Lanes.of(0).shuffle(
        sums,
        range(16).map((i) => 16 - by + i),
      );
    const lastLane = range(16).map((i) => 16 - bytes + (i % bytes));
    overGroups(end, [target, base, entering, leaving], [], () => {
      for (const at of vectors) {
        let sums = Lanes.load(entering, at).sub(Lanes.load(leaving, at)).add(Lanes.load(base, at));
        for (let by = bytes; by < 16; by *= 2) sums = sums.add(movedUp(sums, by));
        sums.add(carry).store(target, at);
        carry.set(carry.add(sums.shuffle(sums, lastLane)));
      }
    });
  });

  /**
   * Sets the bit of each cell whose total is from `low` to `high` and that is
   * alive, if `self` is 1, or dead, if it is 0.
   */
  const judge = kernel([...window, Int, Int], (totals, end, target, cells, self, low, high) => {
    // `low` is moved to the least signed integer, so a total below it wraps round to a large one.
    const least = Int.of(2 ** (8 * bytes - 1));
    const [shift, most] = [least.sub(low), least.add(high).sub(low)].map((x) => Lanes.splat(x));
    const isOutside = (at: number): Ints => Lanes.load(totals, at).add(shift).gt(most);
    const flip = self.sub(1);
    overGroups(end, [totals], [target, cells], () => {
      const outside = vectors
        .filter((at) => at % 32 === 0)
        .map((at) =>
          isOutside(at)
            .narrow(isOutside(at + 16))
            .bitmask()
            .shl(at / bytes),
        )
        .reduce((a, b) => a.or(b));
      outside.xor(-1).and(Int.load(cells).xor(flip)).or(Int.load(target)).store(target);
    });
  });

  /** Repeats each row of a torus before its start and after its end, `stride` bytes at a time, until `halo` bytes are filled. */
  const surround = kernel([...window, Int], (first, end, pitch, length, halo, stride) =>
    each(first, end, pitch, (row) =>
      each(0, halo, stride, (done) => {
        const after = row.add(done);
        const before = row.sub(done, 16);
        Bytes.load(after).store(after.add(length));
        Bytes.load(before.add(length)).store(before);
      }),
    ),
  );
  return { ...PLANE_KERNELS, slide, slideBits, accumulate, judge, surround };
}
