/** Frames to the bytes that files and ffmpeg take. */
import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import type { Image } from '../../raster/image.js';
import { Surface } from '../../raster/surface.js';
import { SMOOTHING } from '../../run/settings.js';

/** `png` is quick, for sequences; `still` is a PNG that takes longer and is smaller. */
export type Encoding = 'ppm' | 'png' | 'still' | 'indexed' | 'yuv';
export type Encoded = Partial<Record<Encoding, Uint8Array>>;

export class Encoder {
  private readonly surfaces: Surface[] = [];

  constructor(
    private readonly size: { readonly width: number; readonly height: number },
    private readonly smooth: boolean,
  ) {}

  /** `draw` is called once, or twice if a smooth picture and an indexed one are both wanted. */
  encode(draw: (surface: Surface) => void, encodings: readonly Encoding[]): Encoded {
    const drawn = new Set<Surface>();
    const encoded: Encoded = {};
    for (const encoding of encodings) {
      const zoom = this.smooth && encoding !== 'indexed' ? SMOOTHING : 1;
      const surface = (this.surfaces[zoom] ??= new Surface(
        this.size.width,
        this.size.height,
        zoom,
      ));
      if (!drawn.has(surface)) draw(surface);
      drawn.add(surface);
      encoded[encoding] ??= ENCODERS[encoding](surface);
    }
    return encoded;
  }
}

const ENCODERS: Record<Encoding, (surface: Surface) => Uint8Array> = {
  ppm(surface) {
    const { width, height, rgb } = surface.image();
    return joined(Buffer.from(`P6\n${width} ${height}\n255\n`), rgb);
  },
  png: (surface) => encodePng(surface.image(), 1),
  still: (surface) => encodePng(surface.image()),
  indexed,
  yuv: (surface) => joined(surface.yuv(), new Uint8Array()),
};

/** ffmpeg's pal8: the indices, and then the palette as blue, green, red and alpha. */
function indexed({ pixels, palette, paletteSize }: Surface): Uint8Array {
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
