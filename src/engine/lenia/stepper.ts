import type { BitPlane } from '../grid.js';
import type { World } from '../rule.js';
import { setBits } from '../seed.js';
import { type Box, type Point, type Shape, sidesOf, stridesOf } from '../shape.js';
import { type Selection, stepEach, type Stepper, type Values } from '../stepper.js';
import type { Convolver } from './convolver.js';
import { copyPatch, forEachRowIn, holds, indexIn, type Patch } from './patch.js';
import type { LeniaRule } from './rule.js';

/** The distance between the lumps of noise, as a share of R. */
const GRAIN = 0.4;

/** What a grid and open space have in common under a Lenia rule: their cells lie in patches that do not overlap. */
export abstract class LeniaStepper implements Stepper {
  age = 0;
  protected previous: readonly Patch[] = [];

  constructor(
    public world: World<LeniaRule>,
    protected readonly convolver: Convolver,
  ) {}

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
