/** Finds a grid for a pattern, and its place on the grid. */
import { InputError } from '../engine/error.js';
import type { Grid } from '../engine/grid.js';
import type { World } from '../engine/rule.js';
import { middleOf, setWithImages, type Symmetry } from '../engine/seed.js';
import {
  axisName,
  clamp,
  formatShape,
  modulo,
  range,
  type Point,
  type Shape,
} from '../engine/shape.js';
import type { Pattern } from './pattern.js';

/** The pattern's size in dimension d: one cell thick along any axis that it lacks. */
export function sizeIn(pattern: Pattern, d: number): number[] {
  return range(d).map((axis) => pattern.size[axis] ?? 1);
}

/** Sides of at least 32 that leave room all round the pattern. */
export function roomFor(pattern: Pattern, d: number): number[] {
  const size = sizeIn(pattern, d);
  const margin = clamp(Math.max(...size) / 2, 8, 256);
  return size.map((side) =>
    side <= 1 ? 32 : Math.max(32, Math.ceil((side + 2 * margin) / 8) * 8),
  );
}

/**
 * Where the corner of the pattern's box goes. `at` decides first, then the file's position if it
 * states a grid (`stated`), and any other axis is centred.
 */
export function cornerFor(
  pattern: Pattern,
  world: World,
  stated: Shape | undefined,
  at: Point = [],
): number[] {
  const { shape, edges } = world;
  const size = sizeIn(pattern, shape.length);
  if (size.some((side, axis) => side > shape[axis])) {
    const needed = formatShape(shape.map((side, axis) => Math.max(side, size[axis])));
    const cube = shape.every((side) => side === shape[0]) ? Math.max(...size) : needed;
    throw new InputError(
      `the pattern is ${size.join('x')} and does not fit n=${formatShape(shape)}; use n=${cube} or more`,
    );
  }
  return middleOf(shape).map((middle, axis) => {
    const most = shape[axis] - size[axis];
    if (axis < at.length) {
      const limit = edges === 'wrap' ? shape[axis] - 1 : most;
      if (at[axis] <= limit) return at[axis];
      throw new InputError(
        `at=${at.join(',')} puts the pattern outside the grid; ${axisName(axis)} can be 0 to ${limit}`,
      );
    }
    const offset = stated?.[axis] ? statedOffset(pattern, axis, stated[axis]) : undefined;
    const placed = offset === undefined ? -1 : middle + offset + pattern.corner[axis];
    if (placed >= 0 && placed <= most) return placed;
    if (pattern.offset?.[axis] !== undefined && stated?.[axis] === shape[axis] && size[axis] > 0) {
      throw new InputError(
        `the file places the pattern outside its own grid along ${axisName(axis)}; give at= or a larger n=`,
      );
    }
    return middle - Math.floor(size[axis] / 2);
  });
}

/** Without a position, Golly centres the box that the header states, blank rows and all. */
function statedOffset(
  { offset, statedSize }: Pattern,
  axis: number,
  side: number,
): number | undefined {
  const claimed = statedSize?.[axis];
  return offset?.[axis] ?? (claimed && claimed <= side ? -Math.floor(claimed / 2) : undefined);
}

/** Copies the pattern on to the grid. What passes the far edge comes round to the near one. */
export function stamp(pattern: Pattern, grid: Grid, corner: Point, sym: Symmetry): void {
  const { shape } = grid;
  const point = [...corner];
  pattern.forEachRun((start, length, state) => {
    for (let axis = 0; axis < start.length && axis < shape.length; axis++) {
      point[axis] = modulo(corner[axis] + start[axis], shape[axis]);
    }
    if (sym === 'none' && point[0] + length <= shape[0]) return grid.setRun(point, length, state);
    for (let i = 0; i < length; i++, point[0] = (point[0] + 1) % shape[0])
      setWithImages(grid, point, state, sym);
  });
}
