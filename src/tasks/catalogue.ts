/** The catalogue: the built-in patterns that a hunt or a discovery found, and the tables of what running them shows. */
import { type CellList, populationOf } from '../engine/cells/list.js';
import { unfolded } from '../engine/cells/symmetry.js';
import { formatRule, type LifeRule } from '../engine/rule.js';
import { runTrial } from '../find/hunt/trial.js';
import { type Emitter, emitterFrom } from '../find/identify/emitter.js';
import { Follower } from '../find/identify/follow.js';
import { markdownTable } from '../find/listing.js';
import { type Cycle, cycleOf, speedOf } from '../find/objects/cycle.js';
import { isInCatalogue } from '../find/objects/names.js';
import { cellListIn, readFind, type StoredFind } from '../find/objects/pattern.js';
import { builtInFinds, builtInPatterns, builtInText, loadBuiltIn } from '../io/built-in.js';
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
      const text = builtInText(`${name}.rle`);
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

/** The catalogue's page with its tables made anew. A comment names each: `guns`, `bugs`, `growth`, or a rank such as `4D` for its ships. */
export function withTables(page: string, entries: readonly CatalogueEntry[]): string {
  const tableNamed = (name: string): string => {
    if (name === 'guns')
      return markdownTable(
        ['name', 'ships in a period'],
        storedFinds('gun').map((gun) => [`\`${gun.name}\``, firingOf(gun)]),
      );
    if (name === 'bugs')
      return markdownTable(
        ['name', 'speed', 'cells', 'size', 'rule'],
        storedFinds('bug').map(rowOf),
      );
    const listed = entries.filter(
      ({ kind, d }) => (kind === 'spaceship' ? `${d}D` : 'growth') === name,
    );
    return tableOf(listed, name === 'growth' ? 'kind' : 'copy of');
  };
  return page.replace(
    /(<!-- table of (\w+) -->)\n+(?:\|.*\n)*/g,
    (_, comment: string, name: string) => `${comment}\n\n${tableNamed(name)}\n`,
  );
}

function rowOf(bug: StoredFind): unknown[] {
  const { displacement, period, phases, populations } = cycleIn(bug) as Cycle;
  const speed = speedOf({ displacement: displacement.map(Math.abs), period });
  return [`\`${bug.name}\``, speed, populations[0], phases[0].size.join('×'), formatRule(bug.rule)];
}

/** The slowest first. */
function tableOf(entries: readonly CatalogueEntry[], last: 'copy of' | 'kind'): string {
  const pace = ({ displacement, period }: CatalogueEntry): number => displacement[0] / period;
  const cells = ({ grid }: CatalogueEntry): number => populationOf(grid);
  const rows = entries
    .toSorted(
      (a, b) => a.d - b.d || pace(a) - pace(b) || a.period - b.period || cells(a) - cells(b),
    )
    .map((entry) => [
      `\`${entry.name}\``,
      speedOf(entry),
      cells(entry),
      entry.grid.size.join('×'),
      formatRule(entry.rule),
      runTrial(entry.rule, entry.d).bounded,
      /sym=(\w+)/.exec(entry.command)?.[1],
      last === 'kind' ? entry.kind : entry.thickened ? `a ${entry.thickened}D ship` : '',
    ]);
  return markdownTable(['name', 'speed', 'cells', 'size', 'rule', 'bounded', 'soups', last], rows);
}
