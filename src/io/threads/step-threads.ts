/**
 * Threads that share each step of one grid. A step is cut into shares, and every thread takes the
 * next that is left. So a worker that is still starting delays nothing, and results never depend
 * on who did what.
 */
import type { FastStepper } from '../../engine/fast/stepper.js';
import { PassScheduler, type CompiledKernel } from '../../engine/fast/scheduler.js';
import { fitsInMemory } from '../../engine/limits.js';
import type { World } from '../../engine/rule.js';
import { range, volume } from '../../engine/shape.js';
import type { Crew } from '../../run/simulation.js';
import { yieldToEventLoop } from '../cleanup.js';
import { machineMemory, openWorkers, threadsFor, type Pool } from './pool.js';

/** Words of the shared board: shares not yet taken, shares not yet done, and the plane to read. */
const [UNTAKEN, UNDONE, TURN] = [0, 1, 2];
/** Waking a thread takes longer than a small step, so a thread looks this often before it sleeps. */
const SPINS = 20_000;
const CELLS_A_SECOND = 1e10;
/** Below this many cells a thread, meeting after each step costs more than sharing it saves. */
const MIN_SHARE = 2 ** 21;

export interface Duty {
  readonly compiled: CompiledKernel;
  readonly board: Int32Array;
  readonly thread: number;
}

/** How many threads should step this world, given the cell updates to come. */
export function crewSize(world: World, updates: number, asked?: number): number {
  const layers = world.shape[world.shape.length - 1];
  const paying = Math.min(
    threadsFor(updates / CELLS_A_SECOND),
    Math.floor(volume(world.shape) / MIN_SHARE),
    layers >> 2,
  );
  let threads = Math.max(1, Math.min(asked ?? paying, layers));
  while (threads > 1 && !fitsInMemory(world, machineMemory(), { threads })) threads--;
  return threads;
}

function takeShares(stream: PassScheduler, board: Int32Array, shares: number): void {
  for (let left; (left = Atomics.load(board, UNTAKEN)) > 0;) {
    if (Atomics.compareExchange(board, UNTAKEN, left, left - 1) !== left) continue;
    stream.step(Atomics.load(board, TURN), left - 1, shares);
    if (Atomics.sub(board, UNDONE, 1) === 1) Atomics.notify(board, UNDONE);
  }
}

/** A worker's whole life. */
export function serve({ compiled, board, thread }: Duty): void {
  const stream = new PassScheduler(compiled, thread);
  while (Atomics.load(board, UNTAKEN) >= 0) {
    takeShares(stream, board, sharesOf(compiled));
    for (let i = 0; i < SPINS && Atomics.load(board, UNTAKEN) === 0;) i++;
    Atomics.wait(board, UNTAKEN, 0);
  }
}

function sharesOf({ map }: CompiledKernel): number {
  return Math.min(map.arenas.length, map.sides[map.sides.length - 1]);
}

export class WorkerCrew implements Crew {
  private readonly board = new Int32Array(new SharedArrayBuffer(12));
  private readonly pool: Promise<Pool>;
  private begun = false;
  private failure?: unknown;

  constructor(private readonly stepper: FastStepper) {
    const { board } = this;
    const { compiled } = stepper;
    const helpers = range(compiled.map.arenas.length).slice(1);
    this.pool = openWorkers(helpers.length);
    this.pool
      .then((pool) =>
        Promise.all(helpers.map((thread) => pool.run('serve', { compiled, board, thread }))),
      )
      .catch((error: unknown) => {
        this.failure = error;
        Atomics.notify(board, UNDONE);
      });
  }

  begin(): void {
    if (this.begun) return;
    this.begun = true;
    const shares = sharesOf(this.stepper.compiled);
    Atomics.store(this.board, TURN, this.stepper.turn);
    Atomics.store(this.board, UNDONE, shares);
    Atomics.store(this.board, UNTAKEN, shares);
    Atomics.notify(this.board, UNTAKEN);
  }

  async finish(): Promise<void> {
    const { board, stepper } = this;
    await yieldToEventLoop();
    this.begin();
    takeShares(stepper.scheduler, board, sharesOf(stepper.compiled));
    for (let i = 0; i < 10 * SPINS && Atomics.load(board, UNDONE) > 0;) i++;
    // The wait leaves the event loop free, or the news of a dead worker could never arrive.
    for (let undone; !this.failure && (undone = Atomics.load(board, UNDONE)) > 0;)
      await Atomics.waitAsync(board, UNDONE, undone).value;
    if (this.failure) throw this.failure;
    this.begun = false;
    stepper.flip();
  }

  async close(): Promise<void> {
    Atomics.store(this.board, UNTAKEN, -1);
    Atomics.notify(this.board, UNTAKEN);
    await (await this.pool).close();
  }
}
