/** Colour as amounts of light, which is how a lit picture adds and blends it. */
import {
  convertLrgbToRgb,
  convertOklabToRgb,
  convertRgbToLrgb,
  convertRgbToOklab,
} from 'culori/fn';
import { clamp } from '../../engine/shape.js';
import { along, type Rgb } from './colour.js';

/** Steps of the table from light to sRGB. The first is under half a level of 255. */
export const LIGHT_STEPS = 8191;

const channels = ([r, g, b]: Rgb): { r: number; g: number; b: number } => ({
  r: r / 255,
  g: g / 255,
  b: b / 255,
});

export function toLight(colour: Rgb): Rgb {
  const { r, g, b } = convertRgbToLrgb(channels(colour));
  return [r, g, b];
}

/** For each step of light, its sRGB level times 256. */
export const ENCODE = new Uint16Array(LIGHT_STEPS + 1).map(
  (_, i) => 255 * 256 * convertLrgbToRgb({ r: i / LIGHT_STEPS, g: 0, b: 0 }).r + 0.5,
);

/** As `along`, but blended in OKLab, where equal steps look equal. */
export function alongSmoothly(ramp: readonly Rgb[], t: number): Rgb {
  const stops = ramp.map((colour): Rgb => {
    const { l, a, b } = convertRgbToOklab(channels(colour));
    return [l, a, b];
  });
  const [l, a, b] = along(stops, t);
  const rgb = convertOklabToRgb({ l, a, b });
  return [clamp(255 * rgb.r, 0, 255), clamp(255 * rgb.g, 0, 255), clamp(255 * rgb.b, 0, 255)];
}
