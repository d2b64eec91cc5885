/** A pattern in unbounded space, as a list of the cells that are not dead. */
import type { Soup } from '../../engine/box/stepper.js';
import { bitAt } from '../../engine/grid.js';
import { type Box, filled, forEachCell, type Point, range, volume } from '../../engine/shape.js';
import type { Pattern } from '../../patterns/pattern.js';
import type { Cells } from '../../patterns/write.js';

export interface SparseGrid {
  /** For each cell, its d coordinates from `origin` and then its state. Sorted, x fastest. */
  readonly cells: readonly number[];
  /** The corner and the sides of the box around the cells. */
  readonly origin: Point;
  readonly size: Point;
}

/** A cell's coordinates, and then its state. */
export type Cell = readonly number[];

export function cellCount({ cells, size }: SparseGrid): number {
  return cells.length / (size.length + 1);
}

/** The cells in state 1. */
export function populationOf({ cells, size }: SparseGrid): number {
  let alive = 0;
  for (let i = size.length; i < cells.length; i += size.length + 1) if (cells[i] === 1) alive++;
  return alive;
}

export function cellsOf(grid: SparseGrid): Cell[] {
  const width = grid.size.length + 1;
  const cells: Cell[] = [];
  for (let start = 0; start < grid.cells.length; start += width) {
    const cell = grid.cells.slice(start, start + width);
    for (let axis = 0; axis < width - 1; axis++) cell[axis] += grid.origin[axis];
    cells.push(cell);
  }
  return cells;
}

/** A pattern's cells in d dimensions, counted from its corner. */
export function cellsIn(pattern: Pattern, d: number): Cell[] {
  const cells: Cell[] = [];
  pattern.forEachRun((start, length, state) => {
    const rest = range(d - 1).map((axis) => start[axis + 1] ?? 0);
    for (let i = 0; i < length; i++) cells.push([start[0] + i, ...rest, state]);
  });
  return cells;
}

export function visitorOf(grid: SparseGrid): Cells {
  const d = grid.size.length;
  return (visit) => cellsOf(grid).forEach((cell) => visit(cell.slice(0, d), cell[d]));
}

/** Makes a grid of cells in any order. A cell given twice counts once. */
export function sparseGridOf(cells: readonly Cell[], d: number): SparseGrid {
  const flat: number[] = [];
  for (const cell of cells) for (let i = 0; i <= d; i++) flat.push(cell[i]);
  return sorted(boxed(flat, filled(d, 0)));
}

/** Room to sort a small grid in, which costs more to make than to sort. */
const scratch = new Float64Array(1024);

/** Puts a grid's cells in order, and keeps the first of any that are in one place. */
export function sorted(grid: SparseGrid): SparseGrid {
  const { cells, origin, size } = grid;
  const d = size.length;
  const count = cellCount(grid);
  const compare = (a: number, b: number): number => {
    let axis = d - 1;
    while (axis > 0 && cells[a * (d + 1) + axis] === cells[b * (d + 1) + axis]) axis--;
    return cells[a * (d + 1) + axis] - cells[b * (d + 1) + axis];
  };
  let order: Float64Array | number[];
  if (volume(size) * count > Number.MAX_SAFE_INTEGER) order = range(count).sort(compare);
  else {
    // Where it can be, each cell is sorted as one number: its place, and then its index.
    order = count > scratch.length ? new Float64Array(count) : scratch.subarray(0, count);
    for (let cell = 0; cell < count; cell++) {
      let place = 0;
      for (let axis = d - 1; axis >= 0; axis--)
        place = place * size[axis] + cells[cell * (d + 1) + axis];
      order[cell] = place * count + cell;
    }
    order.sort();
  }
  const result: number[] = [];
  for (let i = 0, last = -1; i < count; i++) {
    const cell = (order[i] - Math.floor(order[i] / count) * count) | 0;
    if (last >= 0 && compare(cell, last) === 0) continue;
    // An array that has once held a float is several times slower to use as indices.
    for (let j = 0; j <= d; j++) result.push(cells[cell * (d + 1) + j] | 0);
    last = cell;
  }
  return { cells: result, origin, size };
}

/** Moves the origin to the corner of the cells, in place. */
export function boxed(cells: number[], base: Point): SparseGrid {
  const width = base.length + 1;
  const size = filled(base.length, 0);
  const origin = [...base];
  for (let axis = 0; axis < base.length && cells.length > 0; axis++) {
    let low = cells[axis];
    let high = low;
    for (let i = axis; i < cells.length; i += width) {
      low = Math.min(low, cells[i]);
      high = Math.max(high, cells[i]);
    }
    for (let i = axis; i < cells.length; i += width) cells[i] -= low;
    size[axis] = high - low + 1;
    origin[axis] += low;
  }
  return { cells, origin, size };
}

export function boxOf({ origin, size }: SparseGrid): Box {
  return { low: origin, high: origin.map((x, axis) => x + size[axis]) };
}

export function sameShape(a: SparseGrid, b: SparseGrid): boolean {
  if (a.cells.length !== b.cells.length) return false;
  for (let i = 0; i < a.cells.length; i++) if (a.cells[i] !== b.cells[i]) return false;
  return true;
}

export function union(grids: readonly SparseGrid[], d = grids[0].size.length): SparseGrid {
  if (grids.length === 1) return grids[0];
  const flat: number[] = [];
  for (const { cells, origin } of grids)
    for (let i = 0; i < cells.length; i += d + 1) {
      for (let axis = 0; axis < d; axis++) flat.push(cells[i + axis] + origin[axis]);
      flat.push(cells[i + d]);
    }
  return sorted(boxed(flat, filled(d, 0)));
}

/** What is left of a grid without a part of it, or nothing if it lacks some cell of that. */
export function without(whole: SparseGrid, part: SparseGrid): SparseGrid | undefined {
  const width = whole.size.length + 1;
  const shift = [...part.origin.map((x, axis) => x - whole.origin[axis]), 0];
  const rest: number[] = [];
  let next = 0;
  // Both are sorted in the same way.
  for (let i = 0; i < whole.cells.length; i += width) {
    if (shift.every((by, j) => whole.cells[i + j] === part.cells[next + j] + by)) next += width;
    else rest.push(...whole.cells.slice(i, i + width));
  }
  return next === part.cells.length ? boxed(rest, whole.origin) : undefined;
}

/** Deals the cells out by a label for each. The parts come in the order of their first cells. */
export function partition(grid: SparseGrid, labelOf: (cell: number) => number): SparseGrid[] {
  const { cells } = grid;
  const width = grid.size.length + 1;
  const parts = new Map<number, number[]>();
  for (let cell = 0, i = 0; i < cells.length; cell++) {
    const label = labelOf(cell);
    let part = parts.get(label);
    if (!part) parts.set(label, (part = []));
    for (const end = i + width; i < end; i++) part.push(cells[i]);
  }
  return parts.size === 1 ? [grid] : Array.from(parts.values(), (part) => boxed(part, grid.origin));
}

export function gridOfSoup({ sides, sources, noise }: Soup): SparseGrid {
  const cells: number[] = [];
  let i = 0;
  forEachCell(sides, (point) => {
    if (bitAt(noise, sources[i++])) cells.push(...point, 1);
  });
  return boxed(cells, filled(sides.length, 0));
}
