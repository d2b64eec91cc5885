/** Watches a continuous pattern, and says what becomes of it. */
import { OutOfSpace } from '../../engine/error.js';
import type { LeniaRule } from '../../engine/lenia/rule.js';
import { range, sum } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';

export interface Sample {
  readonly mass: number;
  /** The centre of mass, which does not jump at the seam of a torus, and perhaps the spread about it. */
  readonly centre: readonly number[];
  /** A wave's share of the values. It changes when a pattern spins in place, though the mass does not. */
  readonly ripple: number;
  /** Whether it has outgrown the space that it is followed in. */
  readonly isCramped?: boolean;
}

export interface Subject {
  readonly d: number;
  step(generations: number): void;
  sample(): Sample;
}

/** The measures are those of the second half of the run, or of the last generation if it died or exploded. */
export interface CreatureVerdict {
  readonly kind: 'dies' | 'explodes' | 'rests' | 'pulses' | 'swims';
  readonly mass: number;
  /** Cells a step, along its path. */
  readonly speed: number;
  /** The steps in a beat, if it has a regular one. */
  readonly period: number | null;
  /** The range of its mass, as a share of the mean. */
  readonly pulse: number;
  /** The steps for which it was watched. */
  readonly generation: number;
}

/** The grid alone makes a swimmer's mass flicker by up to about this share. */
const FLICKER = 0.01;
/** It has exploded once it has so many times its first mass, and more than any one creature has. */
const BURST = 4;
/** It is still spreading if the last quarter of the run has so many times the mass of the third, and so on back. */
const SPREAD = 1.15;

const mean = (values: readonly number[]): number => sum(values) / values.length;
const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));
const swing = (values: readonly number[]): number =>
  values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
const between = (a: Sample, b: Sample): number =>
  Math.hypot(...a.centre.map((x, axis) => x - b.centre[axis]));

export function watch(subject: Subject, { R, T }: LeniaRule, steps: number): CreatureVerdict {
  const stride = Math.ceil(T / 5);
  const samples = [subject.sample()];
  const most = Math.max(BURST * samples[0].mass, (2 * R) ** subject.d / 2);
  for (let generation = 0; ; generation += stride) {
    const { mass, isCramped } = samples[samples.length - 1];
    const ending = { mass: rounded(mass, 2), speed: 0, period: null, pulse: 0, generation };
    if (mass === 0) return { kind: 'dies', ...ending };
    if (mass > most || isCramped) return { kind: 'explodes', ...ending };
    if (generation >= Math.max(steps, 8 * stride)) break;
    subject.step(stride);
    samples.push(subject.sample());
  }
  const late = samples.slice(samples.length >> 1);
  const allMasses = samples.map(({ mass }) => mass);
  const masses = allMasses.slice(-late.length);
  const pulse = swing(masses) / mean(masses);
  const ripples = late.map(({ ripple }) => ripple);
  const quarter = samples.length >> 2;
  const quarters = range(4).map((i) => mean(allMasses.slice(i * quarter, (i + 1) * quarter)));
  const spreads = range(3).every((i) => quarters[i + 1] > SPREAD * quarters[i]);
  const swims = late.some((sample) => between(sample, late[0]) > R / 4);
  const beats = pulse > FLICKER ? masses : !swims && swing(ripples) > FLICKER ? ripples : undefined;
  const period = beats && periodOf(beats);
  return {
    kind: spreads ? 'explodes' : swims ? 'swims' : beats ? 'pulses' : 'rests',
    mass: rounded(mean(masses), 2),
    speed: swims ? rounded(pathOf(late) / (stride * (late.length - 1)), 3) : 0,
    period: period ? rounded(stride * period, 1) : null,
    pulse: rounded(pulse, 3),
    generation: stride * (samples.length - 1),
  };
}

/** The distance covered. The jerks of a straight swimmer do not count, and the bends of a circling one do. */
function pathOf(samples: readonly Sample[]): number {
  const leg = 4;
  const legs = samples.slice(leg).map((sample, i) => between(sample, samples[i]));
  const winding = (mean(legs) / leg) * (samples.length - 1);
  const straight = between(samples[0], samples[samples.length - 1]);
  return straight > 0.7 * winding ? straight : winding;
}

/** The first lag at which the series is much like itself, after one at which it is unlike. */
function periodOf(series: readonly number[]): number | undefined {
  const middle = mean(series);
  const likeness = (lag: number): number => {
    let total = 0;
    for (let i = lag; i < series.length; i++)
      total += (series[i] - middle) * (series[i - lag] - middle);
    return total / (series.length - lag);
  };
  const scores = [likeness(0), likeness(1)];
  for (let lag = 1, hasParted = false; lag < Math.min(series.length / 2, 1000); lag++) {
    scores.push(likeness(lag + 1));
    const [before, here, after] = scores.slice(-3);
    hasParted ||= here < 0;
    if (hasParted && here > 0.6 * scores[0] && here >= after)
      return lag + (after - before) / (2 * (2 * here - before - after));
  }
  return undefined;
}

/** Steps the cells, which must be under a continuous rule, for 60 units of time unless told otherwise. */
export function judgeCreature(stepper: Stepper, steps?: number): CreatureVerdict {
  const { shape, edges } = stepper.world;
  const rule = stepper.world.rule as LeniaRule;
  const d = shape.length;
  let centre: number[] | undefined;
  let isCramped = false;
  const sample = (): Sample => {
    const moments = shape.map(() => 0);
    let mass = 0;
    let squares = 0;
    let ripple = 0;
    stepper.forEach((point, value) => {
      centre ??= [...point];
      let phase = 0;
      for (let axis = 0; axis < d; axis++) {
        let offset = point[axis] - centre[axis];
        if (edges === 'wrap') offset -= shape[axis] * Math.round(offset / shape[axis]);
        moments[axis] += value * offset;
        squares += value * offset * offset;
        phase += point[axis] / (axis + 1);
      }
      mass += value;
      ripple += value * Math.cos((5 * phase) / rule.R);
    });
    if (mass > 0) centre = centre?.map((x, axis) => x + moments[axis] / mass);
    // Two swimmers that part have a centre that stays put, so their spread counts as one more axis.
    const spread = Math.sqrt(Math.abs(squares / mass - (Math.hypot(...moments) / mass) ** 2));
    return { mass, centre: [...(centre ?? []), spread], ripple: ripple / mass, isCramped };
  };
  const step = (generations: number): void => {
    try {
      stepper.step(generations);
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      isCramped = true;
    }
  };
  return watch({ d, step, sample }, rule, steps ?? 60 * rule.T);
}
