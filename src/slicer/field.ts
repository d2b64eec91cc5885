import { type CellSlice, emptySlice, type Slice } from './slice.js';

/** Any slice as cells, for what cannot draw a field. */
export function cellsOf(slice: Slice): CellSlice {
  return slice.kind === 'field' ? emptySlice(slice.shape) : slice;
}
