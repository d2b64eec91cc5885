/** The specifications of a step, which are the oracles of the property tests. */
import { growthOf, type LeniaRule, reachOf, weightsOf } from './lenia/rule.js';
import { neighbourhoodOf } from './neighbourhood.js';
import { CONWAY, type LifeWorld, nextState, type World } from './rule.js';
import {
  type Box,
  clamp,
  clip,
  dot,
  everywhere,
  filled,
  forEachCell,
  forEachPoint,
  modulo,
  type Point,
  range,
  stridesOf,
  volume,
} from './shape.js';
import type { Selection } from './stepper.js';

/**
 * A discrete rule, with a byte to a cell.
 *
 * A box is a product of intervals, so its sum is one sum along each axis in turn: in range 1, 2d
 * additions a cell in place of 3^d. Any other neighbourhood is counted a neighbour at a time.
 */
export class PlainStepper {
  private cells: Uint8Array;
  private previous: Uint8Array;
  private readonly strides: number[];

  constructor(readonly world: LifeWorld) {
    this.cells = new Uint8Array(volume(world.shape));
    this.previous = this.cells.slice();
    this.strides = stridesOf(world.shape);
  }

  get(point: Point): number {
    return this.cells[dot(point, this.strides)];
  }

  set(point: Point, state: number): void {
    this.cells[dot(point, this.strides)] = state;
  }

  wasAlive(point: Point): boolean {
    return this.previous[dot(point, this.strides)] === 1;
  }

  clear(): void {
    this.cells.fill(0);
  }

  forEach(visit: (point: Point, state: number) => void): void {
    this.scan(everywhere(this.strides.length), 'occupied', (point) =>
      visit(point, this.get(point)),
    );
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const { low, high } = clip(box, this.world.shape);
    forEachPoint(low, high, (point) => {
      const state = this.get(point);
      if ({ alive: state === 1, wasAlive: this.wasAlive(point), occupied: state > 0 }[which])
        visit(point);
    });
  }

  population(): number {
    return this.cells.reduce((total, state) => total + (state === 1 ? 1 : 0), 0);
  }

  step(): void {
    const { rule } = this.world;
    const seen = this.look(new Uint32Array(this.cells).map((state) => (state === 1 ? 1 : 0)));
    this.previous = this.cells;
    this.cells = this.cells.map((state, i) => nextState(rule, state, seen[i]));
  }

  /** Each cell's live neighbours, or its index in the rule's table. */
  private look(alive: Uint32Array): Uint32Array {
    const { rule, shape } = this.world;
    const { range: reach, isBox, offsets } = neighbourhoodOf(rule, shape.length);
    const origin = shape.map(() => 0);
    if (rule.table) {
      const around = neighbourhoodOf(CONWAY, shape.length).offsets();
      return this.gather(alive, around.toSpliced(around.length / 2, 0, origin), 2);
    }
    if (!isBox) return this.gather(alive, offsets());
    const line = (axis: number): Point[] =>
      range(2 * reach + 1).map((i) => origin.with(axis, i - reach));
    const totals = shape.reduce((sums, _, axis) => this.gather(sums, line(axis)), alive);
    return totals.map((total, i) => total - alive[i]);
  }

  /** For each cell, the values at these offsets from it, as digits in a base. Base 1 gives their sum. */
  private gather(values: Uint32Array, offsets: readonly Point[], base = 1): Uint32Array {
    const totals = new Uint32Array(values.length);
    for (const offset of offsets) {
      const moved = offset.reduce((now, by, axis) => (by ? this.move(now, axis, by) : now), values);
      for (let i = 0; i < totals.length; i++) totals[i] = base * totals[i] + moved[i];
    }
    return totals;
  }

  /** For each cell, the value that is so far from it along an axis. */
  private move(values: Uint32Array, axis: number, by: number): Uint32Array {
    const stride = this.strides[axis];
    const side = this.world.shape[axis];
    const moved = new Uint32Array(values.length);
    for (let here = 0; here < side; here++) {
      const there = modulo(here + by, side);
      if (there !== here + by && this.world.edges !== 'wrap') continue;
      for (let block = 0; block < values.length; block += side * stride) {
        for (let i = block; i < block + stride; i++)
          moved[i + here * stride] = values[i + there * stride];
      }
    }
    return moved;
  }
}

/**
 * A step of Lenia: each live cell adds to the
 * potentials of the cells around it, one at a time. `values` holds a grid, x fastest.
 */
export function stepPlainly(world: World<LeniaRule>, values: Float64Array): Float64Array {
  const { shape, edges, rule } = world;
  const d = shape.length;
  const reach = reachOf(rule);
  const strides = stridesOf(shape);
  const potentials = weightsOf(rule, d).map((weights) => {
    const potential = new Float64Array(values.length);
    forEachCell(shape, (cell) => {
      const value = values[dot(cell, strides)];
      if (value === 0) return;
      forEachPoint(filled(d, -reach), filled(d, reach + 1), (offset) => {
        const weight = weights[dot(offset, offset)];
        if (!weight) return;
        const reached = cell.map((x, axis) => x + offset[axis]);
        const wrapped = reached.map((x, axis) => modulo(x, shape[axis]));
        if (edges === 'wrap' || wrapped.every((x, axis) => x === reached[axis]))
          potential[dot(wrapped, strides)] += weight * value;
      });
    });
    return potential;
  });
  return values.map((value, i) => {
    const here = potentials.map((potential) => potential[i]);
    return clamp(value + growthOf(rule, here) / rule.T, 0, 1);
  });
}
