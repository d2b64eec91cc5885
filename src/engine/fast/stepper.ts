import { Grid, type Plane } from '../grid.js';
import type { LifeRule, LifeWorld } from '../rule.js';
import { type Box, clip, dot, type Point } from '../shape.js';
import { type Probe, stepEach, type Stepper } from '../stepper.js';
import { compile, type CompiledKernel, type Scheduler, schedulerFor } from './compile.js';
import { countLayers } from './count-layers.js';
import { bitLength, intervalEnds } from './logic.js';
import { type MemoryMap, rimsOf, type Tuning } from './memory-map.js';
import { GridProbe } from './probe.js';

/** The SIMD stepper of a grid. */
export class FastStepper extends Grid implements Stepper {
  readonly compiled: CompiledKernel;
  readonly scheduler: Scheduler;
  /** Which of the two planes holds the live cells. */
  turn = 0;
  age = 0;

  constructor(
    public world: LifeWorld,
    private readonly tuning: Tuning = {},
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
  }

  override clear(): void {
    super.clear();
    this.age = 0;
  }

  override setRun(point: Point, length: number, state: number): void {
    super.setRun(point, length, state);
    this.touch(point);
  }

  override addRun(point: Point, length: number, bits: Plane): void {
    super.addRun(point, length, bits);
    this.touch(point);
  }

  private touch(point: Point): void {
    const { scheduler } = this;
    if ('touch' in scheduler) scheduler.touch(point[this.compiled.map.sides.length - 1] ?? 0);
  }

  step(generations = 1, until = Infinity): void {
    stepEach(generations, until, () => {
      this.scheduler.step(this.turn, 0, 1);
      this.flip();
    });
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
  overlap(a: Plane, b: Plane): number {
    return this.scheduler.kernel.overlap(a.byteOffset, b.byteOffset, a.byteOffset + a.byteLength);
  }

  /**
   * Changes the rule of a stepper made with `tableCap` to another interval rule, with the same
   * states and neighbourhood and no end above that cap.
   */
  retable(rule: LifeRule): void {
    const { table, cap } = this.compiled.map as MemoryMap;
    const [dead, live] = intervalEnds(rule) as number[][];
    // For each bit of each end: a vector of its value for a dead cell, then of how a live one's differs.
    const words = new Int32Array(this.compiled.memory.buffer, table, 16 * bitLength(cap));
    for (let i = 0; i < words.length; i++) {
      const end = (i >> 3) & 1;
      words[i] = -(((i & 4 ? dead[end] ^ live[end] : dead[end]) >> (i >> 4)) & 1);
    }
    this.world = { ...this.world, rule };
  }
}
