/**
 * Lenia, Bert Chan's continuous Life. A cell holds a value from 0 to 1. Each kernel takes a weighted
 * mean of the cells around it and turns that into a growth from -1 to 1. A step adds the mean
 * growth, divided by T, and clips the sum.
 */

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
