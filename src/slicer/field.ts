import type { Slice } from './slice.js';

export const cellsOf = (slice: Slice): Slice => slice;
