/** `pattern=CODE`. */
import { cellsOf } from '../../engine/cells/list.js';
import { blame, excerpt } from '../../engine/error.js';
import { CONWAY, formatRule, intervalRule, type LifeRule } from '../../engine/rule.js';
import type { Pattern } from '../../patterns/pattern.js';
import { readPattern } from '../../patterns/read.js';
import { prefixOf, readCode, splitCode } from './code.js';
import { cycleOf } from './cycle.js';
import { rleOf } from './pattern.js';
import { Runner } from './runner.js';

export { isCode } from './code.js';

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
