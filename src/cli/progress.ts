import type { SingleBar } from 'cli-progress';
import { atExit } from '../io/cleanup.js';

export interface Progress {
  update(what: string, done: number, total: number): void;
  /** Clears the bar, which must be done before anything else is said. */
  stop(): void;
}

/** A bar with the time left, on a terminal; elsewhere nothing. */
export async function openProgress(wanted = true): Promise<Progress> {
  if (!wanted || !process.stderr.isTTY) return { update: () => undefined, stop: () => undefined };
  const { default: library } = await import('cli-progress');
  let shown: { what: string; total: number; bar: SingleBar; forget: () => void } | undefined;
  const stop = (): void => {
    shown?.bar.stop();
    shown?.forget();
    shown = undefined;
  };
  const update = (what: string, done: number, total: number): void => {
    if (shown?.what !== what || shown.total !== total) {
      stop();
      const format = `{bar} {value}/{total} ${what}, {eta_formatted} left`;
      const options = {
        format,
        barsize: 24,
        clearOnComplete: true,
        etaBuffer: 200,
        linewrap: true,
      };
      shown = {
        what,
        total,
        bar: new library.SingleBar(options, library.Presets.shades_classic),
        forget: atExit(stop),
      };
      shown.bar.start(total, 0);
    }
    shown.bar.update(done);
  };
  return { update, stop };
}
