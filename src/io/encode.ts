/** Frames to the bytes that files and ffmpeg take. */
import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import type { Frame } from '../render/frame.js';
import { toRgb, writeRgb } from '../render/rgb.js';
import { toYuv } from '../render/yuv.js';
import { SMOOTHING } from '../run/design.js';

/** `png` is quick, for sequences; `still` is a PNG that takes longer and is smaller. */
export type Encoding = 'ppm' | 'png' | 'still' | 'indexed' | 'yuv';
export type Encoded = Partial<Record<Encoding, Uint8Array>>;

/** Draws a picture at some multiple of its size. */
export type Draw = (zoom: number) => Frame;

export function encode(draw: Draw, encodings: readonly Encoding[], smooth: boolean): Encoded {
  const frames: Frame[] = [];
  const encoded: Encoded = {};
  for (const encoding of encodings) {
    const zoom = smooth && encoding !== 'indexed' ? SMOOTHING : 1;
    encoded[encoding] ??= ENCODERS[encoding]((frames[zoom] ??= draw(zoom)), zoom);
  }
  return encoded;
}

const ENCODERS: Record<Encoding, (frame: Frame, zoom: number) => Uint8Array> = {
  ppm(frame, zoom) {
    const header = `P6\n${frame.width / zoom} ${frame.height / zoom}\n255\n`;
    const file = borrow(header.length + (3 * frame.pixels.length) / zoom ** 2);
    new TextEncoder().encodeInto(header, file);
    writeRgb(frame, file.subarray(header.length), zoom);
    return file;
  },
  png: (frame, zoom) => png(frame, zoom, 1),
  still: (frame, zoom) => png(frame, zoom, 7),
  /** ffmpeg's pal8: the indices, and then the palette as blue, green, red and alpha. */
  indexed({ pixels, palette }) {
    const bytes = borrow(pixels.length + 1024);
    bytes.set(pixels);
    for (let i = 0; i < 256; i++) bytes.set([palette[3 * i + 2], palette[3 * i + 1], palette[3 * i], 255], pixels.length + 4 * i);
    return bytes;
  },
  yuv: (frame, zoom) => toYuv(frame, zoom, borrow),
};

function png(frame: Frame, zoom: number, deflateLevel: number): Uint8Array {
  // Loaded here so that only runs that write a PNG pay for it.
  const pngjs = createRequire(import.meta.url)('pngjs') as { PNG: typeof PNG };
  const image = { width: frame.width / zoom, height: frame.height / zoom, data: Buffer.from(toRgb(frame, zoom).buffer) };
  const options = { colorType: 2, inputColorType: 2, inputHasAlpha: false, filterType: 0, deflateLevel, deflateStrategy: 0 } as const;
  return pngjs.PNG.sync.write(image as PNG, { ...options });
}

/** Fresh memory costs a page fault every 4 kB, so buffers that have been written out are used again. */
const spare: Uint8Array[] = [];
const lent = new WeakSet<Uint8Array>();

function borrow(length: number): Uint8Array {
  const i = spare.findIndex((buffer) => buffer.length === length);
  const buffer = i < 0 ? new Uint8Array(length) : spare.splice(i, 1)[0];
  lent.add(buffer);
  return buffer;
}

/** Takes back the buffers of a frame that nothing reads any more. */
export function recycle(encoded: Encoded): void {
  for (const buffer of Object.values(encoded)) if (lent.delete(buffer)) spare.unshift(buffer);
  spare.length = Math.min(spare.length, 16);
}
