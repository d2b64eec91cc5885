/**
 * A step of the build: makes the command one CommonJS file. Loading its modules one by one would be
 * a third of the time of a short run. Each module still runs only when it is first imported.
 */
import { appendFileSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { packagePath } from '../io/files.js';
import { noticesFor } from './notices.js';

/** Packages that nearly every run needs, or that come in many files. */
const INLINED = [
  '@exodus/bytes',
  'commander',
  'culori',
  'damerau-levenshtein',
  'earcut',
  'get-stream',
  'meta-png',
  'pretty-bytes',
  'signal-exit',
  'which',
];

const { dependencies, bin } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as {
  dependencies: Record<string, string>;
  bin: { brane: string };
};
const { metafile } = await build({
  entryPoints: [packagePath('dist', 'cli', 'main.js')],
  outfile: packagePath(bin.brane),
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minify: true,
  metafile: true,
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  define: { 'import.meta.url': 'bundleUrl' },
  banner: {
    js: `'use strict';const bundleUrl = require('node:url').pathToFileURL(__filename).href;`,
  },
});
appendFileSync(packagePath(bin.brane), `\n/*!\n${noticesFor([metafile])}\n*/\n`);
