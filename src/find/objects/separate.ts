/** Splits a pattern into objects. */
import {
  cellCount,
  type CellList,
  cellListOf,
  cellsOf,
  forEachIn,
  partition,
  sameCells,
  union,
} from '../../engine/cells/list.js';
import { PointIndex } from '../../engine/open/point-index.js';
import { type Point, sum } from '../../engine/shape.js';
import type { Cycle, CycleMemo } from './cycle.js';
import type { Runner } from './runner.js';

/** Groups cells that are joined by steps of at most `reach` along every axis. */
export function clusters(list: CellList, reach: number): CellList[] {
  const { cells, size } = list;
  const width = size.length + 1;
  const count = cellCount(list);
  if (size.every((side) => side <= reach + 1)) return count > 0 ? [list] : [];
  const parent: number[] = [];
  for (let cell = 0; cell < count; cell++) parent.push(cell);
  const root = (cell: number): number => {
    while (parent[cell] !== cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
  };
  // The cells are sorted, so those that agree on an axis and all higher ones form a run. Only runs
  // that are within reach along this axis can hold cells that are within reach along all.
  const link = (a: number, aEnd: number, b: number, bEnd: number, axis: number): void => {
    const same = a === b;
    while (a < aEnd) {
      const at = cells[a * width + axis];
      let aNext = a + 1;
      while (aNext < aEnd && cells[aNext * width + axis] === at) aNext++;
      while (b < bEnd && cells[b * width + axis] < at - reach) b++;
      for (let other = b; other < bEnd;) {
        const there = cells[other * width + axis];
        if (there > at + (same ? 0 : reach)) break;
        let next = other + 1;
        while (next < bEnd && cells[next * width + axis] === there) next++;
        if (axis > 0) link(a, aNext, other, next, axis - 1);
        else parent[root(a)] = root(other);
        other = next;
      }
      a = aNext;
    }
  };
  link(0, count, 0, count, size.length - 1);
  return partition(list, root);
}

const objectsByCycle = new WeakMap<Cycle, readonly Cycle[]>();

/** The smallest parts of a cycle that each run alone just as they do together. */
export function objectsIn(cycle: Cycle, memo: CycleMemo): readonly Cycle[] {
  let objects = objectsByCycle.get(cycle);
  if (objects) return objects;
  const { period } = cycle;
  const parts = independentParts(cycle, memo.runner);
  // A spark may stand apart for a moment. After one period it has died, and its maker has made another.
  const found = parts
    .map((part) => (parts.length > 1 ? memo.runner.advance(part, period) : part))
    .filter((part) => part.cells.length > 0)
    .map((part) => memo.find(part, 4 * period + 8));
  objects = found.every((object) => object !== undefined) ? found : [cycle];
  objectsByCycle.set(cycle, objects);
  return objects;
}

/** Starts from the touching groups, and joins those around any cell where running them apart goes wrong. */
function independentParts(whole: Cycle, runner: Runner): CellList[] {
  let parts = clusters(whole.phases[0], runner.range);
  for (let before = Infinity; parts.length > 1 && parts.length < before;) {
    before = parts.length;
    parts = joinedOverPeriod(whole, parts, runner);
  }
  return parts;
}

/** Runs the parts apart for one period. Wherever a step goes wrong, it joins some and takes it again. */
function joinedOverPeriod(whole: Cycle, starts: CellList[], runner: Runner): CellList[] {
  let parts = starts;
  for (let generation = 0; generation < whole.period && parts.length > 1;) {
    const together = whole.phases[generation + 1] ?? {
      ...whole.phases[0],
      origin: whole.displacement,
    };
    const next = parts.map((part) => runner.advance(part, 1));
    const tangles = tanglesAround(wrongCells(next, together), parts, runner.range);
    if (tangles.length > 0) {
      starts = joined(starts, tangles);
      parts = joined(parts, tangles);
    } else {
      parts = next;
      generation++;
    }
  }
  return starts;
}

/** The cells that the parts have too many of, and then those that they lack. */
function wrongCells(parts: readonly CellList[], whole: CellList): Point[] {
  const all = union(parts);
  if (sameCells(all, whole) && sum(parts.map(cellCount)) === cellCount(all)) return [];
  const cells = cellsOf(whole);
  const index = new PointIndex(whole.size.length + 1);
  for (const cell of cells) index.add(cell);
  const isFound = new Uint8Array(cells.length);
  const extra = parts.flatMap(cellsOf).filter((cell) => {
    const at = index.find(cell);
    return at < 0 || isFound[at]++ > 0;
  });
  return [...extra, ...cells.filter((_, at) => !isFound[at])];
}

function joined(parts: readonly CellList[], tangles: readonly number[][]): CellList[] {
  const tangled = new Set(tangles.flat());
  const unions = tangles.map((tangle) => union(tangle.map((i) => parts[i])));
  return [...parts.filter((_, i) => !tangled.has(i)), ...unions];
}

/** The parts that are next to each wrong cell, as far as no part is named twice. */
function tanglesAround(wrong: Point[], parts: readonly CellList[], range: number): number[][] {
  if (wrong.length === 0) return [];
  const d = parts[0].size.length;
  // In this list, each cell has the number of its part in place of a state.
  const owners = cellListOf(d, (visit) =>
    parts.forEach((part, i) => forEachIn(part, (point) => visit(point, i))),
  );
  const taken = new Set<number>();
  return wrong.flatMap((place) => {
    const tangle = [...statesNear(owners, place, range)].sort((a, b) => a - b);
    if (tangle.some((i) => taken.has(i))) return [];
    for (const i of tangle) taken.add(i);
    return [tangle];
  });
}

function statesNear({ cells, origin }: CellList, place: Point, range: number): Set<number> {
  const d = origin.length;
  const states = new Set<number>();
  // The cells from `start` to `end` agree on every higher axis, and so are sorted along this one.
  const search = (start: number, end: number, axis: number): void => {
    if (axis < 0) return void states.add(cells[start * (d + 1) + d]);
    const firstFrom = (x: number): number => {
      let low = start;
      for (let high = end; low < high;) {
        const middle = (low + high) >> 1;
        if (cells[middle * (d + 1) + axis] < x) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    const centre = place[axis] - origin[axis];
    for (let x = centre - range, from = firstFrom(x); x <= centre + range && from < end; x++) {
      const to = firstFrom(x + 1);
      if (from < to) search(from, to, axis - 1);
      from = to;
    }
  };
  search(0, cells.length / (d + 1), d - 1);
  return states;
}
