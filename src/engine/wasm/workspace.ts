import { type Exports, instantiate, PAGE_BYTES } from './assembler.js';
import { assembleKernels, type Kernel } from './kernel.js';
import {
  CONSTANT_BYTES,
  constants,
  type Expression,
  fourOf,
  load,
  type Value,
} from './operators.js';

/** A kernel may read or write this far past the end of a buffer, as it works a vector at a time. */
const SLACK = 64;

/** A vector's lanes: floats, unless they come in an `Int32Array`. One number fills all four. */
type Lanes = number | readonly number[] | Float64Array | Int32Array;

/** Lanes of integers. */
export const whole = (...lanes: number[]): Int32Array => Int32Array.from(lanes);

/**
 * A loop that calls a kernel. In the midst of the code that sets the kernel up, a `for` would have V8
 * optimise all of that, several times over, which takes longer than a short film.
 */
export function forEachRow(rows: number, visit: (row: number) => void): void {
  for (let row = 0; row < rows; row++) visit(row);
}

/** Rows of named vectors, which JavaScript writes and kernels read. */
export interface Table<Name extends string> {
  readonly rowBytes: number;
  set(values: Partial<Record<Name, Lanes>>, row?: number): void;
  /** `offset` is that of the row, in bytes. */
  get(offset?: Value): Record<Name, Expression>;
}

/** A memory that kernels share. It grows as buffers are reserved, and then earlier views of it are empty. */
export class Workspace {
  private readonly memory = new WebAssembly.Memory({ initial: 1 });
  private used = CONSTANT_BYTES;
  /** From here on no buffer has ever lain. Such memory holds zeros, and takes no room until it is written. */
  private fresh = 0;
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  floats = new Float32Array(this.memory.buffer);

  /** Gives the address of a new buffer. It holds zeros, unless `briefly` has used its bytes before. */
  reserve(bytes: number): number {
    const address = this.used;
    this.used += 16 * Math.ceil(bytes / 16) + SLACK;
    if (this.used > this.bytes.length) {
      this.memory.grow(Math.ceil((this.used - this.bytes.length) / PAGE_BYTES));
      this.bytes = new Uint8Array(this.memory.buffer);
      this.words = new Int32Array(this.memory.buffer);
      this.floats = new Float32Array(this.memory.buffer);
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
  copy(values: Float32Array | Int32Array): number {
    const address = this.reserve(values.byteLength);
    (values instanceof Int32Array ? this.words : this.floats).set(values, address / 4);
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

  table<Name extends string>(names: readonly Name[], rows = 1): Table<Name> {
    const rowBytes = 16 * names.length;
    const address = this.zeros(rows * rowBytes);
    return {
      rowBytes,
      set: (values, row = 0) => {
        for (const [name, lanes] of Object.entries(values) as [Name, Lanes][])
          (lanes instanceof Int32Array ? this.words : this.floats).set(
            fourOf(typeof lanes === 'number' ? [lanes] : lanes),
            (address + row * rowBytes) / 4 + 4 * names.indexOf(name),
          );
      },
      get: (offset = 0) =>
        Object.fromEntries(
          names.map((name, i) => [name, load(offset, address + 16 * i)]),
        ) as Record<Name, Expression>,
    };
  }

  compile(kernels: Record<string, Kernel>): Exports {
    const module = assembleKernels(kernels);
    if (16 * constants.size > CONSTANT_BYTES)
      throw new Error('the kernels have too many constants');
    for (const [id, address] of constants) this.words.set(id.split(',').map(Number), address / 4);
    return instantiate(module, this.memory);
  }
}
