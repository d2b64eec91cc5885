/** The built-in patterns that a hunt found, and what running each of them shows. */
import { readFileSync } from 'node:fs';
import type { CellList } from '../engine/cells/list.js';
import type { LifeRule } from '../engine/rule.js';
import { Follower } from '../find/identify/follow.js';
import { type Cycle, cycleOf } from '../find/objects/cycle.js';
import { isInCatalogue } from '../find/objects/names.js';
import { cellListIn } from '../find/objects/pattern.js';
import { builtInPatterns, loadBuiltIn } from '../io/built-in.js';
import { packagePath } from '../io/files.js';
import { resolveLifeRule } from '../pipeline/world/resolve-rule.js';

/** All but `ship` is what the file says of itself. */
export interface Entry {
  readonly name: string;
  readonly d: number;
  readonly rule: LifeRule;
  readonly grid: CellList;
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
      const { d, rule } = resolveLifeRule({}, pattern, 'the catalogue');
      const grid = cellListIn(pattern, d);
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
