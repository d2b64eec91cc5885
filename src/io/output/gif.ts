import gifenc from 'gifenc';
import { statSync } from 'node:fs';
import { formatBytes } from '../../engine/limits.js';
import { range } from '../../engine/shape.js';
import { counted } from '../../run/reporter.js';
import type { Target } from '../files.js';
import { stampGif } from '../stamps.js';
import { type FileOutput, type VideoFormat } from './file-output.js';

/** Writes a GIF without ffmpeg, a frame at a time. */
export function openGif(
  target: Target,
  { width, height, fps, shifting, stamp }: VideoFormat,
): FileOutput {
  const draft = target.draft();
  const encoder = gifenc.GIFEncoder({ auto: false });
  const flush = (): void => {
    draft.append(encoder.bytesView());
    encoder.reset();
  };
  encoder.writeHeader();
  return {
    encoding: 'indexed',
    async write(bytes, index) {
      const colours = bytes.subarray(width * height);
      const palette =
        index === 0 || shifting
          ? range(256).map((i) => [2, 1, 0].map((channel) => colours[4 * i + channel]))
          : undefined;
      // Delays are whole centiseconds, so the rounding is carried from frame to frame.
      const delay = 10 * (Math.round((100 * (index + 1)) / fps) - Math.round((100 * index) / fps));
      encoder.writeFrame(bytes.subarray(0, width * height), width, height, {
        palette,
        delay,
        first: index === 0,
        repeat: 0,
      });
      flush();
    },
    async finish(length) {
      encoder.finish();
      flush();
      if (stamp) stampGif(draft.path, stamp);
      const { size } = statSync(draft.path);
      await draft.commit();
      return `${target.path} (${counted(length, 'frame')}, ${formatBytes(size)})`;
    },
    abort: draft.discard,
  };
}
