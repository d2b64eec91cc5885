import { stepperFor } from '../../engine/choose.js';
import { InputError, OutOfSpace } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { type CellSpace, seedCells } from '../../engine/seed.js';
import type { Stepper } from '../../engine/stepper.js';
import { stamp } from '../../patterns/place.js';
import type { WorldSnapshot } from '../../patterns/snapshot.js';
import { countVisible, type View } from '../../slicer/view.js';
import type { RunConfig } from './config.js';
import { Recording } from './recording.js';

const BURST_MS = 20;

/** Threads that share a step. Those that the stepper calls on by itself need only be closed. */
export interface StepThreads {
  /** Lets the other threads start on the next step. */
  begin?(): void;
  /** Takes a part of it, and waits for the rest. */
  finish?(): Promise<void>;
  close(): Promise<void>;
}

export function seedStart({ start, placed }: RunConfig, cells: CellSpace): void {
  if (placed) stamp(placed.pattern, cells, placed.corner, start.sym);
  else seedCells(cells, start);
}

/** A run under way. */
export class Simulation {
  threads?: StepThreads;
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
  async step(): Promise<void> {
    if (this.recall(this.age + 1)) return;
    if (!this.threads?.finish) return this.stepHere();
    await this.threads.finish();
  }

  /** Steps towards an age, but for no longer than would keep a signal waiting. It may not move at all. */
  async stepTowards(age: number): Promise<void> {
    if (this.recall(age)) return;
    if (this.threads?.finish) return this.step();
    this.stepHere(Math.max(1, age - this.age), performance.now() + BURST_MS);
  }

  /** Steps on this thread alone. */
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

  visible(view = this.config.view): number {
    return countVisible(this.stepper, view);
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
