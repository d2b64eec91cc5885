/** What the comments at the head of a file say, among them the line in which brane saves what a format cannot hold. */
import { excerpt } from '../engine/error.js';
import { type Edges, MAX_RANK, MAX_SIDE, type Point } from '../engine/shape.js';
import { lineError, linesOf, type Reading, type TextLine } from './reading.js';

/** The newest version of that line. A file gets the oldest version that can describe it. */
export const FORMAT_VERSION = 3;
export const BRANE_LINE = /^(?:#[CD] |!)brane (?:format=|material)/;

export type Found = Partial<Reading>;
type Line = Pick<TextLine, 'text' | 'number'>;

/** A word that stands alone in that line sets one of these: `material`, for one, sets `isMaterial`. */
const FLAGS = [
  'isMaterial',
  'isAbsolute',
  'isLevels',
  'isPlaced',
  'isDigits',
  'isInverted',
] as const;
const wordFor = (flag: string): string => flag.slice(2).toLowerCase();

/** The whole numbers after `name=`, if the line has that field. */
export function field(
  { text, number: line }: Line,
  name: string,
  most = MAX_SIDE,
): number[] | undefined {
  const value = new RegExp(`(?:^|\\s)${name}\\s*=\\s*((?:[^\\s,]+,\\s*)*[^\\s,]*)`, 'i').exec(
    text.slice(0, 4000),
  )?.[1];
  return value?.split(',').map((item) => {
    if (/^\s*[+-]?\d+$/.test(item) && Math.abs(Number(item)) <= most) return Number(item);
    throw lineError(line, `${name}=${excerpt(value)} should hold whole numbers, up to ${most}`);
  });
}

export function generationIn(line: Line): number | undefined {
  const generation = field(line, 'gen', Number.MAX_SAFE_INTEGER)?.[0];
  return generation && Math.max(0, generation);
}

/** Reads lines for as long as `read` knows them. The last to say a thing counts, and `body` is the line after them. */
export function readHead(text: string, read = readComment): { found: Found; body?: TextLine } {
  let found: Found = {};
  for (const line of linesOf(text)) {
    const said = line.text ? read(line) : {};
    if (!said) return { found, body: line };
    const known = Object.fromEntries(
      Object.entries(said).filter(([, value]) => value !== undefined),
    );
    // Further lines of a name or a credit are remarks.
    found = {
      ...found,
      ...known,
      name: found.name ?? said.name,
      credit: found.credit ?? said.credit,
    };
  }
  return { found };
}

export function readComment(line: TextLine): Found | undefined {
  const { text, number } = line;
  const rest = text.slice(2).trim();
  if (BRANE_LINE.test(text)) return readBraneLine(line);
  if (text.startsWith('#CXRLE'))
    return { offset: field(line, 'pos', Infinity), generation: generationIn(line) };
  if (/^#r\s|^#[rR]\s*\w*\/\w*$/.test(text)) return { rule: { text: rest, line: number } };
  if (text.startsWith('#N')) return { name: rest };
  if (text.startsWith('#O')) return { credit: rest };
  return /^[#!]/.test(text) ? {} : undefined;
}

export function readBraneLine(line: Line): Found {
  const { text, number } = line;
  const version = field(line, 'format')?.[0] ?? 1;
  if (version > FORMAT_VERSION)
    throw lineError(
      number,
      `a newer brane saved this file (format ${version}); upgrade to open it`,
    );
  const edges = (/\sedges=(open|dead)\b/.exec(text)?.[1] ?? 'wrap') as Edges;
  const sides = field(line, 'n') ?? (edges === 'open' ? [0] : undefined);
  const rule = /\srule=(\S+)/.exec(text)?.[1];
  const point = (name: string): Point | undefined => field(line, name, 2 ** 53);
  const flags = FLAGS.filter((flag) => text.split(' ').includes(wordFor(flag)));
  return {
    ...Object.fromEntries(flags.map((flag) => [flag, true])),
    version,
    rank: field(line, 'd', MAX_RANK)?.[0],
    slice: point('slice'),
    grid: sides && { sides, edges },
    offset: point('pos'),
    corner: point('corner'),
    statedSize: point('size'),
    span: field(line, 'span')?.[0],
    generation: generationIn(line),
    rule: rule ? { text: rule, line: number } : undefined,
  };
}

/** The line that gives these back, without the mark of a comment. */
export function writeBraneLine(found: Found): string {
  const fields = {
    format: found.version,
    d: found.rank,
    slice: found.slice,
    edges: found.grid?.edges,
    n: found.grid?.sides,
    pos: found.offset,
    corner: found.corner,
    size: found.statedSize,
    span: found.span,
    gen: found.generation,
    rule: found.rule?.text,
  };
  const words = Object.entries(fields).map(([name, value]) => `${name}=${value ?? ''}`);
  const flags = FLAGS.filter((flag) => found[flag]).map(wordFor);
  return ['brane', ...words.filter((word) => !/^\w+=$/.test(word)), ...flags].join(' ');
}
