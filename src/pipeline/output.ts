/** Where frames go, and how they become the bytes that are wanted there, on whichever thread. */
import { FlatRenderer } from '../renderer/flat/renderer.js';
import type { Frame, Renderer } from '../renderer/frame.js';
import { type Look, isLit } from '../renderer/look.js';
import type { Picture } from '../renderer/raster/image.js';
import type { Simulation } from './world/simulation.js';

/** `png` is quick, for sequences, and `small-png` takes longer. `yuv` is video in BT.709, and `yuv601` in WebP's BT.601. */
export type Encoding = 'rgb' | 'rgba' | 'ppm' | 'png' | 'small-png' | 'indexed' | 'yuv' | 'yuv601';
export type Encoded = Partial<Record<Encoding, Uint8Array>>;

export interface EncodedFrame {
  /** Its place among the `length` frames of its animation. */
  readonly index: number;
  readonly length: number;
  /** Whether it is the one that a still keeps. */
  readonly isStill: boolean;
  readonly encoded: Encoded;
  /** What it was drawn from, for an output that takes cells and not pixels. A net's pictures have none. */
  readonly frame?: Frame;
}

/** The frames that an output keeps. The others need not be made, and for none nothing is run. */
export type Keeps = 'every' | 'still' | 'none';

/**
 * Somewhere that frames go. A file that was there before stays until `finish` succeeds. A folder is
 * filled frame by frame, and the frames of an earlier run in it give way as it goes.
 */
export interface Output {
  readonly keeps: Keeps;
  /** What a frame must be encoded as. */
  encodings(isStill: boolean): Encoding[];
  write(frame: EncodedFrame): void | Promise<void>;
  finish(simulation?: Simulation): void | Promise<void>;
  abort?(): void;
}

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
