/** Turns, mirrors and moves a list of cells. */
import { excerpt, InputError } from '../engine/error.js';
import { OpenStepper } from '../engine/open/stepper.js';
import { lifeWorld, type World } from '../engine/rule.js';
import { middleOf } from '../engine/seed.js';
import { axisName, filled, type Point, range } from '../engine/shape.js';
import { axesIn } from '../options/values.js';
import { boxAround } from '../patterns/write.js';

export interface Cell {
  /** One coordinate for each axis, x first. */
  readonly point: readonly number[];
  /** 1 is alive, and any above is a stage of decay. */
  readonly state: number;
}

/** Applied from the last to the first. Axes are named as in `axes=`: `'zwxy'`, or `'x,7'`. */
export interface Placement {
  /** Where the corner of the box around the cells goes. It is centred on any axis left out. */
  readonly at?: readonly number[];
  /** The axes of the universe along which it is reflected. */
  readonly mirror?: string;
  /** The axes along which the pattern's own x, y, z ... lie. The rest follow in order. */
  readonly axes?: string;
  /** Generations for which the pattern runs first, alone in open space. */
  readonly phase?: number;
}

export function checkCount(name: string, value: number, most = Number.MAX_SAFE_INTEGER): void {
  if (Number.isInteger(value) && value >= 0 && value <= most) return;
  const bounds = most < Number.MAX_SAFE_INTEGER ? `from 0 to ${most}` : 'of 0 or more';
  throw new InputError(`${name} is ${String(value)}; give a whole number ${bounds}`);
}

/** The cells have as many coordinates as the world has axes. */
export function placed(cells: Cell[], world: World, placement: Placement): Cell[] {
  const { at = [], mirror = '', axes = '', phase = 0, ...others } = placement;
  const d = world.shape.length;
  for (const name of Object.keys(others))
    throw new InputError(
      `unknown option "${excerpt(name)}"; a placement has at, mirror, axes and phase`,
    );
  if (!Array.isArray(at) || at.length > d || !at.every(Number.isInteger))
    throw new InputError(`at is ${String(at)}; give a list of up to ${d} whole numbers`);
  checkCount('phase', phase);
  const order = [...new Set([...axesNamed('axes', axes, d), ...range(d)])];
  const mirrored = axesNamed('mirror', mirror, d);
  const sources = range(d).map((axis) => order.indexOf(axis));
  const turned = (phase > 0 ? later(cells, world, phase) : cells).map(({ point, state }) => ({
    point: sources.map((source, axis) =>
      mirrored.includes(axis) ? -point[source] : point[source],
    ),
    state,
  }));
  const { corner, size } = boxAround((visit) => turned.forEach(({ point }) => visit(point, 1)), d);
  const goal = middleOf(world.shape).map(
    (middle, axis) => at[axis] ?? middle - Math.floor(size[axis] / 2),
  );
  return turned.map(({ point, state }) => ({
    point: point.map((x, axis) => x - corner[axis] + goal[axis]),
    state,
  }));
}

function axesNamed(option: string, text: string, d: number): number[] {
  const axes = axesIn(String(text));
  if (new Set(axes).size === axes.length && axes.every((axis) => axis >= 0 && axis < d))
    return axes;
  throw new InputError(
    `${option} is "${excerpt(String(text))}"; name different axes from ${range(d).map(axisName).join(',')}`,
  );
}

function later(cells: Cell[], world: World, generations: number): Cell[] {
  const stepper = new OpenStepper({ ...lifeWorld(world, 'phase'), edges: 'open' });
  for (const { point, state } of cells) stepper.set(point, state);
  stepper.step(generations);
  const now: Cell[] = [];
  stepper.forEach((point, state) => now.push({ point: [...point], state }));
  return now;
}

/** A pattern of fewer dimensions lies flat. */
export function inRank(point: Point, d: number): number[] {
  return filled(d, 0).map((zero, axis) => point[axis] ?? zero);
}
