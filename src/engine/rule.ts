import { InputError } from './error.js';
import { type LeniaRule, totalOf, weightsOf, writeLenia } from './lenia/rule.js';
import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { henselSides, writeMap, writeWolfram } from './rule-tables.js';
import { dot, type Edges, type Point, range, type Shape, sum } from './shape.js';

/** Inclusive ranges of neighbour counts: ascending, with a gap between each and the next. */
export type Counts = readonly (readonly [low: number, high: number])[];

export function includes(counts: Counts, count: number): boolean {
  for (const range of counts) if (count >= range[0] && count <= range[1]) return true;
  return false;
}

/** Sorts ranges and joins those that touch. */
export function normalise(ranges: Counts): Counts {
  const joined: [number, number][] = [];
  for (const [low, high] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else joined.push([low, high]);
  }
  return joined;
}

export type Rule = LifeRule | LeniaRule;

/** A rule whose cells have whole states. */
export interface LifeRule extends Neighbours {
  /** Saved files hold these rules with no tag, so it may be left out. */
  readonly family?: 'life';
  readonly survive: Counts;
  readonly birth: Counts;
  /** States, dead included. 0 is dead, 1 is alive, and any above are stages of decay. */
  readonly states: number;
  /**
   * A *lookup rule*, in a line or a plane, asks where the live neighbours are. The cells within one
   * place, x fastest, are the binary digits of an index, and the table has a `1` there if the cell
   * lives. `survive` and `birth` then hold the counts at which some arrangement does.
   */
  readonly table?: string;
}

/** Edges along only some axes. A side of 0 has none. */
export interface Tube {
  readonly sides: Shape;
  readonly edges: Edges;
}

/** Everything that decides how a grid changes. */
export interface World<R extends Rule = Rule> {
  readonly shape: Shape;
  readonly edges: Edges;
  readonly rule: R;
  /** Open space may have one. */
  readonly tube?: Tube;
}

export const isLenia = (world: World): world is World<LeniaRule> => world.rule.family === 'lenia';

export type LifeWorld = World<LifeRule>;

/** Narrows a rule for work that only whole states allow. `work` names that work to the user. */
export function lifeRule(rule: Rule, work: string): LifeRule {
  if (rule.family !== 'lenia') return rule;
  throw new InputError(`${work} has no meaning for a continuous rule; use one such as S4/B4`);
}

export function lifeWorld(world: World, work: string): LifeWorld {
  return { ...world, rule: lifeRule(world.rule, work) };
}

export const CONWAY: LifeRule = intervalRule([2, 3], [3, 3]);

export function intervalRule(survive: Counts[number], birth: Counts[number]): LifeRule {
  return { survive: [survive], birth: [birth], states: 2, neighbourhood: 'moore' };
}

/** `seen` is the number of live neighbours, or for a lookup rule the index. */
export function lives(rule: LifeRule, isAlive: boolean, seen: number): boolean {
  return rule.table
    ? rule.table[seen] === '1'
    : includes(isAlive ? rule.survive : rule.birth, seen);
}

export function nextState(rule: LifeRule, state: number, seen: number): number {
  if (state < 2 && lives(rule, state === 1, seen)) return 1;
  return state === 0 ? 0 : (state + 1) % rule.states;
}

/**
 * Whether a pattern runs the same after a reflection or a swap of axes, given what that does to an
 * offset. Only skew neighbourhoods and lookup rules can tell.
 */
export function isSymmetryOf(rule: LifeRule, d: number, move: (offset: Point) => Point): boolean {
  const { table } = rule;
  const { isSymmetric, offsets } = neighbourhoodOf(rule, d);
  const named = (points: Point[]): string => points.map(String).sort().join(' ');
  if (!table) return isSymmetric || named(offsets().map(move)) === named(offsets());
  const bitOf = (offset: Point): number => (3 ** d - 1) / 2 - dot(offset, [1, 3]);
  const box = neighbourhoodOf(CONWAY, d).offsets();
  const image = (index: number): number =>
    box.reduce(
      (moved, by) => moved + ((index >> bitOf(by)) & 1) * (2 ** bitOf(move(by)) - 2 ** bitOf(by)),
      index,
    );
  return range(table.length).every((index) => table[index] === table[image(index)]);
}

