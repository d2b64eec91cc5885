/**
 * One thread's work on a step, in three phases. The first transforms each layer of the last axis
 * along all the others. The second transforms along the last axis, multiplies by each kernel's
 * spectrum, and transforms back. The third takes each layer the rest of the way back, and grows it.
 * No line depends on who transforms it, so any number of threads gives the same bits.
 */
import type { PartStepper } from '../stepper.js';
import { isShared, keptModule } from '../wasm/assembler.js';
import { compileKernels, type Exports, instantiate, type Kernels } from '../wasm/dialect.js';
import { COLUMN_BYTES, stepKernels } from './kernel.js';
import { BATCH_BYTES, joinKernel, leafKernel, type Pass } from './line.js';
import { type Axis, cellStrides, type Plan, STRIP } from './plan.js';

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
    const unit = phase === 1 ? COLUMN_BYTES : last === 1 ? STRIP : 1;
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
    for (let at = from; at < to; at += COLUMN_BYTES) {
      const bytes = Math.min(COLUMN_BYTES, to - at);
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
