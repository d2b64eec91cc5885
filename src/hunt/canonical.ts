/** One form for an object, whatever its phase, position, reflection or order of axes. */
import { filled, range, type Point } from '../engine/shape.js';
import { cellCount, cellsOf, sparseGridOf, type SparseGrid } from './sparse-grid.js';
import type { Cycle } from './cycle.js';

/**
 * The least form of the phase with the fewest cells. A ship is turned so that its displacement is
 * positive and descending.
 */
export function canonicalForm({ phases, displacement }: Cycle): SparseGrid {
  const fewest = phases.reduce((least, phase) => Math.min(least, cellCount(phase)), Infinity);
  const forms = phases
    .filter((phase) => cellCount(phase) === fewest)
    .map((phase) => least(orientationsOf(phase, displacement, 0)));
  return least(forms);
}

export function canonicalDisplacement({ displacement }: Cycle): number[] {
  return displacement.map(Math.abs).sort((a, b) => b - a);
}

/** More than there are in six dimensions. Above that, the search may be cut short. */
const MAX_ORIENTATIONS = 50_000;

/**
 * The same few orientations of a grid, whichever it is given in.
 *
 * Trying all 2^d d! would not scale. So each axis is first put in place by its speed and its
 * profile, the number of cells in each layer, and only the ties are searched. The first `free`
 * axes count as tied, and may be flipped.
 */
export function orientationsOf(grid: SparseGrid, displacement: Point, free: number): SparseGrid[] {
  const d = displacement.length;
  const axes = range(d).map((axis) => {
    const profile = filled(grid.size[axis], 0);
    for (let i = axis; i < grid.cells.length; i += d + 1) profile[grid.cells[i]]++;
    const lean = displacement[axis] || compare(profile.toReversed(), profile);
    const signature = [
      Math.abs(displacement[axis]),
      profile.length,
      ...(lean < 0 ? profile.toReversed() : profile),
    ];
    return { axis, sign: lean < 0 ? -1 : 1, mayFlip: lean === 0, signature };
  });
  axes.sort((a, b) => compare(b.signature, a.signature));

  const orbit = new Map<string, SparseGrid>();
  const reach = (from: SparseGrid, move: (cell: readonly number[]) => number[]): void => {
    const image = { ...sparseGridOf(cellsOf(from).map(move), d), origin: filled(d, 0) };
    const key = image.cells.join();
    if (!orbit.has(key)) orbit.set(key, image);
  };
  reach(grid, (cell) => [...axes.map(({ axis, sign }) => sign * cell[axis]), cell[d]]);
  // A Map's iterator goes on to the entries that are added while it runs.
  for (const form of orbit.values()) {
    if (orbit.size > MAX_ORIENTATIONS) break;
    axes.forEach(({ mayFlip, signature }, i) => {
      if (mayFlip || i < free) reach(form, (cell) => cell.with(i, -cell[i]));
      if (i > 0 && (i < free || compare(signature, axes[i - 1].signature) === 0)) {
        reach(form, (cell) => cell.with(i, cell[i - 1]).with(i - 1, cell[i]));
      }
    });
  }
  return [...orbit.values()];
}

function least(grids: readonly SparseGrid[]): SparseGrid {
  return grids.reduce((best, grid) => (compare(grid.cells, best.cells) < 0 ? grid : best));
}

function compare(a: readonly number[], b: readonly number[]): number {
  const i = a.findIndex((value, index) => value !== b[index]);
  return i < 0 || i >= b.length ? a.length - b.length : a[i] - b[i];
}
