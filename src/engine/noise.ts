/** Random numbers and hashes, which are the same on every machine. */
import {
  compileKernels,
  Double,
  each,
  type Exports,
  instantiate,
  Int,
  kernel,
  Long,
  variable,
} from './wasm/dialect.js';

/** The most draws that one call returns: a page of doubles. */
export const MAX_DRAWS = 8192;

const INCREMENT = 0xa0761d6478bd642fn;
const MIX = 0xe7037ed1a0b428dbn;
/** A draw is a whole number below this, divided by it. */
const SCALE = 2 ** 52;

let generator: { kernel: Exports; values: Float64Array; bits: Int32Array } | undefined;

function compile(): NonNullable<typeof generator> {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const kernel = instantiate(compileKernels({ values, bits }), memory);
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

/** Each call of what this gives makes the next draw, times `SCALE`. */
function wyrand(seed: Double, first: Double, stride: Double): () => Long {
  const increment = Long.of(INCREMENT);
  const state = variable(seed.bits().rotateLeft(32).add(first.toLong().add(1).mul(increment)));
  const leap = stride.toLong().mul(increment);
  const low = (value: Long): Long => value.and(0xffffffff);
  const high = (value: Long): Long => value.shr(32);
  return () => {
    const other = state.xor(Long.of(MIX));
    // The upper half of the 128-bit product, by long multiplication in 32-bit digits.
    const inner = high(low(state).mul(low(other))).add(high(state).mul(low(other)));
    const cross = low(inner).add(low(state).mul(high(other)));
    const upper = high(state).mul(high(other)).add(high(inner), high(cross));
    const draw = upper.xor(state.mul(other)).shr(12);
    state.advance(leap);
    return draw;
  };
}

const values = kernel([Double, Double, Double, Int], (seed, first, stride, count) => {
  const next = wyrand(seed, first, stride);
  each(0, count.mul(8), 8, (at) =>
    next()
      .toDouble()
      .mul(1 / SCALE)
      .store(at),
  );
});

/** It makes whole bytes. */
const bits = kernel([Double, Double, Double, Int, Double], (seed, first, stride, count, limit) => {
  const next = wyrand(seed, first, stride);
  const below = limit.toLong();
  const byte = variable(0);
  // Each draw's bit comes in at the top of the byte, and the byte is stored whether full or not.
  each(0, count.add(7).and(~7), 1, (i) => {
    byte.set(byte.shr(1).or(next().below(below).shl(7)));
    byte.storeByte(i.shr(3));
  });
});

/** A 53-bit hash of lists of 32-bit words. */
export function hashOf(...lists: ArrayLike<number>[]): number {
  let a = 1;
  let b = 2;
  for (const words of lists) {
    for (let i = 0; i < words.length; i++) {
      a = (Math.imul(a ^ (a >>> 15) ^ words[i], 0x2c1b3c6d) + 1) | 0;
      b = Math.imul((b ^ (b >>> 13)) + words[i], 0x297a2d39) ^ a;
    }
  }
  return (a >>> 0) * 2 ** 21 + (b >>> 11);
}
