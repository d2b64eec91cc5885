/** `out=x.html`: the viewer, with a run's options and pattern in it. */
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { RunOptions } from '../../options/run.js';
import { pageOptions, withStart, type Start } from '../../page/start.js';
import type { RunConfig } from '../../run/config.js';
import { Target, packagePath } from '../files.js';

export const VIEWER = packagePath('dist', 'page', 'viewer.html');

/** Checks that the page can be written, and gives the function that writes it. It needs no frames. */
export function openPage(
  path: string,
  options: RunOptions,
  config: RunConfig,
): () => Promise<void> {
  const target = new Target(path, 'out');
  const given = pageOptions(
    Object.entries(options.texts).map(([name, texts]) => [name, texts[texts.length - 1]]),
  );
  const pattern = config.placed?.pattern;
  // A page is for handing on, so it keeps the pattern's name and not its folders.
  const page = pageOf(
    pattern
      ? { options: { ...given, pattern: basename(pattern.source) }, pattern: pattern.text }
      : { options: given },
  );
  return async () => target.write(page);
}

export function pageOf(start: Start): string {
  if (!existsSync(VIEWER)) throw new Error('the viewer is not built; run "npm run build"');
  return withStart(readFileSync(VIEWER, 'utf8'), start);
}
