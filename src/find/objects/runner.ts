/** Runs one pattern after another in unbounded space, each on the stepper that suits its size. */
import { BoxStepper, type Soup } from '../../engine/box/stepper.js';
import { boxed, cellCount, type CellList, cellListOf, forEachIn } from '../../engine/cells/list.js';
import { type Isometry, symmetriesOf } from '../../engine/cells/symmetry.js';
import { OutOfSpace } from '../../engine/error.js';
import { bitAt } from '../../engine/grid.js';
import { neighbourhoodOf } from '../../engine/neighbourhood.js';
import { OpenStepper } from '../../engine/open/stepper.js';
import { formatRule, type LifeRule } from '../../engine/rule.js';
import { type Box, filled, forEachCell, type Point } from '../../engine/shape.js';

/** The most bytes that one pattern may take. A hunt follows two on each thread. */
export const RUNNER_MEMORY = 256e6;

export class Runner {
  /** Cells in state 1. */
  population = 0;
  /** The farthest that a cell's neighbours lie in the rule, and so the speed of light. */
  range = 1;
  /** The rule, in its canonical form. */
  ruleText = '';
  /** The rule's symmetries, if it lacks some. */
  symmetries?: readonly Isometry[];
  rule!: LifeRule;
  private box?: BoxStepper;
  private open?: OpenStepper;
  private suitsBox = false;
  private inBox = false;
  /** Where the open stepper's origin lies. */
  private origin: readonly number[] = [];
  /** The cells, if the open stepper had no room for them. */
  private tooLarge?: CellList;

  constructor(readonly d: number) {}

  use(rule: LifeRule): void {
    this.rule = rule;
    this.open = undefined;
    this.ruleText = formatRule(rule);
    this.symmetries = symmetriesOf(rule, this.d);
    this.range = neighbourhoodOf(rule, this.d).range;
    this.suitsBox = BoxStepper.suits(rule, this.d);
    if (this.suitsBox) (this.box ??= new BoxStepper(this.d)).use(rule);
  }

  load(list: CellList): void {
    this.inBox = this.suitsBox && (this.box as BoxStepper).load(list.cells, list.origin, list.size);
    this.population = cellCount(list);
    if (!this.inBox) this.loadOpen(list);
  }

  loadSoup(soup: Soup): void {
    this.population = this.suitsBox ? (this.box as BoxStepper).seed(soup) : -1;
    this.inBox = this.population >= 0;
    if (!this.inBox) this.loadOpen(cellsOfSoup(soup));
  }

  /**
   * Makes a step, and gives the number of cells that are not dead. If memory does not allow the
   * step, it gives Infinity and keeps the cells.
   */
  step(): number {
    if (!this.inBox) return this.stepOpen();
    const box = this.box as BoxStepper;
    let population = this.population && box.step();
    if (population < 0) {
      // It may only have drifted to one side.
      const list = this.cells();
      if (box.load(list.cells, list.origin, list.size)) population = box.step();
      if (population < 0) {
        this.loadOpen(list);
        return this.stepOpen();
      }
    }
    return (this.population = population);
  }

  cells(): CellList {
    if (this.inBox && this.box) return boxed(this.box.cells(), this.box.offset);
    if (this.tooLarge) return this.tooLarge;
    const cells: number[] = [];
    this.open?.forEach((point, state) => cells.push(...point, state));
    return boxed(cells, this.origin);
  }

  /** A box that holds the cells, if there are any. It may be a little too large. */
  bounds(): Box {
    if (this.inBox) return (this.box as BoxStepper).bounds();
    const { low = this.origin, high = low } = this.open?.bounds() ?? {};
    const moved = (point: Point): Point => point.map((x, axis) => x + this.origin[axis]);
    return { low: moved(low), high: moved(high) };
  }

  /** The cells so many generations on. */
  advance(list: CellList, generations: number): CellList {
    this.load(list);
    for (let i = 0; i < generations; i++) this.step();
    return this.cells();
  }

  private loadOpen(list: CellList): void {
    const { d, rule } = this;
    const world = { shape: filled(d, 1), edges: 'open', rule } as const;
    const open = (this.open ??= new OpenStepper(world, { memory: RUNNER_MEMORY }));
    this.inBox = false;
    this.origin = list.origin;
    this.tooLarge = undefined;
    open.clear();
    try {
      forEachIn({ ...list, origin: filled(d, 0) }, (point, state) => open.set(point, state));
      this.population = open.population();
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      this.tooLarge = list;
    }
  }

  private stepOpen(): number {
    const open = this.open as OpenStepper;
    if (this.tooLarge) return Infinity;
    try {
      open.step();
    } catch (error) {
      if (error instanceof OutOfSpace) return Infinity;
      throw error;
    }
    this.population = open.population();
    return open.occupied();
  }
}

export function cellsOfSoup({ sides, sources, noise }: Soup): CellList {
  let i = 0;
  return cellListOf(sides.length, (visit) =>
    forEachCell(sides, (point) => bitAt(noise, sources[i++]) && visit(point, 1)),
  );
}
