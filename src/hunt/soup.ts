/** Makes seeded soups and follows each to its end. */
import { hashOf } from '../engine/hash.js';
import { MAX_DRAWS, draws } from '../engine/noise.js';
import { neighbourCount, type Rule } from '../engine/rule.js';
import type { Symmetry } from '../engine/seed.js';
import { filled, forEachCell, range, stridesOf, dot } from '../engine/shape.js';
import {
  canStep,
  cellCount,
  sparseGridOf,
  stepSparse,
  type Cell,
  type SparseGrid,
} from './sparse-grid.js';
import { identify, type Cycle, type Patience } from './identify.js';
import { clusters, independentParts, union } from './separate.js';

export interface SoupConfig extends Patience {
  readonly d: number;
  readonly rule: Rule;
  readonly sym: Symmetry;
  readonly seed: number;
  /** The side of the box that a soup fills. Its volume is at most `MAX_SOUP_CELLS`. */
  readonly box: number;
  /** Without it, each soup draws its own. */
  readonly dens?: number;
}

export const MAX_SOUP_CELLS = MAX_DRAWS;
/** An escaping ship is recognised if it has at most this period and this many cells. */
const SHIP: Patience = { steps: 32, limit: 400 };

/** Soup number `index`: a box of noise from its own stretch of the seed's draws. */
export function makeSoup({ d, rule, sym, seed, box, dens }: SoupConfig, index: number): SparseGrid {
  const first = index * 2 * MAX_DRAWS;
  const [thickness, share, parity, ...parities] = draws(seed, first, 1, d + 3).subarray(0, d + 3);
  // Counts come near the birth count at about this density, and soups range around it.
  const lively = (rule.birth[0]?.[0] ?? 1) / neighbourCount(rule.neighbourhood, d);
  const density = dens ?? Math.min(0.6, lively * (0.5 + 2 * thickness));
  const mirrored = { none: 0, mirror: 1 + Math.floor(share * d), full: d }[sym];
  // A mirror lies either between two layers or through one.
  const sides = range(d).map((axis) =>
    axis < mirrored && (sym === 'full' ? parity : parities[axis]) < 0.5 ? box - 1 : box,
  );
  const values = draws(seed, first + MAX_DRAWS, 1, box ** d);
  const strides = stridesOf(filled(d, box));
  const folded = filled(d, 0);
  const cells: Cell[] = [];
  forEachCell(sides, (point) => {
    for (let axis = 0; axis < d; axis++) {
      folded[axis] =
        axis < mirrored ? Math.min(point[axis], sides[axis] - 1 - point[axis]) : point[axis];
    }
    if (sym === 'full') folded.sort((a, b) => a - b);
    if (values[dot(folded, strides)] < density) cells.push([...point, 1]);
  });
  return sparseGridOf(cells, d);
}

export type Ending = 'settled' | 'exploded' | 'unsettled';

/** Runs a soup, passing on each object that it leaves, and each ship as it escapes. */
export function runSoup(
  soup: SparseGrid,
  recipe: SoupConfig,
  found: (object: Cycle) => void,
): Ending {
  const { rule, steps, limit } = recipe;
  const harvest = (cloud: SparseGrid, period: number): void => {
    for (const part of independentParts(cloud, rule, period)) {
      const fate = identify(part, rule, { steps: 4 * period + 8, limit });
      if ('period' in fate) found(fate);
    }
  };
  const seen = new Map<number, number>();
  let cloud = soup;
  for (let generation = 0; cloud.cells.length > 0; generation++) {
    const hash = hashOf(cloud.cells);
    const before = seen.get(hash);
    if (before !== undefined) {
      harvest(cloud, generation - before);
      break;
    }
    seen.set(hash, generation);
    const exploded = cellCount(cloud) > limit || !canStep(cloud);
    const over = exploded || generation === steps;
    if (over || (generation > 0 && generation % (generation < 64 ? 16 : 64) === 0)) {
      const rest = releaseShips(cloud, rule, harvest);
      if (rest !== cloud) seen.clear();
      cloud = rest;
    }
    if (over && cloud.cells.length > 0) return exploded ? 'exploded' : 'unsettled';
    cloud = stepSparse(cloud, rule);
  }
  return 'settled';
}

/** Takes out the ships that are clear of everything else and heading away from it. */
function releaseShips(
  cloud: SparseGrid,
  rule: Rule,
  release: (ship: SparseGrid, period: number) => void,
): SparseGrid {
  const parts = clusters(cloud, 2);
  if (parts.length === 1) return cloud;
  const end = ({ origin, size }: SparseGrid, axis: number): number => origin[axis] + size[axis];
  const ships = new Map<SparseGrid, Cycle>();
  for (const part of parts) {
    const outermost = part.origin.some(
      (x, axis) => x === cloud.origin[axis] || end(part, axis) === end(cloud, axis),
    );
    const fate = outermost && identify(part, rule, SHIP);
    if (fate && fate.kind === 'spaceship' && fate.generation === 0) ships.set(part, fate);
  }
  const isAhead = (ship: SparseGrid, velocity: readonly number[], other: SparseGrid): boolean =>
    velocity.some((speed, axis) =>
      speed > 0
        ? ship.origin[axis] >= end(other, axis) + 2
        : speed < 0 && end(ship, axis) + 2 <= other.origin[axis],
    );
  const rest = parts.filter((part) => {
    const ship = ships.get(part);
    const free =
      ship && parts.every((other) => ships.has(other) || isAhead(part, ship.displacement, other));
    if (free) release(part, ship.period);
    return !free;
  });
  return rest.length === parts.length ? cloud : union(rest, cloud.size.length);
}
