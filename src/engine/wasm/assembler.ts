/**
 * Records the terms of a kernel while its `write` runs, and turns them into a WebAssembly module. A value
 * is worked out once, at the point where it was written, as it would be in JavaScript. One that nothing
 * uses is dropped.
 */

/** Bytes, nested at will. */
export type Code = number | readonly Code[];

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F64 = 0x7c;
export const V128 = 0x7b;
export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

const OP = { end: 0x0b, return: 0x0f, call: 0x10, get: 0x20, set: 0x21, simd: 0xfd };
const FUNCTION_TYPE = 0x60;
/** The numbers of the sections of types, imports, functions, exports and code. */
const SECTIONS = [1, 2, 3, 7, 10];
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

export const simd = remembered((opcode: number): Code => [OP.simd, unsigned(opcode)]);
/** A load or a store, at a fixed offset from its address. */
export const memoryOp = (opcode: Code, offset: number): Code => [opcode, 0, unsigned(offset)];
export const i32Const = (value: number): Code => [0x41, signed(BigInt(value | 0))];
export const i64Const = (value: bigint): Code => [0x42, signed(BigInt.asIntN(64, value))];
/** Calls the function that is at this place in its module. */
export const call = (index: number): Code => [OP.call, unsigned(index)];

/** A parameter or local variable. As code, it is the instruction that reads it. */
export type Local = readonly [get: number, index: Code];
const localAt = (index: number): Local => [OP.get, unsigned(index)];
export const setLocal = (local: Local): Code => [OP.set, local[1]];

/** An instruction and its operands. */
export class CodeTerm {
  /** How many stores, calls and branches came before it. It may be moved only among terms of the same era. */
  era = -1;
  uses = 0;
  /** Whether it is used in a later era. */
  isKept = false;
  /** The local that holds it, once it has one. */
  local?: Local;

  constructor(
    /** A `variable` is a local. A `place`, such as a constant or a table's field, is read wherever it is used. */
    readonly role: 'value' | 'effect' | 'variable' | 'place',
    readonly type: number,
    readonly operation: Code | (() => Code),
    readonly inputs: readonly CodeTerm[] = [],
  ) {}
}

/** A class of values, and one of them. */
type Kind = { readonly type: number } & (new (term: CodeTerm) => Typed);
type Typed = { readonly term: CodeTerm };

export interface Signature {
  readonly params: readonly Kind[];
  readonly result?: Kind;
  /** A kernel without this is imported under its name. */
  readonly write?: (...params: never[]) => Typed | void;
}

/** A module's kernels, by the names that they are exported or imported under. Imports come first. */
export type Kernels = Record<string, Signature>;

interface Options {
  /** For a memory that threads share. */
  readonly shared?: boolean;
  /** Gives the address of a copy of a constant vector, if the memory has room for such copies. */
  readonly addressOf?: (bytes: Uint8Array) => number | undefined;
}

interface Body extends Options {
  readonly kernels: readonly Signature[];
  readonly terms: CodeTerm[];
  /** Makes a local variable of a type. */
  readonly declare: (type: number) => Local;
  /** The blocks that are open, outermost first: true for one that holds a loop. */
  readonly blocks: boolean[];
  era: number;
}

let current: Body | undefined;

export function body(): Body {
  if (!current) throw new Error('only constants can be made outside a kernel');
  return current;
}

function record(term: CodeTerm): CodeTerm {
  term.era = body().era;
  body().terms.push(term);
  return term;
}

export function computed(type: number, operation: Code, inputs: readonly CodeTerm[]): CodeTerm {
  return record(new CodeTerm('value', type, operation, inputs));
}

export function effect(operation: Code, inputs: readonly CodeTerm[] = []): void {
  record(new CodeTerm('effect', 0, operation, inputs));
  body().era++;
}

/** Returns from the kernel. */
export function leave(result?: Typed | void): void {
  effect(OP.return, result ? [result.term] : []);
}

/** Kernels are written afresh in every run, so what they use again and again is made only once. */
export function remembered<Key, T>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as T);
}

/** Compiles a module that imports `env.memory` and exports each function under its name. */
export function compileKernels(kernels: Kernels, options: Options = {}): WebAssembly.Module {
  const limits = options.shared ? [3, 0, unsigned(MAX_PAGES)] : [0, 0];
  const types: Code[] = [];
  const imports: Code[] = [[name('env'), name('memory'), KIND.memory, limits]];
  const functions: Code[] = [];
  const exports: Code[] = [];
  const bodies: Code[] = [];
  for (const [each, func] of Object.entries(kernels)) {
    const index = unsigned(types.length);
    const entry = [name(each), KIND.function, index];
    types.push([FUNCTION_TYPE, typesOf(func.params), typesOf(func.result ? [func.result] : [])]);
    if (func.write) {
      functions.push(index);
      exports.push(entry);
      bodies.push(bodyOf(func, Object.values(kernels), options));
    } else imports.push([name('env'), entry]);
  }
  const sections = [types, imports, functions, exports, bodies].map((items, i) => [
    SECTIONS[i],
    sized(vector(items)),
  ]);
  return new WebAssembly.Module(new Uint8Array(flatten([ascii('\0asm'), VERSION_1, sections])));
}

function bodyOf(func: Signature, kernels: Signature[], options: Options): Code {
  const { params, result, write } = func;
  const outer = current;
  const terms: CodeTerm[] = [];
  const locals: Code[] = [];
  const declare = (type: number): Local => localAt(params.length + locals.push([1, type]) - 1);
  current = { ...options, kernels, terms, declare, blocks: [], era: 0 };
  try {
    const args = params.map((kind, i) => new kind(new CodeTerm('variable', kind.type, localAt(i))));
    const value = write?.(...(args as never[]));
    if (result) leave(value);
    for (let i = terms.length - 1; i >= 0; i--)
      if (terms[i].role === 'effect' || terms[i].uses > 0) countUses(terms[i], terms[i].era);
    const code: Code[] = [];
    for (let i = 0; i < terms.length; i++) addStatement(code, terms[i]);
    return sized([vector(locals), code, OP.end]);
  } finally {
    current = outer;
  }
}

function countUses({ inputs }: CodeTerm, era: number): void {
  for (let i = 0; i < inputs.length; i++) {
    const input = inputs[i];
    if (input.role === 'place') countUses(input, era);
    input.uses++;
    input.isKept ||= input.era !== era;
  }
}

function addCode(code: Code[], { local, inputs, operation }: CodeTerm): void {
  if (local) return void code.push(local);
  for (let i = 0; i < inputs.length; i++) addCode(code, inputs[i]);
  code.push(typeof operation === 'function' ? operation() : operation);
}

/** A value that is used once, in its own era, stays on the stack. Any other needs a local. */
function addStatement(code: Code[], term: CodeTerm): void {
  if (term.role === 'effect') return addCode(code, term);
  if (term.uses === 0 || (term.uses === 1 && !term.isKept)) return;
  addCode(code, term);
  code.push(setLocal((term.local = body().declare(term.type))));
}

const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
const typesOf = (kinds: readonly Kind[]): Code => vector(kinds.map(({ type }) => type));
const sized = (code: Code): Code => vector(flatten(code));
const ascii = (text: string): number[] => [...new TextEncoder().encode(text)];
const name = (text: string): Code => vector(ascii(text));

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (let i = 0; i < code.length; i++) flatten(code[i], bytes);
  return bytes;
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
