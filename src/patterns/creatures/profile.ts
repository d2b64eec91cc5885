/**
 * A creature that is symmetric about its line of travel is a function of two numbers: x, along that
 * line from tail to nose, and r, the distance from it. Its profile is a table of that function.
 */

export interface Profile {
  /** The values in a row, which lie at r = 1/2, 3/2 and so on. Rows are one cell apart. */
  readonly width: number;
  readonly values: Float32Array;
}

/** Anything fainter is ringing from the interpolation. */
const FAINTEST = 1 / 512;

export const lengthOf = ({ width, values }: Profile): number => values.length / width;
export const profileExtent = (each: Profile): number => Math.max(lengthOf(each), 2 * each.width);

/** Its width, a colon, and its values as 255ths in base64. */
export function writeProfile({ width, values }: Profile): string {
  const bytes = Array.from(values, (value) => Math.round(255 * value));
  return `${width}:${btoa(String.fromCharCode(...bytes))}`;
}

export function readProfile(text: string): Profile {
  const [width, bytes] = text.split(':');
  const values = Float32Array.from(atob(bytes), (byte) => byte.charCodeAt(0) / 255);
  return { width: Number(width), values };
}

/** The weight that Catmull and Rom's cubic gives to a sample so far away. */
function cubicWeight(offset: number): number {
  const t = Math.abs(offset);
  return t < 1 ? 1 + t * t * (1.5 * t - 2.5) : t < 2 ? 0.5 * (1 - t) * (2 - t) * (2 - t) : 0;
}

/** The value at any point, with x counted from the middle row. */
export function sampleProfile(profile: Profile, x: number, r: number): number {
  const { width, values } = profile;
  if (r > width + 1) return 0;
  const length = lengthOf(profile);
  const row = x + (length - 1) / 2;
  const column = r - 0.5;
  let total = 0;
  for (let i = Math.max(0, Math.ceil(row - 2)); i < Math.min(length, row + 2); i++) {
    let across = 0;
    // Columns before the first are its mirror image in the line of travel.
    for (let j = Math.ceil(column - 2); j < Math.min(width, column + 2); j++)
      across += cubicWeight(column - j) * values[i * width + (j < 0 ? -1 - j : j)];
    total += cubicWeight(row - i) * across;
  }
  return total < FAINTEST ? 0 : Math.min(1, total);
}
