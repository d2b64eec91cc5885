/** How a view turns the world, and where that puts each cell in the picture. */
import { type Point, range } from '../engine/shape.js';
import { hiddenAxes, placeOf, type View } from './view.js';

/** The whole view is seen from this many times its radius away, along each hidden axis in turn. */
export const WHOLE_DISTANCE = 2;
/** Perspective makes a ball's picture this much wider than the ball. */
export const WHOLE_GROWTH = WHOLE_DISTANCE / Math.sqrt(WHOLE_DISTANCE ** 2 - 1);

/** A cell's place is `rows` times the offset of its middle from `pivot`. */
export interface Pose {
  /** One for each of the picture's three axes, all zero for an axis that it lacks; then one for each hidden axis. */
  readonly rows: readonly Point[];
  readonly pivot: Point;
}

export function poseOf(view: View): Pose {
  const { axes, turn, whole } = view;
  const at = placeOf(view);
  const rows = at.map((_, row) => at.map((_, axis) => Number(axis === row)));
  const [cos, sin] = directionOf(turn?.degrees ?? 0);
  for (const [a, b] of turn?.planes ?? []) {
    const first = rows[a];
    const second = rows[b];
    rows[a] = first.map((x, axis) => cos * x + sin * second[axis]);
    rows[b] = second.map((x, axis) => cos * x - sin * first[axis]);
  }
  const shown = range(3).map((i) => rows[axes[i]] ?? at.map(() => 0));
  return {
    rows: [...shown, ...hiddenAxes(view).map((axis) => rows[axis])],
    pivot: at.map(
      (x, axis) => (whole || axes.includes(axis) ? view.pivot?.[axis] : undefined) ?? x + 0.5,
    ),
  };
}

/** Cosine and sine, exact at right angles. */
export function directionOf(degrees: number): number[] {
  const radians = ((degrees % 360) * Math.PI) / 180;
  return [Math.cos(radians), Math.sin(radians)].map((rate) => Math.round(rate * 1e12) / 1e12);
}

/**
 * Draws a posed point in perspective from the hidden axes, the last first, in place. It gives how many
 * times larger things are there. A flat picture keeps the first hidden axis as its depth.
 */
export function projectWhole(place: Float64Array, radius: number, isFlat: boolean): number {
  let growth = 1;
  let distance = WHOLE_DISTANCE * radius;
  if (isFlat) place[2] = place[3] / 4;
  for (let row = place.length - 1; row >= 3; row--, distance *= WHOLE_GROWTH)
    growth *= distance / Math.max(distance / 8, distance - growth * place[row]);
  for (let row = 0; row < 3; row++) place[row] *= growth;
  return growth;
}

/** The share of its width that a cell shows at a distance from the slice. Its area changes evenly. */
export function presence(distance: number): number {
  return distance <= 0.5 ? 1 : distance >= 1 ? 0 : Math.sqrt(2 - 2 * distance);
}
