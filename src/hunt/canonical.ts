/** One form for an object, whatever its phase, position, reflection or order of axes. */
import { filled, range } from '../engine/shape.js';
import { cellCount, cellsOf, sparseGridOf, type SparseGrid } from './sparse-grid.js';
import type { Cycle } from './identify.js';

/**
 * The least form of the phase with the fewest cells. A ship is turned so that its displacement is
 * positive and descending.
 *
 * Trying all 2^d d! orientations would not scale. So each axis is first put in place by its speed
 * and its profile, the number of cells in each layer, and only the ties are searched.
 */
export function canonicalForm({ phases, displacement }: Cycle): {
  cloud: SparseGrid;
  displacement: number[];
} {
  const fewest = phases.reduce((least, phase) => Math.min(least, cellCount(phase)), Infinity);
  const forms = phases
    .filter((phase) => cellCount(phase) === fewest)
    .map((phase) => leastForm(phase, displacement));
  return { cloud: least(forms), displacement: displacement.map(Math.abs).sort((a, b) => b - a) };
}

function leastForm(cloud: SparseGrid, displacement: readonly number[]): SparseGrid {
  const d = displacement.length;
  const axes = range(d).map((axis) => {
    const profile = filled(cloud.size[axis], 0);
    for (let i = axis; i < cloud.cells.length; i += d + 1) profile[cloud.cells[i]]++;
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
  reach(cloud, (cell) => [...axes.map(({ axis, sign }) => sign * cell[axis]), cell[d]]);
  // A Map's iterator goes on to the entries that are added while it runs.
  for (const form of orbit.values()) {
    axes.forEach(({ mayFlip, signature }, i) => {
      if (mayFlip) reach(form, (cell) => cell.with(i, -cell[i]));
      if (i > 0 && compare(signature, axes[i - 1].signature) === 0) {
        reach(form, (cell) => cell.with(i, cell[i - 1]).with(i - 1, cell[i]));
      }
    });
  }
  return least([...orbit.values()]);
}

function least(clouds: readonly SparseGrid[]): SparseGrid {
  return clouds.reduce((best, cloud) => (compare(cloud.cells, best.cells) < 0 ? cloud : best));
}

function compare(a: readonly number[], b: readonly number[]): number {
  const i = a.findIndex((value, index) => value !== b[index]);
  return i < 0 || i >= b.length ? a.length - b.length : a[i] - b[i];
}
