import { costOfEveryRule, EXHAUSTIVE_TRIES } from '../../find/discover/attempts.js';
import { repeatsItself, travels, usualBirth, type Quest } from '../../find/discover/quest.js';
import { foldedPattern } from '../../find/discover/seeds.js';
import { InputError } from '../../engine/error.js';
import { neighbourhoodOf, type Neighbours } from '../../engine/neighbourhood.js';
import { loadPattern } from '../../io/pattern-files.js';
import {
  cellCount,
  cellsIn,
  sparseGridOf,
  type SparseGrid,
} from '../../find/objects/sparse-grid.js';
import { checkSymmetry, mirrorCount } from '../../find/objects/symmetry.js';
import type { DISCOVER } from '../../options/discover.js';
import { idleNotes, type Settled } from '../../options/option.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { runSearch } from '../discover/run.js';

type Options = Settled<typeof DISCOVER>;

const MAX_NEIGHBOURS = 20_000;
const MAX_SHAPE_CELLS = 10_000;
/** Every rule is tried for a shape if that takes about so many sums or fewer: a minute or two. */
const AFFORDABLE = 3e10;

export async function main(options: Options): Promise<void> {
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
  await runSearch(
    { quest, finds, tries: isExhaustive ? EXHAUSTIVE_TRIES : options.tries },
    options,
  );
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
  return {
    d,
    kind,
    neighbours,
    seed,
    sym,
    birth: [low, Math.min(high, size)],
    period,
    speed,
    limit,
  };
}

/** Tries every rule, at the highest limit on cells that makes them few enough, or else random rules. */
async function questFrom(name: string, options: Options): Promise<Quest> {
  const pattern = await loadPattern(name);
  // The rule is what is looked for, so a pattern that states none needs none.
  const { d, rule } = resolveRule({ d: options.d }, { ...pattern, needsRule: false });
  if (pattern.cells === 0 || pattern.cells > MAX_SHAPE_CELLS)
    throw new InputError(
      `${pattern.source} has ${pattern.cells} cells; discover starts from 1 to ${MAX_SHAPE_CELLS}`,
    );
  if (pattern.highestState.state > 1)
    throw new InputError(
      `${pattern.source} has decaying cells, and discover searches rules of two states; give a pattern without`,
    );
  const grid = sparseGridOf(cellsIn(pattern, d), d);
  const open = questOf(options, d, neighboursOf(rule));
  const shape = foldedPattern(grid, neighbourhoodOf(open.neighbours, d).isSymmetric);
  if (rule.table)
    say(`note: ${pattern.source} has a lookup rule, and discover searches only rules of counts`);
  // With birth at one neighbour, a pattern's corners spread for ever.
  const birth = options.birth ?? ([repeatsItself(open.kind) ? 2 : 1, open.birth[1]] as const);
  const limits = options.limit ? [options.limit] : limitsFor(grid, open);
  const every = limits
    .map(
      (limit) =>
        ({ ...open, seed: 0, sym: 'none', shape, birth, limit, isExhaustive: true }) as const,
    )
    .find((quest) => costOfEveryRule(quest) <= AFFORDABLE);
  return every ?? { ...open, sym: 'none', shape, limit: limits[0] };
}

function limitsFor(grid: SparseGrid, { kind, d }: Quest): number[] {
  const cells = cellCount(grid);
  if (!repeatsItself(kind)) return [16 * cells + 100 * 3 ** (d - 1)];
  return [
    Math.max(400, 16 * cells),
    ...[8, 4, 3, 2, 1.5, 1].map((times) => Math.ceil(times * cells)),
  ];
}

const neighboursOf = ({ neighbourhood, range }: Neighbours): Neighbours =>
  range ? { neighbourhood, range } : { neighbourhood };
