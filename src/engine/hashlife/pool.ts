import { growTo } from '../wasm/assembler.js';
import {
  compileKernels,
  each,
  instantiate,
  Int,
  type Kernel,
  kernel,
  leave,
  loop,
  variable,
  when,
} from '../wasm/dialect.js';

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
export class ListPool {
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
    growTo(memory, slots + 8 * capacity);
    this.all = new Int32Array(memory.buffer);
    this.words = this.all.subarray(layout.entries / 4);
    this.all[CAPACITY / 4] = capacity;
    this.all[SLOTS / 4] = slots;
  }
}

/** Writes a statement for the offset of each of so many words. A few are written out, and more are a loop. */
export function eachWord(words: number, write: (offset: Int | number) => void): void {
  if (words > 4) each(0, 4 * words, 4, write);
  else for (let i = 0; i < words; i++) write(4 * i);
}

export const entryOf = ({ entries, entryBytes }: PoolLayout, number: Int): Int =>
  number.mul(entryBytes).add(entries);

export const wordOf = (list: Int | number, offset: Int | number): Int =>
  Int.load(Int.of(list).add(offset));

function compile(layout: PoolLayout): WebAssembly.Module {
  const { width } = layout;

  /** Tries the slots in turn from the hash of a list, and gives the address of the first that is free. */
  const search = (list: Int | number, tryNumber?: (number: Int) => void): Int => {
    const hash = variable(0);
    const slot = variable(0);
    eachWord(width, (offset) => {
      const mixed = hash.add(wordOf(list, offset), 1).mul(0x2c1b3c6d);
      hash.set(mixed.xor(mixed.shr(15)));
    });
    const mask = Int.load(CAPACITY).mul(2).sub(1);
    loop(() => {
      slot.set(Int.load(SLOTS).add(hash.and(mask).mul(4)));
      const number = Int.load(slot);
      if (tryNumber) when(number, () => tryNumber(number));
      hash.advance(1);
      return number;
    });
    return slot;
  };
  const returnIfListed = (number: Int): void => {
    const entry = entryOf(layout, number);
    const differences = variable(0);
    eachWord(width, (at) =>
      differences.set(differences.or(wordOf(entry, at).xor(wordOf(LIST, at)))),
    );
    when(differences.not(), () => leave(number));
  };

  const grow = kernel([]);
  const numberOf: Kernel<[], Int> = kernel(
    [],
    () => {
      returnIfListed(Int.of(0));
      const slot = search(LIST, returnIfListed);
      const number = Int.load(SIZE);
      when(number.eq(Int.load(CAPACITY)), () => {
        grow();
        leave(numberOf());
      });
      const entry = entryOf(layout, number);
      eachWord(width, (offset) => wordOf(LIST, offset).store(entry.add(offset)));
      number.store(slot);
      number.add(1).store(SIZE);
      return number;
    },
    Int,
  );
  const rehash = kernel([], () =>
    each(1, Int.load(SIZE), 1, (number) => number.store(search(entryOf(layout, number)))),
  );
  return compileKernels({ grow, numberOf, rehash });
}
