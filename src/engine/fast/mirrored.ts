import { type BitPlane, scanLine } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import { setBits } from '../seed.js';
import {
  type Box,
  clip,
  dot,
  everywhere,
  forEachCell,
  forEachPoint,
  MIN_SIDE,
  type Point,
  type Shape,
  stridesOf,
  volume,
} from '../shape.js';
import { countIn, type Crew, type Probe, type Selection, type Stepper } from '../stepper.js';
import { FastStepper } from './stepper.js';

/** The part of a world that is enough to step if its cells are the same in every mirror, unless the whole is needed. */
export function orthantOf(world: LifeWorld): LifeWorld | undefined {
  const { shape, rule, edges } = world;
  const { range, isSymmetric } = neighbourhoodOf(rule, shape.length);
  const ruleSuits = range === 1 && isSymmetric && !rule.table;
  const gridSuits =
    edges !== 'open' && shape.every((side) => side % 2 === 0 && side >= 2 * MIN_SIDE);
  return ruleSuits && gridSuits ? { ...world, shape: shape.map((side) => side / 2) } : undefined;
}

/**
 * A grid that is its own mirror image along every axis, as its rule keeps it. Only one *orthant* is
 * held, the upper half of every axis: a sixteenth in 4D. So to set a cell is to set all its images.
 */
export class MirroredStepper implements Stepper {
  readonly shape: Shape;
  private readonly orthant: FastStepper;
  private readonly folded: number[];

  constructor(
    readonly world: LifeWorld,
    threads = 1,
    crew?: Crew,
  ) {
    this.shape = world.shape;
    this.orthant = new FastStepper(
      orthantOf(world) as LifeWorld,
      { threads, isOrthant: true },
      crew,
    );
    this.folded = [...world.shape];
  }

  get age(): number {
    return this.orthant.age;
  }

  get(point: Point): number {
    return this.orthant.get(this.fold(point));
  }

  set(point: Point, state: number): void {
    this.orthant.set(this.fold(point), state);
  }

  /** Like any grid it has this, which tells a pattern to wrap round. */
  setRun(start: Point, length: number, state: number): void {
    for (let i = 0; i < length; i++) this.set(start.with(0, start[0] + i), state);
  }

  addRun(start: Point, length: number, bits: BitPlane): void {
    setBits(this, start, length, bits);
  }

  wasAlive(point: Point): boolean {
    return this.orthant.wasAlive(this.fold(point));
  }

  begin(): void {
    this.orthant.begin();
  }

  step(generations?: number, until?: number): void {
    this.orthant.step(generations, until);
  }

  clear(): void {
    this.orthant.clear();
  }

  population(): number {
    return this.orthant.population() * 2 ** this.shape.length;
  }

  planes(): BitPlane[] {
    return this.orthant.planes();
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.scan(everywhere(this.shape.length), 'occupied', (point) => visit(point, this.get(point)));
  }

  /** It goes x fastest, as a whole grid does, so that cells merge into the same picture. */
  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const { low, high } = clip(box, this.shape);
    const {
      shape: [half],
      strides,
    } = this.orthant;
    const planes = this.orthant.planesOf(which);
    // These are the places along the orthant's rows that have an image in the box.
    const from = Math.max(0, low[0] - half, half - high[0]);
    const to = Math.max(half - low[0], high[0] - half);
    const places = new Int32Array(half);
    const point = [...low];
    let count = 0;
    const note = (cell: Point): number => (places[count++] = cell[0]);
    forEachPoint(low, high.with(0, Math.min(high[0], low[0] + 1)), (start) => {
      const folded = this.fold(start);
      count = 0;
      scanLine(planes, dot(folded, strides) - folded[0] + from, 1, point, 0, from, to, note);
      for (let axis = 1; axis < start.length; axis++) point[axis] = start[axis];
      for (let i = -count; i < count; i++) {
        point[0] = i < 0 ? half - 1 - places[-1 - i] : half + places[i];
        if (point[0] >= low[0] && point[0] < high[0]) visit(point);
      }
    });
  }

  /** A box that is whole, or one layer, along each axis holds equal images of its part of the orthant. */
  count(box: Box): bigint | undefined {
    const { low, high } = clip(box, this.shape);
    const isWhole = low.map((x, axis) => high[axis] - x === this.shape[axis]);
    if (isWhole.every(Boolean) || low.some((x, axis) => !isWhole[axis] && high[axis] !== x + 1))
      return undefined;
    const layer = this.fold(low).map((x, axis) => (isWhole[axis] ? 0 : x));
    const part = { low: layer, high: layer.map((x, axis) => (isWhole[axis] ? Infinity : x + 1)) };
    return countIn(this.orthant, part) << BigInt(isWhole.filter(Boolean).length);
  }

  countLayers(axes: readonly number[], counts: Int32Array): void {
    const halves = axes.map((axis) => this.orthant.shape[axis]);
    const strides = stridesOf(halves);
    const folded = new Int32Array(volume(halves));
    this.orthant.countLayers(axes, folded);
    const images = 2 ** (this.shape.length - axes.length);
    let i = 0;
    forEachCell(
      halves.map((half) => 2 * half),
      (place) => {
        let index = 0;
        for (let j = 0; j < place.length; j++) index += foldOne(place[j], halves[j]) * strides[j];
        counts[i++] += images * folded[index];
      },
    );
  }

  probe(axes: readonly number[]): Probe {
    const probe = this.orthant.probe(axes);
    return {
      neighbours: (point) => probe.neighbours(this.fold(point)),
      neighboursBefore: (point) => probe.neighboursBefore(this.fold(point)),
      dominantAxis: (point) => probe.dominantAxis(this.fold(point)),
    };
  }

  /** The point's image in the orthant. The array is reused. */
  private fold(point: Point): Point {
    const { folded } = this;
    const { shape } = this.orthant;
    for (let axis = 0; axis < folded.length; axis++)
      folded[axis] = foldOne(point[axis], shape[axis]);
    return folded;
  }
}

const foldOne = (x: number, half: number): number => (x < half ? half - 1 - x : x - half);
