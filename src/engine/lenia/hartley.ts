/**
 * Writes the transform along one axis. It takes rows of floats to rows of floats, so that four
 * neighbouring lines fill a vector. A short one is straight-line code.
 *
 * The Hartley transform is the Fourier transform of real numbers: H[k] is the sum of x[j] (cos t + sin t)
 * at t = 2 pi j k / n. It is its own inverse, but for a factor of n. Convolving with a kernel that is
 * its own mirror image multiplies each H[k] by a real number.
 */
import { modulo, range, sum as total } from '../shape.js';
import { each, Floats, Int, kernel, type Kernels } from '../wasm/dialect.js';

/** Up to this prime, a transform is quickest as a plain sum for each output. */
const MAX_DIRECT = 23;
/** A longer transform does not fit in the processor's sixteen registers. */
const MAX_IN_REGISTERS = 10;

/** A multiple of a vector. The product is put off, since a later sum can often absorb it. */
export interface Term {
  readonly scale: number;
  readonly of: Floats;
}
type Complex = readonly [re: Term, im: Term];

export const termOf = (of: Floats): Term => ({ scale: 1, of });
export const valueOf = ({ scale, of }: Term): Floats =>
  Math.abs(scale - 1) < 1e-9 ? of : of.mul(scale);

function primeFactors(n: number): number[] {
  for (let p = 2; p * p <= n; p++) if (n % p === 0) return [p, ...primeFactors(n / p)];
  return n > 1 ? [n] : [];
}

/** A weighted sum, with one product for each size of weight. */
function sum(terms: readonly Term[], weights: readonly number[]): Term {
  const sizes = new Map<string, Term>();
  terms.forEach(({ scale, of }, i) => {
    const size = Math.abs(scale * weights[i]).toFixed(9);
    const term = { scale: scale * weights[i], of };
    if (Number(size) > 0) sizes.set(size, sizes.has(size) ? join(sizes.get(size)!, term) : term);
  });
  const parts = [...sizes.values()];
  if (parts.length < 2) return parts[0] ?? { ...terms[0], scale: 0 };
  const signed = ({ scale, of }: Term): Term => ({
    scale: Math.sign(scale),
    of: valueOf({ scale: Math.abs(scale), of }),
  });
  return parts.map(signed).reduce(join);
}

/** The sum of two terms whose scales differ at most in sign. */
function join(a: Term, b: Term): Term {
  if (a.scale < 0 && b.scale > 0) return join(b, a);
  return { scale: a.scale, of: a.scale * b.scale > 0 ? a.of.add(b.of) : a.of.sub(b.of) };
}

const plus = (a: Term, b: Term): Term => sum([a, b], [1, 1]);
const minus = (a: Term, b: Term): Term => sum([a, b], [1, -1]);
const cos = (turns: number): number => Math.cos(2 * Math.PI * turns);
const sin = (turns: number): number => Math.sin(2 * Math.PI * turns);
const cas = (turns: number): number => cos(turns) + sin(turns);

/** Turns a complex number clockwise. */
const rotated = (z: Complex, turns: number): Complex => [
  sum(z, [cos(turns), sin(turns)]),
  sum(z, [-sin(turns), cos(turns)]),
];

/** Deals a list into so many hands, as cards are dealt. */
const dealt = <T>(items: readonly T[], hands: number): T[][] =>
  range(hands).map((hand) => range(items.length / hands).map((i) => items[hand + hands * i]));

/** For each k up to n / 2, the sums of x[j] cos t and of x[j] sin t. The length is a prime. */
function waves(xs: readonly Term[]): Complex[] {
  const n = xs.length;
  const half = range(Math.floor(n / 2) + 1);
  const isAlone = (j: number): boolean => (2 * j) % n === 0;
  const even = half.map((j) => (isAlone(j) ? xs[j] : plus(xs[j], xs[n - j])));
  const odd = half.map((j) => (isAlone(j) ? xs[j] : minus(xs[j], xs[n - j])));
  const wave = (parts: Term[], shape: typeof cos, k: number): Term =>
    sum(
      parts,
      half.map((j) => shape((j * k) / n)),
    );
  return half.map((k) => [wave(even, cos, k), wave(odd, sin, k)]);
}

/** The Fourier transform of complex numbers, by Cooley and Tukey's method. */
function fourier(zs: readonly Complex[]): Complex[] {
  const n = zs.length;
  const [radix] = primeFactors(n);
  if (radix === n) {
    const [re, im] = [0, 1].map((part) => waves(zs.map((z) => z[part])));
    return zs.map((_, k) => {
      const [near, sign] = 2 * k <= n ? [k, 1] : [n - k, -1];
      return [
        sum([re[near][0], im[near][1]], [1, sign]),
        sum([im[near][0], re[near][1]], [1, -sign]),
      ];
    });
  }
  const parts = dealt(zs, radix).map(fourier);
  const columns = parts[0].map((_, k) => fourier(parts.map((z, q) => rotated(z[k], (q * k) / n))));
  return range(radix).flatMap((j) => columns.map((column) => column[j]));
}

