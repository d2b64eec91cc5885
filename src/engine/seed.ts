import type { Grid } from './grid.js';
import { MAX_DRAWS, draws } from './noise.js';
import { dot, forEachPoint, sum, volume, type Point, type Shape } from './shape.js';

export type Symmetry = 'none' | 'mirror' | 'full';

export interface Start {
  readonly init: 'band' | 'noise' | 'ball' | 'cell';
  readonly seed: number;
  readonly dens: number;
  /** Centre and half-width of the band, in layers of the last axis. */
  readonly wc: number;
  readonly wh: number;
  readonly radius: number;
  readonly sym: Symmetry;
}

export function noiseStart(seed: number, dens: number): Start {
  return { init: 'noise', seed, dens, wc: 0, wh: 0, radius: 0, sym: 'none' };
}

export function middleOf(shape: Shape): number[] {
  return shape.map((side) => Math.floor(side / 2));
}

/** Sows an empty grid. */
export function sow(grid: Grid, start: Start): void {
  const { shape } = grid;
  if (start.init === 'cell') return setWithImages(grid, middleOf(shape), 1, start.sym);
  // Draws are numbered with the last axis fastest, as the original lays its grid out.
  const drawStrides = shape.map((_, axis) => volume(shape.slice(axis + 1)));
  const { low, high, holds } = regionOf(shape, start);
  if (start.sym !== 'none') {
    // One image of each cell is enough. The band is not symmetric along its own axis, though.
    const free = shape.length - (start.init === 'band' ? 1 : 0);
    const half = high.map((end, axis) =>
      axis < free ? Math.min(end, Math.ceil(shape[axis] / 2)) : end,
    );
    return forEachPoint(low, half, (point) => {
      if (start.sym === 'full' && point.some((x, axis) => axis < free && x < point[axis - 1]))
        return;
      const draw = dot(representative(shape, point, start.sym), drawStrides);
      if (holds?.(point) === false || grid.get(point) === 1) return;
      if (draws(start.seed, draw, 0, 1)[0] < start.dens) setWithImages(grid, point, 1, start.sym);
    });
  }
  const plane = grid.alive;
  forEachPoint(low, [low[0] + 1, ...high.slice(1)], (row) => {
    for (let done = 0; done < high[0] - low[0]; done += MAX_DRAWS) {
      const count = Math.min(MAX_DRAWS, high[0] - low[0] - done);
      const first = dot(row, drawStrides) + done * drawStrides[0];
      const values = draws(start.seed, first, drawStrides[0], count);
      for (let i = 0, bit = dot(row, grid.strides) + done; i < count; i++, bit++) {
        if (holds?.([low[0] + done + i, ...row.slice(1)]) === false) continue;
        plane[(bit / 32) | 0] |= Number(values[i] < start.dens) << (bit & 31);
      }
    }
  });
}

/** The box that may be sown and, if only part of it may, a test of each cell. */
function regionOf(
  shape: Shape,
  start: Start,
): { low: number[]; high: number[]; holds?: (point: Point) => boolean } {
  const [low, high] = [shape.map(() => 0), [...shape]];
  const narrow = (axis: number, centre: number, reach: number): void => {
    low[axis] = Math.max(0, Math.ceil(centre - reach));
    high[axis] = Math.min(shape[axis], Math.floor(centre + reach) + 1);
  };
  if (start.init === 'band') narrow(shape.length - 1, start.wc, start.wh);
  if (start.init !== 'ball') return { low, high };
  // A symmetric ball must be its own reflection, which on an even side centres it between cells.
  const centre = start.sym === 'none' ? middleOf(shape) : shape.map((side) => (side - 1) / 2);
  centre.forEach((middle, axis) => narrow(axis, middle, start.radius));
  const holds = (point: Point): boolean =>
    sum(point.map((x, axis) => (x - centre[axis]) ** 2)) <= start.radius ** 2;
  return { low, high, holds };
}

/** The one image of a cell that all its images share, and whose draw they all take. */
function representative(shape: Shape, point: Point, sym: Symmetry): Point {
  const folded = point.map((x, axis) => Math.min(x, shape[axis] - 1 - x));
  return sym === 'full' ? folded.sort((a, b) => a - b) : folded;
}

/** Sets a cell and its images under the symmetry. `full` needs a grid with equal sides. */
export function setWithImages(grid: Grid, point: Point, state: number, sym: Symmetry): void {
  grid.set(point, state);
  const pending = sym === 'none' ? [] : [point];
  const reach = (image: Point): void => {
    if (grid.get(image) === state) return;
    grid.set(image, state);
    pending.push(image);
  };
  // Reflections of single axes and swaps of adjacent axes generate all the rest.
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (let axis = 0; axis < next.length; axis++) {
      reach(next.with(axis, grid.shape[axis] - 1 - next[axis]));
      if (sym === 'full' && axis > 0)
        reach(next.with(axis, next[axis - 1]).with(axis - 1, next[axis]));
    }
  }
}
