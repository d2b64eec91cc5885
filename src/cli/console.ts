/** Messages go to stderr, and data to stdout. */
import { ReaderGone, Stream } from '../io/stream.js';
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

/**
 * Prints a header and rows, in batches, so that a fast source makes few writes and a slow one shows
 * soon. With `toTheEnd` the rows are all made even if their reader goes.
 */
export async function printCsv(
  header: readonly string[],
  rows: AsyncIterable<readonly (number | bigint)[]> | Iterable<readonly number[]>,
  toTheEnd = false,
): Promise<void> {
  let text = `${header.join(',')}\n`;
  let last = -Infinity;
  let isRead = true;
  const flush = async (): Promise<void> => {
    const batch = text;
    text = '';
    try {
      if (isRead && batch) await print(batch);
    } catch (error) {
      if (!(toTheEnd && error instanceof ReaderGone)) throw error;
      isRead = false;
    }
    last = performance.now();
  };
  try {
    for await (const row of rows) {
      text += `${row.join(',')}\n`;
      if (performance.now() - last >= 50) await flush();
    }
  } finally {
    await flush();
  }
}
