/** Why cells change: a change has a hidden cause if the visible neighbours alone would not bring it. */
import { neighbourhoodOf } from '../engine/neighbourhood.js';
import { CONWAY, lifeRule, lives } from '../engine/rule.js';
import { filled, type Point } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { probeFor } from '../engine/probe.js';
import { cellAt, sliceBox, type View } from './view.js';

export interface Causes {
  births: number;
  deaths: number;
  hidden: number;
}

/** For a grid that has just stepped, tells whether the change at a visible cell had a hidden cause. */
export function causeTest(stepper: Stepper, view: View): (point: Point) => boolean {
  const rule = lifeRule(stepper.world.rule, 'color=cause');
  const probe = probeFor(stepper, view.axes);
  const look = rule.table
    ? indexSeen(stepper, view)
    : (point: Point) => probe.neighboursBefore(point);
  return (point) => {
    const wasAlive = stepper.wasAlive(point);
    return lives(rule, wasAlive, look(point)) === wasAlive;
  };
}

/** Gives the index that a cell had in a lookup rule's table, with its hidden neighbours taken as dead. */
function indexSeen(stepper: Stepper, { axes }: View): (point: Point) => number {
  const { world } = stepper;
  const around = neighbourhoodOf(CONWAY, world.shape.length).offsets();
  const box = around.toSpliced(around.length / 2, 0, filled(world.shape.length, 0));
  const wasSeen = (point: Point, offset: Point): boolean => {
    if (offset.some((move, axis) => move !== 0 && !axes.includes(axis))) return false;
    const there = point.map((x, axis) => x + offset[axis]);
    const cell = cellAt(world, there);
    return cell !== undefined && stepper.wasAlive(cell);
  };
  return (point) => box.reduce((index, offset) => 2 * index + Number(wasSeen(point, offset)), 0);
}

/** Counts the visible changes of the step that the grid has just taken. */
export function countCauses(stepper: Stepper, view: View): Causes {
  const isHidden = causeTest(stepper, view);
  const causes = { births: 0, deaths: 0, hidden: 0 };
  const tally = (change: 'births' | 'deaths', point: Point): void => {
    causes[change]++;
    if (isHidden(point)) causes.hidden++;
  };
  stepper.scan(sliceBox(view), 'alive', (at) => stepper.wasAlive(at) || tally('births', at));
  stepper.scan(sliceBox(view), 'wasAlive', (at) => stepper.get(at) === 1 || tally('deaths', at));
  return causes;
}
