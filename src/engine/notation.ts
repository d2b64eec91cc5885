/** Reads the notations in which people write rules. `docs/rules-and-starts.md` lists them. */
import { excerpt, InputError } from './error.js';
import { countBits } from './grid.js';
import { checkLenia, readLenia } from './lenia/rule.js';
import { namedRule, wellKnownRule } from './named-rules.js';
import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { cellsSeen, henselTable, readMap, wolframTable } from './rule-tables.js';
import { type Counts, formatRule, type LifeRule, normalise, type Rule, SUFFIXES } from './rule.js';
import { type Edges, range, sum } from './shape.js';

const MAX_STATES = 256;
const MAX_LENGTH = 10_000;
const MAX_RANGE = 500;
/** The most cells in the box around a neighbourhood whose range is above 1. */
const MAX_BOX = 2 ** 24;

/** A grid that a rule or file states. One side stands for every axis, and 0 leaves an axis open. */
export interface StatedGrid {
  readonly sides: readonly number[];
  readonly edges: Edges;
}

export interface Notation<R extends Rule = Rule> {
  /** Its numbers are read as whole, until `ruleIn` settles them. */
  readonly rule: R;
  /** The dimension that the notation is meant for. */
  readonly d?: number;
  /** Set if the rule exists in no other dimension. */
  readonly isFixed?: boolean;
  readonly grid?: StatedGrid;
  /** The text of the survival and birth counts, where `23` may mean one count or two. */
  readonly doubt?: { readonly sides: readonly string[]; readonly startsWithS: boolean };
  /** In a wide notation Golly lets a count be one more than can occur, as if the cell itself always counted. */
  readonly isLenient?: boolean;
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
  const { rule, doubt } = notation;
  if (rule.states < 2 || rule.states > MAX_STATES)
    throw new InputError(`a rule has 2 to ${MAX_STATES} states, dead included, not ${rule.states}`);
  // A wide rule's dimension is only the least that it can have.
  const meant = rule.range ? Math.max(notation.d ?? 0, gridRank ?? 0) : notation.d;
  const d = named?.start.d ?? meant ?? gridRank ?? (wellKnown ? 2 : undefined);
  const isFixed = 'table' in rule || rule.neighbourhood === 'hexagonal';
  if (wellKnown && doubt) return { rule: inDigits(rule, doubt.sides), grid, d, isFixed };
  return { ...notation, grid, d, isFixed };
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
  const { rule: whole, doubt, isLenient } = notation;
  if (whole.family === 'lenia') {
    checkLenia(whole, d);
    return { rule: whole };
  }
  checkRank(whole, notation, d);
  const most = neighbourhoodOf(whole, d).size;
  const checked = (rule: LifeRule, hint = ''): LifeRule => {
    if (largestCount(rule) <= most) return rule;
    throw new InputError(
      `a cell in ${d}D has ${most} neighbours, so a count of ${largestCount(rule)} cannot occur; use counts up to ${most}${hint}`,
    );
  };
  if (isLenient) {
    const [survive, birth] = [whole.survive, whole.birth].map((counts): Counts =>
      counts.flatMap(([low, high]) =>
        high !== most + 1 ? [[low, high]] : low > most ? [] : [[low, most]],
      ),
    );
    return { rule: checked({ ...whole, survive, birth }) };
  }
  if (!doubt) return { rule: checked(whole) };
  const { sides, startsWithS } = doubt;
  const split = inDigits(whole, sides);
  const ascend = sides.every((side) => [...side].every((c, i) => i === 0 || c > side[i - 1]));
  const distinct = sides.every((side) => new Set(side).size === side.length);
  const wholeFits = sides.every((side) => Number(side) <= most && !/^0\d/.test(side));
  // Above 2D, `S99` and `S81` are counts out of reach rather than lists of digits.
  const couldBeDigits = ascend || (d <= 2 && distinct);
  const isSplit = digits || (startsWithS ? !wholeFits && couldBeDigits : ascend);
  const rule = isSplit ? checked(split) : checked(whole, ', or put commas between single digits');
  const other = isSplit ? wholeFits && whole : couldBeDigits && split;
  if (digits || !other || largestCount(other) > most) return { rule };
  const count = sides.find((side) => side.length > 1) as string;
  const meaning = isSplit
    ? ''
    : `, where ${count} is a count of ${count} neighbours, and not ${[...count].join(' or ')}`;
  return {
    rule,
    note: `read the rule as ${formatRule(rule)}${meaning}; write ${formatRule(other)} for the other reading`,
  };
}

