/** Runs a rule on noise and measures what it does. `docs/search.md` defines each measure. */
import { bitLength, intervalEnds } from '../../engine/fast/logic.js';
import { FastStepper } from '../../engine/fast/stepper.js';
import type { Grid, BitPlane } from '../../engine/grid.js';
import type { LifeRule, LifeWorld } from '../../engine/rule.js';
import { noiseStart, seedCells } from '../../engine/seed.js';
import { filled, sum, volume } from '../../engine/shape.js';

export interface SearchTrial {
  readonly d: number;
  readonly n: number;
  readonly dens: number;
  readonly seed: number;
  readonly steps: number;
}

export interface RuleMeasures {
  readonly fate: 'lives' | 'dies' | 'explodes';
  /** Densities over every state. */
  readonly mean: number;
  readonly peak: number;
  /** The rest are taken over the second half of the run, and are 0 unless the rule lives. */
  readonly density: number;
  readonly turnover: number;
  readonly flicker: number;
  readonly clustering: number;
  readonly persistence: number;
  readonly renewal: number;
  readonly drift: number;
  /** The share of generations in which the default slice is empty. */
  readonly blank: number;
}

const NOTHING = {
  density: 0,
  turnover: 0,
  flicker: 0,
  clustering: 0,
  persistence: 0,
  renewal: 0,
  drift: 0,
  blank: 0,
};

/** A run is cut off above this density. */
const EXPLOSION = 0.55;
/** Renewal looks this far back, so that periods of 1, 2, 3, 4 and 6 all count as no change. */
const RENEWAL_LAG = 12;
/** Even rules that look like noise pair cells up at distance 1. Only clumps keep it up beyond. */
const PAIR_DISTANCES = [1, 2];
const PAIRS_EVERY = 6;
/** Below this many cell updates, compiling a kernel for the rule takes longer than it saves. */
const WORTH_COMPILING = 5e7;

export function trialWorld({ d, n }: SearchTrial, rule: LifeRule): LifeWorld {
  return { shape: filled(d, n), edges: 'wrap', rule };
}

/** The starts of one round's trials, and the steppers that read their rule from a table, kept from call to call. */
let kept: { id: string; starts: BitPlane[]; steppers: Map<string, FastStepper> } | undefined;

/** Runs a rule in trials that differ only in their seeds, and so share a kernel, until it has had `enough`. */
export function measureRule(
  rule: LifeRule,
  trials: readonly SearchTrial[],
  enough: (runs: readonly RuleMeasures[]) => boolean,
): RuleMeasures[] {
  const id = trials.map(Object.values).join();
  if (kept?.id !== id) kept = { id, starts: [], steppers: new Map() };
  // A wide rule lays its grid out in a way of its own.
  const starts = rule.range ? [] : kept.starts;
  const stepper = stepperFor(trials[0], rule, kept.steppers);
  const runs: RuleMeasures[] = [];
  for (const [i, { seed, dens, steps }] of trials.entries()) {
    stepper.clear();
    if (starts[i]) stepper.alive.set(starts[i]);
    else seedCells(stepper, noiseStart(seed, dens));
    starts[i] ??= stepper.alive.slice();
    runs.push(measure(stepper, steps));
    if (enough(runs)) break;
  }
  return runs;
}

function stepperFor(
  trial: SearchTrial,
  rule: LifeRule,
  steppers: Map<string, FastStepper>,
): FastStepper {
  const world = trialWorld(trial, rule);
  const ends = intervalEnds(rule);
  if (!ends || volume(world.shape) * trial.steps > WORTH_COMPILING) return new FastStepper(world);
  // One kernel serves many rules. A cap of three quarters of a power of two needs fewer gates than one just below it.
  const most = Math.max(15, ...ends.flat());
  const power = 2 ** bitLength(most);
  const tableCap = most <= 0.75 * power ? 0.75 * power : power - 1;
  const kind = `${tableCap} ${rule.states} ${rule.neighbourhood}`;
  const stepper = steppers.get(kind) ?? new FastStepper(world, { tableCap });
  steppers.set(kind, stepper);
  stepper.retable(rule);
  return stepper;
}

