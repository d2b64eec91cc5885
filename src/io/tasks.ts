/** What a worker thread can be asked to do. Each takes and gives plain data. */
import { Painter, type Design, type Shot } from '../render/painter.js';
import { Encoder, type Encoded, type Encoding } from './encode.js';

export { takeCensus } from '../search/census.js';
export { measureRules } from '../search/measure.js';
export { serve } from './crew.js';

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
