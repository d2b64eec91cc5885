/**
 * The Hartley transform along one axis. It takes rows of floats to rows of floats, so that four
 * neighbouring lines fill a vector. A *program* lists the offset of each row that a pass reads and
 * writes. That is how a line is padded, wrapped or cut short, with no copying: a row that is not
 * there is read from a row of zeros, and one that is not wanted is written to a spare row.
 */
import { range } from '../shape.js';
import { each, Floats, Int, kernel, type Kernels } from '../wasm/dialect.js';
import {
  type Complex,
  dealt,
  fourier,
  writeHartley,
  primeFactors,
  termOf,
  valueOf,
} from './butterflies.js';

/** A line up to this long is transformed in one pass. */
const MAX_LEAF = 100;
/** A line with a greater prime factor is padded instead. */
const MAX_PRIME = 73;
/** The radices of the later passes, the quickest first. */
const RADICES = [4, 3, 2, 5, 7];
/** A line of several passes goes through a scratch, so many bytes of each row at a time. An odd number of cache lines spreads the rows over the cache. */
export const BATCH_BYTES = 192;
/** This is room for every term that a leaf parks. */
export const PARK_BYTES = 16384;

/** The first pass makes short transforms, the *leaves*. Each later one joins `radix` transforms into one. */
export interface Pass {
  readonly radix: number;
  /** The addresses of its program. */
  readonly start: number;
  readonly end: number;
}

export function isQuickSize(size: number): boolean {
  const [largest = 1, next = 1] = primeFactors(size).reverse();
  // Rader's method makes a prime's transform from two that are one shorter.
  const isQuickPrime = largest <= MAX_PRIME && primeFactors(largest - 1).every((p) => p <= 13);
  return isQuickPrime && next <= Math.max(...RADICES);
}

/** The least size from this one up that is among the quickest. They are few, so that spectra can be kept. */
export function paddedSize(least: number): number {
  const step = least <= 32 ? 2 : Math.max(4, 2 ** Math.floor(Math.log2(least) - 4));
  const size = step * Math.ceil(least / step);
  return primeFactors(size).every((p) => p <= 7) ? size : paddedSize(size + 1);
}

/** The passes for a line of this size. `reserve` gives room for a program. */
export function passesOf(size: number, reserve: (bytes: number) => number): Pass[] {
  const radices: number[] = [];
  let leaf = size;
  while (leaf > MAX_LEAF) {
    const radix = RADICES.find((r) => leaf % r === 0);
    if (!radix) break;
    radices.unshift(radix);
    leaf /= radix;
  }
  let length = 1;
  return [leaf, ...radices].map((radix, i) => {
    const pairs = (Math.floor(length / 2) + 1) * (size / (length *= radix));
    const bytes = i === 0 ? 8 * size : 24 * radix * pairs;
    const start = reserve(bytes);
    return { radix, start, end: start + bytes };
  });
}

/** Writes the programs, given the offset of each place's row in the input and in the output. */
export function writePrograms(
  { buffer }: WebAssembly.Memory,
  passes: readonly Pass[],
  inputs: readonly number[],
  outputs: readonly number[],
): void {
  const words = new Int32Array(buffer);
  const floats = new Float32Array(buffer);
  const cursors = passes.map(({ start }) => start / 4);
  const write = (level: number, rows: readonly number[], first: number): void => {
    const { radix } = passes[level];
    const n = rows.length;
    const put = (word: number): number => (words[cursors[level]++] = word);
    const scratch = (i: number): number => (first + i) * BATCH_BYTES;
    const output = (i: number): number => (level === passes.length - 1 ? outputs[i] : scratch(i));
    if (level === 0) return rows.forEach((row, i) => [row, output(i)].forEach(put));
    const m = n / radix;
    dealt(rows, radix).forEach((part, q) => write(level - 1, part, first + q * m));
    for (let k = 0; 2 * k <= m; k++)
      for (let q = 0; q < radix; q++) {
        [q * m + k, q * m + ((m - k) % m)].map(scratch).forEach(put);
        [q * m + k, (n - q * m - k) % n].map(output).forEach(put);
        floats[cursors[level]++] = Math.cos((2 * Math.PI * q * k) / n);
        floats[cursors[level]++] = Math.sin((2 * Math.PI * q * k) / n);
      }
  };
  write(passes.length - 1, inputs, 0);
}

/** A kernel of (source, target, the bytes of each row, the start of the program, its end, `PARK_BYTES` of scratch). */
function passKernel(
  stepBytes: number,
  write: (from: Int, to: Int, step: Int, scratch: Int) => void,
): Kernels {
  const pass = kernel(
    [Int, Int, Int, Int, Int, Int],
    (source, target, bytes, start, end, scratch) =>
      each(start, end, stepBytes, (step) =>
        each(0, bytes, 16, (at) => write(source.add(at), target.add(at), step, scratch)),
      ),
  );
  return { pass };
}

/** For each place, the program has the row to read and the row to write. */
export function leafKernel(size: number): Kernels {
  return passKernel(8 * size, (from, to, step, scratch) => {
    let used = 0;
    writeHartley(
      range(size).map((i) => () => termOf(Floats.load(from.add(Int.load(step, 8 * i))))),
      (k, term) => valueOf(term).store(to.add(Int.load(step, 8 * k + 4))),
      ({ scale, of }) => {
        const at = 16 * used++;
        of.store(scratch, at);
        return () => ({ scale, of: Floats.load(scratch, at) });
      },
    );
  });
}

/** For each part, the program has two rows to read, two to write, and the cosine and sine to turn them by. */
export function joinKernel(radix: number): Kernels {
  return passKernel(24 * radix, (from, to, step) => {
    const zs = range(radix).map((q): Complex => {
      const [re, im] = [0, 4].map((word) => Floats.load(from.add(Int.load(step, 24 * q + word))));
      const [cos, sin] = [16, 20].map((word) => Floats.loadSplat(step, 24 * q + word));
      if (q === 0) return [termOf(re), termOf(im)];
      return [termOf(re.mul(cos).add(im.mul(sin))), termOf(im.mul(cos).sub(re.mul(sin)))];
    });
    fourier(zs).forEach((pair, q) =>
      pair.forEach((term, i) => valueOf(term).store(to.add(Int.load(step, 24 * q + 8 + 4 * i)))),
    );
  });
}
