/** The values in a kernel that hold 128 bits, as lanes of floats or of integers. */
import {
  type Code,
  I32,
  i32,
  memoryOp,
  shuffle,
  simd as prefixed,
  V128,
  v128,
} from './assembler.js';
import { body, computed, remembered, CodeTerm } from './body.js';
import {
  accessAt,
  type Pointer,
  type BitField,
  Int,
  type ValueKind,
  loadWith,
  Value,
} from './scalars.js';

const LANES = [0, 1, 2, 3];
const LETTERS = 'xyzwXYZW';
/** Added to a float within 2^22 of 0, this leaves the nearest whole number in its low bits. */
const ROUNDER = 1.5 * 2 ** 23;
const ROUNDER_BITS = 0x4b400000;

const simd = remembered(prefixed);
const shuffleOf = remembered((letters: string) => {
  const lanes = [...letters].map((letter) => LETTERS.indexOf(letter));
  if (lanes.length !== 4 || lanes.includes(-1)) throw new Error(`${letters} is no swizzle`);
  return shuffle(lanes.flatMap((lane) => LANES.map((byte) => 4 * lane + byte)));
});

/**
 * Gives a maker of constants, whose lanes `listOf` lays out. V8 takes five instructions to build a vector
 * and one to load it, so a constant is loaded where it can be.
 */
function constants(listOf: (lanes: number[]) => ArrayBufferView): (lanes: number[]) => CodeTerm {
  const termOf = (lanes: number[]): CodeTerm => {
    const bytes = new Uint8Array(listOf(lanes).buffer);
    return new CodeTerm('place', V128, () => {
      const address = body().addressOf?.(bytes);
      return address === undefined ? v128.of([...bytes]) : memoryOp(simd(0))(i32.of(0), address);
    });
  };
  const repeated = remembered((lane: number) => termOf([lane]));
  // A map cannot tell -0 from 0.
  return (lanes) =>
    lanes.length === 1 && !Object.is(lanes[0], -0) ? repeated(lanes[0]) : termOf(lanes);
}

/** One number fills every lane, and lanes that are left out of a longer list are 0. */
export const filling = (lanes: ArrayLike<number>, length = 4): number[] =>
  Array.from({ length }, (_, i) => lanes[lanes.length === 1 ? 0 : i] ?? 0);

const CONSTANT = {
  bytes: constants((lanes) => Int8Array.from(filling(lanes, 16))),
  shorts: constants((lanes) => Int16Array.from(filling(lanes, 8))),
  ints: constants((lanes) => Int32Array.from(filling(lanes))),
  longs: constants((lanes) => BigInt64Array.from(filling(lanes, 2), BigInt)),
  floats: constants((lanes) => Float32Array.from(filling(lanes))),
};

interface VectorKind<T extends Vector> extends ValueKind<T> {
  /** A lane has 2^size bytes. */
  readonly size: number;
}

abstract class Vector extends Value {
  static readonly type = V128;
  static readonly access = [simd(0x00), simd(0x0b)] as const;
  /** The vector and the lane that this one repeats, if it came from `x`, `y`, `z` or `w`. */
  private source?: readonly [Vector, number];

