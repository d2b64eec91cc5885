/** Between lists of cells and patterns: those in files, those that codes spell, and the catalogue's guns and bugs. */
import { type CellList, cellListOf, cellsOf, forEachIn } from '../../engine/cells/list.js';
import { type FoldedPattern, unfolded } from '../../engine/cells/symmetry.js';
import { blame, excerpt } from '../../engine/error.js';
import { parseNotation, ruleIn } from '../../engine/notation.js';
import { CONWAY, formatRule, intervalRule, type LifeRule, lifeRule } from '../../engine/rule.js';
import { range } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import { writeRle } from '../../patterns/write.js';
import { prefixOf, readCode, splitCode } from './code.js';
import { cycleOf } from './cycle.js';
import { Runner } from './runner.js';

/** A pattern's cells in d dimensions, counted from its corner. */
export function cellListIn(pattern: Pattern, d: number): CellList {
  return cellListOf(d, (visit) =>
    pattern.forEachRun((start, length, state) => {
      for (let i = 0; i < length; i++) visit(start.with(0, start[0] + i), state);
    }),
  );
}

export function rleOf(list: CellList, rule: LifeRule, comments?: readonly string[]): string {
  return writeRle({
    d: list.size.length,
    rule,
    comments,
    cells: (visit) => forEachIn(list, visit),
  });
}

/** The Games of Life of each rank, the best known first. */
const LIFE_RULES: Readonly<Record<number, readonly LifeRule[]>> = {
  2: [CONWAY],
  3: [intervalRule([4, 5], [5, 5]), intervalRule([5, 7], [6, 6])],
  4: [intervalRule([9, 11], [10, 10])],
};
const MAX_PERIOD = 10_000;

/**
 * Unless a rule follows the code, the pattern gets the first in which the cells do what the code says: of the
 * Games of Life of its rank, and then of `others`. If there is none, its `rule` is undefined.
 */
export function patternOfCode(
  given: string,
  others: (d: number) => LifeRule[] = () => [],
): Pattern {
  const source = excerpt(given);
  const { code, rule: named } = splitCode(given);
  const { list, prefix } = blame(source, () => readCode(code));
  const d = list.size.length;
  const states = 1 + cellsOf(list).reduce((most, cell) => Math.max(most, cell[d]), 1);
  const steps = prefix[1] === 's' ? 1 : Math.min(Number(prefix.slice(2)), MAX_PERIOD);
  const runner = new Runner(d);
  const fits = (rule: LifeRule): boolean => {
    if (rule.states < states) return false;
    runner.use(rule);
    const cycle = cycleOf(runner, list, steps, 400 + 16 * list.cells.length);
    return cycle !== undefined && prefixOf(cycle) === prefix;
  };
  const rule = named ? undefined : (LIFE_RULES[d]?.find(fits) ?? others(d).find(fits));
  const pattern = readPattern(rleOf(list, rule ?? { ...CONWAY, states }), source);
  const stated = named
    ? { text: named, line: 1 }
    : rule && (pattern.rule ?? { text: formatRule(rule), line: 1 });
  return { ...pattern, name: code, rule: stated };
}

/** A gun or a bug, which is one line of `assets/patterns/finds.txt`. */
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
