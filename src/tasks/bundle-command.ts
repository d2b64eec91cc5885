/**
 * A step of the build: makes the command one file, and keeps what V8 compiles of it. Loading its modules one
 * by one, and compiling them, would be half of a short run. Each still runs only when it is first imported.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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
const command = packagePath(bin.brane);
const { metafile, outputFiles } = await build({
  entryPoints: [packagePath('dist', 'cli', 'main.js')],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minify: true,
  metafile: true,
  write: false,
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  define: { 'import.meta.url': 'bundleUrl' },
});
// A script that is compiled from a cache has no import() of its own, so it is handed one.
const code = outputFiles[0].text.replace(/^#!.*/, '').replace(/\bimport\(/g, 'importPackage(');
writeFileSync(
  packagePath('dist', 'cli', 'bundle.js'),
  `(function (require, importPackage, bundleUrl) {'use strict';${code}})\n/*!\n${noticesFor([metafile])}\n*/\n`,
);

/** Another version of Node rejects the cache, and compiles the bundle as usual. */
const LOADER = `#!/usr/bin/env node
const fs = require('node:fs');
const filename = require.resolve('./bundle.js');
const cachedData = fs.readFileSync(filename + '.cache');
const script = new (require('node:vm').Script)(fs.readFileSync(filename, 'utf8'), { filename: 'bundle.js', cachedData });
script.runInThisContext()(require, (name) => import(name), require('node:url').pathToFileURL(__filename).href);
`;
// The cache holds only what has run, so it is taken at the end of typical commands, each of which adds to it.
const KEEP = `process.on('exit', () => fs.writeFileSync(filename + '.cache', script.createCachedData()));`;
const scratch = mkdtempSync(join(tmpdir(), 'brane-'));
writeFileSync(packagePath('dist', 'cli', 'bundle.js.cache'), '');
writeFileSync(command, LOADER + KEEP, { mode: 0o755 });
for (const look of [[], ['light=soft', 'ghost=0.5'], ['light=soft', 'surface=smooth']])
  execFileSync(process.execPath, [command, 'steps=2', 'threads=1', ...look], {
    cwd: scratch,
    stdio: 'pipe',
  });
writeFileSync(command, LOADER);
rmSync(scratch, { recursive: true });
