/** Turns, mirrors and moves a list of cells. */
import { type CellList, cellListOf, forEachIn } from '../engine/cells/list.js';
import { rotation, transformed } from '../engine/cells/symmetry.js';
import { stepperFor } from '../engine/choose.js';
import { excerpt, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import type { World } from '../engine/rule.js';
import { middleOf } from '../engine/seed.js';
import { axisName, modulo, range } from '../engine/shape.js';
import { cellListIn } from '../find/objects/pattern.js';
import { axesIn } from '../options/values.js';
import { patternOf } from '../patterns/pattern.js';
import type { Reading } from '../patterns/reading.js';
import { rotated } from '../patterns/reshape.js';

/** All that WebAssembly can address, since a browser does not say how much memory there is. */
export const MEMORY = 2 ** 32;

export interface Cell {
  /** One coordinate for each axis, x first. */
  readonly point: readonly number[];
  /** 1 is alive, and any above is a stage of decay. Under a continuous rule it is a value from 0 to 1. */
  readonly state: number;
}

/** Applied from the last to the first. Axes are named as in `axes=`: `'zwxy'`, or `'x,7'`. */
export interface Placement {
  /** Where the corner of the box around the cells goes. It is centred on any axis left out. */
  readonly at?: readonly number[];
  /** Degrees in each of some planes, in order: `{ xw: 30 }` takes x a third of the way to w. */
  readonly turn?: Readonly<Record<string, number>>;
  /** The axes of the universe along which it is reflected. */
  readonly mirror?: string;
  /** The axes along which the pattern's own x, y, z ... lie. The rest follow in order. */
  readonly axes?: string;
  /** Generations for which the pattern runs first, alone in open space. */
  readonly phase?: number;
}

export function checkCount(name: string, value: number): void {
  if (!Number.isSafeInteger(value) || value < 0)
    throw new InputError(`${name} is ${String(value)}; give a whole number of 0 or more`);
}

/** The cells have as many coordinates as the world has axes. */
export function placed(cells: CellList, world: World, placement: Placement): CellList {
  const { at = [], turn = {}, mirror = '', axes = '', phase = 0, ...others } = placement;
  const d = world.shape.length;
  for (const name of Object.keys(others))
    throw new InputError(
      `unknown option "${excerpt(name)}"; a placement has at, turn, mirror, axes and phase`,
    );
  if (!Array.isArray(at) || at.length > d || !at.every(Number.isInteger))
    throw new InputError(`at is ${String(at)}; give a list of up to ${d} whole numbers`);
  checkCount('phase', phase);
  const order = [...new Set([...axesNamed('axes', axes, d), ...range(d)])];
  const mirrored = axesNamed('mirror', mirror, d);
  if (typeof turn !== 'object')
    throw new InputError(`turn is ${String(turn)}; name its plane, as in { xy: 90 }`);
  let list = transformed(phase > 0 ? later(cells, world, phase) : cells, {
    order: range(d).map((axis) => order.indexOf(axis)),
    flips: range(d).map((axis) => mirrored.includes(axis)),
  });
  for (const [plane, degrees] of Object.entries(turn)) list = turned(list, world, plane, degrees);
  const origin = middleOf(world.shape).map(
    (middle, axis) => at[axis] ?? middle - Math.floor(list.size[axis] / 2),
  );
  return { ...list, origin };
}

function turned(list: CellList, { shape, rule }: World, plane: string, degrees: number): CellList {
  const rank = shape.length;
  const [a, b, ...more] = axesNamed("a turn's plane", plane, rank);
  if (b === undefined || more.length > 0 || !Number.isFinite(degrees))
    throw new InputError(
      `turn has ${excerpt(plane)}: ${String(degrees)}; give two axes and degrees, as in { xy: 90 }`,
    );
  if (degrees % 90 === 0) {
    const quarters = range(modulo(degrees / 90, 4));
    return quarters.reduce((each) => transformed(each, rotation(rank, a, b)), list);
  }
  if (!traitsOf(rule).isContinuous)
    throw new InputError(
      `turn has ${degrees} degrees, which only a continuous rule allows; give a multiple of 90`,
    );
  if (list.cells.length === 0) return list;
  const scan: Reading['scan'] = (visit) =>
    forEachIn(list, (point, value) => visit(point, 1, value, 0));
  const pattern = patternOf({ rank, scan, isContinuous: true }, 'the pattern');
  return cellListIn(rotated(pattern, a, b, degrees), rank);
}

function axesNamed(option: string, text: string, d: number): number[] {
  const axes = axesIn(String(text));
  if (new Set(axes).size === axes.length && axes.every((axis) => axis >= 0 && axis < d))
    return axes;
  throw new InputError(
    `${option} is "${excerpt(String(text))}"; name different axes from ${range(d).map(axisName).join(',')}`,
  );
}

function later(list: CellList, { shape, rule }: World, generations: number): CellList {
  const stepper = stepperFor({ shape, rule, edges: 'open' }, MEMORY);
  forEachIn(list, (point, state) => stepper.set(point, state));
  stepper.step(generations);
  return cellListOf(shape.length, (visit) => stepper.forEach(visit));
}
