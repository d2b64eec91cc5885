/**
 * Threads that share each step of one world. A step is cut into parts, and every thread takes the
 * next that is left. So a worker that is still starting delays nothing, and results never depend
 * on who did what.
 */
import { availableParallelism } from 'node:os';
import { stepperFor } from '../../engine/choose.js';
import { range } from '../../engine/shape.js';
import type { Crew, PartStepper } from '../../engine/stepper.js';
import { DEFAULT_STEPS, type RunOptions } from '../../options/run.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import { openWorkers, type Pool, threadsFor } from './pool.js';
import { serve, SPINS, type StepJob, takeParts, TURN, UNDONE, UNTAKEN } from './step-worker.js';

const SERVE = { module: 'io/threads/step-worker.js', name: 'serve', run: serve };
const CELLS_A_SECOND = 1e10;
/** Tiles differ in their work, so each thread gets several parts of them. */
const TILE_PARTS = 16;
/** Waking the tiles is not shared, so more threads than this would gain little. */
const MAX_CREW = 8;

/** `isPlayed` says that a user may change single cells. */
export async function simulateOnThreads(
  config: RunConfig,
  options: RunOptions,
  isPlayed = false,
): Promise<Simulation> {
  const steps = options.warmup + (options.steps ?? DEFAULT_STEPS);
  const crew = new Workers(Math.min(options.threads ?? availableParallelism(), MAX_CREW));
  const stepper = stepperFor(config.world, config.memory, {
    isMirrored: config.start.sym !== 'none' && !isPlayed,
    threadsFor: (updates, most) =>
      options.threads ?? Math.min(most, threadsFor((updates * steps) / CELLS_A_SECOND)),
    crew: crew.threads > 1 ? crew : undefined,
  });
  const simulation = new Simulation(config, stepper);
  simulation.threads = crew;
  return simulation;
}

/** Workers, and the board on which they are offered the parts of a step. They start with the first offer. */
class Workers implements Crew {
  private readonly board = new Int32Array(new SharedArrayBuffer(12));
  private pool?: Promise<Pool>;
  private parts = 0;
  private isOffered = false;
  private failure?: unknown;

  constructor(readonly threads: number) {}

  offer(work: StepJob['work'], turn: number, threads?: number): void {
    const { board } = this;
    if (this.isOffered) return;
    this.isOffered = true;
    const parts = (this.parts ||= threads ?? TILE_PARTS * this.threads);
    if (!this.pool) {
      const helpers = range(threads ?? this.threads).slice(1);
      this.pool = openWorkers(helpers.length);
      this.pool
        .then((pool) =>
          Promise.all(helpers.map((thread) => pool.run(SERVE, { work, board, parts, thread }))),
        )
        .catch((error: unknown) => (this.failure = error));
    }
    Atomics.store(board, TURN, turn);
    Atomics.add(board, UNDONE, parts);
    Atomics.store(board, UNTAKEN, parts);
    Atomics.notify(board, UNTAKEN);
  }

  run(work: StepJob['work'], own: PartStepper, turn: number): void {
    const { board } = this;
    if (this.failure) throw this.failure;
    this.offer(work, turn);
    this.isOffered = false;
    takeParts(own, board, this.parts);
    for (let i = 0; i < 10 * SPINS && Atomics.load(board, UNDONE) > 0;) i++;
    for (let undone; (undone = Atomics.load(board, UNDONE)) > 0;)
      Atomics.wait(board, UNDONE, undone);
    if (Atomics.load(board, UNDONE) < 0)
      throw new Error(
        'a worker thread failed (it stopped in a step); try again, or with threads=1',
      );
  }

  async close(): Promise<void> {
    Atomics.store(this.board, UNTAKEN, -1);
    Atomics.notify(this.board, UNTAKEN);
    await (await this.pool)?.close();
  }
}
