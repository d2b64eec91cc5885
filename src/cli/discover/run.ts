/** Runs a search of the rules into a folder, or joins its shares there. */
import { join } from 'node:path';
import {
  EXHAUSTIVE_TRIES,
  runAttempts,
  type Attempts,
  type Results,
} from '../../find/discover/attempts.js';
import type { Quest } from '../../find/discover/quest.js';
import { Discoveries, joined } from '../../find/discover/record.js';
import { emissionOf, fileOf, listingOf, titleOf } from '../../find/discover/report.js';
import { formatRule } from '../../engine/rule.js';
import { threadsFor } from '../../io/threads/machine.js';
import { counted } from '../../pipeline/world/reporter.js';
import { say } from '../console.js';
import { Folder, type Contents } from '../finds/folder.js';
import { batchesOf, runJobs, turnsOf } from '../finds/run.js';
import { CENSUS_FILE, fullSet, WHOLE, type Shard, type Share, type ShareFile } from '../shares.js';

export interface Order {
  readonly quest: Quest;
  /** It stops at so many different finds, or tries, whichever comes first. */
  readonly finds?: number;
  readonly tries: number;
}

type DiscoveryShare = Share<Order, Results>;

const task = { module: 'find/discover/attempts.js', name: 'runAttempts', run: runAttempts };
const LISTED = 10;

const isSameQuest = (a: Order, b: Order): boolean =>
  JSON.stringify(a.quest) === JSON.stringify(b.quest);

export function runSearch(
  order: Order,
  { out, shard, threads }: { out: string; shard?: Shard; threads?: number },
): Promise<void> {
  const { quest, finds, tries } = order;
  const dealt = shard ?? WHOLE;
  return Folder.use(out, shard, (folder) => {
    const record = new Discoveries(dealt.count);
    const earlier = folder.takeUp<DiscoveryShare>('discover', ({ settings }) =>
      isSameQuest(settings, order),
    );
    if (earlier) {
      record.add(earlier.results);
      say(`note: going on from the ${counted(record.count, 'find')} in ${out}`);
    }
    function* jobs(): Generator<Attempts> {
      for (const batch of batchesOf(tries, dealt, () => record.tries, 1)) yield { quest, ...batch };
    }
    const triesLeft = turnsOf(tries, dealt) - record.tries;
    const progress = (): number => (finds ? record.count : record.tries);
    const take = (results: Results): number => {
      const before = progress();
      record.add(results, finds);
      return progress() - before;
    };
    const total = finds && triesLeft > 0 ? finds - record.count : triesLeft;
    const contents = (): Contents => contentsOf(order, record.results(), out, dealt);
    const work = { task, jobs: jobs(), ahead: 2, unit: finds ? 'finds' : 'tries', total };
    return runJobs({ ...work, threads: threads ?? threadsFor(Infinity), take, contents }, folder);
  });
}

export function mergeSearches(files: readonly ShareFile[], out: string): Promise<void> {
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
      ({ settings, results }) => isSameQuest(settings, order) && results.tries <= record.tries,
    );
    folder.finish(contentsOf(order, record.results(), out, WHOLE), true);
  });
}

function contentsOf(order: Order, results: Results, out: string, shard: Shard): Contents {
  const { quest } = order;
  const { finds, tries } = results;
  const summary = (whole: boolean): string[] => {
    const isEvery = quest.isExhaustive && shard.count === 1 && tries >= EXHAUSTIVE_TRIES;
    const tally = isEvery
      ? `${counted(finds.length, 'range')} of rules; in no other does it do that within limit=${quest.limit} cells`
      : `${counted(finds.length, `different ${quest.kind}`)} in ${tries} ${tries === 1 ? 'try' : 'tries'}`;
    const isShort =
      !quest.isExhaustive &&
      tries >= turnsOf(order.tries, shard) &&
      finds.length < (order.finds ?? 0);
    const lines = finds.map((find) => {
      const emits = find.emits.length > 0 ? `, emitting ${emissionOf(find)}` : '';
      return `  pattern=${join(out, fileOf(quest, find))}  ${titleOf(quest, find)} in ${formatRule(find.rule)}${emits}`;
    });
    return [
      tally,
      ...(whole && finds.length <= LISTED ? lines : []),
      ...(isShort ? ['note: the tries ran out; raise tries= to go on'] : []),
      `wrote ${join(out, CENSUS_FILE)} and ${whole ? 'a pattern file for each find' : 'some of the pattern files'}`,
    ];
  };
  return {
    ...listingOf(quest, finds),
    record: { kind: 'discover', settings: order, results },
    summary,
  };
}
