/** The steppers of Lenia hold their cells in *patches*, which are dense boxes of values. */
import type { BitPlane } from '../grid.js';
import type { World } from '../rule.js';
import { setBits } from '../seed.js';
import {
  type Box,
  filled,
  forEachPoint,
  overlapOf,
  type Point,
  type Shape,
  sidesOf,
  stridesOf,
  volume,
} from '../shape.js';
import { type Crew, type Selection, stepEach, type Stepper, type Values } from '../stepper.js';
import { bytesToStep, Convolver } from './convolver.js';
import { isQuickSize, paddedSize } from './hartley.js';
import { type Extent, type Plan, storedShape } from './plan.js';
import { type LeniaRule, reachOf } from './rule.js';

/** The value at a point is `values[indexIn(patch, point)]`. Several patches may share one array. */
export interface Patch extends Box {
  readonly values: Float32Array;
  readonly strides: readonly number[];
  /** The point whose value comes first in the array. */
  readonly origin: Point;
}

export const lengthFor = (box: Box): number => volume(storedShape(sidesOf(box)));

export function patchOn(box: Box, values: Float32Array = new Float32Array(lengthFor(box))): Patch {
  const { low, high } = box;
  return { low, high, values, strides: stridesOf(storedShape(sidesOf(box))), origin: low };
}

export function indexIn({ origin, strides }: Patch, point: Point): number {
  let index = 0;
  for (let axis = 0; axis < point.length; axis++)
    index += (point[axis] - origin[axis]) * strides[axis];
  return index;
}

export function holds({ low, high }: Box, point: Point): boolean {
  for (let axis = 0; axis < point.length; axis++)
    if (point[axis] < low[axis] || point[axis] >= high[axis]) return false;
  return true;
}

/** Visits each row along x of the part of a patch that is in a box: its first point, and its indices. */
export function forEachRowIn(
  patch: Patch,
  box: Box,
  visit: (start: Point, from: number, to: number) => void,
): void {
  const { low, high } = overlapOf(patch, box);
  const length = high[0] - low[0];
  const start = [...low];
  const rows = (high[1] ?? 1) - (low[1] ?? 0);
  const pitch = patch.strides[1] ?? 0;
  const corners = high.map((x, axis) => (axis < 2 ? Math.min(x, low[axis] + 1) : x));
  forEachPoint(low, corners, (corner) => {
    for (let axis = 1; axis < low.length; axis++) start[axis] = corner[axis];
    for (let row = 0, from = indexIn(patch, corner); row < rows; row++, from += pitch) {
      if (row > 0) start[1]++;
      visit(start, from, from + length);
    }
  });
}

/** Copies whatever lies in both. Zeros are not copied, so the target's other cells stay. */
export function copyPatch(source: Patch, target: Patch): void {
  const given = source.values;
  const made = target.values;
  forEachRowIn(source, target, (start, from, to) => {
    const apart = indexIn(target, start) - from;
    for (let i = from; i < to; i++) if (given[i] > 0) made[i + apart] = given[i];
  });
}

/** The distance between the lumps of noise, as a share of R. */
const GRAIN = 0.4;

/** What a grid and open space have in common under a Lenia rule: their cells lie in patches that do not overlap. */
export abstract class LeniaStepper implements Stepper {
  age = 0;
  protected readonly convolver: Convolver;
  protected previous: readonly Patch[] = [];

  constructor(
    public world: World<LeniaRule>,
    crew?: Crew,
  ) {
    this.convolver = new Convolver(world.rule, world.shape.length, crew);
  }

  abstract set(point: Point, value: number): void;
  abstract get(point: Point): number;
  abstract clear(): void;
  protected abstract patches(): readonly Patch[];
  protected abstract stepOnce(): void;

  get shape(): Shape {
    return this.world.shape;
  }

  get grain(): number {
    return GRAIN * this.world.rule.R;
  }

  setRule(rule: LeniaRule): void {
    this.convolver.rule = rule;
    this.world = { ...this.world, rule };
  }

  step(generations = 1, until = Infinity): void {
    stepEach(generations, until, () => {
      this.stepOnce();
      this.age++;
    });
  }

  addRun(start: Point, length: number, bits: BitPlane): void {
    setBits(this, start, length, bits);
  }

