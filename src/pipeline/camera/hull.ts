import type { Point } from '../../engine/shape.js';
import { cornersOf } from '../../renderer/framing.js';
import { isCut } from '../../renderer/look.js';

/** The convex hull of every cell that a film shows, which is what `zoom=fit` frames. */
export class Hull {
  /** For each layer and each row in it, where the cells start and end along the first axis. */
  private readonly layers = new Map<number, Map<number, [number, number]>>();

  add(x: number, y: number, z: number): void {
    let rows = this.layers.get(z);
    if (!rows) this.layers.set(z, (rows = new Map()));
    const row = rows.get(y);
    if (!row) rows.set(y, [x, x + 1]);
    else if (x < row[0]) row[0] = x;
    else if (x >= row[1]) row[1] = x + 1;
  }

  /** Points whose hull is that of the cells, less those that a cut takes away: in those ways, from that centre. */
  corners(cut: Point | undefined, centre: Point): Point[] {
    const points = [...this.layers].flatMap(([z, rows]) =>
      [...rows].flatMap(([y, [start, end]]) => {
        if (cut && isCut(cut[1], y + 0.5 - centre[1]) && isCut(cut[2], z + 0.5 - centre[2])) {
          if (cut[0] >= 0) end = cut[0] ? Math.min(end, Math.ceil(centre[0])) : start;
          else start = Math.max(start, Math.floor(centre[0]));
        }
        return start < end ? cornersOf({ low: [start, y, z], high: [end, y + 1, z + 1] }) : [];
      }),
    );
    return [2, 1, 0].reduce(thinned, points);
  }
}

/** Drops each point that is inside the outline of those that share its place on an axis. The hull stays the same. */
function thinned(points: Point[], axis: number): Point[] {
  const planes = new Map<number, Point[]>();
  for (const point of points) {
    if (!planes.has(point[axis])) planes.set(point[axis], []);
    planes.get(point[axis])?.push(point.toSpliced(axis, 1));
  }
  return [...planes].flatMap(([place, flat]) =>
    (flat.length > 2 ? outline(flat) : flat).map((point) => point.toSpliced(axis, 0, place)),
  );
}

/** The convex hull in the plane, by Andrew's monotone chain. */
function outline(points: Point[]): Point[] {
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const bendsLeft = (a: Point, b: Point, c: Point): boolean =>
    (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
  return [points, points.toReversed()].flatMap((side) => {
    const chain: Point[] = [];
    for (const point of side) {
      while (
        chain.length > 1 &&
        !bendsLeft(chain[chain.length - 2], chain[chain.length - 1], point)
      )
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}
