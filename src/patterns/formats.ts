/** The formats that cells can be written in. */
import type { World } from '../engine/rule.js';
import { checkNpy, writeCsv, writeNpy } from './export.js';
import { checkRows, writeLife105, writePlaintext } from './write-rows.js';
import { checkRle3, writeRle, writeRle3, type Snapshot } from './write.js';

interface Format {
  /** Throws an InputError if the format cannot hold this world. */
  readonly check?: (world: World) => void;
  readonly write: (snapshot: Snapshot & { world: World }) => string | Uint8Array;
}

export type SaveFormat = 'rle' | 'rle3' | 'cells' | 'lif' | 'npy' | 'csv';

export const SAVE_FORMATS: Readonly<Record<SaveFormat, Format>> = {
  rle: { write: writeRle },
  rle3: { check: checkRle3, write: writeRle3 },
  cells: { check: checkRows, write: writePlaintext },
  lif: { check: checkRows, write: writeLife105 },
  npy: { check: checkNpy, write: writeNpy },
  csv: { write: writeCsv },
};
