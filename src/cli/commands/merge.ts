import { existsSync } from 'node:fs';
import { convertPathToPattern, globSync } from 'tinyglobby';
import { InputError } from '../../engine/error.js';
import { checkPaths } from '../../io/paths.js';
import type { MERGE } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import { readShares, type Share } from '../finds/shares.js';
import { type CollisionShare, runPairing } from './collide.js';
import { mergeDiscoveries } from './discover.js';
import { mergeHunts } from './hunt.js';
import { mergeSearches } from './search.js';

export async function main(options: Settled<typeof MERGE>, words: string[]): Promise<void> {
  const paths = words.flatMap(expanded);
  if (paths.length === 0)
    throw new InputError('merge needs the shares to join: brane merge FILE...');
  checkPaths(options, paths);
  const files = paths.flatMap(readShares);
  const { kind } = files[0];
  // Shares of several kinds are refused there, as any set with other settings is.
  if (kind === 'search' || files.some((file) => file.kind !== kind))
    return mergeSearches(files, options);
  // Each of the other commands has a folder of its own name.
  const [out, ...others] = options.out ?? [kind];
  if (others.length > 0) throw new InputError('a hunt goes to one folder; give out= once');
  const place = { out, threads: options.threads };
  if (kind !== 'collide') return (kind === 'hunt' ? mergeHunts : mergeDiscoveries)(files, place);
  if (files.length > 1) throw new InputError('tables of collisions do not add up; name one');
  const share = files[0] as Share as CollisionShare;
  return runPairing(share.settings, place, share);
}

/** The shells of Windows leave a `*` for the program to expand. */
function expanded(word: string): string[] {
  if (!word.includes('*') || existsSync(word)) return [word];
  const pattern = word.split('*').map(convertPathToPattern).join('*');
  const found = globSync(pattern, { onlyFiles: false, expandDirectories: false });
  return found.length > 0 ? found.sort() : [word];
}
