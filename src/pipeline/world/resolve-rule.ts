/** Settles the dimension and the rule, from the options and the pattern file. */
import { InputError, blame, excerpt } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { parseNotation, ruleIn, type Notation, type StatedGrid } from '../../engine/notation.js';
import { formatRule, lifeRule, type LifeRule, type Rule } from '../../engine/rule.js';
import type { Shape } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';

/** The rule and density that a dimension gets when no rule is given. `docs/search.md` has the method. */
const DEFAULTS: Record<number, { rule: string; dens: number }> = {
  1: { rule: 'S0,2/B1', dens: 0.3 },
  2: { rule: 'S2-3/B3', dens: 0.16 },
  5: { rule: 'S16-37/B6-7', dens: 0.16 },
  6: { rule: 'S36-75/B24-27', dens: 0.04 },
  7: { rule: 'S88-175/B48-55', dens: 0.045 },
  8: { rule: 'S416-767/B320-351', dens: 0.07 },
};

const USUAL = { rule: 'S4/B4', dens: 0.16 };
/** The side of a continuous rule's grid, as so many times its range, from 1D up. */
const RANGES_ACROSS = [20, 12, 5, 2.5];

/** The grid and the noise that suit a rule with no name. `isDefault` says that no rule was given. */
export function usualStart(
  rule: Rule,
  d: number,
  isDefault: boolean,
): { n: number; dens: number; init?: 'noise' } {
  const { isContinuous, range, dens = ((isDefault && DEFAULTS[d]) || USUAL).dens } = traitsOf(rule);
  if (!isContinuous) return { n: 32, dens };
  // A band would be thinner than the kernel.
  return { n: 8 * Math.ceil((range * (RANGES_ACROSS[d - 1] ?? 2)) / 8), dens, init: 'noise' };
}

interface ResolvedRule<R extends Rule> {
  readonly d: number;
  readonly rule: R;
  /** The grid that the rule or the file states. */
  readonly grid?: StatedGrid;
  readonly notes: readonly string[];
}

interface RuleOptions {
  readonly d?: number;
  readonly rule?: string;
  readonly thick?: Shape;
  readonly edges?: unknown;
}

/** As `resolveRule`, for `work` that has no meaning under a continuous rule. */
export function resolveLifeRule(
  options: RuleOptions,
  pattern: Pattern | undefined,
  work: string,
  usualD?: number,
): ResolvedRule<LifeRule> {
  const resolved = resolveRule(options, pattern, usualD);
  return { ...resolved, rule: lifeRule(resolved.rule, work) };
}

export function resolveRule(
  options: RuleOptions,
  pattern?: Pattern,
  usualD = 4,
): ResolvedRule<Rule> {
  const fromFile = options.rule === undefined;
  if (pattern && fromFile && !pattern.rule && pattern.needsRule)
    throw new InputError(
      `${pattern.source}: a code holds no rule, and none that brane knows fits this one; give rule=`,
    );
  if (pattern?.unsupported && fromFile && !options.edges)
    throw new InputError(`${pattern.source}: ${pattern.unsupported}`);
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
  const fallback = (DEFAULTS[isConway ? 2 : d] ?? USUAL).rule;
  const digits =
    pattern !== undefined &&
    !pattern.isMaterial &&
    fromFile &&
    (rank === 2 || pattern.isDigits === true);
  const { rule, note } = blame(place, () => ruleIn(notation ?? parseNotation(fallback), d, digits));
  if (pattern) checkCells(pattern, d, rule);
  const grid = notation?.grid ?? pattern?.grid ?? (pattern && gridInRuleOf(pattern));
  // A file that has the canonical form was written by a program that meant it.
  const isMeant = fromFile && text?.split(':')[0] === formatRule(rule);
  const reading = isMeant ? undefined : note;
  const isUnplaced = !pattern && (options.d ?? notation?.d) === undefined && d > 2;
  const told =
    isUnplaced && (reading || isPlaneSpelling(text ?? '', rule))
      ? `${reading ?? `${place} is written as rules of the plane are`}; it runs in ${d}D unless you add d=2`
      : reading;
  const doubts = pattern ? doubtsAbout(pattern, fromFile && !pattern.rule ? rule : undefined) : [];
  return { d, rule, grid, notes: [...(told ? [told] : []), ...doubts] };
}

/** Whether it has a digit to a count, up to 8, and does not start with S as brane's own spelling does. */
function isPlaneSpelling(text: string, rule: Rule): boolean {
  return /^[BG\d/][BSCGV\d/_]*$/i.test(text) && !/[SB,-](9|\d\d)/.test(formatRule(rule));
}

/** `assumed` is the rule that it was given for want of one. */
function doubtsAbout(pattern: Pattern, assumed?: Rule): string[] {
  const { source, seemsCutShort, cells, rank, isMaterial, note } = pattern;
  const sign =
    cells > 0 ? 'ends without "!" and has fewer rows than it states' : 'ends before its first cell';
  // A flat pattern is known to be Conway's. A table or an array may have been saved under any rule.
  const isDoubtful = isMaterial ? /\.(npy|csv)(\.gz)?$/i.test(source) : rank > 2;
  const name = isMaterial && assumed ? formatRule(assumed) : "Conway's";
  return [
    ...(note ? [`${source} ${note}`] : []),
    ...(seemsCutShort ? [`${source} ${sign}; it may be cut short`] : []),
    ...(assumed && isDoubtful
      ? [`${source} states no rule, so it runs under ${name}; give rule= for another`]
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

function checkCells(pattern: Pattern, d: number, rule: Rule): void {
  const { source, size, rank, highestState } = pattern;
  const { state, line } = highestState;
  if (size.slice(d).some((side) => side > 1)) {
    throw new InputError(`d=${d}: ${source} is a ${rank}D pattern; use d=${rank} or more`);
  }
  const { isContinuous, decay } = traitsOf(rule);
  if (state < decay + 2 || pattern.isContinuous || (pattern.isLevels && decay === 0)) return;
  if (isContinuous)
    throw new InputError(
      `${source}: a cell is in state ${state}, but a continuous rule takes values from 0 to 1; give a rule with at least /C${state + 1}`,
    );
  const mend =
    state === CAPITAL_O && line > 0
      ? 'if O is meant as alive, write b and o in lower case'
      : `give a rule with at least /C${state + 1}`;
  throw new InputError(
    `${source}: ${line > 0 ? `line ${line}: ` : ''}a cell is in state ${state}, but ${formatRule(rule)} has only ${decay + 2} states; ${mend}`,
  );
}
