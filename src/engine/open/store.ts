import { OutOfSpace } from '../error.js';
import { formatBytes } from '../limits.js';
import type { Rule } from '../rule.js';
import type { Box } from '../shape.js';
import type { Stepper } from '../stepper.js';

/** One way to hold the cells of open space. */
export interface Store extends Omit<Stepper, 'world'> {
  occupied(): number;
  bounds(): Box | undefined;
  settled(): boolean;
  /** Clears it, and changes the rule. */
  reset(rule: Rule): void;
  /** About how many nanoseconds the last step took, going by the work that it did. */
  readonly cost: number;
}

export function outOfMemory(limit: number): OutOfSpace {
  return new OutOfSpace(`the pattern needs more than the limit of ${formatBytes(limit)} of memory`);
}
