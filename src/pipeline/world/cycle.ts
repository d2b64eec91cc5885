/** Finds where a run comes back to what it was. */
import { hashOf } from '../../engine/hash.js';
import { type Point, range } from '../../engine/shape.js';
import type { Cycle, Recording } from './recording.js';
import type { Simulation } from './simulation.js';

/** Two generations are no near repeat if they differ by more than this share of their values, as root mean squares. */
const MAX_DIFFERENCE = 0.4;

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

/**
 * The same for a continuous rule, which never repeats exactly. It runs for all the `steps`, takes the
 * generation that is most like the last, and has the recording play that as a loop from then on.
 */
export async function findNearCycle(
  simulation: Simulation,
  steps: number,
  onStep: () => Promise<void>,
): Promise<Cycle | undefined> {
  const { stepper, age: first } = simulation;
  const recording = simulation.record() as Recording;
  while (simulation.age < first + steps && recording.hasRoom) {
    await simulation.step();
    recording.add(simulation.age);
    await onStep();
  }
  const last = simulation.age;
  // A quarter of the run is for the fade. No period is shorter, as a slow swimmer is most like its last step.
  const fade = Math.max(1, (last - first) >> 2);
  const still = stepper.world.shape.map(() => 0);
  const measure = (age: number): { centre: Point; squares: number } => {
    const moments = [...still];
    let [mass, squares] = [0, 0];
    recording.forEach(age, still, (point, value) => {
      mass += value;
      squares += value * value;
      for (let axis = 0; axis < moments.length; axis++) moments[axis] += value * point[axis];
    });
    return { centre: moments.map((x) => x / mass || 0), squares };
  };
  const end = measure(last);
  const candidates = range(Math.max(0, last - first - 2 * fade + 1)).map((i) => {
    const period = fade + i;
    const { centre, squares } = measure(last - period);
    const isOpen = stepper.world.edges === 'open';
    const shift = isOpen ? centre.map((x, axis) => Math.round(end.centre[axis] - x) + 0) : still;
    let shared = 0;
    recording.forEach(
      last - period,
      shift,
      (point, value) => (shared += value * stepper.get(point)),
    );
    const difference =
      Math.sqrt(Math.max(0, squares + end.squares - 2 * shared) / end.squares) || 0;
    return { start: last - period - fade, period, shift, fade, difference };
  });
  const [best] = candidates.sort((a, b) => a.difference - b.difference);
  return best?.difference <= MAX_DIFFERENCE ? (recording.loop = best) : undefined;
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
