/** Colour as amounts of light, which is how a lit picture adds and blends it. */
import {
  convertLrgbToRgb,
  convertOklabToRgb,
  convertRgbToLrgb,
  convertRgbToOklab,
} from 'culori/fn';
import { clamp } from '../../engine/shape.js';
import { along, type Rgb } from './colour.js';

const channels = ([r, g, b]: Rgb): { r: number; g: number; b: number } => ({
  r: r / 255,
  g: g / 255,
  b: b / 255,
});

export function toLight(colour: Rgb): Rgb {
  const { r, g, b } = convertRgbToLrgb(channels(colour));
  return [r, g, b];
}

/** The sRGB level, from 0 to 255, of an amount of light. */
export const levelOf = (light: number): number =>
  255 * convertLrgbToRgb({ r: light, g: 0, b: 0 }).r;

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
