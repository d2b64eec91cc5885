import type { Image } from './image.js';
import { evenSide } from './surface.js';

/** Planar 4:2:0 video: BT.709, limited range. An odd side repeats its last pixel. */
export function toYuv({ width, height, rgb }: Image, yuv: Uint8Array): Uint8Array {
  const [wide, high] = [evenSide(width), evenSide(height)];
  const area = wide * high;
  for (let y = 0, u = area; y < high; y += 2) {
    const below = y + 1 < height ? 3 * width : 0;
    for (let x = 0, i = 3 * y * width, at = y * wide; x < wide; x += 2, i += 6, at += 2, u++) {
      const beside = x + 1 < width ? 3 : 0;
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let corner = 0; corner < 4; corner++) {
        const j = i + (corner & 1) * beside + (corner >> 1) * below;
        red += rgb[j];
        green += rgb[j + 1];
        blue += rgb[j + 2];
        // The weights are those of the standard, times 65536.
        yuv[at + (corner & 1) + (corner >> 1) * wide] =
          (11966 * rgb[j] + 40254 * rgb[j + 1] + 4064 * rgb[j + 2] + 1081344) >> 16;
      }
      yuv[u] = (28784 * blue - 6596 * red - 22188 * green + 33685504) >> 18;
      yuv[u + area / 4] = (28784 * red - 26145 * green - 2639 * blue + 33685504) >> 18;
    }
  }
  return yuv;
}
