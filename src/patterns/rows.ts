/** The formats that spell every cell out: plaintext, dblife, Life 1.05 and 1.06, and xlockmore's 3D. */
import { excerpt } from '../engine/error.js';
import { CONWAY, formatRule, gollyRule, lifeRule, type Rule } from '../engine/rule.js';
import { readHead } from './fields.js';
import {
  lineError,
  linesOf,
  MAX_EXTENT,
  MAX_FILE_BYTES,
  type Reading,
  showCharacter,
  type TextLine,
  tooLarge,
  type VisitRun,
} from './reading.js';
import {
  boxOfWalk,
  braneLine,
  Lines,
  positionOf,
  ruleOnGrid,
  type Snapshot,
  TooLong,
} from './write.js';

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

export function readPlaintext(text: string): Reading {
  const scan = (visit: VisitRun): void => {
    let y = 0;
    let hasCounts = false;
    for (const line of linesOf(text)) {
      const content = line.text;
      if (content.startsWith('!') || (y === 0 && (content === '' || isComment(content)))) continue;
      if (y === 0 && DBLIFE_OFFSET.test(content)) hasCounts = true;
      else scanRow(line, [0, y++], visit, hasCounts);
    }
  };
  return { ...readHead(text).found, rank: 2, scan };
}

/** Blocks of rows. With three coordinates to a block, a blank line starts the next layer. */
export function readLife105(text: string): Reading {
  const { found } = readHead(text);
  let rank = 2;
  for (const line of linesOf(text)) {
    const block = BLOCK.exec(line.text);
    if (block?.[3]) rank = 3;
    if (block?.[4]) found.rule ??= { text: block[4], line: line.number };
  }
  const scan = (visit: VisitRun): void => {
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
  return { ...found, rank, hasHeader: true, isPlaced: true, isDigits: true, unfinished, scan };
}

export function readLife106(text: string): Reading {
  const scan = (visit: VisitRun): void => {
    for (const line of linesOf(text))
      if (/^[^#]/.test(line.text)) visit(numbersIn(line, PAIR).slice(0, 2), 1, 1, line.number);
  };
  return {
    ...readHead(text).found,
    rank: 2,
    hasHeader: true,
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
      if ((count = 10 * count + Number(cell)) > MAX_EXTENT) throw tooLarge(number, 'a run');
      continue;
    }
    if (ALIVE.includes(cell)) visit(point, count || 1, 1, number);
    else if (!DEAD.includes(cell))
      throw lineError(
        number,
        `${showCharacter(text, i)} is not a cell; a row holds "." for dead and "O", "*" or "#" for alive`,
      );
    point[0] += count || 1;
    count = 0;
  }
}

/** The longest row that Life 1.05 allows. */
const BLOCK_WIDTH = 80;

export const isConway = (rule: Rule): boolean => formatRule(rule) === formatRule(CONWAY);

/** All that a run needs to go on, as a comment. `origin` is where the file's coordinate 0 lies. */
function stateLine(snapshot: Snapshot, origin: readonly number[]): string {
  return braneLine(snapshot, {
    offset: snapshot.world && origin,
    generation: snapshot.generation ?? 0,
    rule: { text: ruleOnGrid(snapshot), line: 1 },
  });
}

export function writePlaintext(snapshot: Snapshot): string {
  const { cells, world } = snapshot;
  const { corner, size } = boxOfWalk(cells, 2);
  if ((size[0] + 1) * size[1] > MAX_FILE_BYTES) throw new TooLong();
  const lines = new Lines();
  lines.add(`!${stateLine(snapshot, world ? positionOf(corner, world) : corner)}`);
  const row = new Uint8Array(size[0]).fill(46);
  const decoder = new TextDecoder();
  let y = 0;
  const finishRowsBefore = (end: number): void => {
    for (; y < end; y++, row.fill(46)) lines.add(decoder.decode(row));
  };
  cells((point) => {
    finishRowsBefore(point[1] - corner[1]);
    row[point[0] - corner[0]] = 79;
  });
  finishRowsBefore(size[1]);
  return lines.text();
}

export function writeLife105(snapshot: Snapshot): string {
  const { cells, world, rule } = snapshot;
  const { corner } = boxOfWalk(cells, 2);
  const [left, top] = world ? positionOf(corner, world) : [0, 0];
  // The cells come a whole row at a time, so each strip of 80 columns gathers its own blocks.
  const strips = new Map<number, { lines: Lines; y: number; row: string }>();
  let length = 0;
  cells((point) => {
    const x = point[0] - corner[0];
    const y = point[1] - corner[1];
    const start = x - (x % BLOCK_WIDTH);
    const strip = strips.get(start) ?? { lines: new Lines(), y: -Infinity, row: '' };
    if (y !== strip.y) {
      if (strip.row) strip.lines.add(strip.row);
      if (y > strip.y + 1) strip.lines.add(`#P ${left + start} ${top + y}`);
      if ((length += strip.row.length) > MAX_FILE_BYTES) throw new TooLong();
      strips.set(start, Object.assign(strip, { y, row: '' }));
    }
    strip.row = `${strip.row.padEnd(x - start, '.')}*`;
  });
  const lines = new Lines();
  const spelt = gollyRule(lifeRule(rule, 'Life 1.05')).replace(/^B(.*)\/S(.*?)([VH]?)$/, '$2/$1$3');
  lines.add('#Life 1.05');
  lines.add(`#D ${stateLine(snapshot, [0, 0])}`);
  lines.add(isConway(rule) ? '#N' : `#R ${spelt}`);
  if (strips.size === 0) lines.add('#P 0 0');
  for (const strip of strips.values()) lines.add(strip.lines.text() + strip.row);
  return lines.text();
}
