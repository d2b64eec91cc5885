/**
 * A loose set of cells in unbounded space. It is plain data, which saved files hold and threads
 * pass. The cells count from an origin, so that a far pattern's numbers are as small as a near one's.
 */
import { type Box, filled, type Point, range, volume } from '../shape.js';

export interface CellList {
  /** For each cell that is not dead, its d offsets from `origin` and then its state. Sorted, x fastest. */
  readonly cells: readonly number[];
  /** The corner and the sides of the box around the cells. */
  readonly origin: Point;
  readonly size: Point;
}

/** The point's array may be reused: copy it to keep it. */
export type VisitCell = (point: Point, state: number) => void;

/** Lists the cells that `scan` visits, in any order. Axes that a point lacks are 0. */
export function cellListOf(d: number, scan: (visit: VisitCell) => void): CellList {
  const cells: number[] = [];
  scan((point, state) => {
    for (let axis = 0; axis < d; axis++) cells.push(point[axis] ?? 0);
    cells.push(state);
  });
  return sorted(boxed(cells, filled(d, 0)));
}

/** Visits the cells at their places in space, x fastest. */
export function forEachIn({ cells, origin }: CellList, visit: VisitCell): void {
  const d = origin.length;
  const point = filled(d, 0);
  for (let start = 0; start < cells.length; start += d + 1) {
    for (let axis = 0; axis < d; axis++) point[axis] = origin[axis] + cells[start + axis];
    visit(point, cells[start + d]);
  }
}

/** An array for each cell: its place in space, and then its state. */
export function cellsOf(list: CellList): number[][] {
  const cells: number[][] = [];
  forEachIn(list, (point, state) => cells.push([...point, state]));
  return cells;
}

export function cellCount({ cells, size }: CellList): number {
  return cells.length / (size.length + 1);
}

/** The cells in state 1. */
export function populationOf({ cells, size }: CellList): number {
  let alive = 0;
  for (let i = size.length; i < cells.length; i += size.length + 1) if (cells[i] === 1) alive++;
  return alive;
}

export function boxOf({ origin, size }: CellList): Box {
  return { low: origin, high: origin.map((x, axis) => x + size[axis]) };
}

/** Whether they are the same, but for where they lie. */
export function sameShape(a: CellList, b: CellList): boolean {
  if (a.cells.length !== b.cells.length) return false;
  for (let i = 0; i < a.cells.length; i++) if (a.cells[i] !== b.cells[i]) return false;
  return true;
}

export function sameCells(a: CellList, b: CellList): boolean {
  return sameShape(a, b) && (a.cells.length === 0 || a.origin.every((x, i) => x === b.origin[i]));
}

/** Room to sort a small list in, which costs more to make than to sort. */
const scratch = new Float64Array(1024);

/** Puts the cells in order, and keeps the first of any that are in one place. */
export function sorted(list: CellList): CellList {
  const { cells, origin, size } = list;
  const d = size.length;
  const count = cellCount(list);
  const compare = (a: number, b: number): number => {
    let axis = d - 1;
    while (axis > 0 && cells[a * (d + 1) + axis] === cells[b * (d + 1) + axis]) axis--;
    return cells[a * (d + 1) + axis] - cells[b * (d + 1) + axis];
  };
  let first = 1;
  while (first < count && compare(first - 1, first) < 0) first++;
  if (first >= count) return list;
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
    for (let j = 0; j <= d; j++) result.push(unboxed(cells[cell * (d + 1) + j]));
    last = cell;
  }
  return { cells: result, origin, size };
}

/** The same number, held as an integer if it is one: an array of floats is slow to use as indices. */
const unboxed = (x: number): number => ((x | 0) === x ? x | 0 : x);

/** Takes cells that count from `base`, and moves the origin to their corner, in place. */
export function boxed(cells: number[], base: Point): CellList {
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

export function union(lists: readonly CellList[], d = lists[0].size.length): CellList {
  if (lists.length === 1) return lists[0];
  return cellListOf(d, (visit) => lists.forEach((list) => forEachIn(list, visit)));
}

/** What is left of the whole without a part of it, or nothing if it lacks some cell of that. */
export function without(whole: CellList, part: CellList): CellList | undefined {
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

/** The cells that lie from one place up to but not including another, along an axis. */
export function slabOf(list: CellList, axis: number, from: number, to: number): CellList {
  const { cells, origin } = list;
  const width = origin.length + 1;
  const part: number[] = [];
  for (let i = 0; i < cells.length; i += width) {
    const x = origin[axis] + cells[i + axis];
    if (x >= from && x < to) for (let j = 0; j < width; j++) part.push(cells[i + j]);
  }
  return boxed(part, origin);
}
