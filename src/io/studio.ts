/** Draws and encodes frames on a worker thread, keeping the painter from one to the next. */
import { Painter, type Design, type Shot } from '../render/painter.js';
import { Encoder, type Encoded, type Encoding } from './encode.js';

export interface PaintJob {
  readonly design: Design;
  readonly shot: Shot;
  readonly encodings: readonly Encoding[];
  readonly smooth: boolean;
}

let studio: { key: string; painter: Painter; encoder: Encoder } | undefined;

export function paint({ design, shot, encodings, smooth }: PaintJob): Encoded {
  const key = JSON.stringify([design, smooth]);
  if (studio?.key !== key)
    studio = { key, painter: new Painter(design), encoder: new Encoder(design, smooth) };
  const { painter, encoder } = studio;
  return encoder.encode((surface) => painter.paint(shot, surface), encodings);
}
