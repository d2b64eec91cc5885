import { surfaceOf } from '../../pipeline/shot.js';
import { MAX_GIF_FPS } from '../../pipeline/timeline.js';
import { Conflict } from '../../options/layers.js';
import type { RunOptions } from '../../options/run.js';
import { type OutFormat, outFormatOf } from '../formats.js';

export type MeshFormat = 'glb' | 'stl' | 'vox';

export const isMesh = (format: string): format is MeshFormat =>
  format === 'glb' || format === 'stl' || format === 'vox';

type Asked = Pick<RunOptions, 'format' | 'frames'>;

/** The kind of mesh that a file holds, or each frame of a folder. */
export function meshIn(path: string, { format }: Pick<Asked, 'format'>): MeshFormat | undefined {
  const kind = outFormatOf(path) === 'folder' ? format : outFormatOf(path);
  return isMesh(kind) ? kind : undefined;
}

export const holdsOneFrame = (format: OutFormat, { frames }: Asked): boolean =>
  format === 'png' || format === 'ppm' || (isMesh(format) && frames === 'last');

/** Refuses options that one of the files cannot honour. */
export function checkOutputs(paths: readonly string[], options: RunOptions): void {
  const { bg, format, frames } = options;
  const surface = surfaceOf(options);
  const firstOf = (...kinds: string[]): string | undefined =>
    paths.find((path) => kinds.includes(outFormatOf(path)));
  // A mesh and a page have no background to clear.
  const opaque = firstOf('gif', 'mp4', 'ppm', 'stream', format === 'ppm' ? 'folder' : '');
  if (bg === 'none' && opaque !== undefined)
    throw new Conflict(
      'bg',
      `bg=none needs a format with alpha, and out=${opaque} has none; write a .png or .webp, or frames with format=png`,
    );
  const single = firstOf('stl', 'vox');
  if (frames === 'all' && single !== undefined)
    throw new Conflict(
      'frames',
      `frames=all animates a GLB, and out=${single} holds one frame; use out=FOLDER format=${outFormatOf(single)}`,
    );
  const printing = options.base ? 'base' : options.join ? 'join' : undefined;
  if (printing && surface !== 'cubes' && paths.some((path) => meshIn(path, options) === 'stl'))
    throw new Conflict(printing, `${printing}= holds cubes together; use surface=cubes`);
}

/** Browsers slow down any frame of 10 ms or less. A GIF times frames in centiseconds, and a WebP in milliseconds. */
export const MAX_FPS = { gif: MAX_GIF_FPS, webp: 90 };
