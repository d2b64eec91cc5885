import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, blame } from '../engine/error.js';
import { bareText } from './bare.js';
import { creaturePattern } from './creatures/named.js';
import { FORMATS } from './formats.js';
import { asMeant } from './golly.js';
import { otherKindOf, textFormatOf } from './kinds.js';
import { isLenia } from './lenia.js';
import { type Pattern, patternOf, type Reading } from './pattern.js';

export interface ReadOptions {
  /** Chooses from a list of Lenia's. */
  readonly species?: string;
  /** Whether it comes from a stamp or a link, where an earlier brane may have put a file that it took literally. */
  readonly isPacked?: boolean;
}

/** Reads a pattern in any text format, which it tells from the content. `source` names it in errors. */
export function readPattern(
  file: Uint8Array | string,
  source: string,
  { species, isPacked }: ReadOptions = {},
): Pattern {
  const text = textOf(file);
  return (
    creaturePattern(text.slice(0, 2 ** 16).trim()) ??
    blame(source, () => {
      try {
        const format = textFormatOf(text);
        if (species !== undefined && format !== 'json')
          throw new InputError(`holds one pattern, and no list of species; leave #${species} out`);
        const reading = FORMATS[format].read(text, species);
        const meant = asMeant(isPacked ? { version: 2, ...reading } : reading);
        return wholePattern(meant, source);
      } catch (error) {
        if (!(error instanceof InputError) || isLenia(text)) throw error;
        const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : file;
        throw new InputError(otherKindOf(bytes, source) ?? error.message);
      }
    })
  );
}

/** A pattern whose text is made when it is asked for. */
export function wholePattern(reading: Reading, source: string): Pattern {
  const pattern = patternOf(reading, source, () => reading.bare?.(pattern) ?? bareText(pattern));
  return pattern;
}

export function textOf(file: Uint8Array | string): string {
  const text = typeof file === 'string' ? file : legacyHookDecode(file, 'utf-8');
  // Old DOS editors end a file with Ctrl-Z, and a file saved twice may carry two byte order marks.
  const whole = text.endsWith('\x1a') ? text.slice(0, -1) : text;
  const lines = whole.replace(/^\uFEFF+/, '').replace(/\r(?:\r?\n)?/g, '\n');
  // Text that is copied from a forum may still have Markdown's fence around it.
  return /^\s*```/.test(lines) ? lines.replace(/^```.*/gm, '') : lines;
}
