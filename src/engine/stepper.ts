import type { World } from './rule.js';
import type { Box, Point } from './shape.js';

/** The cells in state 1, those that were a generation ago, or those in any state but dead. */
export type Selection = 'alive' | 'wasAlive' | 'occupied';

/**
 * Counts the live cells within one place of a point along some axes, the point itself too. Each visit
 * gives some number of cells with the same `moves`: bit i is set if they are off centre on the i-th axis.
 */
export type NeighbourScan = (
  point: Point,
  which: 'alive' | 'wasAlive',
  visit: (moves: number, cells: number) => void,
) => void;

/** Holds the cells of a world and steps them. The points that it passes to a visitor are reused. */
export interface Stepper {
  readonly world: World;
  get(point: Point): number;
  set(point: Point, state: number): void;
  /** Whether the cell was in state 1 before the last step. */
  wasAlive(point: Point): boolean;
  step(): void;
  clear(): void;
  /** Cells in state 1. */
  population(): number;
  /** Visits every cell that is not dead, x fastest. */
  forEach(visit: (point: Point, state: number) => void): void;
  /** Visits the selected cells in a box, in an order of its own. The box may be infinite. */
  scan(box: Box, which: Selection, visit: (point: Point) => void): void;
  /** In open space, the box around the cells, if there are any. */
  bounds?(): Box | undefined;
  /** A quicker way than `scan` to look around a cell along these axes, if there is one. */
  neighbourScan?(axes: readonly number[]): NeighbourScan | undefined;
}
