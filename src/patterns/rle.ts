/** Reads the run-length family: RLE, NDCell's NDRLE and Golly's RLE3. */
import { excerpt } from '../engine/error.js';
import { AXIS_LETTERS, filled, MAX_RANK, range } from '../engine/shape.js';
import { BRANE_LINE, field, type Found, generationIn, readBraneLine } from './fields.js';
import {
  lineError,
  linesOf,
  MAX_EXTENT,
  type Reading,
  type ScanRun,
  showCharacter,
  type TextLine,
  tooLarge,
} from './pattern.js';

export const HEADER = /^\s*(?:[xyzwuv]|rule)\s*=/i;

export function readRle(text: string): Reading {
  const found: Found = {};
  let body: TextLine = { text: '', number: 1, start: text.length };
  for (const line of linesOf(text)) {
    const content = line.text.trimStart();
    if (content === '') continue;
    if (content.startsWith('#')) readComment(content, line.number, found);
    else if (/^3D(\s|$)/.test(content) && !found.hasHeader)
      readGridLine(content, line.number, found);
    else if (HEADER.test(content) && !found.statedSize) readHeader(content, line.number, found);
    else {
      body = line;
      break;
    }
  }
  const unfinished = !text.includes('!', body.start);
  // Any small letter may be a live cell, but not where it could as well be prose.
  const source = { text, body, takesLetters: found.statedSize !== undefined && !unfinished };
  const isFlat = !/[/%]/.test(text.slice(body.start)) && found.rank !== 1;
  const used = isFlat ? 2 : scanRuns(source, MAX_RANK, () => undefined);
  const rank = Math.max(used, found.rank ?? Math.max(2, found.statedSize?.length ?? 0));
  const scan: Reading['scan'] = (visit) => scanRuns(source, rank, visit);
  return { ...found, rank, scan, unfinished };
}

