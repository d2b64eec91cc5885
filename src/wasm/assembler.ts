/** As much of a WebAssembly assembler as the engine needs. Code is bytes, nested at will. */
export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;
export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

/** LEB128: seven bits to a byte, the high bit set on all but the last. */
function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...unsigned(Math.floor(value / 128))];
}

function signed(value: bigint): number[] {
  const low = Number(value & 127n);
  return value >= -64n && value < 64n ? [low] : [low + 128, ...signed(value >> 7n)];
}

const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
const memoryOp =
  (opcode: Code) =>
  (address: Code, offset: number, value: Code = []): Code => [
    [address, value],
    [opcode, 0, unsigned(offset)],
  ];
const operator =
  (opcode: Code) =>
  (...operands: Code[]): Code => [operands, opcode];

export const simdOperator = (opcode: number): ((...operands: Code[]) => Code) =>
  operator(simd(opcode));

export const i32 = {
  of: (value: number): Code => [0x41, signed(BigInt(value | 0))],
  load: memoryOp(0x28),
  loadByte: memoryOp(0x2d),
  store: memoryOp(0x36),
  storeByte: memoryOp(0x3a),
  add: operator(0x6a),
  sub: operator(0x6b),
  mul: operator(0x6c),
  and: operator(0x71),
  or: operator(0x72),
  shiftLeft: operator(0x74),
  shiftRight: operator(0x76),
  eq: operator(0x46),
  ne: operator(0x47),
  atLeast: operator(0x4f),
  leadingZeros: operator(0x67),
  trailingZeros: operator(0x68),
  popcount: operator(0x69),
  wrap: operator(0xa7),
};

export const i64 = {
  of: (value: bigint): Code => [0x42, signed(BigInt.asIntN(64, value))],
  load: memoryOp(0x29),
  popcount: operator(0x7b),
  add: operator(0x7c),
  mul: operator(0x7e),
  and: operator(0x83),
  below: operator(0x54),
  or: operator(0x84),
  xor: operator(0x85),
  shiftRight: operator(0x88),
  rotate: operator(0x89),
  truncate: operator(0xb0),
  bitsOf: operator(0xbd),
};

export const f64 = {
  of: (value: number): Code => [0x44, [...new Uint8Array(Float64Array.of(value).buffer)]],
  store: memoryOp(0x39),
  mul: operator(0xa2),
  convert: operator(0xb9),
};

export type LaneBits = 16 | 32 | 64;
const SHIFT_LEFT = { 16: 0x8b, 32: 0xab, 64: 0xcb };

export const v128 = {
  of: (bytes: readonly number[]): Code => [simd(0x0c), bytes],
  filled: (byte: number): Code => [simd(0x0c), new Array<number>(16).fill(byte)],
  load: memoryOp(simd(0x00)),
  store: memoryOp(simd(0x0b)),
  splatByte: simdOperator(0x0f),
  addBytes: simdOperator(0x6e),
  lessBytes: simdOperator(0x25),
  /** Bits of the first operand where the third has ones, and of the second elsewhere. */
  blend: simdOperator(0x52),
  /** The 16 bytes from byte `start` of two operands laid end to end. */
  window: (start: number): Code => [simd(0x0d), Array.from({ length: 16 }, (_, i) => start + i)],
  /** 1 if any bit is set. */
  any: simdOperator(0x53),
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  xor: simd(0x51),
  /** Shifts each lane towards its high bits, or towards its low bits if `by` is negative. */
  shift: (lane: LaneBits, by: number): Code => [
    i32.of(Math.abs(by)),
    simd(SHIFT_LEFT[lane] + (by < 0 ? 2 : 0)),
  ],
};

/** A parameter or local variable. As code, it is the instruction that reads it. */
export type Local = readonly [get: 0x20, index: Code];

export const assign = (local: Local, value: Code): Code => [value, 0x21, local[1]];
export const advance = (local: Local, by: number): Code =>
  by === 0 ? [] : assign(local, i32.add(local, i32.of(by)));
export const choose = (test: Code, yes: Code, no: Code): Code => [yes, no, test, 0x1b];
export const when = (test: Code, body: Code, otherwise: Code = []): Code => [
  test,
  0x04,
  0x40,
  body,
  0x05,
  otherwise,
  0x0b,
];
/** Calls the function that is at this place in the list given to `assemble`. */
export const call = (index: number, ...args: Code[]): Code => [args, 0x10, unsigned(index)];
export const doWhile = (body: Code, test: Code): Code => [0x03, 0x40, body, test, 0x0d, 0, 0x0b];
/** Runs the body with `counter` at 0, `by`, ... up to but not including `end`, a multiple of `by`. */
export const repeat = (counter: Local, end: number, by: number, body: Code): Code => [
  assign(counter, i32.of(0)),
  end === by ? body : doWhile([body, advance(counter, by)], i32.ne(counter, i32.of(end))),
];

/** Declares a local variable of the function being written. */
export type Declare = (type: number) => Local;

export interface Func {
  readonly params: readonly number[];
  readonly result?: number;
  readonly write: (params: Local[], declare: Declare) => Code;
}

/** Compiles a module that imports `env.memory` and exports each function under its key. */
export function assemble(funcs: Record<string, Func>, shared = false): WebAssembly.Module {
  const all = Object.values(funcs);
  const limits = shared ? [3, 0, unsigned(MAX_PAGES)] : [0, 0];
  const section = (id: number, items: Code[]): Code => [id, sized(vector(items))];
  const signature = ({ params, result }: Func): Code => [
    0x60,
    vector(params),
    vector(result ? [result] : []),
  ];
  const typeIndices = all.map((_, i) => unsigned(i));
  const exported = Object.keys(funcs).map((key, i) => [name(key), 0, unsigned(i)]);
  const module = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    section(1, all.map(signature)),
    section(2, [[name('env'), name('memory'), 2, limits]]),
    section(3, typeIndices),
    section(7, exported),
    section(10, all.map(functionBody)),
  ];
  return new WebAssembly.Module(new Uint8Array(flatten(module)));
}

export type Exports = Record<string, (...args: number[]) => number>;

export function instantiate(module: WebAssembly.Module, memory: WebAssembly.Memory): Exports {
  return new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
}

function functionBody({ params, write }: Func): Code {
  const locals: Code[] = [];
  const local = (index: number): Local => [0x20, unsigned(index)];
  const code = write(
    params.map((_, i) => local(i)),
    (type) => local(params.length + locals.push([1, type]) - 1),
  );
  return sized([vector(locals), code, 0x0b]);
}

const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => vector(flatten(code));
const name = (text: string): Code => vector([...text].map((letter) => letter.charCodeAt(0)));

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (let i = 0; i < code.length; i++) flatten(code[i], bytes);
  return bytes;
}
