/**
 * The Hankel transform is the Fourier transform of a function that depends only on the distance from
 * a centre. Its dimension is a mere parameter, so it need not be whole.
 */
import { range, sum } from '../../engine/shape.js';

/** The mean of cos(k·x) over a sphere in dimension d, where z = |k||x|: a Bessel function, scaled to start at 1. */
export function sphericalWave(d: number, z: number): number {
  const quarter = (z * z) / 4;
  // The power series loses no digits in a high enough dimension, and a stable recurrence comes down from there.
  const series = (half: number): number => {
    let total = 1;
    for (let n = 0, term = 1; Math.abs(term) > 1e-14; n++)
      total += term *= -quarter / ((n + 1) * (half + n));
    return total;
  };
  const rise = Math.ceil(quarter / 8);
  let higher = series(d / 2 + rise + 1);
  let wave = series(d / 2 + rise);
  for (let half = d / 2 + rise; half > d / 2 + 0.5; half--) {
    const lower = wave - (quarter * higher) / (half * (half - 1));
    higher = wave;
    wave = lower;
  }
  return wave;
}

export interface Hankel {
  /** Where the values lie, about a cell apart, and the volume of the shell that each stands for. */
  readonly radii: readonly number[];
  readonly shells: readonly number[];
  /** Square matrices, by which a row is multiplied. The forward one integrates it against each wave. */
  readonly forward: Float32Array;
  readonly inverse: Float32Array;
}

/** The quasi-discrete transform: with radii and wave numbers at the zeros of the wave, it inverts itself but for scale. */
export function hankelOf(d: number, size: number): Hankel {
  const slope = (z: number): number => (-z / d) * sphericalWave(d + 2, z);
  const zeros = range(size + 1).map((i) =>
    range(5).reduce((z) => z - sphericalWave(d, z) / slope(z), Math.PI * (i + (d + 1) / 4)),
  );
  const last = zeros.pop() as number;
  const weights = zeros.map((z) => 1 / slope(z) ** 2);
  const waveAt = (i: number, j: number): number => sphericalWave(d, (zeros[i] * zeros[j]) / last);
  const matrix = (entry: (i: number, j: number) => number): Float32Array =>
    new Float32Array(size * size).map((_, at) => entry(Math.floor(at / size), at % size));
  // The shells are scaled so that a Gaussian has its known integral.
  const radii = zeros.map((z) => z / Math.PI);
  const gaussian = sum(radii.map((r, i) => weights[i] * Math.exp((-r * r) / 9)));
  const shells = weights.map((weight) => (weight * (9 * Math.PI) ** (d / 2)) / gaussian);
  const norm = weights[0] * sum(shells.map((shell, i) => shell * waveAt(i, 0) ** 2));
  const forward = matrix((i, j) => shells[i] * waveAt(i, j));
  return { radii, shells, forward, inverse: matrix((i, j) => (weights[i] * waveAt(i, j)) / norm) };
}
