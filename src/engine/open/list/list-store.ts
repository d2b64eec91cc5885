import { outOfMemory } from '../../error.js';
import type { LifeRule } from '../../rule.js';
import { filled, forEachPoint, range, sidesOf, volume, type Box, type Point } from '../../shape.js';
import type { Selection } from '../../stepper.js';
import { Generation, type ListStep } from './generation.js';
import { mergeStep, SUM_BYTES } from './merge-step.js';
import { patchStep } from './patch-step.js';
import { PointIndex } from '../point-index.js';
import type { FlatStore } from '../store.js';

/** The memory that is set aside for each cell: half for three generations, and half for the step. */
export const listBytes = (d: number): number =>
  2 * (3 * (PointIndex.bytesEach(d) + 8) + SUM_BYTES + 8);

/** Open space as a list of cells: for a line, and wherever a tile would be nearly all border. */
export class ListStore implements FlatStore {
  private now: Generation;
  private before: Generation;
  private next: Generation;
  private rule?: LifeRule;
  private stepList!: ListStep;
  private readonly mostCells: number;

  constructor(
    private readonly d: number,
    rule: LifeRule,
    private readonly limit: number,
  ) {
    [this.now, this.before, this.next] = range(3).map(() => new Generation(d));
    this.mostCells = limit / listBytes(d);
    this.reset(rule);
  }

  get(point: Point): number {
    return this.now.get(point);
  }

  wasAlive(point: Point): boolean {
    return this.before.get(point) === 1;
  }

  set(point: Point, state: number): void {
    const { now } = this;
    const id = now.index.find(point);
    if (id < 0) return state > 0 ? this.add(now, point, state) : undefined;
    now.count(now.states[id], -1);
    now.count((now.states[id] = state), 1);
  }

  step(): void {
    const { now, before, next } = this;
    next.clear();
    if (now.occupied > 0) this.stepList(now, (point, state) => this.add(next, point, state));
    this.before = now;
    this.now = next;
    this.next = before;
  }

  reset(rule: LifeRule): void {
    this.now.clear();
    this.before.clear();
    if (rule !== this.rule)
      this.stepList = (rule.range ? patchStep : mergeStep)(this.d, rule, this.limit);
    this.rule = rule;
  }

  bytes(): number {
    return this.now.index.size * listBytes(this.d);
  }

  population(): number {
    return this.now.population;
  }

  occupied(): number {
    return this.now.occupied;
  }

  bounds(): Box | undefined {
    return this.now.occupied > 0 ? this.now.boxAround(this.now.ids()) : undefined;
  }

  forEach(visit: (point: Point, state: number) => void): void {
    const { index, states } = this.now;
    const point = filled(this.d, 0);
    for (const id of this.now.sorted()) visit(index.read(id, point), states[id]);
  }

  scan({ low, high }: Box, which: Selection, visit: (point: Point) => void): void {
    const { index, states } = which === 'wasAlive' ? this.before : this.now;
    const isSelected = (id: number): boolean =>
      which === 'occupied' ? states[id] > 0 : states[id] === 1;
    // Looking a point up costs about as much as passing over four cells.
    if (4 * volume(sidesOf({ low, high })) < index.size) {
      return forEachPoint(low, high, (point) => {
        const id = index.find(point);
        if (id >= 0 && isSelected(id)) visit(point);
      });
    }
    const point = filled(this.d, 0);
    const inside = (x: number, axis: number): boolean => x >= low[axis] && x < high[axis];
    for (let id = 0; id < index.size; id++) {
      if (isSelected(id) && index.read(id, point).every(inside)) visit(point);
    }
  }

  private add(generation: Generation, point: Point, state: number): void {
    if (generation.index.size >= this.mostCells) throw outOfMemory(this.limit);
    generation.add(point, state);
  }
}
