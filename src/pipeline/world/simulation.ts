/** A run under way, which can go back to an earlier age by starting again or from a recording. */
import { stepperFor } from '../../engine/choose.js';
import { InputError, OutOfSpace } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { type CellSpace, seedCells } from '../../engine/seed.js';
import { filled, modulo, type Point } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import { stamp } from '../../patterns/place.js';
import type { WorldSnapshot } from '../../patterns/write.js';
import { smoothstep } from '../../slicer/slice.js';
import type { View } from '../../slicer/view.js';
import type { RunConfig } from './config.js';

const BURST_MS = 20;
/** A recording takes an eighth of the machine's memory, up to this. */
const RECORDING_BYTES = 2 ** 30;

export function seedStart({ start, placed }: RunConfig, cells: CellSpace): void {
  if (placed) stamp(placed.pattern, cells, placed.corner, start.sym);
  else seedCells(cells, start);
}

export class Simulation {
  /** Those that share its steps, which must be closed. */
  threads?: { close(): Promise<void> };
  /** Whatever it has is played back, and not stepped again. */
  recording?: Recording;
  /** The age at which the stepper was last cleared. */
  private base = 0;

  constructor(
    public config: RunConfig,
    readonly stepper: Stepper = stepperFor(config.world, config.memory),
  ) {
    this.seed();
  }

  /** Steps since the start. */
  get age(): number {
    return this.base + this.stepper.age;
  }

  get generation(): number {
    return this.config.firstGeneration + this.age;
  }

  restart(config = this.config): void {
    this.config = config;
    this.base = 0;
    this.stepper.clear();
    this.seed();
  }

  /** Goes back to an age, or else to the start. */
  rewind(age: number): void {
    if (age < this.age && !this.recall(age)) this.restart();
  }

  /** Keeps the present generation, if the rule is one whose steps cost more than that. */
  record(): Recording | undefined {
    const { world, memory } = this.config;
    if (traitsOf(world.rule).isContinuous) this.recording ??= new Recording(this.stepper, memory);
    this.recording?.add(this.age);
    return this.recording;
  }

  private recall(age: number): boolean {
    if (!this.recording?.has(age)) return false;
    this.recording.play(age);
    this.base = age;
    return true;
  }

  /** In open space it may throw `OutOfSpace`, and then still holds the generation that it had. */
  step(): void {
    if (!this.recall(this.age + 1)) this.stepHere();
  }

  /** Steps towards an age, but for no longer than would keep a signal waiting. It may not move at all. */
  stepTowards(age: number): void {
    if (!this.recall(age)) this.stepHere(Math.max(1, age - this.age), performance.now() + BURST_MS);
  }

  /** Steps the cells, whatever has been recorded. */
  stepHere(generations = 1, until = Infinity): void {
    this.stepper.step(generations, until);
  }

  private seed(): void {
    const { stepper, config } = this;
    try {
      seedStart(config, stepper);
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      throw new InputError(
        `edges=open: the start does not fit, as ${error.message}; use a smaller one`,
      );
    }
  }

  snapshot(view: View = this.config.view): WorldSnapshot {
    const { world } = this.config;
    return {
      d: world.shape.length,
      rule: world.rule,
      world,
      cells: (visit) => this.stepper.forEach(visit),
      tree: () => this.stepper.tree?.(),
      generation: this.generation,
      slice: view.at,
    };
  }
}

/** The cells above 0, in runs along x. Each run is the point where it starts, and then its length. */
interface Runs {
  readonly runs: Float64Array;
  readonly values: Float32Array;
}

export interface Repeat {
  /** The age at which it starts. */
  readonly start: number;
  readonly period: number;
  /** How far the cells move in a period. */
  readonly shift: Point;
  /** How unlike the ends of a near repeat are: 0 if they are the same, and 1 if they share no cell. */
  readonly mismatch?: number;
  /** For so many generations at the start of a near repeat, what truly follows its end dissolves into it. */
  readonly fade?: number;
}

/**
 * Generations of a continuous rule, kept so that a film need not step them twice: a step takes far
 * longer than it does to put the cells back.
 */
export class Recording {
  /** A near repeat, which is played for ever as if it were exact. */
  loop?: Repeat;
  private readonly rank: number;
  private readonly generations = new Map<number, Runs>();
  private room: number;

  constructor(
    readonly stepper: Stepper,
    memory: number,
  ) {
    this.rank = stepper.world.shape.length;
    this.room = Math.min(memory / 8, RECORDING_BYTES);
  }

  has(age: number): boolean {
    return this.loop ? age >= this.loop.start : this.generations.has(age);
  }

  get hasRoom(): boolean {
    return this.room > 0;
  }

  /** Keeps the stepper's cells as those of an age, while there is room. */
  add(age: number): void {
    if (this.has(age) || !this.hasRoom) return;
    const values = new Float32Array(this.stepper.population());
    const runs: number[] = [];
    const next = filled(this.rank, NaN);
    let count = 0;
    this.stepper.forEach((point, value) => {
      let goesOn = true;
      for (let axis = 0; axis < next.length; axis++) {
        goesOn &&= point[axis] === next[axis];
        next[axis] = point[axis];
      }
      if (!goesOn) runs.push(...point, 0);
      runs[runs.length - 1]++;
      next[0]++;
      values[count++] = value;
    });
    this.generations.set(age, { runs: Float64Array.from(runs), values });
    this.room -= 8 * runs.length + values.byteLength;
  }

  /** Visits the cells that were added at an age, moved by `shift`. The point is reused. */
  forEach(
    age: number,
    visit: (point: Point, value: number) => void,
    shift = filled(this.rank, 0) as Point,
  ): void {
    const { runs, values } = this.generations.get(age) as Runs;
    const { shape, edges } = this.stepper.world;
    const wraps = edges === 'wrap';
    const d = this.rank;
    const point = filled(d, 0);
    for (let run = 0, i = 0; run < runs.length; run += d + 1) {
      for (let axis = 0; axis < d; axis++) point[axis] = runs[run + axis] + shift[axis];
      if (wraps) point.forEach((x, axis) => (point[axis] = modulo(x, shape[axis])));
      for (const end = i + runs[run + d]; i < end; i++) {
        visit(point, values[i]);
        if (++point[0] === shape[0] && wraps) point[0] = 0;
      }
    }
  }

  /** Gives the stepper the cells of an age that it `has`. */
  play(age: number): void {
    const { stepper } = this;
    const still: Repeat = { start: age, period: 1, shift: filled(this.rank, 0) };
    const { start, period, shift, fade = 0 } = this.loop ?? still;
    const laps = Math.floor((age - start) / period);
    const own = age - laps * period;
    const share = smoothstep((own - start + 1) / (fade + 1));
    const after = (count: number): Point => shift.map((x) => count * x);
    stepper.clear();
    this.forEach(own, (point, value) => stepper.set(point, share * value), after(laps));
    const add = (point: Point, value: number): void =>
      stepper.set(point, stepper.get(point) + (1 - share) * value);
    if (share < 1) this.forEach(own + period, add, after(laps - 1));
  }
}
