/** As much of a WebAssembly assembler as the engine needs. Code is bytes, nested at will. */
export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;
export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

/** The opcodes that are not operators. Those are named where they are made, below. */
const OP = {
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  branchIf: 0x0d,
  return: 0x0f,
  call: 0x10,
  select: 0x1b,
  get: 0x20,
  set: 0x21,
  simd: 0xfd,
};
const NO_RESULT = 0x40;
const FUNCTION_TYPE = 0x60;
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const KIND = { function: 0, memory: 2 };
const VERSION_1 = [1, 0, 0, 0];

/** LEB128: seven bits to a byte, the high bit set on all but the last. */
function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...unsigned(Math.floor(value / 128))];
}

function signed(value: bigint): number[] {
  const low = Number(value & 127n);
  return value >= -64n && value < 64n ? [low] : [low + 128, ...signed(value >> 7n)];
}

export const simd = (opcode: number): Code => [OP.simd, unsigned(opcode)];
export const memoryOp =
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

/** Picks 16 bytes, by their numbers, from two vectors laid end to end. */
export const shuffle = (bytes: readonly number[]): Code => [simd(0x0d), bytes];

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
  xor: operator(0x73),
  shiftLeft: operator(0x74),
  shiftRight: operator(0x76),
  eq: operator(0x46),
  ne: operator(0x47),
  less: operator(0x48),
  atLeast: operator(0x4f),
  leadingZeros: operator(0x67),
  trailingZeros: operator(0x68),
  popcount: operator(0x69),
  wrap: operator(0xa7),
};

export const i64 = {
  of: (value: bigint): Code => [0x42, signed(BigInt.asIntN(64, value))],
  load: memoryOp(0x29),
  loadWord: memoryOp(0x35),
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
const SHIFT_RIGHT = { 16: 0x8d, 32: 0xad, 64: 0xcd };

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
  window: (start: number): Code => shuffle(Array.from({ length: 16 }, (_, i) => start + i)),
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
    simd((by < 0 ? SHIFT_RIGHT : SHIFT_LEFT)[lane]),
  ],
};

/** A parameter or local variable. As code, it is the instruction that reads it. */
export type Local = readonly [get: number, index: Code];

export const assign = (local: Local, value: Code): Code => [value, OP.set, local[1]];
export const advance = (local: Local, by: number): Code =>
  by === 0 ? [] : assign(local, i32.add(local, i32.of(by)));
export const choose = (test: Code, yes: Code, no: Code): Code => [yes, no, test, OP.select];
export const when = (test: Code, body: Code, otherwise: Code = []): Code => [
  [test, OP.if, NO_RESULT, body],
  [OP.else, otherwise, OP.end],
];
export const leave = (result: Code): Code => [result, OP.return];
/** Calls the function that is at this place in the list given to `assemble`. */
export const call = (index: number, ...args: Code[]): Code => [args, OP.call, unsigned(index)];
export const doWhile = (body: Code, test: Code): Code => [
  [OP.loop, NO_RESULT, body],
  [test, OP.branchIf, 0, OP.end],
];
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
  /** A function without this is imported under its name. Those come first in a module. */
  readonly write?: (params: Local[], declare: Declare) => Code;
}

/** Compiles a module that imports `env.memory` and exports each function under its name. */
export function assemble(funcs: Record<string, Func>, shared = false): WebAssembly.Module {
  const all = Object.values(funcs);
  const limits = shared ? [3, 0, unsigned(MAX_PAGES)] : [0, 0];
  const section = (id: number, items: Code[]): Code => [id, sized(vector(items))];
  const signature = ({ params, result }: Func): Code => [
    FUNCTION_TYPE,
    vector(params),
    vector(result ? [result] : []),
  ];
  const numbered = Object.entries(funcs).map(([each, { write }], i) => ({
    each,
    write,
    index: unsigned(i),
  }));
  const own = numbered.filter(({ write }) => write);
  const imported = numbered
    .slice(0, all.length - own.length)
    .map(({ each, index }) => [name('env'), name(each), KIND.function, index]);
  const exported = own.map(({ each, index }) => [name(each), KIND.function, index]);
  const module = [
    [ascii('\0asm'), VERSION_1],
    section(SECTION.type, all.map(signature)),
    section(SECTION.import, [[name('env'), name('memory'), KIND.memory, limits], ...imported]),
    section(
      SECTION.function,
      own.map(({ index }) => index),
    ),
    section(SECTION.export, exported),
    section(SECTION.code, all.slice(imported.length).map(functionBody)),
  ];
  return new WebAssembly.Module(new Uint8Array(flatten(module)));
}

export type Exports = Record<string, (...args: number[]) => number>;

export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  imports: WebAssembly.ModuleImports = {},
): Exports {
  return new WebAssembly.Instance(module, { env: { memory, ...imports } }).exports as Exports;
}

function functionBody({ params, write = () => [] }: Func): Code {
  const locals: Code[] = [];
  const local = (index: number): Local => [OP.get, unsigned(index)];
  const code = write(
    params.map((_, i) => local(i)),
    (type) => local(params.length + locals.push([1, type]) - 1),
  );
  return sized([vector(locals), code, OP.end]);
}

const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => vector(flatten(code));
const ascii = (text: string): number[] => [...new TextEncoder().encode(text)];
const name = (text: string): Code => vector(ascii(text));

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (let i = 0; i < code.length; i++) flatten(code[i], bytes);
  return bytes;
}
