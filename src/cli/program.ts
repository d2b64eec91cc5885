/** How a program starts and ends. */
import { existsSync, readFileSync } from 'node:fs';
import { InputError } from '../engine/error.js';
import { ReaderGone } from '../io/files.js';
import { say } from './console.js';

/**
 * Node reserves about 10 GB of address space for each WebAssembly memory, which `ulimit -v` on a
 * cluster refuses. This flag turns that off, but only when Node starts, so there brane starts again.
 */
const FLAG = '--disable-wasm-trap-handler';
const LIMITS = '/proc/self/limits';
const HOW_TO_ALLOCATE = `use a smaller n= or fewer threads=; under ulimit -v, raise that and set NODE_OPTIONS=${FLAG}`;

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
    if (error instanceof ReaderGone) process.exit(0);
    const message = error instanceof Error ? error.message : String(error);
    const isMemory = /could not allocate memory|allocation failed/i.test(message);
    say(`brane: ${isMemory ? `out of memory; ${HOW_TO_ALLOCATE}` : message}`);
    process.exit(error instanceof InputError ? 2 : 1);
  }
}

function needsRestart(): boolean {
  if ([...process.execArgv, process.env.NODE_OPTIONS].join().includes(FLAG)) return false;
  return existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, 'utf8'));
}

/** Runs this program again with the flag, and ends as that does. */
async function restart(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const words = [FLAG, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn(process.execPath, words, { stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  // A terminal signals both processes, so the child is given time to end by itself.
  for (const signal of signals) process.on(signal, () => setTimeout(() => child.kill(signal), 200));
  child.on('exit', (status, signal) => {
    for (const each of signals) process.removeAllListeners(each);
    if (signal) process.kill(process.pid, signal);
    process.exit(status ?? 1);
  });
}
