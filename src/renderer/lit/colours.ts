import { clamp, range } from '../../engine/shape.js';
import { luminance, type Rgb } from '../raster/colour.js';
import { alongSmoothly, toLight } from '../raster/light.js';
import { isRamp } from '../../slicer/colouring.js';
import { fadeOf, hueOf, mixOf, otherHueOf, RAMP_END } from '../../slicer/slice.js';
import { huesOf, nearestHues, rampFor } from '../hues.js';
import type { Look } from '../look.js';

/** The colour of each voxel, as light. */
export class Colours {
  readonly background: Rgb;
  /** Three channels for each hue. */
  readonly hues: Float32Array;
  readonly byDepth: boolean;
  /** In the dark, the core of a shape and its living cells give light of their own. */
  private readonly glows: boolean;

  constructor(look: Look) {
    const { mode, scheme } = look;
    const classes = huesOf(look);
    const nearest = nearestHues(look);
    const ramp = rampFor(mode, scheme);
    this.byDepth = mode === 'depth';
    this.glows = (mode === 'radius' || mode === 'state') && luminance(scheme.background) < 0.5;
    this.background = toLight(scheme.background);
    this.hues = Float32Array.from(
      range(256).flatMap((hue) =>
        toLight(
          hue <= RAMP_END && (isRamp(mode) || this.byDepth)
            ? alongSmoothly(ramp, hue / RAMP_END)
            : classes[nearest[hue]].colour,
        ),
      ),
    );
  }

  /** The light that a voxel gives, as a share of its colour. */
  glow(voxel: number): number {
    if (!this.glows) return 0;
    const place = (hueOf(voxel) + mixOf(voxel) * (otherHueOf(voxel) - hueOf(voxel))) / RAMP_END;
    return 0.42 * Math.max(0, 1 - place / 0.45) ** 2;
  }

  /** `depth` is from 0 for the nearest voxel to 1 for the farthest. */
  mix(voxel: number, depth: number, colour: Float64Array): void {
    const { hues, background } = this;
    const deep = this.byDepth && hueOf(voxel) <= RAMP_END;
    const first = 3 * (deep ? Math.round(RAMP_END * clamp(1.5 * depth - 0.1, 0, 1)) : hueOf(voxel));
    const second = 3 * otherHueOf(voxel);
    const mix = deep ? 0 : mixOf(voxel);
    // A fade is judged by eye, so in light it is about squared.
    const kept = (1 - fadeOf(voxel)) * (1 - 0.6 * fadeOf(voxel));
    for (let channel = 0; channel < 3; channel++) {
      const own = hues[first + channel] + mix * (hues[second + channel] - hues[first + channel]);
      colour[channel] = background[channel] + kept * (own - background[channel]);
    }
  }
}
