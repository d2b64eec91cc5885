/**
 * What a field is made of. Its *skin* is a thin shell at a low value, and its *flesh* is all within.
 * Both are most opaque where the field is steep and seen edge on, so membranes show as rims and the
 * middle stays clear. Neither depends on the size of a cell.
 */
import { luminance, type Scheme } from '../raster/colour.js';

/** The values between which the skin lies. */
export const SKIN = [0.07, 0.115] as const;
/** The value at which the flesh is densest, which draws the outlines of organs, and how far that reaches. */
export const ORGANS = [0.55, 0.27] as const;
/** Colour by value runs from the first of these, at the ramp's start, to the second. */
export const RAMP = [0.88, 0.16] as const;

export interface Glass {
  /** The opacity of the skin seen face on, and what is added edge on. */
  readonly skin: readonly [number, number];
  /** The same, for each unit of value that the flesh climbs. */
  readonly flesh: readonly [number, number];
  /** The light that it gives for its opacity in the shade, and what is added in the sun. */
  readonly light: readonly [number, number];
  /** The skin's white highlight, and how much its rim is whitened or, below 0, darkened. */
  readonly gloss: readonly [number, number];
}

const GLOWING: Glass = {
  skin: [0.014, 0.3],
  flesh: [0.035, 0.55],
  light: [0.5, 2.6],
  gloss: [0.2, 0.3],
};
const TINTED: Glass = {
  skin: [0.05, 0.6],
  flesh: [0.2, 1.1],
  light: [0.45, 0.75],
  gloss: [0.35, -0.75],
};

/** Matter glows against the dark, and is tinted glass on a light background. */
export const glassOn = ({ background }: Scheme): Glass =>
  luminance(background) > 0.5 ? TINTED : GLOWING;

/** A ghost is a faint skin with nothing in it. */
export function ghostOf(glass: Glass, strength: number): Glass {
  const [face, edge] = glass.skin;
  return {
    ...glass,
    skin: [0.7 * strength * face, 0.5 * strength * edge],
    flesh: [0, 0],
    gloss: [0, 0],
  };
}
