/** A pattern in another shape: scaled, rotated, given thickness in the axes that it lacks, or filled with noise. */
import { blame, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { checkLenia } from '../engine/lenia/rule.js';
import { draws } from '../engine/noise.js';
import { formatRule, type Rule } from '../engine/rule.js';
import type { Start } from '../engine/seed.js';
import {
  clamp,
  dot,
  filled,
  forEachCell,
  offsetsOf,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from '../engine/shape.js';
import { type Pattern, patternOf } from './pattern.js';
import { type Reading, scanArray } from './reading.js';

/** The most cells in a box that is scaled or rotated. */
const MAX_BOX_CELLS = 2 ** 26;
const MAX_SOURCE_CELLS = 2 ** 28;
/** Less than this is the ripple that a cubic leaves around an edge, and no part of the creature. */
const FAINTEST = 1 / 1024;

/** The page settles its options for every frame, so each file keeps its last scaling. */
const scalings = new WeakMap<Pattern, { key: string; sized: Pattern }>();

/**
 * The pattern as it starts a run under the rule, and the rule to run. That differs only for a
 * creature under its own, whose R grows with it.
 */
export function fitted(
  file: Pattern,
  rule: Rule,
  { span, thick, rule: given }: { span?: number; thick?: Shape; rule?: string },
  d: number,
): { pattern: Pattern; rule: Rule } {
  let own = file.rule;
  if (rule.family === 'lenia' && span && given === undefined && own && file.cells) {
    const grown = { ...rule, R: +((rule.R * span) / spanOf(file)).toFixed(2) };
    blame(`span=${span} scales R to ${grown.R}`, () => checkLenia(grown, d));
    own = { ...own, text: formatRule(grown) };
    rule = grown;
  }
  const { isContinuous, decay } = traitsOf(rule);
  const key = [span, isContinuous, decay].join();
  let last = scalings.get(file);
  if (last?.key !== key) {
    last = { key, sized: blame(file.source, () => scaled(underRule(file, rule), span)) };
    scalings.set(file, last);
  }
  const pattern = thick ? thickened(last.sized, thick, d) : last.sized;
  return { pattern: own === file.rule ? pattern : { ...pattern, rule: own }, rule };
}

const spanOf = ({ span, size }: Pattern): number => span ?? Math.max(...size);

/** A pattern of other cells. It keeps the text that it was read from, which gives them again under the same options. */
function withRuns(pattern: Pattern, change: Partial<Reading> & Pick<Reading, 'scan'>): Pattern {
  const { rank, rule, isDigits, isContinuous, name, credit, isMaterial, source } = pattern;
  const kept = { rank, rule, isDigits, isContinuous, name, credit, isMaterial };
  return patternOf({ ...kept, bare: pattern.toText, ...change }, source);
}

export function checkBox(shape: Shape): void {
  if (volume(shape) <= MAX_BOX_CELLS) return;
  throw new InputError(
    `it makes a box of ${shape.join('x')}, past the limit of ${MAX_BOX_CELLS} cells; lower span=`,
  );
}

/** Levels of grey are values under a continuous rule. Under one of two states, any value or level above 0 is alive. */
export function underRule(pattern: Pattern, rule: Rule): Pattern {
  const { isContinuous, decay } = traitsOf(rule);
  const isGrey = pattern.isLevels && decay === 0;
  if (!isGrey && (isContinuous || !pattern.isContinuous)) return pattern;
  return {
    ...pattern,
    isContinuous,
    isLevels: false,
    highestState: { state: 1, line: 0 },
    forEachRun: (visit) =>
      pattern.forEachRun((start, length, level) =>
        visit(start, length, isContinuous ? Math.fround(level / 255) : 1, 0),
      ),
  };
}

/** With `span` cells along its longest side. A cell takes the lowest state that, with those below it, covers half of it. */
function scaled(pattern: Pattern, span = spanOf(pattern)): Pattern {
  const { size, cells, atSpan, source } = pattern;
  const longest = spanOf(pattern);
  if (longest === span || cells === 0) return pattern;
  if (atSpan) return patternOf(atSpan(span), source);
  if (pattern.isContinuous) return zoomed(pattern, span / longest);
  const shape = size.map((side) => Math.max(1, Math.round((side * span) / longest)));
  checkBox(shape);
  if (cells > MAX_SOURCE_CELLS)
    throw new InputError(
      `span= scales up to ${MAX_SOURCE_CELLS} cells, and it has ${cells}; use a part of it`,
    );
  const states = new Uint8Array(volume(shape));
  const cover = new Float32Array(states.length);
  const strides = stridesOf(shape);
  const present = new Set([1]);
  if (pattern.highestState.state > 1) pattern.forEachRun((_, __, state) => present.add(state));
  for (const wanted of [...present].sort((a, b) => a - b)) {
    pattern.forEachRun((start, length, state) => {
      const spread = (axis: number, at: number, share: number): void => {
        if (axis < 0) return void ((cover[at] += share) > 0.499 && (states[at] ||= state));
        const from = (start[axis] * shape[axis]) / size[axis];
        const to = ((start[axis] + (axis === 0 ? length : 1)) * shape[axis]) / size[axis];
        for (let x = Math.floor(from); x < to; x++)
          spread(
            axis - 1,
            at + x * strides[axis],
            share * (Math.min(to, x + 1) - Math.max(from, x)),
          );
      };
      if (state === wanted) spread(shape.length - 1, 0, 1);
    });
  }
  if (!states.some(Boolean))
    throw new InputError(
      `span=${span} leaves no cell half covered; raise it, or thicken the lines`,
    );
  return withRuns(pattern, { scan: scanArray(states, shape) });
}

/** In `d` dimensions. The last of the `sides` serves for any further axes. */
function thickened(pattern: Pattern, sides: Shape, d: number): Pattern {
  const { rank, size, cells, highestState } = pattern;
  if (sides.length > d - rank)
    throw new InputError(
      `thick=${sides.join(',')} is for the axes that a ${rank}D pattern lacks, and d=${d} has ${Math.max(0, d - rank)}; raise d`,
    );
  const added = range(d - rank).map((i) => sides[Math.min(i, sides.length - 1)]);
  return withRuns(pattern, {
    rank: d,
    measures: {
      corner: filled(d, 0),
      size: [...size, ...added],
      cells: cells * volume(added),
      highestState,
    },
    scan: (visit) =>
      pattern.forEachRun((start, length, state) =>
        forEachCell(added, (layer) => visit([...start, ...layer], length, state, 0)),
      ),
  });
}

/** Its cells become the place where noise is seeded. It keeps its box, so that it lies where the whole would. */
export function withNoise(pattern: Pattern, { seed, dens }: Pick<Start, 'seed' | 'dens'>): Pattern {
  const { size, cells } = pattern;
  const strides = stridesOf(size);
  return withRuns(pattern, {
    measures: { corner: size.map(() => 0), size, cells, highestState: { state: 1, line: 0 } },
    scan: (visit) =>
      pattern.forEachRun((start, length) => {
        const first = dot(start, strides) % 2 ** 52;
        for (let i = 0, point = [...start]; i < length; i++, point[0]++)
          if (draws(seed, first + i, 1, 1)[0] < dens) visit(point, 1, 1, 0);
      }),
  });
}

/** A continuous pattern's values in a box, x fastest. It is scaled and rotated by interpolation between them. */
interface Samples {
  readonly values: Float32Array;
  readonly shape: Shape;
}

/** The cells along one axis that a sample is drawn from, each with its weight. */
type Taps = (readonly [place: number, weight: number])[];

/** The weight that Catmull and Rom's cubic gives to a sample so far away. It passes through the samples' own values. */
export function cubicWeight(offset: number): number {
  const t = Math.abs(offset);
  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : t < 2 ? 0.5 * (1 - t) * (2 - t) * (2 - t) : 0;
}

/** `from` counts from the middle of `side` cells. In shrinking, the cubic is `width` times as wide, so that no cell is missed. */
function tapsAt(from: number, side: number, width = 1): Taps {
  const at = from + (side - 1) / 2;
  const taps: Taps = [];
  for (let x = Math.max(0, Math.ceil(at - 2 * width)); x < Math.min(side, at + 2 * width); x++)
    taps.push([x, cubicWeight((x - at) / width) / width]);
  return taps;
}

/** Gives these axes new sides. `source` has the taps along each for a point, which counts from the middle. */
function resampled(
  { values, shape }: Samples,
  axes: readonly number[],
  sides: Shape,
  source: (point: Point) => Taps[],
): Samples {
  const made = shape.map((side, axis) => sides[axes.indexOf(axis)] ?? side);
  checkBox(made);
  const result = new Float32Array(volume(made));
  const [from, to] = [shape, made].map(stridesOf);
  // The same taps serve at every place along the other axes.
  const others = shape.map((side, axis) => (axes.includes(axis) ? 1 : side));
  const [reads, writes] = [from, to].map((strides) => offsetsOf(others, strides));
  forEachCell(sides, (point) => {
    const taps = source(point.map((x, i) => x - (sides[i] - 1) / 2));
    const target = point.reduce((at, x, i) => at + x * to[axes[i]], 0);
    const add = (i: number, at: number, weight: number): void => {
      if (i < taps.length)
        for (const [x, share] of taps[i]) add(i + 1, at + x * from[axes[i]], weight * share);
      else
        for (let j = 0; j < reads.length; j++)
          result[writes[j] + target] += weight * values[reads[j] + at];
    };
    add(0, 0, 1);
  });
  return { values: result, shape: made };
}

function samplesOf({ size: shape, forEachRun }: Pattern): Samples {
  checkBox(shape);
  const values = new Float32Array(volume(shape));
  const strides = stridesOf(shape);
  forEachRun((start, length, value) => {
    const first = dot(start, strides);
    values.fill(value, first, first + length);
  });
  return { values, shape };
}

const massOf = (values: Float32Array): number => values.reduce((mass, value) => mass + value, 0);

/** Cutting off the ripples below 0 adds a percent or two of mass, which may kill a creature, so the mass is put back. */
function withSamples(pattern: Pattern, { values, shape }: Samples, mass: number): Pattern {
  const cut = values.map((value) => (value < FAINTEST ? 0 : value));
  const scale = mass / massOf(cut) || 0;
  const kept = cut.map((value) => clamp(value * scale, 0, 1));
  return withRuns(pattern, { scan: scanArray(kept, shape) });
}

/** Every length becomes `factor` times as long. Its rule is left as it was. */
export function zoomed(pattern: Pattern, factor: number): Pattern {
  checkBox(pattern.size.map((side) => Math.ceil(side * factor)));
  const zoomAlong = (samples: Samples, side: number, axis: number): Samples =>
    resampled(samples, [axis], [Math.ceil(side * factor)], ([x]) => [
      tapsAt(x / factor, side, Math.max(1, 1 / factor)),
    ]);
  const samples = samplesOf(pattern);
  const mass = massOf(samples.values) * factor ** pattern.rank;
  return withSamples(pattern, pattern.size.reduce(zoomAlong, samples), mass);
}

/** Rotates it about its middle, in the plane of two axes. 90 degrees take the first axis to the second. */
export function rotated(pattern: Pattern, a: number, b: number, degrees: number): Pattern {
  const samples = samplesOf(pattern);
  // Rounding makes a quarter turn exact.
  const [cos, sin] = [Math.cos, Math.sin].map((f) => +f((degrees * Math.PI) / 180).toFixed(12));
  const [width, height] = [a, b].map((axis) => samples.shape[axis]);
  const sides = [
    Math.ceil(Math.abs(width * cos) + Math.abs(height * sin)),
    Math.ceil(Math.abs(width * sin) + Math.abs(height * cos)),
  ];
  return withSamples(
    pattern,
    resampled(samples, [a, b], sides, ([x, y]) => [
      tapsAt(x * cos + y * sin, width),
      tapsAt(y * cos - x * sin, height),
    ]),
    massOf(samples.values),
  );
}
