/**
 * Generations of a continuous rule, kept so that a film need not step them twice: a step takes far
 * longer than it does to put the cells back.
 */
import { filled, type Point, modulo } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import { smoothstep } from '../../slicer/slice.js';

/** It takes an eighth of the machine's memory, up to this. */
const MAX_BYTES = 2 ** 30;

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
    this.room = Math.min(memory / 8, MAX_BYTES);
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
