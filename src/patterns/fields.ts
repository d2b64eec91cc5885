/** The `name=value` fields of comment lines, and the line in which brane saves what a format cannot hold. */
import { excerpt } from '../engine/error.js';
import { type Edges, MAX_RANK, MAX_SIDE, type Point } from '../engine/shape.js';
import { lineError, type Reading } from './pattern.js';

/** The newest version of that line. A file gets the oldest version that can describe it. */
export const FORMAT_VERSION = 3;
export const BRANE_LINE = /^(?:#[CD] |!)brane (?:format=|material)/;

export type Found = { -readonly [K in keyof Reading]?: Reading[K] };

/** The words that stand alone in that line, by what each sets. */
const WORDS = {
  isMaterial: 'material',
  isAbsolute: 'absolute',
  isLevels: 'levels',
  isPlaced: 'placed',
  isDigits: 'digits',
  isInverted: 'inverted',
};

/** The whole numbers after `name=`, if the line has that field. */
export function field(
  content: string,
  name: string,
  line: number,
  most = MAX_SIDE,
): number[] | undefined {
  const value = new RegExp(`(?:^|\\s)${name}\\s*=\\s*((?:[^\\s,]+,\\s*)*[^\\s,]*)`, 'i').exec(
    content.slice(0, 4000),
  )?.[1];
  if (value === undefined) return undefined;
  return value.split(',').map((item) => {
    if (!/^\s*[+-]?\d+$/.test(item))
      throw lineError(line, `${name}=${excerpt(value)} should hold whole numbers`);
    if (Math.abs(Number(item)) > most)
      throw lineError(line, `${name}=${excerpt(value)} is beyond the limit of ${most}`);
    return Number(item);
  });
}

export function generationIn(content: string, line: number): number | undefined {
  const generation = field(content, 'gen', line, Number.MAX_SAFE_INTEGER)?.[0];
  return generation && Math.max(0, generation);
}

export function readBraneLine(content: string, line: number): Found {
  const version = field(content, 'format', line)?.[0] ?? 1;
  if (version > FORMAT_VERSION)
    throw lineError(line, `a newer brane saved this file (format ${version}); upgrade to open it`);
  const edges = (/\sedges=(open|dead)\b/.exec(content)?.[1] ?? 'wrap') as Edges;
  const sides = field(content, 'n', line) ?? (edges === 'open' ? [0] : undefined);
  const rule = /\srule=(\S+)/.exec(content)?.[1];
  const point = (name: string): Point | undefined => field(content, name, line, 2 ** 53);
  const words = content.split(' ');
  const found = Object.entries({
    version,
    hasHeader: true,
    rank: field(content, 'd', line, MAX_RANK)?.[0],
    slice: point('slice'),
    grid: sides && { sides, edges },
    offset: point('pos'),
    corner: point('corner'),
    statedSize: point('size'),
    span: field(content, 'span', line)?.[0],
    generation: generationIn(content, line),
    rule: rule && { text: rule, line },
  });
  return Object.fromEntries([
    ...found.filter(([, value]) => value !== undefined),
    ...Object.entries(WORDS).flatMap(([key, word]) => (words.includes(word) ? [[key, true]] : [])),
  ]);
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
  return [
    'brane',
    ...Object.entries(fields).flatMap(([name, value]) =>
      String(value ?? '') === '' ? [] : `${name}=${value}`,
    ),
    ...Object.entries(WORDS).flatMap(([key, word]) => (found[key as keyof Found] ? word : [])),
  ].join(' ');
}
