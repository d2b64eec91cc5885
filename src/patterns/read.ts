/** Tells from its content what a file is, and reads it if it is pattern text. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../engine/error.js';
import { creaturePattern } from './creatures/catalogue.js';
import { asMeant } from './golly.js';
import { isSpeciesJson, readSpecies } from './lenia.js';
import { readMacrocell } from './macrocell.js';
import { type Pattern, patternOf } from './pattern.js';
import { linesOf, type Reading } from './reading.js';
import { HEADER, readMcell, readRle } from './rle.js';
import { DBLIFE_OFFSET, readLife105, readLife106, readPlaintext } from './rows.js';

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

/** Material is a file that was not made as a pattern, and so has no rule. Its readers are in `io/material/`. */
export type Material = 'npy' | 'csv' | 'png' | 'vox' | 'stl' | 'obj';

const PATTERN_ENDINGS = /^(rle3?|ndrle|cells|life?|l|mcl?|txt|dat|json|gz|bak\d*)$/;
/** A line that only a Life program writes. */
const SIGNATURE =
  /^[ \t]*(?:#Life|#MCell|#P ?-?\d|\[M2\]|!|x ?= ?-?\d+ ?,|3D )|"(?:cells|params)"\s*:/m;
const NUMBER = '[-+]?[\\d.]+(?:e[-+]?\\d+)?';
const VERTEX = new RegExp(`^[ \\t]*v(?:[ \\t]+${NUMBER}){3}`, 'im');
/** A row of column names that has x among them. Where only spaces part them, x and y come first. */
export const TABLE_HEADER =
  /^(?!.*=)(?=.*[,;\t])(?:.*[,;\t])?[ "'#]*x[ "']*(?:[,;\t]|$)|^[ "#]*x"? +"?y"?(?: |$)/i;
/** A row of numbers. Voxel tools end theirs with a colour. */
const TABLE_ROW = /^(?=.*\d)(?=.*[,;\t])[-+\d.e,;\t "]*$|^(?:[-+]?\d[-+\d.e]* +)+#?[-+\d.a-f]+$/i;

const headOf = (bytes: Uint8Array): string => legacyHookDecode(bytes.subarray(0, 2 ** 16), 'utf-8');

/** A binary STL starts with any 80 bytes, so only its length gives it away. */
export function isWholeStl(bytes: Uint8Array): boolean {
  const count = [80, 81, 82, 83].reduceRight((total, at) => 256 * total + bytes[at], 0);
  return bytes.length === 84 + 50 * count;
}

/** `name` counts only where the content cannot decide. */
export function materialOf(bytes: Uint8Array, name: string): Material | undefined {
  const magic = String.fromCharCode(...bytes.subarray(0, 6));
  if (magic.startsWith('\x89PNG')) return 'png';
  if (magic === '\x93NUMPY') return 'npy';
  if (magic.startsWith('VOX ')) return 'vox';
  if (isWholeStl(bytes)) return 'stl';
  const head = headOf(bytes);
  if (/^\s*solid\b[^]*facet/i.test(head)) return 'stl';
  if (head.includes('\0')) return /\.stl(\.gz)?$/i.test(name) ? 'stl' : undefined;
  if (SIGNATURE.test(head)) return undefined;
  if (VERTEX.test(head)) return 'obj';
  const lines = head.split(/[\r\n]+/, 12).map((line) => line.slice(0, 1000).trimEnd());
  const isRow = (line: string): boolean =>
    (TABLE_HEADER.test(line) && !/^#[CDNO] /.test(line)) || TABLE_ROW.test(line.trim());
  return lines.some(isRow) ? 'csv' : undefined;
}

/** Why a file could not be read as pattern text, if that is because it never was any. */
function otherKindOf(bytes: Uint8Array, name: string): string | undefined {
  const head = headOf(bytes);
  if (/^\s*<(!doctype )?html/i.test(head))
    return 'this is a web page; download the pattern file itself';
  const material = materialOf(bytes, name);
  if (material)
    return `this is a .${material} file, which only the command and render() read; make a pattern of it with "brane run pattern=FILE steps=0 save=a.rle"`;
  const ending = /\.([a-z]\w{0,7})(?:\.gz)?$/i.exec(name)?.[1].toLowerCase() ?? 'rle';
  // What is not text has bytes that decode to no character.
  if (SIGNATURE.test(head) || (PATTERN_ENDINGS.test(ending) && !/^\s*[<{[]|\uFFFD/.test(head)))
    return undefined;
  return "this is no Life program's file, nor Lenia's, nor a PNG, .npy, CSV, .vox, STL or OBJ; save it as one of those";
}
