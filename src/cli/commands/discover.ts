import { cellCount, type CellList } from '../../engine/cells/list.js';
import { InputError } from '../../engine/error.js';
import { neighbourhoodOf, type Neighbours } from '../../engine/neighbourhood.js';
import { costOfEveryRule, EXHAUSTIVE_TRIES } from '../../find/discover/attempts.js';
import { type Quest, repeatsItself, travels, usualBirth } from '../../find/discover/quest.js';
import { foldedPattern } from '../../find/discover/seeds.js';
import { checkSymmetry, mirrorCount } from '../../find/hunt/soup.js';
import { cellListIn } from '../../find/objects/pattern.js';
import { SWIMMER_RANKS } from '../../find/swimmers/search.js';
import { loadPattern } from '../../io/pattern-files.js';
import type { DISCOVER } from '../../options/discover.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { amended } from '../../patterns/pattern.js';
import { underRule } from '../../patterns/reshape.js';
import { resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { runQuest } from '../finds/discover.js';

type Options = Settled<typeof DISCOVER>;

const MAX_NEIGHBOURS = 20_000;
const MAX_SHAPE_CELLS = 10_000;
/** Every rule is tried for a shape if that takes about so many sums or fewer: a minute or two. */
const AFFORDABLE = 3e10;

export async function main(options: Options): Promise<void> {
  if (options.kind === 'swimmer') return findSwimmers(options);
  const quest =
    options.pattern === undefined ? questOf(options) : await questFrom(options.pattern, options);
  const { kind, d, sym, shape, isExhaustive, limit } = quest;
  const from = !shape
    ? `random seeds with sym=${sym}`
    : `${options.pattern}, in ${isExhaustive ? 'every rule' : 'random rules'} up to limit=${limit} cells`;
  say(`brane: looking for ${kind}s in ${d}D, from ${from}`);
  const idle = idleNotes(options, [
    [['sym'], shape !== undefined, 'beside pattern=, which has its own symmetry'],
    [['seed', 'tries'], isExhaustive === true, 'when every rule is tried'],
    [['birth'], kind === 'bug' && !shape, 'on bugs'],
  ]);
  for (const note of idle) say(`note: ${note}`);
  const finds = options.finds ?? (isExhaustive ? undefined : 10);
  await runQuest({ quest, finds, tries: isExhaustive ? EXHAUSTIVE_TRIES : options.tries }, options);
}

function findSwimmers(options: Options): Promise<void> {
  const { kind, d = 4, seed, finds = 10, tries } = options;
  const [lowest, highest] = SWIMMER_RANKS;
  if (d < lowest || d > highest)
    throw new InputError(
      `d=${d}: kind=swimmer works from ${lowest}D to ${highest}D; give one of those`,
    );
  if (options.pattern !== undefined)
    throw new InputError(
      'kind=swimmer grows its own shapes; leave pattern= out, or vary its rule with "brane sheet explore=12"',
    );
  say(`brane: looking for swimmers in ${d}D, under continuous rules`);
  const unused = ['period', 'speed', 'sym', 'birth', 'range', 'limit'];
  for (const note of idleNotes(options, [[unused, true, 'on swimmers']])) say(`note: ${note}`);
  const quest = {
    d,
    kind,
    seed,
    neighbours: { neighbourhood: 'ball' },
    sym: 'none',
    birth: [1, 1],
  } as const;
  return runQuest({ quest, finds, tries }, options);
}

function questOf(options: Options, d = options.d ?? 4, own?: Neighbours): Quest {
  const { kind, seed, period, speed, limit } = options;
  const range = options.range ?? (kind === 'bug' ? 2 : 1);
  const neighbours: Neighbours =
    own && options.range === undefined
      ? own
      : { neighbourhood: 'moore', ...(range > 1 ? { range } : {}) };
  const { size, range: reach } = neighbourhoodOf(neighbours, d);
  if (size > MAX_NEIGHBOURS)
    throw new InputError(
      `d=${d} at range=${reach} has ${size} neighbours, and discover takes ${MAX_NEIGHBOURS}; lower either`,
    );
  if (kind === 'bug' && reach < 2)
    throw new InputError(
      'kind=bug is a ship of a wide rule; give range=2 or more, or kind=spaceship',
    );
  const sym = options.sym ?? (!travels(kind) ? 'full' : d > 1 ? `full${d - 1}` : 'none');
  checkSymmetry(sym, d);
  if (!own && travels(kind) && mirrorCount(sym, d) === d)
    throw new InputError(
      `sym=${sym}: a ${kind} cannot move across a mirror; leave sym= out, or use fewer mirrors`,
    );
  if (speed && kind === 'oscillator')
    throw new InputError(
      'speed= with kind=oscillator: an oscillator stays in place; leave speed= out',
    );
  if (speed && (speed.displacement.length > d || speed.displacement[0] > reach * speed.period))
    throw new InputError(
      `speed= is past the speed of light, or has more than d=${d} numbers; lower it`,
    );
  if (period === 1 && kind === 'oscillator')
    throw new InputError('period=1 is a still life; give period=2 or more');
  const scale = size / (3 ** d - 1);
  const [low, high] = options.birth ?? usualBirth(d).map((count) => Math.ceil(count * scale));
  if (low < 1 || low > size)
    throw new InputError(
      `birth=${low}: birth in unbounded ${d}D space starts at 1 to ${size}; give a count between`,
    );
  const birth = [low, Math.min(high, size)] as const;
  return { d, kind, neighbours, seed, sym, birth, period, speed, limit };
}

/** Tries every rule, at the highest limit on cells that makes them few enough, or else random rules. */
async function questFrom(name: string, options: Options): Promise<Quest> {
  const loaded = await loadPattern(name);
  // The rule is what is looked for, so a pattern that states none needs none.
  const { d, rule } = resolveLifeRule(
    { d: options.d },
    amended(loaded, { needsRule: false }),
    'brane discover pattern=',
  );
  const pattern = underRule(loaded, rule);
  if (pattern.cells === 0 || pattern.cells > MAX_SHAPE_CELLS)
    throw new InputError(
      `${pattern.source} has ${pattern.cells} cells; discover starts from 1 to ${MAX_SHAPE_CELLS}`,
    );
  if (pattern.highestState.state > 1)
    throw new InputError(
      `${pattern.source} has decaying cells, and discover searches rules of two states; give a pattern without`,
    );
  const list = cellListIn(pattern, d);
  const open = questOf(options, d, neighboursOf(rule));
  const shape = foldedPattern(list, neighbourhoodOf(open.neighbours, d).isSymmetric);
  if (rule.table)
    say(`note: ${pattern.source} has a lookup rule, and discover searches only rules of counts`);
  // With birth at one neighbour, a pattern's corners spread for ever.
  const birth = options.birth ?? ([repeatsItself(open.kind) ? 2 : 1, open.birth[1]] as const);
  const limits = options.limit ? [options.limit] : limitsFor(list, open);
  const every = limits
    .map(
      (limit) =>
        ({ ...open, seed: 0, sym: 'none', shape, birth, limit, isExhaustive: true }) as const,
    )
    .find((quest) => costOfEveryRule(quest) <= AFFORDABLE);
  return every ?? { ...open, sym: 'none', shape, limit: limits[0] };
}

function limitsFor(list: CellList, { kind, d }: Quest): number[] {
  const cells = cellCount(list);
  if (!repeatsItself(kind)) return [16 * cells + 100 * 3 ** (d - 1)];
  return [
    Math.max(400, 16 * cells),
    ...[8, 4, 3, 2, 1.5, 1].map((times) => Math.ceil(times * cells)),
  ];
}

const neighboursOf = ({ neighbourhood, range }: Neighbours): Neighbours =>
  range ? { neighbourhood, range } : { neighbourhood };
