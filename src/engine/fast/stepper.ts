import { Grid, type BitPlane } from '../grid.js';
import type { LifeRule, LifeWorld } from '../rule.js';
import { type Box, clip, dot, type Point, volume } from '../shape.js';
import { type Probe, stepEach, type Stepper } from '../stepper.js';
import { compile, type CompiledKernel, type Scheduler, schedulerFor } from './compile.js';
import { countLayers } from './count-layers.js';
import { compileKernel } from './kernel.js';
import { bitLength, capOf, intervalEnds } from './logic.js';
import { tableEntryOf, type MemoryMap, rimsOf, type GridTuning } from './memory-map.js';
import { GridProbe } from './probe.js';

/** Compiling a rule takes about as long as stepping this many cells. */
const COMPILE_CELLS = 2 ** 27;
/** A table has 16-byte vectors, and each of their four words is all zeros or all ones. */
const VECTOR_WORDS = 4;

/** The SIMD stepper of a grid. */
export class FastStepper extends Grid implements Stepper {
  readonly compiled: CompiledKernel;
  scheduler: Scheduler;
  /** Which of the two planes holds the live cells. */
  turn = 0;
  age = 0;
  /** The steps that are left before a provisional table gives way to the rule's own kernel. */
  private tabledSteps = Infinity;

  constructor(
    public world: LifeWorld,
    private readonly tuning: GridTuning = {},
  ) {
    const compiled = compile(world, tuning);
    const { map, memory } = compiled;
    const [alive, previous, ...decay] = map.planes.map(
      (at) => new Int32Array(memory.buffer, at, map.planeBytes / 4),
    );
    super(world.shape, alive, previous, decay, map);
    this.compiled = compiled;
    this.scheduler = schedulerFor(compiled, 0);
    if (tuning.tableCap !== undefined) this.retable(world.rule);
    if (tuning.isProvisional) this.tabledSteps = COMPILE_CELLS / volume(world.shape);
  }

  override clear(): void {
    super.clear();
    this.age = 0;
  }

  override setRun(point: Point, length: number, state: number): void {
    super.setRun(point, length, state);
    this.touch(point);
  }

  override addRun(point: Point, length: number, bits: BitPlane): void {
    super.addRun(point, length, bits);
    this.touch(point);
  }

  private touch(point: Point): void {
    const { scheduler } = this;
    if ('touch' in scheduler) scheduler.touch(point[this.compiled.map.sides.length - 1] ?? 0);
  }

  step(generations = 1, until = Infinity): void {
    stepEach(generations, until, () => {
      if (--this.tabledSteps < 0) this.specialise();
      this.scheduler.step(this.turn, 0, 1);
      this.flip();
    });
  }

  private specialise(): void {
    const { world, compiled } = this;
    const map = { ...(compiled.map as MemoryMap), cap: capOf(world.rule, world.shape.length) };
    const module = compileKernel(world, map, {});
    this.scheduler = schedulerFor({ module, memory: compiled.memory, map }, 0);
    this.tabledSteps = Infinity;
  }

  /** Makes the plane that was just written the present one. */
  flip(): void {
    const written = this.previous;
    this.previous = this.alive;
    this.alive = written;
    this.age++;
    this.turn ^= 1;
  }

  population(): number {
    return this.overlap(this.alive, this.alive);
  }

  /** A box of whole layers of the last few axes is one stretch of the plane. */
  count(box: Box): bigint | undefined {
    const { low, high } = clip(box, this.shape);
    const cut = low.findIndex((x, axis) => high[axis] - x !== this.shape[axis]);
    if (cut < this.layout.sheetAxes || low.some((x, axis) => axis >= cut && high[axis] !== x + 1))
      return undefined;
    const first = dot(low, this.strides) / 32;
    const words = this.alive.subarray(first, first + this.strides[cut] / 32);
    return BigInt(this.overlap(words, words));
  }

  countLayers(axes: readonly number[], counts: Int32Array): void {
    countLayers(this, axes, counts);
  }

  probe(axes: readonly number[]): Probe {
    return new GridProbe(this, this.compiled.memory, axes, rimsOf(this.world, this.tuning));
  }

  /** Cells that are alive now and were a generation ago. */
  survivors(): number {
    return this.overlap(this.alive, this.previous);
  }

  /** Counts the bits set in both of two equally long parts of this grid's planes. */
  overlap(a: BitPlane, b: BitPlane): number {
    return this.scheduler.kernel.overlap(a.byteOffset, b.byteOffset, a.byteOffset + a.byteLength);
  }

  /**
   * Changes the rule of a stepper made with `tableCap` to another interval rule, with the same
   * states and neighbourhood and no end above that cap.
   */
  retable(rule: LifeRule): void {
    const { table, cap } = this.compiled.map as MemoryMap;
    const [dead, live] = intervalEnds(rule) as number[][];
    const words = new Int32Array(this.compiled.memory.buffer);
    for (let bit = 0; bit < bitLength(cap); bit++)
      for (const end of [0, 1]) {
        const { ofDead, differs } = tableEntryOf(table, end, bit);
        const fill = (address: number, number: number): Int32Array =>
          words.fill(-((number >> bit) & 1), address / 4, address / 4 + VECTOR_WORDS);
        fill(ofDead, dead[end]);
        fill(differs, dead[end] ^ live[end]);
      }
    this.world = { ...this.world, rule };
  }
}
