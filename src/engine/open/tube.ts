/**
 * A *tube* has edges along some axes and none along the others, and lies in open space. Where an axis wraps,
 * that also holds *ghosts*: copies of the cells near each edge, beyond the other.
 */
import type { Tube } from '../rule.js';
import { type Box, everywhere, modulo, type Point } from '../shape.js';
import type { Blocks, Store } from './blocks.js';

export function insideOf({ sides }: Tube): Box {
  return {
    low: sides.map((side) => (side ? 0 : -Infinity)),
    high: sides.map((side) => side || Infinity),
  };
}

/** The places that stand for a cell, within this range of the tube. Beyond a dead edge there are none. */
export function imagesOf({ sides, edges }: Tube, point: Point, range: number): Point[] {
  let images = [point];
  sides.forEach((side, axis) => {
    if (side === 0) return;
    const places: number[] = [];
    if (edges === 'wrap')
      for (let x = modulo(point[axis] + range, side) - range; x < side + range; x += side)
        places.push(x);
    else if (point[axis] >= 0 && point[axis] < side) places.push(point[axis]);
    images = images.flatMap((image) => places.map((x) => image.with(axis, x)));
  });
  return images;
}

/** The cells, in any of the first so many planes, that are outside the tube or inside by less than a depth. */
export function cellsBeyond({ sides }: Tube, cells: Blocks, planes: number, depth = 0): Point[] {
  const points: Point[] = [];
  let { low, high } = everywhere(sides.length);
  sides.forEach((side, axis) => {
    if (side === 0) return;
    const far = Math.max(depth, side - depth);
    for (const slab of [
      { low, high: high.with(axis, depth) },
      { low: low.with(axis, far), high },
    ])
      cells.scan(slab, planes, (point) => points.push([...point]));
    low = low.with(axis, depth);
    high = high.with(axis, far);
  });
  return points;
}

/** After a step, clears what lies outside the tube, and makes the ghosts anew. */
export function mendEdges(tube: Tube, store: Store, range: number): void {
  const { now } = store;
  for (const point of cellsBeyond(tube, now, now.layout.planes)) store.set(point, 0);
  if (tube.edges !== 'wrap') return;
  for (const point of cellsBeyond(tube, now, now.layout.planes, range))
    for (const image of imagesOf(tube, point, range)) store.set(image, now.get(point));
}
