import { InputError, OutOfSpace } from '../engine/error.js';
import { FastStepper } from '../engine/fast/stepper.js';
import { OpenStepper } from '../engine/open/stepper.js';
import { type Field, sow } from '../engine/seed.js';
import type { Stepper } from '../engine/stepper.js';
import { stamp } from '../patterns/place.js';
import type { Snapshot } from '../patterns/write.js';
import { countVisible, type View } from '../slice/view.js';
import type { RunConfig } from './config.js';
import { EdgeWatch } from './edge-watch.js';

/** Open space may take half of the machine's memory, up to this. */
const MAX_OPEN_BYTES = 2 ** 31;

const BURST_MS = 20;

/** Threads that share a step. */
export interface StepThreads {
  /** Lets the other threads start on the next step. */
  begin(): void;
  /** Takes a part of it, and waits for the rest. */
  finish(): Promise<void>;
  close(): Promise<void>;
}

export function sowStart({ start, placed }: RunConfig, cells: Field): void {
  if (placed) stamp(placed.pattern, cells, placed.corner, start.sym);
  else sow(cells, start);
}

/** A run under way. */
export class Simulation {
  readonly stepper: Stepper;
  /** Steps since the start. */
  age = 0;
  threads?: StepThreads;
  private edges?: EdgeWatch;

  constructor(
    public config: RunConfig,
    threads = 1,
  ) {
    const { world, memory } = config;
    this.stepper =
      world.edges === 'open'
        ? new OpenStepper(world, { memory: Math.min(memory / 2, MAX_OPEN_BYTES) })
        : new FastStepper(world, { threads });
    this.sow();
  }

  get generation(): number {
    return this.config.firstGeneration + this.age;
  }

  /** The generation at which a pattern first met the edge of a grid that brane chose for it. */
  get metEdge(): number | undefined {
    return this.edges?.met === undefined ? undefined : this.config.firstGeneration + this.edges.met;
  }

  restart(config = this.config): void {
    this.config = config;
    this.age = 0;
    this.stepper.clear();
    this.sow();
  }

  /** In open space it may throw `OutOfSpace`, and then still holds the generation that it had. */
  async step(): Promise<void> {
    if (!this.threads) return this.stepHere();
    await this.threads.finish();
    this.stepped();
  }

  /** Takes one step or more towards an age, but no more than would keep a signal waiting. */
  async stepTowards(age: number): Promise<void> {
    if (this.threads) return this.step();
    const until = performance.now() + BURST_MS;
    do this.stepHere();
    while (this.age < age && performance.now() < until);
  }

  /** Steps on this thread alone. */
  stepHere(): void {
    this.stepper.step();
    this.stepped();
  }

  private stepped(): void {
    this.age++;
    this.edges?.look(this.age);
  }

  private sow(): void {
    const { stepper, config } = this;
    if (stepper instanceof FastStepper) {
      sowStart(config, stepper.grid);
      this.edges = config.isSizeChosen ? new EdgeWatch(stepper) : undefined;
      return this.edges?.look(0);
    }
    try {
      sowStart(config, stepper as OpenStepper);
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

  snapshot(view: View = this.config.view): Required<Omit<Snapshot, 'comments'>> {
    const { world } = this.config;
    const cells: Snapshot['cells'] = (visit) => this.stepper.forEach(visit);
    return {
      d: world.shape.length,
      rule: world.rule,
      world,
      cells,
      generation: this.generation,
      slice: view.at,
    };
  }
}
