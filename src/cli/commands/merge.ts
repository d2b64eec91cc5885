import { InputError } from '../../engine/error.js';
import { range, sum } from '../../engine/shape.js';
import { checkPaths } from '../../io/paths.js';
import { threadsFor } from '../../io/threads/machine.js';
import { openPool } from '../../io/threads/pool.js';
import { DISCOVER } from '../../options/discover.js';
import { HUNT } from '../../options/hunt.js';
import type { Settled } from '../../options/option.js';
import type { MERGE } from '../../options/search.js';
import type { Measures } from '../../find/search/measure.js';
import type { SearchConfig } from '../../find/search/rounds.js';
import { reporter } from '../console.js';
import { mergeSearches } from '../discover/run.js';
import { joinHunts } from '../hunt/merge.js';
import { writeMerged } from '../hunt/run.js';
import { openSearchOutputs } from '../search/report.js';
import { fullSet, readShareFiles, type Share } from '../shares.js';

type Options = Settled<typeof MERGE>;

export async function main(options: Options, paths: string[]): Promise<void> {
  checkPaths(options, paths);
  const files = readShareFiles(paths);
  const areAll = (kind: Share['kind']): boolean => files.every(({ share }) => share.kind === kind);
  const folder = (usual: string): string => {
    const [out, ...more] = options.out ?? [usual];
    if (more.length > 0) throw new InputError('a hunt goes to one folder; give out= once');
    return out;
  };
  if (areAll('discover')) return mergeSearches(files, folder(DISCOVER.out.value));
  if (areAll('hunt'))
    return writeMerged(joinHunts(files, reporter), { ...options, out: folder(HUNT.out.value) });
  return mergeSearch(fullSet(files) as Share<SearchConfig[], Measures[][]>[], options);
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
