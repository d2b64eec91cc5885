/** What a run that finds patterns has to write: a file for each, and tables that name the files. */
import papa from 'papaparse';
import { hashOf } from '../engine/noise.js';

export interface PatternFile {
  readonly name: string;
  /** Differs whenever the text would, if that can change. */
  readonly version?: string;
  readonly text: () => string;
}

export interface Listing {
  readonly files: readonly PatternFile[];
  /** The text of each, by its file's name. */
  readonly tables: Readonly<Record<string, string>>;
}

/** `header` names the fields of each row that are its columns. A list's items have spaces between. */
export function csvOf(header: string, rows: readonly object[]): string {
  const columns = header.split(' ');
  const fieldsOf = (row: object): unknown[] =>
    columns.map((name) => [row[name as keyof object]].flat().join(' '));
  return `${papa.unparse([columns, ...rows.map(fieldsOf)], { newline: '\n' })}\n`;
}

export function markdownTable(headings: readonly string[], rows: readonly unknown[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

/** Eight letters and digits that tell a file from others of its kind. */
export function tagOf(text: string): string {
  return hashOf(new TextEncoder().encode(text)).toString(36).slice(-8);
}
