/** Writes a GIF: any that is in true colour, and a flat one where there is no ffmpeg. */
import { appendFileSync } from 'node:fs';
import { range } from '../../engine/shape.js';
import { findFfmpeg, startGif } from '../../ffmpeg/codecs.js';
import { Indexer } from '../../renderer/raster/indexer.js';
import { paletteFor } from '../../renderer/raster/quantise.js';
import { gifBlocks } from '../stamps.js';
import type { Codec, Packer, Packing, OutputRequest } from './file-output.js';
import { Lzw, UNCHANGED } from './lzw.js';

export function gifCodec({ video }: OutputRequest): Codec {
  return video.trueColour
    ? { encoding: 'rgb', fairQuality: 14, looksAhead: true, start: quantised }
    : { encoding: 'indexed', start: flat };
}

/** It keeps its own colours, so it has no quality to give up. */
function flat(packing: Packing, path: string): Packer | Promise<Packer> {
  const { width, height, drawn } = packing;
  const program = width === drawn.width && findFfmpeg();
  if (program) return startGif(program, packing, path);
  const lzw = new Lzw(width * height);
  const nearest = (place: number, side: 'width' | 'height'): number =>
    Math.floor(((place + 0.5) * drawn[side]) / packing[side]);
  const sources = Int32Array.from(
    range(width * height),
    (i) => nearest(Math.floor(i / width), 'height') * drawn.width + nearest(i % width, 'width'),
  );
  const pixels = new Uint8Array(width * height);
  return fileOf(packing, path, (frame) => {
    for (let i = 0; i < pixels.length; i++) pixels[i] = frame[sources[i]];
    const colours = frame.subarray(-1024);
    const palette = range(256).flatMap((i) => [2, 1, 0].map((channel) => colours[4 * i + channel]));
    return { palette, data: lzw.exact(pixels) };
  });
}

/** One palette serves the whole film. A lower quality has fewer colours, and lets each pixel stray further. */
function quantised(packing: Packing, path: string, sample: Iterable<Uint8Array>): Packer {
  const { width, height, quality } = packing;
  const pictures = (function* () {
    for (const frame of sample) yield shrunk(frame, packing);
  })();
  const palette = paletteFor(pictures, width, 12 + 4 * quality, UNCHANGED);
  const tolerance = Math.min(17, Math.round(6 * Math.log2(100 / quality)));
  const indexer = new Indexer(palette, width, height, tolerance);
  const lzw = new Lzw(width * height);
  return fileOf(packing, path, (frame) => {
    indexer.next(shrunk(frame, packing));
    return { palette: palette.colours.flat(), data: lzw.lossy(indexer), isChanges: true };
  });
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

interface Packed {
  readonly palette: readonly number[];
  readonly data: Uint8Array;
  /** Whether `UNCHANGED` lets the frame before show through. */
  readonly isChanges?: boolean;
}

const LOOP_FOR_EVER = Buffer.from('\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0', 'latin1');
/** The flags for a table of 256 colours, and for a frame that stays on the screen. */
const HAS_TABLE = 0x87;
const STAYS = 4;
const word = (value: number): number[] => [value & 255, value >> 8];

/** The layout is that of the GIF89a specification. */
function fileOf(
  { width, height, fps }: Packing,
  path: string,
  pack: (frame: Uint8Array) => Packed,
): Packer {
  const size = [...word(width), ...word(height)];
  let first: Buffer | undefined;
  let count = 0;
  return {
    write(frame) {
      const { palette, data, isChanges } = pack(frame);
      const table = Buffer.concat([Buffer.from(palette)], 768);
      const screen = [...Buffer.from('GIF89a'), ...size, HAS_TABLE, 0, 0, ...table];
      const head = first ? [] : [...screen, ...LOOP_FOR_EVER];
      // Delays are whole centiseconds, so the rounding is carried from frame to frame.
      const delay = Math.round((100 * (count + 1)) / fps) - Math.round((100 * count++) / fps);
      const control = [0x21, 0xf9, 4, STAYS + Number(isChanges ?? 0), ...word(delay), UNCHANGED, 0];
      const own = (first ??= table).equals(table) ? [0] : [HAS_TABLE, ...table];
      const image = [0x2c, ...word(0), ...word(0), ...size, ...own, 8];
      appendFileSync(
        path,
        Buffer.concat([Buffer.from([...head, ...control, ...image]), gifBlocks(data)]),
      );
    },
    finish: () => appendFileSync(path, ';'),
  };
}
