/**
 * What a field is made of. Its *skin* is a thin shell at a low value, and its *flesh* is two soft ones
 * within. All are most opaque where the field is steep and seen edge on, so membranes show as rims and
 * the middle stays clear. None depends on the size of a cell.
 */
import { luminance, type Scheme } from '../raster/colour.js';

/** The values between which the skin lies. */
export const SKIN = [0.06, 0.135] as const;
/** For the outer flesh and the inner, which is the organs: the value at which it is densest, how far that reaches, and how dense it is. */
export const ORGANS = [
  [0.38, 0.22, 0.3],
  [0.7, 0.24, 0.8],
] as const;
/** With colour by value: the places on the ramp of the skin, the outer flesh and the inner. */
export const RAMP = [0.94, 0.58, 0.2] as const;

/** The most samples along a ray, to each step of the grid. */
export const SAMPLES = 4;
/** A ridge turns from face on to edge on and back within a step. It is taken as this blunt, or it would look beaded. */
export const BLUNTING = 0.15;
/** Layers of unlike colours add up towards grey, so their sum is made this much purer. */
export const PURITY = 1.3;

export interface Glass {
  /** The opacity of the skin seen face on, and what is added edge on. */
  readonly skin: readonly [number, number];
  /** The same, for each unit of value that the flesh climbs. */
  readonly flesh: readonly [number, number];
  /** The light that it gives for its opacity in the shade, and what is added in the sun. */
  readonly light: readonly [number, number];
  /** The skin's white highlight, and how much its rim is whitened or, below 0, darkened. */
  readonly gloss: readonly [number, number];
  /** Light that is fainter than about this is dimmed, or the clear parts would look like fog. */
  readonly toe: number;
}

const GLOWING: Glass = {
  skin: [0.005, 0.17],
  flesh: [0.04, 1.3],
  light: [0.6, 7.5],
  gloss: [0.3, 0.25],
  toe: 0.09,
};
const TINTED: Glass = {
  skin: [0.05, 0.6],
  flesh: [1.1, 6],
  light: [0.45, 0.75],
  gloss: [0.35, -0.75],
  toe: 1e-6,
};

/** Matter glows against the dark, and is tinted glass on a light background. */
export const glassOn = ({ background }: Scheme): Glass =>
  luminance(background) > 0.5 ? TINTED : GLOWING;

/** A ghost is a faint skin with nothing in it. */
export function ghostOf(glass: Glass, strength: number): Glass {
  const [face, edge] = glass.skin;
  const skin = [0.7 * strength * face, 0.4 * strength * edge] as const;
  return { ...glass, skin, flesh: [0, 0], gloss: [0, 0], toe: glass.toe / 4 };
}
