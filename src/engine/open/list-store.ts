import { boxed, type CellList, layersOf, type VisitCell } from '../cells/list.js';
import { NeighbourCounter } from '../cells/neighbours.js';
import { OutOfSpace, outOfMemory } from '../error.js';
import { type LifeRule, nextState } from '../rule.js';
import { everywhere, filled, type Point, range, stridesOf, sum, volume } from '../shape.js';
import { blockLayoutOf, type FlatStore } from './blocks.js';
import { Generation } from './hashed-blocks.js';
import { type ListStep, patchStep } from './patch-step.js';

/** The memory that is set aside for each cell: half for three generations, and half for the step. */
export const listBytes = (d: number): number => 2 * (3 * 8 * (d + 3) + 20);

/** Open space as single rows, whose cells are listed for each step: for a line, and wherever a tile would be nearly all border. */
export class ListStore implements FlatStore {
  now: Generation;
  before: Generation;
  private next: Generation;
  private readonly stepList: ListStep;

  constructor(
    private readonly d: number,
    private readonly rule: LifeRule,
    private readonly limit: number,
  ) {
    const layout = blockLayoutOf(filled(d, 1).with(0, 32), rule);
    [this.now, this.before, this.next] = range(3).map(() => new Generation(layout));
    this.stepList = (rule.range ? patchStep : mergeStep)(d, rule, limit);
  }

  set(point: Point, state: number, cells = this.now): void {
    if (state > 0 && cells.occupied * listBytes(this.d) >= this.limit)
      throw outOfMemory(this.limit);
    cells.set(point, state);
  }

  step(): void {
    const { d, now, before, next } = this;
    const cells: number[] = [];
    const list: VisitCell = (point, state) => {
      for (let axis = 0; axis < d; axis++) cells.push(point[axis]);
      cells.push(state);
    };
    // Patches take their cells in any order, which is quicker.
    if (this.rule.range) now.scan(everywhere(d), now.layout.planes, list);
    else now.forEach(everywhere(d), list);
    next.clear();
    if (now.occupied > 0)
      this.stepList(boxed(cells, now.origin), (point, state) => this.set(point, state, next));
    [this.before, this.now, this.next] = [now, next, before];
  }

  clear(): void {
    this.now.clear();
    this.before.clear();
  }

  bytes(): number {
    return this.now.occupied * listBytes(this.d);
  }
}

/** The step of a rule of range 1. */
function mergeStep(d: number, rule: LifeRule, limit: number): ListStep {
  const counter = new NeighbourCounter(rule, d, limit);
  const fewest = rule.birth[0]?.[0] ?? 2 ** 30;
  const point = filled(d, 0);
  return function step(list, keep) {
    const { origin } = list;
    const sides = list.size.map((side) => side + 2);
    if (volume(sides) > Number.MAX_SAFE_INTEGER)
      return split(list).forEach((part) => step(part, keep));
    const strides = stridesOf(sides);
    const margin = sum(strides);
    const visit = (place: number, state: number, seen: number): void => {
      const next = nextState(rule, state, seen);
      if (next === 0) return;
      let left = place + margin;
      for (let axis = d - 1; axis >= 0; axis--) {
        const layer = axis > 0 ? Math.floor(left / strides[axis]) : left;
        left -= layer * strides[axis];
        point[axis] = (origin[axis] + layer - 1) | 0;
      }
      keep(point, next);
    };
    counter.forEach(list, strides, visit, fewest);
  };
}

/** Cuts cells whose box is too large to number at a gap that no cell's neighbourhood spans. */
function split(list: CellList): CellList[] {
  const { cells, origin } = list;
  for (let axis = origin.length - 1; axis >= 0; axis--) {
    const along = cells.filter((_, i) => i % (origin.length + 1) === axis);
    const layers = [...new Set(along)].sort((a, b) => a - b);
    const cuts = layers.filter((layer, i) => layer > layers[i - 1] + 2);
    if (cuts.length === 0) continue;
    const cut = origin[axis] + cuts[cuts.length >> 1];
    return [layersOf(list, axis, -Infinity, cut), layersOf(list, axis, cut, Infinity)];
  }
  throw new OutOfSpace('the pattern spans a box of more than 2^53 cells, with no gap across it');
}
