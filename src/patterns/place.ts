/** Finds a grid for a pattern, and its place on the grid. */
import { InputError } from '../engine/error.js';
import type { World } from '../engine/rule.js';
import { middleOf, setWithImages, type CellSpace, type Symmetry } from '../engine/seed.js';
import { axisName, clamp, range, type Point, type Shape } from '../engine/shape.js';
import type { Pattern } from './pattern.js';

/** The most cells that are set one by one in open space. */
export const MAX_OPEN_CELLS = 2 ** 28;
/** A tree of more cells than this stays a tree, where the field can hold one. */
const MOST_LISTED = 2 ** 16;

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
 * Where the corner of the pattern's box goes, on a grid that is large enough. `at` decides first,
 * then the file's position if it states a grid (`stated`), and any other axis is centred. Cells
 * from a table or an array keep their own coordinates, unless brane chose the grid or gave it other sides.
 */
export function cornerFor(
  pattern: Pattern,
  { shape, edges }: World,
  stated: Shape | undefined,
  at: Point = [],
  isSizeChosen = true,
): number[] {
  const size = sizeIn(pattern, shape.length);
  const isOpen = edges === 'open';
  const own = pattern.isAbsolute ? pattern.corner : [];
  const keepsPlace =
    isOpen ||
    (!isSizeChosen &&
      own.every((x, axis) => x >= 0 && x + size[axis] <= shape[axis]) &&
      (pattern.grid?.sides ?? []).every((side, axis) => side === shape[axis]));
  return middleOf(shape).map((middle, axis) => {
    const most = shape[axis] - size[axis];
    if (axis < at.length) {
      const limit = edges === 'wrap' ? shape[axis] - 1 : most;
      if (isOpen || (at[axis] >= 0 && at[axis] <= limit)) return at[axis];
      throw new InputError(
        `at=${at.join(',')} puts the pattern outside the grid; ${axisName(axis)} can be 0 to ${limit}`,
      );
    }
    if (keepsPlace && own[axis] !== undefined) return own[axis];
    // Along the endless axis of a tube, only a position that the file states counts.
    const along = stated?.[axis] === 0 && isOpen ? pattern.offset?.[axis] : undefined;
    const offset = stated?.[axis] ? statedOffset(pattern, axis, stated) : along;
    const placed = middle + (offset ?? NaN) + pattern.corner[axis];
    if (placed >= 0 && placed <= most) return placed;
    const isPlaced = pattern.offset?.[axis] !== undefined && size[axis] > 0;
    if (isPlaced && isOpen && offset !== undefined) return placed;
    if (isPlaced && stated?.[axis] === shape[axis] && pattern.grid?.edges !== 'open') {
      throw new InputError(
        `the file places the pattern outside its own grid along ${axisName(axis)}; give at= or a larger n=`,
      );
    }
    return middle - Math.floor(size[axis] / 2);
  });
}

/**
 * Without a position, Golly centres the box that the header states, blank rows and all. If that has
 * no size, or is too large, the pattern goes in the top left corner of the file's own grid.
 */
function statedOffset(pattern: Pattern, axis: number, stated: Shape): number | undefined {
  const { offset, statedSize, isPlaced, rank, rule } = pattern;
  const fits = (along: number): boolean =>
    (statedSize?.[along] ?? 0) > 0 && (statedSize?.[along] ?? 0) <= (stated[along] || Infinity);
  if (offset?.[axis] !== undefined) return offset[axis];
  if (rule?.text.includes(':') && axis < rank) {
    if (isPlaced) return 0;
    if (statedSize && rank === 2 && !(fits(0) && fits(1))) return -Math.floor(stated[axis] / 2);
  }
  return statedSize && fits(axis) ? -Math.floor(statedSize[axis] / 2) : undefined;
}

/** Copies the pattern in. On a grid, what passes the far edge comes round to the near one. */
export function stamp(pattern: Pattern, cells: CellSpace, corner: Point, sym: Symmetry): void {
  const { shape } = cells;
  const { tree } = pattern;
  const staysTree = sym === 'none' && pattern.cells > MOST_LISTED && corner.length === pattern.rank;
  const root = tree?.corner.map((x, axis) => x + corner[axis]);
  if (tree && root && staysTree && cells.plant?.(tree.cube, root)) return;
  if (cells.plant && pattern.cells > MAX_OPEN_CELLS)
    throw new InputError(
      `${pattern.source}: its ${pattern.cells} cells can run only as they are; leave sym= out`,
    );
  const isGrid = cells.setRun !== undefined;
  const wrapped = (x: number, axis: number): number =>
    isGrid && x >= shape[axis] ? x - shape[axis] : x;
  const point = [...corner];
  // A row of bits is as long as its array, so the array must be the grid.
  const isWhole = shape.every(
    (side, axis) => side === pattern.grid?.sides[axis] && corner[axis] === pattern.corner[axis],
  );
  if (pattern.forEachRow && isGrid && isWhole && sym === 'none')
    return pattern.forEachRow((start, length, bits) => cells.addRun(start, length, bits));
  pattern.forEachRun((start, length, state) => {
    for (let axis = 0; axis < start.length && axis < shape.length; axis++)
      point[axis] = wrapped(corner[axis] + start[axis], axis);
    if (cells.setRun && sym === 'none' && point[0] + length <= shape[0])
      return cells.setRun(point, length, state);
    for (let i = 0; i < length; i++, point[0] = wrapped(point[0] + 1, 0))
      setWithImages(cells, point, state, sym);
  });
}
