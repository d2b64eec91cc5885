/** What every value in a kernel can do, and the values that hold one number. */
import { type Code, F64, f64, I32, i32, I64, i64, type Local, memoryOp } from './assembler.js';
import { body, computed, effect, remembered, setLocal, CodeTerm } from './body.js';

/** One of the classes of values. It stands for its type among a kernel's parameters and a table's fields. */
export interface ValueKind<T extends Value = Value> {
  new (term: CodeTerm): T;
  readonly type: number;
  /** The opcodes that load and store one. */
  readonly access: readonly [load: Code, store: Code];
  of(value: number): T;
}

/** An address in bytes. A number that comes after one is a fixed offset from it, which costs nothing. */
export type Pointer = Int | number;

/** The operand and the instruction of a load or a store. */
export function accessAt(opcode: Code, address: Pointer, offset: number): [CodeTerm, Code] {
  // WebAssembly has no negative offsets.
  if (offset < 0) return accessAt(opcode, Int.of(address).add(offset), 0);
  return [Int.of(address).term, memoryOp(opcode)([], offset)];
}

export function loadWith<T extends Value>(
  kind: ValueKind<T>,
  opcode: Code,
  address: Pointer,
  offset: number,
): T {
  const [base, operation] = accessAt(opcode, address, offset);
  return new kind(computed(kind.type, operation, [base]));
}

export abstract class Value {
  /** Where it lies, if it is a place in memory. */
  protected home?: readonly [Pointer, number];

  constructor(readonly term: CodeTerm) {}

  static load<T extends Value>(this: ValueKind<T>, address: Pointer, offset = 0): T {
    return loadWith(this, this.access[0], address, offset);
  }

  /** A place in memory, which is read afresh wherever it is used, and can be `set`. */
  static at<T extends Value>(this: ValueKind<T>, address: Pointer, offset = 0): T {
    const [base, operation] = accessAt(this.access[0], address, offset);
    const place = new this(new CodeTerm('place', this.type, operation, [base]));
    place.home = [address, offset];
    return place;
  }

  get kind(): ValueKind<this> {
    return this.constructor as ValueKind<this>;
  }

  /** What a variable or a place holds now. */
  read(): this {
    return this.to(this.kind, []);
  }

  store(address: Pointer, offset = 0): void {
    this.storeWith(this.kind.access[1], address, offset);
  }

  /** Changes a `variable`, a parameter or a place in memory. */
  set(value: this | number): void {
    if (this.home) return this.like(value).store(...this.home);
    if (this.term.role !== 'variable') throw new Error('only a variable can be set');
    effect(setLocal(this.term.operation as Local), [this.like(value).term]);
  }

  protected like(value: this | number): this {
    return typeof value === 'number' ? this.kind.of(value) : value;
  }

  protected storeWith(opcode: Code, address: Pointer, offset: number, lane: Code = []): void {
    const [base, operation] = accessAt(opcode, address, offset);
    effect([operation, lane], [base, this.term]);
  }

  /** Applies an instruction to this, and to the other operand if there is one. */
  protected to<T extends Value>(kind: ValueKind<T>, opcode: Code, other?: Value): T {
    return new kind(computed(kind.type, opcode, other ? [this.term, other.term] : [this.term]));
  }

  /** Applies a binary instruction from left to right. */
  protected fold(opcode: Code, others: readonly (this | number)[]): this {
    const { kind } = this;
    let { term } = this;
    for (let i = 0; i < others.length; i++)
      term = computed(kind.type, opcode, [term, this.like(others[i]).term]);
    return new kind(term);
  }
}

/** A new variable, which can be `set`. A number starts an `Int`. */
export function variable(first: number): Int;
export function variable<T extends Value>(first: T): T;
export function variable(first: Value | number): Value {
  const { kind } = typeof first === 'number' ? Int.of(first) : first;
  const local = new kind(new CodeTerm('variable', kind.type, body().declare(kind.type)));
  local.set(first);
  return local;
}

/** Some bits of a word: the number of the lowest, and how many there are. */
export type BitField = readonly [low: number, bits: number];

/** The opcodes for 32 bits. Those of a 64-bit integer come `shift` later, or `testShift` for a comparison. */
const OP = { clz: 0x67, ctz: 0x68, popcount: 0x69, add: 0x6a, sub: 0x6b, mul: 0x6c, div: 0x6e };
const BIT = { and: 0x71, or: 0x72, xor: 0x73, shl: 0x74, shr: 0x76, rotate: 0x77 };
const TEST = {
  zero: 0x45,
  eq: 0x46,
  ne: 0x47,
  lt: 0x48,
  below: 0x49,
  gt: 0x4a,
  le: 0x4c,
  ge: 0x4e,
};

/** With several operands, an operator is applied from left to right. A comparison gives 1 or 0. */
abstract class Integer extends Value {
  protected abstract readonly shift: number;
  protected abstract readonly testShift: number;

