import { InputError } from '../../engine/error.js';
import { checkPaths } from '../../io/paths.js';
import { COLLIDE, DISCOVER } from '../../options/discover.js';
import { HUNT } from '../../options/hunt.js';
import type { Settled } from '../../options/option.js';
import type { MERGE } from '../../options/search.js';
import type { FolderOptions } from '../finds/folder.js';
import { readShareFiles, type Share } from '../finds/shares.js';
import { type CollisionShare, runPairing } from './collide.js';
import { mergeDiscoveries } from './discover.js';
import { mergeHunts } from './hunt.js';
import { mergeSearches } from './search.js';

export async function main(options: Settled<typeof MERGE>, paths: string[]): Promise<void> {
  const { out, threads } = options;
  checkPaths(options, paths);
  const files = readShareFiles(paths);
  const areAll = (kind: Share['kind']): boolean => files.every(({ share }) => share.kind === kind);
  const folder = (usual: string): FolderOptions => {
    if (out && out.length > 1) throw new InputError('a hunt goes to one folder; give out= once');
    return { out: out?.[0] ?? usual, threads };
  };
  if (areAll('discover')) return mergeDiscoveries(files, folder(DISCOVER.out.value));
  if (areAll('hunt')) return mergeHunts(files, folder(HUNT.out.value));
  if (!areAll('collide')) return mergeSearches(files, options);
  if (files.length > 1) throw new InputError('tables of collisions do not add up; name one');
  const share = files[0].share as CollisionShare;
  return runPairing(share.settings, folder(COLLIDE.out.value), share);
}
