/** Scales and rotates a continuous pattern, by cubic interpolation between its cells. */
import { InputError } from '../engine/error.js';
import {
  clamp,
  dot,
  forEachCell,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from '../engine/shape.js';
import { withRuns, checkBox, type Pattern, scanArray } from './pattern.js';

/** Less than this is the ripple that a cubic leaves around an edge, and no part of the creature. */
const FAINTEST = 1 / 1024;

/** Values in a box, x fastest. */
interface Samples {
  readonly values: Float32Array;
  readonly shape: Shape;
}

/** The cells along one axis that a sample is drawn from, each with its weight. */
type Taps = (readonly [place: number, weight: number])[];

/** Catmull and Rom's cubic, which passes through the cells' own values. */
function cubic(distance: number): number {
  const x = Math.abs(distance);
  return x < 1 ? 1 + x * x * (1.5 * x - 2.5) : 2 + x * (x * (2.5 - 0.5 * x) - 4);
}

/** `from` counts from the middle of `side` cells. In shrinking, the cubic is `width` times as wide, so that no cell is missed. */
function tapsAt(from: number, side: number, width = 1): Taps {
  const at = from + (side - 1) / 2;
  const taps: Taps = [];
  for (let x = Math.max(0, Math.ceil(at - 2 * width)); x < Math.min(side, at + 2 * width); x++)
    taps.push([x, cubic((x - at) / width) / width]);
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
  const starts: { read: number; write: number }[] = [];
  forEachCell(
    shape.map((side, axis) => (axes.includes(axis) ? 1 : side)),
    (point) => starts.push({ read: dot(point, from), write: dot(point, to) }),
  );
  forEachCell(sides, (point) => {
    const taps = source(point.map((x, i) => x - (sides[i] - 1) / 2));
    const target = point.reduce((at, x, i) => at + x * to[axes[i]], 0);
    const add = (i: number, at: number, weight: number): void => {
      if (i < taps.length)
        for (const [x, share] of taps[i]) add(i + 1, at + x * from[axes[i]], weight * share);
      else
        for (const { read, write } of starts) result[write + target] += weight * values[read + at];
    };
    add(0, 0, 1);
  });
  return { values: result, shape: made };
}

function samplesOf(pattern: Pattern, rank = pattern.rank): Samples {
  const shape = range(rank).map((axis) => pattern.size[axis] ?? 1);
  checkBox(shape);
  const values = new Float32Array(volume(shape));
  const strides = stridesOf(pattern.size);
  pattern.forEachRun((start, length, value) => {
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
  return withRuns(pattern, { rank: shape.length, scan: scanArray(kept, shape) });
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
  if (a === b) throw new InputError('a rotation needs two different axes');
  const samples = samplesOf(pattern, Math.max(pattern.rank, a + 1, b + 1));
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
