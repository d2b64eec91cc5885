/** The axial stepper's arithmetic, on tables of floats with a row for each x and a column for each r. */
import { hartley, termOf, valueOf } from '../../engine/lenia/butterflies.js';
import { range } from '../../engine/shape.js';
import { each, Floats, Int, kernel, type Kernels, variable } from '../../engine/wasm/dialect.js';

/** `rows` and `columns` are multiples of 8. Every parameter is an address. */
export function axialKernels(rows: number, columns: number): Kernels {
  const rowBytes = 4 * columns;
  /** Transforms the product of two tables along x. Hartley's FFT is its own inverse but for scale. */
  const alongX = kernel([Int, Int, Int], (table, factors, result) =>
    each(0, rowBytes, 16, (column) => {
      const [a, b, to] = [table, factors, result].map((start) => start.add(column));
      const line = range(rows).map((x) =>
        Floats.load(a, x * rowBytes).mul(Floats.load(b, x * rowBytes)),
      );
      hartley(line.map(termOf)).forEach((term, x) => valueOf(term).store(to, x * rowBytes));
    }),
  );
  /** Multiplies each row by a matrix. A block of four rows by eight columns fills the registers. */
  const alongR = kernel([Int, Int, Int], (table, matrix, result) =>
    each(0, rows * rowBytes, 4 * rowBytes, (row) =>
      each(0, rowBytes, 32, (column) => {
        const by = variable(matrix.add(column));
        const sums = range(4).map(() => [variable(Floats.of(0)), variable(Floats.of(0))]);
        each(table.add(row), table.add(row, rowBytes), 4, (from) => {
          const entries = [Floats.load(by), Floats.load(by, 16)];
          sums.forEach((pair, x) => {
            const value = Floats.loadSplat(from, x * rowBytes);
            pair.forEach((total, i) => total.set(total.add(value.mul(entries[i]))));
          });
          by.advance(rowBytes);
        });
        const to = result.add(row, column);
        sums.forEach((pair, x) =>
          pair.forEach((total, i) => total.store(to, x * rowBytes + 16 * i)),
        );
      }),
    ),
  );
  /** Adds one kernel's growth to the field, and clips the sum. */
  const grow = kernel([Int, Int, Int], (means, settings, field) => {
    const [m, narrowness, rate, low, high] = range(5).map((i) => Floats.loadSplat(settings, 4 * i));
    each(0, rows * rowBytes, 16, (at) => {
      const peak = Floats.load(means.add(at)).sub(m).mul(narrowness).squared().complement().max(0);
      const growth = peak.squared().squared().mul(2).sub(1).mul(rate);
      Floats.load(field.add(at)).add(growth).clamp(low, high).store(field.add(at));
    });
  });
  return { alongX, alongR, grow };
}
