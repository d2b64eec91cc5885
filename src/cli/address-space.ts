/**
 * Node reserves about 10 GB of address space for each WebAssembly memory, which `ulimit -v` on a
 * cluster refuses. A flag turns that off, but only when Node starts, so there brane starts again.
 */
import { existsSync, readFileSync } from 'node:fs';

const FLAG = '--disable-wasm-trap-handler';
const LIMITS = '/proc/self/limits';

export const HOW_TO_ALLOCATE = `use a smaller n= or fewer threads=; under ulimit -v, raise that and set NODE_OPTIONS=${FLAG}`;

export function needsRestart(): boolean {
  if ([...process.execArgv, process.env.NODE_OPTIONS].join().includes(FLAG)) return false;
  return existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, 'utf8'));
}

/** Runs this program again with the flag, and ends as that does. */
export async function restart(): Promise<void> {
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
