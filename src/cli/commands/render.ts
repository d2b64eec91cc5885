/** `brane` with no command: draws a run, and then says which options did nothing. */
import { destinationFor, type OutFormat } from '../../io/formats.js';
import { renderToFiles } from '../../io/render-to-files.js';
import { idleNotes } from '../../options/option.js';
import type { RunOptions } from '../../options/run.js';
import { PAGE_IGNORES } from '../../page/scene/scene.js';
import { fpsOf } from '../../pipeline/timeline.js';
import { note, reporter, say } from '../console.js';
import { isLit } from '../../renderer/look.js';

export async function main({ texts }: RunOptions): Promise<void> {
  const options = await renderToFiles(texts, reporter);
  const { out = ['frames'], seconds, time } = options;
  const files = out.map((path) => destinationFor(path, options));
  const singles = files.filter(({ isFolder }) => !isFolder);
  const writes = (...wanted: string[]): boolean =>
    singles.some(({ holds, title }) => wanted.includes(holds) || wanted.includes(title));
  const areAll = (kind: OutFormat['holds']): boolean => files.every(({ holds }) => holds === kind);
  const trueColour = isLit(options);
  const isTimed = seconds || time !== undefined || options.frames === 'all';
  const notes = idleNotes(options, [
    [PAGE_IGNORES, areAll('page'), 'on a page'],
    [
      ['px', 'label', 'aa', 'lens', 'cage', 'ghost', 'glow', 'sun', 'floor'],
      areAll('mesh'),
      'on a mesh, which holds only the cells',
    ],
    [['format'], singles.length === files.length, 'without a folder of frames'],
    [['frames'], !writes('GLB'), 'without a .glb'],
    [['base', 'join'], files.every(({ title }) => title !== 'STL'), 'without an STL'],
    [['time'], !writes('still', 'mesh', 'page'), 'without a still, a mesh or a page'],
    [['fps'], !writes('film', 'page') && !isTimed, 'without a GIF, MP4 or WebP'],
    [['budget'], !writes('film'), 'without a GIF, MP4 or WebP'],
    [
      ['quality'],
      !writes('MP4', 'WebP') && !(trueColour && writes('GIF')),
      'without an MP4, a WebP or a lit GIF',
    ],
  ]);
  for (const { title, maxFps = Infinity } of files)
    if (fpsOf(options) > maxFps)
      notes.push(
        `the ${title} runs at fps=${maxFps}${seconds ? `, and so for longer than seconds=${seconds}` : ''}, since browsers slow down any that is faster`,
      );
  if (writes('GIF') && options.aa && !trueColour)
    notes.push('aa=on leaves the GIF as it is, since smoothing needs more than its 256 colours');
  note(...new Set(notes));
  if (files.some(({ isFolder, holds }) => isFolder && holds === 'still') && !writes('film'))
    say('for a loop instead, add out=loop.gif or out=loop.mp4');
  if (writes('film', 'still') && !options.given.includes('light') && !trueColour)
    say('for sun, shadows and smooth colour, add light=soft');
}
