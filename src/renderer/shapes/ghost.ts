/** What is see-through: the ghost, and the whole view's cage. */
import { dot, type Point, range } from '../../engine/shape.js';
import { luminance, mix, type Rgb, type Scheme } from '../raster/colour.js';
import { toLight } from '../raster/light.js';
import { poseOf, projectWhole } from '../../slicer/pose.js';
import { type Mesh } from '../../slicer/skin/contour.js';
import { LONE_LEVEL, SPLAT } from '../../slicer/skin/field.js';
import { skinOf } from '../../slicer/skin/skin.js';
import { scratch } from '../../slicer/scratch.js';
import { hiddenAxes } from '../../slicer/view.js';
import { REACHES, type Shot } from '../frame.js';
import { rampFor } from '../hues.js';
import { pivotIn, type Spots } from './placer.js';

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
  }
  return splats;
}

/** A box of more axes than this has too many edges to follow, so the rest of its axes are drawn flat. */
const MAX_WIRED = 6;

/** The two ends of a line, and how many times larger things are at each. */
export type CageWire = readonly { place: Point; growth: number; tint: number[] }[];

/** The edges of the grid, or of a box of its shape that fits in the view's ball. In 4D that is a tesseract. */
export function wiresOf(shot: Shot, sides: Sides): CageWire[] {
  const { view } = shot;
  const radius = view.whole ?? 1;
  const shape = shot.look.grid ?? view.at.map(() => 1);
  const { rows } = poseOf(view);
  const middle = pivotIn(shot);
  const hidden = hiddenAxes(view);
  const wired = [...view.axes, ...hidden].slice(0, MAX_WIRED);
  const corners = range(2 ** wired.length).map((corner) => {
    const isHigh = (axis: number): boolean => ((corner >> wired.indexOf(axis)) & 1) === 1;
    const offset = shape.map((side, axis) =>
      wired.includes(axis) ? ((isHigh(axis) ? radius : -radius) * side) / Math.hypot(...shape) : 0,
    );
    const place = Float64Array.from(rows, (row) => dot(row, offset));
    const growth = projectWhole(place, radius, view.axes.length < 3);
    const colour = mix(sides[isHigh(hidden[0]) ? 2 : 0], sides[1], 0.25);
    const tint = [...colour, 1].map((light) => 0.62 * coverOn(shot.look.scheme) * light);
    return { place: middle.map((x, i) => x + place[i]), growth, tint };
  });
  return corners.flatMap((from, corner) =>
    wired.flatMap((_, i) => ((corner >> i) & 1 ? [] : [[from, corners[corner | (1 << i)]]])),
  );
}
