/** Frames to the bytes that files and ffmpeg take. */
import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import { type Encoded, type Encoding, paint, type PaintJob } from '../../pipeline/output.js';
import { type Image, type Picture, toRgba } from '../../renderer/raster/image.js';
import type { Surface } from '../../renderer/raster/surface.js';
import { yuvOf } from '../../renderer/raster/yuv.js';

export function encode(picture: Picture, encoding: Encoding): Uint8Array {
  if (encoding === 'indexed') return pal8(picture.indexed as Surface);
  const image = picture.image();
  switch (encoding) {
    case 'rgb':
      return image.rgb.slice();
    case 'rgba':
      return toRgba(image);
    case 'ppm':
      return joined(Buffer.from(`P6\n${image.width} ${image.height}\n255\n`), image.rgb);
    case 'png':
      return encodePng(image, 1);
    case 'small-png':
      return encodePng(image, 6, !picture.indexed);
    case 'yuv':
    case 'yuv601':
      return joined(yuvOf(image, encoding === 'yuv' ? 'bt709' : 'bt601'));
  }
}

export const paintForFiles = (job: PaintJob): Promise<Encoded> => paint(job, encode);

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

const FILTER = { none: 0, sub: 1, paeth: 4 };
/** A smooth picture of more pixels than this is packed in a third of the time, into about 7% more bytes. */
const LARGE = 2 ** 22;

/** Filtering shrinks smooth pictures, and swells those of few colours. */
export function encodePng(image: Image, deflateLevel = 6, filtered = false): Uint8Array {
  const { width, height, alpha } = image;
  const pixels = alpha ? toRgba(image) : image.rgb;
  const isLarge = filtered && width * height > LARGE;
  // Loaded here so that only runs that write a PNG pay for it.
  const pngjs = createRequire(import.meta.url)('pngjs') as { PNG: typeof PNG };
  const data = Buffer.from(pixels.buffer, pixels.byteOffset, pixels.length);
  return pngjs.PNG.sync.write({ width, height, data } as PNG, {
    colorType: alpha ? 6 : 2,
    inputColorType: alpha ? 6 : 2,
    inputHasAlpha: alpha !== undefined,
    filterType: !filtered ? FILTER.none : isLarge ? FILTER.sub : FILTER.paeth,
    deflateLevel: isLarge ? Math.min(deflateLevel, 4) : deflateLevel,
    deflateStrategy: 0,
  });
}

/** Fresh memory costs a page fault every 4 kB, so buffers that have been written out are used again. */
const spare: Uint8Array[] = [];
const lent = new WeakSet<Uint8Array>();

function joined(head: Uint8Array, tail: Uint8Array = new Uint8Array()): Uint8Array {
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
