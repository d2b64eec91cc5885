/** Vectors of four 32-bit floats. */
import { v128, type Code, type Local } from './assembler.js';

/** A SIMD opcode of 128 or more takes a second byte. */
const operator =
  (opcode: number) =>
  (...operands: Code[]): Code => [operands, 0xfd, opcode, opcode < 128 ? [] : 1];

export const f32x4 = {
  /** One number fills all four lanes. */
  of: (...lanes: number[]): Code =>
    v128.of([...new Uint8Array(new Float32Array(4).map((_, i) => lanes[i] ?? lanes[0]).buffer)]),
  /** From an integer. */
  splat: (value: Code): Code => operator(0xfa)(operator(0x11)(value)),
  add: operator(0xe4),
  sub: operator(0xe5),
  mul: operator(0xe6),
  div: operator(0xe7),
  min: operator(0xea),
  max: operator(0xeb),
  abs: operator(0xe0),
  sqrt: operator(0xe3),
  floor: operator(0x68),
  less: operator(0x43),
  and: operator(0x4e),
  /** The lanes of a vector in another order. */
  shuffle: (vector: Local, ...lanes: number[]): Code => [
    operator(0x0d)(vector, vector),
    lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  ],
  /** A lane's bits, as an integer. */
  bitsOf: (vector: Code, lane: number): Code => [operator(0x1b)(vector), lane],
};

/** Added to a float from 0 to 2^22, this leaves the nearest whole number in its low bits. */
export const ROUNDER = 1.5 * 2 ** 23;
export const ROUNDER_BITS = 0x4b400000;
