import { stepperFor } from '../../engine/choose.js';
import { InputError, OutOfSpace } from '../../engine/error.js';
import { lifeRule } from '../../engine/rule.js';
import { type Field, sow } from '../../engine/seed.js';
import { stepEach, type Stepper } from '../../engine/stepper.js';
import { stamp } from '../../patterns/place.js';
import type { Snapshot } from '../../patterns/write.js';
import { countVisible, type View } from '../../slicer/view.js';
import type { RunConfig } from './config.js';
import { EdgeWatch } from './edge-watch.js';

const BURST_MS = 20;

/** Threads that share a step. Those that the stepper calls on by itself need only be closed. */
export interface StepThreads {
  /** Lets the other threads start on the next step. */
  begin?(): void;
  /** Takes a part of it, and waits for the rest. */
  finish?(): Promise<void>;
  close(): Promise<void>;
}

export function sowStart({ start, placed }: RunConfig, cells: Field): void {
  if (placed) stamp(placed.pattern, cells, placed.corner, start.sym);
  else sow(cells, start);
}

/** A run under way. */
export class Simulation {
  threads?: StepThreads;
  private edges?: EdgeWatch;

  constructor(
    public config: RunConfig,
    readonly stepper: Stepper = stepperFor(config.world, config.memory),
  ) {
    this.sow();
  }

  /** Steps since the start. */
  get age(): number {
    return this.stepper.age;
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
    this.stepper.clear();
    this.sow();
  }

  /** In open space it may throw `OutOfSpace`, and then still holds the generation that it had. */
  async step(): Promise<void> {
    if (!this.threads?.finish) return this.stepHere();
    await this.threads.finish();
    this.edges?.look(this.age);
  }

  /** Steps towards an age, but for no longer than would keep a signal waiting. It may not move at all. */
  async stepTowards(age: number): Promise<void> {
    if (this.threads?.finish) return this.step();
    this.stepHere(Math.max(1, age - this.age), performance.now() + BURST_MS);
  }

  /** Steps on this thread alone. */
  stepHere(generations = 1, until = Infinity): void {
    const { stepper, edges } = this;
    if (!edges || edges.met !== undefined) return stepper.step(generations, until);
    stepEach(generations, until, () => {
      stepper.step();
      edges.look(stepper.age);
    });
  }

  private sow(): void {
    const { stepper, config } = this;
    try {
      sowStart(config, stepper);
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      throw new InputError(
        `edges=open: the start does not fit, as ${error.message}; use a smaller one`,
      );
    }
    const hasEdges = config.world.edges !== 'open';
    this.edges = config.isSizeChosen && hasEdges ? new EdgeWatch(stepper) : undefined;
    this.edges?.look(0);
  }

  visible(view = this.config.view): number {
    return countVisible(this.stepper, view);
  }

  snapshot(view: View = this.config.view): Required<Omit<Snapshot, 'comments'>> {
    const { world } = this.config;
    const cells: Snapshot['cells'] = (visit) => this.stepper.forEach(visit);
    return {
      d: world.shape.length,
      rule: lifeRule(world.rule, 'save='),
      world,
      cells,
      generation: this.generation,
      slice: view.at,
    };
  }
}
