/** Reads the notations in which people write rules. `docs/rules-and-starts.md` lists them. */
import { excerpt, InputError } from './error.js';
import { checkLenia, readLenia } from './lenia/notation.js';
import type { LeniaRule } from './lenia/rule.js';
import { namedRule } from './named-rules.js';
import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { formatRule, type LifeRule, type Rule, SUFFIXES, SUFFIXES_3D } from './rule.js';
import type { Edges } from './shape.js';
import { type Counts, malformed, parseCounts } from './spelling/counts.js';
import { readLookup } from './spelling/lookup.js';
import { wellKnownRule } from './spelling/names.js';
import { readWide } from './spelling/wide.js';

const MAX_STATES = 256;
const MAX_LENGTH = 10_000;
/** The most cells in the box around a neighbourhood whose range is above 1. */
const MAX_BOX = 2 ** 24;

/** A grid that a rule or file states. One side stands for every axis, and 0 leaves an axis open. */
export interface StatedGrid {
  readonly sides: readonly number[];
  readonly edges: Edges;
}

/** A rule whose counts are still text, since `23` may mean one count or two. */
interface Unsettled extends Neighbours {
  readonly family?: 'life';
  readonly survive: string;
  readonly birth: string;
  readonly states: number;
  /** `whole` if the notation itself settles that numbers are whole; otherwise what came first. */
  readonly style: 'whole' | 'survivalFirst' | 'other';
}

type LifeNotation = Notation<LifeRule | Unsettled>;

export interface Notation<R = LifeRule | Unsettled | LeniaRule> {
  readonly rule: R;
  /** The dimension that the notation is meant for. */
  readonly d?: number;
  /** Set if the rule exists in no other dimension. */
  readonly isFixed?: boolean;
  readonly grid?: StatedGrid;
}

/** A name that has a rule for the plane and another for space gives the first if `isPlane` is set. */
export function parseNotation(text: string, isPlane = false): Notation {
  if (text.length > MAX_LENGTH)
    throw new InputError(
      `the rule is past the limit of ${MAX_LENGTH} characters; write runs of counts as ranges, such as 3-6`,
    );
  // PowerShell passes an unquoted comma on as a space.
  const commas = /^\s*R\d+\s+[CMS]/i.test(text)
    ? /(?<=[^,\s])\s+(?=[^,\s:])/g
    : /(?<=\d)\s+(?=\d)/g;
  const [whole, suffix, ...extra] = text.replace(commas, ',').split(':');
  if (extra.length > 0) throw malformed();
  // A History rule is the plain one, with marks that only a pattern file has.
  const body = whole.trim().replace(/history$/i, '') || (whole.trim() && 'Life');
  const wellKnown = wellKnownRule(body) ?? wellKnownRule(body.replaceAll(',', ''));
  const named = wellKnown && isPlane ? undefined : namedRule(body);
  const grid =
    suffix === undefined ? undefined : parseGrid(suffix.replace(/\s/g, '').toUpperCase());
  const gridRank = grid && Math.max(2, grid.sides.length);
  const lenia = readLenia(named?.rule ?? body);
  if (lenia) return { rule: lenia, grid, d: named?.start.d ?? gridRank };
  const notation = parseBody((named?.rule ?? wellKnown ?? body).replace(/\s/g, ''));
  const { states } = notation.rule;
  if (states < 2 || states > MAX_STATES)
    throw new InputError(`a rule has 2 to ${MAX_STATES} states, dead included, not ${states}`);
  // A wide rule's dimension is only the least that it can have.
  const meant = notation.rule.range ? Math.max(notation.d ?? 0, gridRank ?? 0) : notation.d;
  return {
    ...notation,
    grid,
    d: named?.start.d ?? meant ?? gridRank ?? (wellKnown ? 2 : undefined),
  };
}

/**
 * Settles the counts for dimension `d`, with a note if they could have been read another way.
 * `digits` forces a digit to a count, as in the header of a 2D file.
 */
export function ruleIn(
  notation: Notation,
  d: number,
  digits = false,
): { rule: Rule; note?: string } {
  const { rule } = notation;
  if (rule.family === 'lenia') {
    checkLenia(rule, d);
    return { rule };
  }
  checkRank({ ...notation, rule }, d);
  const most = neighbourhoodOf(rule, d).size;
  if ('style' in rule) return settle(rule, d, most, digits);
  // Golly lets a count be one more than can occur, as if the cell itself were always counted.
  const [survive, birth] = [rule.survive, rule.birth].map((counts): Counts =>
    counts.flatMap(([low, high]) =>
      high !== most + 1 ? [[low, high]] : low > most ? [] : [[low, most]],
    ),
  );
  const settled = { ...rule, survive, birth };
  checkCounts(settled, d, most);
  return { rule: settled };
}

