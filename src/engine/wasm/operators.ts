/** Arithmetic for kernels. Wherever an operand goes, a plain number stands for that constant. */
import {
  choose,
  type Code,
  i32,
  type Local,
  memoryOp,
  shuffle,
  simd,
  simdOperator,
  v128,
} from './assembler.js';
import { f32x4, ROUNDER, ROUNDER_BITS } from './floats.js';
import { i32x4 } from './lanes.js';

export type Expression = readonly Code[];
export type Value = Expression | number;
type Operator = (...operands: Value[]) => Expression;

/**
 * The address of each constant vector, by its four words. V8 takes five instructions to build a vector
 * and one to load it, so a `Workspace` starts with a copy of these.
 */
export const constants = new Map<string, number>();
export const CONSTANT_BYTES = 8192;

function constant(lanes: Float32Array | Int32Array): Expression {
  const id = new Int32Array(lanes.buffer).join();
  if (!constants.has(id)) constants.set(id, 16 * constants.size);
  return load(constants.get(id) as number);
}

/** One number fills all four lanes, and lanes that are left out of a longer list are 0. */
export const fourOf = (lanes: ArrayLike<number>): number[] =>
  [0, 1, 2, 3].map((i) => lanes[lanes.length === 1 ? 0 : i] ?? 0);

/** With more than two operands, an operator is applied from left to right. */
const operatorOn =
  (of: (value: Value) => Expression) =>
  (apply: (...operands: Code[]) => Code): Operator =>
  (...values) => {
    const operands: Code[] = values.map((value) => of(value));
    return [operands.length === 1 ? apply(operands[0]) : operands.reduce((a, b) => apply(a, b))];
  };

const scalarOf = (value: Value): Expression =>
  typeof value === 'number' ? [i32.of(value)] : value;
const scalar = operatorOn(scalarOf);
const reader =
  (read: (address: Code, offset: number) => Code) =>
  (address: Value, offset = 0): Expression => [read(scalarOf(address), offset)];
const writer =
  (write: (address: Code, offset: number, value: Code) => Code) =>
  (address: Value, offset: number, value: Expression): Code =>
    write(scalarOf(address), offset, value);

/** One 32-bit integer. A comparison gives 1 or 0. */
export const int = {
  of: scalarOf,
  load: reader(i32.load),
  store: writer(i32.store),
  add: scalar(i32.add),
  sub: scalar(i32.sub),
  mul: scalar(i32.mul),
  and: scalar(i32.and),
  or: scalar(i32.or),
  xor: scalar(i32.xor),
  shiftLeft: scalar(i32.shiftLeft),
  shiftRight: scalar(i32.shiftRight),
  eq: scalar(i32.eq),
  ne: scalar(i32.ne),
  less: scalar(i32.less),
  popcount: scalar(i32.popcount),
  trailingZeros: scalar(i32.trailingZeros),
  not: (test: Expression): Expression => int.eq(test, 0),
  choose: (test: Expression, yes: Value, no: Value): Expression => [
    choose(test, scalarOf(yes), scalarOf(no)),
  ],
};

/** Vectors, whatever their lanes hold. */
export const load = reader(v128.load);
export const store = writer(v128.store);
/** One word of memory, in all four lanes. */
export const loadSplat = reader(i32x4.loadSplat);
export const loadWord = reader(memoryOp(simd(0x5c)));
export const storeLane = (address: Value, offset: number, from: Expression, lane = 0): Code => [
  writer(memoryOp(simd(0x5a)))(address, offset, from),
  lane,
];
/** The lanes of `yes` where the test holds, and of `no` elsewhere. */
export const blend = (test: Expression, yes: Expression, no: Expression): Expression => [
  v128.blend(yes, no, test),
];
/** Four of the eight lanes of two vectors. */
export const pick = (a: Expression, b: Expression, lanes: readonly number[]): Expression => [
  [a, b],
  shuffle(lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte))),
];
export const reorder = (vector: Local, ...lanes: number[]): Expression =>
  pick(vector, vector, lanes);
/** One lane, in all four. */
export const spread = (vector: Local, lane: number): Expression =>
  reorder(vector, lane, lane, lane, lane);
