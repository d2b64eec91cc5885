import type { LifeRule, Tube } from '../rule.js';
import { type Box, everywhere, isEmpty, modulo, overlapOf, type Point } from '../shape.js';
import type { Probe, Selection } from '../stepper.js';
import type { FlatStore } from './store.js';

/**
 * Space that has edges along some axes and none along the others. The cells lie in another store.
 * Where an axis wraps, that also holds *ghosts*: copies of the cells near each edge, beyond the other.
 */
export class TubeStore implements FlatStore {
  private readonly inside: Box;
  private readonly axes: readonly number[];
  private range: number;

  constructor(
    private readonly store: FlatStore,
    private readonly tube: Tube,
    rule: LifeRule,
  ) {
    const { sides } = tube;
    this.inside = {
      low: sides.map((side) => (side ? 0 : -Infinity)),
      high: sides.map((side) => side || Infinity),
    };
    this.axes = sides.flatMap((side, axis) => (side ? axis : []));
    this.range = rule.range ?? 1;
  }

  get(point: Point): number {
    return this.store.get(point);
  }

  wasAlive(point: Point): boolean {
    return this.store.wasAlive(point);
  }

  /** Beyond a dead edge it does nothing. */
  set(point: Point, state: number): void {
    const { sides, edges } = this.tube;
    let images = [point];
    for (const axis of this.axes) {
      const places: number[] = [];
      const { range } = this;
      if (edges === 'wrap') {
        for (
          let x = modulo(point[axis] + range, sides[axis]) - range;
          x < sides[axis] + range;
          x += sides[axis]
        )
          places.push(x);
      } else if (point[axis] >= 0 && point[axis] < sides[axis]) places.push(point[axis]);
      images = images.flatMap((image) => places.map((x) => image.with(axis, x)));
    }
    for (const image of images) this.store.set(image, state);
  }

  step(): void {
    const { store, range, tube } = this;
    store.step();
    for (const point of this.beyond(0)) store.set(point, 0);
    if (tube.edges === 'wrap')
      for (const point of this.beyond(range)) this.set(point, store.get(point));
  }

  reset(rule: LifeRule): void {
    this.store.reset(rule);
    this.range = rule.range ?? 1;
  }

  bytes(): number {
    return this.store.bytes();
  }

  population(): number {
    return this.store.population() - this.beyond(0, 'alive').length;
  }

  occupied(): number {
    return this.store.occupied() - this.beyond(0).length;
  }

  /** Along an axis that has edges, it is the whole side. */
  bounds(): Box | undefined {
    const { sides } = this.tube;
    const box = this.store.bounds();
    return (
      box && {
        low: box.low.map((x, axis) => (sides[axis] ? 0 : x)),
        high: box.high.map((x, axis) => sides[axis] || x),
      }
    );
  }

  forEach(visit: (point: Point, state: number) => void): void {
    const { sides } = this.tube;
    this.store.forEach((point, state) => {
      if (this.axes.every((axis) => point[axis] >= 0 && point[axis] < sides[axis]))
        visit(point, state);
    });
  }

  scan(box: Box, which: Selection, visit: (point: Point) => void): void {
    const part = overlapOf(box, this.inside);
    if (!isEmpty(part)) this.store.scan(part, which, visit);
  }

  probe(axes: readonly number[]): Probe | undefined {
    return this.store.probe?.(axes);
  }

  /** The cells that are outside the tube, or inside by less than a depth. Each is listed once. */
  private beyond(depth: number, which: Selection = 'occupied'): Point[] {
    const points: Point[] = [];
    let { low, high } = everywhere(this.tube.sides.length);
    for (const axis of this.axes) {
      const far = Math.max(depth, this.tube.sides[axis] - depth);
      for (const slab of [
        { low, high: high.with(axis, depth) },
        { low: low.with(axis, far), high },
      ])
        this.store.scan(slab, which, (point) => points.push([...point]));
      if (far === depth) break;
      low = low.with(axis, depth);
      high = high.with(axis, far);
    }
    return points;
  }
}
