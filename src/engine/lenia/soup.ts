/**
 * Noise for a continuous rule. A kernel weighs so many cells that it would see white noise as flat, so
 * this is smooth: random heights on a coarse lattice, blended between its points.
 */
import { draws } from '../noise.js';
import { type Point, range, type Shape, stridesOf } from '../shape.js';

/** Gives the values along the row through a point. They wrap round, and their mean is 1. */
export function lumpsOn(
  shape: Shape,
  spacing: number,
  seed: number,
): (row: Point) => (x: number) => number {
  const lattice = shape.map((side) => Math.max(2, Math.round(side / spacing)));
  const strides = stridesOf(lattice);
  /** The lattice points on either side of a coordinate, and the share of the second. */
  const around = (x: number, axis: number): number[] => {
    const place = (x * lattice[axis]) / shape[axis];
    const first = Math.floor(place);
    const part = place % 1;
    return [first, (first + 1) % lattice[axis], part * part * (3 - 2 * part)];
  };
  const alongX = range(shape[0]).map((x) => around(x, 0));
  const known = new Map<number, number[]>();
  const heightsAt = (start: number): number[] => {
    // Most heights are low and a few are high, which gives growth places to start.
    if (!known.has(start))
      known.set(
        start,
        range(lattice[0]).map((i) => 8 * draws(seed, start + i, 0, 1)[0] ** 7),
      );
    return known.get(start)!;
  };
  const blended = (row: Point, axis: number, start: number): number[] => {
    if (axis === 0) return heightsAt(start);
    const [first, second, share] = around(row[axis], axis);
    const [a, b] = [first, second].map((i) => blended(row, axis - 1, start + i * strides[axis]));
    return a.map((height, i) => height + (b[i] - height) * share);
  };
  return (row) => {
    const heights = blended(row, shape.length - 1, 0);
    return (x) => {
      const [first, second, share] = alongX[x];
      return heights[first] + (heights[second] - heights[first]) * share;
    };
  };
}
