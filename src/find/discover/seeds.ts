/** Random symmetric seeds, and random rules for them. */
import { draws } from '../../engine/noise.js';
import { filled, forEachPoint, range } from '../../engine/shape.js';
import { cellsOf, type SparseGrid } from '../objects/sparse-grid.js';
import {
  fold,
  type FoldedPattern,
  hasSwaps,
  imageCount,
  mirrorCount,
} from '../objects/symmetry.js';
import { type Classes, FoldedSpace } from './folded-space.js';
import type { Decide } from './partial-rule.js';
import { type Quest, travels } from './quest.js';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

const DRAWS_A_TRY = 2 ** 16;
const CHUNK = 64;

/** Each try has its own stretch of the seed's draws. Nothing else may draw while it is in use. */
export function randomFor(seed: number, attempt: number): Random {
  let chunk: Float64Array;
  let used = 0;
  return () => {
    if (used % CHUNK === 0) chunk = draws(seed, attempt * DRAWS_A_TRY + used, 1, CHUNK);
    return chunk[used++ % CHUNK];
  };
}

export const within = (random: Random, low: number, high: number): number =>
  low + (high - low) * random();

export const oneFrom = (random: Random, low: number, high: number): number =>
  Math.floor(within(random, low, high + 1));

/** Most guns have their mirrors between two layers, so this share of the tries do. */
const BETWEEN = 0.8;

/** Each mirror passes through a layer or between two. Axes that may be swapped agree. */
export function randomSpace({ d, kind, sym, neighbours }: Quest, random: Random): FoldedSpace {
  const mirrors = mirrorCount(
    sym,
    sym === 'mirror' && travels(kind) ? d - 1 : d,
    sym === 'mirror' ? random() : 0,
  );
  const swaps = hasSwaps(sym);
  const draw = (): number => +(random() < BETWEEN);
  const between = swaps ? filled(mirrors, draw()) : range(mirrors).map(draw);
  return FoldedSpace.for(d, { between, swaps }, neighbours);
}

const WIDEST = 7;
/** A seed is drawn from a box of no more classes than this, unless the narrowest box has more. */
const MOST_CLASSES = 90;
const boxes = new WeakMap<FoldedSpace, Classes[]>();

/** Noise in a small box around the origin. */
export function randomSeed(space: FoldedSpace, random: Random): Classes {
  if (!boxes.has(space)) boxes.set(space, boxesIn(space));
  const choices = boxes.get(space) as Classes[];
  const box = choices[oneFrom(random, 0, choices.length - 1)];
  const density = Math.min(0.7, (within(random, 1.5, 8) * (1 + space.free ** 2)) / box.length);
  return box.filter(() => random() < density);
}

function boxesIn(space: FoldedSpace): Classes[] {
  const { d, free, folding } = space;
  const found: Classes[] = [];
  for (let side = 3; side <= WIDEST; side++) {
    const low = range(d).map((axis) => (axis < free ? -(side >> 1) : 0));
    const high = low.map((x, axis) =>
      axis < free ? x + side : Math.ceil((side + 1 - folding.between[axis - free]) / 2 - 0.5),
    );
    const classes = new Set<number>();
    forEachPoint(low, high, (point) => classes.add(space.classOf([...point])));
    if (found.length > 0 && classes.size > MOST_CLASSES) break;
    if (classes.size > (found.at(-1)?.length ?? 0)) found.push([...classes]);
  }
  return found;
}

/** Fixes the lowest birth count, and leaves each count above it, and each of survival, to chance. */
export function randomDecisions({ birth }: Quest, random: Random): Decide {
  const lowest = oneFrom(random, ...birth);
  const chances = [within(random, 0.05, 0.45), within(random, 0.05, 0.35)];
  return (state, count) =>
    state === 0 && count <= lowest ? count === lowest : random() < chances[state];
}

/** A pattern around the origin, folded along the most mirrors that it has across its last axes. */
export function foldedPattern(grid: SparseGrid, mayFold: boolean): FoldedPattern {
  const d = grid.size.length;
  const origin = grid.size.map((side) => -(side >> 1));
  const cells = cellsOf({ ...grid, origin }).map((cell) => cell.slice(0, d));
  for (let mirrors = mayFold ? d : 0; ; mirrors--) {
    const between = grid.size.slice(d - mirrors).map((side) => 1 - (side % 2));
    for (const swaps of new Set([new Set(between).size === 1 && mirrors > 1, false])) {
      const folding = { between, swaps };
      const classes = new Map(
        cells.map((cell) => fold([...cell], folding)).map((point) => [String(point), point]),
      );
      const points = [...classes.values()];
      const total = points.reduce((all, point) => all + imageCount(point, folding), 0);
      if (total === cells.length) return { ...folding, points };
    }
  }
}
