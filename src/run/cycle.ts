import { hashOf } from '../engine/hash.js';
import type { Simulation } from './simulation.js';

/**
 * Runs on for at most `steps` generations until the whole grid repeats, and gives the age at which
 * its cycle starts and the period. The simulation is left somewhere in the cycle.
 */
export async function findCycle(
  simulation: Simulation,
  steps: number,
  onStep: () => Promise<void>,
): Promise<{ start: number; period: number } | undefined> {
  const seen = new Map<number, number>();
  const last = simulation.age + steps;
  while (simulation.age <= last) {
    const hash = hashOf(...simulation.grid.planes());
    const start = seen.get(hash);
    seen.set(hash, simulation.age);
    const period = simulation.age - (start ?? simulation.age - 1);
    // Equal hashes only suggest a period, so it is run once more and the cells are compared.
    const before =
      start === undefined ? undefined : simulation.grid.planes().map((plane) => plane.slice());
    for (let i = 0; i < period; i++) {
      await simulation.step();
      await onStep();
    }
    const now = simulation.grid.planes();
    if (
      start !== undefined &&
      before?.every((plane, p) => plane.every((word, i) => word === now[p][i]))
    )
      return { start, period };
  }
  return undefined;
}