function readComment(content: string, line: number, found: Found): void {
  const rest = content.slice(2).trim();
  if (content.startsWith('#CXRLE')) {
    found.offset = field(content, 'pos', line, Infinity) ?? found.offset;
    found.generation = generationIn(content, line) ?? found.generation;
  } else if (BRANE_LINE.test(content)) {
    Object.assign(found, readBraneLine(content, line));
  } else if (/^#[PR]\s*[+-]?\d+[\s,]+[+-]?\d+$/.test(content)) {
    found.offset = rest.split(/[\s,]+/).map(Number);
  } else if (/^#r\s|^#[rR]\s*\w*\/\w*$/.test(content)) found.rule = { text: rest, line };
  else if (content.startsWith('#N')) found.name ??= rest;
  else if (content.startsWith('#O')) found.credit ??= rest;
}

/** `3D version=1 size=40 pos=10,18,18 gen=0`, whose position counts from the grid's corner. */
function readGridLine(content: string, line: number, found: Found): void {
  const version = field(content, 'version', line)?.[0] ?? 1;
  if (version !== 1)
    throw lineError(line, `RLE3 version ${version} is not supported; save it as version 1`);
  const side = field(content, 'size', line)?.[0];
  if (side !== undefined) {
    const position = field(content, 'pos', line) ?? [];
    found.grid = { sides: [side], edges: 'wrap' };
    found.offset = range(3).map((axis) => (position[axis] ?? 0) - Math.floor(side / 2));
  }
  found.generation = generationIn(content, line);
  found.rank = 3;
  found.hasHeader = true;
}

function readHeader(content: string, line: number, found: Found): void {
  // A rule may hold commas, so it runs to the next field or to the end of the line.
  const rule = /rule\s*=(.*?)(?:,\s*(?=[a-z]\w{0,30}\s*=)|,?$)/i.exec(content);
  if (rule?.[1].trim()) found.rule = { text: rule[1].trim(), line };
  const fields = (rule ? content.replace(rule[0], '') : content).toLowerCase();
  const sizes: number[] = [];
  // Beside `h`, `v` is an old program's vertical offset, and not the sixth axis.
  const isOffset = (name: string): boolean => name === 'v' && /\bh\s*=/i.test(fields);
  const form = /([a-z]\w{0,30})\s*=\s*([+-]?\d+(?![\d.])|[^,]*)[\s,]*/y;
  for (let at = 0; at < fields.length; at = form.lastIndex) {
    const [, name, value] = form.exec(fields) ?? [];
    const axis = /^a[1-9]\d*$/.test(name)
      ? Number(name.slice(1)) - 1
      : [...AXIS_LETTERS].indexOf(name);
    if (!name || axis >= MAX_RANK || (axis >= 0 && !/^[+-]?\d+$/.test(value))) {
      throw lineError(
        line,
        `cannot read "${excerpt(fields.slice(at))}" in the header, which should be like x = 3, y = 3, rule = B3/S23`,
      );
    }
    if (axis < 0 || isOffset(name)) continue;
    if (Number(value) > MAX_EXTENT) throw tooLarge(line, `${name} = ${excerpt(value)}`);
    sizes[axis] = Math.max(0, Number(value));
  }
  found.statedSize = Array.from(sizes, (size) => size ?? 1);
  found.hasHeader = true;
}

const code = (character: string): number => character.charCodeAt(0);
const [ZERO, NINE, A, X, P, Y] = [...'09AXpy'].map(code);
const HIGHER_AXIS = /%(?:([WUVXYZ])|\((\d{1,2})\))/y;

/** `body` is where the runs start, and `takesLetters` says that any small letter is a live cell. */
interface Runs {
  readonly text: string;
  readonly body?: TextLine;
  readonly takesLetters?: boolean;
}

/** Visits each run of the body, and returns how many axes it moved along. */
export function scanRuns({ text, body, takesLetters }: Runs, axes: number, visit: ScanRun): number {
  const point = filled(axes, 0);
  let line = body?.number ?? 1;
  let lineIsBlank = true;
  let count = -1;
  let countLine = line;
  let rank = 1;
  const advance = (axis: number, state: number): void => {
    const length = count < 0 ? 1 : count;
    if (length === 0) throw lineError(countLine, 'a run cannot have length 0; remove it');
    if (point[axis] + length > MAX_EXTENT) throw tooLarge(line, 'the pattern');
    if (state > 0) visit(point, length, state, line);
    point[axis] += length;
    for (let lower = 0; lower < axis; lower++) point[lower] = 0;
    rank = Math.max(rank, axis + 1);
    count = -1;
  };
  for (let i = body?.start ?? 0; i < text.length && text[i] !== '!'; i++) {
    const character = text[i];
    const value = text.charCodeAt(i);
    if (value >= ZERO && value <= NINE) {
      count = Math.max(0, count) * 10 + value - ZERO;
      countLine = line;
      if (count > MAX_EXTENT) throw tooLarge(line, 'a run');
    } else if (character === 'o') advance(0, 1);
    else if (character === 'b' || character === '.') advance(0, 0);
    else if (character === '$') advance(1, 0);
    else if (character === '/') advance(2, 0);
    else if (value >= A && value <= X) advance(0, value - A + 1);
    else if (value >= P && value <= Y) {
      // Alone, these letters are live cells in old files; before A to X they give a high state.
      const next = text.charCodeAt(i + 1);
      const paired = next >= A && next <= X;
      advance(0, paired ? 24 * (value - P + 1) + next - A + 1 : 1);
      if (paired) i++;
    } else if (takesLetters && character >= 'a' && character <= 'z') advance(0, 1);
    else if (character === '%') {
      HIGHER_AXIS.lastIndex = i;
      const [token, letter, number] = HIGHER_AXIS.exec(text) ?? [];
      const axis = letter ? AXIS_LETTERS.indexOf(letter.toLowerCase()) : Number(number) - 1;
      if (!token || axis < 1 || axis >= MAX_RANK)
        throw lineError(line, '"%" should be followed by W, U, V or an axis number such as (7)');
      advance(axis, 0);
      i += token.length - 1;
    } else if (character === '#' && lineIsBlank) {
      while (i + 1 < text.length && text[i + 1] !== '\n') i++;
    } else if (character.trim() === '') {
      if (character === '\n') {
        line++;
        lineIsBlank = true;
      }
      continue;
    } else {
      throw lineError(
        line,
        `${showCharacter(text, i)} has no meaning in RLE, where cells are b and o, $ ends a row and ! the pattern`,
      );
    }
    lineIsBlank = false;
  }
  if (count >= 0)
    throw lineError(
      countLine,
      `the count ${count} has nothing after it; the file may be cut short`,
    );
  return rank;
}
