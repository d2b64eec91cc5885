/** The last step of the build: makes the viewer one file, so that `out=x.html` needs no bundler. */
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, type Metafile } from 'esbuild';
import { formatRule } from '../engine/rule.js';
import { builtInFinds, builtInPatterns, loadBuiltIn } from '../io/built-in.js';
import { packagePath } from '../io/files.js';
import { VIEWER } from '../io/output/page.js';
import { readFind } from '../find/objects/stored-find.js';
import { resolveRule } from '../pipeline/world/resolve-rule.js';
import { noticesFor } from './notices.js';

const metafiles: Metafile[] = [];

/** `constants` are the values of what the page's source only declares. */
async function bundle(entry: string, constants: Record<string, unknown> = {}): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: [packagePath('src', 'page', entry)],
    define: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: 'iife',
    target: 'es2023',
  });
  metafiles.push(metafile);
  return outputFiles[0].text;
}

const patterns = builtInPatterns().map(loadBuiltIn);
// Of the comments, only brane's own line bears on the cells.
const texts = patterns.map(({ source, text }) => [
  source,
  text.replace(/^#(N|O|C (?!brane )).*\n/gm, ''),
]);
const list = patterns.map((pattern) => {
  const { d, rule } = resolveRule({}, pattern);
  return { name: pattern.source, title: pattern.name ?? pattern.source, d, rule: formatRule(rule) };
});
const finds = builtInFinds();
for (const { name, kind, period, d, rule } of [...finds.values()].map(readFind))
  list.push({ name, title: `Period ${period} ${kind}`, d, rule: formatRule(rule) });
const worker = await bundle('worker/main.ts', {
  PATTERN_TEXTS: Object.fromEntries(texts),
  FIND_LINES: Object.fromEntries(finds),
});
const script = await bundle('main.ts', {
  WORKER_SOURCE: gzipSync(worker, { level: 9 }).toString('base64'),
  PATTERN_LIST: list,
});
const style = await bundle('style.css');
const viewer = readFileSync(packagePath('src', 'page', 'index.html'), 'utf8')
  .replace(/\n\s+/g, '\n')
  .replace('<style></style>', () => `<style>${style}</style>`)
  .replace('<script></script>', () => `<script>${script}</script>`);
writeFileSync(VIEWER, `${viewer}<!--\n${noticesFor(metafiles)}\n-->\n`);
