/** Reads the cells of a tree without ever listing more of them than are asked for. */
import { countBits } from '../grid.js';
import { type Box, clamp, filled, forEachPoint, type Point } from '../shape.js';
import type { Forest, Tree } from './forest.js';

/** The corner of a node's child, given half of the node's side. */
export function cornerOf(corner: Point, place: number, half: number): number[] {
  return corner.map((x, axis) => x + ((place >> axis) & 1) * half);
}

/** The part of a box that lies in a cube, counted from the cube's corner, if there is any. */
function within({ low, high }: Box, corner: Point, side: number): Box | undefined {
  const [from, to] = [low, high].map((end) =>
    end.map((x, axis) => clamp(x - corner[axis], 0, side)),
  );
  return from.every((x, axis) => x < to[axis]) ? { low: from, high: to } : undefined;
}

/** Visits each row of a leaf that a box touches, with a mask of the box's cells in it. */
function forEachRow(
  side: number,
  { low, high }: Box,
  visit: (row: number, mask: number, start: Point) => void,
): void {
  const mask = (-1 >>> (32 - high[0] + low[0])) << low[0];
  forEachPoint(low, high.with(0, low[0] + 1), (start) => visit(rowOf(side, start), mask, start));
}

/** The row of a leaf that holds a point, which is counted from the leaf's corner. */
export function rowOf(side: number, point: Point): number {
  let row = 0;
  for (let axis = point.length - 1; axis > 0; axis--) row = row * side + point[axis];
  return row;
}

/** The places of the children that lead to a point, from the root down, and where it lies in its leaf. */
export function pathTo(
  forest: Forest,
  { level, corner }: Tree,
  point: Point,
): { places: number[]; rest: number[] } | undefined {
  const rest = point.map((x, axis) => x - corner[axis]);
  let side = forest.sideAt(level);
  if (rest.some((x) => x < 0 || x >= side)) return undefined;
  const places: number[] = [];
  while (places.length < level) {
    let place = 0;
    side /= 2;
    for (let axis = 0; axis < rest.length; axis++) {
      if (rest[axis] < side) continue;
      rest[axis] -= side;
      place |= 1 << axis;
    }
    places.push(place);
  }
  return { places, rest };
}

/** Visits the cells of a box that are set in any of the first so many planes. */
export function scanTree(
  forest: Forest,
  tree: Tree,
  box: Box,
  planes: number,
  visit: (point: Point) => void,
): void {
  const point = filled(forest.d, 0);
  const descend = (node: number, level: number, corner: Point): void => {
    const side = forest.sideAt(level);
    const part = within(box, corner, side);
    if (!part) return;
    if (level > 0) {
      return forest.children(node).forEach((child, place) => {
        if (child !== 0) descend(child, level - 1, cornerOf(corner, place, side / 2));
      });
    }
    forEachRow(side, part, (row, mask, start) => {
      for (let bits = forest.row(node, row, planes) & mask; bits !== 0; bits &= bits - 1) {
        for (let axis = 1; axis < point.length; axis++) point[axis] = corner[axis] + start[axis];
        point[0] = corner[0] + 31 - Math.clz32(bits & -bits);
        visit(point);
      }
    });
  };
  descend(tree.root, tree.level, tree.corner);
}

