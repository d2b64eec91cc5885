/** Messages and progress go to stderr, and data to stdout. */
import { createRequire } from 'node:module';
import type * as progress from 'cli-progress';
import { yieldToEventLoop } from '../io/cleanup.js';
import { ReaderGone, Stream } from '../io/files.js';
import { type Idle, idleNotes } from '../options/option.js';
import type { Reporter } from '../pipeline/world/summary.js';

// A bar with the time left is shown on a terminal, and nowhere else.
const library = process.stderr.isTTY
  ? (createRequire(import.meta.url)('cli-progress') as typeof progress)
  : undefined;
let shown: { what: string; total: number; bar: progress.SingleBar } | undefined;

function clearBar(): void {
  shown?.bar.stop();
  shown = undefined;
}

function showProgress(what: string, done: number, total: number): Promise<void> {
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

/** Shows control characters as escapes, so that a user's text can neither steer a terminal nor break a line. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

export function say(message: string): void {
  clearBar();
  process.stderr.write(`${printable(message)}\n`);
}

export function note(...texts: string[]): void {
  for (const text of texts) say(`note: ${text}`);
}

export function noteIdle(options: { given: readonly string[] }, cases: readonly Idle[]): void {
  note(...idleNotes(options, cases));
}

export const reporter: Reporter = { say, progress: showProgress };

const stdout = new Stream('-');

/** Settles when the text is written. If the reader has gone, as `head` does, it throws `ReaderGone`. */
export function print(text: string): Promise<void> {
  return stdout.write(text);
}

/** For a command that has files to write, and so goes on when the reader has gone. */
export const printIfRead = (text: string): Promise<void> =>
  print(text).catch((error: unknown) => {
    if (!(error instanceof ReaderGone)) throw error;
  });

export type Row = readonly (number | bigint)[];

/** Takes the rows of a table as they are made. */
export interface Recorder {
  add(row: Row): void | Promise<void>;
  /** Says what was written, if it is a file. */
  finish(): Promise<string | void>;
}

/** Writes a header and rows in batches, so that a fast source makes few writes and a slow one shows soon. */
export function csvTo(
  header: readonly string[],
  write: (text: string) => void | Promise<void> = print,
): Recorder {
  let text = `${header.join(',')}\n`;
  let last = -Infinity;
  const finish = async (): Promise<void> => {
    const batch = text;
    text = '';
    if (batch) await write(batch);
    last = performance.now();
  };
  return {
    finish,
    add(row) {
      text += `${row.join(',')}\n`;
      return performance.now() - last >= 50 ? finish() : undefined;
    },
  };
}
