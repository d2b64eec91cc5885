/** Vectors of four 32-bit floats. */
import { type Code, type Local, shuffle, simdOperator, v128 } from './assembler.js';

const splatInteger = simdOperator(0x11);
const fromIntegers = simdOperator(0xfa);
const extractLane = simdOperator(0x1b);

export const f32x4 = {
  /** One number fills all four lanes. */
  of: (...lanes: number[]): Code =>
    v128.of([...new Uint8Array(new Float32Array(4).map((_, i) => lanes[i] ?? lanes[0]).buffer)]),
  /** From an integer. */
  splat: (value: Code): Code => fromIntegers(splatInteger(value)),
  add: simdOperator(0xe4),
  sub: simdOperator(0xe5),
  mul: simdOperator(0xe6),
  div: simdOperator(0xe7),
  min: simdOperator(0xea),
  max: simdOperator(0xeb),
  abs: simdOperator(0xe0),
  sqrt: simdOperator(0xe3),
  floor: simdOperator(0x68),
  less: simdOperator(0x43),
  and: simdOperator(0x4e),
  /** The lanes of a vector in another order. */
  shuffle: (vector: Local, ...lanes: number[]): Code => [
    [vector, vector],
    shuffle(lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte))),
  ],
  /** A lane's bits, as an integer. */
  bitsOf: (vector: Code, lane: number): Code => [extractLane(vector), lane],
};

/** Added to a float from 0 to 2^22, this leaves the nearest whole number in its low bits. */
export const ROUNDER = 1.5 * 2 ** 23;
export const ROUNDER_BITS = 0x4b400000;
