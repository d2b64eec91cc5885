import { range } from '../../engine/shape.js';

/** One of a voxel's six sides. It looks along `axis`, in the way that `way` gives: 1 or -1. */
export interface Side {
  readonly axis: number;
  readonly way: number;
  /** For each axis, whether each of its four corners is at the voxel's high end (1) or its low (0). */
  readonly corners: readonly number[][];
  /** The axis and the way in which each edge lies from its middle. Edge 0 runs from corner 0 to corner 1. */
  readonly edges: readonly (readonly [number, number])[];
}

/** Side `2 * axis` looks down that axis, and the next one up it. */
export const SIDES: readonly Side[] = range(6).map((i) => {
  const axis = i >> 1;
  const [across, along] = range(3).filter((other) => other !== axis);
  const corners = range(3)
    .map(() => new Array<number>(4).fill(i & 1))
    .with(across, [0, 1, 1, 0])
    .with(along, [0, 0, 1, 1]);
  const edges = [along, across, along, across].map(
    (each, edge) => [each, edge % 3 ? 1 : -1] as const,
  );
  return { axis, way: i & 1 ? 1 : -1, corners, edges };
});
