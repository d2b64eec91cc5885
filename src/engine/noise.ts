import {
  advance,
  assemble,
  assign,
  type Code,
  type Declare,
  doWhile,
  type Exports,
  F64,
  f64,
  type Func,
  I32,
  i32,
  I64,
  i64,
  instantiate,
  type Local,
} from './wasm/assembler.js';

/** The most draws that one call returns: a page of doubles. */
export const MAX_DRAWS = 8192;

const INCREMENT = 0xa0761d6478bd642fn;
const MIX = 0xe7037ed1a0b428dbn;
/** A draw is a whole number below this, divided by it. */
const SCALE = 2 ** 52;

let generator: { kernel: Exports; values: Float64Array; bits: Int32Array } | undefined;

function compile(): NonNullable<typeof generator> {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const kernel = instantiate(assemble({ values, bits }), memory);
  return { kernel, values: new Float64Array(memory.buffer), bits: new Int32Array(memory.buffer) };
}

/**
 * Draws number `first`, `first + stride`, ... of wyrand, uniform in [0, 1), seeded as CBQN seeds
 * it, so that a seed gives the same universe as in the original. The state is a counter, so any
 * draw can be had directly. The array is longer than `count`, and the next call overwrites it.
 */
export function draws(seed: number, first: number, stride: number, count: number): Float64Array {
  generator ??= compile();
  generator.kernel.values(seed, first, stride, count);
  return generator.values;
}

/** A bit for each of those draws, set if it is below `limit`. The rest of the last word is zero. */
export function drawsBelow(
  limit: number,
  seed: number,
  first: number,
  stride: number,
  count: number,
): Int32Array {
  generator ??= compile();
  generator.kernel.bits(seed, first, stride, count, Math.ceil(limit * SCALE));
  if (count & 31) generator.bits[count >> 5] &= ~(-1 << count);
  return generator.bits;
}

/**
 * The number that a text seed stands for. The generator does not mix its seed, so near numbers give
 * related noise, and a text is mixed here. What it gives is promised, like any seed's cells.
 */
export function seedOf(text: string): number {
  const mix = (state: bigint, byte: number): bigint => {
    const next = BigInt.asUintN(64, state + BigInt(byte) + INCREMENT);
    const product = next * (next ^ MIX);
    return BigInt.asUintN(64, product ^ (product >> 64n));
  };
  // The zeros give the last bytes as many rounds of mixing as they need.
  const bytes = [...new TextEncoder().encode(text.normalize()), 0, 0];
  return Number(bytes.reduce(mix, 0n) >> 11n);
}

/** Code that goes to the first draw, and code that gives a draw times `SCALE` and goes on. */
function wyrand([seed, first, stride]: Local[], declare: Declare): { start: Code; next: Code } {
  const [state, leap, other, inner, cross] = [I64, I64, I64, I64, I64].map(declare);
  const low = (value: Code): Code => i64.and(value, i64.of(0xffffffffn));
  const high = (value: Code): Code => i64.shiftRight(value, i64.of(32n));
  const increments = (count: Code): Code => i64.mul(i64.truncate(count), i64.of(INCREMENT));
  // The upper half of the 128-bit product, by long multiplication in 32-bit digits.
  const upper = i64.add(i64.add(i64.mul(high(state), high(other)), high(inner)), high(cross));
  const origin = i64.add(i64.rotate(i64.bitsOf(seed), i64.of(32n)), i64.of(INCREMENT));
  return {
    start: [assign(state, i64.add(origin, increments(first))), assign(leap, increments(stride))],
    next: [
      assign(other, i64.xor(state, i64.of(MIX))),
      assign(inner, high(i64.mul(low(state), low(other)))),
      assign(inner, i64.add(inner, i64.mul(high(state), low(other)))),
      assign(cross, i64.add(low(inner), i64.mul(low(state), high(other)))),
      i64.shiftRight(i64.xor(upper, i64.mul(state, other)), i64.of(12n)),
      assign(state, i64.add(state, leap)),
    ],
  };
}

/** (seed, first, stride, count) */
const values: Func = {
  params: [F64, F64, F64, I32],
  write(params, declare) {
    const { start, next } = wyrand(params, declare);
    const i = declare(I32);
    const value = f64.mul(f64.convert(next), f64.of(1 / SCALE));
    const draw = [f64.store(i32.mul(i, i32.of(8)), 0, value), advance(i, 1)];
    return [start, doWhile(draw, i32.ne(i, params[3]))];
  },
};

/** (seed, first, stride, count, limit times `SCALE`) It makes whole bytes. */
const bits: Func = {
  params: [F64, F64, F64, I32, F64],
  write(params, declare) {
    const { start, next } = wyrand(params, declare);
    const [i, byte, limit] = [I32, I32, I64].map(declare);
    // Each draw's bit comes in at the top of the byte, and the byte is stored whether full or not.
    const top = i32.shiftLeft(i64.below(next, limit), i32.of(7));
    const draw = [
      assign(byte, i32.or(i32.shiftRight(byte, i32.of(1)), top)),
      i32.storeByte(i32.shiftRight(i, i32.of(3)), 0, byte),
      advance(i, 1),
    ];
    const end = i32.and(i32.add(params[3], i32.of(7)), i32.of(~7));
    return [start, assign(limit, i64.truncate(params[4])), doWhile(draw, i32.ne(i, end))];
  },
};
