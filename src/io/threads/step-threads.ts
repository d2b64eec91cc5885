/**
 * Threads that share each step of one world. A step is cut into parts, and every thread takes the
 * next that is left. So a worker that is still starting delays nothing, and results never depend
 * on who did what.
 */
import { availableParallelism } from 'node:os';
import { chooseStepper } from '../../engine/choose.js';
import type { FastStepper } from '../../engine/fast/stepper.js';
import type { Crew, CrewJob, PartStepper } from '../../engine/open/tiles/crew.js';
import { range } from '../../engine/shape.js';
import { DEFAULT_STEPS, type RunOptions } from '../../options/run.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { Simulation, type StepThreads } from '../../pipeline/world/simulation.js';
import { yieldToEventLoop } from '../cleanup.js';
import { threadsFor } from './machine.js';
import { openWorkers, type Pool } from './pool.js';
import { serve, SPINS, type StepJob, takeParts, TURN, UNDONE, UNTAKEN } from './step-worker.js';

const SERVE = { module: 'io/threads/step-worker.js', name: 'serve', run: serve };
const CELLS_A_SECOND = 1e10;
/** Tiles differ in their work, so each thread gets several parts of them. */
const TILE_PARTS = 16;
/** Waking the tiles is not shared, so more threads than this would gain little. */
const MAX_CREW = 8;
/** A part of the tiles takes milliseconds. A worker that has not done one in so many waits of a tenth of a second is dead. */
const MAX_WAITS = 100;

/** `isPlayed` says that a user may change single cells. */
export async function simulateOnThreads(
  config: RunConfig,
  options: RunOptions,
  isPlayed = false,
): Promise<Simulation> {
  const steps = options.warmup + (options.steps ?? DEFAULT_STEPS);
  const crewSize = Math.min(options.threads ?? availableParallelism(), MAX_CREW);
  const crew = crewSize > 1 ? new TileCrew(crewSize) : undefined;
  const { stepper, shared } = chooseStepper(config.world, config.memory, {
    isMirrored: config.start.sym !== 'none' && !isPlayed,
    threadsFor: (updates, most) =>
      options.threads ?? Math.min(most, threadsFor((updates * steps) / CELLS_A_SECOND)),
    crew,
  });
  const simulation = new Simulation(config, stepper);
  simulation.threads = shared ? new GridThreads(shared) : crew;
  return simulation;
}

/** Workers, and the board on which they are offered the parts of a step. */
class Helpers {
  readonly board = new Int32Array(new SharedArrayBuffer(12));
  failure?: unknown;
  private readonly pool: Promise<Pool>;

  constructor(
    work: StepJob['work'],
    threads: number,
    private readonly parts: number,
  ) {
    const { board } = this;
    const helpers = range(threads).slice(1);
    this.pool = openWorkers(helpers.length);
    this.pool
      .then((pool) =>
        Promise.all(helpers.map((thread) => pool.run(SERVE, { work, board, parts, thread }))),
      )
      .catch((error: unknown) => {
        this.failure = error;
        Atomics.notify(board, UNDONE);
      });
  }

  offer(turn: number): void {
    Atomics.store(this.board, TURN, turn);
    Atomics.store(this.board, UNDONE, this.parts);
    Atomics.store(this.board, UNTAKEN, this.parts);
    Atomics.notify(this.board, UNTAKEN);
  }

  /** Takes the parts that are left, and waits a moment for the others. */
  join(own: PartStepper): void {
    takeParts(own, this.board, this.parts);
    for (let i = 0; i < 10 * SPINS && Atomics.load(this.board, UNDONE) > 0;) i++;
  }

  async close(): Promise<void> {
    Atomics.store(this.board, UNTAKEN, -1);
    Atomics.notify(this.board, UNTAKEN);
    await (await this.pool).close();
  }
}

class GridThreads implements StepThreads {
  private readonly helpers: Helpers;
  private begun = false;

  constructor(private readonly grid: FastStepper) {
    const { arenas, sides } = grid.compiled.map;
    this.helpers = new Helpers(
      grid.compiled,
      arenas.length,
      Math.min(arenas.length, sides[sides.length - 1]),
    );
  }

  begin(): void {
    if (!this.begun) this.helpers.offer(this.grid.turn);
    this.begun = true;
  }

  async finish(): Promise<void> {
    const { helpers, grid } = this;
    await yieldToEventLoop();
    this.begin();
    helpers.join(grid.scheduler);
    // The wait leaves the event loop free, or the news of a dead worker could never arrive.
    for (let undone; !helpers.failure && (undone = Atomics.load(helpers.board, UNDONE)) > 0;)
      await Atomics.waitAsync(helpers.board, UNDONE, undone).value;
    if (helpers.failure) throw helpers.failure;
    this.begun = false;
    grid.flip();
  }

  close(): Promise<void> {
    return this.helpers.close();
  }
}

/** Open space calls on these from inside a step, and they start only when it first does. */
class TileCrew implements Crew, StepThreads {
  private helpers?: Helpers;

  constructor(readonly threads: number) {}

  run(job: CrewJob, own: PartStepper, turn: number): void {
    const helpers = (this.helpers ??= new Helpers(job, this.threads, TILE_PARTS * this.threads));
    if (helpers.failure) throw helpers.failure;
    helpers.offer(turn);
    helpers.join(own);
    for (let waits = 0, undone; (undone = Atomics.load(helpers.board, UNDONE)) > 0; waits++) {
      if (waits > MAX_WAITS + this.threads)
        throw new Error(
          'a worker thread failed (it stopped answering); try again, or with threads=1',
        );
      Atomics.wait(helpers.board, UNDONE, undone, 100);
    }
  }

  async close(): Promise<void> {
    await this.helpers?.close();
  }
}
