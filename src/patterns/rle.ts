/** Reads the run-length family: RLE, NDCell's NDRLE, Golly's RLE3 and MCell's files. */
import { excerpt } from '../engine/error.js';
import { AXIS_LETTERS, filled, MAX_RANK, range } from '../engine/shape.js';
import { field, type Found, generationIn, readComment, readHead } from './fields.js';
import {
  checkExtent,
  lineError,
  linesOf,
  measuresOf,
  type Reading,
  shown,
  type TextLine,
} from './reading.js';

export const HEADER = /^\s*(?:[xyzwuv]|rule)\s*=/i;

/** Old programs give a position so. */
const POSITION = /^#[PR]\s*[+-]?\d+[\s,]+[+-]?\d+$/;

export function readRle(text: string): Reading {
  let header: Found | undefined;
  const { found, body } = readHead(text, (line) => {
    if (POSITION.test(line.text)) return { offset: line.text.match(/[+-]?\d+/g)?.map(Number) };
    if (line.text.startsWith('#')) return readComment(line);
    if (header) return undefined;
    if (HEADER.test(line.text)) return (header = readHeader(line));
    return /^3D(\s|$)/.test(line.text) ? readGridLine(line) : undefined;
  });
  const least = found.rank ?? Math.max(2, found.statedSize?.length ?? 0);
  const rest = text.slice(body?.start ?? text.length);
  const runs = readRuns(rest, least, body?.number, 'statedSize' in found);
  return { ...found, ...runs };
}

/** `3D version=1 size=40 pos=10,18,18 gen=0`, whose position counts from the grid's corner. */
function readGridLine(line: TextLine): Found {
  const version = field(line, 'version')?.[0] ?? 1;
  if (version !== 1)
    throw lineError(line.number, `RLE3 version ${version} is not supported; save it as version 1`);
  const sides = field(line, 'size')?.slice(0, 1);
  const position = field(line, 'pos') ?? [];
  return {
    rank: 3,
    generation: generationIn(line),
    grid: sides && { sides, edges: 'wrap' },
    offset: sides && range(3).map((axis) => (position[axis] ?? 0) - Math.floor(sides[0] / 2)),
  };
}

function readHeader({ text, number: line }: TextLine): Found {
  // A rule may hold commas, so it runs to the next field or to the end of the line.
  const [whole = '', rule] = /rule\s*=(.*?)(?:,\s*(?=[a-z]\w{0,30}\s*=)|,?$)/i.exec(text) ?? [];
  const fields = text.replace(whole, '').toLowerCase();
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
    checkExtent(Number(value), line, `${name} = ${excerpt(value)}`);
    sizes[axis] = Math.max(0, Number(value));
  }
  const statedSize = Array.from(sizes, (size) => size ?? 1);
  return { statedSize, rule: rule?.trim() ? { text: rule.trim(), line } : undefined };
}

const [ZERO, NINE, A, X, P, Y] = [...'09AXpy'].map((character) => character.charCodeAt(0));
const HIGHER_AXIS = /%(?:([WUVXYZ])|\((\d{1,2})\))?/g;

/** The axis that a match of `HIGHER_AXIS` moves along, or 0 if there is none. */
function axisOf([, letter, number]: string[]): number {
  const axis = letter ? AXIS_LETTERS.indexOf(letter.toLowerCase()) : Number(number) - 1;
  return axis > 0 && axis < MAX_RANK ? axis : 0;
}

