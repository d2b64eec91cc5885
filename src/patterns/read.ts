import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, blame } from '../engine/error.js';
import { isHistory, plainState } from './fields.js';
import { otherKindOf } from './kinds.js';
import { chosenSpecies, isLenia, readSpecies, speciesIn } from './lenia.js';
import { readMacrocell } from './macrocell.js';
import { readMcell } from './mcell.js';
import { linesOf, type Pattern, patternOf, type Reading } from './pattern.js';
import { HEADER, readRle } from './rle.js';
import { DBLIFE_OFFSET, isComment, readLife105, readLife106, readPlaintext } from './rows.js';

/** Reads a pattern in any format, which it tells from the content. `source` names it in errors, and `species` chooses from a list of Lenia's. */
export function readPattern(file: Uint8Array | string, source: string, species?: string): Pattern {
  return blame(source, () => {
    const text = tidy(typeof file === 'string' ? file : legacyHookDecode(file, 'utf-8'));
    if (isLenia(text)) {
      const chosen = chosenSpecies(speciesIn(text), species);
      return patternOf(readSpecies(chosen), source, () => JSON.stringify(chosen));
    }
    if (species !== undefined)
      throw new InputError(`holds one pattern, and no list of species; leave #${species} out`);
    try {
      return patternOf(withoutHistory(readerFor(text)(text)), source, () => text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : file;
      throw new InputError(otherKindOf(bytes, source) ?? error.message);
    }
  });
}

function tidy(text: string): string {
  // Old DOS editors end a file with Ctrl-Z, and a file saved twice may carry two byte order marks.
  const whole = text.endsWith('\x1a') ? text.slice(0, -1) : text;
  return whole.replace(/^\uFEFF+/, '').replace(/\r(?:\r?\n)?/g, '\n');
}

function readerFor(text: string): (text: string) => Reading {
  let hasBlocks = false;
  let firstRow = -1;
  for (const line of linesOf(text)) {
    const content = line.text.trimStart();
    if (content === '') continue;
    if (content.startsWith('[M2]')) return readMacrocell;
    if (/^#MCell/i.test(content)) return readMcell;
    if (content.slice(0, 2).includes('\0'))
      throw new InputError('is not text, or is UTF-16 with no byte order mark; save it as UTF-8');
    if (/^#Life\s*1\.05/i.test(content)) return readLife105;
    if (/^#Life\s*1\.06/i.test(content)) return readLife106;
    if (HEADER.test(content) || /^3D(\s|$)/.test(content)) return readRle;
    if (content.startsWith('!') || DBLIFE_OFFSET.test(content)) return readPlaintext;
    hasBlocks ||= /^#P([\s\d+-]|$)/.test(content);
    if (firstRow < 0 && !isComment(content)) firstRow = line.start;
    if (!content.startsWith('#')) {
      // With no header, counts, row ends and a closing ! are what set RLE apart from rows of cells.
      const rows = text.slice(line.start).replace(/^[ \t]*[!#].*$/gm, '');
      const looksLikeRows =
        (/^[.*O]/.test(content) && !/[$!]/.test(rows)) || !/[^01.\s]/.test(rows);
      if (!looksLikeRows && /[\d$b!]/.test(rows)) return readRle;
      break;
    }
  }
  if (firstRow < 0) throw new InputError('holds no pattern; it is empty or all comments');
  return hasBlocks ? readLife105 : readPlaintext;
}

function withoutHistory(reading: Reading): Reading {
  if (!isHistory(reading)) return reading;
  const scan: Reading['scan'] = (visit) =>
    reading.scan(
      (start, length, state, line) => plainState(state, line) && visit(start, length, 1, line),
    );
  return { ...reading, scan };
}