function checkRank({ rule, isFixed, d: meant }: LifeNotation, d: number): void {
  const { range = 1, neighbourhood } = rule;
  if (isFixed && d !== meant) {
    const family =
      neighbourhood === 'hexagonal'
        ? 'a hexagonal rule'
        : meant === 1
          ? "one of Wolfram's rules"
          : 'an isotropic or MAP rule';
    throw new InputError(`this is ${family}, which exists only in ${meant}D; use d=${meant}`);
  }
  if (d < 3 && neighbourhood in SUFFIXES_3D && !(neighbourhood in SUFFIXES))
    throw new InputError(
      `the ${neighbourhood} neighbourhood needs three dimensions; use d=3 or more`,
    );
  if (range === 1 || (2 * range + 1) ** d <= MAX_BOX) return;
  const widest = Math.max(1, Math.floor((MAX_BOX ** (1 / d) - 1) / 2));
  throw new InputError(
    `range ${range} is past the limit of ${widest} in ${d}D; lower the range or d`,
  );
}

function checkCounts(rule: LifeRule, d: number, most: number, hint = ''): void {
  const largest = largestCount(rule);
  if (largest <= most) return;
  throw new InputError(
    `a cell in ${d}D has ${most} neighbours, so a count of ${largest} cannot occur; use counts up to ${most}${hint}`,
  );
}

function settle(
  notation: Unsettled,
  d: number,
  most: number,
  digits: boolean,
): { rule: LifeRule; note?: string } {
  const { states, neighbourhood, style } = notation;
  const sides = [notation.survive, notation.birth];
  const reading = (split: boolean): LifeRule => {
    const [survive, birth] = sides.map((side) => parseCounts(split ? [...side].join(',') : side));
    return { survive, birth, states, neighbourhood };
  };
  const ambiguous = style !== 'whole' && sides.some((side) => side.length > 1);
  const ascend = sides.every((side) => [...side].every((c, i) => i === 0 || c > side[i - 1]));
  const distinct = sides.every((side) => new Set(side).size === side.length);
  const wholeFits = sides.every((side) => Number(side) <= most && !/^0\d/.test(side));
  // Above 2D, `S99` and `S81` are counts out of reach rather than lists of digits.
  const couldBeDigits = ascend || (d <= 2 && distinct);
  const split = ambiguous && (digits || (style === 'other' ? ascend : !wholeFits && couldBeDigits));

  const rule = reading(split);
  checkCounts(rule, d, most, ambiguous && !split ? ', or put commas between single digits' : '');
  const otherIsPossible = ambiguous && !digits && (split ? wholeFits : couldBeDigits);
  if (!otherIsPossible) return { rule };
  const other = reading(!split);
  if (largestCount(other) > most) return { rule };
  const count = sides.find((side) => side.length > 1) as string;
  const meaning = split
    ? ''
    : `, where ${count} is a count of ${count} neighbours, and not ${[...count].join(' or ')}`;
  return {
    rule,
    note: `read the rule as ${formatRule(rule)}${meaning}; write ${formatRule(other)} for the other reading`,
  };
}

function largestCount(rule: LifeRule): number {
  return Math.max(0, ...[...rule.survive, ...rule.birth].map((range) => range[1]));
}

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^(?=.*\d-?[OMP])[BSG\d/][BSC\d/OMP-]*H$/, 'isotropic hexagonal rules'],
  [/^[BS\d][BSC\d/,XYZ-]*L[EVIO]?$/, 'triangular rules'],
  [/(SUPER|INVESTIGATOR)$/, 'Super and Investigator rules'],
];

