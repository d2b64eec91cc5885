/** Runs a scene with no picture, to see whether it is worth one. */
import { boxed, cellCount, type CellList, forEachIn } from '../../engine/cells/list.js';
import { InputError, OutOfSpace } from '../../engine/error.js';
import { traitsOf } from '../../engine/family.js';
import { clamp, dot, filled, stridesOf, sum, volume } from '../../engine/shape.js';
import { nodeHost } from '../../io/host.js';
import type { Texts } from '../../options/option.js';
import { DRAWING, loadOptions } from '../../pipeline/resolve.js';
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
/** Under a continuous rule, fainter cells than this hardly show. */
const FAINT = 0.1;

/** Nothing if it dies, freezes, fills its grid or cannot run. It is run for `most` generations, or until it meets the wall. */
export async function audition(scene: {
  texts: Texts;
  most: number;
}): Promise<Audition | undefined> {
  const { texts, most } = scene;
  try {
    const { config } = await loadOptions(DRAWING, [{ texts }], nodeHost(), true);
    return perform(new Simulation(config), most);
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfSpace) return undefined;
    throw error;
  }
}

function perform(simulation: Simulation, most: number): Audition | undefined {
  const { stepper, config } = simulation;
  const room = config.view.axes.map((axis) => config.world.shape[axis]);
  const isOpen = config.world.edges === 'open';
  const fits = ({ size }: CellList): boolean => size.every((side, i) => side < room[i] - 2);
  let figure = figureOf(simulation);
  let before = figure;
  let age = 0;
  let isFrozen = false;
  // Noise is at the wall from the start, and open space has none to stop an explosion.
  const grows = fits(figure) && cellCount(figure) > 0 && !isOpen;
  const { isContinuous } = traitsOf(config.world.rule);
  const limit = isOpen ? 4 * stepper.population() + (isContinuous ? 0 : 20_000) : Infinity;
  // A continuous rule changes little in a step.
  const stride = isContinuous ? 16 : 2;
  while (age < most) {
    const earlier = stepper.population();
    simulation.stepHere(Math.min(stride, most - age));
    const population = stepper.population();
    if (population === 0 || population > limit) return undefined;
    const now = figureOf(simulation);
    if (grows && !fits(now)) break;
    // Cells that are still decaying would hide that the live ones have stopped.
    isFrozen = !isContinuous && population === earlier && !config.placed;
    before = figure;
    figure = now;
    age = simulation.age;
  }
  const isFull = !isOpen && cellCount(figure) > 0.5 * volume(room);
  return isFull || isFrozen || age < Math.min(most, LEAST_AGE)
    ? undefined
    : judge(figure, before, age, volume(room));
}

/** The cells of the slice that show. They are left unsorted, as nothing here needs their order. */
function figureOf({ stepper, config: { view, world } }: Simulation): CellList {
  const { isContinuous } = traitsOf(world.rule);
  const cells: number[] = [];
  stepper.scan(sliceBox(view), 'occupied', (point) => {
    if (isContinuous && stepper.get(point) < FAINT) return;
    for (const axis of view.axes) cells.push(point[axis]);
    cells.push(1);
  });
  return boxed(cells, filled(view.axes.length, 0));
}

const MAX_BOX = 2 ** 24;

function judge(
  figure: CellList,
  before: CellList,
  age: number,
  room: number,
): Audition | undefined {
  const count = cellCount(figure);
  const k = figure.size.length;
  const box = volume(figure.size);
  if (count < 4 ** k || box > MAX_BOX) return undefined;
  const sides = figure.size.map((side) => side + 1);
  const strides = stridesOf(sides);
  const corner = dot(figure.origin, strides);
  const isFilled = new Uint8Array(volume(sides));
  const indices: number[] = [];
  forEachIn(figure, (point) => indices.push(dot(point, strides) - corner));
  for (const index of indices) isFilled[index] = 1;
  let stayed = 0;
  forEachIn(before, (point) => (stayed += isFilled[dot(point, strides) - corner] ?? 0));
  const change = 1 - stayed / Math.max(count, cellCount(before));
  if (change < 0.02) return undefined;

  const joined =
    sum(strides.map((by) => indices.filter((at) => isFilled[at + by]).length)) / k / count;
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
function reliefOf(figure: CellList): number {
  const { origin, size } = figure;
  const k = size.length;
  const farthest = new Map<string, number>();
  forEachIn(figure, (point) => {
    const offset = size.map((side, i) => point[i] + 0.5 - origin[i] - side / 2);
    const longest = Math.max(1e-9, ...offset.map(Math.abs));
    const bearing = String(offset.map((x) => Math.round((BEARINGS * x) / longest)));
    farthest.set(bearing, Math.max(farthest.get(bearing) ?? 0, Math.hypot(...offset)));
  });
  const bearings = (2 * BEARINGS + 1) ** k - (2 * BEARINGS - 1) ** k;
  const mean = sum([...farthest.values()]) / bearings;
  const meanSquare = sum([...farthest.values()].map((distance) => distance ** 2)) / bearings;
  return Math.sqrt(Math.max(0, meanSquare - mean ** 2)) / mean;
}
