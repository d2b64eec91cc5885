import { join } from 'node:path';
import { InputError } from '../../engine/error.js';
import { neighbourhoodOf, type Neighbours } from '../../engine/neighbourhood.js';
import {
  type Attempts,
  costOfEveryRule,
  EXHAUSTIVE_TRIES,
  runAttempts,
} from '../../find/discover/attempts.js';
import {
  exhibitOf,
  extended,
  mustMove,
  type Quest,
  repeatsItself,
  type Results,
} from '../../find/discover/quest.js';
import { foldedPattern } from '../../find/discover/seeds.js';
import { checkSymmetry, mirrorCount } from '../../find/hunt/soup.js';
import { csvOf } from '../../find/listing.js';
import { cellListIn } from '../../find/objects/pattern.js';
import { SWIMMER_RANKS } from '../../find/swimmers/search.js';
import { loadPattern } from '../../io/pattern-files.js';
import type { DISCOVER } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import { underRule } from '../../patterns/reshape.js';
import { counted } from '../../pipeline/world/summary.js';
import { resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { note, noteIdle, say } from '../console.js';
import { type Contents, type FolderOptions, runInFolder } from '../finds/folder.js';
import { batchesOf } from '../finds/jobs.js';
import {
  CENSUS_FILE,
  dealtCount,
  fullSet,
  sameSettings,
  type Share,
  type ShareFile,
  WHOLE,
} from '../finds/shares.js';

type Options = Settled<typeof DISCOVER>;

interface Order {
  readonly quest: Quest;
  /** It stops at so many different finds, or tries, whichever comes first. */
  readonly finds?: number;
  readonly tries: number;
}

type DiscoveryShare = Share<Order, Results>;

const task = { module: 'find/discover/attempts.js', name: 'runAttempts', run: runAttempts };
const LISTED = 10;
/** Where there are finds to be had, the first nearly always comes within so long for each dimension. */
const PATIENCE_MS = 2500;
const MAX_NEIGHBOURS = 20_000;
const MAX_SHAPE_CELLS = 10_000;
/** Every rule is tried for a shape if that takes about so many sums or fewer: a minute or two. */
const AFFORDABLE = 3e10;
/** Where the guns of each rank have their lowest birth count. */
const BIRTHS = { lowest: [1, 2, 5, 8, 14], highest: [2, 3, 7, 14, 34] };
const NOTHING: Results = { tries: 0, finds: [] };

export async function main(options: Options): Promise<void> {
  const { pattern } = options;
  const quest =
    pattern === undefined || options.kind === 'swimmer'
      ? questOf(options)
      : await questFrom(pattern, options);
  const { kind, d, sym, shape, isExhaustive, limit } = quest;
  const rules = `${isExhaustive ? 'every rule' : 'random rules'} up to limit=${limit} cells`;
  const from = shape ? `${options.pattern}, in ${rules}` : `random seeds with sym=${sym}`;
  say(
    `brane: looking for ${kind}s in ${d}D, from ${kind === 'swimmer' ? 'random Lenia rules' : from}`,
  );
  noteIdle(options, [
    [['sym'], shape !== undefined, 'beside pattern=, which has its own symmetry'],
    [['seed', 'tries'], isExhaustive === true, 'when every rule is tried'],
    [['birth'], kind === 'bug' && !shape, 'on bugs'],
    [['period', 'speed', 'sym', 'birth', 'range', 'limit'], kind === 'swimmer', 'on swimmers'],
  ]);
  const finds = options.finds ?? (isExhaustive ? undefined : 10);
  await runQuest({ quest, finds, tries: isExhaustive ? EXHAUSTIVE_TRIES : options.tries }, options);
}

function questOf(options: Options, d = options.d ?? 4, own?: Neighbours): Quest {
  const { kind, seed, period, speed, limit } = options;
  if (kind === 'swimmer') {
    const [lowest, highest] = SWIMMER_RANKS;
    if (options.pattern)
      throw new InputError('kind=swimmer grows its own shapes; leave pattern= out');
    if (d < lowest || d > highest)
      throw new InputError(`d=${d}: kind=swimmer works from d=${lowest} to d=${highest}`);
    return { d, kind, seed, neighbours: { neighbourhood: 'ball' }, sym: 'none', birth: [1, 1] };
  }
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
  const sym = options.sym ?? (!mustMove(kind) ? 'full' : d > 1 ? `full${d - 1}` : 'none');
  checkSymmetry(sym, d);
  if (!own && mustMove(kind) && mirrorCount(sym, d) === d)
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
  const usual = [
    BIRTHS.lowest[d - 1] ?? 14 * 2 ** (d - 5),
    BIRTHS.highest[d - 1] ?? Math.round(34 * 2.4 ** (d - 5)),
  ];
  const [low, high] = options.birth ?? usual.map((count) => Math.ceil(count * scale));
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
    { ...loaded, needsRule: false },
    'discover from pattern=',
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
  const { neighbourhood, range } = rule;
  const open = questOf(options, d, { neighbourhood, ...(range && { range }) });
  const shape = foldedPattern(list, neighbourhoodOf(open.neighbours, d).isSymmetric);
  if (rule.table)
    note(`${pattern.source} has a lookup rule, and discover searches only rules of counts`);
  // With birth at one neighbour, a pattern's corners spread for ever.
  const birth = options.birth ?? ([repeatsItself(open.kind) ? 2 : 1, open.birth[1]] as const);
  const { cells } = pattern;
  const usual = repeatsItself(open.kind)
    ? [Math.max(400, 16 * cells), ...[8, 4, 3, 2, 1.5, 1].map((times) => Math.ceil(times * cells))]
    : [16 * cells + 100 * 3 ** (d - 1)];
  const limits = options.limit ? [options.limit] : usual;
  const exhaustive = { ...open, seed: 0, sym: 'none', shape, birth } as const;
  const every = limits
    .map((limit) => ({ ...exhaustive, limit, isExhaustive: true }))
    .find((quest) => costOfEveryRule(quest) <= AFFORDABLE);
  return every ?? { ...open, sym: 'none', shape, limit: limits[0] };
}

/** Takes the first tries, as far as the shares leave no hole in them. */
export function mergeDiscoveries(files: readonly ShareFile[], place: FolderOptions): Promise<void> {
  const shares = fullSet(files as ShareFile<DiscoveryShare>[]);
  const order = shares[0].settings;
  const tries = Math.min(...shares.map(({ results }, i) => i + shares.length * results.tries));
  const finds = shares
    .flatMap(({ results }) => results.finds.filter(({ attempt }) => attempt < tries))
    .sort((a, b) => a.attempt - b.attempt);
  // A whole search may have gone on past its order, and keeps all that it has.
  const wanted = shares.length > 1 ? order.finds : undefined;
  return runQuest(order, place, extended(NOTHING, { tries, finds }, wanted));
}

/** A record that is `merged` is only written out, in the place of any that has no more. */
function runQuest(order: Order, place: FolderOptions, merged?: Results): Promise<void> {
  const { quest, finds, tries } = order;
  const { shard = WHOLE } = place;
  let record = merged ?? NOTHING;
  const progress = (): number => (finds ? record.finds.length : record.tries);
  // A try for a bug or a swimmer may take seconds, so a wait for those says nothing.
  const mayBeHopeless = !quest.isExhaustive && !['bug', 'swimmer'].includes(quest.kind);
  let patience = mayBeHopeless ? performance.now() + quest.d * PATIENCE_MS : Infinity;
  const take = (results: Results): number => {
    const before = progress();
    record = extended(record, results, finds, shard.count);
    if (record.finds.length === 0 && performance.now() > patience) {
      patience = Infinity;
      note(
        `nothing in ${record.tries} tries, so a find is unlikely; try another d=, sym= or birth=`,
      );
    }
    return progress() - before;
  };
  return runInFolder<DiscoveryShare, Attempts, Results>(place, {
    kind: 'discover',
    isOurs: ({ settings, results }) =>
      sameSettings(settings.quest, quest) && results.tries <= (merged?.tries ?? Infinity),
    resume: merged ? undefined : ({ results }) => counted((record = results).finds.length, 'find'),
    work() {
      const left = merged ? 0 : dealtCount(tries, shard) - record.tries;
      const total = finds && left > 0 ? finds - record.finds.length : left;
      const jobs = batchesOf({ quest }, tries, shard, () => record.tries, 1);
      return { task, jobs, unit: finds ? 'finds' : 'tries', total, take, seconds: Infinity };
    },
    contents: () => contentsOf(order, record, place),
  });
}

function contentsOf(
  order: Order,
  results: Results,
  { out, shard = WHOLE }: FolderOptions,
): Contents {
  const { quest } = order;
  const { finds, tries } = results;
  const files = finds.map((find) => exhibitOf(quest, find));
  const summary = (whole: boolean): string[] => {
    const isEvery = quest.isExhaustive && shard.count === 1 && tries >= EXHAUSTIVE_TRIES;
    const tally = isEvery
      ? `${counted(finds.length, 'range')} of rules; in no other does it do that within limit=${quest.limit} cells`
      : `${counted(finds.length, `different ${quest.kind}`)} in ${tries} ${tries === 1 ? 'try' : 'tries'}`;
    const isShort =
      !quest.isExhaustive &&
      tries >= dealtCount(order.tries, shard) &&
      finds.length < (order.finds ?? 0);
    const lines = files.map(({ name, title }) => `  pattern=${join(out, name)}  ${title}`);
    return [
      tally,
      ...(whole && finds.length <= LISTED ? lines : []),
      ...(isShort ? ['note: the tries ran out; raise tries= to go on'] : []),
      `wrote ${join(out, CENSUS_FILE)} and ${whole ? 'a pattern file for each find' : 'some of the pattern files'}`,
    ];
  };
  const own =
    quest.kind === 'swimmer'
      ? 'speed mass file rule'
      : 'displacement cells file rule maxRule emits codes';
  const tables = { [CENSUS_FILE]: csvOf(`kind period ${own} try seed`, files) };
  return { files, tables, settings: order, results, summary };
}
