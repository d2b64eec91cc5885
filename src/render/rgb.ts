/** Indexed frames to true colour. */
import type { Frame } from './frame.js';

/** Each palette entry as 0x00BBGGRR. */
function packed(palette: Uint8Array): Int32Array {
  return Int32Array.from({ length: 256 }, (_, i) => palette[3 * i] | (palette[3 * i + 1] << 8) | (palette[3 * i + 2] << 16));
}

/** Writes three bytes a pixel into `rgb`. With `zoom`, each is the mean of a square of that side. */
export function writeRgb(frame: Frame, rgb: Uint8Array, zoom = 1): void {
  if (zoom > 1) return average(frame, rgb, zoom);
  const { pixels, palette } = frame;
  const colours = packed(palette);
  const source = new DataView(pixels.buffer, pixels.byteOffset, pixels.length);
  const target = new DataView(rgb.buffer, rgb.byteOffset, rgb.length);
  const whole = pixels.length & ~3;
  // Four pixels are twelve bytes, which is three words.
  for (let i = 0, at = 0; i < whole; i += 4, at += 12) {
    const four = source.getInt32(i, true);
    const b = colours[(four >> 8) & 255];
    const c = colours[(four >> 16) & 255];
    target.setInt32(at, colours[four & 255] | (b << 24), true);
    target.setInt32(at + 4, (b >> 8) | (c << 16), true);
    target.setInt32(at + 8, (c >> 16) | (colours[four >>> 24] << 8), true);
  }
  for (let i = whole; i < pixels.length; i++) rgb.set(palette.subarray(3 * pixels[i], 3 * pixels[i] + 3), 3 * i);
}

function average({ width, height, pixels, palette }: Frame, rgb: Uint8Array, zoom: number): void {
  const colours = packed(palette);
  const share = 1 / (zoom * zoom);
  for (let y = 0, at = 0; y < height; y += zoom) {
    for (let x = 0; x < width; x += zoom) {
      // Red and blue are summed side by side in one word.
      let redBlue = 0;
      let green = 0;
      for (let row = 0, start = y * width + x; row < zoom; row++, start += width) {
        for (let i = start; i < start + zoom; i++) {
          const colour = colours[pixels[i]];
          redBlue += colour & 0xff00ff;
          green += colour & 0xff00;
        }
      }
      rgb[at++] = (redBlue & 0xffff) * share + 0.5;
      rgb[at++] = (green >> 8) * share + 0.5;
      rgb[at++] = (redBlue >> 16) * share + 0.5;
    }
  }
}

export function toRgb(frame: Frame, zoom = 1): Uint8Array {
  const rgb = new Uint8Array((3 * frame.pixels.length) / zoom ** 2);
  writeRgb(frame, rgb, zoom);
  return rgb;
}
