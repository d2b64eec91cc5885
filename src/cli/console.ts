/** Messages go to stderr, and data to stdout. */
import { Stream } from '../io/stream.js';
import type { Reporter } from '../pipeline/world/reporter.js';
import { clearBar, showProgress } from './progress.js';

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

export const reporter: Reporter = { say, progress: showProgress };

const stdout = new Stream('-');

/** Settles when the text is written. If the reader has gone, as `head` does, it throws `ReaderGone`. */
export function print(text: string): Promise<void> {
  return stdout.write(text);
}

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
