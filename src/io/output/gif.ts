import gifenc from 'gifenc';
import { statSync } from 'node:fs';
import { formatBytes } from '../../engine/limits.js';
import { range } from '../../engine/shape.js';
import { counted } from '../../pipeline/world/reporter.js';
import type { Target } from '../files.js';
import { gifComment } from '../stamps.js';
import { type FileOutput, type VideoFormat } from './file-output.js';

/** The entry that a lit picture's palette leaves free, and the disposal that keeps a frame in place. */
const UNCHANGED = 255;
const KEEP = 1;

/** Writes a GIF without ffmpeg, a frame at a time. */
export function openGif(
  target: Target,
  { width, height, fps, shifting, trueColour, stamp }: VideoFormat,
): FileOutput {
  const draft = target.draft();
  const encoder = gifenc.GIFEncoder({ auto: false });
  const flush = (): void => {
    draft.append(encoder.bytesView());
    encoder.reset();
  };
  let before: Uint8Array | undefined;
  /** Marking what has not changed shrinks a dithered backdrop, and would swell flat noise. */
  const changesIn = (pixels: Uint8Array): Uint8Array => {
    const last = before;
    before = pixels.slice();
    return last ? pixels.map((index, i) => (index === last[i] ? UNCHANGED : index)) : pixels;
  };
  const marking = { transparent: true, transparentIndex: UNCHANGED, dispose: KEEP };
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
      const pixels = bytes.subarray(0, width * height);
      encoder.writeFrame(trueColour ? changesIn(pixels) : pixels, width, height, {
        ...(trueColour && marking),
        palette,
        delay,
        first: index === 0,
        repeat: 0,
      });
      flush();
    },
    async finish(length) {
      if (stamp) draft.append(gifComment(stamp));
      encoder.finish();
      flush();
      const { size } = statSync(draft.path);
      await draft.commit();
      return `${target.path} (${counted(length, 'frame')}, ${formatBytes(size)})`;
    },
    abort: draft.discard,
  };
}
