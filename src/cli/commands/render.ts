import { fpsOf } from '../../pipeline/timeline.js';
import { type OutFormat, outFormatOf } from '../../io/formats.js';
import { isMesh, MAX_FPS, meshIn } from '../../io/output/kinds.js';
import { renderToFiles } from '../../io/render-to-files.js';
import { idleNotes } from '../../options/option.js';
import type { RunOptions } from '../../options/run.js';
import { PAGE_IGNORES } from '../../page/start.js';
import { abilitiesOf } from '../../renderer/abilities.js';
import { reporter, say } from '../console.js';

export async function main({ texts }: RunOptions): Promise<void> {
  const options = await renderToFiles(texts, reporter);
  const { out = ['frames'] } = options;
  const formats = out.map(outFormatOf);
  const meshes = out.map((path) => meshIn(path, options));
  const writes = (...wanted: OutFormat[]): boolean => wanted.some((each) => formats.includes(each));
  const { trueColour } = abilitiesOf(options);
  const notes = idleNotes(options, [
    [PAGE_IGNORES, formats.every((kind) => kind === 'html'), 'on a page'],
    [
      ['px', 'label', 'aa', 'lens', 'cage', 'ghost', 'glow', 'sun', 'floor'],
      meshes.every(Boolean),
      'on a mesh, which holds only the cells',
    ],
    [['format'], !writes('folder'), 'without a folder of frames'],
    [['frames'], !writes('glb'), 'without a .glb'],
    [['base', 'join'], !meshes.includes('stl'), 'without an STL'],
    [
      ['fps'],
      !writes('gif', 'mp4', 'webp', 'html') && !options.seconds && options.frames !== 'all',
      'without a GIF, MP4 or WebP',
    ],
    [
      ['quality'],
      !writes('mp4', 'webp') && !(trueColour && writes('gif')),
      'without an MP4, a WebP or a lit GIF',
    ],
  ]);
  for (const [format, name] of [
    ['gif', 'GIF'],
    ['webp', 'WebP'],
  ] as const)
    if (writes(format) && fpsOf(options) > MAX_FPS[format])
      notes.push(
        `the ${name} runs at fps=${MAX_FPS[format]}${options.seconds ? `, and so for longer than seconds=${options.seconds}` : ''}, since browsers slow down any that is faster`,
      );
  if (writes('gif') && options.aa && !trueColour)
    notes.push('aa=on leaves the GIF as it is, since smoothing needs more than its 256 colours');
  for (const note of notes) say(`note: ${note}`);
  if (writes('folder') && !isMesh(options.format) && !writes('gif', 'mp4', 'webp'))
    say('for a loop instead, add out=loop.gif or out=loop.mp4');
  if (writes('gif', 'mp4', 'webp', 'png', 'ppm') && !options.given.includes('light') && !trueColour)
    say('for sun, shadows and smooth colour, add light=soft');
}
