import { InputError } from '../../engine/error.js';
import { range, sum } from '../../engine/shape.js';
import type { RuleMeasures } from '../../find/search/measure.js';
import type { SearchConfig } from '../../find/search/rounds.js';
import { checkPaths } from '../../io/paths.js';
import { threadsFor } from '../../io/threads/machine.js';
import { openPool } from '../../io/threads/pool.js';
import { COLLIDE, DISCOVER } from '../../options/discover.js';
import { HUNT } from '../../options/hunt.js';
import type { Settled } from '../../options/option.js';
import type { MERGE } from '../../options/search.js';
import { type CollisionShare, runPairing } from '../finds/collide.js';
import { mergeDiscoveries } from '../finds/discover.js';
import type { Destination } from '../finds/folder.js';
import { joinHunts } from '../finds/hunt-shares.js';
import { writeMerged } from '../finds/hunt.js';
import { withPool } from '../finds/jobs.js';
import { SearchOutputs } from '../finds/search.js';
import { fullSet, readShareFiles, type Share } from '../finds/shares.js';

export async function main(options: Settled<typeof MERGE>, paths: string[]): Promise<void> {
  const { out, threads } = options;
  checkPaths(options, paths);
  const files = readShareFiles(paths);
  const areAll = (kind: Share['kind']): boolean => files.every(({ share }) => share.kind === kind);
  const folder = (usual: string): Destination => {
    if (out && out.length > 1) throw new InputError('a hunt goes to one folder; give out= once');
    return { out: out?.[0] ?? usual, threads };
  };
  if (areAll('discover')) return mergeDiscoveries(files, folder(DISCOVER.out.value).out);
  if (areAll('hunt')) return writeMerged(joinHunts(files), folder(HUNT.out.value));
  if (areAll('collide')) {
    if (files.length > 1) throw new InputError('tables of collisions do not add up; name one');
    const { settings, results } = files[0].share as CollisionShare;
    return runPairing(settings, folder(COLLIDE.out.value), results);
  }
  const shares = fullSet(files) as Share<SearchConfig[], RuleMeasures[][]>[];
  const outputs = new SearchOutputs(out);
  const configs = shares[0].settings;
  // Rules were dealt out in turn, so they are gathered in turn.
  const measures = configs.map((_, config) => {
    const hands = shares.map(({ results }) => results[config]);
    return range(sum(hands.map((hand) => hand.length))).map(
      (i) => hands[i % hands.length][Math.floor(i / hands.length)],
    );
  });
  // The finalists are the best of all shares together, so their runs happen here.
  const pool = await openPool(threads ?? threadsFor(outputs.hasFinals ? Infinity : 0));
  await withPool(pool, () => outputs.write(configs, measures, pool));
}