function inDigits(rule: LifeRule, sides: readonly string[]): LifeRule {
  const [survive, birth] = sides.map((side) => parseCounts([...side].join(',')));
  return { ...rule, survive, birth };
}

function checkRank(rule: LifeRule, { isFixed, d: meant }: Notation, d: number): void {
  const { range = 1, neighbourhood } = rule;
  if (isFixed && d !== meant)
    throw new InputError(`this rule exists only in ${meant}D; use d=${meant}`);
  if (d < 3 && neighbourhood in SUFFIXES.solid && !(neighbourhood in SUFFIXES.plane))
    throw new InputError(
      `the ${neighbourhood} neighbourhood needs three dimensions; use d=3 or more`,
    );
  if (range === 1 || (2 * range + 1) ** d <= MAX_BOX) return;
  const widest = Math.max(1, Math.floor((MAX_BOX ** (1 / d) - 1) / 2));
  throw new InputError(
    `range ${range} is past the limit of ${widest} in ${d}D; lower the range or d`,
  );
}

function largestCount(rule: LifeRule): number {
  return Math.max(0, ...[...rule.survive, ...rule.birth].map((range) => range[1]));
}

const malformed = (): InputError =>
  new InputError(
    'not a rule; write survival and birth counts such as S4/B4, S3-6,9/B3 or B3/S23, or a name from "brane list"',
  );

function parseCounts(text: string): Counts {
  if (text === '') return [];
  return normalise(
    text.split(',').map((item) => {
      const match = /^(\d+)(?:(?:-|\.\.)(\d+))?$/.exec(item);
      if (!match) throw malformed();
      const low = Number(match[1]);
      const high = Number(match[2] ?? match[1]);
      if (low > high)
        throw new InputError(`the range ${excerpt(item)} runs backwards; write ${high}-${low}`);
      return [low, high];
    }),
  );
}

/** Other spellings, in capitals, and how each is written in a form that is read below. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  // Golly writes an underscore for the slash where a rule has to be a file name.
  [/_(?=[BS](\d|$))/, '/'],
  [/MOORE$/, 'M'],
  [/(VON)?NEUMANN$/, 'V'],
  // These two are Bays' and Softology's, which are both for 3D.
  [/^(?:LIFE)?(\d),?(\d),?(\d),?(\d)$/, '3D$1-$2/$3-$4'],
  [/^([\d,.-]*\/[\d,.-]*\/\d+)\/(M|N|VN?)$/, '3D$1$2'],
  // The wide forms of Evans and of Catagolue always count the cell itself.
  [/^(\d+),(\d+),(\d+),(\d+),(\d+)$/, 'R$1,M1,S$4-$5,B$2-$3'],
  [/^(?:G(\d+))?R(\d+)B(\d+)T(\d+)S(\d+)T(\d+)$/, 'R$2,C0$1,M1,S$5-$6,B$3-$4'],
];

/** The forms of a rule of range 1, for one spelling of a side. Golly lets a letter be left out, or a whole side. */
function formsOf(side: string): RegExp[] {
  const [S, B] = ['survive', 'birth'].map((name) => `(?<${name}>${side})`);
  const tail = '(?:(?:/[CG]?|[CG])(?<states>\\d+))?(?:/?(?<plane>VN?|H)|/M)?';
  return [
    `3D${S}/${B}(?:/(?<states>\\d+))?(?<solid>VN|[FVNMECH]?)`,
    `G(?<states>\\d+)B${B}S${S}(?<plane>[VH])?`,
    `S${S}(?:/?B|/)${B}${tail}`,
    `B${B}(?:/?S|/)${S}${tail}`,
    `S(?=\\d)${S}${tail}`,
    `B(?=\\d)${B}${tail}`,
    `${B}/S${S}${tail}`,
    `${S}/B?${B}${tail}`,
  ].map((form) => new RegExp(`^${form}$`));
}

