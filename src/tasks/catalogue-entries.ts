/** The built-in patterns that a hunt or a discovery found, and what running each of them shows. */
import { readFileSync } from 'node:fs';
import type { CellList } from '../engine/cells/list.js';
import { unfolded } from '../engine/cells/symmetry.js';
import type { LifeRule } from '../engine/rule.js';
import { type Emitter, emitterFrom } from '../find/identify/emitter.js';
import { Follower } from '../find/identify/follow.js';
import { type Cycle, cycleOf } from '../find/objects/cycle.js';
import { isInCatalogue } from '../find/objects/names.js';
import { cellListIn } from '../find/objects/pattern.js';
import { readFind, type StoredFind } from '../find/objects/stored-find.js';
import { builtInFinds, builtInPatterns, loadBuiltIn } from '../io/built-in.js';
import { packagePath } from '../io/files.js';
import { resolveLifeRule } from '../pipeline/world/resolve-rule.js';

/** All but `ship` is what the file says of itself. */
export interface CatalogueEntry {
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

export function catalogueEntries(): CatalogueEntry[] {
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

export function storedFinds(kind: StoredFind['kind']): StoredFind[] {
  return [...builtInFinds().values()].map(readFind).filter((find) => find.kind === kind);
}

export function cycleIn({ rule, d, pattern, period }: StoredFind): Cycle | undefined {
  return cycleOf(Follower.for(rule, d).runner, unfolded(pattern, d), period, Infinity);
}

/** Such as `8 at (1,0,0,0)c/2`. */
export function firingOf({ rule, d, pattern, period }: StoredFind): string {
  const { emits } = emitterFrom(unfolded(pattern, d), rule, period) as Emitter;
  const counts = new Map<string, number>();
  for (const { speed, count } of emits) counts.set(speed, count + (counts.get(speed) ?? 0));
  return Array.from(counts, ([speed, count]) => `${count} at ${speed}`).join(', ');
}
