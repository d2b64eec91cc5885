/** Draws and encodes frames on a worker thread, keeping the painter from one to the next. */
import { Painter, type RenderSettings, type FrameSpec } from '../../render/flat/renderer.js';
import { Encoder, type Encoded, type Encoding } from '../output/encode.js';

export interface PaintJob {
  readonly settings: RenderSettings;
  readonly shot: FrameSpec;
  readonly encodings: readonly Encoding[];
  readonly smooth: boolean;
}

let studio: { key: string; painter: Painter; encoder: Encoder } | undefined;

export function paint({ settings, shot, encodings, smooth }: PaintJob): Encoded {
  const key = JSON.stringify([settings, smooth]);
  if (studio?.key !== key)
    studio = { key, painter: new Painter(settings), encoder: new Encoder(settings, smooth) };
  const { painter, encoder } = studio;
  return encoder.encode((surface) => painter.paint(shot, surface), encodings);
}
