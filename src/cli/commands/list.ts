import { NAMED_RULES } from '../../engine/named-rules.js';
import { formatRule } from '../../engine/rule.js';
import { builtInNames, builtInPatterns, loadBuiltIn } from '../../io/built-in.js';
import { packagePath } from '../../io/files.js';
import { isInCatalogue } from '../../find/objects/names.js';
import { PRESETS } from '../../options/presets.js';
import { resolveRule } from '../../pipeline/world/resolve-rule.js';
import { print } from '../console.js';

/** The catalogue is too long to list, so these stand for it. */
const FEATURED = ['4d-c4-diagonal', '4d-c3-triagonal', '4d-2c7', '5d-2c2'];

export async function main(): Promise<void> {
  const all = builtInPatterns();
  const shown = all.filter((name) => !isInCatalogue(name) || FEATURED.includes(name));
  const patterns = shown.map((name) => {
    const pattern = loadBuiltIn(name);
    const { d, rule } = resolveRule({}, pattern);
    return [name, `${d}D`, formatRule(rule), `${pattern.name} (${pattern.credit})`];
  });
  const rules = [...NAMED_RULES].map(([name, { rule, about, start }]) => [
    name,
    `${start.d}D`,
    rule,
    about,
  ]);
  const byRank = patterns.toSorted((a, b) => parseInt(a[1]) - parseInt(b[1]));
  const presets = [...PRESETS].map(([name, { about }]) => [name, about]);
  const more = `  and ${builtInNames().length - shown.length} more in ${packagePath('docs', 'spaceships.md')}\n`;
  await print(
    [
      `Patterns, for pattern=NAME:\n${table(byRank)}${more}`,
      `Rules, for rule=NAME:\n${table(rules)}`,
      `Scenes, for preset=NAME:\n${table(presets)}`,
    ].join('\n'),
  );
}

function table(rows: readonly string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row: string[]): string => row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return rows.map((row) => `  ${line(row).trimEnd()}\n`).join('');
}
