import type { LifeRule } from '../rule.js';
import type { Box } from '../shape.js';
import type { Stepper } from '../stepper.js';

/** One way to hold the cells of open space. */
export interface Store extends Omit<
  Stepper,
  'world' | 'shape' | 'age' | 'clear' | 'tree' | 'addRun'
> {
  addRun?: Stepper['addRun'];
  step(): void;
  /** Cells in any state but dead. */
  occupied(): number;
  bounds(): Box | undefined;
}

/** A store that steps every cell, and whose coordinates are 32-bit integers. */
export interface FlatStore extends Store {
  /** The memory that it is using. */
  bytes(): number;
  /** Clears it, and changes the rule. */
  reset(rule: LifeRule): void;
}
