import { InputError } from '../../engine/error.js';
import { range, sum } from '../../engine/shape.js';
import { addCensus, type Census } from '../../hunt/census.js';
import { HuntFolder, type Hunt } from '../../io/hunt-folder.js';
import { openSearchOutputs } from '../../io/search-report.js';
import { readShares, type Share } from '../../io/shares.js';
import { openPool, threadsFor } from '../../io/threads/pool.js';
import { HUNT } from '../../options/hunt.js';
import type { Given } from '../../options/option.js';
import type { MERGE } from '../../options/search.js';
import type { Measures } from '../../search/measure.js';
import type { SearchConfig } from '../../search/rounds.js';
import { reporter } from '../console.js';

type Options = Given<typeof MERGE>;

export async function main(options: Options, files: string[]): Promise<void> {
  const shares = readShares(files);
  if (shares[0].kind === 'hunt') mergeHunt(shares as Share<Hunt, Census[]>[], options);
  else await mergeSearch(shares as Share<SearchConfig[], Measures[][]>[], options);
}

function mergeHunt(
  shares: readonly Share<Hunt, Census[]>[],
  { out = [HUNT.out.value] }: Options,
): void {
  if (out.length > 1) throw new InputError('a hunt goes to one folder; give out= once');
  const folder = new HuntFolder(out[0], shares[0].settings, reporter);
  for (const { results } of shares) for (const census of results) addCensus(folder.totals, census);
  folder.write();
  folder.summarise();
}

/** The finalists are the best of all shares together, so their runs happen here. */
async function mergeSearch(
  shares: readonly Share<SearchConfig[], Measures[][]>[],
  { out, threads }: Options,
): Promise<void> {
  const outputs = openSearchOutputs(out);
  const configs = shares[0].settings;
  // Rules were dealt out in turn, so they are gathered in turn.
  const measures = configs.map((_, config) => {
    const hands = shares.map(({ results }) => results[config]);
    return range(sum(hands.map((hand) => hand.length))).map(
      (i) => hands[i % hands.length][Math.floor(i / hands.length)],
    );
  });
  const pool = await openPool(threads ?? threadsFor(outputs.hasFinals ? Infinity : 0));
  try {
    await outputs.write(configs, measures, pool, reporter);
  } finally {
    await pool.close();
  }
}