/** A term that is loaded only when it is wanted. */
type Source = () => Term;
/** Takes each result as soon as it is made. */
type Sink = (k: number, term: Term) => void;
/**
 * Stores a term until it is wanted. V8 puts every sum off until a store needs it, and then runs out of
 * registers. Storing each short transform's results halves the time of a long one.
 */
type Park = (term: Term) => Source;

export function hartley(xs: readonly Term[]): Term[] {
  const held: Park = (term) => () => term;
  return parked(xs.map(held), held).map((source) => source());
}

/** The transform of some sources, as sources. */
function parked(xs: readonly Source[], park: Park): Source[] {
  const results: Source[] = [];
  writeHartley(xs, (k, term) => (results[k] = park(term)), park);
  return results;
}

/**
 * A long transform is made from those of its dealt parts. Taking H[k] and H[-k] of each part as one
 * complex number, that is a step of a Fourier transform, whose results are again pairs H[k] and H[-k].
 */
function writeHartley(xs: readonly Source[], sink: Sink, given: Park): void {
  const n = xs.length;
  const park: Park = n > MAX_IN_REGISTERS ? given : (term) => () => term;
  const radix = [8, 4].find((r) => n % r === 0 && n >= r * r) ?? primeFactors(n)[0] ?? 1;
  if (radix === n && n > MAX_DIRECT) return rader(xs, sink, park);
  if (radix === n)
    return waves(xs.map((x) => x())).forEach((pair, k) => {
      sink(k, plus(...pair));
      if ((2 * k) % n > 0) sink(n - k, minus(...pair));
    });
  const parts = dealt(xs, radix).map((part) => parked(part, park));
  const m = n / radix;
  const firsts = parts.map(([first]) => first);
  writeHartley(firsts, (j, term) => sink(m * j, term), park);
  for (let k = 1; 2 * k < m; k++)
    fourier(parts.map((h, q) => rotated([h[k](), h[m - k]()], (q * k) / n))).forEach(
      ([re, im], j) => {
        sink(k + m * j, re);
        sink(n - k - m * j, im);
      },
    );
  if (m % 2 > 0) return;
  const middles = parts.map((h) => h[m / 2]());
  for (let k = m / 2; k < n; k += m)
    sink(
      k,
      sum(
        middles,
        range(radix).map((q) => cas((q * k) / n)),
      ),
    );
}

/** Rader's method for a prime: in the order of the powers of a primitive root, it is a convolution. */
function rader(xs: readonly Source[], sink: Sink, park: Park): void {
  const n = xs.length;
  const powersOf = (root: number): number[] => {
    let power = 1;
    return range(n - 1).map((i) => (i === 0 ? 1 : (power = (power * root) % n)));
  };
  const powers = range(n)
    .map(powersOf)
    .find((list, root) => root > 1 && list.lastIndexOf(1) === 0) as number[];
  const opposite = (k: number): number => modulo(-k, n - 1);
  const reordered = powers.map((_, i) => xs[powers[opposite(i)]]);
  const spectrum = parked(reordered, park);
  const first = xs[0]();
  const gain = (k: number, shape: typeof cos): number =>
    total(powers.map((power, i) => cas(power / n) * shape((i * k) / (n - 1)))) / (n - 1);
  const product = spectrum.map((source, k) => () => {
    const gains = [gain(k, cos), gain(k, sin), k === 0 ? 1 : 0];
    return sum([source(), spectrum[opposite(k)](), first], gains);
  });
  sink(0, plus(first, spectrum[0]()));
  writeHartley(product, (i, term) => sink(powers[i], term), park);
}

/** A line up to this long is transformed in one pass. */
const MAX_LEAF = 100;
/** A line with a greater prime factor is padded instead. */
const MAX_PRIME = 73;
/** The radices of the later passes, the quickest first. */
const RADICES = [4, 3, 2, 5, 7];
/** Rows go through a scratch so many bytes at a time. An odd number of cache lines spreads them over the cache. */
export const BATCH_BYTES = 192;
/** This is room for every term that a leaf parks. */
export const PARK_BYTES = 16384;

/**
 * The first pass along a line makes short transforms, the *leaves*. Each later one joins `radix` transforms
 * into one. Its *program* lists the offset of each row that it reads and writes. That is how a line is
 * padded, wrapped or cut short, with no copying: a row that is not there is read from a row of zeros, and
 * one that is not wanted is written to a spare row.
 */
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
