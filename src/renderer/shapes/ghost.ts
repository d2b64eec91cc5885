/** The ghost: a see-through shell round the cells near the slice, with a colour for each side. */
import { luminance, mix, type Rgb, type Scheme } from '../raster/colour.js';
import { toLight } from '../raster/light.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import { LONE_LEVEL, SPLAT } from '../../slicer/skin/field.js';
import { skinOf } from '../../slicer/skin/skin.js';
import { scratch } from '../../slicer/scratch.js';
import { REACHES } from '../frame.js';
import { rampFor } from '../hues.js';
import type { Spots } from './placer.js';

/** The light of what lies on the lower side of the slice, in it, and on the higher side. */
export type Sides = readonly [lower: Rgb, level: Rgb, higher: Rgb];

export function sideLightsOf(scheme: Scheme): Sides {
  const [lower, white, higher] = rampFor('hidden', scheme).map(toLight);
  return [lower, mix(mix(lower, higher, 0.5), white, 0.12), higher];
}

/** The same share of a pixel's light is far less plain on a bright backdrop than on a dark one. */
export const coverOn = ({ background }: Scheme): number => 0.8 + 3.4 * luminance(background) ** 2;

/**
 * The skin round all the spots, as if they lay in the slice. Its first trait is the side that the
 * nearest lie on, from -1 to 1, and its second how near they are, from 0 to 1.
 */
export function ghostOver(spots: Spots, fine: number): Mesh {
  const style = { least: LONE_LEVEL, isFlattened: true, tightness: 0.72 };
  return skinOf(splatsOf(spots), { fine, isOnGrid: spots.isOnGrid, ...style });
}

function splatsOf({ count, places, sizes, gaps }: Spots): Float32Array {
  const splats = scratch(Float32Array, SPLAT * count);
  for (let i = 0, at = 0; i < count; i++, at += SPLAT) {
    const nearness = 1 - Math.abs(gaps[i]) / REACHES.ghost;
    for (let j = 0; j < 3; j++) splats[at + j] = places[3 * i + j];
    splats[at + 3] = splats[at + 4] = sizes[i] * Math.min(1, 3 * nearness);
    splats[at + 5] = splats[at + 3] * nearness * nearness;
    splats[at + 6] = Math.max(-1, Math.min(1, gaps[i] / 1.5));
    splats[at + 7] = nearness;
    splats[at + 8] = 0;
  }
  return splats;
}
