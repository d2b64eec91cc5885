import { F64, I32, I64, advance, assemble, assign, doWhile } from '../wasm/assembler.js';
import {
  f64,
  i32,
  i64,
  instantiate,
  type Code,
  type Exports,
  type Func,
} from '../wasm/assembler.js';

/** The most draws that one call returns: a page of doubles. */
export const MAX_DRAWS = 8192;

const INCREMENT = 0xa0761d6478bd642fn;
const MIX = 0xe7037ed1a0b428dbn;

let generator: { fill: Exports[string]; output: Float64Array } | undefined;

/**
 * Draws number `first`, `first + stride`, ... of wyrand, uniform in [0, 1), seeded as CBQN seeds
 * it, so that a seed gives the same universe as in the original. The state is a counter, so any
 * draw can be had directly. The array is longer than `count`, and the next call overwrites it.
 */
export function draws(seed: number, first: number, stride: number, count: number): Float64Array {
  if (!generator) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const { fill } = instantiate(assemble({ fill: wyrand }), memory);
    generator = { fill, output: new Float64Array(memory.buffer) };
  }
  generator.fill(seed, first, stride, count * 8);
  return generator.output;
}

const wyrand: Func = {
  params: [F64, F64, F64, I32],
  write([seed, first, stride, end], declare) {
    const [state, leap, other, inner, cross] = [I64, I64, I64, I64, I64].map(declare);
    const address = declare(I32);
    const low = (value: Code): Code => i64.and(value, i64.of(0xffffffffn));
    const high = (value: Code): Code => i64.shiftRight(value, i64.of(32n));
    const increments = (count: Code): Code => i64.mul(i64.truncate(count), i64.of(INCREMENT));
    // The upper half of the 128-bit product, by long multiplication in 32-bit digits.
    const upper = i64.add(i64.add(i64.mul(high(state), high(other)), high(inner)), high(cross));
    const top52 = i64.shiftRight(i64.xor(upper, i64.mul(state, other)), i64.of(12n));
    const start = i64.add(i64.rotate(i64.bitsOf(seed), i64.of(32n)), i64.of(INCREMENT));
    const draw = [
      assign(other, i64.xor(state, i64.of(MIX))),
      assign(inner, high(i64.mul(low(state), low(other)))),
      assign(inner, i64.add(inner, i64.mul(high(state), low(other)))),
      assign(cross, i64.add(low(inner), i64.mul(low(state), high(other)))),
      f64.store(address, 0, f64.div(f64.convert(top52), f64.convert(i64.of(1n << 52n)))),
      assign(state, i64.add(state, leap)),
      advance(address, 8),
    ];
    return [
      assign(state, i64.add(start, increments(first))),
      assign(leap, increments(stride)),
      doWhile(draw, i32.ne(address, end)),
    ];
  },
};
