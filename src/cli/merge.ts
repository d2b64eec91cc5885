import { InputError } from '../engine/error.js';
import { range, sum } from '../engine/shape.js';
import { openPool, threadsFor } from '../io/pool.js';
import { readShares, type Share } from '../io/shares.js';
import type { Given } from '../run/option.js';
import { HUNT, type MERGE } from '../run/options.js';
import { addCensus, type Census } from '../search/census.js';
import type { Measures } from '../search/measure.js';
import type { Contest } from '../search/rounds.js';
import { HuntFolder, type Hunt } from './hunt-folder.js';
import { openProgress } from './progress.js';
import { openSearchOutputs } from './search-outputs.js';

type Options = Given<typeof MERGE>;

export async function main(options: Options, files: string[]): Promise<void> {
  const shares = readShares(files);
  if (shares[0].kind === 'hunt') mergeHunt(shares as Share<Hunt, Census[]>[], options);
  else await mergeSearch(shares as Share<Contest[], Measures[][]>[], options);
}

function mergeHunt(
  shares: readonly Share<Hunt, Census[]>[],
  { out = [HUNT.out.value] }: Options,
): void {
  if (out.length > 1) throw new InputError('a hunt goes to one folder; give out= once');
  const folder = new HuntFolder(out[0], shares[0].settings);
  for (const { results } of shares) for (const census of results) addCensus(folder.totals, census);
  folder.write();
  folder.summarise();
}

/** The finalists are the best of all shares together, so their runs happen here. */
async function mergeSearch(
  shares: readonly Share<Contest[], Measures[][]>[],
  { out, threads }: Options,
): Promise<void> {
  const outputs = openSearchOutputs(out);
  const contests = shares[0].settings;
  // Rules were dealt out in turn, so they are gathered in turn.
  const measures = contests.map((_, contest) => {
    const hands = shares.map(({ results }) => results[contest]);
    return range(sum(hands.map((hand) => hand.length))).map(
      (i) => hands[i % hands.length][Math.floor(i / hands.length)],
    );
  });
  const pool = await openPool(threads ?? threadsFor(outputs.hasFinals ? Infinity : 0));
  const progress = await openProgress();
  try {
    await outputs.write(contests, measures, pool, progress);
  } finally {
    progress.stop();
    await pool.close();
  }
}