const COUNTED = formsOf('[\\d,.-]*');
const HENSEL = formsOf('(?:[0-8]-?[ACEIJKNQRTWYZ]*)*');
/** Golly's form has M, and HROT has none. */
const WIDE =
  /^R(?<range>\d+),(?:C(?<states>\d+),)?(?:M(?<self>[01]),)?S(?<survive>[\d,.-]*?),B(?<birth>[\d,.-]*?)(?:,?N(?<letter>.+))?$/;
/** A slash is a digit of base 64 too, so the lengths tell where the states begin. */
const MAP = /^MAP(?:(.{86}|.{22}|.{6})(?:==)?(?:\/(\d+))?|(.{7,}))$/;

const OTHER = 'are not supported; use a rule such as B3/S23 or B2/S34H';
/** What to say of text that is in none of those forms. */
const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^(?=.*\d-?[OMP])[BSG\d/][BSC\d/OMP-]*H$/, `isotropic hexagonal rules ${OTHER}`],
  [/^[BS\d][BSC\d/,XYZ-]*L[EVIO]?$/, `triangular rules ${OTHER}`],
  [/(SUPER|INVESTIGATOR)$/, `Super and Investigator rules ${OTHER}`],
  [/^R\d+,/, 'not a rule; write a wide one as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8'],
  [
    /^[A-Z][A-Z][\w.-]*$/,
    'no rule has this name, and rule tables such as WireWorld are not supported; see "brane list", or write counts such as S4/B4',
  ],
];

type Fields = Partial<Record<string, string>>;

/** The text has no spaces. */
function parseBody(given: string): Notation<LifeRule> {
  const text = SYNONYMS.reduce((so, [from, to]) => so.replace(from, to), given.toUpperCase());
  const fieldsIn = (forms: readonly RegExp[]): Fields | undefined =>
    forms.map((form) => form.exec(text)?.groups).find(Boolean);
  if (/^W\d+$/.test(text)) return lookupRule('moore', wolframTable(Number(text.slice(1))), 2);
  const [, base64, count, unfit] = MAP.exec(given) ?? [];
  if (base64 || unfit) return lookupRule(...readMap(base64 ?? unfit, !!count), Number(count ?? 2));
  const counted = fieldsIn(COUNTED);
  // In B3/S2c3 the small letter is one of Hensel's, and does not count states.
  const hensel = !counted || /^[^Ss].*[\d-]c/.test(given) ? fieldsIn(HENSEL) : undefined;
  const { birth = '', survive = '', states = 2, plane, solid } = hensel ?? {};
  if (/[A-Z]/.test(birth + survive) && (plane ?? solid) === undefined)
    return lookupRule('moore', henselTable(birth.toLowerCase(), survive.toLowerCase()), +states);
  if (counted) return countedRule(counted, text.startsWith('S'));
  const wide = fieldsIn([WIDE]);
  if (wide) return wideRule(wide);
  const [, cause] = REFUSED.find(([form]) => form.test(text.slice(0, 200))) ?? [];
  throw cause ? new InputError(cause) : malformed();
}

const neighbourhoodAt = (
  kind: keyof typeof SUFFIXES,
  letter: string,
): Neighbours['neighbourhood'] | undefined =>
  Object.entries(SUFFIXES[kind]).find(
    ([, each]) => each === letter,
  )?.[0] as Neighbours['neighbourhood'];

function countedRule(fields: Fields, startsWithS: boolean): Notation<LifeRule> {
  const { states = 2, plane = '', solid } = fields;
  const sides = [fields.survive ?? '', fields.birth ?? ''];
  const [survive, birth] = sides.map(parseCounts);
  const neighbourhood =
    neighbourhoodAt(solid ? 'solid' : 'plane', solid?.replace('M', '') ?? plane) ?? 'vonNeumann';
  const rule = { survive, birth, states: Number(states), neighbourhood };
  if (solid !== undefined) return { rule, d: 3 };
  // A comma or a range anywhere makes every number whole.
  const isDoubtful = /^\d*$/.test(sides.join('')) && sides.some((side) => side.length > 1);
  return {
    rule,
    d: plane === 'H' ? 2 : undefined,
    doubt: isDoubtful ? { sides, startsWithS } : undefined,
  };
}

