/**
 * One thread's work on a step, in three phases. The first transforms each layer of the last axis
 * along all the others. The second transforms along the last axis, multiplies by each kernel's
 * spectrum, and transforms back. The third takes each layer the rest of the way back, and grows it.
 * No line depends on who transforms it, so any number of threads gives the same bits.
 */
import { range, sum } from '../shape.js';
import type { PartStepper } from '../stepper.js';
import { isShared, keptModule } from '../wasm/assembler.js';
import {
  compileKernels,
  each,
  type Exports,
  Floats,
  instantiate,
  Int,
  kernel,
  type Kernels,
  variable,
} from '../wasm/dialect.js';
import { BATCH_BYTES, joinKernel, leafKernel, type Pass } from './hartley.js';
import { type Axis, type Plan, STRIP } from './plan.js';
import type { LeniaKernel, LeniaRule } from './rule.js';

export const PHASES = 3;
/** For other threads, the memory has the task here as JSON. The first word of all is its length. */
export const TASK = 256;
export const TASK_BYTES = 32768;

/** The addresses of the cells that are convolved, of the targets' old values and of their new ones. */
export interface StepTask {
  readonly plan: Plan;
  readonly source: number;
  readonly before: number;
  readonly after: number;
}

export class Phases implements PartStepper {
  task!: StepTask;
  /** The turn of the first phase of `task`. */
  turn = -1;
  /** By radix: the kernels of a line's first pass, and of its later ones. */
  private readonly passes: Exports[string][][] = [[], []];
  private kernels!: Exports;
  /** This thread's addresses lie so far after those of the plan. */
  private own = 0;

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly thread = 0,
  ) {}

  step(turn: number, part: number, parts: number): void {
    const phase = turn % PHASES;
    if (turn - phase !== this.turn) {
      const [length] = new Int32Array(this.memory.buffer);
      const json = new TextDecoder().decode(new Uint8Array(this.memory.buffer, TASK, length));
      this.task = JSON.parse(json) as StepTask;
      this.turn = turn - phase;
    }
    const { plan, source, after } = this.task;
    this.kernels ??= this.compile(plan.growths, () => stepKernels(plan.growths));
    this.own = this.thread * plan.threadBytes;
    const last = plan.axes.length - 1;
    const { sources, pitch, targets, buffer } = plan.axes[last];
    const all = [sources, pitch, targets][phase];
    const unit = phase === 1 ? BATCH_BYTES : last === 1 ? STRIP : 1;
    const [from, to] = [part, part + 1].map((i) =>
      Math.min(all, unit * Math.ceil((all * i) / parts / unit)),
    );
    if (phase === 0) this.forward(last, buffer, source, from, to);
    else if (phase === 1) this.convolve(plan.axes[last], from, to);
    else this.backward(last, buffer, after, from, to);
  }

  /** Fills some rows of an axis's buffer, from the cells at an address. */
  private forward(axis: number, buffer: number, cells: number, from: number, to: number): void {
    const { axes, scratch } = this.task.plan;
    const { pitch, sourceStride: stride } = axes[axis];
    const below = axes[axis - 1];
    const rows = below.buffer + this.own;
    const spare = scratch[0] + this.own;
    for (let i = from; axis > 1 && i < to; i++) {
      this.forward(axis - 1, rows, cells + i * stride, 0, below.sources);
      this.transform(below.forward, rows, buffer + i * pitch, below.pitch);
    }
    for (let i = from; axis === 1 && i < to; i += STRIP) {
      const lines = Math.min(STRIP, to - i);
      this.kernels.transpose(cells + i * stride, stride, lines, below.sources, rows, below.pitch);
      this.transform(below.forward, rows, spare, 4 * lines);
      this.kernels.transpose(spare, below.pitch, below.size, lines, buffer + i * pitch, pitch);
    }
  }

  private convolve(axis: Axis, from: number, to: number): void {
    const { spectra, scratch } = this.task.plan;
    const [spectrum, product] = scratch.map((address) => address + this.own);
    for (let at = from; at < to; at += BATCH_BYTES) {
      const bytes = Math.min(BATCH_BYTES, to - at);
      this.transform(axis.forward, axis.buffer + at, spectrum, bytes);
      for (let k = 0; k < spectra.length; k++) {
        this.kernels.multiply(spectrum, product, axis.size, spectra[k] + at, axis.pitch);
        this.transform(axis.backward, product, axis.buffer + k * axis.apart + at, bytes);
      }
    }
  }

  /** Makes the cells at an address, from some rows of an axis's buffers. */
  private backward(axis: number, buffer: number, cells: number, from: number, to: number): void {
    const { transpose, grow } = this.kernels;
    const { axes, scratch, spectra } = this.task.plan;
    const { pitch, apart, targetStride: stride } = axes[axis];
    const below = axes[axis - 1];
    const rows = below.buffer + this.own;
    const spare = scratch[0] + this.own;
    const before = this.task.before - this.task.after;
    for (let i = from; i < to; i += axis > 1 ? 1 : STRIP) {
      const lines = Math.min(STRIP, to - i);
      for (let k = 0; k < spectra.length; k++) {
        const row = buffer + k * apart + i * pitch;
        if (axis === 1) {
          transpose(row, pitch, lines, below.size, spare, below.pitch);
          this.transform(below.backward, spare, rows + k * below.apart, 4 * lines);
        } else this.transform(below.backward, row, rows + k * below.apart, below.pitch);
      }
      const layer = cells + i * stride;
      if (axis > 1) this.backward(axis - 1, rows, layer, 0, below.targets);
      else grow(below.apart, before, rows, below.pitch, below.targets, lines, layer, stride);
    }
  }

  /** Transforms the lines in so many bytes of each row. */
  private transform(passes: readonly Pass[], source: number, target: number, bytes: number): void {
    const batch = this.task.plan.batch + this.own;
    const park = this.task.plan.park + this.own;
    const last = passes.length - 1;
    const most = last === 0 ? bytes : BATCH_BYTES;
    for (let at = 0; at < bytes; at += most)
      for (let i = 0; i <= last; i++) {
        const { radix, start, end } = passes[i];
        const run = (this.passes[Math.sign(i)][radix] ??= this.compilePass(i === 0, radix));
        const from = i === 0 ? source + at : batch;
        run(from, i === last ? target + at : batch, Math.min(most, bytes - at), start, end, park);
      }
  }

  private compilePass(isLeaf: boolean, radix: number): Exports[string] {
    return this.compile([isLeaf, radix], () => (isLeaf ? leafKernel : joinKernel)(radix)).pass;
  }

  private compile(key: unknown, write: () => Kernels): Exports {
    const shared = isShared(this.memory);
    const module = keptModule(['lenia', key, shared], () => compileKernels(write(), { shared }));
    return instantiate(module, this.memory);
  }
}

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

function stepKernels(growths: readonly LeniaKernel['growth'][]): Kernels {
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
  /** Multiplies rows of `BATCH_BYTES` by those of a spectrum, which holds row k and row -k only once. */
  const multiply = kernel([Int, Int, Int, Int, Int], (source, target, rows, spectrum, pitch) =>
    each(0, rows, 1, (k) => {
      const gains = spectrum.add(k.min(rows.sub(k)).mul(pitch));
      const [from, to] = [source, target].map((first) => first.add(k.mul(BATCH_BYTES)));
      for (let at = 0; at < BATCH_BYTES; at += 16)
        Floats.load(from, at).mul(Floats.load(gains, at)).store(to, at);
    }),
  );
  return { transpose, grow, multiply };
}
