/** Draws and encodes one frame, on whichever thread it is called. */
import { rendererFor } from '../../render/choose.js';
import { type FrameSpec } from '../../render/renderer.js';
import type { Encoding, Frame } from '../../run/output.js';
import { bySmoothing, encode } from '../output/encode.js';

export interface PaintJob extends Omit<Frame, 'encoded'> {
  readonly spec: FrameSpec;
  readonly encodings: readonly Encoding[];
}

export async function paint({ spec, encodings, index, length }: PaintJob): Promise<Frame> {
  const encoded = {};
  for (const [smoothing, group] of bySmoothing(encodings, spec.settings.smoothing)) {
    const renderer = await rendererFor({ ...spec.settings, smoothing });
    Object.assign(encoded, encode(renderer.render(spec), group));
  }
  return { index, length, encoded };
}
