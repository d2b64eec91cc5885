import { existsSync } from 'node:fs';
import { blame, excerpt, InputError } from '../../engine/error.js';
import { NAMED_RULES } from '../../engine/named-rules.js';
import { parseNotation } from '../../engine/notation.js';
import { FIRST_PATTERNS } from '../../find/objects/built-ins.js';
import { builtIns } from '../../io/built-in.js';
import { bytesOf } from '../../io/pattern-files.js';
import { PRESETS } from '../../options/presets.js';
import { speciesIn, titleOf } from '../../patterns/lenia.js';
import { textOf } from '../../patterns/read.js';
import { print } from '../console.js';

type Section = [heading: string, rows: string[][]];

export async function main(_: unknown, operands: string[]): Promise<void> {
  const file = operands.find((word) => /\.json(\.gz)?$/i.test(word) && existsSync(word));
  const words = operands.filter((word) => word !== file).map((word) => word.toLowerCase());
  const sections = file ? [await speciesOf(file)] : builtInSections(words.length > 0);
  // A word that names a section, such as "rules", asks for that one alone.
  const named = sections.filter(([heading]) =>
    words.some((word) => heading.toLowerCase().startsWith(`${word.replace(/s$/, '')}s,`)),
  );
  const shown = (named.length > 0 ? named : sections).flatMap(([heading, rows]) => {
    const kind = heading.split(',')[0];
    const kept = rows.filter((row) =>
      words.every((word) => `${kind} ${row.join(' ')}`.toLowerCase().includes(word)),
    );
    return kept.length > 0 ? `${heading}:\n${table(kept)}` : [];
  });
  if (shown.length === 0)
    throw new InputError(
      `nothing in the list has "${excerpt(words.join(' '))}"; try a shorter word`,
    );
  const more = builtIns().names().length - FIRST_PATTERNS.length;
  if (operands.length === 0)
    shown[0] += `  and ${more} more: "brane list WORD" shows those with a word, such as creature, gun, oscillator or 5d\n`;
  await print(shown.join('\n'));
}

function builtInSections(isWhole: boolean): Section[] {
  const patterns = builtIns()
    .listed(isWhole ? undefined : FIRST_PATTERNS)
    .map(({ name, d, kind, about, rule }) => [
      name,
      `${d}D`,
      kind,
      about,
      kind === 'creature' ? '' : rule,
    ]);
  const rules = [...NAMED_RULES].map(([name, { rule, about, start }]) => [
    name,
    `${start.d}D`,
    parseNotation(rule).rule.family === 'lenia' ? 'Lenia' : rule,
    about,
  ]);
  return [
    ['Patterns, for pattern=NAME', patterns.toSorted((a, b) => parseInt(a[1]) - parseInt(b[1]))],
    ['Scenes, for preset=NAME', [...PRESETS].map(([name, { about }]) => [name, about])],
    ['Rules, for rule=NAME', rules],
  ];
}

async function speciesOf(file: string): Promise<Section> {
  const text = textOf(await bytesOf(file));
  const all = blame(file, () => speciesIn(text));
  return ['Species, for pattern=FILE#NUMBER', all.map((each) => [`#${each.place}`, titleOf(each)])];
}

function table(rows: readonly string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row: string[]): string => row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return rows.map((row) => `  ${line(row).trimEnd()}\n`).join('');
}
