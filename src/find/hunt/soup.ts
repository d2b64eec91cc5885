/** Makes seeded soups. */
import type { Soup } from '../../engine/box/stepper.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { MAX_DRAWS, draws, drawsBelow } from '../../engine/noise.js';
import type { LifeRule } from '../../engine/rule.js';
import { hasSwaps, mirrorCount, type Symmetry } from '../objects/symmetry.js';
import { dot, forEachCell, stridesOf, volume, type Shape } from '../../engine/shape.js';

export interface SoupConfig {
  readonly rule: LifeRule;
  readonly sym: Symmetry;
  readonly seed: number;
  /** The box that a soup fills. Its volume is at most `MAX_SOUP_CELLS`. */
  readonly box: Shape;
  /** Without it, each soup draws its own. */
  readonly dens?: number;
}

export const MAX_SOUP_CELLS = MAX_DRAWS;

export const widestSoup = (d: number): number => Math.floor(MAX_SOUP_CELLS ** (1 / d) + 1e-9);

type Folding = Omit<Soup, 'noise'> & { readonly draws: number };

/** The density at which the mean count is the lowest birth count. Soups are liveliest near it. */
export function livelyDensity(rule: LifeRule, d: number): number {
  return (rule.birth[0]?.[0] ?? 1) / neighbourhoodOf(rule, d).size;
}

/** Gives soup number `index`: a box of noise from its own stretch of the seed's draws. */
export function soupMaker({ rule, sym, seed, box, dens }: SoupConfig): (index: number) => Soup {
  const d = box.length;
  // In a box that is thin along some axes a cell has fewer neighbours, so more must be alive.
  const thin = box.some((side) => side !== box[0]) && neighbourhoodOf(rule, d).isBox;
  const crowding = thin ? (3 ** d - 1) / (volume(box.map((side) => Math.min(side, 3))) - 1) : 1;
  const lively = livelyDensity(rule, d) * crowding;
  const foldings = new Map<number, Folding>();
  return (index) => {
    const first = index * 2 * MAX_DRAWS;
    // The draws are the density, the number of mirrors, where all of them lie, and where each does.
    const head = draws(seed, first, 1, sym === 'none' ? 1 : d + 3);
    const density = dens ?? Math.min(0.6, lively * (0.5 + 2 * head[0]));
    const mirrored = mirrorCount(sym, d, head[1]);
    // A mirror lies either between two layers or through one: a bit for each, under a leading 1.
    let mirrors = 1;
    for (let axis = mirrored - 1; axis >= 0; axis--)
      mirrors = 2 * mirrors + +(head[hasSwaps(sym) ? 2 : 3 + axis] < 0.5);
    let folding = foldings.get(mirrors);
    if (!folding) foldings.set(mirrors, (folding = foldingOf(box, sym, mirrored, mirrors)));
    const noise = drawsBelow(density, seed, first + MAX_DRAWS, 1, folding.draws);
    return { sides: folding.sides, sources: folding.sources, noise };
  };
}

function foldingOf(box: Shape, sym: Symmetry, mirrored: number, mirrors: number): Folding {
  const sides = box.map((side, axis) =>
    axis < mirrored && Math.floor(mirrors / 2 ** axis) % 2 ? Math.max(1, side - 1) : side,
  );
  const strides = stridesOf(box);
  const sources: number[] = [];
  forEachCell(sides, (point) => {
    const folded = point.map((x, axis) => (axis < mirrored ? Math.min(x, sides[axis] - 1 - x) : x));
    const swapped = folded.splice(0, hasSwaps(sym) ? mirrored : 0).sort((a, b) => a - b);
    sources.push(dot([...swapped, ...folded], strides));
  });
  return { sides, sources: Int32Array.from(sources), draws: Math.max(...sources) + 1 };
}
