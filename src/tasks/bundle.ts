/** The last step of the build: makes the viewer one file, so that `out=x.html` needs no bundler. */
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, type Metafile } from 'esbuild';
import { FIRST_PATTERNS } from '../find/objects/built-ins.js';
import { builtInPatterns, builtIns, builtInText } from '../io/built-in.js';
import { packagePath } from '../io/files.js';
import { VIEWER } from '../io/output/page.js';
import { noticesFor } from './notices.js';

/** The order of the groups of one dimension in the list of patterns. */
const KINDS = 'creature,gun,ship,bug,puffer,rake,methuselah,oscillator,still life,other'.split(',');

const metafiles: Metafile[] = [];
const source = (file: string): string => readFileSync(packagePath('src', 'page', file), 'utf8');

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

// Of the comments, only brane's own line bears on the cells.
const files = ['finds.txt', ...builtInPatterns().map((name) => `${name}.rle`)].map((file) => [
  file,
  builtInText(file).replace(/^#(N|O|C (?!brane )).*\n/gm, ''),
]);
const listed = builtIns().listed();
const grouped = listed
  .toSorted((a, b) => a.d - b.d || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
  .map((each) => ({ ...each, group: `${each.d}D ${each.kind}s` }));
const list = [
  ...listed.slice(0, FIRST_PATTERNS.length).map((each) => ({ ...each, group: 'To start with' })),
  ...grouped,
];
const worker = await bundle('worker/main.ts', { PATTERN_FILES: Object.fromEntries(files) });
const main = await bundle('main.ts', {
  WORKER_SOURCE: worker,
  PATTERN_LIST: list,
  VOLUME_SHADER: source('gl/volume.frag').replace(/^\s*(\/\/.*)?/gm, ''),
});
const script = await bundle('boot.ts', {
  PACKED_SCRIPT: gzipSync(main, { level: 9 }).toString('base64'),
});
const style = await bundle('style.css');
const viewer = source('index.html')
  .replace(/\n\s+/g, '\n')
  .replace('<style></style>', () => `<style>${style}</style>`)
  .replace('<script></script>', () => `<script>${script}</script>`);
writeFileSync(VIEWER, `${viewer}<!--\n${noticesFor(metafiles)}\n-->\n`);
