/** Weighs each spot for the smooth skin, which `slicer/skin/` then finds. */
import { clamp, range, sum } from '../../engine/shape.js';
import { type Mesh, VERTEX } from '../../slicer/skin/contour.js';
import { LONE_LEVEL, SPLAT } from '../../slicer/skin/field.js';
import { skinOf } from '../../slicer/skin/skin.js';
import { scratch } from '../../slicer/scratch.js';
import { hueOf } from '../../slicer/slice.js';
import { REACHES, type Shot } from '../frame.js';
import type { Colours } from '../lit/colours.js';
import type { Spots } from './placer.js';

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

/** The skin of a continuous rule lies where its value is this. */
const FIELD_LEVEL = 0.17;

/** The smooth skin of the spots, with their red, green and blue as its traits. */
export function skinOver(
  { spots, paints }: { spots: Spots; paints: Float32Array },
  colours: Colours,
  fine: number,
  shot: Shot,
): Mesh {
  const { isOnGrid } = spots;
  const isFlattened = shot.view.whole !== undefined;
  const isField = shot.look.isContinuous;
  // A blend of a ramp's far colours is muddy, so a field's hues are blended, and then looked up.
  const isRamp = isField && shot.look.mode === 'state';
  const lone = NARROW_TOTAL ** -spots.hiddenCount;
  const splats = splatsOf(spots, paints, isField, isRamp);
  // In the whole view the farthest cells are small and must still show, and a field's layers add up.
  const forCells = LONE_LEVEL * (isFlattened ? 0.6 : lone);
  // The blur leaves less than half of a flat field, which is one cell thick.
  const forField = FIELD_LEVEL * (isFlattened ? 4 : 1) * (shot.look.axes.length < 3 ? 0.4 : 1);
  const least = isField ? forField : forCells;
  const style = { fine, least, isOnGrid, isFlattened, tightness: 1, isSteep: isField };
  const mesh = skinOf(splats, style);
  if (isRamp) lookUpHues(mesh, colours);
  return mesh;
}

/** The loop has a function to itself, since V8 optimises all of the function that a hot loop is in. */
function splatsOf(
  spots: Spots,
  paints: Float32Array,
  isField: boolean,
  isRamp: boolean,
): Float32Array {
  const { count, places, sizes, values, gaps, hiddenCount } = spots;
  const splats = scratch(Float32Array, SPLAT * count);
  const lone = NARROW_TOTAL ** -hiddenCount;
  const wideShare = isField ? 0 : WIDE_TOTAL ** -hiddenCount;
  let at = 0;
  for (let i = 0; i < count; i++) {
    const square = gaps[i] * gaps[i];
    if (square >= SKIN_REACH * SKIN_REACH) continue;
    // A cell that is half grown weighs more than half, or a lone one would show only late in a tween.
    const weight = isField
      ? values[i]
      : sizes[i] === 1
        ? 1
        : Math.sqrt(sizes[i] * Math.sqrt(sizes[i]));
    splats[at + 3] = splats[at + 5] = weight * lone * narrow(square);
    splats[at + 4] = weight * wideShare * wide(square);
    for (let j = 0; j < 3; j++) {
      splats[at + j] = places[3 * i + j];
      splats[at + 6 + j] = paints[4 * i + j];
    }
    if (isRamp) splats[at + 6] = hueOf(spots.voxels[i]);
    at += SPLAT;
  }
  return splats.subarray(0, at);
}

function lookUpHues({ vertices }: Mesh, colours: Colours): void {
  for (let trait = 6; trait < vertices.length; trait += VERTEX) {
    const hue = 3 * Math.round(vertices[trait]);
    for (let j = 0; j < 3; j++) vertices[trait + j] = colours.hues[hue + j];
  }
}
