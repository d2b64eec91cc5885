/**
 * Breeds swimmers. They are common in 2D and very rare in 4D, so a population is found in 2D and
 * carried up a quarter of a dimension at a time, with small changes to its rules on the way.
 */
import { stepperFor } from '../../engine/choose.js';
import { type LeniaKernel, type LeniaRule, reachOf, writeLenia } from '../../engine/lenia/rule.js';
import { clamp, filled, range } from '../../engine/shape.js';
import {
  alongX,
  type Creature,
  lengthOf,
  lift,
  type Profile,
  profileExtent,
  ruleOf,
  writeProfile,
} from '../../patterns/creatures/lift.js';
import { writeSpecies } from '../../patterns/lenia.js';
import type { CellWalk } from '../../patterns/write.js';
import { oneFrom, type Random, randomFor, within } from '../random.js';
import { axialStepper } from './axial.js';
import { type CreatureVerdict, judgeCreature, watch } from './judge.js';

interface Specimen {
  readonly rule: LeniaRule;
  readonly profile: Profile;
  readonly verdict: CreatureVerdict;
}

const R = 13;
const T = 10;
const RUNG = 0.25;
/** Most changes fail at once, so a short trial comes before the longer one. */
const TRIALS = [80, 240];
/** A rung ends after so many swimmers, or gives up after so many changes. */
const ENOUGH = 24;
const PATIENCE = 1500;

/** Specimens in one bin are alike in length, width and strength of pulse. */
function binOf({ rule, profile, verdict }: Specimen): string {
  const beat = [0.04, 0.12].filter((least) => verdict.pulse > least).length;
  const inQuarters = (cells: number): number => Math.round((4 * cells) / rule.R);
  return `l${inQuarters(lengthOf(profile))}w${inQuarters(2 * profile.width)}p${beat}`;
}

/** What the profile has become after these runs, if it swam in each. */
export function trial(
  d: number,
  rule: LeniaRule,
  profile: Profile,
  runs: readonly number[],
  scale = 1,
): Specimen | undefined {
  const stepper = axialStepper(d, rule.R, scale * lengthOf(profile));
  stepper.start(rule, profile, scale);
  let verdict: CreatureVerdict | undefined;
  let travel = 0;
  for (const steps of runs) {
    const start = stepper.centre;
    verdict = watch(stepper, rule, steps);
    travel = stepper.centre - start;
    // One that only shuttles to and fro gets nowhere.
    if (verdict.kind !== 'swims' || Math.abs(travel) < (verdict.speed * steps) / 2)
      return undefined;
  }
  // One that is fading away may leave nothing bright enough to keep.
  const last = stepper.profile(travel < 0);
  return verdict && last.width > 0 ? { rule, profile: last, verdict } : undefined;
}

function freshKernel(random: Random): LeniaKernel {
  const m = within(random, 0.1, 0.35);
  const rings = range(oneFrom(random, 1, 3)).map(() => random());
  const s = m * within(random, 0.06, 0.3);
  return tidied({ rings, m, s, radius: 1, weight: 1, core: 'polynomial', growth: 'polynomial' });
}

/** With few digits, so that the rule is short to write. */
function tidied(kernel: LeniaKernel): LeniaKernel {
  const highest = Math.max(...kernel.rings);
  return {
    ...kernel,
    rings: kernel.rings.map((height) => Number((height / highest).toFixed(2))),
    m: Number(kernel.m.toPrecision(3)),
    s: Number(kernel.s.toPrecision(3)),
  };
}

/** A few soft lumps and rings, under a rule of two or three kernels. */
function fresh(random: Random): Pick<Specimen, 'rule' | 'profile'> {
  const kernels = range(oneFrom(random, 2, 3)).map(() => freshKernel(random));
  const values = new Float32Array(2 * R * R);
  for (let lumps = oneFrom(random, 2, 5); lumps > 0; lumps--) {
    const x = within(random, 0.5, 1.5) * R;
    const r = within(random, 0, 0.6) * R;
    const size = within(random, 0.15, 0.4) * R;
    const height = within(random, 0.3, 1);
    values.forEach((value, i) => {
      const distance = Math.hypot(Math.floor(i / R) - x, (i % R) - r) / size;
      values[i] = Math.min(1, value + height * Math.max(0, 1 - (distance * distance) / 2) ** 2);
    });
  }
  return { rule: { family: 'lenia', R, T, kernels }, profile: { width: R, values } };
}

/** A creature fills less of its neighbourhood in a higher dimension, so there every m and s is `thinned`. */
function mutated(rule: LeniaRule, random: Random, thinned: number): LeniaRule {
  const strength = 0.2 * random() ** 2 + 0.02;
  const change = (): number => strength * (random() - random());
  const kernels = rule.kernels.map((kernel) =>
    tidied({
      ...kernel,
      rings: kernel.rings.map((height) => clamp(height + change(), 0.01, 2)),
      m: kernel.m * thinned * (1 + change()),
      s: kernel.s * thinned * (1 + 2 * change()),
    }),
  );
  return { ...rule, kernels };
}

/** The swimmers of dimension d that descend from one population in 2D. There may be none. */
function evolve(d: number, random: Random): Specimen[] {
  let parents: Specimen[] = [];
  for (let rung = 2; rung <= d; rung += RUNG) {
    // It holds the fastest of each bin, so that one good design cannot crowd out the others.
    const population = new Map<string, Specimen>();
    for (let tries = 0, found = 0; tries < PATIENCE && found < ENOUGH; tries++) {
      const own = [...population.values()];
      const isOwn = own.length > 0 && random() < 0.3;
      const pool = isOwn ? own : parents;
      const parent = pool.at(Math.floor(random() * pool.length));
      const { rule, profile } = parent
        ? { ...parent, rule: mutated(parent.rule, random, isOwn ? 1 : within(random, 0.78, 0.98)) }
        : fresh(random);
      const child = trial(rung, rule, profile, TRIALS);
      if (!child) continue;
      found++;
      const rival = population.get(binOf(child));
      if (!rival || child.verdict.speed > rival.verdict.speed) population.set(binOf(child), child);
    }
    parents = [...population.values()];
    if (parents.length === 0) break;
  }
  return parents;
}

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

/** One try: a line of descent from 2D, and one confirmed find from it. The same three numbers give the same. */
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
