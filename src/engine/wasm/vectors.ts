/** The values in a kernel that hold 128 bits, as lanes of floats or of integers. */
import {
  body,
  type Code,
  CodeTerm,
  computed,
  I32,
  i32Const,
  memoryOp,
  remembered,
  simd,
  V128,
} from './assembler.js';
import {
  accessAt,
  binary,
  type BitField,
  Int,
  loadWith,
  type Pointer,
  unary,
  Value,
  type ValueKind,
  withOperators,
} from './scalars.js';

const LANES = [0, 1, 2, 3];
const LETTERS = 'xyzwXYZW';
/** Added to a float within 2^22 of 0, this leaves the nearest whole number in its low bits. */
const ROUNDER = 1.5 * 2 ** 23;
const ROUNDER_BITS = 0x4b400000;

/** Picks 16 bytes, by their numbers, from two vectors laid end to end. */
const shuffle = (bytes: readonly number[]): Code => [simd(0x0d), bytes];
const shuffleOf = remembered((letters: string) => {
  const lanes = [...letters].map((letter) => LETTERS.indexOf(letter));
  if (lanes.length !== 4 || lanes.includes(-1)) throw new Error(`${letters} is no swizzle`);
  return shuffle(lanes.flatMap((lane) => LANES.map((byte) => 4 * lane + byte)));
});

/**
 * Gives a maker of constants, whose lanes `listOf` lays out. V8 takes five instructions to build a vector
 * and one to load it, so a constant is loaded where it can be.
 */
function constants<T extends Vector>(
  kind: new (term: CodeTerm) => T,
  listOf: (lanes: number[]) => ArrayBufferView,
): (...lanes: number[]) => T {
  const termOf = (lanes: number[]): CodeTerm => {
    const bytes = new Uint8Array(listOf(lanes).buffer);
    return new CodeTerm('place', V128, () => {
      const address = body().addressOf?.(bytes);
      return address === undefined
        ? [simd(0x0c), ...bytes]
        : [i32Const(0), memoryOp(simd(0), address)];
    });
  };
  const repeated = remembered((lane: number) => termOf([lane]));
  // A map cannot tell -0 from 0.
  return (...lanes) =>
    new kind(lanes.length === 1 && !Object.is(lanes[0], -0) ? repeated(lanes[0]) : termOf(lanes));
}

/** One number fills every lane, and lanes that are left out of a longer list are 0. */
export const filling = (lanes: ArrayLike<number>, length = 4): number[] =>
  Array.from({ length }, (_, i) => lanes[lanes.length === 1 ? 0 : i] ?? 0);

/** These work on bits, so that `x.and(test)` is x where the test holds and 0 elsewhere. */
type Bitwise = <T extends Value>(this: T, ...others: (Value | number)[]) => T;

abstract class Vector extends withOperators(Value, {
  not: unary(0x4d),
  and: binary(0x4e) as Bitwise,
  andNot: binary(0x4f) as Bitwise,
  or: binary(0x50) as Bitwise,
  xor: binary(0x51) as Bitwise,
}) {
  static readonly type = V128;
  static readonly access = [simd(0x00), simd(0x0b)] as const;
  /** The vector and the lane that this one repeats, if it came from `x`, `y`, `z` or `w`. */
  private source?: readonly [Vector, number];

  /** One lane's worth of memory, in every lane. */
  static loadSplat<T extends Vector>(this: ValueKind<T>, address: Pointer, offset = 0): T {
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
  /** Whether any bit is set. */
  any(): Int {
    return this.to(Int, simd(0x53));
  }
}

/** How much later than the opcodes for one size of lane come those for the next. */
const APART = 0x20;
const TESTS_APART = 10;

/** Lanes of signed integers. A comparison gives a test: all ones, which is -1, in each lane where it holds. */
abstract class Integers extends withOperators(Vector, {
  add: binary(0x6e, APART),
  sub: binary(0x71, APART),
  /** Bytes cannot be multiplied. */
  mul: binary(0x75, APART),
  min: binary(0x76, APART),
  max: binary(0x78, APART),
  eq: binary(0x23, TESTS_APART),
  lt: binary(0x25, TESTS_APART),
  gt: binary(0x27, TESTS_APART),
}) {
  /** An integer, in every lane. */
  static splat<T extends Integers>(this: ValueKind<T>, value: Int): T {
    return new this(computed(V128, simd(0x0f + this.size), [value.term]));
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
  private sized(opcode: number): Code {
    return simd(opcode + APART * this.kind.size);
  }
}

/** Sixteen 8-bit integers. */
export class Bytes extends Integers {
  static readonly size = 0;
  static readonly of = constants(this, (lanes) => Int8Array.from(filling(lanes, 16)));

  /** The lanes of four vectors, each held within 0 and 255. */
  static pack(a: Ints, b: Ints, c: Ints, d: Ints): Bytes {
    return new Bytes(computed(V128, simd(0x66), [a.narrow(b).term, c.narrow(d).term]));
  }
  /** The first eight, as unsigned numbers. */
  widen(): Shorts {
    return this.to(Shorts, simd(0x89));
  }
}

/** Eight 16-bit integers. */
export class Shorts extends Integers {
  static readonly size = 1;
  static readonly of = constants(this, (lanes) => Int16Array.from(filling(lanes, 8)));

  /** Its lanes and then the other's, each held within a signed byte. */
  narrow(other: Shorts): Bytes {
    return this.to(Bytes, simd(0x65), other);
  }
  /** The first four, as unsigned numbers. */
  widen(): Ints {
    return this.to(Ints, simd(0xa9));
  }
  /** Multiplies lane by lane, and adds each two products. */
  dotPairs(other: Shorts): Ints {
    return this.to(Ints, simd(0xba), other);
  }
}

/** Four 32-bit integers. */
export class Ints extends Integers {
  static readonly size = 2;
  static readonly of = constants(this, (lanes) => Int32Array.from(filling(lanes)));

  lane(lane = 0): Int {
    return new Int(computed(I32, [simd(0x1b), lane], [this.term]));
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
  static readonly of = constants(this, (lanes) => BigInt64Array.from(filling(lanes, 2), BigInt));
}

/** Four floats. */
export class Floats extends withOperators(Vector, {
  add: binary(0xe4),
  sub: binary(0xe5),
  mul: binary(0xe6),
  div: binary(0xe7),
  /** Where either operand is NaN, this and `max` give the first. */
  min: binary(0xea),
  max: binary(0xeb),
  abs: unary(0xe0),
  neg: unary(0xe1),
  sqrt: unary(0xe3),
  floor: unary(0x68),
}) {
  static readonly size = 2;
  static readonly of = constants(this, (lanes) => Float32Array.from(filling(lanes)));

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

  /** NaN gives `low`. */
  clamp(low: this | number, high: this | number): this {
    return this.like(high).min(this.like(low).max(this));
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
