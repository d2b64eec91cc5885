/** A thread's side of a shared step. */
import { type GridJob, schedulerFor } from '../../engine/fast/stepper.js';
import { Phases } from '../../engine/lenia/phases.js';
import { type TileJob, tileStepperFor } from '../../engine/open/tiles/kernel.js';
import type { PartStepper } from '../../engine/stepper.js';

/** Words of the shared board: parts not yet taken, parts not yet done, and the plane to read. */
export const UNTAKEN = 0;
export const UNDONE = 1;
export const TURN = 2;
/** A worker that dies leaves this as the parts not yet done. It stays negative whatever is added. */
const FAILED = -(2 ** 30);
/** Waking a thread takes longer than a small step, so a thread looks this often before it sleeps. */
export const SPINS = 20_000;

export interface StepJob {
  readonly work: GridJob | TileJob | { readonly lenia: WebAssembly.Memory };
  readonly board: Int32Array;
  readonly parts: number;
  readonly thread: number;
}

export function takeParts(stepper: PartStepper, board: Int32Array, parts: number): void {
  for (let left; (left = Atomics.load(board, UNTAKEN)) > 0;) {
    if (Atomics.compareExchange(board, UNTAKEN, left, left - 1) !== left) continue;
    stepper.step(Atomics.load(board, TURN), left - 1, parts);
    if (Atomics.sub(board, UNDONE, 1) === 1) Atomics.notify(board, UNDONE);
  }
}

/** A worker's whole life. */
export function serve({ work, board, parts, thread }: StepJob): void {
  const stepper =
    'lenia' in work
      ? new Phases(work.lenia, thread)
      : 'list' in work
        ? tileStepperFor(work, thread)
        : schedulerFor(work, thread);
  // The main thread may be asleep on the board, where no event can reach it.
  const fail = (): void => {
    Atomics.store(board, UNDONE, FAILED);
    Atomics.notify(board, UNDONE);
  };
  process.once('exit', fail);
  try {
    while (Atomics.load(board, UNTAKEN) >= 0) {
      takeParts(stepper, board, parts);
      for (let i = 0; i < SPINS && Atomics.load(board, UNTAKEN) === 0;) i++;
      Atomics.wait(board, UNTAKEN, 0);
    }
  } finally {
    fail();
  }
}
