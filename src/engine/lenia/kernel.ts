/** The parts of a step that are not transforms. */
import { range, sum } from '../shape.js';
import { each, Floats, Int, kernel, type Kernels, variable } from '../wasm/dialect.js';
import type { LeniaKernel, LeniaRule } from './rule.js';

/** The address of the numbers that `grow` reads. */
export const COEFFICIENTS = 16;

/** The change with no growth at all, and then each kernel's centre, steepness and the change at its peak. */
export function coefficientsOf({ T, kernels }: LeniaRule): number[] {
  const weights = sum(kernels.map(({ weight }) => weight));
  const rows = kernels.map(({ m, s, weight, growth }) => [
    m,
    1 / (s * WIDTHS[growth]),
    (2 * weight) / (weights * T),
  ]);
  return [-1 / T, ...rows.flat()];
}

/** `GROWTHS`, as functions of the squared distance from m. Each measures that in a unit of so many s. */
const WIDTHS = { polynomial: 3, exponential: Math.sqrt(2 * Math.LN2), step: 1 };
const PEAKS: Record<LeniaKernel['growth'], (squared: Floats) => Floats> = {
  polynomial: (squared) => squared.min(1).complement().squared().squared(),
  exponential: (squared) => powerOfTwo(squared.min(60).neg()),
  step: (squared) => Floats.of(1).andNot(squared.gt(1)),
};

/** The whole part of x goes into the exponent's bits, and the rest into Taylor's series. */
function powerOfTwo(x: Floats): Floats {
  const whole = x.round();
  const series = [1, 1, 2, 6, 24, 120, 720].map((factorial, i) => Math.LN2 ** i / factorial);
  const rest = x.sub(whole.toFloats()).polynomial(series);
  return rest.mul(whole.add(127).shl(23).as(Floats));
}

/** Goes over a table in blocks of 4 by 4, and stores each column as a row. A pitch is the bytes of a row. */
function transposing(
  [source, pitch, rows, columns, target, targetPitch]: readonly Int[],
  read: (at: Int) => Floats,
  write: (value: Floats, at: Int) => void,
): void {
  each(0, columns, 4, (column) => {
    const from = variable(source.add(column.shl(2)));
    const first = target.add(column.mul(targetPitch));
    each(first, first.add(rows.shl(2)), 16, (to) => {
      const block = range(4).map((i) => read(from.add(pitch.mul(i))));
      Floats.transpose(block).forEach((value, i) => write(value, to.add(targetPitch.mul(i))));
      from.advance(pitch.shl(2));
    });
  });
}

export function stepKernels(growths: readonly LeniaKernel['growth'][]): Kernels {
  const table = [Int, Int, Int, Int, Int, Int] as const;
  const transpose = kernel(table, (...args) =>
    transposing(
      args,
      (at) => Floats.load(at),
      (value, at) => value.store(at),
    ),
  );
  /** Transposes the potentials, which lie `apart`, and adds their growth to the cells at `before` from the target. */
  const grow = kernel([Int, Int, ...table], (apart, before, ...args) => {
    const [decay, ...rest] = range(1 + 3 * growths.length).map((i) =>
      Floats.loadSplat(COEFFICIENTS + 4 * i),
    );
    const changeAt = (at: Int): Floats =>
      decay.add(
        ...growths.map((growth, k) => {
          const [m, steepness, height] = rest.slice(3 * k);
          const potential = Floats.load(at.add(apart.mul(k)));
          return PEAKS[growth](potential.sub(m).mul(steepness).squared()).mul(height);
        }),
      );
    transposing(args, changeAt, (change, at) =>
      Floats.load(at.add(before)).add(change).clamp(0, 1).store(at),
    );
  });
  /** Multiplies rows of `COLUMN_BYTES` by those of a spectrum, which holds row k and row -k only once. */
  const multiply = kernel([Int, Int, Int, Int, Int], (source, target, rows, spectrum, pitch) =>
    each(0, rows, 1, (k) => {
      const gains = spectrum.add(k.min(rows.sub(k)).mul(pitch));
      const [from, to] = [source, target].map((first) => first.add(k.mul(COLUMN_BYTES)));
      for (let at = 0; at < COLUMN_BYTES; at += 16)
        Floats.load(from, at).mul(Floats.load(gains, at)).store(to, at);
    }),
  );
  return { transpose, grow, multiply };
}

/** The last axis is done so many bytes of each row at a time. */
export const COLUMN_BYTES = 192;