  /** One lane's worth of memory, in every lane. */
  static loadSplat<T extends Vector>(this: VectorKind<T>, address: Pointer, offset = 0): T {
    return loadWith(this, simd(0x07 + this.size), address, offset);
  }
  /** The first 4 or 8 bytes, with zeros after them. */
  static loadLow<T extends Vector>(
    this: ValueKind<T>,
    bytes: 4 | 8,
    address: Pointer,
    offset = 0,
  ): T {
    return loadWith(this, simd(bytes === 4 ? 0x5c : 0x5d), address, offset);
  }
  /** The words at four addresses. */
  static gather<T extends Vector>(this: ValueKind<T>, addresses: Ints, offset = 0): T {
    let words = loadWith(this, simd(0x5c), addresses.lane(0), offset).term;
    for (const lane of [1, 2, 3]) {
      const [base, operation] = accessAt(simd(0x56), addresses.lane(lane), offset);
      words = computed(V128, [operation, lane], [base, words]);
    }
    return new this(words);
  }
  /** Lane i of the i-th vector, as in `Floats.join(a.x, a.y, b.x, Floats.of(1))`. */
  static join<T extends Vector>(...parts: readonly [T, T, T, T]): T {
    const sources = parts.map((part, lane) => part.source ?? ([part, lane] as const));
    const pick = (lanes: number[]): T => {
      const [a, b = a] = new Set(lanes.map((lane) => sources[lane][0]));
      const picked = lanes.map((lane) => sources[lane][1] + (sources[lane][0] === a ? 0 : 4));
      return a.swizzle(picked.map((lane) => LETTERS[lane]).join(''), b) as T;
    };
    if (new Set(sources.map(([vector]) => vector)).size <= 2) return pick(LANES);
    return pick([0, 1, 0, 1]).swizzle('xyXY', pick([2, 3, 2, 3]));
  }
  /** The first lanes of four vectors, their second lanes, and so on. */
  static transpose<T extends Vector>([a, b, c, d]: readonly T[]): T[] {
    return ['xXyY', 'zZwW'].flatMap((lanes) => {
      const front = a.swizzle(lanes, b);
      const back = c.swizzle(lanes, d);
      return [front.swizzle('xyXY', back), front.swizzle('zwZW', back)];
    });
  }

  /** Each of these gives one 32-bit lane in all four. */
  get x(): this {
    return this.spread(0);
  }
  get y(): this {
    return this.spread(1);
  }
  get z(): this {
    return this.spread(2);
  }
  get w(): this {
    return this.spread(3);
  }
  /** All four, to be given names: `const [sun, sky] = seen.lanes`. */
  get lanes(): this[] {
    return LANES.map((lane) => this.spread(lane));
  }
  spread(lane: number): this {
    if (this.home) {
      const [base, operation] = accessAt(simd(0x09), this.home[0], this.home[1] + 4 * lane);
      return new this.kind(new CodeTerm('place', V128, operation, [base]));
    }
    const spread = this.swizzle(LETTERS[lane].repeat(4));
    if (this.term.role === 'value') spread.source = [this, lane];
    return spread;
  }
  /** Four 32-bit lanes by their letters, as in `'yzwx'`. Capitals are the lanes of the other vector. */
  swizzle(letters: string, other: this = this): this {
    return this.to(this.kind, shuffleOf(letters), other);
  }
  /** Sixteen bytes by their numbers, of this and another vector laid end to end. */
  shuffle(other: Vector, bytes: readonly number[]): this {
    return this.to(this.kind, shuffle(bytes), other);
  }
  /** Sixteen of its bytes by their numbers, with 0 for -1. */
  pickBytes(bytes: readonly number[] | Bytes): this {
    return this.to(this.kind, simd(0x0e), bytes instanceof Bytes ? bytes : Bytes.of(...bytes));
  }
  /** The same bits, as lanes of another kind. */
  as<T extends Vector>(kind: ValueKind<T>): T {
    return new kind(this.term);
  }
  /** Stores its first 4 or 8 bytes. */
  storeLow(bytes: 4 | 8, address: Pointer, offset = 0): void {
    this.storeWith(simd(bytes === 4 ? 0x5a : 0x5b), address, offset, 0);
  }

  /** These work on bits, so that `x.and(test)` is x where the test holds and 0 elsewhere. */
  and(...others: (Vector | number)[]): this {
    return this.fold(simd(0x4e), others as this[]);
  }
  andNot(other: Vector | number): this {
    return this.fold(simd(0x4f), [other as this]);
  }
  or(...others: (Vector | number)[]): this {
    return this.fold(simd(0x50), others as this[]);
  }
  xor(...others: (Vector | number)[]): this {
    return this.fold(simd(0x51), others as this[]);
  }
  not(): this {
    return this.to(this.kind, simd(0x4d));
  }
  /** Whether any bit is set. */
  any(): Int {
    return this.to(Int, simd(0x53));
  }
}

/** Lanes of signed integers. A comparison gives a test: all ones, which is -1, in each lane where it holds. */
abstract class Integers extends Vector {
  /** An integer, in every lane. */
  static splat<T extends Integers>(this: VectorKind<T>, value: Int): T {
    return new this(computed(V128, simd(0x0f + this.size), [value.term]));
  }

