/**
 * Maps the frames of a film on to a palette. A smooth stretch is dithered by a fixed pattern, so it has
 * no bands, and what stands still does not flicker.
 */
import { clamp } from '../../engine/shape.js';
import { DITHER } from './colour.js';
import {
  DARK,
  levelIn,
  type Palette,
  roughly,
  slotOf,
  SLOTS,
  SMOOTH,
  textureAt,
} from './quantise.js';

/** The entries in a mix: one for each pixel of a 4 by 4 square. */
const MIX = 16;
/** A colour that no mix can make would otherwise call on ever wilder entries. */
const MOST_OWED = 16;

export class Indexer {
  /** The entry for each pixel of the last frame. */
  readonly indices: Uint8Array;
  /** For each pixel, the root of the error that would not be noticed there. */
  readonly leeway: Uint8Array;
  private before?: Uint8Array;
  /** For each slot, 1 more than its nearest entry, and where its mix is. Each is 0 until it is wanted. */
  private readonly nearest = new Uint8Array(SLOTS);
  private readonly mixAt = new Int32Array(SLOTS);
  private readonly mixes = new Uint8Array(MIX * (SLOTS + 1));
  private mixesEnd = 0;
  private readonly ranked = new Int32Array(MIX);

  /** `tolerance` is the leeway of a dark, smooth pixel that is changing. */
  constructor(
    readonly palette: Palette,
    private readonly width: number,
    private readonly height: number,
    private readonly tolerance: number,
  ) {
    this.indices = new Uint8Array(width * height);
    this.leeway = new Uint8Array(width * height);
  }

  next(rgb: Uint8Array): void {
    const { width, height, indices, leeway, before, mixAt, mixes, tolerance } = this;
    // What has come to rest is put right, or a moving thing would leave a trail. The first frame is exact.
    leeway.fill(before ? tolerance / 2 : 0);
    for (let y = 0, pixel = 0; y < height; y++)
      for (let x = 0; x < width; x++, pixel++) {
        const i = 3 * pixel;
        const red = rgb[i];
        const green = rgb[i + 1];
        const blue = rgb[i + 2];
        if (before && red === before[i] && green === before[i + 1] && blue === before[i + 2])
          continue;
        const slot = slotOf(red, green, blue);
        const texture = textureAt(rgb, i, 3 * width);
        indices[pixel] =
          texture > SMOOTH
            ? this.entryOf(roughly(slot), indices[pixel - 1])
            : mixes[(mixAt[slot] ||= this.mix(slot)) + (DITHER[4 * (y & 3) + (x & 3)] >> 4)];
        // Texture and brightness each hide an error.
        const masking = 16 + Math.min(texture >> 1, 32) + (green >> 3);
        if (before) leeway[pixel] = Math.min(255, (tolerance * masking) >> 4);
      }
    (this.before ??= new Uint8Array(rgb.length)).set(rgb);
  }

  private entryOf(slot: number, guess: number): number {
    return (this.nearest[slot] ||= 1 + this.palette.nearest(slot, guess)) - 1;
  }

  /** Thomas Knoll's pattern dither: each entry makes up for the error of those before, and they go from dark to light. */
  private mix(slot: number): number {
    const { palette, ranked } = this;
    const wanted = [levelIn(slot, 0), levelIn(slot, 1), levelIn(slot, 2)];
    const aim = [...wanted];
    for (let i = 0, entry = 0; i < MIX; i++) {
      const near = slotOf(aim[0], aim[1], aim[2]);
      entry = this.entryOf(aim[1] < DARK ? near : roughly(near), entry);
      ranked[i] = 256 * palette.errorOf(entry, 0, 0, 0) + entry;
      for (let channel = 0; channel < 3; channel++) {
        const owed = aim[channel] - palette.levels[3 * entry + channel];
        aim[channel] = clamp(wanted[channel] + clamp(owed, -MOST_OWED, MOST_OWED), 0, 255);
      }
    }
    this.mixes.set(ranked.sort(), (this.mixesEnd += MIX));
    return this.mixesEnd;
  }
}
