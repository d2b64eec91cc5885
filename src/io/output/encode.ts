/** Frames to the bytes that files and ffmpeg take. */
import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import type { Image, Picture } from '../../raster/image.js';
import type { Surface } from '../../raster/surface.js';
import type { Encoded, Encoding } from '../../run/output.js';

/** Groups encodings by the smoothing that their picture takes: one of 256 colours can have none. */
export function bySmoothing(
  encodings: readonly Encoding[],
  smoothing: number,
): [number, Encoding[]][] {
  const smoothingFor = (encoding: Encoding): number => (encoding === 'indexed' ? 1 : smoothing);
  return [...new Set(encodings.map(smoothingFor))].map((each) => [
    each,
    encodings.filter((encoding) => smoothingFor(encoding) === each),
  ]);
}

export function encode(picture: Picture, encodings: readonly Encoding[]): Encoded {
  return Object.fromEntries([...new Set(encodings)].map((each) => [each, ENCODERS[each](picture)]));
}

const ENCODERS: Record<Encoding, (picture: Picture) => Uint8Array> = {
  rgb: (picture) => picture.image().rgb.slice(),
  ppm(picture) {
    const { width, height, rgb } = picture.image();
    return joined(Buffer.from(`P6\n${width} ${height}\n255\n`), rgb);
  },
  png: (picture) => encodePng(picture.image(), 1),
  still: (picture) => encodePng(picture.image()),
  indexed: ({ indexed }) => pal8(indexed as Surface),
  yuv: (picture) => joined(picture.yuv(), new Uint8Array()),
};

/** ffmpeg's pal8: the indices, and then the palette as blue, green, red and alpha. */
function pal8({ pixels, palette, paletteSize }: Surface): Uint8Array {
  const colours = Buffer.alloc(1024, Buffer.from([0, 0, 0, 255]));
  const firstWith = new Map<number, number>();
  const aliases = Uint8Array.from({ length: paletteSize }, (_, i) => {
    const colour = (palette[3 * i] << 16) | (palette[3 * i + 1] << 8) | palette[3 * i + 2];
    colours.writeUIntLE(colour, 4 * i, 3);
    if (!firstWith.has(colour)) firstWith.set(colour, i);
    return firstWith.get(colour) ?? i;
  });
  const bytes = joined(pixels, colours);
  // ffmpeg 5.1 gives the wrong colour to any entry that repeats an earlier one, so those go unused.
  if (firstWith.size < paletteSize)
    for (let i = 0; i < pixels.length; i++) bytes[i] = aliases[bytes[i]];
  return bytes;
}

export function encodePng({ width, height, rgb }: Image, deflateLevel = 6): Uint8Array {
  // Loaded here so that only runs that write a PNG pay for it.
  const pngjs = createRequire(import.meta.url)('pngjs') as { PNG: typeof PNG };
  const image = { width, height, data: Buffer.from(rgb.buffer, rgb.byteOffset, rgb.length) };
  return pngjs.PNG.sync.write(image as PNG, {
    colorType: 2,
    inputColorType: 2,
    inputHasAlpha: false,
    filterType: 0,
    deflateLevel,
    deflateStrategy: 0,
  });
}

/** Fresh memory costs a page fault every 4 kB, so buffers that have been written out are used again. */
const spare: Uint8Array[] = [];
const lent = new WeakSet<Uint8Array>();

function joined(head: Uint8Array, tail: Uint8Array): Uint8Array {
  const length = head.length + tail.length;
  const i = spare.findIndex((buffer) => buffer.length === length);
  const buffer = i < 0 ? new Uint8Array(length) : spare.splice(i, 1)[0];
  buffer.set(head);
  buffer.set(tail, head.length);
  lent.add(buffer);
  return buffer;
}

/** Takes back the buffers of a frame that nothing reads any more. */
export function recycle(encoded: Encoded): void {
  for (const buffer of Object.values(encoded)) if (lent.delete(buffer)) spare.unshift(buffer);
  spare.length = Math.min(spare.length, 16);
}
