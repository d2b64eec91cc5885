/** The built-in patterns that a hunt found, and what running each of them shows. */
import { readFileSync } from 'node:fs';
import type { Rule } from '../engine/rule.js';
import { range } from '../engine/shape.js';
import { cycleOf, type Cycle } from '../hunt/cycle.js';
import { Follower } from '../hunt/follow.js';
import { isInCatalogue } from '../hunt/names.js';
import { cellsIn, cellsOf, sparseGridOf, type SparseGrid } from '../hunt/sparse-grid.js';
import { packagePath } from '../io/files.js';
import { builtInPatterns, loadBuiltIn } from '../io/pattern-files.js';
import { resolveRule } from '../run/resolve-rule.js';

/** All but `ship` is what the file says of itself. */
export interface Entry {
  readonly name: string;
  readonly d: number;
  readonly rule: Rule;
  readonly grid: SparseGrid;
  readonly kind: string;
  /** It comes back after `period`, moved by this. A replicator's second copy moves the other way. */
  readonly displacement: readonly number[];
  readonly period: number;
  /** The rank of the ship that it is a thickened copy of. */
  readonly thickened?: number;
  /** The hunt whose last soup gives it. */
  readonly command: string;
  readonly code?: string;
  readonly ship?: Cycle;
}

export function catalogueEntries(): Entry[] {
  return builtInPatterns()
    .filter(isInCatalogue)
    .map((name) => {
      const text = readFileSync(packagePath('assets', 'patterns', `${name}.rle`), 'utf8');
      const pattern = loadBuiltIn(name);
      const { d, rule } = resolveRule({}, pattern);
      const grid = sparseGridOf(cellsIn(pattern, d), d);
      const [, vector, period, kind] = /#N \((.*)\)c\/(\d+) (\w+) in/.exec(text) as RegExpExecArray;
      const thickened = /thickened copy of a (\d+)D ship/.exec(text)?.[1];
      return {
        name,
        d,
        rule,
        grid,
        kind,
        displacement: vector.split(',').map(Number),
        period: Number(period),
        thickened: thickened ? Number(thickened) : undefined,
        command: (/brane hunt d=.*/.exec(text) as RegExpExecArray)[0],
        code: /^#C code (.*)/m.exec(text)?.[1],
        ship: cycleOf(Follower.for(rule, d).runner, grid, Number(period), Infinity),
      };
    });
}

/**
 * The fewest dimensions that a ship really needs. Along axes in which it is never more than two
 * cells wide, all cells are neighbours. If every cell of it has the same cross-section there, it is
 * only a ship of the other axes, in a rule with its counts multiplied.
 */
export function trueRank({ phases, displacement, low, high }: Cycle): number {
  const d = displacement.length;
  const narrow = range(d).filter((axis) => displacement[axis] === 0 && high[axis] - low[axis] < 2);
  const isThickAlong = (axes: readonly number[]): boolean => {
    const sections = phases.flatMap((phase) => {
      const byPlace = new Map<string, string>();
      for (const cell of cellsOf(phase)) {
        const place = cell.filter((_, axis) => !axes.includes(axis)).join();
        byPlace.set(place, `${byPlace.get(place) ?? ''} ${axes.map((axis) => cell[axis])}`);
      }
      return [...byPlace.values()];
    });
    return new Set(sections).size === 1;
  };
  const subsets = range(2 ** narrow.length).map((set) => narrow.filter((_, i) => (set >> i) & 1));
  return d - Math.max(...subsets.filter(isThickAlong).map((axes) => axes.length));
}