/** Counts those cells. A node is counted once for each way in which the box cuts it. */
export function countTree(forest: Forest, tree: Tree, box: Box, planes: number): bigint {
  const counts = new Map<number | string, bigint>();
  /** `cut` is left out if the box holds all of the node. */
  const count = (node: number, level: number, cut?: Box): bigint => {
    const side = forest.sideAt(level);
    const part = cut?.low.every((x, axis) => x === 0 && cut.high[axis] === side) ? undefined : cut;
    const name = part ? `${node} ${part.low} ${part.high}` : node;
    let total = counts.get(name);
    if (total !== undefined) return total;
    total = 0n;
    if (level === 0) {
      let cells = 0;
      if (part)
        forEachRow(
          side,
          part,
          (row, mask) => (cells += countBits(forest.row(node, row, planes) & mask)),
        );
      else
        for (let row = 0; row < forest.rows; row++)
          cells += countBits(forest.row(node, row, planes));
      total = BigInt(cells);
    }
    for (let place = 0; level > 0 && place < forest.nodes.width; place++) {
      const child = forest.child(node, place);
      if (child === 0) continue;
      const inner = part && within(part, cornerOf(filled(forest.d, 0), place, side / 2), side / 2);
      if (inner || !part) total += count(child, level - 1, inner);
    }
    counts.set(name, total);
    return total;
  };
  const part = within(box, tree.corner, forest.sideAt(tree.level));
  return part ? count(tree.root, tree.level, part) : 0n;
}

/**
 * Visits, upwards or downwards, each coordinate along an axis at which there is a cell, until the
 * visitor gives true. Only cells at `fixed` count, which gives a coordinate for some of the last axes.
 * A slab of the tree is searched as the set of its different nodes, so it is quick however long it is.
 */
function forEachLayer(
  forest: Forest,
  tree: Tree,
  { axis, fixed, way }: { axis: number; fixed: Point; way: 1 | -1 },
  visit: (x: number, leaves: number[], row: number) => boolean | void,
): void {
  const { d, leafSide, rows } = forest;
  const free = d - fixed.length;
  const { places, rest } = pathTo(forest, tree, [...tree.corner.slice(0, free), ...fixed]) as {
    places: number[];
    rest: number[];
  };
  const firstRow = rowOf(leafSide, rest);
  const stride = leafSide ** (axis - 1);
  const search = (slab: number[], level: number, start: number): boolean => {
    if (level === 0) {
      let layers = 0;
      for (const leaf of slab) {
        for (let row = firstRow; row < firstRow + rows / leafSide ** fixed.length; row++) {
          const bits = forest.row(leaf, row);
          if (bits !== 0) layers |= axis === 0 ? bits : 1 << (Math.floor(row / stride) % leafSide);
        }
      }
      for (let i = 0, x = way > 0 ? 0 : leafSide - 1; i < leafSide; i++, x += way)
        if ((layers >>> x) & 1 && visit(start + x, slab, firstRow)) return true;
      return false;
    }
    return (way > 0 ? [0, 1] : [1, 0]).some((half) => {
      const inner = new Set<number>();
      for (let place = 0; place < 2 ** free; place++) {
        if (((place >> axis) & 1) !== half) continue;
        for (const node of slab) inner.add(forest.child(node, place + places[tree.level - level]));
      }
      inner.delete(0);
      return (
        inner.size > 0 && search([...inner], level - 1, start + half * forest.sideAt(level - 1))
      );
    });
  };
  search([tree.root], tree.level, tree.corner[axis]);
}

export function boundsOf(forest: Forest, tree: Tree): Box | undefined {
  if (tree.root === 0) return undefined;
  const [low, high] = ([1, -1] as const).map((way) =>
    tree.corner.map((_, axis) => {
      let end = 0;
      forEachLayer(forest, tree, { axis, fixed: [], way }, (x) => {
        end = way > 0 ? x : x + 1;
        return true;
      });
      return end;
    }),
  );
  return { low, high };
}

/** Visits every cell that is not dead, x fastest. */
export function forEachInTree(
  forest: Forest,
  tree: Tree,
  visit: (point: Point, state: number) => void,
): void {
  const { d, leafSide } = forest;
  const point = filled(d, 0);
  const along = (axis: number): void =>
    forEachLayer(forest, tree, { axis, fixed: point.slice(axis + 1), way: 1 }, (x, [leaf], row) => {
      point[axis] = x;
      if (axis > 0) along(axis - 1);
      else visit(point, forest.stateIn(leaf, row, (x - tree.corner[0]) % leafSide));
    });
  along(d - 1);
}
