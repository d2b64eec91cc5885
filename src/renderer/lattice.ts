/** How the cells of a flat grid lie on the canvas: as squares, or in slanting rows as hexagons. */
import type { Point } from '../engine/shape.js';
import type { Xy } from './raster/draw.js';

export interface Lattice {
  /** The pixels from a cell to the next in its row. */
  readonly pitch: number;
  readonly hexagons: boolean;
}

/** Rows of hexagons lie closer than the cells in a row do. */
export const HEXAGON_RISE = Math.sqrt(3) / 2;

/** The corners of a hexagon of pitch 1, clockwise from the top. */
export const HEXAGON: readonly Xy[] = [0, 1, 2, 3, 4, 5].map((i) => [
  Math.sin((i * Math.PI) / 3) / Math.sqrt(3),
  -Math.cos((i * Math.PI) / 3) / Math.sqrt(3),
]);

/** The pixels from a grid's origin to a place on it. The middle of a cell is at its coordinates plus a half. */
export function toPixels({ pitch, hexagons }: Lattice, [x, y = 0]: Point): Xy {
  return hexagons ? [pitch * (x - y / 2), pitch * HEXAGON_RISE * y] : [pitch * x, pitch * y];
}

export function toPlace({ pitch, hexagons }: Lattice, [x, y]: Point): Xy {
  const row = y / pitch / (hexagons ? HEXAGON_RISE : 1);
  return [x / pitch + (hexagons ? row / 2 : 0), row];
}

/** The cell that is so many pixels from the origin. */
export function cellUnder(lattice: Lattice, pixel: Point): Point {
  const [x, y] = toPlace(lattice, pixel).map(Math.floor);
  if (!lattice.hexagons) return [x, y];
  const distance = (cell: Point): number => {
    const middle = toPixels(lattice, [cell[0] + 0.5, cell[1] + 0.5]);
    return Math.hypot(middle[0] - pixel[0], middle[1] - pixel[1]);
  };
  const near = [
    [x, y],
    [x - 1, y],
    [x + 1, y],
    [x, y - 1],
    [x, y + 1],
  ];
  return near.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
}
