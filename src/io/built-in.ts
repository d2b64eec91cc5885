/** The patterns that come with the package. */
import { readdirSync, readFileSync } from 'node:fs';
import { linesOfFinds, patternOfFind } from '../find/objects/stored-find.js';
import type { Pattern } from '../patterns/pattern.js';
import { readPattern } from '../patterns/read.js';
import { packagePath } from './files.js';

const textOf = (file: string): string =>
  readFileSync(packagePath('assets', 'patterns', file), 'utf8');

/** The names of those that have a file of their own. */
export function builtInPatterns(): string[] {
  return readdirSync(packagePath('assets', 'patterns'))
    .filter((file) => file.endsWith('.rle'))
    .map((file) => file.slice(0, -4))
    .sort();
}

/** The stored line of each of the others, by its name. */
export function builtInFinds(): Map<string, string> {
  return linesOfFinds(textOf('finds.txt'));
}

export function builtInNames(): string[] {
  return [...builtInPatterns(), ...builtInFinds().keys()];
}

export function loadBuiltIn(name: string): Pattern {
  const line = /^(gun|bug)-/.test(name) && builtInFinds().get(name);
  return line ? patternOfFind(line) : readPattern(textOf(`${name}.rle`), name);
}

/** Names may be typed in either case. */
export function builtInNamed(name: string): Pattern | undefined {
  const own = name.toLowerCase();
  return builtInNames().includes(own) ? { ...loadBuiltIn(own), source: name } : undefined;
}

let namesByCode: Map<string, string> | undefined;

/** The names of the catalogued ships, by their codes. */
export function catalogueNames(): ReadonlyMap<string, string> {
  return (namesByCode ??= new Map(
    builtInPatterns().flatMap((name) => {
      const code = /^#C code (.*)/m.exec(textOf(`${name}.rle`))?.[1];
      return code ? [[code, name] as const] : [];
    }),
  ));
}
