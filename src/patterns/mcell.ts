/** Reads MCell's files: `#GAME` and `#RULE` give the rule, `#BOARD` and `#WRAP` the grid, and `#L` lines the cells. */
import { excerpt } from '../engine/error.js';
import { lineError, linesOf, measuresOf, type Reading, type TextLine } from './pattern.js';
import { scanRuns } from './rle.js';

/** The families whose rules are spelled as Golly spells them. */
const SAME_SPELLING = /^(life|generations|larger than life)$/i;

export function readMcell(text: string): Reading {
  const fields: Record<string, TextLine | undefined> = {};
  for (const line of linesOf(text)) {
    const [, name, value] = /^\s*#(GAME|RULE|GOLLY|BOARD|WRAP)\s+(.*)/.exec(line.text) ?? [];
    if (name) fields[name] ??= { ...line, text: value };
  }
  const { GAME, RULE, GOLLY, BOARD, WRAP } = fields;
  const rule = GOLLY?.text ?? (RULE ? ruleOf(RULE, GAME) : 'B3/S23');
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
    void scanRuns({ text: runs }, 2, (start, length, state, line) =>
      visit(start, length, state < states ? state : 1, line),
    );

  const sides = BOARD && /^(\d+)\s*x\s*(\d+)$/i.exec(BOARD.text)?.slice(1).map(Number);
  if (BOARD && !sides) throw lineError(BOARD.number, 'a board is written as #BOARD 80x60');
  const measures = measuresOf({ rank: 2, scan });
  return {
    rank: 2,
    hasHeader: true,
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

function ruleOf({ text, number }: TextLine, game?: TextLine): string {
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
