/** The loops that touch every pixel, as WebAssembly: they run five times faster than in JavaScript. */
import { range } from '../../engine/shape.js';
import {
  advance,
  assemble,
  assign,
  type Code,
  type Declare,
  doWhile,
  type Func,
  I32,
  i32,
  type Local,
  V128,
  v128,
} from '../../engine/wasm/assembler.js';

/** Address 0 holds a word for each palette index: its colour, in whatever form a kernel wants. */
export const TABLE_BYTES = 1024;
/** A sprite's byte is a face number, or this where it is transparent. */
export const CLEAR = 0x80;

/** For a surface `width` pixels wide that is averaged down by `smoothing`. */
export function pixelKernels(width: number, smoothing: number): WebAssembly.Module {
  return assemble({ stamp: stamp(width), rgb: rgb(width, smoothing), yuv: yuv(width, smoothing) });
}

/** A queued stamp is three words: its place in the frame, its sprite's address and the ink. */
export const STAMP_WORDS = 3;
/** Three words come before a sprite's pixels: from a place to its first pixel, the bytes in a row, and in all. */
export const SPRITE_HEADER = 16;

/** (queue, end of queue) */
function stamp(width: number): Func {
  return {
    params: [I32, I32],
    write([next, last], declare) {
      const [row, sprite, end, rowBytes] = range(4).map(() => declare(I32));
      const [target, rowEnd, inks, faces] = [I32, I32, V128, V128].map(declare);
      const clear = v128.lessBytes(faces, v128.filled(0));
      const sixteen = [
        assign(faces, v128.load(sprite, SPRITE_HEADER)),
        v128.store(target, 0, v128.blend(v128.load(target, 0), v128.addBytes(faces, inks), clear)),
        [advance(sprite, 16), advance(target, 16)],
      ];
      const line = [
        [assign(target, row), assign(rowEnd, i32.add(sprite, rowBytes))],
        [doWhile(sixteen, i32.ne(sprite, rowEnd)), advance(row, width)],
      ];
      const one = [
        assign(sprite, i32.load(next, 4)),
        assign(row, i32.add(i32.load(next, 0), i32.load(sprite, 0))),
        [assign(rowBytes, i32.load(sprite, 4)), assign(end, i32.add(sprite, i32.load(sprite, 8)))],
        [assign(inks, v128.splatByte(i32.load(next, 8))), doWhile(line, i32.ne(sprite, end))],
        advance(next, 4 * STAMP_WORDS),
      ];
      return doWhile(one, i32.ne(next, last));
    },
  };
}

/** The mean of the table's entries for a square of pixels, each of three bytes by itself. */
function colourAt(
  source: Local,
  offset: number,
  width: number,
  smoothing: number,
  declare: Declare,
): Code {
  const entry = (at: number): Code =>
    i32.load(i32.mul(i32.loadByte(source, offset + at), i32.of(4)), 0);
  if (smoothing === 1) return entry(0);
  // The first and third bytes are summed side by side in one word, and the second in another.
  const [outer, inner, colour] = [I32, I32, I32].map(declare);
  const part = (value: Code, mask: number): Code => i32.and(value, i32.of(mask));
  const sums = range(smoothing ** 2).map((i) => [
    assign(colour, entry(Math.floor(i / smoothing) * width + (i % smoothing))),
    assign(outer, i32.add(i === 0 ? i32.of(0) : outer, part(colour, 0xff00ff))),
    assign(inner, i32.add(i === 0 ? i32.of(0) : inner, part(colour, 0xff00))),
  ]);
  // A rounded division, in 16-bit fixed point, that leaves its result in the third byte.
  const mean = (total: Code): Code =>
    part(
      i32.add(i32.mul(total, i32.of(Math.round(65536 / smoothing ** 2))), i32.of(32768)),
      0xff0000,
    );
  const down = (value: Code, by: number): Code => i32.shiftRight(value, i32.of(by));
  return [
    sums,
    i32.add(
      i32.add(down(mean(part(outer, 0xffff)), 16), down(mean(down(inner, 8)), 8)),
      mean(down(outer, 16)),
    ),
  ];
}

/**
 * Writes a row of three-byte colours as overlapping words, four at a time, so it may run a little
 * past its end. (source, target, end of target)
 */
function rgb(width: number, smoothing: number): Func {
  return {
    params: [I32, I32, I32],
    write([source, target, end], declare) {
      const four = range(4).map((i) =>
        i32.store(target, 3 * i, colourAt(source, i * smoothing, width, smoothing, declare)),
      );
      return doWhile(
        [four, advance(source, 4 * smoothing), advance(target, 12)],
        i32.atLeast(end, target),
      );
    },
  };
}

/**
 * Writes two rows of luma and a row of each chroma, from a table whose bytes are U, Y and V.
 * (upper source, lower source, upper luma, lower luma, U, V, end of U)
 */
function yuv(width: number, smoothing: number): Func {
  return {
    params: new Array<number>(7).fill(I32),
    write([upper, lower, upperLuma, lowerLuma, u, v, end], declare) {
      const [colour, chroma] = [I32, I32].map(declare);
      const square = range(4).map((i) => [
        assign(
          colour,
          colourAt(i < 2 ? upper : lower, (i % 2) * smoothing, width, smoothing, declare),
        ),
        i32.storeByte(i < 2 ? upperLuma : lowerLuma, i % 2, i32.shiftRight(colour, i32.of(8))),
        assign(
          chroma,
          i32.add(i === 0 ? i32.of(0x020002) : chroma, i32.and(colour, i32.of(0xff00ff))),
        ),
      ]);
      const body = [
        square,
        i32.storeByte(u, 0, i32.shiftRight(chroma, i32.of(2))),
        i32.storeByte(v, 0, i32.shiftRight(chroma, i32.of(18))),
        [upper, lower].map((pointer) => advance(pointer, 2 * smoothing)),
        [advance(upperLuma, 2), advance(lowerLuma, 2), advance(u, 1), advance(v, 1)],
      ];
      return doWhile(body, i32.ne(u, end));
    },
  };
}
