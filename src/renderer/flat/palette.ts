/**
 * A frame's 256 colours: a few inks, then hue x level x face. A level is how far a colour has sunk
 * into the background, by fog or by fading.
 */
import { mix, type Rgb } from '../raster/colour.js';
import { INK_STRENGTHS, inksOn } from '../raster/inks.js';
import { fadeOf, FULL } from '../../slicer/slice.js';
import { type Hue, huesOf, nearestHues } from '../hues.js';
import type { Look } from '../look.js';

/** A voxel's faces: those across x, y and z, and then its lit edges. */
export const FACES = 4;
const DEEPEST = 0.86;
/** How much of its colour the farthest voxel loses. */
const FOG = 0.84;
const DEPTHS = 1024;

export class Palette {
  readonly levels: number;

  private readonly hues: readonly Hue[];
  /** For each hue of a voxel, its first index. */
  private readonly firsts: Int32Array;
  /** By fade and depth, the levels found so far. */
  private readonly fogLevels = new Int8Array((FULL + 1) * DEPTHS).fill(-1);
  private readonly background: Rgb;

  /** `faces` is 1 for a picture with no cube in it. */
  constructor(
    look: Look,
    private readonly faces: number,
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
    return this.firsts[hue] + this.levelOf(sunk) * this.faces;
  }

  /** As `index`, for a voxel's fade at a depth from 0 to 1 in the fog. */
  fogged(hue: number, voxel: number, depth: number): number {
    const entry = ((voxel >> 6) & FULL) * DEPTHS + ((depth * DEPTHS) | 0);
    const known = this.fogLevels[entry];
    return (
      this.firsts[hue] + (known >= 0 ? known : this.findLevel(voxel, depth, entry)) * this.faces
    );
  }

  /** A level is kept for its whole stretch of depths if both ends of that agree. */
  private findLevel(voxel: number, depth: number, entry: number): number {
    const levelAt = (at: number): number =>
      this.levelOf(1 - (1 - FOG * Math.max(0, (at - 0.3) / 0.7)) * (1 - fadeOf(voxel)));
    const level = levelAt((entry % DEPTHS) / DEPTHS);
    if (level !== levelAt(((entry % DEPTHS) + 1) / DEPTHS)) return levelAt(depth);
    return (this.fogLevels[entry] = level);
  }

  private levelOf(sunk: number): number {
    return Math.min(this.levels - 1, ((sunk / DEEPEST) * (this.levels - 1) + 0.5) | 0);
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
