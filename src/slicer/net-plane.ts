import type { Point } from '../engine/shape.js';
import { pointIn, type View } from './view.js';
import type { LifeNet } from '../engine/net/life-net.js';

/** The two-dimensional slice of a network that is shown. A line is a slice of one row. */
export class NetPlane {
  readonly columns: number;
  readonly rows: number;

  constructor(
    readonly net: LifeNet,
    private readonly view: View,
    private readonly hasSecond = false,
  ) {
    [this.columns, this.rows = 1] = view.axes.map((axis) => net.world.shape[axis]);
  }

  topAt(place: Point): number {
    return this.net.topOf(pointIn(this.view, place));
  }

  /** The column and row of a neuron's cell, if that is in the slice. */
  placeOf(neuron: number): [number, number] | undefined {
    const cell = this.net.cellOf(neuron);
    const [column, row = 0] = this.view.axes.map((axis) => cell[axis]);
    return this.topAt([column, row]) === this.net.topOf(cell) ? [column, row] : undefined;
  }

  /** Such as `tick 3`, `generation 1.5` and what the top neurons hold. */
  describe(): string[] {
    const { ticks } = this.net;
    const odd = this.hasSecond ? 'second pattern on top' : 'first pattern below';
    const top = ticks % 2 === 0 ? 'first pattern on top' : odd;
    return [`tick ${ticks}`, `generation ${(ticks / 2).toFixed(1)}`, top];
  }
}
