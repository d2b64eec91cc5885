/**
 * A frame's 256 colours: a few inks, then hue x level x face. A level is how far a colour has sunk
 * into the background, by fog or by fading.
 */
import { mix, type Rgb } from '../raster/colour.js';
import { INK_STRENGTHS, inksOn } from '../raster/inks.js';
import { type Hue, huesOf, nearestHues } from '../hues.js';
import type { Look } from '../look.js';

/** A voxel's faces: those across x, y and z, and then its lit edges. */
export const FACES = 4;
/** How far the last level has sunk. */
export const DEEPEST = 0.86;

export class FlatPalette {
  readonly levels: number;

  private readonly hues: readonly Hue[];
  /** For each hue of a voxel, its first index. */
  readonly firsts: Int32Array;
  private readonly background: Rgb;

  /** `faces` is 1 for a picture with no cube in it. */
  constructor(
    look: Look,
    readonly faces: number,
  ) {
    const hues = (this.hues = huesOf(look));
    this.background = look.scheme.background;
    const room = Math.floor((256 - INK_STRENGTHS.length) / (hues.length * faces));
    this.levels = Math.min(room, faces === 1 ? 32 : 7);
    this.firsts = Int32Array.from(
      nearestHues(look),
      (place) => INK_STRENGTHS.length + place * this.levels * faces,
    );
  }

  /** The index of a hue's first face, when a fraction `sunk` of it is lost to the background. */
  index(hue: number, sunk: number): number {
    const level = Math.min(this.levels - 1, ((sunk / DEEPEST) * (this.levels - 1) + 0.5) | 0);
    return this.firsts[hue] + level * this.faces;
  }

  /** From a first face to the one that is nearest the hue itself: a voxel's top. */
  get topFace(): number {
    return this.faces > 1 ? 2 : 0;
  }

  /** The index that stands for one of `huesOf` in a legend. */
  swatch(place: number): number {
    return INK_STRENGTHS.length + place * this.levels * this.faces + this.topFace;
  }

  /** `light` is how bright each face is: 1 shows the hue itself, and above that it pales. */
  colours(light: readonly number[]): Rgb[] {
    const colours = inksOn(this.background);
    for (const { colour } of this.hues) {
      const lit = light.map((amount) =>
        amount > 1 ? mix(colour, [255, 255, 255], amount - 1) : mix([10, 8, 36], colour, amount),
      );
      for (let level = 0; level < this.levels; level++) {
        colours.push(
          ...lit.map((face) => mix(face, this.background, (DEEPEST * level) / (this.levels - 1))),
        );
      }
    }
    return colours;
  }
}
