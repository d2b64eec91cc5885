/** Random symmetric seeds, and random rules for them. */
import { type CellList, cellsOf } from '../../engine/cells/list.js';
import { fold, type FoldedPattern, orbitSize } from '../../engine/cells/symmetry.js';
import { filled, range } from '../../engine/shape.js';
import { hasSwaps, mirrorCount } from '../hunt/soup.js';
import { oneFrom, type Random, within } from '../random.js';
import { FoldedSpace, type Orbits } from './folded-space.js';
import type { Decide } from './partial-rule.js';
import { mustMove, type Quest } from './quest.js';

/** Most guns have their mirrors between two layers, so this share of the tries do. */
const BETWEEN = 0.8;

/** Each mirror passes through a layer or between two. Axes that may be swapped agree. */
export function randomSpace({ d, kind, sym, neighbours }: Quest, random: Random): FoldedSpace {
  const mirrors = mirrorCount(
    sym,
    sym === 'mirror' && mustMove(kind) ? d - 1 : d,
    sym === 'mirror' ? random() : 0,
  );
  const swaps = hasSwaps(sym);
  const draw = (): number => +(random() < BETWEEN);
  const between = swaps ? filled(mirrors, draw()) : range(mirrors).map(draw);
  return FoldedSpace.for(d, { between, swaps }, neighbours);
}

const WIDEST = 7;
/** A seed is drawn from a box of no more orbits than this, unless the narrowest box has more. */
const MOST_ORBITS = 90;
const boxes = new WeakMap<FoldedSpace, Orbits[]>();

/** Noise in a small box around the origin. */
export function randomSeed(space: FoldedSpace, random: Random): Orbits {
  if (!boxes.has(space)) boxes.set(space, boxesIn(space));
  const choices = boxes.get(space) as Orbits[];
  const box = choices[oneFrom(random, 0, choices.length - 1)];
  const density = Math.min(0.7, (within(random, 1.5, 8) * (1 + space.free ** 2)) / box.length);
  return box.filter(() => random() < density);
}

function boxesIn(space: FoldedSpace): Orbits[] {
  const { d, free, mirrors } = space;
  const found: Orbits[] = [];
  for (let side = 3; side <= WIDEST; side++) {
    const low = range(d).map((axis) => (axis < free ? -(side >> 1) : 0));
    const high = low.map((x, axis) =>
      axis < free ? x + side : Math.ceil((side + 1 - mirrors.between[axis - free]) / 2 - 0.5),
    );
    const orbits = space.orbitsIn(low, high);
    if (found.length > 0 && orbits.length > MOST_ORBITS) break;
    if (orbits.length > (found.at(-1)?.length ?? 0)) found.push(orbits);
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
export function foldedPattern(list: CellList, mayFold: boolean): FoldedPattern {
  const d = list.size.length;
  const origin = list.size.map((side) => -(side >> 1));
  const cells = cellsOf({ ...list, origin }).map((cell) => cell.slice(0, d));
  for (let count = mayFold ? d : 0; ; count--) {
    const between = list.size.slice(d - count).map((side) => 1 - (side % 2));
    for (const swaps of new Set([new Set(between).size === 1 && count > 1, false])) {
      const mirrors = { between, swaps };
      const orbits = new Map(
        cells.map((cell) => fold([...cell], mirrors)).map((point) => [String(point), point]),
      );
      const points = [...orbits.values()];
      const total = points.reduce((all, point) => all + orbitSize(point, mirrors), 0);
      if (total === cells.length) return { ...mirrors, points };
    }
  }
}
