/** The path of a camera that follows the cells. */
import { clamp, type Point, range, sum } from '../../engine/shape.js';
import type { Ball } from '../../renderer/camera.js';

const MIN_RADIUS = 2.5;

/** The radius of a ball about a point that holds another. */
export function reachFrom(point: Point, { centre, radius }: Ball): number {
  return radius + Math.hypot(...centre.map((x, axis) => x - point[axis]));
}

export function mixBalls(a: Ball, b: Ball, t: number): Ball {
  return {
    centre: a.centre.map((x, axis) => x + (b.centre[axis] - x) * t),
    radius: a.radius + (b.radius - a.radius) * t,
  };
}

/**
 * Balls that move and grow smoothly, and each hold the one given. With a `shift`, the last is the
 * first moved by that much, and the path is a straight line that loops. With `isSteady` they
 * are all of one size. A move is spread over `ease` moments each way.
 */
export function smoothPath(
  balls: readonly Ball[],
  shift: Point | undefined,
  isSteady: boolean,
  ease: number,
): Ball[] {
  const count = balls.length;
  const axes = balls[0].centre.map((_, axis) => {
    const xs = balls.map(({ centre }) => centre[axis]);
    if (!shift) return blur(xs, ease, true);
    const drift = xs.map((_, moment) => (shift[axis] * moment) / Math.max(1, count - 1));
    const start = sum(xs.map((x, moment) => x - drift[moment])) / count;
    return drift.map((x) => start + x);
  });
  const centres = range(count).map((moment) => axes.map((xs) => xs[moment]));
  const needed = balls.map((ball, moment) =>
    Math.max(MIN_RADIUS, reachFrom(centres[moment], ball)),
  );
  // The radius is a smooth trend and a margin. A blur of the margin's running maximum, over the
  // same span, is never below what it started from.
  const trend = isSteady ? needed.map(() => 0) : blur(needed, ease, true);
  const margins = needed.map((radius, moment) => radius - trend[moment]);
  const span = isSteady ? count : ease;
  const most = margins.map((_, moment) =>
    margins.slice(Math.max(0, moment - span), moment + span + 1).reduce((a, b) => Math.max(a, b)),
  );
  return blur(most, ease, false).map((margin, moment) => ({
    centre: centres[moment],
    radius: trend[moment] + margin,
  }));
}

/** Past its ends a series stays level or, with `keepsGoing`, goes on as it came. */
function blur(values: readonly number[], ease: number, keepsGoing: boolean): number[] {
  const last = values.length - 1;
  const valueAt = (i: number): number => {
    const end = clamp(i, 0, last);
    return keepsGoing ? 2 * values[end] - values[clamp(2 * end - i, 0, last)] : values[end];
  };
  const weights = range(2 * ease + 1).map((i) => 1 + Math.cos((Math.PI * (i - ease)) / (ease + 1)));
  return values.map(
    (_, moment) =>
      sum(weights.map((weight, i) => weight * valueAt(moment + i - ease))) / sum(weights),
  );
}