  wasAlive(point: Point): boolean {
    return this.previous.some((old) => holds(old, point) && old.values[indexIn(old, point)] > 0);
  }

  population(): number {
    return this.totals().cells;
  }

  mass(): number {
    return this.totals().mass;
  }

  read(box: Box, values: Values): void {
    const strides = stridesOf(sidesOf(box));
    const target = { ...box, values: values as Float32Array, strides, origin: box.low };
    for (const patch of this.patches()) copyPatch(patch, target);
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    for (const patch of which === 'wasAlive' ? this.previous : this.patches())
      forEachRowIn(patch, box, (start, from, to) => visitRow(patch, start, from, to, visit));
  }

  forEach(visit: (point: Point, value: number) => void): void {
    const rows: [Patch, Point, number, number][] = [];
    const patches = this.patches();
    for (const patch of patches)
      forEachRowIn(patch, patch, (start, from, to) => {
        if (patches.length > 1) rows.push([patch, [...start], from, to]);
        else visitRow(patch, start, from, to, visit);
      });
    // The last axis that differs decides the order.
    rows.sort(([, a], [, b]) => a.reduce((order, x, axis) => x - b[axis] || order, 0));
    for (const row of rows) visitRow(...row, visit);
  }

  private totals(): { cells: number; mass: number } {
    const totals = { cells: 0, mass: 0 };
    for (const patch of this.patches())
      forEachRowIn(patch, patch, (_, from, to) => {
        const { values } = patch;
        let cells = 0;
        let mass = 0;
        for (let i = from; i < to; i++)
          if (values[i] > 0) {
            cells++;
            mass += values[i];
          }
        totals.cells += cells;
        totals.mass += mass;
      });
    return totals;
  }
}

function visitRow(
  { values }: Patch,
  start: Point,
  from: number,
  to: number,
  visit: (point: Point, value: number) => void,
): void {
  let point: number[] | undefined;
  for (let i = from; i < to; i++) {
    if (!(values[i] > 0)) continue;
    point ??= [...start];
    point[0] = start[0] + i - from;
    visit(point, values[i]);
  }
}

/** A transform wraps round by itself. Dead edges need a margin of zeros, and an awkward side one of copies. */
function extentsOf({ shape, edges, rule }: World<LeniaRule>): Extent[] {
  const reach = reachOf(rule);
  return shape.map((side) => {
    const whole = { sources: side, targets: side, shift: 0 };
    if (edges === 'dead') return { ...whole, size: paddedSize(side + reach) };
    if (isQuickSize(side)) return { ...whole, size: side };
    return { ...whole, size: paddedSize(side + 2 * reach), overlap: reach };
  });
}

export function leniaGridBytes(world: World<LeniaRule>, threads = 1): number {
  return bytesToStep(extentsOf(world), world.rule, threads);
}

/** A torus or a grid with dead edges. It has two patches, and each step makes one from the other. */
export class LeniaGrid extends LeniaStepper {
  private readonly plan: Plan;
  private cells: Patch;

  constructor(world: World<LeniaRule>, crew?: Crew) {
    super(world, crew);
    this.plan = this.convolver.prepare(extentsOf(world));
    const box = { low: filled(world.shape.length, 0), high: world.shape };
    [this.cells, ...this.previous] = [this.plan.source, this.plan.target].map((address) =>
      patchOn(box, this.convolver.floatsAt(address, lengthFor(box))),
    );
  }

  get(point: Point): number {
    return this.cells.values[indexIn(this.cells, point)];
  }

  set(point: Point, value: number): void {
    this.cells.values[indexIn(this.cells, point)] = value;
  }

  setRun(start: Point, length: number, value: number): void {
    const first = indexIn(this.cells, start);
    this.cells.values.fill(value, first, first + length);
  }

  clear(): void {
    for (const { values } of [this.cells, ...this.previous]) values.fill(0);
    this.age = 0;
  }

  protected patches(): readonly Patch[] {
    return [this.cells];
  }

  protected stepOnce(): void {
    const [next] = this.previous;
    const [before, after] = [this.cells, next].map(({ values }) => values.byteOffset);
    this.convolver.step({ plan: this.plan, source: before, before, after });
    this.previous = [this.cells];
    this.cells = next;
  }
}
