/** The catalogue's guns and bugs, each stored as one line of `assets/patterns/finds.txt`. */
import { type FoldedPattern, unfolded } from '../../engine/cells/symmetry.js';
import { parseNotation, ruleIn } from '../../engine/notation.js';
import { type LifeRule, lifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import { rleOf } from './pattern.js';

export interface StoredFind {
  readonly name: string;
  readonly kind: 'gun' | 'bug';
  readonly d: number;
  readonly period: number;
  readonly rule: LifeRule;
  readonly pattern: FoldedPattern;
}

/** The file's lines, by the names that start them. Its head says what the other words are. */
export function linesOfFinds(text: string): Map<string, string> {
  return new Map((text.match(/^\w.*/gm) ?? []).map((line) => [line.split(' ')[0], line]));
}

export function readFind(line: string): StoredFind {
  const [name, period, rule, [swaps, ...between], ...cells] = line.split(' ');
  const d = cells[0].length;
  return {
    name,
    kind: name.startsWith('gun') ? 'gun' : 'bug',
    d,
    period: Number(period),
    rule: lifeRule(ruleIn(parseNotation(rule), d).rule, 'a gun or a bug'),
    pattern: {
      swaps: swaps === 'f',
      between: between.map(Number),
      points: cells.map((cell) => range(d).map((axis) => parseInt(cell[axis], 36))),
    },
  };
}

export function patternOfFind(line: string): Pattern {
  const { name, kind, d, period, rule, pattern } = readFind(line);
  const comments = [`#N Period ${period} ${kind}`, '#O found by brane discover'];
  return readPattern(rleOf(unfolded(pattern, d), rule, comments), name);
}
