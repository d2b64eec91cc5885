/** All that is behind the voxels: a pool of light, the floor's shadow, and the cage's lines. */
import { range } from '../../engine/shape.js';
import { luminance, mix, type Rgb, type Scheme } from '../raster/colour.js';
import type { Rect, Xy } from '../raster/draw.js';
import { smoothstep } from '../../slicer/slice.js';
import { forEachRow } from '../../engine/wasm/dialect.js';
import type { Eye } from './eye.js';
import type { FloorShadow } from './floor.js';

/** The floor's shadow is found at every fourth pixel, and blended between. */
export const BLOCK = 4;

export class Backdrop {
  /** A bare pixel's sRGB level is the background's, plus the gain times a share for its column and one for its row. */
  readonly background: Rgb;
  readonly gains: readonly number[];
  readonly across: Float32Array;
  readonly down: Float32Array;
  /** The share of the light that is lost, at each corner of each block, and the corners in a row. */
  readonly shadow: Float32Array;
  readonly columns: number;
  /** How much of each pixel a line covers, out of 255. */
  readonly lines: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
    { background, ramp }: Scheme,
    pool: boolean,
  ) {
    this.background = background;
    const glow = mix(
      mix(ramp[ramp.length - 1], [150, 160, 215], 0.6),
      background.map((level) => Math.min(255, 9 * level)) as unknown as Rgb,
      0.4,
    );
    this.gains = background.map((level, i) =>
      !pool
        ? 0
        : luminance(background) > 0.5
          ? 0.45 * (255 - level)
          : 0.3 * Math.max(0, glow[i] - level),
    );
    const bell = (length: number, middle: number, spread: number): Float32Array =>
      new Float32Array(length).map((_, i) =>
        Math.exp(-((((i + 0.5) / length - middle) / spread) ** 2)),
      );
    this.across = bell(width, 0.5, 0.62);
    // On an upright canvas the subject ends well above the bottom, and the pool stays under it.
    const spread = 0.42 * Math.min(1, width / height) ** 0.7;
    this.down = bell(height, 0.5 + spread, spread);
    this.columns = Math.ceil(width / BLOCK) + 1;
    this.shadow = new Float32Array(this.columns * (Math.ceil(height / BLOCK) + 1));
    this.lines = new Uint8Array(width * height);
  }

  /** The bare backdrop, as three bytes a pixel. */
  get bytes(): Uint8Array {
    const { width, height, background, gains, across, down } = this;
    return new Uint8Array(3 * width * height).map((_, i) => {
      const pixel = Math.floor(i / 3);
      const pool = across[pixel % width] * down[Math.floor(pixel / width)];
      return background[i % 3] + gains[i % 3] * pool + 0.5;
    });
  }

  clear(): void {
    this.shadow.fill(0);
    this.lines.fill(0);
  }

  /** Casts a shadow within an area. With `fades`, it dies away before the area's edges. */
  castShadow(floor: FloorShadow, level: number, eye: Eye, area: Rect, fades: boolean): void {
    const find = eye.floorFinder(level);
    const margin = 0.14 * Math.min(area.width, area.height);
    /** The first corner of a block along a side of the area, and the shadow's strength at each from there on. */
    const cornersAlong = (start: number, length: number): [number, Float64Array] => {
      const corners = range(Math.ceil((start + length) / BLOCK) + 1).slice(
        Math.ceil(start / BLOCK),
      );
      const inside = (i: number): number =>
        Math.min(i * BLOCK - start, start + length - i * BLOCK) - BLOCK;
      return [
        corners[0],
        Float64Array.from(corners, (i) => (fades ? smoothstep(inside(i) / margin) : 1)),
      ];
    };
    const [left, across] = cornersAlong(area.x, area.width);
    const [top, down] = cornersAlong(area.y, area.height);
    // The camera never rolls, so a row of pixels meets the floor at even steps.
    const [first, second] = range(2).map(() => new Float64Array(2));
    const corner = [floor.left, floor.top];
    forEachRow(down.length, (row) => {
      if (!find(left * BLOCK, (top + row) * BLOCK, first)) return;
      find((left + 1) * BLOCK, (top + row) * BLOCK, second);
      for (const place of [first, second])
        for (let i = 0; i < 2; i++) place[i] = (place[i] - corner[i]) * floor.density - 0.5;
      const corners = this.shadow.subarray((top + row) * this.columns + left);
      shadeRow(corners, floor.shade, floor.width, floor.height, first, second, across, down[row]);
    });
  }

  /** A smooth line, whose strength goes from one value to another. */
  drawLine(from: Xy, to: Xy, strengths: Xy, clip: Rect): void {
    const { width, lines } = this;
    const thickness = Math.max(1, Math.min(width, this.height) / 900);
    // The line is walked along its long axis, and is a few pixels wide along the short one.
    const long = Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]) ? 1 : 0;
    const short = 1 - long;
    const low = [clip.x, clip.y];
    const high = [clip.x + clip.width, clip.y + clip.height];
    const onward = long ? width : 1;
    const aside = long ? 1 : width;
    const slope = (to[short] - from[short]) / (to[long] - from[long]);
    const fading = (strengths[1] - strengths[0]) / (to[long] - from[long]);
    const half = (thickness * Math.sqrt(1 + slope * slope)) / 2 + 0.5;
    const start = Math.max(low[long], Math.round(Math.min(from[long], to[long])));
    const end = Math.min(high[long], Math.round(Math.max(from[long], to[long])));
    for (let i = start | 0; i < end; i++) {
      const along = i + 0.5 - from[long];
      const middle = from[short] + slope * along;
      const strength = 255 * (strengths[0] + fading * along);
      const last = middle + half < high[short] ? middle + half : high[short];
      for (let j = middle - half > low[short] ? (middle - half) | 0 : low[short]; j < last; j++) {
        const share = half - Math.abs(j + 0.5 - middle);
        const cover = share < 1 ? strength * share : strength;
        if (cover > lines[i * onward + j * aside]) lines[i * onward + j * aside] = cover;
      }
    }
  }
}

/** `first` and `second` are where the row's first two corners lie among the texels of a `FloorShadow`. */
function shadeRow(
  corners: Float32Array,
  shade: Float32Array,
  width: number,
  height: number,
  first: Float64Array,
  second: Float64Array,
  strengths: Float64Array,
  strength: number,
): void {
  for (let i = 0; i < strengths.length; i++) {
    const u = first[0] + i * (second[0] - first[0]);
    const v = first[1] + i * (second[1] - first[1]);
    if (!(u >= 0 && v >= 0 && u < width - 1 && v < height - 1)) continue;
    const at = (v | 0) * width + (u | 0);
    const near = shade[at] + (u - (u | 0)) * (shade[at + 1] - shade[at]);
    const far = shade[at + width] + (u - (u | 0)) * (shade[at + width + 1] - shade[at + width]);
    const lost = near + (v - (v | 0)) * (far - near);
    if (lost > 0.003) corners[i] += lost * strength * strengths[i];
  }
}
