/** What a writer is given. */
import type { Rule, World } from '../engine/rule.js';
import type { Point } from '../engine/shape.js';
import type { Reading } from './pattern.js';

/** Visits the cells that are not dead, x fastest. Only `encodeRuns` takes several along x at once. */
export type CellWalk = (visit: (point: Point, state: number, length?: number) => void) => void;

export interface Snapshot {
  readonly d: number;
  readonly rule: Rule;
  readonly cells: CellWalk;
  /** The grid that the cells lie on. Without it they lie in unbounded space, at no place in particular. */
  readonly world?: World;
  readonly generation?: number;
  readonly slice?: Point;
  /** Whole comment lines, such as `#N Glider`. */
  readonly comments?: readonly string[];
}

export interface WorldSnapshot extends Snapshot {
  readonly world: World;
  /** The same cells as a tree, and the place of its corner, if they are held so. */
  readonly tree?: () => Reading['tree'];
}