/** The share of a cell's neighbours, or of its kernels' weight, that lies outside a k-dimensional slice. */
export function invisibleFraction(rule: Rule, k: number, d: number): number {
  if (rule.family === 'lenia') {
    const shares = rule.kernels.map(({ weight }) => weight);
    const seen = weightsOf(rule, d).map((weights) => totalOf(weights, k));
    return k === d ? 0 : 1 - dot(seen, shares) / sum(shares);
  }
  const all = neighbourhoodOf(rule, d).size;
  return (all - neighbourhoodOf(rule, k).size) / all;
}

type Suffixes = Partial<Record<Neighbours['neighbourhood'], string>>;
/** The last letter of a rule in the plane's notation, in Golly's for 3D, and after the N of a wide rule. */
export const SUFFIXES: Record<'plane' | 'solid' | 'wide', Suffixes> = {
  plane: { moore: '', vonNeumann: 'V', hexagonal: 'H' },
  solid: { moore: '', vonNeumann: 'F', edges: 'E', corners: 'C', hexahedral: 'H' },
  wide: { moore: 'M', vonNeumann: 'N', ball: 'C', euclidean: '2', cross: '+', hexagonal: 'H' },
};

function formatCounts(counts: Counts, through = '-'): string {
  return counts.map(([low, high]) => (low === high ? low : `${low}${through}${high}`)).join(',');
}

function suffixIn(suffixes: Suffixes, rule: LifeRule): string | undefined {
  return rule.range || rule.table ? undefined : suffixes[rule.neighbourhood];
}

/**
 * The canonical form: `S2-3/B3`, then `/C5` for five states, then `V` for von Neumann or `H` for
 * hexagons. A rule that this cannot spell is in its own family's notation.
 */
export function formatRule(rule: Rule): string {
  if (rule.family === 'lenia') return writeLenia(rule);
  const { table, states } = rule;
  const decay = states > 2 ? `/C${states}` : '';
  const suffix = suffixIn(SUFFIXES.plane, rule);
  if (suffix !== undefined)
    return `S${formatCounts(rule.survive)}/B${formatCounts(rule.birth)}${decay}${suffix}`;
  if (!table) return gollyRule3d(rule) ?? writeWide(rule);
  if (table.length === 8) return writeWolfram(table);
  const sides = rule.neighbourhood === 'moore' && henselSides(table);
  if (sides) return `B${sides[0]}/S${sides[1]}${decay}`;
  return writeMap(rule.neighbourhood, table, states > 2) + (states > 2 ? `/${states}` : '');
}

/** As Golly reads it in the plane. It misreads ranges, so a rule of range 1 has a digit to a count. */
export function gollyRule(rule: LifeRule): string {
  const digits = (counts: Counts): string =>
    range(9)
      .filter((count) => includes(counts, count))
      .join('');
  const suffix = suffixIn(SUFFIXES.plane, rule);
  const isPlane = rule.table?.length === 512 && rule.neighbourhood === 'moore';
  const sides =
    suffix === undefined
      ? isPlane && henselSides(rule.table)
      : [rule.birth, rule.survive].map(digits);
  if (!sides) return formatRule(rule);
  const [birth, survive] = sides;
  return (
    (rule.states > 2 ? `${survive}/${birth}/${rule.states}` : `B${birth}/S${survive}`) +
    (suffix ?? '')
  );
}

/** In the notation of Golly's 3D.lua, if that has the neighbourhood. The third part, for decay, is ours. */
export function gollyRule3d(rule: LifeRule): string | undefined {
  const suffix = suffixIn(SUFFIXES.solid, rule);
  if (suffix === undefined) return undefined;
  const decay = rule.states > 2 ? `/${rule.states}` : '';
  return `3D${formatCounts(rule.survive, '..')}/${formatCounts(rule.birth, '..')}${decay}${suffix}`;
}

/** Golly's form, which every version of it reads, if each side is one range; otherwise HROT. */
function writeWide({ range = 1, states, survive, birth, neighbourhood }: LifeRule): string {
  const letter = SUFFIXES.wide[neighbourhood];
  if (survive.length !== 1 || birth.length !== 1)
    return `R${range},C${states},S${formatCounts(survive)},B${formatCounts(birth)},N${letter}`;
  const totals = survive[0].map((count) => count + 1);
  return `R${range},C${states > 2 ? states : 0},M1,S${totals.join('..')},B${birth[0].join('..')},N${letter}`;
}
