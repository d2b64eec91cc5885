/** Life in unbounded space, where only the cells that are not dead are stored. */
import { includes, nextState, type Rule } from '../engine/rule.js';
import { filled, stridesOf, volume, type Point } from '../engine/shape.js';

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

export function cellsOf(cloud: SparseGrid): Cell[] {
  const width = cloud.size.length + 1;
  const cells: Cell[] = [];
  for (let start = 0; start < cloud.cells.length; start += width) {
    const cell = cloud.cells.slice(start, start + width);
    for (let axis = 0; axis < width - 1; axis++) cell[axis] += cloud.origin[axis];
    cells.push(cell);
  }
  return cells;
}

/** Makes a cloud of cells in any order. A cell given twice counts once. */
export function sparseGridOf(cells: readonly Cell[], d: number): SparseGrid {
  const compare = (a: Cell, b: Cell): number => {
    let axis = d - 1;
    while (axis > 0 && a[axis] === b[axis]) axis--;
    return a[axis] - b[axis];
  };
  const flat: number[] = [];
  cells.toSorted(compare).forEach((cell, i, sorted) => {
    if (i === 0 || compare(cell, sorted[i - 1]) !== 0) flat.push(...cell);
  });
  return boxed(flat, filled(d, 0));
}

/** Moves the origin to the corner of the cells, in place. */
function boxed(cells: number[], base: Point): SparseGrid {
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

export function sameShape(a: SparseGrid, b: SparseGrid): boolean {
  return a.cells.length === b.cells.length && a.cells.every((value, i) => value === b.cells[i]);
}

/** Whether every cell of the box, and of a border round it, can be numbered exactly. */
export function canStep({ size }: SparseGrid): boolean {
  return volume(size.map((side) => side + 2)) <= Number.MAX_SAFE_INTEGER;
}

/** Numbered cells in ascending order, each with a value. Infinity follows the last. */
class Sums {
  keys = new Float64Array(0);
  values = new Int32Array(0);
  length = 0;

  reset(capacity: number): this {
    if (capacity >= this.keys.length) {
      this.keys = new Float64Array(2 * capacity + 1);
      this.values = new Int32Array(2 * capacity + 1);
    }
    return this;
  }

  close(length: number): void {
    this.length = length;
    this.keys[length] = Infinity;
  }
}

const [states, alive, ...buffers] = [new Sums(), new Sums(), new Sums(), new Sums()];

/**
 * One generation, for a rule without B0. The box sum is separable here too: cells are numbered so
 * that a step along an axis adds a constant, and a three-wide sum is a merge of three sorted lists.
 */
export function stepSparse(cloud: SparseGrid, rule: Rule): SparseGrid {
  const d = cloud.size.length;
  const sides = cloud.size.map((side) => side + 2);
  const strides = stridesOf(sides);
  number(cloud, strides);
  let sums = alive;
  for (let axis = 0; axis < d; axis++) {
    sums = addSides(
      sums,
      rule.neighbourhood === 'moore' ? sums : alive,
      strides[axis],
      buffers[axis & 1],
    );
  }
  return boxed(
    survivors(sums, rule, sides),
    cloud.origin.map((start) => start - 1),
  );
}

/** Applies the rule to every cell that is in `states` or has a sum, and unpacks their numbers. */
function survivors(sums: Sums, rule: Rule, sides: readonly number[]): number[] {
  const next: number[] = [];
  const keep = (key: number, state: number): void => {
    for (let axis = 0; axis < sides.length; axis++) {
      const rest = Math.floor(key / sides[axis]);
      next.push((key - rest * sides[axis]) | 0);
      key = rest;
    }
    next.push(state);
  };
  const { keys, values } = sums;
  const least = rule.birth.length > 0 ? rule.birth[0][0] : 2 ** 30;
  for (let i = 0, j = 0; j <= states.length; j++) {
    const key = states.keys[j];
    for (; keys[i] < key; i++)
      if (values[i] >= least && includes(rule.birth, values[i])) keep(keys[i], 1);
    if (j === states.length) break;
    const state = nextState(rule, states.values[j], keys[i] === key ? values[i++] - 1 : 0);
    if (state > 0) keep(key, state);
  }
  return next;
}

/** Fills `states` with every cell, and `alive` with those in state 1. */
function number(cloud: SparseGrid, strides: readonly number[]): void {
  const { cells } = cloud;
  const [d, count] = [strides.length, cellCount(cloud)];
  states.reset(count);
  alive.reset(count);
  let living = 0;
  for (let cell = 0, i = 0; cell < count; cell++, i++) {
    let key = 0;
    for (let axis = 0; axis < d; axis++) key += (cells[i++] + 1) * strides[axis];
    states.keys[cell] = alive.keys[living] = key;
    states.values[cell] = alive.values[living] = cells[i];
    if (cells[i] === 1) living++;
  }
  states.close(count);
  alive.close(living);
}

/** `centre`, plus `sides` moved one stride down and one stride up. */
function addSides(centre: Sums, sides: Sums, stride: number, out: Sums): Sums {
  const { keys, values } = out.reset(centre.length + 2 * sides.length);
  let length = 0;
  for (let down = 0, here = 0, up = 0; up < sides.length || here < centre.length; length++) {
    const a = sides.keys[down] - stride;
    const b = centre.keys[here];
    const c = sides.keys[up] + stride;
    const key = a < b ? (a < c ? a : c) : b < c ? b : c;
    let total = 0;
    if (a === key) total += sides.values[down++];
    if (b === key) total += centre.values[here++];
    if (c === key) total += sides.values[up++];
    keys[length] = key;
    values[length] = total;
  }
  out.close(length);
  return out;
}
