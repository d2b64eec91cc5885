/** The colours of text, wires and walls, which are the first in every palette. */

import { luminance, mix, type Rgb } from './colour.js';

export const INK = {
  background: 0,
  text: 1,
  faint: 2,
  nearWire: 3,
  farWire: 4,
  rule: 5,
  floor: 6,
  wall: 7,
};
/** How far each ink is from the background towards the opposite of it. */
export const INK_STRENGTHS = [0, 0.88, 0.55, 0.42, 0.24, 0.11, 0.065, 0.035];

export function inksOn(background: Rgb): Rgb[] {
  const opposite: Rgb = luminance(background) > 0.5 ? [24, 28, 48] : [214, 224, 255];
  return INK_STRENGTHS.map((strength) => mix(background, opposite, strength));
}
