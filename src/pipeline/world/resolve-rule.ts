/** Settles the dimension and the rule, from the options and the pattern file. */
import { InputError, blame, excerpt } from '../../engine/error.js';
import { parseNotation, readRule, type Notation, type StatedGrid } from '../../engine/notation.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import type { Shape } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';
import { defaultsFor } from './defaults.js';

export interface ResolvedRule {
  readonly d: number;
  readonly rule: LifeRule;
  /** The grid that the rule or the file states. */
  readonly grid?: StatedGrid;
  readonly notes: readonly string[];
}

export function resolveRule(
  options: { d?: number; rule?: string; thick?: Shape },
  pattern?: Pattern,
  usualD = 4,
): ResolvedRule {
  const fromFile = options.rule === undefined;
  if (pattern && fromFile && !pattern.rule && pattern.needsRule)
    throw new InputError(
      `${pattern.source}: a code holds no rule, and none that brane knows fits this one; give rule=`,
    );
  const text = options.rule ?? pattern?.rule?.text;
  const place =
    pattern?.rule && fromFile
      ? `${pattern.source}: line ${pattern.rule.line}: rule ${excerpt(pattern.rule.text)}`
      : `rule=${excerpt(text ?? '')}`;
  const isPlane = (options.d ?? (fromFile && pattern?.rank)) === 2;
  const notation =
    text === undefined ? undefined : blame(place, () => parseNotation(text, isPlane));
  const rank = pattern ? rankOf(pattern, notation) : (notation?.d ?? usualD);
  const d =
    options.d ?? Math.max(rank, pattern && options.thick ? pattern.rank + options.thick.length : 0);
  // A Life program's file without a rule is Conway's, as it is in the others.
  const isConway = pattern && !pattern.isMaterial && d > 1;
  const fallback = defaultsFor(isConway ? 2 : d).rule;
  const digits =
    pattern !== undefined &&
    !pattern.isMaterial &&
    fromFile &&
    (rank === 2 || pattern.isDigits === true);
  const { rule, note } = blame(place, () =>
    readRule(notation ?? parseNotation(fallback), d, digits),
  );
  if (pattern) checkCells(pattern, d, rule);
  const grid = notation?.grid ?? pattern?.grid ?? (pattern && gridInRuleOf(pattern));
  // A file that has the canonical form was written by a program that meant it.
  const isMeant = fromFile && text?.split(':')[0] === formatRule(rule);
  const isUnplaced = !pattern && (options.d ?? notation?.d) === undefined && d > 2;
  const plane =
    isUnplaced && /^B\d*\/?S\d*$/i.test(text ?? '') ? `; it runs in ${d}D unless you add d=2` : '';
  return {
    d,
    rule,
    grid,
    notes: [...(note && !isMeant ? [note + plane] : []), ...doubtsAbout(pattern, fromFile)],
  };
}

function doubtsAbout(pattern: Pattern | undefined, needsRule: boolean): string[] {
  if (!pattern) return [];
  const { source, seemsCutShort, cells, rule, rank } = pattern;
  const sign =
    cells > 0 ? 'ends without "!" and has fewer rows than it states' : 'ends before its first cell';
  return [
    ...(seemsCutShort ? [`${source} ${sign}; it may be cut short`] : []),
    ...(needsRule && !rule && rank > 2 && !pattern.isMaterial
      ? [`${source} states no rule, so it runs under Conway's; give rule= for another`]
      : []),
  ];
}

/** A flat pattern under a rule that is written for more dimensions belongs to those. */
function rankOf(pattern: Pattern, notation?: Notation): number {
  const isRow = pattern.size.slice(1).every((side) => side <= 1);
  if (notation?.isFixed && (notation.d !== 1 || isRow))
    return Math.max(notation.d ?? 0, pattern.rank > 2 ? pattern.rank : 0);
  return pattern.rank === 1 ? 1 : Math.max(pattern.rank, notation?.d ?? 0);
}

/** The file's grid still holds when `rule=` replaces the rule that it is written after. */
function gridInRuleOf({ rule, source }: Pattern): StatedGrid | undefined {
  const suffix = rule?.text.split(':')[1];
  if (!suffix) return undefined;
  return blame(`${source}: line ${rule?.line}`, () => parseNotation(`S/B:${suffix}`).grid);
}

/** The letter O, read as a state. */
const CAPITAL_O = 15;

function checkCells(
  { source, size, rank, highestState }: Pattern,
  d: number,
  rule: LifeRule,
): void {
  const { state, line } = highestState;
  if (size.slice(d).some((side) => side > 1)) {
    throw new InputError(`d=${d}: ${source} is a ${rank}D pattern; use d=${rank} or more`);
  }
  if (state < rule.states) return;
  const mend =
    state === CAPITAL_O && line > 0
      ? 'if O is meant as alive, write b and o in lower case'
      : `give a rule with at least /C${state + 1}`;
  throw new InputError(
    `${source}: ${line > 0 ? `line ${line}: ` : ''}a cell is in state ${state}, but ${formatRule(rule)} has only ${rule.states} states; ${mend}`,
  );
}
