import { MAX_LISTED_RANK } from '../../engine/cells/symmetry.js';
import { InputError } from '../../engine/error.js';
import { checkOpenRule } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { sum, volume } from '../../engine/shape.js';
import type { Pairing } from '../../find/collide/collisions.js';
import { Follower } from '../../find/identify/follow.js';
import { type Cycle, cycleOf } from '../../find/objects/cycle.js';
import { cellListIn } from '../../find/objects/pattern.js';
import { loadPattern } from '../../io/pattern-files.js';
import type { COLLIDE } from '../../options/discover.js';
import type { Settled } from '../../options/option.js';
import type { Pattern } from '../../patterns/pattern.js';
import { underRule } from '../../patterns/reshape.js';
import { resolveAnyRule, resolveLifeRule } from '../../pipeline/world/resolve-rule.js';
import { say } from '../console.js';
import { runPairing } from '../finds/collide.js';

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
  const { d, rule, notes } = resolveLifeRule(options, patterns[0], 'brane collide');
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
  resolveAnyRule({ d, rule: formatRule(rule) }, pattern);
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
