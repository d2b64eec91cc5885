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
import { type Axis, cellStrides, type Plan, STRIP } from './plan.js';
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

type Transform = (source: number, target: number, bytes: number) => void;

/** An axis of a plan, as one thread sees it. */
interface Stage extends Omit<Axis, 'forward' | 'backward'> {
  readonly forward: Transform;
  readonly backward: Transform;
  /** The bytes from a layer of cells to the next. */
  readonly sourceStride: number;
  readonly targetStride: number;
}

export class Phases implements PartStepper {
  private readonly instances = new Map<string, Exports>();
  private task!: StepTask;
  /** The turn of the first phase of `task`. */
  private turn = -1;
  private kernels!: Exports;
  private stages: Stage[] = [];
  private scratch: number[] = [];

  constructor(
    private readonly memory: WebAssembly.Memory,
    private readonly thread = 0,
  ) {}

  begin(task: StepTask, turn: number): void {
    const { axes, growths, scratch, threadBytes } = task.plan;
    const own = this.thread * threadBytes;
    const sourceStrides = cellStrides(axes.map(({ sources }) => sources));
    const targetStrides = cellStrides(axes.map(({ targets }) => targets));
    this.task = task;
    this.turn = turn;
    this.kernels = this.compiled(growths.join(), () => stepKernels(growths));
    this.scratch = scratch.map((address) => address + own);
    this.stages = axes.map((axis, i) => ({
      ...axis,
      buffer: i === axes.length - 1 ? axis.buffer : axis.buffer + own,
      forward: this.transformOf(axis.forward, own),
      backward: this.transformOf(axis.backward, own),
      sourceStride: 4 * sourceStrides[i],
      targetStride: 4 * targetStrides[i],
    }));
  }

  step(turn: number, part: number, parts: number): void {
    const phase = turn % PHASES;
    if (turn - phase !== this.turn) {
      const [length] = new Int32Array(this.memory.buffer);
      const json = new TextDecoder().decode(new Uint8Array(this.memory.buffer, TASK, length));
      this.begin(JSON.parse(json) as StepTask, turn - phase);
    }
    const { plan, source, after } = this.task;
    const last = plan.axes.length - 1;
    const { sources, pitch, targets } = plan.axes[last];
    const all = [sources, pitch, targets][phase];
    const unit = phase === 1 ? BATCH_BYTES : last === 1 ? STRIP : 1;
    const [from, to] = [part, part + 1].map((i) =>
      Math.min(all, unit * Math.ceil((all * i) / parts / unit)),
    );
    if (phase === 0) this.forward(last, source, from, to);
    else if (phase === 1) this.convolve(last, from, to);
    else this.backward(last, after, from, to);
  }

  /** Fills some rows of an axis's buffer, from the cells at an address. */
  private forward(axis: number, cells: number, from: number, to: number): void {
    const { transpose } = this.kernels;
    const { buffer, pitch, sourceStride: stride } = this.stages[axis];
    const below = this.stages[axis - 1];
    for (let i = from; axis > 1 && i < to; i++) {
      this.forward(axis - 1, cells + i * stride, 0, below.sources);
      below.forward(below.buffer, buffer + i * pitch, below.pitch);
    }
    for (let i = from; axis === 1 && i < to; i += STRIP) {
      const lines = Math.min(STRIP, to - i);
      transpose(cells + i * stride, stride, lines, below.sources, below.buffer, below.pitch);
      below.forward(below.buffer, this.scratch[0], 4 * lines);
      transpose(this.scratch[0], below.pitch, below.size, lines, buffer + i * pitch, pitch);
    }
  }

  private convolve(axis: number, from: number, to: number): void {
    const { spectra } = this.task.plan;
    const { size, buffer, pitch, apart, forward, backward } = this.stages[axis];
    const [spectrum, product] = this.scratch;
    for (let at = from; at < to; at += BATCH_BYTES) {
      const bytes = Math.min(BATCH_BYTES, to - at);
      forward(buffer + at, spectrum, bytes);
      for (let k = 0; k < spectra.length; k++) {
        this.kernels.multiply(spectrum, product, size, spectra[k] + at, pitch);
        backward(product, buffer + k * apart + at, bytes);
      }
    }
  }

  /** Makes the cells at an address, from some rows of an axis's buffers. */
  private backward(axis: number, cells: number, from: number, to: number): void {
    const { transpose, grow } = this.kernels;
    const { buffer, pitch, apart, targetStride: stride } = this.stages[axis];
    const below = this.stages[axis - 1];
    const kernels = this.task.plan.spectra.length;
    for (let i = from; axis > 1 && i < to; i++) {
      for (let k = 0; k < kernels; k++)
        below.backward(buffer + k * apart + i * pitch, below.buffer + k * below.apart, below.pitch);
      this.backward(axis - 1, cells + i * stride, 0, below.targets);
    }
    for (let i = from; axis === 1 && i < to; i += STRIP) {
      const lines = Math.min(STRIP, to - i);
      for (let k = 0; k < kernels; k++) {
        const rows = buffer + k * apart + i * pitch;
        transpose(rows, pitch, lines, below.size, this.scratch[0], below.pitch);
        below.backward(this.scratch[0], below.buffer + k * below.apart, 4 * lines);
      }
      const before = this.task.before - this.task.after;
      const strip = cells + i * stride;
      grow(below.apart, before, below.buffer, below.pitch, below.targets, lines, strip, stride);
    }
  }

  private transformOf(passes: readonly Pass[], own: number): Transform {
    const batch = this.task.plan.batch + own;
    const park = this.task.plan.park + own;
    const runs = passes.map(({ radix }, i) => {
      const write = i === 0 ? leafKernel : joinKernel;
      return this.compiled(`${i === 0} ${radix}`, () => write(radix)).pass;
    });
    const last = passes.length - 1;
    return (source, target, bytes) => {
      const most = last === 0 ? bytes : BATCH_BYTES;
      for (let at = 0; at < bytes; at += most)
        for (let i = 0; i <= last; i++) {
          const from = i === 0 ? source + at : batch;
          const to = i === last ? target + at : batch;
          runs[i](from, to, Math.min(most, bytes - at), passes[i].start, passes[i].end, park);
        }
    };
  }

  private compiled(name: string, write: () => Kernels): Exports {
    if (!this.instances.has(name)) {
      const shared = isShared(this.memory);
      const module = keptModule(['lenia', name, shared], () => compileKernels(write(), { shared }));
      this.instances.set(name, instantiate(module, this.memory));
    }
    return this.instances.get(name)!;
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
