/** Splits a cloud into objects. */
import type { Rule } from '../engine/rule.js';
import { range } from '../engine/shape.js';
import { cellsOf, sparseGridOf, stepSparse, type Cell, type SparseGrid } from './sparse-grid.js';

/** Cells that share their coordinate `at` on one axis and agree on all higher ones. */
interface Run {
  readonly at: number;
  readonly first: number;
  readonly runs: Run[];
}

/** Groups cells that are joined by steps of at most `reach` along every axis. */
export function clusters(cloud: SparseGrid, reach: number): SparseGrid[] {
  const d = cloud.size.length;
  const cells = cellsOf(cloud);
  const parent = range(cells.length);
  const root = (cell: number): number => {
    while (parent[cell] !== cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
  };
  // The cells are sorted, so those that agree on every higher axis form runs. Only runs that are
  // within reach along this axis can hold cells that are within reach along all.
  const link = (a: Run, b: Run, axis: number): void => {
    for (const one of a.runs) {
      for (const other of b.runs) {
        if (other.at > one.at + (a === b ? 0 : reach)) break;
        if (other.at < one.at - reach) continue;
        if (axis > 0) link(one, other, axis - 1);
        else parent[root(one.first)] = root(other.first);
      }
    }
  };
  const all: Run = { at: 0, first: 0, runs: [] };
  cells.forEach((cell, first) => {
    for (let axis = d - 1, { runs } = all; axis >= 0; axis--) {
      if (runs.at(-1)?.at !== cell[axis]) runs.push({ at: cell[axis], first, runs: [] });
      runs = runs[runs.length - 1].runs;
    }
  });
  link(all, all, d - 1);
  const groups = new Map<number, Cell[]>();
  cells.forEach((cell, i) => groups.get(root(i))?.push(cell) ?? groups.set(root(i), [cell]));
  return groups.size === 1 ? [cloud] : [...groups.values()].map((group) => sparseGridOf(group, d));
}

export function union(clouds: readonly SparseGrid[], d: number): SparseGrid {
  return sparseGridOf(clouds.flatMap(cellsOf), d);
}

/**
 * Parts that each run alone for `generations` just as they do together. It starts from the
 * touching groups, and joins those around any cell where running them apart goes wrong.
 */
export function independentParts(whole: SparseGrid, rule: Rule, generations: number): SparseGrid[] {
  let parts = clusters(whole, 1);
  while (parts.length > 1) {
    const tangled = firstTangle(whole, parts, rule, generations);
    if (!tangled) break;
    const joined = union(
      parts.filter((_, i) => tangled[i]),
      whole.size.length,
    );
    parts = [...parts.filter((_, i) => !tangled[i]), joined];
  }
  return parts;
}

/** Marks the parts that are next to the first cell to differ, if there is one. */
function firstTangle(
  whole: SparseGrid,
  parts: SparseGrid[],
  rule: Rule,
  generations: number,
): boolean[] | undefined {
  for (let generation = 0; generation < generations; generation++) {
    whole = stepSparse(whole, rule);
    const next = parts.map((part) => stepSparse(part, rule));
    const expected = new Map(cellsOf(whole).map((cell) => [cell.join(), cell]));
    const wrong =
      next.flatMap(cellsOf).find((cell) => !expected.delete(cell.join())) ??
      [...expected.values()][0];
    if (wrong) return parts.map((part) => cellsOf(part).some((cell) => touches(cell, wrong)));
    parts = next;
  }
  return undefined;
}

function touches(a: Cell, b: Cell): boolean {
  return a.slice(0, -1).every((x, axis) => Math.abs(x - b[axis]) <= 1);
}
