import type { RunOptions } from '../options/run.js';
import type { Shot } from '../renderer/frame.js';
import type { Reporter } from './world/reporter.js';
import { Simulation } from './world/simulation.js';
import type { Output } from './output.js';

/** What a director works with. */
export interface Run {
  readonly simulation: Simulation;
  readonly shot: Shot;
  readonly options: RunOptions;
  readonly output: Output;
  readonly reporter: Reporter;
}

/** Steps to an age, from an earlier one if that has passed. `each` is called before every step. */
export async function runTo(
  { simulation, reporter }: Run,
  age: number,
  each?: () => void,
): Promise<void> {
  simulation.rewind(age);
  for (const from = simulation.age; simulation.age < age;) {
    each?.();
    await (each ? simulation.step() : simulation.stepTowards(age));
    if (age - from > 3) await reporter.progress('generations', simulation.age - from, age - from);
  }
}
