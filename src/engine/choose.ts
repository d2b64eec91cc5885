/** Chooses how a world's cells are stored, and refuses a world that is too large. `memory` is the bytes that the machine has. */
import { blame, formatBytes, InputError } from './error.js';
import type { GridTuning } from './fast/memory-map.js';
import { MirroredStepper, orthantOf } from './fast/mirrored.js';
import { FastStepper, mapOf } from './fast/stepper.js';
import { checkOpenLenia, LeniaSpace } from './lenia/open.js';
import { LeniaGrid, leniaGridBytes } from './lenia/stepper.js';
import { checkOpenRule, OpenStepper } from './open/stepper.js';
import { isLenia, lifeWorld, type World } from './rule.js';
import { clamp, filled, formatShape, MAX_SIDE, MIN_SIDE, volume } from './shape.js';
import type { Crew, Stepper } from './stepper.js';
import { MAX_PAGES, PAGE_BYTES } from './wasm/assembler.js';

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
    : new FastStepper(world, { threads, isSealed: true }, helpers);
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

/** All that 32-bit WebAssembly can address. */
const MAX_BYTES = MAX_PAGES * PAGE_BYTES;

/** The largest side from `MIN_SIDE` to `MAX_SIDE` that passes the test, or `MIN_SIDE - 1`. */
export function largestSide(fits: (side: number) => boolean): number {
  let low = MIN_SIDE - 1;
  let high = MAX_SIDE;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function bytesOf(world: World, tuning?: GridTuning): number {
  if (isLenia(world)) return leniaGridBytes(world, tuning?.threads);
  return mapOf(lifeWorld(world, 'a grid of bits'), tuning).bytes;
}

export function fitsInMemory(world: World, available: number, tuning?: GridTuning): boolean {
  return world.edges === 'open' || bytesOf(world, tuning) <= Math.min(available, MAX_BYTES);
}

/** Refuses a world that needs more than the `available` bytes, before any are taken. */
export function checkMemory(world: World, available: number): void {
  if (fitsInMemory(world, available)) return;
  const d = world.shape.length;
  const side = largestSide((n) => fitsInMemory({ ...world, shape: filled(d, n) }, available));
  const isCube = world.shape.every((length) => length === world.shape[0]);
  const mend =
    side < MIN_SIDE
      ? `no grid fits at d=${d}, so lower d`
      : `the largest ${isCube ? '' : 'with equal sides '}that fits is n=${side}`;
  const need = formatBytes(bytesOf(world));
  const limit = formatBytes(Math.min(available, MAX_BYTES));
  const excess =
    need === limit
      ? `just over the limit of ${limit} of memory`
      : `${need} of memory and the limit is ${limit}`;
  throw new InputError(`n=${formatShape(world.shape)} at d=${d} needs ${excess}; ${mend}`);
}
