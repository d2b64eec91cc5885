import { join } from 'node:path';
import { MAX_LISTED_RANK, reflection } from '../../engine/cells/symmetry.js';
import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { sum, volume } from '../../engine/shape.js';
import {
  type Collision,
  cyclesOf,
  OUTCOMES,
  type Pairing,
  runCollisions,
} from '../../find/collide/collisions.js';
import { distinctOrientations } from '../../find/collide/contacts.js';
import { tabulate } from '../../find/collide/table.js';
import { Follower } from '../../find/identify/follow.js';
import { type Cycle, cycleOf } from '../../find/objects/cycle.js';
import { cellListIn } from '../../find/objects/pattern.js';
import { catalogueNames } from '../../io/built-in.js';
import { loadPattern } from '../../io/pattern-files.js';
import type { COLLIDE } from '../../options/commands.js';
import type { Settled } from '../../options/option.js';
import type { Pattern } from '../../patterns/pattern.js';
import { underRule } from '../../patterns/reshape.js';
import { counted } from '../../pipeline/world/summary.js';
import { resolveLifeRule, resolveRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { type Contents, type FolderOptions, runInFolder } from '../finds/folder.js';
import { CENSUS_FILE, sameSettings, type Share } from '../finds/shares.js';

/** Its results are the different collisions in the first so many orientations. */
export type CollisionShare = Share<
  Pairing,
  { orientations: number; collisions: readonly Collision[] }
>;

const task = { module: 'find/collide/collisions.js', name: 'runCollisions', run: runCollisions };
const MAX_PERIOD = 256;
/** The most cells in and around one object, over all its phases, and the longest side. */
const MAX_ROOM = 200_000;
const MAX_SIDE = 200;

export async function main(options: Settled<typeof COLLIDE>): Promise<void> {
  const { pattern: names = [] } = options;
  if (names.length < 1 || names.length > 2)
    throw new InputError(
      'collide needs two patterns; give pattern= twice, or once for two of a kind',
    );
  const patterns = [await loadPattern(names[0])];
  patterns.push(names.length > 1 ? await loadPattern(names[1]) : patterns[0]);
  const { d, rule, notes } = resolveLifeRule(options, patterns[0], 'a collision');
  checkOpenRule(rule);
  if (d > MAX_LISTED_RANK)
    throw new InputError(
      `d=${d} has too many ways to orient an object; collide works up to ${MAX_LISTED_RANK}D`,
    );
  const cycles = patterns.map((pattern) => cycleIn(underRule(pattern, rule), rule, d));
  if (cycles.every(({ kind }) => kind !== 'spaceship'))
    throw new InputError(
      `neither pattern moves in ${formatRule(rule)}, so they never meet; give a spaceship`,
    );
  const pairing: Pairing = {
    rule,
    objects: cycles.map(({ phases, period }) => ({ list: phases[0], period })),
    steps: options.steps ?? (d > 2 ? 1000 : 40_000),
    limit: options.limit ?? Math.max(2000, 10 * sum(patterns.map(({ cells }) => cells))),
  };
  for (const note of notes) say(`note: ${note}`);
  await runPairing(pairing, options);
}

function cycleIn(pattern: Pattern, rule: LifeRule, d: number): Cycle {
  const { source, cells, size } = pattern;
  // This checks that the pattern fits the dimension and the rule's states.
  resolveRule({ d, rule: formatRule(rule) }, pattern);
  const tooLarge = new InputError(
    `${source} is too large to try every collision; give a smaller object`,
  );
  if (cells > MAX_ROOM || size.some((side) => side > MAX_SIDE)) throw tooLarge;
  const list = cellListIn(pattern, d);
  const cycle = cycleOf(Follower.for(rule, d).runner, list, MAX_PERIOD, 400 + 16 * cells);
  if (!cycle)
    throw new InputError(
      `${source} does not repeat within ${MAX_PERIOD} generations of ${formatRule(rule)} in ${d}D; give a ship, an oscillator or a still life of that rule`,
    );
  const room = sum(
    cycle.phases.map((phase) => volume(phase.size.map((side) => side + cycle.reach))),
  );
  if (room > MAX_ROOM) throw tooLarge;
  return cycle;
}

/** A merge gives what is `known` of it. */
export function runPairing(
  pairing: Pairing,
  place: FolderOptions,
  known?: CollisionShare,
): Promise<void> {
  const d = pairing.objects[0].list.size.length;
  const [first, second] = cyclesOf(pairing, reflection(d));
  const all = distinctOrientations(first, second);
  say(
    `brane: colliding in ${d}D, rule ${formatRule(pairing.rule)}, ${counted(all.length, 'orientation')}`,
  );
  const byId = new Map<number, Collision>();
  let orientations = 0;
  const add = (collisions: readonly Collision[], done = orientations + 1): void => {
    for (const each of collisions) if (!byId.has(each.id)) byId.set(each.id, each);
    orientations = Math.max(orientations, done);
  };
  const resume = ({ results }: CollisionShare): string => {
    add(results.collisions, results.orientations);
    return counted(orientations, 'orientation');
  };
  if (known) resume(known);
  return runInFolder(place, {
    kind: 'collide',
    isOurs: ({ settings }) => sameSettings(settings, pairing),
    resume,
    work() {
      const jobs = all.slice(orientations).map((isometry) => ({ pairing, isometry }));
      const total = jobs.length;
      return { task, jobs, unit: 'orientations', total, take: add, seconds: total / 4 };
    },
    contents: () => contentsOf(pairing, [...byId.values()], orientations, place.out),
  });
}

function contentsOf(
  pairing: Pairing,
  collisions: Collision[],
  orientations: number,
  out: string,
): Contents {
  const listing = tabulate(pairing, collisions, catalogueNames());
  const tally = OUTCOMES.flatMap((outcome) => {
    const { length } = collisions.filter((each) => each.outcome === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  return {
    ...listing,
    settings: pairing,
    results: { orientations, collisions },
    mayRemove: (name) => OUTCOMES.some((outcome) => name.startsWith(`${outcome}-`)),
    summary: () => [
      `${counted(collisions.length, 'collision')} with ${counted(listing.files.length, 'different result')}: ${tally.join(', ') || 'they never touch'}`,
      `wrote ${join(out, CENSUS_FILE)}, collisions.csv and a pattern file for each result`,
    ],
  };
}