/** Sixteen of a vector's bytes, by their numbers, with 0 for -1. */
export const pickBytes = (vector: Expression, bytes: readonly number[]): Expression => [
  simdOperator(0x0e)(vector, constant(new Int32Array(Int8Array.from(bytes).buffer))),
];
/** The words at four addresses. */
export const gather = (addresses: Local, offset = 0): Expression =>
  [1, 2, 3].reduce<Expression>(
    (words, lane) => [memoryOp(simd(0x56))(ints.lane(addresses, lane), offset, words), lane],
    loadWord(ints.lane(addresses, 0), offset),
  );

const intsOf = (...lanes: Value[]): Expression =>
  typeof lanes[0] === 'number' ? constant(Int32Array.from(fourOf(lanes as number[]))) : lanes[0];
const whole = operatorOn(intsOf);
const shift =
  (way: number) =>
  (vector: Expression, by: number): Expression => [vector, v128.shift(32, way * by)];
const steps =
  (...opcodes: number[]) =>
  (vector: Expression): Expression => [vector, opcodes.map(simd)];

/** Four 32-bit integers. A comparison gives -1 in each lane where it holds, and 0 elsewhere. */
export const ints = {
  of: intsOf,
  splat: scalar(i32x4.splat),
  lane: (vector: Expression, lane = 0): Expression => [f32x4.bitsOf(vector, lane)],
  add: whole(i32x4.add),
  sub: whole(i32x4.sub),
  mul: whole(simdOperator(0xb5)),
  min: whole(simdOperator(0xb6)),
  max: whole(simdOperator(0xb8)),
  and: whole(f32x4.and),
  or: whole((a, b) => [a, b, v128.or]),
  /** The bits of the first that are not in the second. */
  without: whole((a, b) => [a, b, v128.andNot]),
  abs: whole(simdOperator(0xa0)),
  eq: whole(i32x4.eq),
  greater: whole(i32x4.greater),
  shiftLeft: shift(1),
  shiftRight: shift(-1),
  /** The bits of each byte are counted, and then pairs are added twice. */
  popcount: steps(0x62, 0x7d, 0x7f),
  /** The four lowest bytes, one to a lane. */
  fromBytes: steps(0x89, 0xa9),
  /** The lanes of four vectors as bytes, each held within 0 and 255. */
  toBytes: (a: Expression, b: Expression, c: Expression, d: Expression): Expression => [
    [a, b, simd(0x85)],
    [c, d, simd(0x85)],
    simd(0x66),
  ],
  /** Takes each lane as a pair of 16-bit integers, and gives the sum of their products. */
  dotPairs: whole(simdOperator(0xba)),
  /** These give one integer: whether any bit is set, and a bit for each lane in which a test holds. */
  any: whole(v128.any),
  bitmask: whole(simdOperator(0xa4)),
};

const floatsOf = (...lanes: Value[]): Expression =>
  typeof lanes[0] === 'number' ? constant(Float32Array.from(fourOf(lanes as number[]))) : lanes[0];
const real = operatorOn(floatsOf);

/** Four floats. */
export const floats = {
  of: floatsOf,
  add: real(f32x4.add),
  sub: real(f32x4.sub),
  mul: real(f32x4.mul),
  div: real(f32x4.div),
  min: real(f32x4.min),
  max: real(f32x4.max),
  abs: real(f32x4.abs),
  sqrt: real(f32x4.sqrt),
  floor: real(f32x4.floor),
  less: real(f32x4.less),
  /** NaN gives `low`. */
  clamp: (x: Value, low: Value, high: Value): Expression => floats.min(high, floats.max(low, x)),
  /** It reads `from` twice. */
  mix: (from: Value, to: Value, share: Value): Expression =>
    floats.add(from, floats.mul(floats.sub(to, from), share)),
  /** The coefficients start with the constant term. */
  polynomial: (x: Local, coefficients: readonly Value[]): Expression =>
    floatsOf(coefficients.reduceRight((sum, next) => floats.add(floats.mul(sum, x), next))),
  fromInts: steps(0xfa),
  /** The nearest integers, of floats within 2^22 of 0. */
  toInts: (x: Value): Expression => ints.sub(floats.add(x, ROUNDER), ROUNDER_BITS),
};
