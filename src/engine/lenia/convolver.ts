/** The memory in which boxes of cells are stepped, and the spectra that it keeps from one to the next. */
import { outOfMemory } from '../error.js';
import type { Crew } from '../stepper.js';
import { volume } from '../shape.js';
import { growTo, MAX_PAGES } from '../wasm/assembler.js';
import { COEFFICIENTS, coefficientsOf } from './kernel.js';
import { PHASES, Phases, TASK, TASK_BYTES, type StepTask } from './phases.js';
import { type Extent, type Plan, planOf, spectrumBytes, writePlan } from './plan.js';
import { type LeniaRule, weightsOf } from './rule.js';
import { writeSpectrum } from './spectrum.js';

const FIRST_FREE = TASK + TASK_BYTES;
/** Past this, the spectra of earlier boxes are dropped. */
const MAX_KEPT_BYTES = 2 ** 27;
/** A smaller box is stepped in less time than threads take to meet. */
const MIN_SHARED = 2 ** 16;
/** Threads are started once so many cells have been stepped, which takes about as long as starting them. */
const WORTH_THREADS = 2 ** 23;

/** A line is stepped as a plane of one row. */
const inPlane = (extents: readonly Extent[]): readonly Extent[] =>
  extents.length > 1 ? extents : [...extents, { size: 1, sources: 1, targets: 1, shift: 0 }];

/** The memory that one box needs. */
export function bytesToStep(extents: readonly Extent[], rule: LeniaRule, threads = 1): number {
  const axes = inPlane(extents);
  const spectra = rule.kernels.length * spectrumBytes(axes.map(({ size }) => size));
  return planOf(axes, rule, threads, FIRST_FREE, FIRST_FREE + spectra).end;
}

export class Convolver {
  readonly weights: Float64Array[];
  private readonly memory: WebAssembly.Memory;
  private readonly phases: Phases;
  /** The address of the kernels' spectra, by the sizes of a box. */
  private readonly spectra = new Map<string, number>();
  private spectraEnd = FIRST_FREE;
  private turn = 0;
  private cellsStepped = 0;

  /** `rule` may be replaced by one that differs only in its growths. */
  constructor(
    public rule: LeniaRule,
    private readonly d: number,
    private readonly limit: number,
    private readonly crew?: Crew,
  ) {
    this.weights = weightsOf(rule, d);
    this.memory = new WebAssembly.Memory({
      initial: 1,
      ...(crew && { maximum: MAX_PAGES, shared: true }),
    });
    this.phases = new Phases(this.memory);
  }

  /** Makes room to step a box. Whatever an earlier plan had in memory is lost. */
  prepare(extents: readonly Extent[]): Plan {
    const axes = inPlane(extents);
    const sizes = axes.map(({ size }) => size);
    const key = sizes.join();
    const bytes = spectrumBytes(sizes);
    const threads = this.crew?.threads ?? 1;
    const need = bytesToStep(axes, this.rule, threads);
    if (need > this.limit) throw outOfMemory(this.limit);
    const isNew = !this.spectra.has(key);
    if (
      this.spectraEnd > (isNew ? MAX_KEPT_BYTES : Infinity) ||
      this.spectraEnd + need > this.limit
    ) {
      this.spectra.clear();
      this.spectraEnd = FIRST_FREE;
    }
    const kept = this.spectra.get(key);
    const first = kept ?? this.spectraEnd;
    if (!kept) this.spectraEnd += this.weights.length * bytes;
    const plan = planOf(axes, this.rule, threads, first, this.spectraEnd);
    growTo(this.memory, plan.end);
    this.spectra.set(key, first);
    if (!kept)
      plan.spectra.forEach((address, k) =>
        writeSpectrum(this.floatsAt(address, bytes / 4), this.weights[k], sizes, this.d),
      );
    writePlan(this.memory, plan, threads);
    return plan;
  }

  /** A view that holds until the next `prepare`. */
  floatsAt(address: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, length);
  }

  step(task: StepTask): void {
    const { memory, phases } = this;
    const coefficients = coefficientsOf(this.rule);
    this.floatsAt(COEFFICIENTS, coefficients.length).set(coefficients);
    const cells = volume(task.plan.axes.map(({ size }) => size));
    this.cellsStepped += cells;
    const crew = cells >= MIN_SHARED && this.cellsStepped >= WORTH_THREADS ? this.crew : undefined;
    if (crew) {
      const json = new TextEncoder().encode(JSON.stringify(task));
      new Int32Array(memory.buffer)[0] = json.length;
      new Uint8Array(memory.buffer, TASK, TASK_BYTES).set(json);
    }
    phases.begin(task, this.turn);
    for (let phase = 0; phase < PHASES; phase++)
      if (crew) crew.run({ lenia: memory }, phases, this.turn + phase);
      else phases.step(this.turn + phase, 0, 1);
    this.turn = (this.turn + PHASES) % (PHASES * 2 ** 28);
  }
}
