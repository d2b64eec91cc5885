import { InputError } from '../engine/error.js';

/** Runs a whole program. A failure becomes one line, and exit code 2 for bad input or 1 otherwise. */
export async function runProgram(main: () => Promise<void>): Promise<void> {
  // A limit on a file's size should fail the write, and not end the process through the exit hooks.
  process.on('SIGXFSZ', () => undefined);
  // A failed write is reported to its own callback.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  try {
    await main();
  } catch (error) {
    const { say } = await import('./console.js');
    const { ReaderGone } = await import('../io/stream.js');
    if (error instanceof ReaderGone) process.exit(0);
    say(`brane: ${error instanceof Error ? error.message : String(error)}`);
    process.exit(error instanceof InputError ? 2 : 1);
  }
}
