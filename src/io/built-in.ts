/** The patterns that come with the package. */
import { readdirSync, readFileSync } from 'node:fs';
import { BuiltIns } from '../find/objects/built-ins.js';
import { linesOfFinds } from '../find/objects/pattern.js';
import type { Pattern } from '../patterns/pattern.js';
import { packagePath } from './files.js';

export const builtInText = (file: string): string =>
  readFileSync(packagePath('assets', 'patterns', file), 'utf8');

/** The names of those that have a file of their own. */
export function builtInPatterns(): string[] {
  return readdirSync(packagePath('assets', 'patterns'))
    .filter((file) => file.endsWith('.rle'))
    .map((file) => file.slice(0, -4))
    .sort();
}

/** The stored line of each of the catalogue's guns and bugs, by its name. */
export const builtInFinds = (): Map<string, string> => linesOfFinds(builtInText('finds.txt'));

export const builtIns = (): BuiltIns => new BuiltIns(builtInPatterns(), builtInText);
export const loadBuiltIn = (name: string): Pattern => builtIns().load(name);
export const builtInNamed = (typed: string): Pattern | undefined => builtIns().named(typed);

/** The names of the catalogued ships, by their codes. */
export function catalogueNames(): ReadonlyMap<string, string> {
  return new Map(
    builtInPatterns().flatMap((name) => {
      const code = /^#C code (.*)/m.exec(builtInText(`${name}.rle`))?.[1];
      return code ? [[code, name] as const] : [];
    }),
  );
}
