/** Runs the collisions of two objects into a folder. */
import { join } from 'node:path';
import { reflection } from '../../engine/cells/symmetry.js';
import { formatRule } from '../../engine/rule.js';
import {
  type Collision,
  cyclesOf,
  OUTCOMES,
  type Pairing,
  runCollisions,
} from '../../find/collide/collisions.js';
import { distinctOrientations } from '../../find/collide/contacts.js';
import { tabulate } from '../../find/collide/table.js';
import { catalogueNames } from '../../io/built-in.js';
import { threadsFor } from '../../io/threads/machine.js';
import { counted } from '../../pipeline/world/reporter.js';
import { say } from '../console.js';
import { type Contents, type Destination, Folder } from './folder.js';
import { CENSUS_FILE, sameSettings, type Share } from './shares.js';

/** The different collisions in the first so many orientations. */
interface Progress {
  readonly orientations: number;
  readonly collisions: readonly Collision[];
}

export type CollisionShare = Share<Pairing, Progress>;

const task = { module: 'find/collide/collisions.js', name: 'runCollisions', run: runCollisions };

/** It goes on from the folder's record of the same pairing, or from what is `known`, whichever has more. */
export function runPairing(
  pairing: Pairing,
  { out, threads }: Destination,
  known?: Progress,
): Promise<void> {
  const d = pairing.objects[0].list.size.length;
  const [first, second] = cyclesOf(pairing, reflection(d));
  const all = distinctOrientations(first, second);
  return Folder.use(out, undefined, (folder) => {
    const isOurs = ({ settings }: CollisionShare): boolean => sameSettings(settings, pairing);
    say(
      `brane: colliding in ${d}D, rule ${formatRule(pairing.rule)}, ${counted(all.length, 'orientation')}`,
    );
    const earlier = folder.takeUp('collide', isOurs)?.results;
    if (earlier)
      say(`note: going on from the ${counted(earlier.orientations, 'orientation')} in ${out}`);
    const start = (earlier?.orientations ?? 0) > (known?.orientations ?? 0) ? earlier : known;
    const byId = new Map(start?.collisions.map((collision) => [collision.id, collision]));
    let orientations = start?.orientations ?? 0;
    const jobs = all.slice(orientations).map((isometry) => ({ pairing, isometry }));
    const take = (collisions: readonly Collision[]): number => {
      for (const collision of collisions)
        if (!byId.has(collision.id)) byId.set(collision.id, collision);
      orientations++;
      return 1;
    };
    return folder.fill(
      { task, jobs, unit: 'orientations', total: jobs.length, take },
      threads ?? threadsFor(jobs.length / 4),
      () => contentsOf(pairing, { orientations, collisions: [...byId.values()] }, out),
    );
  });
}

function contentsOf(pairing: Pairing, progress: Progress, out: string): Contents {
  const { collisions } = progress;
  const listing = tabulate(pairing, collisions, catalogueNames());
  const tally = OUTCOMES.flatMap((outcome) => {
    const { length } = collisions.filter((each) => each.outcome === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  return {
    ...listing,
    record: { kind: 'collide', settings: pairing, results: progress },
    mayRemove: (name) => OUTCOMES.some((outcome) => name.startsWith(`${outcome}-`)),
    summary: () => [
      `${counted(collisions.length, 'collision')} with ${counted(listing.files.length, 'different result')}: ${tally.join(', ') || 'they never touch'}`,
      `wrote ${join(out, CENSUS_FILE)}, collisions.csv and a pattern file for each result`,
    ],
  };
}
