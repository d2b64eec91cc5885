/** The starts that a run can have, and how each is seeded. */
import { foldedInBox } from './cells/symmetry.js';
import { bitAt, type BitPlane } from './grid.js';
import { draws, drawsBelow, MAX_DRAWS } from './noise.js';
import {
  type Box,
  clip,
  dot,
  forEachPoint,
  type Point,
  range,
  type Shape,
  stridesOf,
  volume,
} from './shape.js';

export type Symmetry = 'none' | 'mirror' | 'full';

export const INITS = ['band', 'noise', 'ball', 'cell', 'sphere', 'torus', 'frame'] as const;

export interface Start {
  readonly init: (typeof INITS)[number];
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

/** Whether a start lies around the middle, as far as `radius`. */
export function isRound(init: Start['init']): boolean {
  return init === 'ball' || init in FIGURES;
}

export function middleOf(shape: Shape): number[] {
  return shape.map((side) => Math.floor(side / 2));
}

/** A cube of side 2^level, in a pattern that is too large to list. Equal cubes may be one object. */
export interface Cube {
  readonly level: number;
  /** That of a cube of one cell. */
  readonly state?: number;
  /** The cubes in it that are not empty, with their corners in it: its cells if its side is 8 or less, or else cubes of half its side. */
  readonly inside: readonly { readonly cube: Cube; readonly at: Point }[];
}

/** Anything that can be seeded: a grid, or a box of open space. */
export interface CellSpace {
  readonly shape: Shape;
  /** Under a continuous rule, the distance between the lumps of its noise. */
  readonly grain?: number;
  get(point: Point): number;
  set(point: Point, state: number): void;
  /** Brings to life those of `length` dead cells along x whose bits are set. Further bits must be zero. */
  addRun(start: Point, length: number, bits: BitPlane): void;
  /** Fills an empty field from a cube without listing its cells. Gives false if it cannot. */
  plant?(cube: Cube, corner: Point): boolean;
  /** A quicker way to set `length` cells along x. */
  setRun?(start: Point, length: number, state: number): void;
}

/** `addRun`, a cell at a time. */
export function setBits(
  cells: Pick<CellSpace, 'set'>,
  start: Point,
  length: number,
  bits: BitPlane,
): void {
  for (let i = 0; i < length; i++) if (bitAt(bits, i)) cells.set(start.with(0, start[0] + i), 1);
}

/**
 * Seeds an empty field. With `within`, it seeds only the cells in that box, and their images: boxes
 * that cover the shape add up to the whole start.
 */
export function seedCells(field: CellSpace, start: Start, within?: Box): void {
  const { shape } = field;
  const { low, high, ball } = regionOf(shape, start, within);
  if (start.init === 'cell') {
    return forEachPoint(low, high, (point) => setWithImages(field, point, 1, start.sym));
  }
  // Draws are numbered with the last axis fastest, as the original lays its grid out.
  const drawStrides = shape.map((_, axis) => volume(shape.slice(axis + 1)));
  // One image of each cell is enough. The band is not symmetric along its own axis, though.
  const free = start.sym === 'none' ? 0 : shape.length - (start.init === 'band' ? 1 : 0);
  for (let axis = 0; axis < free; axis++)
    high[axis] = Math.min(high[axis], Math.ceil(shape[axis] / 2));

  const point = [...low];
  const lumps = field.grain ? lumpsOn(shape, field.grain, start.seed) : undefined;
  const seedEach = (from: number, to: number): void => {
    const lumpAt = lumps?.(point);
    for (point[0] = from; point[0] < to; point[0]++) {
      if (start.sym === 'full' && point.some((x, axis) => axis < free && x < point[axis - 1]))
        return;
      if (lumpAt) {
        setWithImages(field, point, Math.min(1, start.dens * lumpAt(point[0])), start.sym);
        continue;
      }
      const draw = dot(foldedInBox(point, shape, shape.length, start.sym === 'full'), drawStrides);
      if (draws(start.seed, draw, 0, 1)[0] < start.dens) setWithImages(field, point, 1, start.sym);
    }
  };
  const seedRow = (from: number, to: number): void => {
    for (; from < to; from += MAX_DRAWS) {
      const count = Math.min(MAX_DRAWS, to - from);
      point[0] = from;
      const first = dot(point, drawStrides);
      field.addRun(point, count, drawsBelow(start.dens, start.seed, first, drawStrides[0], count));
    }
  };
  forEachPoint(low, high.with(0, low[0] + 1), (row) => {
    for (let axis = 1; axis < row.length; axis++) point[axis] = row[axis];
    const [from, to] =
      ball && start.init !== 'frame' ? chordOf(ball, row, low[0], high[0]) : [low[0], high[0]];
    const seedRun = start.sym === 'none' && !lumps ? seedRow : seedEach;
    if (!ball || !(start.init in FIGURES)) return seedRun(from, to);
    const figure = FIGURES[start.init as keyof typeof FIGURES];
    const place = row.map((x, axis) => x - ball.centre[axis]);
    const isIn = (x: number): boolean =>
      x < to && figure(place.with(0, x - ball.centre[0]), ball.radius, halfThickness(ball.radius));
    for (let first = from, end = from; first < to; first = ++end) {
      while (isIn(end)) end++;
      seedRun(first, end);
    }
  });
}

interface Ball {
  readonly centre: Point;
  readonly radius: number;
}

/** The box that a start is seeded in, and the least share of it that the start fills. */
export function extentOf(shape: Shape, start: Start): { box: Box; share: number } {
  const { low, high, ball } = regionOf(shape, start);
  // A ball fills this much of its box, by the rule that two more dimensions multiply that by pi / 2d.
  const ballShare = (d: number): number => (d < 2 ? 1 : (ballShare(d - 2) * Math.PI) / (2 * d));
  const box = { low, high: high.map((x, axis) => Math.max(x, low[axis])) };
  return { box, share: start.init in FIGURES ? 0 : ball ? ballShare(shape.length) : 1 };
}

/** The box that may be seeded and, for a round start, its centre and radius. */
function regionOf(
  shape: Shape,
  start: Start,
  within?: Box,
): { low: number[]; high: number[]; ball?: Ball } {
  const box = within ? clip(within, shape) : { low: shape.map(() => 0), high: shape };
  const low = [...box.low];
  const high = [...box.high];
  const narrow = (axis: number, centre: number, reach: number): void => {
    low[axis] = Math.max(low[axis], Math.ceil(centre - reach));
    high[axis] = Math.min(high[axis], Math.floor(centre + reach) + 1);
  };
  if (start.init === 'band') narrow(shape.length - 1, start.wc, start.wh);
  if (start.init === 'cell') middleOf(shape).forEach((middle, axis) => narrow(axis, middle, 0));
  if (!isRound(start.init)) return { low, high };
  // A symmetric ball must be its own reflection, which on an even side centres it between cells.
  const centre = start.sym === 'none' ? middleOf(shape) : shape.map((side) => (side - 1) / 2);
  centre.forEach((middle, axis) => narrow(axis, middle, start.radius));
  return { low, high, ball: { centre, radius: start.radius } };
}

/** The part of a row along x, between `from` and `to`, that lies in the ball. */
function chordOf({ centre, radius }: Ball, row: Point, from: number, to: number): number[] {
  let away = 0;
  for (let axis = 1; axis < row.length; axis++) away += (row[axis] - centre[axis]) ** 2;
  // The root may be a rounding error out, so the ends start a cell too wide and are tested exactly.
  const reach = Math.sqrt(Math.max(0, radius ** 2 - away)) + 1;
  from = Math.max(from, Math.ceil(centre[0] - reach));
  to = Math.min(to, Math.floor(centre[0] + reach) + 1);
  const outside = (x: number): boolean => (x - centre[0]) ** 2 + away > radius ** 2;
  while (from < to && outside(from)) from++;
  while (from < to && outside(to - 1)) to--;
  return [from, to];
}

/** Sets a cell and its images under the symmetry. `full` needs a grid with equal sides. */
export function setWithImages(field: CellSpace, point: Point, state: number, sym: Symmetry): void {
  field.set(point, state);
  if (sym === 'none') return;
  const pending = [point];
  // A value is rounded as it is stored.
  state = field.get(point);
  const reach = (image: Point): void => {
    if (field.get(image) === state) return;
    field.set(image, state);
    pending.push(image);
  };
  // Reflections of single axes and swaps of adjacent axes generate all the rest.
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (let axis = 0; axis < next.length; axis++) {
      reach(next.with(axis, field.shape[axis] - 1 - next[axis]));
      if (sym === 'full' && axis > 0)
        reach(next.with(axis, next[axis - 1]).with(axis - 1, next[axis]));
    }
  }
}

