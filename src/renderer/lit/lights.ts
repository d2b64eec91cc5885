/** The lights that every lit surface stands under. */
import { dot, type Point } from '../../engine/shape.js';
import type { Rgb } from '../raster/colour.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { vector } from '../../engine/wasm/kernel.js';
import { blend, type Expression, floats } from '../../engine/wasm/operators.js';
import type { Eye } from './eye.js';

export const SUN = [1.42, 1.26, 1.04];
/** The sky's light on a face that looks down, sideways and up. */
export const SKY = [
  [0.15, 0.14, 0.18],
  [0.24, 0.26, 0.36],
  [0.38, 0.42, 0.54],
];
const LAMP = 0.27;
const HAZE = 0.3;

/** The way to the lamp by the viewer, times its strength. */
export function lampFor({ towards, right }: Eye, sun: Point): Point {
  // As an orbit takes the viewer round from the sun, a second lamp to the left makes up for it.
  const level = (vector: Point): Point =>
    vector.slice(0, 2).map((x) => x / Math.hypot(vector[0], vector[1], 1e-9));
  const backlit = Math.max(0, 0.2 - dot(level(towards), level(sun)));
  return towards.map((rate, axis) => LAMP * rate + 0.42 * backlit * (rate - 0.6 * right[axis]));
}

/** How much of its colour the farthest cell loses to the air. Bright air would turn a shaded hollow grey. */
export function hazeIn(air: Rgb): number {
  return HAZE * (1 - 0.85 * Math.min(1, 2 * air[1]));
}

/** In a kernel, rolls bright light off towards white, as on film. */
export function toned(amount: Expression): Local {
  const { sub, div, less } = floats;
  const light = vector(amount);
  return vector(blend(less(light, 0.7), light, sub(1, div(0.09, sub(light, 0.4)))));
}
