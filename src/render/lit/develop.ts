/** Lays the light that was drawn over the backdrop, and turns it into sRGB. */
import { countBits } from '../../engine/grid.js';
import { DITHER, type Rgb } from '../../raster/colour.js';
import type { CoverageCanvas } from '../../raster/coverage.js';
import type { Image } from '../../raster/image.js';
import { DECODE, ENCODE, LIGHT_STEPS } from '../../raster/light.js';
import type { Backdrop } from './backdrop.js';

/** What a shadow leaves of each channel at its deepest: it is lit by the sky, so it is a little blue. */
const SHADOW_TINT = [0.8, 0.78, 0.7];

/** In sRGB levels times 256. */
function encode(light: number): number {
  const step = (light * LIGHT_STEPS + 0.5) | 0;
  return ENCODE[step > LIGHT_STEPS ? LIGHT_STEPS : step < 0 ? 0 : step];
}

export function develop(canvas: CoverageCanvas, backdrop: Backdrop, ink: Rgb, image: Image): void {
  const { width, height, masks, light } = canvas;
  const { rgb, alpha } = image;
  if (alpha) return developClear(canvas, backdrop, ink, rgb, alpha);
  paintBackdrop(backdrop, masks, ink, rgb);
  for (let at = 0; at < width * height; at++) {
    const mask = masks[at];
    if (mask === 0) continue;
    const free = mask === -1 ? 0 : 1 - countBits(mask) / 32;
    const i = 3 * at;
    rgb[i] = (encode(light[4 * at] + free * DECODE[rgb[i]]) + 128) >> 8;
    rgb[i + 1] = (encode(light[4 * at + 1] + free * DECODE[rgb[i + 1]]) + 128) >> 8;
    rgb[i + 2] = (encode(light[4 * at + 2] + free * DECODE[rgb[i + 2]]) + 128) >> 8;
  }
}

function paintBackdrop(
  backdrop: Backdrop,
  masks: Int32Array,
  [red, green, blue]: Rgb,
  rgb: Uint8Array,
): void {
  const { width, fine, lines } = backdrop;
  const [tintRed, tintGreen, tintBlue] = SHADOW_TINT;
  rgb.set(backdrop.bytes);
  backdrop.forEachShadedRun((y, start, end, shades) => {
    for (let x = start, at = y * width + x; x < end; x++, at++) {
      if (masks[at] === -1) continue;
      const i = 3 * at;
      const shade = shades[x];
      const dither = DITHER[4 * (y & 3) + (x & 3)];
      rgb[i] = (fine[i] * (1 - tintRed * shade) + dither) >> 8;
      rgb[i + 1] = (fine[i + 1] * (1 - tintGreen * shade) + dither) >> 8;
      rgb[i + 2] = (fine[i + 2] * (1 - tintBlue * shade) + dither) >> 8;
      if (lines[at] === 0) continue;
      rgb[i] += (lines[at] * (red - rgb[i])) / 255 + 0.5;
      rgb[i + 1] += (lines[at] * (green - rgb[i + 1])) / 255 + 0.5;
      rgb[i + 2] += (lines[at] * (blue - rgb[i + 2])) / 255 + 0.5;
    }
  });
}

/** With no background, only the cells and the lines have colour. The shadow is black, and adds to the alpha. */
function developClear(
  { width, masks, light }: CoverageCanvas,
  backdrop: Backdrop,
  ink: Rgb,
  rgb: Uint8Array,
  alpha: Uint8Array,
): void {
  const { lines } = backdrop;
  alpha.fill(0);
  rgb.fill(0);
  backdrop.forEachShadedRun((y, start, end, shades) => {
    for (let x = start, at = y * width + x; x < end; x++, at++)
      alpha[at] = 255.5 - (255 - lines[at]) * (1 - SHADOW_TINT[2] * shades[x]);
  });
  for (let at = 0; at < masks.length; at++) {
    if (masks[at] === 0 && lines[at] === 0) continue;
    const taken = countBits(masks[at]) / 32;
    const cover = taken + ((1 - taken) * alpha[at]) / 255;
    alpha[at] = 255 * cover + 0.5;
    for (let channel = 0; channel < 3; channel++) {
      const own = taken && (taken * encode(light[4 * at + channel] / taken)) / 256;
      rgb[3 * at + channel] = Math.min(
        255,
        (own + ((1 - taken) * lines[at] * ink[channel]) / 255) / cover + 0.5,
      );
    }
  }
}
