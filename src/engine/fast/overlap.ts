import {
  advance,
  assign,
  type Code,
  doWhile,
  F64,
  f64,
  type Func,
  I32,
  i32,
  I64,
  i64,
} from '../wasm/assembler.js';

/** Counts the bits that are set in both of two stretches of memory, so many bytes at a time. (a, b, end of a) */
export const overlapBy = (bytes: 4 | 16): Func => ({
  params: [I32, I32, I32],
  result: F64,
  write([a, b, end], declare) {
    const total = declare(I64);
    const load = bytes === 4 ? i64.loadWord : i64.load;
    const both = (at: number): Code => i64.popcount(i64.and(load(a, at), load(b, at)));
    const tally = assign(total, i64.add(total, bytes === 4 ? both(0) : i64.add(both(0), both(8))));
    const turn = [tally, advance(a, bytes), advance(b, bytes)];
    return [doWhile(turn, i32.ne(a, end)), f64.convert(total)];
  },
});
