/** Lays the light that was drawn over the backdrop, and turns it into sRGB. */
import { DITHER, type Rgb } from '../../raster/colour.js';
import { countBits, type CoverageCanvas } from '../../raster/coverage.js';
import type { Image } from '../../raster/image.js';
import { DECODE, ENCODE, LIGHT_STEPS } from '../../raster/light.js';
import { BLOCK, type Backdrop } from './backdrop.js';

/** What a shadow leaves of each channel at its deepest: it is lit by the sky, so it is a little blue. */
const SHADOW_TINT = [0.8, 0.78, 0.7];

export function develop(
  canvas: CoverageCanvas,
  backdrop: Backdrop,
  ink: Rgb,
  { rgb, alpha }: Image,
): void {
  const { width, height, masks, light } = canvas;
  const { fine, shadow, lines, lined, columns } = backdrop;
  rgb.set(backdrop.bytes);
  alpha?.fill(0);
  const encode = (amount: number): number =>
    ENCODE[amount >= 1 ? LIGHT_STEPS : amount > 0 ? (amount * LIGHT_STEPS + 0.5) | 0 : 0];
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / BLOCK) * columns;
    const down = ((y % BLOCK) + 0.5) / BLOCK;
    for (let block = row, start = 0; start < width; block++, start += BLOCK) {
      const first = shadow[block] + down * (shadow[block + columns] - shadow[block]);
      const last = shadow[block + 1] + down * (shadow[block + 1 + columns] - shadow[block + 1]);
      const bare = first + last === 0 && lined[block] === 0;
      const end = Math.min(width, start + BLOCK);
      for (let x = start, at = y * width + x; x < end; x++, at++) {
        const mask = masks[at];
        if (mask === 0 && bare) continue;
        const i = 3 * at;
        if (mask === -1) {
          rgb[i] = (encode(light[i]) + 128) >> 8;
          rgb[i + 1] = (encode(light[i + 1]) + 128) >> 8;
          rgb[i + 2] = (encode(light[i + 2]) + 128) >> 8;
          if (alpha) alpha[at] = 255;
          continue;
        }
        const shade = first + ((last - first) * (x - start + 0.5)) / BLOCK;
        const line = lines[at] / 255;
        const free = mask === 0 ? 1 : 1 - countBits(mask) / 32;
        const dither = DITHER[4 * (y & 3) + (x & 3)];
        if (alpha) {
          // Only the cells and the lines have colour. The shadow is black, and adds to the cover.
          const cover = 1 - free * (1 - line) * (1 - 0.7 * shade);
          alpha[at] = (255 * 256 * cover + dither) >> 8;
          for (let channel = 0; channel < 3; channel++) {
            const own =
              mask === 0 ? 0 : ((1 - free) * encode(light[i + channel] / (1 - free))) / 256;
            rgb[i + channel] = Math.min(
              255,
              (own + free * line * ink[channel]) / (cover + 1e-9) + 0.5,
            );
          }
          continue;
        }
        for (let channel = 0; channel < 3; channel++) {
          const floor = fine[i + channel] * (1 - SHADOW_TINT[channel] * shade);
          const behind = (floor + line * (256 * ink[channel] - floor) + dither) >> 8;
          rgb[i + channel] =
            mask === 0 ? behind : (encode(light[i + channel] + free * DECODE[behind]) + 128) >> 8;
        }
      }
    }
  }
}
