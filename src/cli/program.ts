import { InputError } from '../engine/error.js';
import { HOW_TO_ALLOCATE, needsRestart, restart } from './address-space.js';

/** Runs a whole program. A failure becomes one line, and exit code 2 for bad input or 1 otherwise. */
export async function runProgram(main: () => Promise<void>): Promise<void> {
  if (needsRestart()) return restart();
  // A limit on a file's size should fail the write, and not end the process through the exit hooks.
  process.on('SIGXFSZ', () => undefined);
  // A failed write is reported to its own callback.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  // Were the work left waiting on nothing, Node would end as if all had gone well.
  const stalled = (): void => void (process.exitCode = 1);
  process.once('beforeExit', stalled);
  try {
    await main();
    process.off('beforeExit', stalled);
  } catch (error) {
    const { say } = await import('./console.js');
    const { ReaderGone } = await import('../io/stream.js');
    if (error instanceof ReaderGone) process.exit(0);
    const message = error instanceof Error ? error.message : String(error);
    const isMemory = /could not allocate memory|allocation failed/i.test(message);
    say(`brane: ${isMemory ? `out of memory; ${HOW_TO_ALLOCATE}` : message}`);
    process.exit(error instanceof InputError ? 2 : 1);
  }
}
