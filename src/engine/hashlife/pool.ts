import { I32, instantiate, leave, PAGE_BYTES } from '../wasm/assembler.js';
import {
  assembleKernels,
  bump,
  each,
  emit,
  integer,
  invoke,
  type Kernel,
  loop,
  onlyIf,
  set,
} from '../wasm/kernel.js';
import { type Expression, int, type Value } from '../wasm/operators.js';

/** The pool needs more memory than it may have. */
export class PoolFull extends Error {}

const FIRST_CAPACITY = 256;

/** The addresses of the number of entries, of the number that there is room for, and of the address of the slots. */
const SIZE = 0;
const CAPACITY = 4;
const SLOTS = 8;
/** Where the list that is to be numbered lies. */
export const LIST = 16;

/** Where the parts of a pool's memory lie, in bytes. */
export interface PoolLayout {
  /** The words in a list. */
  readonly width: number;
  /** An entry is its list and then some spare words for the pool's user, which start as 0. */
  readonly entryBytes: number;
  /** Memory for that user too. */
  readonly scratch: number;
  readonly entries: number;
}

/**
 * Gives equal lists of words the same number. Number 0 is the list of zeros. After the entries come
 * the slots of a hash table, which hold their numbers and are never more than half full.
 */
export class Pool {
  readonly memory: WebAssembly.Memory;
  readonly layout: PoolLayout;
  /** The words from one entry to the next. */
  readonly pitch: number;
  /** The entries, and the whole memory. Adding an entry may replace both. */
  words!: Int32Array;
  all!: Int32Array;
  /** Numbers the list that lies at `LIST`. */
  readonly numberOfList: () => number;
  private readonly rehash: () => void;

  /** `reserve` is told of the bytes that growing would add, and may throw `PoolFull`. */
  constructor(
    readonly width: number,
    private readonly reserve: (bytes: number) => void,
    { spareWords = 0, scratchBytes = 0 } = {},
  ) {
    this.pitch = width + spareWords;
    const scratch = LIST + 4 * width;
    this.layout = { width, entryBytes: 4 * this.pitch, scratch, entries: scratch + scratchBytes };
    this.memory = new WebAssembly.Memory({ initial: 1 });
    const kernel = instantiate(compile(this.layout), this.memory, { grow: () => this.grow() });
    this.numberOfList = kernel.numberOf;
    this.rehash = kernel.rehash;
    this.makeRoom(FIRST_CAPACITY);
    this.all[SIZE / 4] = 1;
  }

  numberOf(list: Int32Array): number {
    this.all.set(list, LIST / 4);
    return this.numberOfList();
  }

  private grow(): void {
    const capacity = this.all[CAPACITY / 4];
    const slots = this.all[SLOTS / 4] / 4;
    this.reserve(capacity * (this.layout.entryBytes + 8));
    this.all.fill(0, slots, slots + 2 * capacity);
    this.makeRoom(2 * capacity);
    this.rehash();
  }

  private makeRoom(capacity: number): void {
    const { memory, layout } = this;
    const slots = layout.entries + capacity * layout.entryBytes;
    memory.grow(
      Math.max(0, Math.ceil((slots + 8 * capacity - memory.buffer.byteLength) / PAGE_BYTES)),
    );
    this.all = new Int32Array(memory.buffer);
    this.words = this.all.subarray(layout.entries / 4);
    this.all[CAPACITY / 4] = capacity;
    this.all[SLOTS / 4] = slots;
  }
}

/** Writes a statement for the offset of each of so many words. A few are written out, and more are a loop. */
export function eachWord(words: number, write: (offset: Value) => void): void {
  if (words > 4) each(0, 4 * words, 4, write);
  else for (let i = 0; i < words; i++) write(4 * i);
}

export function entryOf({ entries, entryBytes }: PoolLayout, number: Value): Expression {
  return int.add(int.mul(number, entryBytes), entries);
}

function compile(layout: PoolLayout): WebAssembly.Module {
  const { width } = layout;
  const wordOf = (list: Value, offset: Value): Expression => int.load(int.add(list, offset));

  /** Tries the slots in turn from the hash of a list, and gives the address of the first that is free. */
  const search = (list: Value, tryNumber?: (number: Expression) => void): Expression => {
    const hash = integer(0);
    eachWord(width, (offset) => {
      set(hash, int.mul(int.add(hash, wordOf(list, offset), 1), 0x2c1b3c6d));
      set(hash, int.xor(hash, int.shiftRight(hash, 15)));
    });
    const mask = integer(int.sub(int.mul(int.load(CAPACITY), 2), 1));
    const slot = integer(0);
    loop(() => {
      set(slot, int.add(int.load(SLOTS), int.mul(int.and(hash, mask), 4)));
      const number = integer(int.load(slot));
      if (tryNumber) onlyIf(number, () => tryNumber(number));
      bump(hash, 1);
      return number;
    });
    return slot;
  };

  const grow: Kernel = { params: [] };
  const numberOf: Kernel = {
    params: [],
    result: I32,
    write() {
      const returnIfAt = (entry: Value, number: Value): void => {
        const differences = integer(0);
        eachWord(width, (offset) =>
          set(
            differences,
            int.or(differences, int.xor(wordOf(entry, offset), wordOf(LIST, offset))),
          ),
        );
        onlyIf(int.not(differences), () => emit(leave(int.of(number))));
      };
      returnIfAt(layout.entries, 0);
      const slot = search(LIST, (number) => returnIfAt(integer(entryOf(layout, number)), number));
      const number = integer(int.load(SIZE));
      onlyIf(int.eq(number, int.load(CAPACITY)), () =>
        emit([invoke(grow), leave(invoke(numberOf))]),
      );
      const entry = integer(entryOf(layout, number));
      eachWord(width, (offset) => emit(int.store(int.add(entry, offset), 0, wordOf(LIST, offset))));
      emit([int.store(slot, 0, number), int.store(SIZE, 0, int.add(number, 1))]);
      return number;
    },
  };
  const rehash: Kernel = {
    params: [],
    write: () =>
      each(1, int.load(SIZE), 1, (number) => {
        const slot = search(integer(entryOf(layout, number)));
        emit(int.store(slot, 0, number));
      }),
  };
  return assembleKernels({ grow, numberOf, rehash });
}
