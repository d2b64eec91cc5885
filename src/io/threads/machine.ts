/** What the machine has to offer. */
import { availableParallelism, totalmem } from 'node:os';

/** The bytes that this process may use. */
export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** A worker takes about 50 ms to start, so a job gets one for each tenth of a second that it takes. */
export function threadsFor(seconds: number): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(seconds / 0.1)));
}
