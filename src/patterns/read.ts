/** Tells from its content what a file is, and reads it if it is pattern text. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../engine/error.js';
import { creaturePattern } from './creatures/catalogue.js';
import { asMeant } from './golly.js';
import { otherKindOf } from './kinds.js';
import { isSpeciesJson, readSpecies } from './lenia.js';
import { readMacrocell } from './macrocell.js';
import { type Pattern, patternOf } from './pattern.js';
import { linesOf, type Reading } from './reading.js';
import { HEADER, readMcell, readRle } from './rle.js';
import { DBLIFE_OFFSET, isComment, readLife105, readLife106, readPlaintext } from './rows.js';

interface ReadOptions {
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
  const creature = creaturePattern(text.slice(0, 2 ** 16).trim());
  if (creature) return creature;
  try {
    const read = readerOf(text);
    if (species !== undefined && read !== readSpecies) throw new InputError(noSpecies(species));
    const reading = read(text, species);
    const pattern = patternOf(asMeant(isPacked ? { version: 2, ...reading } : reading), source);
    // Only a file that says that it is a pattern may be an empty one.
    const hasHeader = reading.statedSize ?? reading.version ?? reading.grid;
    if (pattern.cells > 0 || hasHeader || (read !== readRle && read !== readPlaintext))
      return pattern;
    throw new InputError('holds no pattern; it has no header, and no live cells');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : file;
    throw new InputError(`${source}: ${otherKindOf(bytes, source) ?? error.message}`);
  }
}

export const noSpecies = (species: string): string =>
  `holds one pattern, and no list of species; leave #${species} out`;

function readerOf(text: string): (text: string, species?: string) => Reading {
  if (isSpeciesJson(text)) return readSpecies;
  let hasBlocks = false;
  let hasRows = false;
  for (const { text: content, start } of linesOf(text)) {
    if (content === '') continue;
    if (content.startsWith('[M2]')) return readMacrocell;
    if (/^#MCell/i.test(content)) return readMcell;
    if (content.slice(0, 2).includes('\0'))
      throw new InputError('is not text, or is UTF-16 with no byte order mark; save it as UTF-8');
    if (/^#Life\s*1\.05/i.test(content)) return isPairs(text) ? readLife106 : readLife105;
    if (/^#Life\s*1\.06/i.test(content)) return readLife106;
    if (HEADER.test(content) || /^(3D(\s|$)|#C brane format=)/.test(content)) return readRle;
    if (content.startsWith('!') || DBLIFE_OFFSET.test(content)) return readPlaintext;
    hasBlocks ||= /^#P([\s\d+-]|$)/.test(content);
    hasRows ||= !isComment(content);
    if (!content.startsWith('#')) {
      if (isPairs(text)) return readLife106;
      // With no header, counts, row ends and a closing ! are what set RLE apart from rows of cells.
      const rows = text.slice(start).replace(/^[ \t]*[!#].*$/gm, '');
      const looksLikeRows =
        (/^[.*O]/.test(content) && !/[$!]/.test(rows)) || !/[^01.\s]/.test(rows);
      if (!looksLikeRows && /[\d$b!]/.test(rows)) return readRle;
      break;
    }
  }
  if (!hasRows) throw new InputError('holds no pattern; it is empty or all comments');
  return hasBlocks ? readLife105 : readPlaintext;
}

/** Whether the first lines that are no comments are each an x and a y, parted by spaces. */
function isPairs(text: string): boolean {
  const rows = text
    .slice(0, 2 ** 16)
    .match(/^[ \t]*[^#\s].*/gm)
    ?.slice(0, 3);
  return rows?.every((row) => /^\s*[+-]?\d+ +[+-]?\d+\s*$/.test(row)) ?? false;
}

export function textOf(file: Uint8Array | string): string {
  const text = typeof file === 'string' ? file : legacyHookDecode(file, 'utf-8');
  // Old DOS editors end a file with Ctrl-Z, and a file saved twice may carry two byte order marks.
  const whole = text.endsWith('\x1a') ? text.slice(0, -1) : text;
  const lines = whole.replace(/^\uFEFF+/, '').replace(/\r(?:\r?\n)?/g, '\n');
  // Text that is copied from a forum may still have Markdown's fence around it.
  return /^\s*```/.test(lines) ? lines.replace(/^```.*/gm, '') : lines;
}
