import { NAMED_RULES } from '../../engine/named-rules.js';
import { formatRule } from '../../engine/rule.js';
import { builtInPatterns, loadBuiltIn } from '../../io/pattern-files.js';
import { resolveRule } from '../../run/resolve-rule.js';
import { print } from '../console.js';

export async function main(): Promise<void> {
  const patterns = builtInPatterns().map((name) => {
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
  await print(
    `Patterns, for pattern=NAME:\n${table(byRank)}\nRules, for rule=NAME:\n${table(rules)}`,
  );
}

function table(rows: readonly string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map(
      (row) =>
        `  ${row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
