import { traitsOf } from './family.js';
import type { BitPlane, Selection } from './grid.js';
import type { Rule, World } from './rule.js';
import type { Cube, CellSpace } from './seed.js';
import { type Box, type Point, sidesOf, stridesOf } from './shape.js';

export type { Selection };

/** Counts one cell's live neighbours along some of the axes. */
export interface Probe {
  /** Live neighbours now. */
  neighbours(point: Point): number;
  /** Live neighbours before the last step. */
  neighboursBefore(point: Point): number;
  /** The axis whose two adjacent hyperplanes hold most of the nearest live cells, the first on a tie. */
  dominantAxis(point: Point): number;
}

/**
 * Holds the cells of a world and steps them. The points that it passes to a visitor are reused.
 * Under a continuous rule a state is a value from 0 to 1, and any cell above 0 is alive.
 * An optional method is a short cut that only some ways of storing cells have.
 */
export interface Stepper extends CellSpace {
  readonly world: World;
  /** The steps taken since it was made or cleared. */
  readonly age: number;
  /** Whether the cell was in state 1 before the last step. */
  wasAlive(point: Point): boolean;
  /**
   * Takes so many steps, or fewer once `performance.now()` has reached `until`. It may throw
   * `OutOfSpace`, and then holds the last generation that it could make.
   */
  step(generations?: number, until?: number): void;
  /** Lets other threads start on the next step, which must then be the next change to the cells. */
  begin?(): void;
  clear(): void;
  /** Cells in state 1. */
  population(): number;
  /** Visits every cell that is not dead, x fastest. */
  forEach(visit: (point: Point, state: number) => void): void;
  /** Visits the selected cells in a box, in an order of its own. The box may be infinite. */
  scan(box: Box, which: Selection, visit: (point: Point) => void): void;
  /** The sum of the values, under a continuous rule. */
  mass?(): number;
  /** Changes a continuous rule to one that differs only in m, s, h or T. The cells stay. */
  setRule?(rule: Rule): void;
  /** Does what `readBox` does, into an array of zeros. */
  read?(box: Box, values: Values): void;
  /** The inverse of `plant`, while the cells are held as a tree. Equal cubes are one object. */
  tree?(): { cube: Cube; corner: Point } | undefined;
  /** In open space, the box around the cells, if there are any. */
  bounds?(): Box | undefined;
  /** The live cells in a box, exactly, if they can be counted without a visit to each. */
  count?(box: Box): bigint | undefined;
  /** Arrays that hold this generation, and are equal only for equal generations. */
  planes?(): BitPlane[];
  /** Adds to each place of the grid on these axes, the first fastest, the live cells behind it. */
  countLayers?(axes: readonly number[], counts: Int32Array): void;
  /** The live cells among so many along x, all of them on the grid. */
  countRun?(start: Point, length: number, which: 'alive' | 'wasAlive'): number;
  /** It sees only the cells across the faces if those are the neighbours, and otherwise the box of range 1. */
  probe?(axes: readonly number[]): Probe | undefined;
}

/** Steps one of `parts` equal parts of the work, from the generation of this turn. */
export interface PartStepper {
  step(turn: number, part: number, parts: number): void;
}

/** Threads that share each step. The job is plain data from which each makes its `PartStepper`, and is always the same. */
export interface Crew {
  /** This thread too. */
  readonly threads: number;
  /** Lets the others start on a step, unless they have. With `threads`, so many share it, in a part each. */
  offer(job: object, turn: number, threads?: number): void;
  /** Offers a step, and returns when all its parts are done. `own` is this thread's stepper. */
  run(job: object, own: PartStepper, turn: number): void;
}

/** States, or the values of a continuous rule. */
export type Values = Uint8Array | Float32Array;

/** Reads a finite box into an array, x fastest. What lies off a grid is 0: a torus does not wrap here. */
export function readBox<T extends Values>(stepper: Stepper, box: Box, values: T): T {
  values.fill(0);
  if (stepper.read) stepper.read(box, values);
  else {
    const strides = stridesOf(sidesOf(box));
    const hasDecay = traitsOf(stepper.world.rule).decay > 0;
    stepper.scan(box, 'occupied', (point) => {
      let index = 0;
      for (let axis = 0; axis < strides.length; axis++)
        index += (point[axis] - box.low[axis]) * strides[axis];
      values[index] = hasDecay ? stepper.get(point) : 1;
    });
  }
  return values;
}

/** The live cells in a box, which may be more than a number holds exactly. */
export function countIn(stepper: Stepper, box: Box): bigint {
  const known = stepper.count?.(box);
  if (known !== undefined) return known;
  if (box.low.every((x, axis) => x === -Infinity && box.high[axis] === Infinity))
    return BigInt(stepper.population());
  let cells = 0;
  stepper.scan(box, 'alive', () => cells++);
  return BigInt(cells);
}

/** `Stepper.step`, for a stepper that makes one generation at a time. */
export function stepEach(generations: number, until: number, stepOnce: () => void): void {
  for (let left = generations; left > 0; left--) {
    stepOnce();
    if (left > 1 && until < Infinity && performance.now() >= until) return;
  }
}
