/** The SIMD stepper of a grid. Its kernels are bit planes for range 1, and running sums for any wider rule. */
import { type BitPlane, Grid } from '../grid.js';
import { includes, type LifeRule, type LifeWorld } from '../rule.js';
import {
  type Box,
  clip,
  dot,
  forEachCell,
  offsetsOf,
  type Point,
  roundUp,
  type Shape,
  stridesOf,
  volume,
} from '../shape.js';
import { type Crew, type PartStepper, type Probe, stepEach, type Stepper } from '../stepper.js';
import { type Exports, instantiate, memoryOf } from '../wasm/assembler.js';
import { wideKernel } from '../wide/kernel.js';
import { type WideJob, type WideMap, wideMapOf, WideScheduler } from '../wide/scheduler.js';
import { ruleKernel, sumsKernel, writeMasks, writeTable } from './kernel.js';
import {
  type GridTuning,
  type MemoryMap,
  memoryMapOf,
  rimsOf,
  sharedCapOf,
  suitsTable,
} from './memory-map.js';
import { MAX_TALLY, TALLY_BYTES } from './planes.js';
import { gridProbe } from './probe.js';
import { type PassJob, PassScheduler } from './scheduler.js';

/** Over this many cell updates, a table loses as much time as compiling the rule takes. */
const COMPILE_CELLS = 2 ** 27;

/** All that a thread needs to step a part of a grid. It can be posted to a worker. */
export type GridJob = PassJob | WideJob;

export function schedulerFor(job: GridJob, thread: number): PartStepper {
  return 'world' in job ? new WideScheduler(job, thread) : new PassScheduler(job, thread);
}

export function mapOf(world: LifeWorld, tuning: GridTuning = {}): MemoryMap | WideMap {
  return world.rule.range ? wideMapOf(world, tuning.threads) : memoryMapOf(world, tuning);
}

/** Worlds of one shape whose rules have the same key can take turns on one stepper. */
export function sumsKey(world: LifeWorld): string {
  const { states, neighbourhood, range = 1, table, birth } = world.rule;
  return `${sharedCapOf(world)} ${states} ${neighbourhood} ${range} ${!table} ${includes(birth, 0)}`;
}

export class FastStepper extends Grid implements Stepper {
  readonly map: MemoryMap | WideMap;
  age = 0;
  private readonly memory: WebAssembly.Memory;
  /** The kernels that do not depend on what the rule makes of its counts. */
  private readonly module: WebAssembly.Module;
  private readonly kernel: Exports;
  private job!: GridJob;
  private scheduler!: PartStepper & Partial<Pick<PassScheduler, 'touch'>>;
  /** Which of the two planes holds the live cells. */
  private turn = 0;
  /** The steps that are left before the table gives way to the rule's own kernel, if there is a table. */
  private tabledSteps = 0;

  /** A `crew` shares each step among `tuning.threads`. */
  constructor(
    public world: LifeWorld,
    private readonly tuning: GridTuning = {},
    private readonly crew?: Crew,
  ) {
    const map = mapOf(world, tuning);
    const shared = map.arenas.length > 1;
    const memory = memoryOf(map.bytes, shared);
    const [alive, previous, ...decay] = map.planes.map(
      (at) => new Int32Array(memory.buffer, at, map.planeBytes / 4),
    );
    super(world.shape, alive, previous, decay, map);
    if ('masks' in map) writeMasks(map, memory);
    this.map = map;
    this.memory = memory;
    this.module = 'masks' in map ? sumsKernel(world.rule, map) : wideKernel(map.laneBytes, shared);
    this.kernel = instantiate(this.module, memory);
    this.use(world.rule);
  }

  /** Changes to a rule with the same `sumsKey`. It costs far less than a new stepper, but needs one with no crew. */
  use(rule: LifeRule): void {
    const wasTabled = this.tabledSteps > 0;
    this.world = { ...this.world, rule };
    const isTabled = suitsTable(this.world) && !this.tuning.isEager && !this.crew;
    this.tabledSteps = isTabled ? Math.ceil(COMPILE_CELLS / volume(this.shape)) : 0;
    if (isTabled) writeTable(rule, this.map as MemoryMap, this.memory);
    if (!isTabled || !wasTabled) this.compile();
  }

  private compile(): void {
    const { world, map, memory, module } = this;
    this.job =
      'masks' in map
        ? { module, memory, map, last: ruleKernel(world.rule, map, this.tabledSteps > 0) }
        : { module, memory, map, world };
    this.scheduler = schedulerFor(this.job, 0);
  }

  override setRun(point: Point, length: number, state: number): void {
    super.setRun(point, length, state);
    this.scheduler.touch?.(point);
  }

  override addRun(point: Point, length: number, bits: BitPlane): void {
    super.addRun(point, length, bits);
    this.scheduler.touch?.(point);
  }

  override clear(): void {
    super.clear();
    this.age = 0;
  }

  begin(): void {
    this.crew?.offer(this.job, this.turn, this.map.arenas.length);
  }

  step(generations = 1, until = Infinity): void {
    stepEach(generations, until, () => {
      this.begin();
      if (this.crew) this.crew.run(this.job, this.scheduler, this.turn);
      else this.scheduler.step(this.turn, 0, 1);
      this.flip();
      if (this.tabledSteps > 0 && --this.tabledSteps === 0) this.compile();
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

  /** Counts the bits set in both of two parts of this grid's planes, as far as the first goes. */
  overlap(a: BitPlane, b: BitPlane): number {
    return this.kernel.overlap(a.byteOffset, b.byteOffset, a.byteOffset + a.byteLength);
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
    const { shape, strides, kernel } = this;
    const { sheetAxes } = this.layout;
    /** How far a move along each axis goes in `counts`: nowhere, for a hidden one. */
    const countStrides = stridesOf(axes.map((axis) => shape[axis]));
    const moves = shape.map((_, axis) => countStrides[axes.indexOf(axis)] ?? 0);
    const places = Int32Array.from(offsetsOf(shape.slice(0, sheetAxes), moves));
    const beyondSheet = (isVisible: boolean): Shape =>
      shape.map((side, axis) =>
        axis >= sheetAxes && axes.includes(axis) === isVisible ? side : 1,
      );
    const hidden = offsetsOf(beyondSheet(false), strides);
    const tallies = new Uint8Array(this.memory.buffer, 0, TALLY_BYTES);
    /** Counts so many bits of each hidden sheet, which start at `bit` in the first. */
    const count = (bit: number, length: number, place: number, start: number): void => {
      for (let done = 0; done < hidden.length; done += MAX_TALLY) {
        tallies.fill(0, 0, roundUp(length, 128));
        for (let i = done; i < Math.min(hidden.length, done + MAX_TALLY); i++)
          kernel.tally((bit + hidden[i]) / 8, (length + 7) >> 3);
        for (let i = 0; i < length; i++)
          counts[start + places[place + i]] += tallies[(i & ~127) + 16 * (i & 7) + ((i >> 3) & 15)];
      }
    };
    forEachCell(beyondSheet(true), (point) => {
      const sheet = 8 * this.alive.byteOffset + dot(point, strides);
      for (let bit = 0; bit < places.length; bit += TALLY_BYTES)
        count(sheet + bit, Math.min(TALLY_BYTES, places.length - bit), bit, dot(point, moves) | 0);
    });
  }

  probe(axes: readonly number[]): Probe {
    return gridProbe(this, this.memory, axes, rimsOf(this.world, this.tuning));
  }
}