  add(...others: (this | number)[]): this {
    return this.fold(this.sized(0x6e), others);
  }
  sub(...others: (this | number)[]): this {
    return this.fold(this.sized(0x71), others);
  }
  /** Bytes cannot be multiplied. */
  mul(...others: (this | number)[]): this {
    return this.fold(this.sized(0x75), others);
  }
  min(...others: (this | number)[]): this {
    return this.fold(this.sized(0x76), others);
  }
  max(...others: (this | number)[]): this {
    return this.fold(this.sized(0x78), others);
  }
  abs(): this {
    return this.to(this.kind, this.sized(0x60));
  }
  shl(by: Int | number): this {
    return this.to(this.kind, this.sized(0x6b), Int.of(by));
  }
  /** Zeros come in at the top. */
  shr(by: Int | number): this {
    return this.to(this.kind, this.sized(0x6d), Int.of(by));
  }
  field([low, bits]: BitField): this {
    return (low ? this.shr(low) : this).and(2 ** bits - 1);
  }
  eq(other: this | number): this {
    return this.fold(this.sized(0x23, 10), [other]);
  }
  lt(other: this | number): this {
    return this.fold(this.sized(0x25, 10), [other]);
  }
  gt(other: this | number): this {
    return this.fold(this.sized(0x27, 10), [other]);
  }
  /** Whether no lane is 0. */
  all(): Int {
    return this.to(Int, this.sized(0x63));
  }
  /** An integer with the top bit of each lane. */
  bitmask(): Int {
    return this.to(Int, this.sized(0x64));
  }
  /** The bits of `yes` where this test holds, and of `no` elsewhere. Two plain numbers are floats. */
  select(yes: number, no: number): Floats;
  select<T extends Vector>(yes: T | number, no: T | number): T;
  select(yes: Vector | number, no: Vector | number): Vector {
    const { kind } = [yes, no].find((each) => typeof each !== 'number') ?? Floats.of(0);
    const terms = [yes, no].map((each) => (typeof each === 'number' ? kind.of(each) : each).term);
    return new kind(computed(V128, simd(0x52), [...terms, this.term]));
  }

  /** The opcode for this size of lane, from that for bytes. */
  private sized(opcode: number, apart = 0x20): Code {
    return simd(opcode + apart * (this.kind as VectorKind<this>).size);
  }
}

/** Sixteen 8-bit integers. */
export class Bytes extends Integers {
  static readonly size = 0;

  static of(...lanes: number[]): Bytes {
    return new Bytes(CONSTANT.bytes(lanes));
  }
  /** The lanes of four vectors, each held within 0 and 255. */
  static pack(a: Ints, b: Ints, c: Ints, d: Ints): Bytes {
    return new Bytes(computed(V128, simd(0x66), [a.narrow(b).term, c.narrow(d).term]));
  }
  popcount(): Bytes {
    return this.to(Bytes, simd(0x62));
  }
  /** The first eight, as unsigned numbers. */
  widen(): Shorts {
    return this.to(Shorts, simd(0x89));
  }
  /** The sum of each two, as unsigned numbers. */
  addPairs(): Shorts {
    return this.to(Shorts, simd(0x7d));
  }
}

/** Eight 16-bit integers. */
export class Shorts extends Integers {
  static readonly size = 1;

  static of(...lanes: number[]): Shorts {
    return new Shorts(CONSTANT.shorts(lanes));
  }
  /** Its lanes and then the other's, each held within a signed byte. */
  narrow(other: Shorts): Bytes {
    return this.to(Bytes, simd(0x65), other);
  }
  /** The first four, as unsigned numbers. */
  widen(): Ints {
    return this.to(Ints, simd(0xa9));
  }
  /** The sum of each two, as unsigned numbers. */
  addPairs(): Ints {
    return this.to(Ints, simd(0x7f));
  }
  /** Multiplies lane by lane, and adds each two products. */
  dotPairs(other: Shorts): Ints {
    return this.to(Ints, simd(0xba), other);
  }
}

/** Four 32-bit integers. */
export class Ints extends Integers {
  static readonly size = 2;

