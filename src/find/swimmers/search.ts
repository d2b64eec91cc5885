/** One try of `brane discover kind=swimmer`: a line of descent from 2D, and one confirmed find from it. */
import { stepperFor } from '../../engine/choose.js';
import { writeLenia } from '../../engine/lenia/notation.js';
import { reachOf } from '../../engine/lenia/rule.js';
import { filled } from '../../engine/shape.js';
import { alongX, type Creature, lift, ruleOf } from '../../patterns/creatures/lift.js';
import { profileExtent, writeProfile } from '../../patterns/creatures/profile.js';
import { writeSpecies } from '../../patterns/lenia.js';
import type { CellWalk } from '../../patterns/snapshot.js';
import { type Random, randomFor, within } from '../random.js';
import { binOf, evolve, trial } from './evolve.js';
import { type CreatureVerdict, judgeCreature } from './judge.js';

export interface Swimmer extends Creature, Pick<CreatureVerdict, 'mass' | 'speed' | 'period'> {
  /** Swimmers with one id are alike in length, width and pulse. */
  readonly id: string;
}

export const SWIMMER_RANKS = [2, 5] as const;

/** A find a few cells wide is an artefact of the grid. A true one also swims when it is this much larger. */
const LARGER = 1.5;
const AXIAL_STEPS = 2000;
/** The steps in the full stepper, by dimension. Each dimension makes a step about 30 times dearer. */
const FULL_STEPS = [0, 0, 2000, 1000, 400, 80];
/** Each cell is changed by up to this share, which upsets a swimmer that needs its symmetry. */
const NOISE = 0.02;
/** A find that needs a larger grid, as some in 5D do, would take gigabytes to confirm. */
const MAX_CELLS = 2 ** 26;

/** The same three numbers give the same finds. */
export function searchSwimmers(task: { d: number; seed: number; attempt: number }): Swimmer[] {
  const { d, seed, attempt } = task;
  const random = randomFor(seed, attempt);
  const specimens = evolve(d, random);
  while (specimens.length > 0) {
    const [{ rule, profile }] = specimens.splice(Math.floor(random() * specimens.length), 1);
    const grown = trial(d, { ...rule, R: LARGER * rule.R }, profile, [AXIAL_STEPS / 2], LARGER);
    const lasting = grown && trial(d, rule, profile, [AXIAL_STEPS]);
    if (!lasting || (profileExtent(lasting.profile) + rule.R) ** d > MAX_CELLS) continue;
    const creature = { d, rule: writeLenia(rule), profile: writeProfile(lasting.profile) };
    const { kind, mass, speed, period } = confirmed(creature, random, FULL_STEPS[d]);
    // Its relatives are likely to fail as it did, and the full stepper is too dear to try them all.
    if (kind !== 'swims' || speed < lasting.verdict.speed / 2) return [];
    return [{ ...creature, id: binOf(lasting), mass, speed, period }];
  }
  return [];
}

/** What becomes of a creature in the full stepper, at a random slant and with noise. */
export function confirmed(creature: Creature, random: Random, steps: number): CreatureVerdict {
  const { d } = creature;
  const rule = ruleOf(creature);
  const heading = filled(d, 0).map(() => within(random, 0.2, 1));
  const pattern = lift([{ ...alongX(creature), heading }], 'swimmer');
  // On this torus it cannot feel itself, and a step costs less than in open space.
  const side = 4 * Math.ceil(((pattern.span as number) + reachOf(rule)) / 4);
  const stepper = stepperFor({ shape: filled(d, side), edges: 'wrap', rule }, 2 ** 32);
  // A try has too few draws to give one to each cell.
  const noise = filled(1009, 0).map(() => 1 + within(random, -NOISE, NOISE));
  let cells = 0;
  pattern.forEachRun((point, _, value) =>
    stepper.set(point, Math.min(1, value * noise[cells++ % noise.length])),
  );
  return judgeCreature(stepper, steps);
}

/** As Lenia's JSON, heading along x. */
export function swimmerFile(swimmer: Creature, name: string): string {
  const pattern = lift([alongX(swimmer)], name);
  const cells: CellWalk = (visit) => pattern.forEachRun((point, _, value) => visit(point, value));
  const { d } = swimmer;
  const species = writeSpecies(cells, filled(d, 0), `brane format=2 d=${d}`, ruleOf(swimmer));
  return `${JSON.stringify({ ...JSON.parse(species), name })}\n`;
}
