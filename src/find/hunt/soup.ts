/** Makes seeded soups, with the symmetry that `sym=` names. */
import type { Soup } from '../../engine/box/stepper.js';
import { foldedInBox } from '../../engine/cells/symmetry.js';
import { InputError } from '../../engine/error.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { draws, drawsBelow, MAX_DRAWS } from '../../engine/noise.js';
import type { LifeRule } from '../../engine/rule.js';
import { dot, forEachCell, type Shape, stridesOf, volume } from '../../engine/shape.js';

/**
 * `mirror2` has mirrors in two axes. `full3` has them in three, which may also be swapped: all the
 * symmetries of a cube. `full` has those in every axis, and `mirror` leaves the number to chance.
 */
export type SoupSymmetry = 'none' | `${'mirror' | 'full'}${'' | number}`;

export const hasSwaps = (sym: SoupSymmetry): boolean => sym.startsWith('full');

/** `chance`, from 0 to 1, decides the number for a plain `mirror`. */
export function mirrorCount(sym: SoupSymmetry, d: number, chance = 0): number {
  if (sym === 'mirror') return 1 + Math.floor(chance * d);
  return sym === 'full' ? d : Number(sym.replace(/\D+/, ''));
}

export function checkSymmetry(sym: SoupSymmetry, d: number): void {
  if (mirrorCount(sym, d) <= d) return;
  throw new InputError(`sym=${sym} has more mirrors than the d=${d} axes; use ${d} or fewer`);
}

export interface SoupConfig {
  readonly rule: LifeRule;
  readonly sym: SoupSymmetry;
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

function foldingOf(box: Shape, sym: SoupSymmetry, mirrored: number, mirrors: number): Folding {
  const sides = box.map((side, axis) =>
    axis < mirrored && Math.floor(mirrors / 2 ** axis) % 2 ? Math.max(1, side - 1) : side,
  );
  const strides = stridesOf(box);
  const sources: number[] = [];
  forEachCell(sides, (point) =>
    sources.push(dot(foldedInBox(point, sides, mirrored, hasSwaps(sym)), strides)),
  );
  return { sides, sources: Int32Array.from(sources), draws: Math.max(...sources) + 1 };
}
