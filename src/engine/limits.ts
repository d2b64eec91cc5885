import formatBytes from 'pretty-bytes';
import { InputError } from './error.js';
import { mapOf } from './fast/stepper.js';
import type { GridTuning } from './fast/memory-map.js';
import { leniaGridBytes } from './lenia/grid.js';
import { isLenia, lifeWorld, type World } from './rule.js';
import { MAX_SIDE, MIN_SIDE, filled, formatShape } from './shape.js';
import { MAX_PAGES, PAGE_BYTES } from './wasm/assembler.js';

export { formatBytes };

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
