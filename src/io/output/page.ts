/** `out=x.html`: the viewer, with a run's options and pattern in it. */
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { withoutOptions } from '../../options/texts.js';
import { forPage, heldFile } from '../../page/scene/scene.js';
import { packagePath, Target } from '../files.js';
import { isPrivate } from '../stamps.js';
import type { FileOutput, OutputRequest, OutputSubject } from './file-output.js';

export const VIEWER = packagePath('dist', 'page', 'viewer.html');
const START = '<script id="start" type="application/json">';

export async function openPage({ path, subject }: OutputRequest): Promise<FileOutput> {
  const { options, config } = subject as OutputSubject;
  if (!existsSync(VIEWER)) throw new Error('the viewer is not built; run "npm run build"');
  const target = new Target(path, 'out');
  // A page is for handing on, so it holds a file's cells and not its path.
  const own = isPrivate(options.pattern ?? '') ? config.placed?.pattern : undefined;
  const held = own && { pattern: [await heldFile(basename(own.source), own.toText())] };
  // A preset's time= is for its still, and a page plays from the start.
  const texts = withoutOptions(options.texts, options.given.includes('time') ? [] : ['time']);
  // With every `<` escaped, no text in the options can end their element.
  const json = JSON.stringify({ ...forPage(texts), ...held }).replaceAll('<', '\\u003c');
  const html = readFileSync(VIEWER, 'utf8').replace(START, () => START + json);
  return {
    keeps: 'none',
    async finish() {
      await target.write(html);
      return path;
    },
  };
}