export function measure(stepper: FastStepper, steps: number): RuleMeasures {
  const cells = volume(stepper.world.shape);
  const half = Math.floor(steps / 2);
  const populations = [stepper.population()];
  const overall = (states: number): { mean: number; peak: number } => ({
    mean: sum(populations) / states / cells,
    peak: populations.reduce((a, b) => Math.max(a, b)) / cells,
  });
  let changes = 0;
  let swings = 0;
  let survivors = 0;
  let pairs = 0;
  let firsts = 0;
  let blanks = 0;
  let earlier = steps <= RENEWAL_LAG ? stepper.alive.slice() : stepper.alive;
  // A seventh of the first round's steps would only repeat a still life. Decay may yet wake one.
  const canFreeze = stepper.world.rule.states === 2;
  let frozen = false;
  for (let step = 1; step <= steps; step++) {
    if (!frozen) stepper.step();
    const before = populations[step - 1];
    const now: number = frozen ? before : stepper.population();
    frozen ||= canFreeze && now === before && stepper.survivors() === now;
    populations.push(now);
    const dead = now === 0 && stepper.world.rule.birth[0]?.[0] !== 0;
    if (dead || now > EXPLOSION * cells) {
      const fate = dead ? 'dies' : 'explodes';
      return { fate, ...overall(dead ? steps + 1 : step + 1), ...NOTHING };
    }
    if (step === steps - RENEWAL_LAG) earlier = stepper.alive.slice();
    if (step <= half) continue;
    const stayed = frozen ? now : stepper.survivors();
    changes += before + now - 2 * stayed;
    swings += Math.abs(now - before);
    survivors += stayed;
    if (isSliceEmpty(stepper)) blanks++;
    if ((steps - step) % PAIRS_EVERY !== 0) continue;
    for (const distance of PAIR_DISTANCES) {
      pairs += pairsAt(stepper, distance);
      firsts += now;
    }
  }
  const late = populations.slice(half + 1);
  const alive = Math.max(1, sum(late));
  const density = alive / late.length / cells;
  // In noise, the chance that a given other cell is alive is the density. This is the excess over
  // that, as a share of the most that it could be.
  const excess = (chance: number): number => (chance - density) / (1 - density);
  const quarter = Math.ceil(late.length / 2);
  const third = sum(late.slice(0, quarter));
  const fourth = sum(late.slice(-quarter));
  return {
    fate: 'lives',
    ...overall(steps + 1),
    density,
    turnover: changes / late.length / cells,
    flicker: swings / alive,
    clustering: excess(pairs / Math.max(1, firsts)),
    persistence: excess(survivors / alive),
    renewal: renewalSince(stepper, earlier),
    drift: Math.abs(fourth - third) / Math.max(1, third, fourth),
    blank: blanks / late.length,
  };
}

/** The default slice, three axes at 0 on all the others, is where the plane starts. */
function isSliceEmpty({ alive, strides }: Grid): boolean {
  const bits = strides[3] ?? 32 * alive.length;
  const whole = Math.floor(bits / 32);
  for (let word = 0; word < whole; word++) if (alive[word] !== 0) return false;
  return bits % 32 === 0 || alive[whole] << (32 - (bits % 32)) === 0;
}

/** Live cells that have another live cell `distance` further along the last axis. */
function pairsAt(grid: FastStepper, distance: number): number {
  const last = grid.shape.length - 1;
  if (grid.compiled.map.sheetAxes > last) {
    let pairs = 0;
    grid.forEach((point, state) => {
      if (
        state === 1 &&
        grid.get(point.with(last, (point[last] + distance) % grid.shape[last])) === 1
      )
        pairs++;
    });
    return pairs;
  }
  const { alive } = grid;
  const shift = (distance * grid.strides[last]) / 32;
  return (
    grid.overlap(alive.subarray(0, -shift), alive.subarray(shift)) +
    grid.overlap(alive.subarray(-shift), alive)
  );
}

/** The share of the live cells that were not alive in `earlier`. It ends the run: it overwrites `previous`. */
function renewalSince(stepper: FastStepper, earlier: BitPlane): number {
  stepper.previous.set(earlier);
  return 1 - stepper.survivors() / Math.max(1, stepper.population());
}