/** Whether a place, counted from the centre, lies within `half` of the figure of this radius. */
type Figure = (place: Point, radius: number, half: number) => boolean;

const lengthOf = (place: Point): number => Math.sqrt(dot(place, place));

/** The hollow starts, which are at their best in 4D and above. */
export const FIGURES = {
  /** The skin of a ball. */
  sphere: (place, radius, half) => Math.abs(lengthOf(place) + half - radius) <= half,
  /**
   * Clifford's torus: a circle in the plane xy times one in zw. Any further axes join the second
   * circle and make it a sphere, and in 3D that circle is two points.
   */
  torus(place, radius, half) {
    const circle = (radius - half) / Math.SQRT2;
    const [first, second] = [place.slice(0, 2), place.slice(2)].map((part) =>
      part.length > 0 ? lengthOf(part) - circle : 0,
    );
    return Math.hypot(first, second) <= half;
  },
  /** The edges of a cube: on one, every coordinate but one is at an end. */
  frame: (place, radius, half) =>
    place.every((x) => Math.abs(x) <= radius) &&
    place.filter((x) => Math.abs(x) <= radius - 2 * half).length <= 1,
} satisfies Record<string, Figure>;

/** Half the thickness of a figure: a tenth of its radius, but no less than lets it be three cells thick. */
const halfThickness = (radius: number): number => Math.max(1.5, radius / 10);

