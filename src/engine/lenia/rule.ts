/**
 * Lenia, Bert Chan's continuous Life. A cell holds a value from 0 to 1. Each kernel takes a weighted
 * mean of the cells around it and turns that into a growth from -1 to 1. A step adds the mean
 * growth, divided by T, and clips the sum.
 */
import { sum } from '../shape.js';

export interface LeniaKernel {
  /** The heights of its concentric rings, from the middle out. */
  readonly rings: readonly number[];
  /** The weighted mean at which growth is greatest, and the width of that peak. */
  readonly m: number;
  readonly s: number;
  /** Its radius, as a share of R. */
  readonly radius: number;
  /** Its weight in the mean of the growths. */
  readonly weight: number;
  /** The shape of a ring and of the peak. Lenia's JSON numbers them from 1, in this order. */
  readonly core: 'polynomial' | 'exponential' | 'step' | 'staircase';
  readonly growth: 'polynomial' | 'exponential' | 'step';
}

export interface LeniaRule {
  readonly family: 'lenia';
  /** The radius of the neighbourhood, in cells. */
  readonly R: number;
  /** The steps in a unit of time. */
  readonly T: number;
  readonly kernels: readonly LeniaKernel[];
}

export const MAX_KERNELS = 8;

/** The height of a ring, from its inner edge at 0 to its outer edge at 1. */
export const CORES: Record<LeniaKernel['core'], (u: number) => number> = {
  polynomial: (u) => (4 * u * (1 - u)) ** 4,
  exponential: (u) => Math.exp(4 - 1 / (u * (1 - u))),
  step: (u) => (u >= 1 / 4 && u <= 3 / 4 ? 1 : 0),
  staircase: (u) => (u < 1 / 4 ? 1 / 2 : u <= 3 / 4 ? 1 : 0),
};

/** The height of the peak, from 0 to 1, at so many widths `s` from `m`. */
export const GROWTHS: Record<LeniaKernel['growth'], (z: number) => number> = {
  polynomial: (z) => Math.max(0, 1 - (z * z) / 9) ** 4,
  exponential: (z) => Math.exp((-z * z) / 2),
  step: (z) => (Math.abs(z) <= 1 ? 1 : 0),
};

/** The mean growth, from -1 to 1. A kernel's *potential* is its weighted mean of the cells. */
export function growthOf({ kernels }: LeniaRule, potentials: readonly number[]): number {
  const growths = kernels.map(
    ({ m, s, growth, weight }, k) => weight * (2 * GROWTHS[growth]((potentials[k] - m) / s) - 1),
  );
  return sum(growths) / sum(kernels.map(({ weight }) => weight));
}

/** The greatest offset along an axis that any kernel weighs. */
export function reachOf({ R, kernels }: LeniaRule): number {
  return Math.ceil(R * Math.max(...kernels.map(({ radius }) => radius))) - 1;
}

/** A kernel's height at each squared distance within its radius. */
export function heightsOf({ R }: LeniaRule, { rings, radius, core }: LeniaKernel): Float64Array {
  return new Float64Array(Math.ceil((R * radius) ** 2)).map((_, squared) => {
    const place = (rings.length * Math.sqrt(squared)) / (R * radius);
    return (rings[Math.floor(place)] ?? 0) * CORES[core](place % 1);
  });
}

/** The number of cells of a d-dimensional grid at each squared distance below `limit`. */
function shellSizes(d: number, limit: number): Float64Array {
  const sizes = new Float64Array(limit);
  if (d === 0) return sizes.fill(1, 0, 1);
  shellSizes(d - 1, limit).forEach((cells, squared) => {
    for (let x = 0; cells > 0 && squared + x * x < limit; x++)
      sizes[squared + x * x] += x === 0 ? cells : 2 * cells;
  });
  return sizes;
}

/** The sum of a kernel's heights over the cells of a d-dimensional grid. */
export function totalOf(heights: Float64Array, d: number): number {
  return shellSizes(d, heights.length).reduce((total, cells, i) => total + cells * heights[i], 0);
}

/** For each kernel, the weight of a cell at each squared distance. Over all cells they add up to 1. */
export function weightsOf(rule: LeniaRule, d: number): Float64Array[] {
  return rule.kernels.map((kernel) => {
    const heights = heightsOf(rule, kernel);
    const total = totalOf(heights, d);
    return heights.map((height) => height / total);
  });
}
