/** Runs a rule on noise and measures what it does. `docs/search.md` defines each measure. */
import { FastStepper, sumsKey } from '../../engine/fast/stepper.js';
import { type BitPlane, bitsAt, countBits, type Grid } from '../../engine/grid.js';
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

/** A run is cut off above this density. */
const EXPLOSION = 0.55;
/** Renewal looks this far back, so that periods of 1, 2, 3, 4 and 6 all count as no change. */
const RENEWAL_LAG = 12;
/** Even rules that look like noise pair cells up at distance 1. Only clumps keep it up beyond. */
const PAIR_DISTANCES = [1, 2];
const PAIRS_EVERY = 6;
/** Steppers are kept from rule to rule, up to so many cells in all. */
const MAX_KEPT = 2 ** 27;

export function trialWorld({ d, n }: SearchTrial, rule: LifeRule): LifeWorld {
  return { shape: filled(d, n), edges: 'wrap', rule };
}

/** The steppers of one round's trials, each with the starts that it has seeded. */
let kept = { round: '', grids: new Map<string, { stepper: FastStepper; starts: BitPlane[] }>() };

/** Runs each rule in trials that differ only in their seeds, until it has had `enough`. */
export function measureRules(
  rules: readonly LifeRule[],
  trials: readonly SearchTrial[],
  enough: (runs: readonly RuleMeasures[]) => boolean,
  stopsIfBlank: boolean,
): RuleMeasures[][] {
  const round = JSON.stringify(trials);
  if (kept.round !== round) kept = { round, grids: new Map() };
  const { grids } = kept;
  return rules.map((rule) => {
    const world = trialWorld(trials[0], rule);
    const key = sumsKey(world);
    if (!grids.has(key) && grids.size * volume(world.shape) > MAX_KEPT) grids.clear();
    if (grids.has(key)) grids.get(key)!.stepper.use(rule);
    else grids.set(key, { stepper: new FastStepper(world), starts: [] });
    const { stepper, starts } = grids.get(key)!;
    const runs: RuleMeasures[] = [];
    while (runs.length === 0 || (runs.length < trials.length && !enough(runs))) {
      const { seed, dens, steps } = trials[runs.length];
      stepper.clear();
      if (runs.length < starts.length) stepper.alive.set(starts[runs.length]);
      else seedCells(stepper, noiseStart(seed, dens));
      starts[runs.length] ??= stepper.alive.slice();
      runs.push(measure(stepper, steps, stopsIfBlank));
    }
    return runs;
  });
}

/** The live cells of `RENEWAL_LAG` generations before the end of a run. */
let earlier: BitPlane = new Int32Array();

/** A run that `stopsIfBlank` and does so is measured only as far as that. */
export function measure(stepper: FastStepper, steps: number, stopsIfBlank = false): RuleMeasures {
  const { shape, rule } = stepper.world;
  const cells = volume(shape);
  const half = Math.floor(steps / 2);
  const survivors = (): number => stepper.overlap(stepper.alive, stepper.previous);
  if (earlier.length !== stepper.alive.length) earlier = stepper.alive.slice();
  let now = stepper.population();
  let total = now;
  let peak = now;
  // These are kept over the second half.
  const late: number[] = [];
  const sums = { changes: 0, swings: 0, stayed: 0, blanks: 0, pairs: 0, firsts: 0 };
  // A seventh of the first round's steps would only repeat a still life. Decay may yet wake one.
  let isFrozen = false;
  for (let step = 1; step <= steps; step++) {
    if (step === Math.max(1, steps + 1 - RENEWAL_LAG)) earlier.set(stepper.alive);
    const before = now;
    if (!isFrozen) {
      stepper.step();
      now = stepper.population();
      isFrozen = rule.states === 2 && now === before && survivors() === now;
    }
    total += now;
    peak = Math.max(peak, now);
    if (now === 0 && rule.birth[0]?.[0] !== 0)
      return ended('dies', total / (steps + 1) / cells, peak / cells);
    if (now > EXPLOSION * cells) return ended('explodes', total / (step + 1) / cells, peak / cells);
    if (step <= half) continue;
    const stayed = isFrozen ? now : survivors();
    late.push(now);
    sums.changes += before + now - 2 * stayed;
    sums.swings += Math.abs(now - before);
    sums.stayed += stayed;
    if (isSliceEmpty(stepper)) sums.blanks++;
    if (stopsIfBlank && sums.blanks > 0) break;
    if ((steps - step) % PAIRS_EVERY !== 0) continue;
    for (const distance of PAIR_DISTANCES) {
      sums.pairs += pairsAt(stepper, distance);
      sums.firsts += now;
    }
  }
  const alive = Math.max(1, sum(late));
  const density = alive / late.length / cells;
  // In noise, the chance that a given other cell is alive is the density. This is the excess over
  // that, as a share of the most that it could be.
  const excess = (chance: number): number => (chance - density) / (1 - density);
  const quarter = Math.ceil(late.length / 2);
  const third = sum(late.slice(0, quarter));
  const fourth = sum(late.slice(-quarter));
  // The run is over, so its last generation but one can give way to the earlier one.
  stepper.previous.set(earlier);
  return {
    fate: 'lives',
    mean: total / (steps + 1) / cells,
    peak: peak / cells,
    density,
    turnover: sums.changes / late.length / cells,
    flicker: sums.swings / alive,
    clustering: excess(sums.pairs / Math.max(1, sums.firsts)),
    persistence: excess(sums.stayed / alive),
    renewal: 1 - survivors() / Math.max(1, now),
    drift: Math.abs(fourth - third) / Math.max(1, third, fourth),
    blank: sums.blanks / late.length,
  };
}

function ended(fate: RuleMeasures['fate'], mean: number, peak: number): RuleMeasures {
  return {
    fate,
    mean,
    peak,
    density: 0,
    turnover: 0,
    flicker: 0,
    clustering: 0,
    persistence: 0,
    renewal: 0,
    drift: 0,
    blank: 0,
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
  const { alive, shape, strides } = grid;
  const shift = distance * strides.at(-1)!;
  const rest = shape.at(-1)! * strides.at(-1)! - shift;
  /** The bits that are set both in a stretch at the start of the plane, and in one that starts at `from`. */
  const overlap = (from: number, length: number): number => {
    if (from % 32 === 0 && length % 32 === 0)
      return grid.overlap(alive.subarray(0, length / 32), alive.subarray(from / 32));
    let pairs = 0;
    for (let bit = 0; bit < length; bit += 32)
      pairs += countBits(alive[bit >> 5] & bitsAt(alive, from + bit, Math.min(32, length - bit)));
    return pairs;
  };
  return overlap(shift, rest) + overlap(rest, shift);
}
