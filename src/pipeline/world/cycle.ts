import { hashOf } from '../../engine/hash.js';
import type { Point } from '../../engine/shape.js';
import type { Simulation } from './simulation.js';

export interface Cycle {
  /** The age at which it starts. */
  readonly start: number;
  readonly period: number;
  /** How far the cells move in a period. On a grid that is always nowhere. */
  readonly shift: Point;
}

/**
 * Runs on for at most `steps` generations until all the cells repeat, in open space up to a shift.
 * The simulation is left somewhere in the cycle.
 */
export async function findCycle(
  simulation: Simulation,
  steps: number,
  onStep: () => Promise<void>,
): Promise<Cycle | undefined> {
  const seen = new Map<number, number>();
  const last = simulation.age + steps;
  while (simulation.age <= last) {
    const { words, corner } = stateOf(simulation);
    const hash = hashOf(...words);
    const start = seen.get(hash);
    seen.set(hash, simulation.age);
    const period = simulation.age - (start ?? simulation.age - 1);
    // Equal hashes only suggest a period, so it is run once more and the cells are compared.
    const before = start === undefined ? [] : words.map((list) => list.slice());
    for (let i = 0; i < period; i++) {
      await simulation.step();
      await onStep();
    }
    if (start === undefined) continue;
    const now = stateOf(simulation);
    const isSame = (list: Int32Array, p: number): boolean =>
      list.length === now.words[p].length && list.every((word, i) => word === now.words[p][i]);
    if (before.every(isSame))
      return { start, period, shift: now.corner.map((x, axis) => x - corner[axis]) };
  }
  return undefined;
}

/** The cells, counted from a corner: the grid's, or in open space their own. */
function stateOf({ stepper }: Simulation): { words: Int32Array[]; corner: Point } {
  const origin = stepper.world.shape.map(() => 0);
  if (stepper.planes) return { words: stepper.planes(), corner: origin };
  const corner = stepper.bounds?.()?.low ?? origin;
  let length = 0;
  stepper.forEach(() => (length += corner.length + 1));
  const list = new Int32Array(length);
  length = 0;
  stepper.forEach((point, state) => {
    for (let axis = 0; axis < point.length; axis++) list[length++] = point[axis] - corner[axis];
    list[length++] = state;
  });
  return { words: [list], corner };
}
