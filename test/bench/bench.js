/**
 * `npm run bench`, or `npm run bench -- waits steps` for some sections. It prints Markdown, and with
 * `--write` also replaces the tables that docs/performance.md shows.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { format } from 'prettier';
import { ROOT, release } from './harness.js';
import { peer } from './peer.js';

/** Each is a file in sections/ that exports a `title`, its `headings`, and `rows()`. */
const SECTIONS = [
  'waits',
  'steps',
  'frames',
  'light',
  'gallery',
  'open',
  'rules',
  'hunt',
  'finds',
  'files',
  'output',
  'lenia',
  'scale',
  'page',
];
const PAGE = join(ROOT, 'docs/performance.md');

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !SECTIONS.includes(name));
if (unknown) {
  console.error(`${unknown} is no section; use some of ${SECTIONS.join(', ')}`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}.`);
if (!peer) console.error('Set BRANE_BQN and BRANE_ORIGINAL to compare with the original.');
if (!release && !values.write)
  console.error('Set BRANE_RELEASE to compare with an earlier release.');

for (const name of positionals.length > 0 ? positionals : SECTIONS) {
  const { title, headings, rows } = await import(`./sections/${name}.js`);
  let table = '';
  const add = (cells) => {
    const line = `| ${cells.join(' | ')} |`;
    console.log(line);
    table += `${line}\n`;
  };
  console.log(`\n## ${title}\n`);
  add(headings);
  add(headings.map(() => '---'));
  for await (const cells of rows()) add(cells);
  if (values.write) await replaceTable(title, table);
}

async function replaceTable(title, table) {
  const [before, after] = readFileSync(PAGE, 'utf8').split(`## ${title}\n`);
  if (after === undefined) return;
  const page = `${before}## ${title}\n${after.replace(/(^\|.*\n)+/m, () => table)}`;
  writeFileSync(PAGE, await format(page, { parser: 'markdown' }));
}