/**
 * Noise for a continuous rule. A kernel weighs so many cells that it would see white noise as flat, so
 * this is smooth: random heights on a coarse lattice, blended between its points. It gives the values
 * along the row through a point. They wrap round, and their mean is 1.
 */
function lumpsOn(
  shape: Shape,
  spacing: number,
  seed: number,
): (row: Point) => (x: number) => number {
  const lattice = shape.map((side) => Math.max(2, Math.round(side / spacing)));
  const strides = stridesOf(lattice);
  /** The lattice points on either side of a coordinate, and the share of the second. */
  const around = (x: number, axis: number): number[] => {
    const place = (x * lattice[axis]) / shape[axis];
    const first = Math.floor(place);
    const part = place % 1;
    return [first, (first + 1) % lattice[axis], part * part * (3 - 2 * part)];
  };
  const alongX = range(shape[0]).map((x) => around(x, 0));
  const known = new Map<number, number[]>();
  const heightsAt = (start: number): number[] => {
    // Most heights are low and a few are high, which gives growth places to start.
    if (!known.has(start))
      known.set(
        start,
        range(lattice[0]).map((i) => 8 * draws(seed, start + i, 0, 1)[0] ** 7),
      );
    return known.get(start)!;
  };
  const blended = (row: Point, axis: number, start: number): number[] => {
    if (axis === 0) return heightsAt(start);
    const [first, second, share] = around(row[axis], axis);
    const [a, b] = [first, second].map((i) => blended(row, axis - 1, start + i * strides[axis]));
    return a.map((height, i) => height + (b[i] - height) * share);
  };
  return (row) => {
    const heights = blended(row, shape.length - 1, 0);
    return (x) => {
      const [first, second, share] = alongX[x];
      return heights[first] + (heights[second] - heights[first]) * share;
    };
  };
}
