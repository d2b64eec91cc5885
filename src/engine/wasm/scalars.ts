/** What every value in a kernel can do, and the values that hold one number. */
import {
  body,
  type Code,
  CodeTerm,
  computed,
  effect,
  F64,
  I32,
  i32Const,
  I64,
  i64Const,
  type Local,
  memoryOp,
  remembered,
  setLocal,
  simd,
  V128,
} from './assembler.js';

/** One of the classes of values. It stands for its type among a kernel's parameters and a table's fields. */
export interface ValueKind<T extends Value = Value> {
  new (term: CodeTerm): T;
  readonly type: number;
  /** It counts the sizes that its operators come in, from the smallest. A vector's lanes have 2^size bytes. */
  readonly size: number;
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
  return [Int.of(address).term, memoryOp(opcode, offset)];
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

  /** An operand, as a value of this kind. */
  like(value: this | number): this {
    return typeof value === 'number' ? this.kind.of(value) : value;
  }

  protected storeWith(opcode: Code, address: Pointer, offset: number, lane: Code = []): void {
    const [base, operation] = accessAt(opcode, address, offset);
    effect([operation, lane], [base, this.term]);
  }

  /** Applies an instruction to this, and to the other operand if there is one. */
  to<T extends Value>(kind: ValueKind<T>, opcode: Code, other?: Value): T {
    return new kind(computed(kind.type, opcode, other ? [this.term, other.term] : [this.term]));
  }
}

/** A method of any kind of value. With several operands, it is applied from left to right. */
type Operator = <T extends Value>(this: T, ...others: (NoInfer<T> | number)[]) => T;
type Unary = <T extends Value>(this: T) => T;
type Comparison = <T extends Value>(this: T, other: NoInfer<T> | number) => Int;

/** The instruction for this kind of value, whose opcode comes `apart` later for each step in size. */
function instructionFor({ type, size }: ValueKind, opcode: number, apart: number): Code {
  return type === V128 ? simd(opcode + apart * size) : opcode + apart * size;
}

export function binary(opcode: number, apart = 0): Operator {
  return function (...others) {
    let { term } = this;
    const { kind } = this;
    const instruction = instructionFor(kind, opcode, apart);
    for (let i = 0; i < others.length; i++)
      term = computed(kind.type, instruction, [term, this.like(others[i]).term]);
    return new kind(term);
  };
}

export function unary(opcode: number, apart = 0): Unary {
  return function () {
    return this.to(this.kind, instructionFor(this.kind, opcode, apart));
  };
}

/** It gives 1 or 0. */
function comparison(opcode: number): Comparison {
  return function (other) {
    return this.to(Int, instructionFor(this.kind, opcode, TESTS_APART), this.like(other));
  };
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- TypeScript demands this of a mixin.
type Mixin<Methods> = abstract new (...args: any[]) => Methods;

/** A class that has the table's entries as further methods. */
export function withOperators<Base extends Mixin<Value>, Table extends object>(
  base: Base,
  table: Table,
): Base & Mixin<Table> {
  abstract class Extended extends base {}
  Object.assign(Extended.prototype, table);
  return Extended as never;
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

/** How much later than a 32-bit integer's opcodes come those of a 64-bit one. */
const APART = 0x12;
const TESTS_APART = 0x0b;

abstract class Integer extends withOperators(Value, {
  add: binary(0x6a, APART),
  sub: binary(0x6b, APART),
  mul: binary(0x6c, APART),
  and: binary(0x71, APART),
  or: binary(0x72, APART),
  xor: binary(0x73, APART),
  shl: binary(0x74, APART),
  /** Zeros come in at the top. */
  shr: binary(0x76, APART),
  rotateLeft: binary(0x77, APART),
  leadingZeros: unary(0x67, APART),
  trailingZeros: unary(0x68, APART),
  popcount: unary(0x69, APART),
  eq: comparison(0x46),
  ne: comparison(0x47),
  lt: comparison(0x48),
  /** Less, as unsigned numbers. Addresses are compared so. */
  below: comparison(0x49),
  gt: comparison(0x4a),
  le: comparison(0x4c),
  ge: comparison(0x4e),
}) {
  field([low, bits]: BitField): this {
    return (low ? this.shr(low) : this).and(2 ** bits - 1);
  }
  /** Whether it is zero. */
  not(): Int {
    return this.eq(0);
  }
  /** Moves a variable on. */
  advance(by: this | number): void {
    if (by !== 0) this.set(this.add(by));
  }
}

/** A 32-bit integer, an address, or a test that holds unless it is 0. */
export class Int extends Integer {
  static readonly type = I32;
  static readonly access = [0x28, 0x36] as const;
  static readonly size = 0;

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

const intOf = remembered((value: number) => new Int(new CodeTerm('place', I32, i32Const(value))));

/** A 64-bit integer. */
export class Long extends Integer {
  static readonly type = I64;
  static readonly access = [0x29, 0x37] as const;
  static readonly size = 1;

  static of(value: bigint | number): Long {
    return new Long(new CodeTerm('place', I64, i64Const(BigInt(value))));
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
export class Double extends withOperators(Value, {
  add: binary(0xa0),
  sub: binary(0xa1),
  mul: binary(0xa2),
  div: binary(0xa3),
  max: binary(0xa5),
  floor: unary(0x9c),
}) {
  static readonly type = F64;
  static readonly access = [0x2b, 0x39] as const;
  static readonly size = 0;

  static of(value: number): Double {
    return new Double(
      new CodeTerm('place', F64, [0x44, ...new Uint8Array(Float64Array.of(value).buffer)]),
    );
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
