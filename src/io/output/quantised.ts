import * as fs from 'node:fs';
import { clamp, range } from '../../engine/shape.js';
import { DEFAULT_QUALITY } from '../../options/output.js';
import { Indexer } from '../../renderer/raster/indexer.js';
import { Histogram } from '../../renderer/raster/quantise.js';
import type { Reporter } from '../../pipeline/world/reporter.js';
import type { Target } from '../files.js';
import type { FileOutput, VideoFormat } from './file-output.js';

/** What stands still is stored once, so it can have colours of its own for few bytes. With fewer, a backdrop has rings. */
const STILL_COLOURS = 32;

/** Divided by the quality, this is how many levels a pixel may drift before it is drawn again. */
const MOST_DRIFT = 30;

/**
 * Puts true colour into an output of 256, with one palette for the whole film. That is known only at
 * the end, so until then the frames wait in a temporary file beside the target.
 */
export function quantised(
  indexed: FileOutput,
  target: Target,
  { width, height, quality = DEFAULT_QUALITY }: VideoFormat,
  reporter: Reporter,
): FileOutput {
  const spool = target.draft();
  const histogram = new Histogram();
  const still = new Histogram();
  const before = new Uint8Array(3 * width * height);
  return {
    encoding: 'rgb',
    async write(rgb) {
      histogram.add(rgb);
      still.add(rgb, before);
      before.set(rgb);
      spool.append(rgb);
    },
    async finish(length) {
      // One entry is left for the encoder to mark unchanged pixels with.
      const colours = histogram.palette(clamp(4 * quality, 16, 255));
      const room = Math.min(STILL_COLOURS, 255 - colours.length);
      const palette = [...colours, ...(room > 0 ? still.palette(room) : [])];
      const indexer = new Indexer(palette, width, height);
      const rgb = new Uint8Array(3 * width * height);
      const bytes = new Uint8Array(width * height + 1024);
      range(256).forEach((i) =>
        bytes.set(
          [...(palette[i] ?? [0, 0, 0]).toReversed(), i < 255 ? 255 : 0],
          width * height + 4 * i,
        ),
      );
      const file = fs.openSync(spool.path, 'r');
      try {
        for (let frame = 0; frame < length; frame++) {
          fs.readSync(file, rgb);
          bytes.set(indexer.next(rgb, frame === 0 ? -1 : Math.floor(MOST_DRIFT / quality)));
          await indexed.write?.(bytes, frame, length);
          await reporter.progress('frames to the GIF', frame + 1, length);
        }
      } finally {
        fs.closeSync(file);
        spool.discard();
      }
      return indexed.finish(length);
    },
    abort() {
      spool.discard();
      indexed.abort?.();
    },
  };
}
