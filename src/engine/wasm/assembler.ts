/** As much of a WebAssembly assembler as the engine needs. Code is bytes, nested at will. */
export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;
export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

const OP = { end: 0x0b, call: 0x10, get: 0x20, simd: 0xfd };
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

/** Picks 16 bytes, by their numbers, from two vectors laid end to end. */
export const shuffle = (bytes: readonly number[]): Code => [simd(0x0d), bytes];

/** Constants. */
export const i32 = { of: (value: number): Code => [0x41, signed(BigInt(value | 0))] };
export const i64 = { of: (value: bigint): Code => [0x42, signed(BigInt.asIntN(64, value))] };
export const f64 = {
  of: (value: number): Code => [0x44, [...new Uint8Array(Float64Array.of(value).buffer)]],
};
export const v128 = { of: (bytes: readonly number[]): Code => [simd(0x0c), bytes] };

/** A parameter or local variable. As code, it is the instruction that reads it. */
export type Local = readonly [get: number, index: Code];

/** Calls the function that is at this place in the list given to `assemble`. */
export const call = (index: number): Code => [OP.call, unsigned(index)];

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

/** A memory of this fixed size. */
export function memoryOf(bytes: number, shared = false): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
}

/** Makes a memory at least this large. If it grows, and is not shared, earlier views of it are empty. */
export function growTo(memory: WebAssembly.Memory, bytes: number): void {
  const lacking = bytes - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
}

export const isShared = ({ buffer }: WebAssembly.Memory): boolean =>
  !(buffer instanceof ArrayBuffer);

const KEPT_MODULES = 128;
const modules = new Map<string, WebAssembly.Module>();

/** Compiles a module only if none was lately compiled under this key, which is plain data. */
export function keptModule(key: unknown, compile: () => WebAssembly.Module): WebAssembly.Module {
  const name = JSON.stringify(key);
  const module = modules.get(name) ?? compile();
  if (modules.size === KEPT_MODULES) modules.clear();
  modules.set(name, module);
  return module;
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