function parseBody(given: string): LifeNotation {
  // Golly writes an underscore for the slash where a rule has to be a file name.
  const text = given
    .toUpperCase()
    .replace(/_(?=[BS]\d)/, '/')
    .replace(/MOORE$/, 'M')
    .replace(/(?:VON)?NEUMANN$/, 'V');
  const counted = matchNotation(text);
  // In B3/S2c3 the small letter is one of Hensel's, and does not count states.
  const lookup = (!counted || /^[^Ss].*[\d-]c/.test(given)) && readLookup(given);
  if (lookup) return { ...lookup, isFixed: 'table' in lookup.rule || isHexagonal(lookup.rule) };
  if (counted) {
    [counted.rule.survive, counted.rule.birth].forEach(parseCounts);
    return isHexagonal(counted.rule) ? { ...counted, d: 2, isFixed: true } : counted;
  }
  const wide = readWide(text);
  if (wide)
    return { rule: wide, d: isHexagonal(wide) ? 2 : leastRank(wide), isFixed: isHexagonal(wide) };
  const refused = REFUSED.find(([form]) => form.test(text.slice(0, 200)));
  if (refused)
    throw new InputError(`${refused[1]} are not supported; use a rule such as B3/S23 or B2/S34H`);
  if (/^R\d+,/.test(text))
    throw new InputError(
      'not a rule; write a wide one as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8',
    );
  if (/^[A-Z][A-Z][\w.-]*$/.test(text)) {
    throw new InputError(
      `no rule has this name, and rule tables such as WireWorld are not supported; see "brane list", or write counts such as S4/B4`,
    );
  }
  throw malformed();
}

const isHexagonal = ({ neighbourhood }: Neighbours): boolean => neighbourhood === 'hexagonal';

/** The least dimension, from 2 up, in which all of a rule's counts can occur. */
function leastRank(rule: LifeRule): number {
  const isPossible = (d: number): boolean => (2 * (rule.range ?? 1) + 1) ** d <= MAX_BOX;
  for (let d = 2; isPossible(d); d++)
    if (largestCount(rule) <= neighbourhoodOf(rule, d).size + 1) return d;
  return 2;
}

function matchNotation(text: string): { rule: Unsettled; d?: number } | undefined {
  const build = (
    style: Unsettled['style'],
    [survive, birth, states, suffix = '']: string[],
    d?: number,
  ): { rule: Unsettled; d?: number } => {
    const suffixes = Object.entries(d === 3 ? SUFFIXES_3D : SUFFIXES);
    const [name = 'vonNeumann'] =
      suffixes.find(([, letter]) => letter === suffix.replace('M', '')) ?? [];
    const rule: Unsettled = {
      survive,
      birth,
      states: Number(states || 2),
      neighbourhood: name as Neighbours['neighbourhood'],
      style: /[,.-]/.test(survive + birth) ? 'whole' : style,
    };
    return { rule, d };
  };
  const match = (form: string): string[] | undefined =>
    new RegExp(`^${form.replaceAll('#', '([\\d,.-]*)')}$`).exec(text)?.slice(1);
  const tail = '(?:(?:/[CG]?|[CG])(\\d+))?(?:/?(VN?|H)|/(?:M))?';
  let parts: string[] | undefined;
  if ((parts = match('(?:LIFE)?(\\d),?(\\d),?(\\d),?(\\d)'))) {
    return build('whole', [`${parts[0]}-${parts[1]}`, `${parts[2]}-${parts[3]}`], 3);
  }
  if ((parts = match('3D#/#(?:/(\\d+))?([FVMECH]?)'))) return build('whole', parts, 3);
  if ((parts = match('#/#/(\\d+)/(M|N|VN?)'))) return build('whole', parts, 3);
  if ((parts = match('G(\\d+)B#S#([VH]?)')))
    return build('other', [parts[2], parts[1], parts[0], parts[3]]);
  // Golly lets one of the two letters be left out, or a whole side.
  if ((parts = match(`S#(?:/?B|/)#${tail}`) ?? match(`S(?=\\d)#()${tail}`)))
    return build('survivalFirst', parts);
  if ((parts = match(`B#(?:/?S|/)#${tail}`) ?? match(`#/S#${tail}`) ?? match(`B(?=\\d)#()${tail}`)))
    return build('other', [parts[1], parts[0], ...parts.slice(2)]);
  if ((parts = match(`#/B?#${tail}`))) return build('other', parts);
  return undefined;
}

const REFUSED_GRIDS = new Map([
  ['K', 'Klein bottles (:K)'],
  ['C', 'cross-surfaces (:C)'],
  ['S', 'spheres (:S)'],
]);

function parseGrid(text: string): StatedGrid {
  const mend = 'use :T for a torus or :P for dead edges, as in :T20,30';
  const refused = REFUSED_GRIDS.get(text[0]) ?? (/\d[+-]\d/.test(text) && 'shifted edges');
  if (refused) throw new InputError(`${refused} are not supported; ${mend}`);
  if (!/^[TP]\d+(,\d+)*$/.test(text))
    throw new InputError(`":${excerpt(text)}" is not a grid; ${mend}`);
  return { sides: text.slice(1).split(',').map(Number), edges: text[0] === 'T' ? 'wrap' : 'dead' };
}
