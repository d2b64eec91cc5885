/** Bays' first test: whether large soups of every density die down. It is evidence, and no proof. */
import { FastStepper } from '../../engine/fast/stepper.js';
import { countBits, emptyGrid, type Grid, type BitPlane } from '../../engine/grid.js';
import type { LifeRule } from '../../engine/rule.js';
import { noiseStart, seedCells } from '../../engine/seed.js';
import { type Box, filled, volume } from '../../engine/shape.js';
import { livelyDensity } from './soup.js';

export interface BaysTrial {
  readonly bounded: 'yes' | 'no' | 'untested';
  readonly evidence: string;
}

export const UNTESTED: BaysTrial = { bounded: 'untested', evidence: '' };

/** The side of the torus and the generations allowed, by rank. Soups settle more slowly in low ranks. */
const SIDES = [4096, 384, 96];
const STEPS = [20_040, 20_040, 3000];
const USUAL = { cells: 48 ** 4, steps: 1200 };
/** A torus must be this many ranges wide to show a fire, and that many to show that there is none. */
const LEAST_SIDE = 5;
const WIDE = 12;
const SEED = 42;
/** A cell is active if it differs from so many generations ago, which most oscillators' cells do not. */
const LAG = 60;
/** Shares of the cells: the most that are active in ash, and the fewest in a small torus on fire. */
const QUIET = 0.002;
const FIERCE = 0.03;
/** Up to so many times `QUIET`, a soup that has not died down gives no verdict. */
const DOUBTFUL = 2.5;
/** A soup is fading if its activity is below this share of what it was halfway. */
const FADING = 0.75;
/** Where the lively density is below this, a fire is sparse too, and those shares fall in step. */
const DENSE = 0.1;
/** A soup that is seeded in the first share of the cells, and ends in more than the second, has spread. */
const PATCH = 0.02;
const SPREAD = 0.1;

export function runTrial(rule: LifeRule, d: number): BaysTrial {
  const side = SIDES[d - 1] ?? Math.floor(USUAL.cells ** (1 / d) + 1e-9);
  const range = rule.range ?? 1;
  if (side < LEAST_SIDE * range) return { ...UNTESTED, evidence: `no large grid fits at d=${d}` };
  const steps = STEPS[d - 1] ?? USUAL.steps;
  const densities = densitiesFor(rule, d);
  const sparsity = Math.min(1, livelyDensity(rule, d) / DENSE);
  let slowest = 0;
  let doubt: string | undefined;
  // Most wild rules show it on a torus a third as wide, at a small part of the cost.
  for (const n of [Math.round(side / 3), side].filter((each) => each >= LEAST_SIDE * range)) {
    const stepper = new FastStepper({ shape: filled(d, n), edges: 'wrap', rule });
    const patch = { low: filled(d, 0), high: filled(d, Math.floor(n * PATCH ** (1 / d))) };
    const quiet = sparsity * (n === side ? QUIET : FIERCE);
    for (const dens of densities) {
      const place = `n=${n} dens=${dens}`;
      const { generation, active, alive } = burn(stepper, dens, steps, quiet);
      if (active !== undefined) {
        const seen = `${place}: ${percent(active)} of cells still active at generation ${generation}`;
        if (n < side || active > DOUBTFUL * quiet) return no(seen);
        doubt ??= seen;
      }
      if (n < side) continue;
      slowest = Math.max(slowest, generation);
      // A rule may fill all space and then freeze.
      const filling = alive > SPREAD ? burn(stepper, dens, steps, quiet, patch).alive : 0;
      if (filling > SPREAD)
        return no(`${place}: a soup in ${percent(PATCH)} of cells spread to ${percent(filling)}`);
    }
  }
  if (doubt)
    return { ...UNTESTED, evidence: `${doubt}, too few to tell a fire from slow oscillators` };
  if (side < WIDE * range)
    return { ...UNTESTED, evidence: `n=${side}: died down, but so narrow a torus puts fires out` };
  const span = `${Math.min(...densities)} to ${Math.max(...densities)}`;
  return {
    bounded: 'yes',
    evidence: `n=${side}: died down by generation ${slowest} at ${densities.length} densities from ${span}`,
  };
}

const no = (evidence: string): BaysTrial => ({ bounded: 'no', evidence });
const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;

/** From 0.9 down to where there are hardly any births, each a sixth below the last; the liveliest first. */
function densitiesFor(rule: LifeRule, d: number): number[] {
  const lively = Math.min(0.5, livelyDensity(rule, d));
  const densities: number[] = [];
  for (let dens = 0.9; dens > lively / 4; dens /= 1.2) densities.push(Number(dens.toPrecision(2)));
  const distance = (dens: number): number => Math.abs(Math.log(dens / lively));
  return densities.sort((a, b) => distance(a) - distance(b));
}

const noises = new Map<string, BitPlane>();

/** Every rule of a sweep gets the same soups, and drawing one takes as long as running it. */
function noiseFor({ shape, layout }: Grid, dens: number): BitPlane {
  const name = `${shape} ${layout.strides} ${dens}`;
  let noise = noises.get(name);
  if (!noise) {
    const grid = emptyGrid(shape, layout);
    seedCells(grid, noiseStart(SEED, dens));
    noises.set(name, (noise = grid.alive));
  }
  return noise;
}

/** Runs a soup until its activity is gone, or is below `quiet` and not rising. Otherwise it gives `active`. */
function burn(
  stepper: FastStepper,
  dens: number,
  steps: number,
  quiet: number,
  within?: Box,
): { generation: number; alive: number; active?: number } {
  const cells = volume(stepper.shape);
  const alive = (): number => stepper.population() / cells;
  stepper.clear();
  if (within) seedCells(stepper, noiseStart(SEED, dens), within);
  else stepper.alive.set(noiseFor(stepper, dens));
  const history: number[] = [];
  let before = stepper.alive.slice();
  let recent = stepper.alive.slice();
  for (let generation = 1; ; generation++) {
    stepper.step();
    // Most soups of a dull rule are over in a few steps.
    if (generation <= LAG && stepper.population() === 0) return { generation, alive: 0 };
    if (generation <= LAG && generation % 4 === 0 && stepper.world.rule.states === 2) {
      if (differences(recent, stepper.alive) === 0) return { generation, alive: alive() };
      recent = stepper.alive.slice();
    }
    if (generation % LAG !== 0) continue;
    const active = differences(before, stepper.alive) / cells;
    const calm = history.length >= 3 && active < quiet && active <= history[history.length >> 1];
    if (active === 0 || calm) return { generation, alive: alive() };
    // A soup that is plainly still dying down gets longer to do it.
    const isFading = active < FADING * history[history.length >> 1];
    if (generation >= (isFading ? 4 : 1) * steps) return { generation, alive: alive(), active };
    history.push(active);
    before = stepper.alive.slice();
  }
}

function differences(a: Int32Array, b: Int32Array): number {
  let count = 0;
  for (let i = 0; i < a.length; i++) count += countBits(a[i] ^ b[i]);
  return count;
}