  static of(...lanes: number[]): Ints {
    return new Ints(CONSTANT.ints(lanes));
  }
  lane(lane = 0): Int {
    return new Int(computed(I32, [simd(0x1b), lane], [this.term]));
  }
  popcount(): Ints {
    return this.as(Bytes).popcount().addPairs().addPairs();
  }
  /** Its lanes and then the other's, each held within 16 signed bits. */
  narrow(other: Ints): Shorts {
    return this.to(Shorts, simd(0x85), other);
  }
  toFloats(): Floats {
    return this.to(Floats, simd(0xfa));
  }
}

/** Two 64-bit integers. They have bits, sums and shifts, but no `splat`, `min`, `max` or comparisons. */
export class Longs extends Integers {
  static readonly size = 3;

  static of(...lanes: number[]): Longs {
    return new Longs(CONSTANT.longs(lanes));
  }
}

/** Four floats. With several operands, an operator is applied from left to right. */
export class Floats extends Vector {
  static readonly size = 2;

  static of(...lanes: number[]): Floats {
    return new Floats(CONSTANT.floats(lanes));
  }
  /** An integer, as a float in every lane. */
  static splat(value: Int): Floats {
    return Ints.splat(value).toFloats();
  }
  static sum([first, ...rest]: readonly Floats[]): Floats {
    return first.add(...rest);
  }
  /** The sum of the products of two lists: four dot products at once, where a list holds xs, ys and zs. */
  static dot(a: readonly Floats[], b: readonly (Floats | number)[]): Floats {
    return Floats.sum(a.map((each, i) => each.mul(b[i])));
  }

  add(...others: (this | number)[]): this {
    return this.fold(simd(0xe4), others);
  }
  sub(...others: (this | number)[]): this {
    return this.fold(simd(0xe5), others);
  }
  mul(...others: (this | number)[]): this {
    return this.fold(simd(0xe6), others);
  }
  div(by: this | number): this {
    return this.fold(simd(0xe7), [by]);
  }
  /** Where either operand is NaN, this and `max` give the first. */
  min(...others: (this | number)[]): this {
    return this.fold(simd(0xea), others);
  }
  max(...others: (this | number)[]): this {
    return this.fold(simd(0xeb), others);
  }
  /** NaN gives `low`. */
  clamp(low: this | number, high: this | number): this {
    return this.like(high).min(this.like(low).max(this));
  }
  abs(): this {
    return this.to(this.kind, simd(0xe0));
  }
  neg(): this {
    return this.to(this.kind, simd(0xe1));
  }
  sqrt(): this {
    return this.to(this.kind, simd(0xe3));
  }
  floor(): this {
    return this.to(this.kind, simd(0x68));
  }
  squared(): this {
    return this.mul(this);
  }
  /** 1 - x */
  complement(): this {
    return this.like(1).sub(this);
  }
  /** numerator / x */
  reciprocal(numerator = 1): this {
    return this.like(numerator).div(this);
  }
  /** This at a share of 0, and `to` at a share of 1. */
  mix(to: this | number, share: this | number): this {
    return this.add(this.like(to).sub(this).mul(share));
  }
  /** The coefficients start with the constant term. */
  polynomial(coefficients: readonly (this | number)[]): this {
    return coefficients.map((c) => this.like(c)).reduceRight((sum, c) => sum.mul(this).add(c));
  }
  /** Adds it to the four floats in memory. */
  addTo(address: Pointer, offset = 0): void {
    Floats.load(address, offset).add(this).store(address, offset);
  }
  /** The sum of its lanes, in all four. */
  total(): this {
    const pairs = this.add(this.swizzle('zwxy'));
    return pairs.add(pairs.swizzle('yxwz'));
  }
  eq(other: this | number): Ints {
    return this.to(Ints, simd(0x41), this.like(other));
  }
  lt(other: this | number): Ints {
    return this.to(Ints, simd(0x43), this.like(other));
  }
  gt(other: this | number): Ints {
    return this.like(other).lt(this);
  }
  /** The nearest integers, of floats within 2^22 of 0. */
  round(): Ints {
    return this.add(ROUNDER).as(Ints).sub(ROUNDER_BITS);
  }
}

export const LANE_NUMBERS = Ints.of(...LANES);
