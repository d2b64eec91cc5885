/** Reads the formats that spell every cell out: plaintext, dblife, Life 1.05 and 1.06, and xlockmore's 3D. */
import { excerpt } from '../engine/error.js';
import { BRANE_LINE, type Found, readBraneLine, readHead } from './fields.js';
import {
  checkExtent,
  lineError,
  linesOf,
  type Reading,
  shown,
  type TextLine,
  type VisitRun,
} from './reading.js';

const DEAD = '.0 ';
const ALIVE = 'O*#oxX1';
/** dblife's moves to the pattern's corner, such as `2k3h@!` or `-2k-3h@!`. */
export const DBLIFE_OFFSET = /^[\dhjkl+-]*@!?$/m;
const WHOLE = '([+-]?\\d{1,16})';
/** `#P`, two or three coordinates, and perhaps a rule. */
const BLOCK = new RegExp(
  `^#P\\s*${WHOLE}[\\s,]+${WHOLE}(?:[\\s,]+${WHOLE})?(?:\\s+(\\S*\\/.*|\\d{4}))?$`,
);
const PAIR = new RegExp(`^${WHOLE}[\\s,]+${WHOLE}$`);

/** Whether a line that starts with `#` is a comment, and not a row that starts with a live cell. */
export function isComment(content: string): boolean {
  return (
    content.startsWith('#') &&
    !/^#(?:[.O*#o]*|[.*#\s]*)$/.test(content) &&
    !/^#[#O]*[.*]/.test(content)
  );
}

/** Life 1.05 and 1.06 may give their rule anywhere, and brane's own line has the last word. */
function commentsIn(text: string): Found {
  const { found } = readHead(text, (line) => {
    if (BRANE_LINE.test(line.text)) return readBraneLine(line);
    return /^[#!]/.test(line.text) ? {} : undefined;
  });
  const rule = /^[ \t]*#(Life|P)/im.test(text) && /^[ \t]*#R[ \t]*(\S.*)$/m.exec(text);
  if (!rule) return found;
  const line = text.slice(0, rule.index).split('\n').length;
  return { rule: { text: rule[1].trim(), line }, ...found };
}

export function readPlaintext(text: string): Reading {
  const scan: Reading['scan'] = (visit) => {
    let y = 0;
    let hasCounts = false;
    for (const line of linesOf(text)) {
      const content = line.text;
      if (content.startsWith('!') || (y === 0 && (content === '' || isComment(content)))) continue;
      if (y === 0 && DBLIFE_OFFSET.test(content)) hasCounts = true;
      else scanRow(line, [0, y++], visit, hasCounts);
    }
  };
  return { ...commentsIn(text), rank: 2, scan };
}

/** Blocks of rows. With three coordinates to a block, a blank line starts the next layer. */
export function readLife105(text: string): Reading {
  const found = commentsIn(text);
  let { rule } = found;
  let rank = 2;
  for (const line of linesOf(text)) {
    const block = BLOCK.exec(line.text);
    if (block?.[3]) rank = 3;
    if (block?.[4]) rule ??= { text: block[4], line: line.number };
  }
  const scan: Reading['scan'] = (visit) => {
    let corner = [0, 0, 0];
    let y = 0;
    let z = 0;
    for (const line of linesOf(text)) {
      if (line.text.startsWith('#P')) {
        corner = line.text === '#P' ? [0, 0, 0] : numbersIn(line, BLOCK);
        [y, z] = corner.slice(1);
      } else if (line.text === '' && rank === 3) {
        y = corner[1];
        z++;
      } else if (/^[^#]/.test(line.text)) scanRow(line, [corner[0], y++, z].slice(0, rank), visit);
    }
  };
  // Only a file that has no cells can seem to be cut short.
  const unfinished = !text.includes('#P');
  return { ...found, rule, rank, isPlaced: true, isDigits: true, unfinished, scan };
}

export function readLife106(text: string): Reading {
  const scan: Reading['scan'] = (visit) => {
    for (const line of linesOf(text))
      if (/^[^#]/.test(line.text)) visit(numbersIn(line, PAIR).slice(0, 2), 1, 1, line.number);
  };
  return {
    ...commentsIn(text),
    rank: 2,
    isPlaced: true,
    unfinished: true,
    scan,
  };
}

function numbersIn({ text, number }: TextLine, form: RegExp): number[] {
  const match = form.exec(text);
  if (match) return [1, 2, 3].map((group) => Number(match[group] ?? 0));
  const found = excerpt(text.replace(/^#P/, '').trim());
  throw lineError(number, `expected two whole numbers, x and y, but found "${found}"`);
}

/** In dblife a count may stand before a cell. */
function scanRow(
  { text, number, indent }: TextLine,
  point: number[],
  visit: VisitRun,
  hasCounts = false,
): void {
  if (text[1] === ' ' && /^\S( \S)+$/.test(text.slice(0, 199)) && /[.0]/.test(text))
    throw lineError(number, 'a space is a dead cell, so take out those between the cells of a row');
  point[0] += indent;
  for (let i = 0, count = 0; i < text.length; i++) {
    const cell = text[i];
    if (hasCounts && cell >= '0' && cell <= '9') {
      checkExtent((count = 10 * count + Number(cell)), number, 'a run');
      continue;
    }
    if (ALIVE.includes(cell)) visit(point, count || 1, 1, number);
    else if (!DEAD.includes(cell))
      throw lineError(
        number,
        `${shown(text.slice(i))} is not a cell; a row holds "." for dead and "O", "*" or "#" for alive`,
      );
    point[0] += count || 1;
    count = 0;
  }
}
