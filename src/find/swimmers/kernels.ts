/** The axial stepper's arithmetic, on tables of floats with a row for each x and a column for each r. */
import { I32 } from '../../engine/wasm/assembler.js';
import { bump, each, emit, integer, type Kernel, set, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  load,
  loadSplat,
  store,
} from '../../engine/wasm/operators.js';
import { range } from '../../engine/shape.js';

const { add, sub, mul, max, clamp } = floats;

/** Hartley's transform is the FFT of real numbers, and is its own inverse but for scale. Each lane has a line. */
function hartley(line: Expression[]): Expression[] {
  const half = line.length / 2;
  if (half < 1) return [vector(line[0])];
  const [even, odd] = [0, 1].map((parity) => hartley(line.filter((_, i) => i % 2 === parity)));
  const terms: Expression[] = [];
  for (const k of range(half)) {
    const angle = (Math.PI * k) / half;
    const twiddled =
      k === 0 || 2 * k === half
        ? odd[k]
        : vector(add(mul(odd[k], Math.cos(angle)), mul(odd[half - k], Math.sin(angle))));
    terms[k] = vector(add(even[k], twiddled));
    terms[k + half] = vector(sub(even[k], twiddled));
  }
  return terms;
}

/** `rows` is a power of two, and `columns` a multiple of 8. Parameters are addresses. */
export function axialKernels(rows: number, columns: number): Record<string, Kernel> {
  const rowBytes = 4 * columns;
  const kernel = (write: Required<Kernel>['write']): Kernel => ({
    params: range(write.length).map(() => I32),
    write,
  });
  return {
    /** Transforms the product of two tables along x. */
    alongX: kernel((table, factors, result) =>
      each(0, rowBytes, 16, (column) => {
        const [a, b, to] = [table, factors, result].map((start) => integer(int.add(start, column)));
        const line = range(rows).map((x) => mul(load(a, x * rowBytes), load(b, x * rowBytes)));
        hartley(line).forEach((term, x) => emit(store(to, x * rowBytes, term)));
      }),
    ),
    /** Multiplies each row by a matrix. A block of four rows by eight columns fills the registers. */
    alongR: kernel((table, matrix, result) =>
      each(0, rows * rowBytes, 4 * rowBytes, (row) =>
        each(0, rowBytes, 32, (column) => {
          const from = integer(int.add(table, row));
          const by = integer(int.add(matrix, column));
          const to = integer(int.add(result, row, column));
          const sums = range(8).map(() => vector(floats.of(0)));
          each(0, columns, 1, () => {
            const entries = [0, 16].map((offset) => vector(load(by, offset)));
            for (const x of range(4)) {
              const value = vector(loadSplat(from, x * rowBytes));
              entries.forEach((entry, i) =>
                set(sums[2 * x + i], add(sums[2 * x + i], mul(value, entry))),
              );
            }
            bump(from, 4);
            bump(by, rowBytes);
          });
          sums.forEach((total, i) => emit(store(to, (i >> 1) * rowBytes + 16 * (i & 1), total)));
        }),
      ),
    ),
    /** Adds one kernel's growth to the field, and clips the sum. */
    grow: kernel((means, settings, field) => {
      const [m, narrowness, rate, low, high] = range(5).map((i) =>
        vector(loadSplat(settings, 4 * i)),
      );
      each(0, rows * rowBytes, 16, (at) => {
        const off = vector(mul(sub(load(int.add(means, at)), m), narrowness));
        const peak = vector(max(0, sub(1, mul(off, off))));
        const squared = vector(mul(peak, peak));
        const growth = mul(rate, sub(mul(squared, squared, 2), 1));
        const cell = integer(int.add(field, at));
        emit(store(cell, 0, clamp(add(load(cell), growth), low, high)));
      });
    }),
  };
}
