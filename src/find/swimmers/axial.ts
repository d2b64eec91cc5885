/**
 * Steps a profile without lifting it: a convolution is an FFT along x and a Hankel transform along r.
 * In 4D that is hundreds of times less work, and d may be any real number from 2 up. It takes
 * only the polynomial core and growth.
 */
import { hartley, termOf, valueOf } from '../../engine/lenia/hartley.js';
import { CORES, type LeniaKernel, type LeniaRule, MAX_KERNELS } from '../../engine/lenia/rule.js';
import { modulo, range, sum } from '../../engine/shape.js';
import {
  each,
  type Exports,
  Floats,
  Int,
  kernel,
  type Kernels,
  variable,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { lengthOf, type Profile, sampleProfile } from '../../patterns/creatures/lift.js';
import { type Hankel, hankelOf } from './hankel.js';
import type { Sample, Subject } from './judge.js';

class AxialStepper implements Subject {
  private readonly space = new Workspace();
  private readonly run: Exports;
  private readonly hankel: Hankel;
  /** The addresses of its tables. */
  private readonly at;
  private readonly field: Float32Array;
  private kernelCount = 0;
  /** The centre of mass along x at the last sample, counted through every lap of the ring. */
  centre = 0;

  /** It is a ring along x, of `rows` cells. One stepper serves many creatures in turn. */
  constructor(
    readonly d: number,
    private readonly rows: number,
    private readonly columns: number,
  ) {
    const { space } = this;
    const table = (value = 0): number => space.copy(new Float32Array(rows * columns).fill(value));
    this.hankel = hankelOf(d - 1, columns);
    this.at = {
      field: table(),
      terms: table(),
      across: table(),
      means: table(),
      scale: table(1 / rows),
      forward: space.copy(this.hankel.forward),
      inverse: space.copy(this.hankel.inverse),
      spectra: range(MAX_KERNELS).map(() => table()),
      growths: range(MAX_KERNELS).map(() => space.reserve(20)),
    };
    this.run = space.compile(axialKernels(rows, columns));
    this.field = this.tableAt(this.at.field);
  }

  /** Starts again from the profile, enlarged by `scale`. */
  start({ R, T, kernels }: LeniaRule, profile: Profile, scale = 1): void {
    const { rows, columns, at, field } = this;
    const weights = sum(kernels.map(({ weight }) => weight));
    kernels.forEach((kernel, i) => {
      this.writeSpectrum(kernel, R, at.spectra[i]);
      // Only the sum of all the growths is clipped.
      const limits = i === kernels.length - 1 ? [0, 1] : [-Infinity, Infinity];
      const growth = [kernel.m, 1 / (3 * kernel.s), kernel.weight / weights / T, ...limits];
      this.space.floats.set(growth, at.growths[i] / 4);
    });
    this.kernelCount = kernels.length;
    this.centre = rows / 2;
    // A profile of its own size lies on whole rows, so that it is not blurred.
    const middle = rows / 2 - ((lengthOf(profile) - 1) % 2) / 2;
    for (let x = 0; x < rows; x++)
      this.hankel.radii.forEach((r, j) => {
        field[x * columns + j] = sampleProfile(profile, (x - middle) / scale, r / scale);
      });
  }

  step(generations: number): void {
    const { alongR, alongX, grow } = this.run;
    const { field, terms, across, means, scale, forward, inverse, spectra, growths } = this.at;
    for (let left = generations; left > 0; left--) {
      alongR(field, forward, across);
      alongX(across, scale, terms);
      for (let i = 0; i < this.kernelCount; i++) {
        alongX(terms, spectra[i], across);
        alongR(across, inverse, means);
        grow(means, growths[i], field);
      }
    }
  }

  sample(): Sample {
    const { rows, columns, field } = this;
    const { shells } = this.hankel;
    const first = Math.round(this.centre) - rows / 2;
    let mass = 0;
    let moment = 0;
    let isCramped = false;
    for (let x = first; x < first + rows; x++) {
      const row = modulo(x, rows) * columns;
      let layer = 0;
      for (let j = 0; j < columns; j++) layer += field[row + j] * shells[j];
      mass += layer;
      moment += layer * x;
      isCramped ||= field[row + ((3 * columns) >> 2)] > 0 || (x === first && layer > 0);
    }
    if (mass > 0) this.centre = moment / mass;
    return { mass, centre: [this.centre], ripple: 0, isCramped };
  }

  /** The creature as it is now, with no empty rows or columns around it. */
  profile(isReversed = false): Profile {
    const { rows, columns, field } = this;
    const first = Math.round(this.centre) - rows / 2;
    // Its radii are very nearly a cell apart, as a profile's are, but start farther from the line.
    const shift = (this.d - 2) / 4;
    const lines = range(rows).map((x) => {
      const start = modulo(first + x, rows) * columns;
      const row = { width: columns, values: field.subarray(start, start + columns) };
      return range(columns).map((j) => sampleProfile(row, 0, Math.abs(j + 0.5 - shift)));
    });
    if (isReversed) lines.reverse();
    const widths = lines.map((line) => line.findLastIndex(Boolean) + 1);
    const width = Math.max(...widths);
    const kept = lines.slice(widths.findIndex(Boolean), widths.findLastIndex(Boolean) + 1);
    return { width, values: Float32Array.from(kept.flatMap((line) => line.slice(0, width))) };
  }

  private tableAt(address: number): Float32Array {
    return this.space.floats.subarray(address / 4, address / 4 + this.rows * this.columns);
  }

  /** Lays the kernel out around x = 0, with weights that add up to 1, and transforms it as a field is. */
  private writeSpectrum({ rings, radius }: LeniaKernel, R: number, spectrum: number): void {
    const { rows, columns, at } = this;
    const { radii, shells } = this.hankel;
    const heights = this.tableAt(at.means);
    let total = 0;
    for (let x = 0; x < rows; x++)
      for (let j = 0; j < columns; j++) {
        const distance = Math.sqrt(Math.min(x, rows - x) ** 2 + radii[j] ** 2);
        const place = (rings.length * distance) / (R * radius);
        const height =
          place < rings.length ? rings[Math.floor(place)] * CORES.polynomial(place % 1) : 0;
        heights[x * columns + j] = height;
        total += height * shells[j];
      }
    this.run.alongR(at.means, at.forward, at.across);
    this.tableAt(at.means).fill(1 / total);
    this.run.alongX(at.across, at.means, spectrum);
  }
}

const steppers = new Map<string, AxialStepper>();

/** A stepper with room for a creature so many cells long, under a rule of this radius. */
export function axialStepper(d: number, R: number, length = 0): AxialStepper {
  const rows = 16 * Math.ceil((Math.max(length, 2.5 * R) + R) / 16);
  const columns = 8 * Math.ceil((1.8 * R) / 8);
  const key = `${d} ${rows} ${columns}`;
  if (!steppers.has(key)) steppers.set(key, new AxialStepper(d, rows, columns));
  return steppers.get(key) as AxialStepper;
}

/** A table of floats has a row for each x and a column for each r, in multiples of 8. Every parameter is an address. */
function axialKernels(rows: number, columns: number): Kernels {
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
