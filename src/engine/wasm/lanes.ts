/** Vectors of integers, in lanes of 16 or 32 bits. */
import { type Code, memoryOp, simd, simdOperator } from './assembler.js';

export interface Lanes {
  readonly loadSplat: (address: Code, offset: number) => Code;
  readonly splat: (value: Code) => Code;
  readonly add: (a: Code, b: Code) => Code;
  readonly sub: (a: Code, b: Code) => Code;
  /** A comparison gives all ones, which is -1, where it holds. */
  readonly eq: (a: Code, b: Code) => Code;
  /** As signed integers. */
  readonly greater: (a: Code, b: Code) => Code;
  /** An integer with the top bit of each lane. */
  readonly bitmask: (vector: Code) => Code;
  /** An integer with a bit for each lane of two comparisons. */
  readonly pairBits: (low: Code, high: Code) => Code;
}

const narrowToBytes = simdOperator(0x65);
const narrowToHalves = simdOperator(0x85);
const bitsOfBytes = simdOperator(0x64);
const bitsOfHalves = simdOperator(0x84);

export const i16x8: Lanes = {
  loadSplat: memoryOp(simd(0x08)),
  splat: simdOperator(0x10),
  add: simdOperator(0x8e),
  sub: simdOperator(0x91),
  eq: simdOperator(0x2d),
  greater: simdOperator(0x31),
  bitmask: bitsOfHalves,
  pairBits: (low, high) => bitsOfBytes(narrowToBytes(low, high)),
};

export const i32x4: Lanes = {
  loadSplat: memoryOp(simd(0x09)),
  splat: simdOperator(0x11),
  add: simdOperator(0xae),
  sub: simdOperator(0xb1),
  eq: simdOperator(0x37),
  greater: simdOperator(0x3b),
  bitmask: simdOperator(0xa4),
  pairBits: (low, high) => bitsOfHalves(narrowToHalves(low, high)),
};
