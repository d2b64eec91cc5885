/** Reads the formats that spell every cell out: plaintext, Life 1.05 and Life 1.06. */
import { excerpt } from '../engine/error.js';
import { lineError, linesOf, showCharacter } from './pattern.js';
import type { Reading, TextLine } from './pattern.js';

type Visit = Parameters<Reading['scan']>[0];

/** Whether a line that starts with `#` is a comment, and not a row that starts with a live cell. */
export function isComment(content: string): boolean {
  return (
    content.startsWith('#') &&
    !/^#(?:[.O*#o]*|[.*#\s]*)$/.test(content) &&
    !/^#[#O]*[.*]/.test(content)
  );
}

export function readPlaintext(text: string): Reading {
  const scan = (visit: Visit): void => {
    let y = 0;
    for (const line of linesOf(text)) {
      const content = line.text.trimStart();
      if (content.startsWith('!') || (y === 0 && (content === '' || isComment(content)))) continue;
      scanRow(line, [0, y++], visit);
    }
  };
  return { rank: 2, hasHeader: false, scan };
}

export function readLife105(text: string): Reading {
  const scan = (visit: Visit): void => {
    let [x, y] = [0, 0];
    for (const line of linesOf(text)) {
      const content = line.text.trimStart();
      if (content === '#P') [x, y] = [0, 0];
      else if (content.startsWith('#P')) [x, y] = pairIn(content.slice(2), line.number);
      else if (!content.startsWith('#') && content !== '') scanRow(line, [x, y++], visit);
    }
  };
  return { rank: 2, hasHeader: true, rule: ruleIn(text), scan };
}

export function readLife106(text: string): Reading {
  const scan = (visit: Visit): void => {
    for (const line of linesOf(text)) {
      const content = line.text.trimStart();
      if (content !== '' && !content.startsWith('#'))
        visit(pairIn(content, line.number), 1, 1, line.number);
    }
  };
  return { rank: 2, hasHeader: true, rule: ruleIn(text), scan };
}

function ruleIn(text: string): Reading['rule'] {
  const match = /^[ \t]*#R[ \t]*(\S.*)$/m.exec(text);
  if (!match) return undefined;
  return { text: match[1].trim(), line: text.slice(0, match.index).split('\n').length };
}

function pairIn(content: string, line: number): number[] {
  const match = /^\s*([+-]?\d{1,15})\s+([+-]?\d{1,15})$/.exec(content);
  if (!match)
    throw lineError(
      line,
      `expected two whole numbers, x and y, but found "${excerpt(content.trim())}"`,
    );
  return [Number(match[1]), Number(match[2])];
}

function scanRow({ text, number }: TextLine, point: number[], visit: Visit): void {
  const indent = text.length - text.trimStart().length;
  point[0] += indent;
  for (let i = indent; i < text.length; i++, point[0]++) {
    const cell = text[i];
    if (cell === '.') continue;
    if (cell !== 'O' && cell !== '*' && cell !== '#' && cell !== 'o') {
      throw lineError(
        number,
        `${showCharacter(text, i)} is not a cell; a row holds "." for dead and "O", "*" or "#" for alive`,
      );
    }
    visit(point, 1, 1, number);
  }
}