  add(...others: (this | number)[]): this {
    return this.fold(OP.add + this.shift, others);
  }
  sub(...others: (this | number)[]): this {
    return this.fold(OP.sub + this.shift, others);
  }
  mul(...others: (this | number)[]): this {
    return this.fold(OP.mul + this.shift, others);
  }
  /** It takes its operands as unsigned. */
  div(by: this | number): this {
    return this.fold(OP.div + this.shift, [by]);
  }
  and(...others: (this | number)[]): this {
    return this.fold(BIT.and + this.shift, others);
  }
  or(...others: (this | number)[]): this {
    return this.fold(BIT.or + this.shift, others);
  }
  xor(...others: (this | number)[]): this {
    return this.fold(BIT.xor + this.shift, others);
  }
  shl(by: this | number): this {
    return this.fold(BIT.shl + this.shift, [by]);
  }
  /** Zeros come in at the top. */
  shr(by: this | number): this {
    return this.fold(BIT.shr + this.shift, [by]);
  }
  rotateLeft(by: this | number): this {
    return this.fold(BIT.rotate + this.shift, [by]);
  }
  field([low, bits]: BitField): this {
    return (low ? this.shr(low) : this).and(2 ** bits - 1);
  }
  popcount(): this {
    return this.to(this.kind, OP.popcount + this.shift);
  }
  leadingZeros(): this {
    return this.to(this.kind, OP.clz + this.shift);
  }
  trailingZeros(): this {
    return this.to(this.kind, OP.ctz + this.shift);
  }
  /** Whether it is zero. */
  not(): Int {
    return this.to(Int, TEST.zero + this.testShift);
  }
  eq(other: this | number): Int {
    return this.test(TEST.eq, other);
  }
  ne(other: this | number): Int {
    return this.test(TEST.ne, other);
  }
  lt(other: this | number): Int {
    return this.test(TEST.lt, other);
  }
  le(other: this | number): Int {
    return this.test(TEST.le, other);
  }
  gt(other: this | number): Int {
    return this.test(TEST.gt, other);
  }
  ge(other: this | number): Int {
    return this.test(TEST.ge, other);
  }
  /** Less, as unsigned numbers. Addresses are compared so. */
  below(other: this | number): Int {
    return this.test(TEST.below, other);
  }
  /** Moves a variable on. */
  advance(by: this | number): void {
    if (by !== 0) this.set(this.add(by));
  }

  private test(opcode: number, other: this | number): Int {
    return this.to(Int, opcode + this.testShift, this.like(other));
  }
}

/** A 32-bit integer, an address, or a test that holds unless it is 0. */
export class Int extends Integer {
  static readonly type = I32;
  static readonly access = [0x28, 0x36] as const;
  protected readonly shift = 0;
  protected readonly testShift = 0;

  static of(value: Int | number): Int {
    return typeof value === 'number' ? intOf(value) : value;
  }
  static loadByte(address: Pointer, offset = 0): Int {
    return loadWith(Int, 0x2d, address, offset);
  }
  storeByte(address: Pointer, offset = 0): void {
    this.storeWith(0x3a, address, offset);
  }
  /** `yes` if this test holds, and otherwise `no`, with no branch. */
  select(yes: Int | number, no: Int | number): Int;
  select<T extends Value>(yes: T, no: T): T;
  select(yes: Value | number, no: Value | number): Value {
    const [a, b] = [yes, no].map((each) => (typeof each === 'number' ? Int.of(each) : each));
    return new a.kind(computed(a.kind.type, 0x1b, [a.term, b.term, this.term]));
  }
  min(other: Int | number): Int {
    return this.lt(other as this).select(this as Int, other);
  }
  max(other: Int | number): Int {
    return this.gt(other as this).select(this as Int, other);
  }
  toDouble(): Double {
    return this.to(Double, 0xb7);
  }
  /** As an unsigned number. */
  toLong(): Long {
    return this.to(Long, 0xad);
  }
}

const intOf = remembered((value: number) => new Int(new CodeTerm('place', I32, i32.of(value))));

/** A 64-bit integer. */
export class Long extends Integer {
  static readonly type = I64;
  static readonly access = [0x29, 0x37] as const;
  protected readonly shift = 0x12;
  protected readonly testShift = 0x0b;

  static of(value: bigint | number): Long {
    return new Long(new CodeTerm('place', I64, i64.of(BigInt(value))));
  }
  /** The low 32 bits. */
  toInt(): Int {
    return this.to(Int, 0xa7);
  }
  toDouble(): Double {
    return this.to(Double, 0xb9);
  }
}

/** A 64-bit float, which is what JavaScript's numbers are. */
export class Double extends Value {
  static readonly type = F64;
  static readonly access = [0x2b, 0x39] as const;

  static of(value: number): Double {
    return new Double(new CodeTerm('place', F64, f64.of(value)));
  }
  add(...others: (this | number)[]): this {
    return this.fold(0xa0, others);
  }
  mul(...others: (this | number)[]): this {
    return this.fold(0xa2, others);
  }
  sub(...others: (this | number)[]): this {
    return this.fold(0xa1, others);
  }
  div(by: this | number): this {
    return this.fold(0xa3, [by]);
  }
  max(other: this | number): this {
    return this.fold(0xa5, [other]);
  }
  floor(): this {
    return this.to(this.kind, 0x9c);
  }
  /** This and `toLong` round towards 0. */
  toInt(): Int {
    return this.to(Int, [0xfc, 0x02]);
  }
  toLong(): Long {
    return this.to(Long, 0xb0);
  }
  bits(): Long {
    return this.to(Long, 0xbd);
  }
}
