/** A bar with the time left, on a terminal; elsewhere nothing. */
import { createRequire } from 'node:module';
import type * as progress from 'cli-progress';
import { yieldToEventLoop } from '../io/cleanup.js';

const library = process.stderr.isTTY
  ? (createRequire(import.meta.url)('cli-progress') as typeof progress)
  : undefined;
let shown: { what: string; total: number; bar: progress.SingleBar } | undefined;

export function clearBar(): void {
  shown?.bar.stop();
  shown = undefined;
}

export function showProgress(what: string, done: number, total: number): Promise<void> {
  // A film that goes back runs its generations again, which is a part of drawing its frames.
  if (shown?.what === 'frames' && what === 'generations') return yieldToEventLoop();
  if (library && (shown?.what !== what || shown.total !== total)) {
    clearBar();
    const format = `{bar} {value}/{total} ${what}, {eta_formatted} left`;
    const options = { format, barsize: 24, clearOnComplete: true, etaBuffer: 200, linewrap: true };
    const bar = new library.SingleBar(options, library.Presets.shades_classic);
    shown = { what, total, bar };
    bar.start(total, 0);
  }
  shown?.bar.update(done);
  if (done >= total) clearBar();
  return yieldToEventLoop();
}
