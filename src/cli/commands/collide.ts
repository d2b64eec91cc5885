import { join } from 'node:path';
import { OUTCOMES, runCollisions, type Pairing } from '../../find/collide/collisions.js';
import { distinctTurns } from '../../find/collide/contacts.js';
import { CollisionTable } from '../../find/collide/table.js';
import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { sum, volume } from '../../engine/shape.js';
import { Follower } from '../../find/identify/follow.js';
import { catalogueNames } from '../../io/built-in.js';
import { loadPattern } from '../../io/pattern-files.js';
import { threadsFor } from '../../io/threads/machine.js';
import { cycleOf, type Cycle } from '../../find/objects/cycle.js';
import { cellsIn, sparseGridOf } from '../../find/objects/sparse-grid.js';
import { MAX_TURNED_RANK } from '../../find/objects/turns.js';
import type { COLLIDE } from '../../options/discover.js';
import type { Settled } from '../../options/option.js';
import type { Pattern } from '../../patterns/pattern.js';
import { counted } from '../../pipeline/world/reporter.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { Folder, type Contents } from '../finds/folder.js';
import { runJobs } from '../finds/run.js';

const task = { module: 'find/collide/collisions.js', name: 'runCollisions', run: runCollisions };
const MAX_PERIOD = 256;
/** The most cells in and around one object, over all its phases, and the longest side. */
const MAX_ROOM = 200_000;
const MAX_SIDE = 200;

export async function main(options: Settled<typeof COLLIDE>): Promise<void> {
  const { pattern: names = [], out } = options;
  if (names.length < 1 || names.length > 2)
    throw new InputError(
      'collide needs two patterns; give pattern= twice, or once for two of a kind',
    );
  const patterns = [await loadPattern(names[0])];
  patterns.push(names.length > 1 ? await loadPattern(names[1]) : patterns[0]);
  const { d, rule, notes } = resolveRule(options, patterns[0]);
  checkOpenRule(rule);
  if (d > MAX_TURNED_RANK)
    throw new InputError(
      `d=${d} has too many ways to turn an object; collide works up to ${MAX_TURNED_RANK}D`,
    );
  const cycles = patterns.map((pattern) => cycleIn(pattern, rule, d));
  if (cycles.every(({ kind }) => kind !== 'spaceship'))
    throw new InputError(
      `neither pattern moves in ${formatRule(rule)}, so they never meet; give a spaceship`,
    );
  const pairing: Pairing = {
    rule,
    objects: cycles.map(({ phases, period }) => ({ grid: phases[0], period })),
    steps: options.steps ?? (d > 2 ? 1000 : 40_000),
    limit: options.limit ?? Math.max(2000, 10 * sum(patterns.map(({ cells }) => cells))),
  };
  for (const note of notes) say(`note: ${note}`);
  await Folder.use(out, undefined, (folder) => {
    // Its census would take the place of a hunt's, whose record must not be left to describe it.
    folder.takeUp('hunt', () => false);
    const jobs = distinctTurns(cycles[0], cycles[1]).map((turn) => ({ pairing, turn }));
    say(
      `brane: colliding in ${d}D, rule ${formatRule(rule)}, ${counted(jobs.length, 'orientation')}`,
    );
    const table = new CollisionTable(pairing, catalogueNames());
    const contents = (): Contents => ({ ...table.listing(), summary: () => summaryOf(table, out) });
    const take = (collisions: ReturnType<typeof runCollisions>): number => {
      for (const collision of collisions) table.add(collision);
      return 1;
    };
    const threads = options.threads ?? threadsFor(jobs.length / 4);
    return runJobs(
      { task, jobs, threads, ahead: 2, unit: 'orientations', total: jobs.length, take, contents },
      folder,
    );
  });
}

function cycleIn(pattern: Pattern, rule: LifeRule, d: number): Cycle {
  const { source, cells, size } = pattern;
  // This checks that the pattern fits the dimension and the rule's states.
  resolveRule({ d, rule: formatRule(rule) }, pattern);
  const tooLarge = new InputError(
    `${source} is too large to try every collision; give a smaller object`,
  );
  if (cells > MAX_ROOM || size.some((side) => side > MAX_SIDE)) throw tooLarge;
  const grid = sparseGridOf(cellsIn(pattern, d), d);
  const cycle = cycleOf(Follower.for(rule, d).runner, grid, MAX_PERIOD, 400 + 16 * cells);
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

function summaryOf(table: CollisionTable, out: string): string[] {
  const results = table.results();
  const counts = OUTCOMES.map((outcome) =>
    sum(results.map(({ first, count }) => (first.outcome === outcome ? count : 0))),
  );
  const tally = OUTCOMES.flatMap((outcome, i) => (counts[i] > 0 ? `${counts[i]} ${outcome}` : []));
  return [
    `${counted(sum(counts), 'collision')} with ${counted(results.length, 'different result')}: ${tally.join(', ') || 'they never touch'}`,
    `wrote ${join(out, 'census.csv')}, collisions.csv and a pattern file for each result`,
  ];
}
