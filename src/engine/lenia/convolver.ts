/** The memory in which boxes of cells are stepped, and the spectra that it keeps from one to the next. */
import { range, type Shape, volume } from '../shape.js';
import type { Crew } from '../stepper.js';
import { growTo, MAX_PAGES } from '../wasm/assembler.js';
import {
  COEFFICIENTS,
  coefficientsOf,
  PHASES,
  Phases,
  type StepTask,
  TASK,
  TASK_BYTES,
} from './phases.js';
import { type Extent, pitchesOf, type Plan, planOf, spectrumBytes, writePlan } from './plan.js';
import { type LeniaRule, weightsOf } from './rule.js';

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
  const spectra = rule.kernels.length * spectrumBytes(inPlane(extents).map(({ size }) => size));
  return planOf(inPlane(extents), rule, threads, FIRST_FREE, FIRST_FREE + spectra).end;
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
    readonly crew?: Crew,
  ) {
    this.weights = weightsOf(rule, d);
    this.memory = new WebAssembly.Memory({
      initial: 1,
      ...(crew && { maximum: MAX_PAGES, shared: true }),
    });
    this.phases = new Phases(this.memory);
  }

  /** Lays out the step of a box. Earlier plans are lost, and their spectra too if they take more than `room`. */
  prepare(extents: readonly Extent[], room = Infinity): Plan {
    const { spectra, weights } = this;
    const sizes = inPlane(extents).map(({ size }) => size);
    const key = sizes.join();
    const bytes = spectrumBytes(sizes);
    const threads = this.crew?.threads ?? 1;
    if (this.spectraEnd > Math.min(room, spectra.has(key) ? Infinity : MAX_KEPT_BYTES)) {
      spectra.clear();
      this.spectraEnd = FIRST_FREE;
    }
    const isNew = !spectra.has(key);
    if (isNew) {
      spectra.set(key, this.spectraEnd);
      this.spectraEnd += weights.length * bytes;
    }
    const plan = planOf(inPlane(extents), this.rule, threads, spectra.get(key)!, this.spectraEnd);
    growTo(this.memory, plan.end);
    for (let k = 0; isNew && k < weights.length; k++)
      writeSpectrum(this.floatsAt(plan.spectra[k], bytes / 4), weights[k], sizes, this.d);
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
    phases.task = task;
    phases.turn = this.turn;
    for (let phase = 0; phase < PHASES; phase++)
      if (crew) crew.run({ lenia: memory }, phases, this.turn + phase);
      else phases.step(this.turn + phase, 0, 1);
    this.turn = (this.turn + PHASES) % (PHASES * 2 ** 28);
  }
}

/**
 * Writes what convolving with a kernel does to each number of a transformed box, laid out as the
 * buffers are. `weights` go by squared distance, and `d` axes count in that distance.
 *
 * The kernel is its own mirror image, so this is a sum of cosines along each axis in turn. What is
 * left to sum depends only on the squared distance along the other axes, so no grid of weights is made.
 */
function writeSpectrum(
  spectrum: Float32Array,
  weights: Float64Array,
  sizes: Shape,
  d: number,
): void {
  const pitches = pitchesOf(sizes).map((bytes, axis) => (axis === 0 ? 1 : bytes / 4));
  const offsets = sizes.map((_, axis) => range(axis < d ? Math.sqrt(weights.length) : 1));
  // These are the squared distances that occur within the axes below each one.
  const distances = [[0]];
  for (const along of offsets.slice(0, -1)) {
    const all = new Set<number>();
    for (const squared of distances.at(-1)!)
      for (const x of along) if (squared + x * x < weights.length) all.add(squared + x * x);
    distances.push([...all]);
  }
  // Each offset but 0 stands for its mirror image too.
  const waves = sizes.map((size, axis) =>
    range(Math.floor(size / 2) + 1).map((k) =>
      Float64Array.from(
        offsets[axis],
        (x) => Math.min(x + 1, 2) * Math.cos((2 * Math.PI * k * x) / size),
      ),
    ),
  );
  const sums = sizes.map(() => new Float64Array(weights.length));
  const scale = 1 / volume(sizes);
  const write = (axis: number, left: Float64Array, first: number): void => {
    const size = sizes[axis];
    const pitch = pitches[axis];
    for (let k = 0; 2 * k <= size; k++) {
      const row = first + k * pitch;
      const mirror = k === 0 ? row : first + (size - k) * pitch;
      const wave = waves[axis][k];
      if (axis === 0) {
        spectrum[row] = spectrum[mirror] = scale * sumAlong(wave, left, 0);
        continue;
      }
      for (const squared of distances[axis]) sums[axis][squared] = sumAlong(wave, left, squared);
      write(axis - 1, sums[axis], row);
      if (axis < sizes.length - 1) spectrum.copyWithin(mirror, row, row + pitch);
    }
  };
  spectrum.fill(0);
  write(sizes.length - 1, weights, 0);
}

/** Sums the weights along a line that lies at this squared distance, each times the wave. */
function sumAlong(wave: Float64Array, weights: Float64Array, squared: number): number {
  let sum = 0;
  for (let x = 0; x < wave.length && squared + x * x < weights.length; x++)
    sum += wave[x] * weights[squared + x * x];
  return sum;
}
