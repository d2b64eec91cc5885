/**
 * Writes small transforms as straight-line code, on four lines at once.
 *
 * The Hartley transform is the Fourier transform of real numbers: H[k] is the sum of x[j] (cos t + sin t)
 * at t = 2 pi j k / n. It is its own inverse, but for a factor of n. Convolving with a kernel that is
 * its own mirror image multiplies each H[k] by a real number.
 */
import { modulo, range, sum as total } from '../shape.js';
import { Floats } from '../wasm/dialect.js';

/** Up to this prime, a transform is quickest as a plain sum for each output. */
const MAX_DIRECT = 23;

/** A multiple of a vector. The product is put off, since a later sum can often absorb it. */
export interface Term {
  readonly scale: number;
  readonly of: Floats;
}
export type Complex = readonly [re: Term, im: Term];

export const termOf = (of: Floats): Term => ({ scale: 1, of });
export const valueOf = ({ scale, of }: Term): Floats =>
  Math.abs(scale - 1) < 1e-9 ? of : of.mul(scale);

export function primeFactors(n: number): number[] {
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
export const dealt = <T>(items: readonly T[], hands: number): T[][] =>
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
export function fourier(zs: readonly Complex[]): Complex[] {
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

/**
 * A long transform is made from those of its dealt parts. Taking H[k] and H[-k] of each part as one
 * complex number, that is a step of a Fourier transform, whose results are again pairs H[k] and H[-k].
 */
export function hartley(xs: readonly Term[]): Term[] {
  const n = xs.length;
  if (n === 1) return [...xs];
  const radix = n % 4 === 0 && n > 4 ? 4 : primeFactors(n)[0];
  if (radix > MAX_DIRECT && radix === n) return rader(xs);
  if (radix === n) {
    const sums = waves(xs);
    return xs.map((_, k) => (2 * k <= n ? plus(...sums[k]) : minus(...sums[n - k])));
  }
  const parts = dealt(xs, radix).map(hartley);
  const m = n / radix;
  const results: Term[] = [];
  hartley(parts.map(([first]) => first)).forEach((term, j) => (results[m * j] = term));
  for (let k = 1; 2 * k < m; k++)
    fourier(parts.map((h, q) => rotated([h[k], h[m - k]], (q * k) / n))).forEach((pair, j) => {
      [results[k + m * j], results[n - k - m * j]] = pair;
    });
  const middles = parts.map((h) => h[m / 2]);
  for (let k = m / 2; m % 2 === 0 && k < n; k += m)
    results[k] = sum(
      middles,
      middles.map((_, q) => cas((q * k) / n)),
    );
  return results;
}

/** Rader's method for a prime: in the order of the powers of a primitive root, it is a convolution. */
function rader(xs: readonly Term[]): Term[] {
  const n = xs.length;
  const powersOf = (root: number): number[] => {
    let power = 1;
    return range(n - 1).map((i) => (i === 0 ? 1 : (power = (power * root) % n)));
  };
  const powers = range(n)
    .map(powersOf)
    .find((list, root) => root > 1 && list.lastIndexOf(1) === 0) as number[];
  const opposite = (k: number): number => modulo(-k, n - 1);
  const spectrum = hartley(powers.map((_, i) => xs[powers[opposite(i)]]));
  const gain = (k: number, shape: typeof cos): number =>
    total(powers.map((power, i) => cas(power / n) * shape((i * k) / (n - 1)))) / (n - 1);
  const product = spectrum.map((term, k) =>
    sum([term, spectrum[opposite(k)], xs[0]], [gain(k, cos), gain(k, sin), k === 0 ? 1 : 0]),
  );
  const results = [plus(xs[0], spectrum[0])];
  hartley(product).forEach((term, i) => (results[powers[i]] = term));
  return results;
}
