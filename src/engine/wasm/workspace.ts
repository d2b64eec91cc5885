import {
  compileKernels,
  type Exports,
  instantiate,
  type Kernels,
  MAX_PAGES,
  PAGE_BYTES,
  remembered,
} from './assembler.js';
import { type Pointer, Double, Int, type ValueKind, type Value } from './scalars.js';
import { filling, Floats } from './vectors.js';

/** A kernel may read or write this far past the end of a buffer, as it works a vector at a time. */
const SLACK = 64;
/** The memory starts with this much room for the kernels' constant vectors. */
const CONSTANT_BYTES = 16384;

/**
 * A loop that calls a kernel. In the midst of the code that sets the kernel up, a `for` would have V8
 * optimise all of that, several times over, which takes longer than a short film.
 */
export function forEachRow(rows: number, visit: (row: number) => void): void {
  for (let row = 0; row < rows; row++) visit(row);
}

/** The names of a table's fields, each with its kind: `Floats`, `Ints`, `Int` or `Double`. */
type Layout = Record<string, ValueKind & { at(address: Pointer, offset: number): Value }>;
export type Fields<L extends Layout> = { readonly [Name in keyof L]: InstanceType<L[Name]> };

/** Rows of named fields, which JavaScript writes and kernels read. */
export interface Table<L extends Layout> {
  /** From JavaScript. One number fills all four lanes of a vector. */
  set(values: { [Name in keyof L]?: number | ArrayLike<number> }, row?: number): void;
  /** From JavaScript: an `Int` of the first row, which a kernel may have changed. */
  get(name: keyof L & string): number;
  /** In a kernel. A field is read afresh wherever it is used, and can be `set`. `ahead` is added to the row at no cost. */
  row(row?: Int | number, ahead?: number): Fields<L>;
}

/** A memory that kernels share. It grows as buffers are reserved, and then earlier views of it are empty. */
export class Workspace {
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private readonly constants = new Map<string, number>();
  private used = CONSTANT_BYTES;
  /** From here on no buffer has ever lain. Such memory holds zeros, and takes no room until it is written. */
  private fresh = 0;
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);
  private doubles = new Float64Array(this.memory.buffer);

  /** Gives the address of a new buffer. It holds zeros, unless `briefly` has used its bytes before. */
  reserve(bytes: number): number {
    const address = this.used;
    this.used += 16 * Math.ceil(bytes / 16) + SLACK;
    if (this.used > this.bytes.length) {
      // V8 counts the whole memory as new whenever it grows, and collects garbage for it, so it grows seldom.
      const pages = Math.ceil(this.used / PAGE_BYTES);
      const spare = Math.max(0, Math.min(pages, MAX_PAGES / 2 - pages));
      this.memory.grow(pages + spare - this.bytes.length / PAGE_BYTES);
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
      this.floats = new Float32Array(this.memory.buffer);
      this.doubles = new Float64Array(this.memory.buffer);
    }
    return address;
  }

  /** Gives the address of a new buffer of zeros. */
  zeros(bytes: number): number {
    const address = this.reserve(bytes);
    this.bytes.fill(0, address, Math.min(this.used, this.fresh));
    return address;
  }

  /** Gives the address of a copy of the values. */
  copy({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.reserve(byteLength);
    this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  /** Frees what the work reserves, once it is done. */
  briefly<Result>(work: () => Result): Result {
    const { used } = this;
    try {
      return work();
    } finally {
      this.fresh = Math.max(this.fresh, this.used);
      this.used = used;
    }
  }

  table<L extends Layout>(layout: L, rows = 1): Table<L> {
    const names = Object.keys(layout);
    const rowBytes = 16 * names.length;
    const address = this.zeros(rows * rowBytes);
    const fieldsAt = (start: Pointer, row: number): Fields<L> => {
      const first = address + row * rowBytes;
      const fields = names.map((name, i) => [name, layout[name].at(start, first + 16 * i)]);
      return Object.fromEntries(fields);
    };
    const fixed = remembered((row: number) => fieldsAt(0, row));
    return {
      set: (values, row = 0) => {
        for (const [name, lanes] of Object.entries(values) as [string, number | number[]][]) {
          const at = address + row * rowBytes + 16 * names.indexOf(name);
          const kind: ValueKind = layout[name];
          const list = kind === Double ? this.doubles : kind === Floats ? this.floats : this.words;
          const size = list.BYTES_PER_ELEMENT;
          if (typeof lanes === 'number') list.fill(lanes, at / size, (at + 16) / size);
          else list.set(filling(lanes, 16 / size), at / size);
        }
      },
      get: (name) => this.words[address / 4 + 4 * names.indexOf(name)],
      row: (row = 0, ahead = 0) =>
        row instanceof Int ? fieldsAt(row.mul(rowBytes), ahead) : fixed(row + ahead),
    };
  }

  compile(kernels: Kernels, imports?: WebAssembly.ModuleImports): Exports {
    const addressOf = (bytes: Uint8Array): number | undefined => this.constantAt(bytes);
    return instantiate(compileKernels(kernels, { addressOf }), this.memory, imports);
  }

  private constantAt(bytes: Uint8Array): number | undefined {
    const id = new Int32Array(bytes.buffer).join();
    const next = 16 * this.constants.size;
    if (!this.constants.has(id) && next < CONSTANT_BYTES) {
      this.constants.set(id, next);
      this.bytes.set(bytes, next);
    }
    return this.constants.get(id);
  }
}
