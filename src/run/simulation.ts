import { FastStepper } from '../engine/fast/stepper.js';
import type { Grid } from '../engine/grid.js';
import { sow } from '../engine/seed.js';
import { stamp } from '../patterns/place.js';
import type { Snapshot } from '../patterns/write.js';
import { countVisible, type View } from '../slice/view.js';
import type { RunConfig } from './config.js';

/** Threads that share a step. */
export interface StepThreads {
  /** Lets the other threads start on the next step. */
  begin(): void;
  /** Takes a part of it, and waits for the rest. */
  finish(): Promise<void>;
  close(): Promise<void>;
}

export function sowStart({ start, placed }: RunConfig, grid: Grid): void {
  if (placed) stamp(placed.pattern, grid, placed.corner, start.sym);
  else sow(grid, start);
}

/** A run under way. */
export class Simulation {
  readonly stepper: FastStepper;
  readonly grid: Grid;
  /** Steps since the start. */
  age = 0;
  threads?: StepThreads;

  constructor(
    public config: RunConfig,
    threads = 1,
  ) {
    this.stepper = new FastStepper(config.world, { threads });
    this.grid = this.stepper.grid;
    sowStart(config, this.grid);
  }

  get generation(): number {
    return this.config.firstGeneration + this.age;
  }

  restart(config = this.config): void {
    this.config = config;
    this.age = 0;
    this.grid.clear();
    sowStart(config, this.grid);
  }

  async step(): Promise<void> {
    if (this.threads) await this.threads.finish();
    else this.stepper.step();
    this.age++;
  }

  visible(view = this.config.view): number {
    return countVisible(this.stepper, view);
  }

  snapshot(view: View = this.config.view): Required<Omit<Snapshot, 'comments'>> {
    const { world } = this.config;
    const cells: Snapshot['cells'] = (visit) => this.grid.forEach(visit);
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
