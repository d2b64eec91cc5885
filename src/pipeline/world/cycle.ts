/** Finds where a run comes back to what it was, and whether it travels. */
import { cellListOf } from '../../engine/cells/list.js';
import { traitsOf } from '../../engine/family.js';
import { hashOf } from '../../engine/noise.js';
import { dot, filled, type Point, range, type Shape, sidesOf } from '../../engine/shape.js';
import type { Recording, Repeat, Simulation } from './simulation.js';

/**
 * Runs on for at most `steps` generations until all the cells repeat, in open space up to a shift.
 * It tells generations apart by a hash of 53 bits. The simulation is left somewhere in the cycle.
 */
export async function findCycle(
  simulation: Simulation,
  steps: number,
  onStep: () => Promise<void>,
): Promise<Repeat | undefined> {
  const { stepper } = simulation;
  const d = stepper.world.shape.length;
  const seen = new Map<number, { start: number; corner: Point }>();
  for (const last = simulation.age + steps; simulation.age <= last; await onStep()) {
    const planes = stepper.planes?.();
    const list = planes ? undefined : cellListOf(d, (visit) => stepper.forEach(visit));
    const hash = hashOf(...(planes ?? []), list?.cells ?? []);
    const corner = list?.origin ?? filled(d, 0);
    const then = seen.get(hash);
    if (then) {
      const shift = corner.map((x, axis) => x - then.corner[axis]);
      return { start: then.start, period: simulation.age - then.start, shift };
    }
    seen.set(hash, { start: simulation.age, corner });
    simulation.step();
  }
  return undefined;
}

/**
 * The same for a continuous rule, which never repeats exactly. It runs for all the `steps`, finds the
 * two generations that are most alike, and has the recording play those between them as a loop.
 * They may be in different places if space is `endless`, or is drawn so.
 */
export async function findNearCycle(
  simulation: Simulation,
  steps: number,
  onStep: () => Promise<void>,
  endless: boolean,
): Promise<Repeat | undefined> {
  const { stepper, age: first } = simulation;
  const recording = simulation.record() as Recording;
  while (simulation.age < first + steps && recording.hasRoom) {
    simulation.step();
    simulation.record();
    await onStep();
  }
  const span = simulation.age - first;
  const measures = [measure(recording, first, stepper.world.shape)];
  for (let i = 1; i <= span; i++)
    measures.push(measure(recording, first + i, measures[i - 1].centre));
  // A quarter of the run is for the fade. No period is shorter, as a slow swimmer is most like its last step.
  const fade = Math.max(1, span >> 2);
  let best: Required<Repeat> | undefined;
  for (let end = span; end >= 2 * fade; end -= Math.ceil(fade / 2)) {
    simulation.rewind(first + end);
    for (let period = fade; period <= end - fade; period++) {
      const then = measures[end - period];
      const now = measures[end];
      const shift = now.centre.map((x, axis) =>
        endless ? Math.round(x - then.centre[axis]) + 0 : 0,
      );
      const age = first + end - period;
      let shared = 0;
      recording.forEach(age, (point, value) => (shared += value * stepper.get(point)), shift);
      const mismatch = 1 - (2 * shared) / (then.squares + now.squares) || 0;
      if (mismatch < (best?.mismatch ?? Infinity))
        best = { start: age - fade, period, shift, fade, mismatch };
    }
    await onStep();
  }
  recording.loop = best;
  return best;
}

/** A generation's centre of mass, on a torus the one `near` a point, and the sum of the squares of its values. */
function measure(
  recording: Recording,
  age: number,
  near: Point,
): { centre: Point; squares: number } {
  const { shape, edges } = recording.stepper.world;
  const moments = filled(shape.length, 0);
  let mass = 0;
  let squares = 0;
  recording.forEach(age, (point, value) => {
    mass += value;
    squares += value * value;
    for (let axis = 0; axis < moments.length; axis++) moments[axis] += value * point[axis];
  });
  const centre =
    edges === 'wrap'
      ? centreOnTorus(shape, (visit) => recording.forEach(age, visit), near)
      : moments.map((x) => x / mass || 0);
  return { centre, squares };
}

/**
 * The centre of the values on a torus, on the lap that is nearest a point. Each axis is a circle,
 * on which the centre lies in the direction of their sum.
 */
export function centreOnTorus(
  shape: Shape,
  forEach: (visit: (point: Point, value: number) => void) => void,
  near: Point,
): Point {
  const layers = shape.map((side) => filled(side, 0));
  forEach((point, value) => point.forEach((x, axis) => (layers[axis][x] += value)));
  return shape.map((side, axis) => {
    const angles = range(side).map((x) => (2 * Math.PI * (x + 0.5 - near[axis])) / side);
    const [sin, cos] = [Math.sin, Math.cos].map((part) => dot(layers[axis], angles.map(part)));
    return near[axis] + (side * Math.atan2(sin, cos)) / (2 * Math.PI);
  });
}

/** Whether the cells go twice their own width within so many steps, without growing much. It leaves the simulation at its start. */
export function travels(simulation: Simulation, steps: number): boolean {
  const { stepper } = simulation;
  const first = stepper.bounds?.();
  const room = first ? 2 * Math.max(...sidesOf(first)) + 4 : Infinity;
  if (!first || room >= steps * traitsOf(stepper.world.rule).range) return false;
  const most = 4 * stepper.population() + 64;
  let hasLeft = false;
  while (!hasLeft && simulation.age < steps) {
    simulation.step();
    const now = stepper.bounds?.();
    if (!now || Math.max(...sidesOf(now)) > room || stepper.population() > most) break;
    hasLeft = now.low.some((x, axis) => Math.abs(x - first.low[axis]) > room);
  }
  simulation.rewind(0);
  return hasLeft;
}
