/** Runs a search of the rules into a folder, or joins its shares there. */
import { join } from 'node:path';
import {
  type Attempts,
  EXHAUSTIVE_TRIES,
  type Results,
  runAttempts,
} from '../../find/discover/attempts.js';
import type { Quest } from '../../find/discover/quest.js';
import { censusOf, Discoveries, exhibitOf, joined } from '../../find/discover/record.js';
import { threadsFor } from '../../io/threads/machine.js';
import { counted } from '../../pipeline/world/reporter.js';
import { say } from '../console.js';
import { type Contents, Folder } from '../finds/folder.js';
import type { Destination } from './folder.js';
import { batchesOf } from './jobs.js';
import {
  CENSUS_FILE,
  dealtCount,
  fullSet,
  sameSettings,
  type Shard,
  type Share,
  type ShareFile,
  WHOLE,
} from './shares.js';

interface Order {
  readonly quest: Quest;
  /** It stops at so many different finds, or tries, whichever comes first. */
  readonly finds?: number;
  readonly tries: number;
}

type DiscoveryShare = Share<Order, Results>;

const task = { module: 'find/discover/attempts.js', name: 'runAttempts', run: runAttempts };
const LISTED = 10;
/** Where there are finds to be had, the first nearly always comes sooner than this. */
const PATIENCE_MS = 15_000;

export function runQuest(order: Order, { out, shard, threads }: Destination): Promise<void> {
  const { quest, finds, tries } = order;
  const dealt = shard ?? WHOLE;
  return Folder.use(out, shard, (folder) => {
    const record = new Discoveries(dealt.count);
    const earlier = folder.takeUp<DiscoveryShare>('discover', ({ settings }) =>
      sameSettings(settings.quest, quest),
    );
    if (earlier) {
      record.add(earlier.results);
      say(`note: going on from the ${counted(record.count, 'find')} in ${out}`);
    }
    function* jobs(): Generator<Attempts> {
      for (const batch of batchesOf(tries, dealt, () => record.tries, 1)) yield { quest, ...batch };
    }
    const triesLeft = dealtCount(tries, dealt) - record.tries;
    const progress = (): number => (finds ? record.count : record.tries);
    const patience = performance.now() + PATIENCE_MS;
    let hasWarned = quest.isExhaustive || quest.kind === 'swimmer';
    const take = (results: Results): number => {
      if (!hasWarned && record.count === 0 && performance.now() > patience) {
        hasWarned = true;
        say(
          `note: nothing in ${record.tries} tries, so ${quest.kind}s are rare here, if there are any; try another d=, sym=, birth= or range=, or wait`,
        );
      }
      const before = progress();
      record.add(results, finds);
      return progress() - before;
    };
    const total = finds && triesLeft > 0 ? finds - record.count : triesLeft;
    const contents = (): Contents => contentsOf(order, record.results(), out, dealt);
    const work = { task, jobs: jobs(), unit: finds ? 'finds' : 'tries', total, take };
    return folder.fill(work, threads ?? threadsFor(Infinity), contents);
  });
}

export function mergeDiscoveries(files: readonly ShareFile[], out: string): Promise<void> {
  const shares = fullSet(files) as DiscoveryShare[];
  const order = shares[0].settings;
  const record = new Discoveries(1);
  // A whole search may have gone on past its order, and keeps all that it has.
  record.add(
    joined(shares.map(({ results }) => results)),
    shares.length > 1 ? order.finds : undefined,
  );
  return Folder.use(out, undefined, async (folder) => {
    folder.takeUp<DiscoveryShare>(
      'discover',
      ({ settings, results }) =>
        sameSettings(settings.quest, order.quest) && results.tries <= record.tries,
    );
    folder.finish(contentsOf(order, record.results(), out, WHOLE), true);
  });
}

function contentsOf(order: Order, results: Results, out: string, shard: Shard): Contents {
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
  return {
    files,
    tables: { [CENSUS_FILE]: censusOf(quest, files) },
    record: { kind: 'discover', settings: order, results },
    summary,
  };
}
