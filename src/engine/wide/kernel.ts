/**
 * The loops of a wide step, in which a cell's count is a SIMD lane. They know nothing of the rule or
 * the shape, so they are compiled once.
 */
import {
  advance,
  assemble,
  assign,
  type Code,
  doWhile,
  type Func,
  I32,
  i32,
  type Local,
  shuffle,
  V128,
  v128,
} from '../wasm/assembler.js';
import { i16x8, i32x4, type Lanes } from '../wasm/lanes.js';
import { overlapBy } from '../fast/overlap.js';
import { filled, range } from '../shape.js';

/** The cells that one turn of a loop handles. Every length is a multiple of it. */
export const GROUP = 32;

interface Spec extends Lanes {
  /** In a lane. */
  readonly bytes: number;
  /** The offsets of the vectors of a group. */
  readonly vectors: readonly number[];
}

const modules = new Map<string, WebAssembly.Module>();

export function wideKernel(bytes: number, isShared: boolean): WebAssembly.Module {
  const name = `${bytes} ${isShared}`;
  const spec = {
    ...(bytes === 2 ? i16x8 : i32x4),
    bytes,
    vectors: range(2 * bytes).map((i) => 16 * i),
  };
  const funcs = {
    slide: slide(spec),
    slideBits: slideBits(spec),
    accumulate: accumulate(spec),
    judge: judge(spec),
    surround,
    overlap: overlapBy(4),
  };
  const module = modules.get(name) ?? assemble(funcs, isShared);
  modules.set(name, module);
  return module;
}

/** Repeats the body for each group, until the first of the pointers to lanes is at the end. */
function overGroups({ bytes }: Spec, end: Local, lanes: Local[], bits: Local[], body: Code): Code {
  const onward = [
    lanes.map((at) => advance(at, GROUP * bytes)),
    bits.map((at) => advance(at, GROUP / 8)),
  ];
  return doWhile([body, onward], i32.ne(lanes[0], end));
}

/** Writes `base + entering - leaving`. The base may be the target, a layer back. (target, end, base, entering, leaving) */
const slide = (spec: Spec): Func => ({
  params: filled(5, I32),
  write([target, end, base, entering, leaving]) {
    const body = spec.vectors.map((at) => {
      const change = spec.sub(v128.load(entering, at), v128.load(leaving, at));
      return v128.store(target, at, spec.add(change, v128.load(base, at)));
    });
    return overGroups(spec, end, [target, base, entering, leaving], [], body);
  },
});

/** The same, where the cells that enter and leave are bits. */
const slideBits = (spec: Spec): Func => ({
  params: filled(5, I32),
  write([target, end, base, entering, leaving], declare) {
    const { bytes } = spec;
    const lanes = 16 / bytes;
    // A lane's worth of bits is copied to every lane, and each lane then picks its own.
    const masks = range((8 * bytes) / lanes).map(() => declare(V128));
    const maskOf = (vector: number): Code =>
      v128.of(
        range(16).map(
          (i) => ((1 << (vector * lanes + Math.floor(i / bytes))) >>> (8 * (i % bytes))) & 255,
        ),
      );
    const copies = [declare(V128), declare(V128)];
    const body = spec.vectors.map((at, i) => {
      const mask = masks[i % masks.length];
      const loads = [entering, leaving].map((bits, j) =>
        assign(copies[j], spec.loadSplat(bits, (i * lanes) / 8)),
      );
      const [gained, lost] = copies.map((copy) => spec.eq([copy, mask, v128.and], mask));
      const value = spec.add(spec.sub(lost, gained), v128.load(base, at));
      return [mask === masks[0] ? loads : [], v128.store(target, at, value)];
    });
    return [
      masks.map((mask, i) => assign(mask, maskOf(i))),
      overGroups(spec, end, [target, base], [entering, leaving], body),
    ];
  },
});

/** The same as `slide`, and then adds to each lane all those before it. */
const accumulate = (spec: Spec): Func => ({
  params: filled(5, I32),
  write([target, end, base, entering, leaving], declare) {
    const [sums, carry] = [V128, V128].map(declare);
    const doublings = [2, 4, 8].filter((by) => by >= spec.bytes);
    const lastLane = shuffle(range(16).map((i) => 16 - spec.bytes + (i % spec.bytes)));
    const body = spec.vectors.map((at) => [
      assign(sums, spec.sub(v128.load(entering, at), v128.load(leaving, at))),
      assign(sums, spec.add(sums, v128.load(base, at))),
      doublings.map((by) =>
        assign(sums, spec.add(sums, [v128.filled(0), sums, v128.window(16 - by)])),
      ),
      v128.store(target, at, spec.add(sums, carry)),
      assign(carry, spec.add(carry, [sums, sums, lastLane])),
    ]);
    return overGroups(spec, end, [target, base, entering, leaving], [], body);
  },
});

/**
 * Writes the bits of `earlier`, and one for each cell whose total is from `low` to `high` and that is
 * alive, if `self` is 1, or dead, if it is 0. (totals, end, target, earlier, cells, self, low, high)
 */
const judge = (spec: Spec): Func => ({
  params: filled(8, I32),
  write([totals, end, target, earlier, cells, self, low, high], declare) {
    const [shift, most] = [V128, V128].map(declare);
    const flip = declare(I32);
    // `low` is moved to the least signed integer, so a total below it wraps round to a large one.
    const least = i32.of(2 ** (8 * spec.bytes - 1));
    const isOutside = (at: number): Code =>
      spec.greater(spec.add(v128.load(totals, at), shift), most);
    const outside = spec.vectors
      .filter((at) => at % 32 === 0)
      .map((at) =>
        i32.shiftLeft(spec.pairBits(isOutside(at), isOutside(at + 16)), i32.of(at / spec.bytes)),
      )
      .reduce((a, b) => i32.or(a, b));
    const chosen = i32.and(i32.xor(outside, i32.of(-1)), i32.xor(i32.load(cells, 0), flip));
    return [
      assign(shift, spec.splat(i32.sub(least, low))),
      assign(most, spec.splat(i32.add(least, i32.sub(high, low)))),
      assign(flip, i32.sub(self, i32.of(1))),
      overGroups(
        spec,
        end,
        [totals],
        [target, earlier, cells],
        i32.store(target, 0, i32.or(i32.load(earlier, 0), chosen)),
      ),
    ];
  },
});

/**
 * Repeats each row of a torus before its start and after its end, `stride` bytes at a time, until
 * `halo` bytes are filled. (first row, end, pitch, length of a row, halo, stride)
 */
const surround: Func = {
  params: filled(6, I32),
  write([row, end, pitch, length, halo, stride], declare) {
    const [done, after, before] = [I32, I32, I32].map(declare);
    const copy = [
      assign(after, i32.add(row, done)),
      v128.store(i32.add(after, length), 0, v128.load(after, 0)),
      assign(before, i32.sub(i32.sub(row, done), i32.of(16))),
      v128.store(before, 0, v128.load(i32.add(before, length), 0)),
      assign(done, i32.add(done, stride)),
    ];
    const turn = [
      assign(done, i32.of(0)),
      doWhile(copy, i32.less(done, halo)),
      assign(row, i32.add(row, pitch)),
    ];
    return doWhile(turn, i32.ne(row, end));
  },
};
