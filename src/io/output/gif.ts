/** Turns frames into indexed ones of a GIF's size. ffmpeg packs those, or else gifenc does. */
import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { range } from '../../engine/shape.js';
import { findFfmpeg, startGif } from '../../ffmpeg/codecs.js';
import { Indexer } from '../../renderer/raster/indexer.js';
import { paletteFor } from '../../renderer/raster/quantise.js';
import type { OutputRequest } from './file-output.js';
import type { Codec, Packer, Packing } from './film.js';

/** An indexed frame ends with its palette: blue, green, red and alpha for each of 256 entries. */
const PALETTE_BYTES = 1024;
/** The entry that a lit GIF leaves clear, for a pixel that is as the last frame had it. */
const UNCHANGED = 255;
/** The disposal of a frame that the next is drawn over, and the last byte of a file. */
const STAYS = 1;
const TRAILER = ';';

export function gifCodec({ video }: OutputRequest): Codec {
  return video.trueColour
    ? { encoding: 'rgb', fairQuality: 14, looksAhead: true, start: quantised, stamp }
    : { encoding: 'indexed', start: flat, stamp };
}

/** It keeps its own colours, so it has no quality to give up, and shrinks by taking the nearest pixel. */
function flat(packing: Packing, path: string): Promise<Packer> {
  const { width, height, drawn } = packing;
  const nearest = (place: number, side: 'width' | 'height'): number =>
    Math.floor(((place + 0.5) * drawn[side]) / packing[side]);
  return packerOf(packing, path, (frame) => {
    if (width === drawn.width) return frame;
    const pixels = new Uint8Array(width * height).map(
      (_, i) =>
        frame[nearest(Math.floor(i / width), 'height') * drawn.width + nearest(i % width, 'width')],
    );
    return Buffer.concat([pixels, frame.subarray(-PALETTE_BYTES)]);
  });
}

/** One palette serves the whole film. A lower quality has fewer colours, and lets each pixel stray further. */
function quantised(packing: Packing, path: string, sample: Iterable<Uint8Array>): Promise<Packer> {
  const { width, height, quality } = packing;
  const pictures = (function* () {
    for (const frame of sample) yield shrunk(frame, packing);
  })();
  const palette = paletteFor(pictures, width, 12 + 4 * quality, UNCHANGED);
  const tolerance = Math.min(21, Math.round(6 * Math.log2(100 / quality)));
  const indexer = new Indexer(palette, width, height, tolerance);
  const colours = Buffer.alloc(PALETTE_BYTES, Buffer.of(0, 0, 0, 255)).fill(0, 4 * UNCHANGED);
  palette.colours.forEach((colour, entry) => colours.set(colour.toReversed(), 4 * entry));
  return packerOf(packing, path, (frame) =>
    Buffer.concat([indexer.next(shrunk(frame, packing)), colours]),
  );
}

/** Each new pixel is the mean of the area that it covers. */
function shrunk(rgb: Uint8Array, { width, height, drawn }: Packing): Uint8Array {
  if (width === drawn.width) return rgb;
  /** Shrinks columns of `from` pixels, and gives them as rows of `to`. Twice over, that does both axes. */
  const pass = (source: Uint8Array, from: number, to: number): Uint8Array => {
    const rowBytes = source.length / from;
    const result = new Uint8Array(rowBytes * to);
    const sums = new Float32Array(rowBytes);
    const step = from / to;
    for (let y = 0; y < to; y++) {
      sums.fill(0.5);
      for (let row = Math.floor(y * step); row < Math.min(from, (y + 1) * step); row++) {
        const share = (Math.min(row + 1, (y + 1) * step) - Math.max(row, y * step)) / step;
        for (let i = 0; i < rowBytes; i++) sums[i] += share * source[row * rowBytes + i];
      }
      for (let i = 0; i < rowBytes; i += 3)
        for (let channel = 0; channel < 3; channel++)
          result[i * to + 3 * y + channel] = sums[i + channel];
    }
    return result;
  };
  return pass(pass(rgb, drawn.height, height), drawn.width, width);
}

async function packerOf(
  packing: Packing,
  path: string,
  indexed: (frame: Uint8Array) => Uint8Array,
): Promise<Packer> {
  const program = findFfmpeg();
  const packer = await (program ? startGif(program, packing, path) : startGifenc(packing, path));
  return { ...packer, write: (frame) => packer.write(indexed(frame)) };
}

async function startGifenc(
  { width, height, fps, shifting, trueColour }: Packing,
  path: string,
): Promise<Packer> {
  const encoder = (await import('gifenc')).default.GIFEncoder({ auto: false });
  let before: Uint8Array | undefined;
  let count = 0;
  encoder.writeHeader();
  return {
    write(frame) {
      const first = count === 0;
      const colours = frame.subarray(-PALETTE_BYTES);
      const palette = range(256).map((i) => [2, 1, 0].map((channel) => colours[4 * i + channel]));
      const pixels = frame
        .subarray(0, -PALETTE_BYTES)
        .map((entry, i) => (entry === before?.[i] ? UNCHANGED : entry));
      if (trueColour) before = frame;
      // Delays are whole centiseconds, so the rounding is carried from frame to frame.
      const delay =
        10 * (Math.round((100 * (count + 1)) / fps) - Math.round((100 * count++) / fps));
      const marking = { transparent: trueColour, transparentIndex: UNCHANGED, dispose: STAYS };
      encoder.writeFrame(pixels, width, height, {
        ...marking,
        first,
        delay,
        palette: (first || shifting) && palette,
      });
      appendFileSync(path, encoder.bytesView());
      encoder.reset();
    },
    finish: () => appendFileSync(path, TRAILER),
  };
}

/** A comment extension, before the trailer. Its text is in blocks, each led by its length, and an empty one ends them. */
function stamp(path: string, text: string): void {
  const blocks = text.replace(/.{1,255}/g, (block) => String.fromCharCode(block.length) + block);
  truncateSync(path, statSync(path).size - 1);
  appendFileSync(path, `\x21\xfe${blocks}\0${TRAILER}`, 'latin1');
}
