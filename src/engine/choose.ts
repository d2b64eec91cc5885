/** Chooses how a world's cells are stored. `memory` is the bytes that the machine has. */
import { blame } from './error.js';
import { MirroredStepper, orthantOf } from './fast/mirrored.js';
import { FastStepper } from './fast/stepper.js';
import { LeniaGrid } from './lenia/grid.js';
import { checkOpenLenia, LeniaSpace } from './lenia/open.js';
import { checkMemory, fitsInMemory } from './limits.js';
import { checkOpenRule, OpenStepper } from './open/stepper.js';
import { isLenia, lifeWorld, type World } from './rule.js';
import { clamp, volume } from './shape.js';
import type { Crew, Stepper } from './stepper.js';

/** Open space may take half of the machine's memory, up to this. */
const MAX_OPEN_BYTES = 2 ** 31;
/** About how many times longer a cell takes under a wide rule. */
const WIDE_COST = 15;
/** Below this many cells a thread, meeting after each step costs more than sharing it saves. */
const MIN_PART = 2 ** 21;
/** Not even `threads=` shares a step of so few. */
const MAX_UNSHARED = 2 ** 17;
/** A smaller grid is stepped in less time than it takes to read one through its mirrors. */
const MIN_MIRRORED = 2 ** 22;

interface Means {
  /** Whether the cells are the same in the mirror of every axis, and nothing but steps will change them. */
  readonly isMirrored?: boolean;
  /** The threads that a grid is to have, given the cell updates in a step and the most threads that could pay. */
  readonly threadsFor?: (updates: number, most: number) => number;
  /** The threads that the stepper may call on. */
  readonly crew?: Crew;
}

export function openLimit(memory: number): number {
  return Math.min(memory / 2, MAX_OPEN_BYTES);
}

export function stepperFor(given: World, memory: number, means: Means = {}): Stepper {
  const { crew } = means;
  if (isLenia(given)) {
    if (given.edges === 'open') return new LeniaSpace(given, openLimit(memory), crew);
    return new LeniaGrid(given, crew && fitsInMemory(given, memory, crew) ? crew : undefined);
  }
  const world = lifeWorld(given, 'a grid of bits');
  if (world.edges === 'open') return new OpenStepper(world, { memory: openLimit(memory), crew });
  const orthant = means.isMirrored && volume(world.shape) >= MIN_MIRRORED && orthantOf(world);
  const held = orthant || world;
  const updates = volume(held.shape) * (world.rule.range ? WIDE_COST : 1);
  const layers = held.shape[held.shape.length - 1];
  const paying = Math.min(Math.floor(updates / MIN_PART), layers >> 2);
  const wanted = updates > MAX_UNSHARED ? means.threadsFor?.(updates, paying) : 1;
  let threads = clamp(wanted ?? 1, 1, layers);
  while (threads > 1 && !fitsInMemory(held, memory, { threads })) threads--;
  const helpers = threads > 1 ? crew : undefined;
  return orthant
    ? new MirroredStepper(world, threads, helpers)
    : new FastStepper(world, { threads }, helpers);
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
