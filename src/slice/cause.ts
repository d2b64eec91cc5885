/** Why cells change: a change has a hidden cause if the visible neighbours alone would not bring it. */
import type { FastStepper } from '../engine/fast/stepper.js';
import { bitAt } from '../engine/grid.js';
import { includes } from '../engine/rule.js';
import type { Point } from '../engine/shape.js';
import { probeFor } from './probe.js';
import { scanSlice, type View } from './view.js';

export interface Causes {
  births: number;
  deaths: number;
  hidden: number;
}

/** For a grid that has just stepped, tells whether the change at a visible cell had a hidden cause. */
export function causeTest(
  stepper: FastStepper,
  view: View,
): (point: Point, bit: number) => boolean {
  const { world, grid } = stepper;
  const probe = probeFor(stepper, view.axes);
  return (point, bit) => {
    const seen = probe.neighbours(grid.previous, point, bit);
    return bitAt(grid.alive, bit)
      ? !includes(world.rule.birth, seen)
      : includes(world.rule.survive, seen);
  };
}

/** Counts the visible changes of the step that the grid has just taken. */
export function countCauses(stepper: FastStepper, view: View): Causes {
  const { grid } = stepper;
  const isHidden = causeTest(stepper, view);
  const causes = { births: 0, deaths: 0, hidden: 0 };
  scanSlice(grid, view, [grid.alive, grid.previous], (point, bit) => {
    const alive = bitAt(grid.alive, bit);
    if (alive === bitAt(grid.previous, bit)) return;
    if (alive) causes.births++;
    else causes.deaths++;
    if (isHidden(point, bit)) causes.hidden++;
  });
  return causes;
}