/** In the plane, a table that only counts is the ordinary rule, which is quicker. */
function lookupRule(
  neighbourhood: LifeRule['neighbourhood'],
  table: string,
  states: number,
): Notation<LifeRule> {
  const isPlane = table.length === 512;
  const centre = isPlane ? 16 : 2;
  const seen = isPlane ? sum(cellsSeen(neighbourhood).map((cell) => 256 >> cell)) : 7;
  const countsGiving = (verdict: string, self: number): number[] =>
    range(table.length)
      .filter((index) => (index & (centre | ~seen)) === self && table[index] === verdict)
      .map((index) => countBits(index - self));
  const [birth, survive] = [0, centre].map((self) =>
    normalise(countsGiving('1', self).map((count) => [count, count])),
  );
  const onlyCounts = [0, centre].every((self) => {
    const fatal = new Set(countsGiving('0', self));
    return countsGiving('1', self).every((count) => !fatal.has(count));
  });
  const rule = { survive, birth, states, neighbourhood };
  return { d: isPlane ? 2 : 1, rule: onlyCounts && isPlane ? rule : { ...rule, table } };
}

/** Some other shapes of HROT, by the letter after N. */
const REFUSED_SHAPES: Fields = { L: 'triangular', W: 'weighted', G: 'Gaussian' };

function wideRule(fields: Fields): Notation<LifeRule> {
  const { letter = 'M', states = 2, survive = '', birth = '' } = fields;
  const reach = Number(fields.range);
  const self = Number(fields.self ?? 0);
  if (reach < 1 || reach > MAX_RANGE)
    throw new InputError(`a range goes from 1 to ${MAX_RANGE}, not ${reach}`);
  const named = neighbourhoodAt('wide', letter);
  if (!named)
    throw new InputError(
      `${REFUSED_SHAPES[letter[0]] ?? `N${excerpt(letter)}`} neighbourhoods are not supported; end the rule in NM for a box, NN for a diamond or NC for a ball`,
    );
  const isFaces = reach === 1 && (named === 'euclidean' || named === 'cross');
  const rule: LifeRule = {
    survive: parseCounts(survive).flatMap(([low, high]) =>
      high < self ? [] : [[Math.max(0, low - self), high - self]],
    ),
    birth: parseCounts(birth),
    states: Math.max(2, Number(states)),
    neighbourhood: isFaces ? 'vonNeumann' : named,
    ...(reach > 1 ? { range: reach } : {}),
  };
  return { rule, d: named === 'hexagonal' ? 2 : leastRank(rule), isLenient: true };
}

/** The least dimension, from 2 up, in which all of a rule's counts can occur. */
function leastRank(rule: LifeRule): number {
  const isPossible = (d: number): boolean => (2 * (rule.range ?? 1) + 1) ** d <= MAX_BOX;
  for (let d = 2; isPossible(d); d++)
    if (largestCount(rule) <= neighbourhoodOf(rule, d).size + 1) return d;
  return 2;
}

const REFUSED_GRIDS: Fields = { K: 'Klein bottles', C: 'cross-surfaces', S: 'spheres' };

function parseGrid(text: string): StatedGrid {
  const mend = 'use :T for a torus or :P for dead edges, as in :T20,30';
  const refused = REFUSED_GRIDS[text[0]] ?? (/\d[+-]\d/.test(text) && 'shifted edges');
  if (refused) throw new InputError(`${refused} are not supported; ${mend}`);
  if (!/^[TP]\d+(,\d+)*$/.test(text))
    throw new InputError(`":${excerpt(text)}" is not a grid; ${mend}`);
  return { sides: text.slice(1).split(',').map(Number), edges: text[0] === 'T' ? 'wrap' : 'dead' };
}
