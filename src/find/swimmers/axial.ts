/**
 * Steps a profile without lifting it: a convolution is an FFT along x and a Hankel transform along r.
 * In 4D that is about a thousand times less work, and d may be any real number from 2 up. It takes
 * only the polynomial core and growth.
 */
import { CORES, type LeniaKernel, type LeniaRule, MAX_KERNELS } from '../../engine/lenia/rule.js';
import { modulo, range, sum } from '../../engine/shape.js';
import { type Exports, Workspace } from '../../engine/wasm/dialect.js';
import { lengthOf, type Profile, sampleProfile } from '../../patterns/creatures/profile.js';
import { type Hankel, hankelOf, sphericalWave } from './hankel.js';
import type { Sample, Subject } from './judge.js';
import { axialKernels } from './kernels.js';

/** The radii at which a ring is sampled, and the entries of the table of waves to a radian. */
const RING_SAMPLES = 24;
const FINENESS = 16;

export class AxialStepper implements Subject {
  private readonly space = new Workspace();
  private readonly run: Exports;
  private readonly hankel: Hankel;
  private readonly waveTable: number[] = [];
  private readonly rings = new Map<string, Float32Array>();
  /** The addresses of its tables. */
  private readonly at;
  private readonly field: Float32Array;
  private kernels = 0;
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
      this.writeSpectrum(kernel, R, this.tableAt(at.spectra[i]));
      // Only the sum of all the growths is clipped.
      const limits = i === kernels.length - 1 ? [0, 1] : [-Infinity, Infinity];
      const growth = [kernel.m, 1 / (3 * kernel.s), kernel.weight / weights / T, ...limits];
      this.space.floats.set(growth, at.growths[i] / 4);
    });
    this.kernels = kernels.length;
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
      for (let i = 0; i < this.kernels; i++) {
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
    const { radii } = this.hankel;
    const first = Math.round(this.centre) - rows / 2;
    const stencils = range(columns - 2).map((j) => stencilAt(j + 0.5, radii));
    const lines = range(rows).map((x) => {
      const row = modulo(first + x, rows) * columns;
      return stencils.map((stencil) => {
        const value = stencil.reduce((all, [j, weight]) => all + weight * field[row + j], 0);
        return value < 1 / 255 ? 0 : Math.min(1, value);
      });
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

  /** A kernel's spectrum is the sum of its rings', which a search meets again and again. */
  private writeSpectrum({ rings, radius }: LeniaKernel, R: number, spectrum: Float32Array): void {
    let total = 0;
    spectrum.fill(0);
    rings.forEach((height, ring) => {
      const terms = this.ringSpectrum(ring, (R * radius) / rings.length);
      for (let i = 0; i < spectrum.length; i++) spectrum[i] += height * terms[i];
      total += height * terms[spectrum.length];
    });
    for (let i = 0; i < spectrum.length; i++) spectrum[i] /= total;
  }

  /** After the table comes the term of wave number 0, which is the ring's whole weight. */
  private ringSpectrum(ring: number, breadth: number): Float32Array {
    const { d, rows, columns, waveTable } = this;
    const key = `${ring} ${breadth}`;
    const known = this.rings.get(key);
    if (known) return known;
    const waves = range(rows).flatMap((x) =>
      this.hankel.waves.map((k) => Math.hypot(k, (2 * Math.PI * Math.min(x, rows - x)) / rows)),
    );
    const terms = new Float32Array(rows * columns + 1);
    for (const sample of range(RING_SAMPLES)) {
      const u = (sample + 0.5) / RING_SAMPLES;
      const r = (ring + u) * breadth;
      const weight = CORES.polynomial(u) * r ** (d - 1);
      for (let i = 0; i < terms.length; i++) {
        const place = (waves[i] ?? 0) * r * FINENESS;
        const low = Math.floor(place);
        while (waveTable.length <= low + 1)
          waveTable.push(sphericalWave(d, waveTable.length / FINENESS));
        terms[i] +=
          weight * (waveTable[low] + (place - low) * (waveTable[low + 1] - waveTable[low]));
      }
    }
    this.rings.set(key, terms);
    return terms;
  }
}

/** The columns and weights of Lagrange's cubic through the four nearest radii, mirror images included. */
function stencilAt(r: number, radii: readonly number[]): [number, number][] {
  const nodes = [-radii[1], -radii[0], ...radii];
  const next = nodes.findIndex((node) => node > r);
  const near = nodes.slice(next - 2, next + 2);
  return near.map((node) => [
    radii.indexOf(Math.abs(node)),
    near.reduce((all, other) => (other === node ? all : (all * (r - other)) / (node - other)), 1),
  ]);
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
