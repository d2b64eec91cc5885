import { clamp, range, sum } from '../../engine/shape.js';
import type { Mesh } from '../../slicer/skin/contour.js';
import { SPLAT } from '../../slicer/skin/field.js';
import { skinOf } from '../../slicer/skin/skin.js';
import { scratch } from '../../slicer/scratch.js';
import { REACHES } from '../frame.js';
import type { Spots } from './spots.js';

const SKIN_REACH = REACHES.smooth;
/** The blurs along a hidden axis, by the square of the distance. The narrow one is close to the skin's own along the others. */
const wide = (square: number): number => 1 - square / (SKIN_REACH * SKIN_REACH);
const narrow = (square: number): number =>
  wide(square) * wide(square) * wide(square) * wide(square);
const [NARROW_TOTAL, WIDE_TOTAL] = [narrow, wide].map((blur) =>
  sum(range(5).map((i) => blur((i - 2) ** 2))),
);

/**
 * How many cubes to march along a cell of `scale` pixels, for an outline to stray from the true curve
 * by about `error` pixels. The mesh stays of a size that fits.
 */
export function finenessFor(scale: number, error: number, count: number): number {
  const most = Math.cbrt(3e6 / (count + 1));
  return clamp(Math.round(4 * Math.min(most, Math.sqrt(scale / (16 * error)))) / 4, 1, 8);
}

/** The smooth skin of the spots, with their red, green and blue as its traits. */
export function skinOver(spots: Spots, paints: Float32Array, fine: number, isWhole: boolean): Mesh {
  const { count, places, sizes, gaps, hiddenCount, isOnGrid } = spots;
  const splats = scratch(Float32Array, SPLAT * count);
  const lone = NARROW_TOTAL ** -hiddenCount;
  const wideShare = WIDE_TOTAL ** -hiddenCount;
  let at = 0;
  for (let i = 0; i < count; i++) {
    const square = gaps[i] * gaps[i];
    if (square >= SKIN_REACH * SKIN_REACH) continue;
    // A cell that is half grown weighs more than half, or a lone one would show only late in a tween.
    const weight = sizes[i] === 1 ? 1 : Math.sqrt(sizes[i] * Math.sqrt(sizes[i]));
    splats[at + 3] = splats[at + 5] = weight * lone * narrow(square);
    splats[at + 4] = weight * wideShare * wide(square);
    for (let j = 0; j < 3; j++) {
      splats[at + j] = places[3 * i + j];
      splats[at + 6 + j] = paints[4 * i + j];
    }
    at += SPLAT;
  }
  // In the whole view the farthest cells are small, and must still show.
  const least = isWhole ? 0.6 : lone;
  return skinOf(splats.subarray(0, at), {
    fine,
    lone: least,
    isOnGrid,
    isFlattened: isWhole,
    tightness: 1,
  });
}
