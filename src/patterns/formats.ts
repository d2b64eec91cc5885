/** The formats that cells can be written in. */
import { lifeRule, type World } from '../engine/rule.js';
import { checkNpy, writeCsv, writeNpy } from './export.js';
import { checkMacrocell, writeMacrocell } from './macrocell.js';
import { checkRows, isConway, writeLife105, writePlaintext } from './write-rows.js';
import { checkRle3, writeRle, writeRle3, type Snapshot } from './write.js';

interface Format {
  /** Throws an InputError if the format cannot hold this world. */
  readonly check?: (world: World) => void;
  /** What Golly would take in place of a part of this world that the format has only in a comment. */
  readonly lost?: (world: World) => string;
  readonly write: (snapshot: Snapshot & { world: World }) => string | Uint8Array;
}

export type SaveFormat = 'rle' | 'rle3' | 'cells' | 'lif' | 'mc' | 'npy' | 'csv';

const lostGrid = ({ edges, tube }: World): string =>
  ({ wrap: 'no torus', dead: 'no edges', open: '' })[tube?.edges ?? edges];

export const SAVE_FORMATS: Readonly<Record<SaveFormat, Format>> = {
  rle: { write: writeRle },
  rle3: { check: checkRle3, write: writeRle3 },
  cells: {
    check: checkRows,
    write: writePlaintext,
    lost: (world) =>
      [isConway(lifeRule(world.rule, 'Life 1.06')) ? '' : "Conway's rule", lostGrid(world)]
        .filter(Boolean)
        .join(' and '),
  },
  lif: { check: checkRows, write: writeLife105, lost: lostGrid },
  mc: { check: checkMacrocell, write: writeMacrocell },
  npy: { check: checkNpy, write: writeNpy },
  csv: { write: writeCsv },
};
