/** Splits a pattern into objects. */
import {
  boxed,
  cellCount,
  type CellList,
  cellListOf,
  cellsOf,
  forEachIn,
  sameCells,
  union,
} from '../../engine/cells/list.js';
import { PointIndex } from '../../engine/open/point-index.js';
import { type Point, range, sum } from '../../engine/shape.js';
import type { Cycle, CycleMemo } from './cycle.js';
import type { Runner } from './runner.js';

/**
 * Visits the numbers of every two cells, one from each sorted list, that are within `reach` along every axis.
 * Of a list and itself it visits each pair once.
 */
function forEachPair(
  ones: CellList['cells'],
  others: CellList['cells'],
  d: number,
  reach: number,
  visit: (one: number, other: number) => void,
): void {
  const width = d + 1;
  // The cells that agree on an axis and all higher ones form a run. Only runs that are within reach
  // along this axis can hold cells that are within reach along all.
  const link = (a: number, aEnd: number, b: number, bEnd: number, axis: number): void => {
    const same = ones === others && a === b;
    while (a < aEnd) {
      const at = ones[a * width + axis];
      let aNext = a + 1;
      while (aNext < aEnd && ones[aNext * width + axis] === at) aNext++;
      while (b < bEnd && others[b * width + axis] < at - reach) b++;
      for (let other = b; other < bEnd;) {
        const there = others[other * width + axis];
        if (there > at + (same ? 0 : reach)) break;
        let next = other + 1;
        while (next < bEnd && others[next * width + axis] === there) next++;
        if (axis > 0) link(a, aNext, other, next, axis - 1);
        else visit(a, other);
        other = next;
      }
      a = aNext;
    }
  };
  link(0, ones.length / width, 0, others.length / width, d - 1);
}

/** Groups cells that are joined by steps of at most `reach` along every axis, in the order of their first cells. */
export function clusters(list: CellList, reach: number): CellList[] {
  const { cells, size } = list;
  const count = cellCount(list);
  if (size.every((side) => side <= reach + 1)) return count > 0 ? [list] : [];
  const parent = range(count);
  const root = (cell: number): number => {
    while (parent[cell] !== cell) cell = parent[cell] = parent[parent[cell]];
    return cell;
  };
  forEachPair(cells, cells, size.length, reach, (a, b) => (parent[root(a)] = root(b)));
  const parts = new Map<number, number[]>();
  for (let cell = 0, i = 0; cell < count; cell++) {
    let part = parts.get(root(cell));
    if (!part) parts.set(root(cell), (part = []));
    for (const end = i + size.length + 1; i < end; i++) part.push(cells[i]);
  }
  return parts.size === 1 ? [list] : Array.from(parts.values(), (part) => boxed(part, list.origin));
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
  // In these lists a cell has, in place of a state, the number of its part or of the first wrong cell there.
  const owners = cellListOf(d, (visit) =>
    parts.forEach((part, i) => forEachIn(part, (point) => visit(point, i))),
  );
  const places = cellListOf(d, (visit) => wrong.forEach(visit));
  const [ones, others] = [places, owners].map((list) => cellsOf(list).flat());
  const near = wrong.map(() => new Set<number>());
  forEachPair(ones, others, d, range, (a, b) =>
    near[ones[a * (d + 1) + d]].add(others[b * (d + 1) + d]),
  );
  const taken = new Set<number>();
  return near.flatMap((each) => {
    const tangle = [...each].sort((a, b) => a - b);
    if (tangle.length === 0 || tangle.some((i) => taken.has(i))) return [];
    for (const i of tangle) taken.add(i);
    return [tangle];
  });
}
