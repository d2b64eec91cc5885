/** Turns a frame into bytes, on whichever thread it is called. */
import type { Picture } from '../renderer/raster/image.js';
import type { Frame, Renderer } from '../renderer/frame.js';
import { type Look, isLit } from '../renderer/look.js';
import type { Encoded, Encoding } from './output.js';
import { FlatRenderer } from '../renderer/flat/renderer.js';

export interface PaintJob {
  readonly frame: Frame;
  readonly encodings: readonly Encoding[];
}

export type Encoder = (picture: Picture, encoding: Encoding, look: Look) => Uint8Array;

export async function paint({ frame, encodings }: PaintJob, encode: Encoder): Promise<Encoded> {
  const encoded: Encoded = {};
  for (const [smoothing, group] of bySmoothing(encodings, frame.look.smoothing)) {
    const look = { ...frame.look, smoothing };
    const picture = (await rendererFor(look)).render({ ...frame, look });
    for (const encoding of group) encoded[encoding] ??= encode(picture, encoding, look);
  }
  return encoded;
}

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

/** A renderer holds buffers and caches, so the last few are kept. */
const renderers = new Map<string, Renderer>();

export async function rendererFor(look: Look): Promise<Renderer> {
  const id = JSON.stringify(look);
  const renderer =
    renderers.get(id) ??
    (isLit(look)
      ? new (await import('../renderer/lit/renderer.js')).LitRenderer(look)
      : new FlatRenderer(look));
  renderers.set(id, renderer);
  if (renderers.size > 3) renderers.delete([...renderers.keys()][0]);
  return renderer;
}