/** The runs that start at line `firstLine`. They have `least` axes, or as many as they move along. */
export function readRuns(body: string, least: number, firstLine = 1, hasHeader = false): Reading {
  const [text, after] = body.replace(/^[ \t]*#.*/gm, '').split('!', 2);
  const unfinished = after === undefined;
  // Any small letter may be a live cell, but not where it could as well be prose.
  const takesLetters = hasHeader && !unfinished;
  let rank = Math.max(least, text.includes('/') ? 3 : text.includes('$') ? 2 : 1);
  for (const token of text.matchAll(HIGHER_AXIS)) rank = Math.max(rank, axisOf(token) + 1);
  const scan: Reading['scan'] = (visit) => {
    const point = filled(rank, 0);
    let line = firstLine;
    let count = -1;
    let countLine = line;
    const advance = (axis: number, state: number): void => {
      const length = count < 0 ? 1 : count;
      if (length === 0) throw lineError(countLine, 'a run cannot have length 0; remove it');
      checkExtent(point[axis] + length, line, 'a run');
      if (state > 0) visit(point, length, state, line);
      point[axis] += length;
      for (let lower = 0; lower < axis; lower++) point[lower] = 0;
      count = -1;
    };
    for (let i = 0; i < text.length; i++) {
      const character = text[i];
      const value = text.charCodeAt(i);
      if (value >= ZERO && value <= NINE) {
        count = Math.max(0, count) * 10 + value - ZERO;
        countLine = line;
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
        const [token] = text.slice(i, i + 5).matchAll(HIGHER_AXIS);
        if (axisOf(token) === 0)
          throw lineError(line, '"%" should lead W, U, V or an axis such as (7)');
        advance(axisOf(token), 0);
        i += token[0].length - 1;
      } else if (character === '\n') line++;
      else if (character.trim() !== '')
        throw lineError(
          line,
          `${shown(text.slice(i))} has no meaning in RLE, where cells are b and o, $ ends a row and ! the pattern`,
        );
    }
    if (count >= 0)
      throw lineError(countLine, `the count ${count} has nothing after it; get the whole file`);
  };
  return { rank, scan, unfinished };
}

/** MCell's families whose rules are spelled as Golly spells them. */
const SAME_SPELLING = /^(life|generations|larger than life)$/i;

/** `#GAME` and `#RULE` give the rule, `#BOARD` and `#WRAP` the grid, and `#L` lines the cells. */
export function readMcell(text: string): Reading {
  const fields: Record<string, TextLine | undefined> = {};
  for (const line of linesOf(text)) {
    const [, name, value] = /^#(GAME|RULE|GOLLY|BOARD|WRAP)\s+(.*)/.exec(line.text) ?? [];
    if (name) fields[name] ??= { ...line, text: value };
  }
  const { GAME, RULE, GOLLY, BOARD, WRAP } = fields;
  const rule = GOLLY?.text ?? (RULE ? mcellRule(RULE, GAME) : 'B3/S23');
  const states = Math.max(
    2,
    Number(/(?:^R\d+,C|\/.*\/)(\d+)/i.exec(rule)?.[1] ?? (GOLLY ? 256 : 2)),
  );

  // The cells are RLE on the same lines, but that a to j lead the high states, and not p to y.
  const runs = text
    .replace(/^(?![ \t]*#L\s).*$|^[ \t]*#L/gm, '')
    .replace(/[a-j]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 15));
  // MCell keeps colours in states that the rule lacks, and such a cell is alive.
  const scan: Reading['scan'] = (visit) =>
    readRuns(runs, 2).scan((start, length, state, line) =>
      visit(start, length, state < states ? state : 1, line),
    );

  const sides = BOARD && /^(\d+)\s*x\s*(\d+)$/i.exec(BOARD.text)?.slice(1).map(Number);
  if (BOARD && !sides) throw lineError(BOARD.number, 'a board is written as #BOARD 80x60');
  const measures = measuresOf({ rank: 2, scan });
  return {
    rank: 2,
    scan,
    measures,
    unfinished: true,
    rule: {
      text: sides ? `${rule}:${WRAP?.text === '1' ? 'T' : 'P'}${sides.join(',')}` : rule,
      line: (GOLLY ?? RULE)?.number ?? 1,
    },
    // The cells are centred on the board, with any odd place to spare before them.
    offset: sides?.map(
      (side, axis) => Math.ceil((side - measures.size[axis]) / 2) - Math.floor(side / 2),
    ),
  };
}

function mcellRule({ text, number }: TextLine, game?: TextLine): string {
  if (!game || SAME_SPELLING.test(game.text)) return text;
  if (/^vote/i.test(game.text) && /^\d+$/.test(text)) {
    // Its digits are totals that include the cell itself.
    const survive = [...text.replace('0', '')].map((total) => Number(total) - 1);
    return `B${text.replace('9', '')}/S${survive.join('')}`;
  }
  throw lineError(
    number,
    `MCell's "${excerpt(game.text)}" rules are not supported; brane runs its Life, Generations, Vote and Larger than Life`,
  );
}
