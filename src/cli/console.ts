/** Messages go to stderr, and data to stdout. */
import { causeOf } from '../io/files.js';
import type { Reporter } from '../run/reporter.js';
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

/** Settles when the text is written. If the reader has gone, as `head` does, the command ends quietly. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error) resolve();
      else if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.exit(0);
      else reject(new Error(`cannot write to stdout: ${causeOf(error)}`));
    });
  });
}

/** Prints a header and rows, in batches, so that a fast source makes few writes and a slow one shows soon. */
export async function printCsv(
  header: readonly string[],
  rows: AsyncIterable<readonly number[]> | Iterable<readonly number[]>,
): Promise<void> {
  let text = `${header.join(',')}\n`;
  let last = -Infinity;
  for await (const row of rows) {
    text += `${row.join(',')}\n`;
    if (performance.now() - last < 50) continue;
    await print(text);
    [text, last] = ['', performance.now()];
  }
  await print(text);
}
