/** What must happen however the process ends: partial files removed, ffmpeg stopped. */
import { constants } from 'node:os';

const pending = new Set<() => void>();
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
let catchesSignals = false;

function runAll(): void {
  for (const action of [...pending].reverse()) action();
}

function exitBy(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

/**
 * Lets a signal run the pending actions, which is for the command to decide and not the library.
 * While none is pending a signal keeps its default effect, which ends even a busy process at once.
 */
export function cleanUpOnSignals(): void {
  catchesSignals = true;
}

/** Runs a synchronous action at exit, unless the returned function is called first. */
export function atExit(action: () => void): () => void {
  const listen = (method: 'on' | 'off'): void => {
    process[method]('exit', runAll);
    if (catchesSignals) for (const signal of SIGNALS) process[method](signal, exitBy);
  };
  if (pending.size === 0) listen('on');
  pending.add(action);
  return () => {
    if (pending.delete(action) && pending.size === 0) listen('off');
  };
}

let lastBreath = 0;

/** Lets signals and finished writes be handled, if the thread has been busy for a while. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastBreath < 20) return;
  await new Promise((resolve) => setImmediate(resolve));
  lastBreath = performance.now();
}
