/** What a worker thread can be asked to do. Each takes and gives plain data. */
import { Painter, type Design, type Shot } from '../render/painter.js';
import { encode, type Encoded, type Encoding } from './encode.js';

export { takeCensus } from '../search/census.js';
export { measureRules } from '../search/measure.js';
export { serve } from './crew.js';

export interface PaintJob {
  readonly design: Design;
  readonly shot: Shot;
  readonly encodings: readonly Encoding[];
  readonly smooth: boolean;
}

export function paint(job: PaintJob): Encoded {
  const painter = new Painter(job.design);
  return encode((zoom) => painter.paint(job.shot, zoom), job.encodings, job.smooth);
}
