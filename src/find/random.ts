/** Seeded draws, for tries that must come out the same on any thread. */
import { draws } from '../engine/noise.js';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

const DRAWS_A_TRY = 2 ** 16;
const CHUNK = 64;

/** Each try has its own stretch of the seed's draws. Nothing else may draw while it is in use. */
export function randomFor(seed: number, attempt: number): Random {
  let chunk: Float64Array;
  let used = 0;
  return () => {
    if (used % CHUNK === 0) chunk = draws(seed, attempt * DRAWS_A_TRY + used, 1, CHUNK);
    return chunk[used++ % CHUNK];
  };
}

export const within = (random: Random, low: number, high: number): number =>
  low + (high - low) * random();

export const oneFrom = (random: Random, low: number, high: number): number =>
  Math.floor(within(random, low, high + 1));
