/** Chooses how a world's cells are stored. `memory` is the bytes that the machine has. */
import { blame } from './error.js';
import { bitLength, intervalEnds } from './fast/logic.js';
import { MirroredStepper, orthantOf } from './fast/mirrored.js';
import { FastStepper } from './fast/stepper.js';
import { LeniaGrid } from './lenia/grid.js';
import { checkOpenLenia, LeniaSpace } from './lenia/open.js';
import { checkMemory, fitsInMemory } from './limits.js';
import type { Crew } from './open/tiles/crew.js';
import { checkOpenRule, OpenStepper } from './open/stepper.js';
import { isLenia, lifeWorld, type World } from './rule.js';
import { volume } from './shape.js';
import type { Stepper } from './stepper.js';

/** Open space may take half of the machine's memory, up to this. */
const MAX_OPEN_BYTES = 2 ** 31;
/** About how many times longer a cell takes under a wide rule. */
const WIDE_COST = 15;
/** Below this many cells a thread, meeting after each step costs more than sharing it saves. */
const MIN_PART = 2 ** 21;
/** A smaller grid is stepped in less time than it takes to read one through its mirrors. */
const MIN_MIRRORED = 2 ** 22;

/** A grid up to this size starts with its rule in a table, since compiling it would take longer than most runs. */
const MAX_TABLED = 2 ** 17;

export interface Means {
  /** Whether the cells are the same in the mirror of every axis, and nothing but steps will change them. */
  readonly isMirrored?: boolean;
  /** The threads that a grid is to have, given the cell updates in a step and the most threads that could pay. */
  readonly threadsFor?: (updates: number, most: number) => number;
  /** The threads that open space may call on. */
  readonly crew?: Crew;
}

export function openLimit(memory: number): number {
  return Math.min(memory / 2, MAX_OPEN_BYTES);
}

/** Gives the stepper and, if it has room for several threads, the grid whose steps they are to share. */
export function chooseStepper(
  given: World,
  memory: number,
  means: Means = {},
): { stepper: Stepper; shared?: FastStepper } {
  if (isLenia(given)) {
    const { crew } = means;
    if (given.edges === 'open') return { stepper: new LeniaSpace(given, openLimit(memory), crew) };
    return {
      stepper: new LeniaGrid(given, crew && fitsInMemory(given, memory, crew) ? crew : undefined),
    };
  }
  const world = lifeWorld(given, 'a grid of bits');
  if (world.edges === 'open')
    return { stepper: new OpenStepper(world, { memory: openLimit(memory), crew: means.crew }) };
  const ends = intervalEnds(world.rule)?.flat();
  if (ends && volume(world.shape) <= MAX_TABLED) {
    const tableCap = 2 ** bitLength(Math.max(1, ...ends)) - 1;
    return { stepper: new FastStepper(world, { tableCap, isProvisional: true }) };
  }
  const orthant =
    means.isMirrored && volume(world.shape) >= MIN_MIRRORED ? orthantOf(world) : undefined;
  const held = orthant ?? world;
  const updates = volume(held.shape) * (world.rule.range ? WIDE_COST : 1);
  const layers = held.shape[held.shape.length - 1];
  const paying = Math.min(Math.floor(updates / MIN_PART), layers >> 2);
  let threads = Math.max(1, Math.min(means.threadsFor?.(updates, paying) ?? 1, layers));
  while (threads > 1 && !fitsInMemory(held, memory, { threads })) threads--;
  const mirrored = orthant && new MirroredStepper(world, threads);
  const grid = mirrored?.orthant ?? new FastStepper(world, { threads, isSealed: true });
  return { stepper: mirrored ?? grid, shared: threads > 1 ? grid : undefined };
}

export function stepperFor(world: World, memory: number): Stepper {
  return chooseStepper(world, memory).stepper;
}

/** Refuses a world that no stepper could hold. */
export function checkWorld(world: World, memory: number): void {
  const { rule } = world;
  if (world.edges === 'open')
    blame('edges=open', () =>
      rule.family === 'lenia' ? checkOpenLenia(rule) : checkOpenRule(rule),
    );
  checkMemory(world, memory);
}
