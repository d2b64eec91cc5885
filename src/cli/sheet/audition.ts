/** Runs a scene with no picture, to see whether it is worth one. */
import { InputError, OutOfSpace } from '../../engine/error.js';
import {
  clamp,
  type Point,
  range,
  type Shape,
  stridesOf,
  sum,
  volume,
} from '../../engine/shape.js';
import { DRAWING, load } from '../../pipeline/resolve.js';
import { nodeHost } from '../../io/host.js';
import type { Texts } from '../../options/option.js';
import { Simulation } from '../../pipeline/world/simulation.js';
import { sliceBox } from '../../slicer/view.js';

export interface Audition {
  /** The generations for which it can be shown. */
  readonly age: number;
  /** How likely it is to please, from 0 to 1. */
  readonly score: number;
  /** Measures of its shape, each from about 0 to 1. Scenes that look alike have like ones. */
  readonly traits: readonly number[];
}

/** A growth that meets the wall sooner than this has exploded. */
const LEAST_AGE = 14;
const LOOK_EVERY = 2;

/** Nothing if it dies, freezes, fills its grid or cannot run. It is run for `most` generations, or until it meets the wall. */
export async function audition({
  texts,
  most,
}: {
  texts: Texts;
  most: number;
}): Promise<Audition | undefined> {
  try {
    const { config } = await load(DRAWING, [{ texts }], nodeHost(), true);
    return perform(new Simulation({ ...config, isSizeChosen: false }), most);
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfSpace) return undefined;
    throw error;
  }
}

function perform(simulation: Simulation, most: number): Audition | undefined {
  const { stepper, config } = simulation;
  const room = config.view.axes.map((axis) => config.world.shape[axis]);
  const fits = ({ sides }: Figure): boolean => sides.every((side, i) => side < room[i] - 2);
  let figure = figureOf(simulation);
  let before = figure;
  let age = 0;
  // Noise is at the wall from the start, and a pattern's grid was not chosen for its growth.
  const grows = fits(figure) && figure.count > 0 && config.world.edges !== 'open';
  while (age < most) {
    simulation.stepHere(Math.min(LOOK_EVERY, most - age));
    if (stepper.population() === 0) return undefined;
    const now = figureOf(simulation);
    if (grows && !fits(now)) break;
    before = figure;
    figure = now;
    age = simulation.age;
  }
  return age < Math.min(most, LEAST_AGE) ? undefined : judge(figure, before, age, volume(room));
}

/** The cells of the slice that are not dead. */
interface Figure {
  readonly count: number;
  readonly low: Point;
  readonly sides: Shape;
  /** The coordinates of each, one after another. */
  readonly places: readonly number[];
}

function figureOf({ stepper, config: { view } }: Simulation): Figure {
  const places: number[] = [];
  const low = view.axes.map(() => Infinity);
  const high = view.axes.map(() => -Infinity);
  stepper.scan(sliceBox(view), 'occupied', (point) =>
    view.axes.forEach((axis, i) => {
      places.push(point[axis]);
      low[i] = Math.min(low[i], point[axis]);
      high[i] = Math.max(high[i], point[axis] + 1);
    }),
  );
  const sides = high.map((end, i) => Math.max(0, end - low[i]));
  return { count: places.length / low.length, low, sides, places };
}

const MAX_BOX = 2 ** 24;

function judge(figure: Figure, before: Figure, age: number, room: number): Audition | undefined {
  const { count, low, sides, places } = figure;
  const k = sides.length;
  const box = volume(sides);
  if (count < 4 ** k || count > 0.5 * room || box > MAX_BOX) return undefined;
  const strides = stridesOf(sides.map((side) => side + 1));
  const indexOf = (all: readonly number[], cell: number): number =>
    sum(strides.map((stride, i) => stride * (all[k * cell + i] - low[i])));
  const filled = new Uint8Array(volume(sides.map((side) => side + 1)));
  const indices = range(count).map((cell) => indexOf(places, cell));
  for (const index of indices) filled[index] = 1;
  const stayed = range(before.count).filter((cell) => filled[indexOf(before.places, cell)]).length;
  const change = 1 - stayed / Math.max(count, before.count);
  if (change < 0.02) return undefined;

  const joined =
    sum(strides.map((by) => indices.filter((at) => filled[at + by]).length)) / k / count;
  const fill = count / box;
  const relief = reliefOf(figure);
  const size = Math.min(1, (box / room) ** (1 / k));
  // The eye likes solid parts with air between them. In noise, cells are joined only as often as the box is filled.
  const clumping = (joined - fill) / (1 - fill + 1e-9);
  const detail = Math.min(1, count / 10 ** k) ** 0.5;
  // A growth that has closed into a plain ball is dull, but noise has no outline to be judged by.
  const outline = size < 1 ? clamp(relief / 0.35, 0.1, 1) ** 2 : 1;
  const score = Math.max(0, clumping) ** 2 * outline * detail * Math.min(1, 1.6 * size);
  return {
    age,
    score,
    traits: [joined, 2 * fill, Math.min(1.5, relief) / 1.5, size / 2, change / 2],
  };
}

/** Directions from the middle are told apart in this many steps to a side. */
const BEARINGS = 4;

/** How far the outline is from a ball: the deviation of its distance from the middle, over the mean. */
function reliefOf({ count, low, sides, places }: Figure): number {
  const k = sides.length;
  const farthest = new Map<string, number>();
  for (let cell = 0; cell < count; cell++) {
    const offset = sides.map((side, i) => places[k * cell + i] + 0.5 - low[i] - side / 2);
    const longest = Math.max(1e-9, ...offset.map(Math.abs));
    const bearing = String(offset.map((x) => Math.round((BEARINGS * x) / longest)));
    farthest.set(bearing, Math.max(farthest.get(bearing) ?? 0, Math.hypot(...offset)));
  }
  const bearings = (2 * BEARINGS + 1) ** k - (2 * BEARINGS - 1) ** k;
  const mean = sum([...farthest.values()]) / bearings;
  const meanSquare = sum([...farthest.values()].map((distance) => distance ** 2)) / bearings;
  return Math.sqrt(Math.max(0, meanSquare - mean ** 2)) / mean;
}
