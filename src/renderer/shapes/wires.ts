/** The see-through cage of the whole view. */
import { dot, type Point, range } from '../../engine/shape.js';
import type { Shot } from '../frame.js';
import { coverOn, type Sides } from './ghost.js';
import { poseOf, projectWhole } from '../../slicer/pose.js';
import { pivotIn } from './placer.js';
import { hiddenAxes } from '../../slicer/view.js';
import { mix } from '../raster/colour.js';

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
