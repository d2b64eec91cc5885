/** Where everything lies in the fast stepper's one WebAssembly memory, in bytes. */
import { layoutOf, type BitLayout } from '../grid.js';
import { includes, type LifeWorld } from '../rule.js';
import { clamp, modulo, range } from '../shape.js';
import { bitLength, capOf, logicOf, mostPlanes } from './logic.js';

/** Bytes of one plane that a pass handles in a call, so that its sums stay in the first cache. */
const TILE_BYTES = 8192;
/** A hyperplane larger than this is streamed in strips, so that its sums stay in some cache. */
const STRIP_BYTES = 131072;
/** Every strip sums a row on each side again, so a thinner one would not pay. */
const MIN_STRIP_ROWS = 8;
const MIN_SKIPPED_BYTES = 2048;

export interface GridTuning {
  /** How many threads may step the grid. */
  readonly threads?: number;
  /**
   * Read an interval rule from a table in memory, with ends up to this total. A step is slower,
   * but the rule can change without compiling.
   */
  readonly tableCap?: number;
  /** The table is only a quick start: a run that goes on gets its rule compiled. */
  readonly isProvisional?: boolean;
  /**
   * The grid is the upper half, along every axis, of a world that is its own mirror image. Beyond its
   * low edges lies its reflection, and on a torus beyond its high edges too.
   */
  readonly isOrthant?: boolean;
  /** Nothing writes to the planes but the stepper's own methods, so it can remember which layers are empty. */
  readonly isSealed?: boolean;
  /** Overrides the size above which a hyperplane is cut into strips. */
  readonly stripBytes?: number;
}

/** What lies beyond an edge: the far edge, nothing, or the edge's own layer again. */
export type Rim = 'wrap' | 'dead' | 'mirror';

/** The layer that stands for this one, which may be one beyond either edge of an axis. */
export function layerFor(rims: readonly Rim[], layer: number, side: number): number | undefined {
  if (layer >= 0 && layer < side) return layer;
  const rim = rims[layer < 0 ? 0 : 1];
  return rim === 'dead'
    ? undefined
    : rim === 'wrap'
      ? modulo(layer, side)
      : clamp(layer, 0, side - 1);
}

export function rimsOf({ edges }: LifeWorld, { isOrthant }: GridTuning): Rim[] {
  if (isOrthant) return ['mirror', edges === 'wrap' ? 'mirror' : 'dead'];
  return edges === 'wrap' ? ['wrap', 'wrap'] : ['dead', 'dead'];
}

/**
 * The addresses of two vectors in a rule's table, for one bit of one end of its interval: that bit for
 * a dead cell, and whether a live cell's differs.
 */
export function tableEntryOf(
  table: number,
  end: number,
  bit: number,
): { ofDead: number; differs: number } {
  const ofDead = table + 32 * (2 * bit + end);
  return { ofDead, differs: ofDead + 16 };
}

export interface MemoryMap extends BitLayout {
  /** At the low edge of every axis, and at the high one. */
  readonly rims: readonly Rim[];
  /** The grid's sides. If the sheet holds every axis, a last one of side 1 is added to stream along. */
  readonly sides: readonly number[];
  /** Bytes from a cell to the next along each axis outside the sheet. */
  readonly rowBytes: readonly number[];
  /** Bytes that the pass along each axis but the last handles in a call. */
  readonly tileBytes: readonly number[];
  /** Rows of the last axis but one in a strip, or 0 if hyperplanes are streamed whole. */
  readonly stripRows: number;
  /** Bytes that one hyperplane's sums, or one strip's, take in a plane of `batches`. */
  readonly layerBytes: number;
  readonly batchLayers: number;
  /** Whether a step looks for empty layers: they stay empty, and are large enough to be worth it. */
  readonly skipsEmptyLayers: boolean;
  /** In a sealed grid, a byte for each layer of each plane: 0 if the layer is known to be empty. */
  readonly written?: number;
  readonly cap: number;
  /** How far a shifted load may reach beyond its sheet. */
  readonly margin: number;
  /** For each axis in the sheet: a mask of the cells at its low edge, then one of its high edge. */
  readonly masks: readonly number[];
  /** A mask of the real cells in a sheet's last vector. */
  readonly trim: number;
  readonly table: number;
  /** The two planes of live cells, which take turns, and the decay planes. */
  readonly planes: readonly number[];
  /** Each thread's partial sums. The offsets below count from here. */
  readonly arenas: readonly number[];
  /** Bytes from one bit plane of an arena to the next. */
  readonly pitch: number;
  readonly zeros: number;
  /** For each axis but the first and last, the sums that its pass reads. */
  readonly scratch: readonly number[];
  readonly batches: readonly number[];
  readonly bytes: number;
}

export function memoryMapOf(world: LifeWorld, tuning: GridTuning = {}): MemoryMap {
  const { shape, rule } = world;
  const layout = layoutOf(shape);
  const { sheetAxes, sheetBytes, planeBytes } = layout;
  const sides = sheetAxes === shape.length ? [...shape, 1] : shape;
  const last = sides.length - 1;
  const rowBytes = sides.map((_, axis) => (layout.strides[axis] ?? planeBytes * 8) / 8);

  const stripBytes = tuning.stripBytes ?? STRIP_BYTES;
  const rows = Math.max(MIN_STRIP_ROWS, Math.floor(stripBytes / rowBytes[last - 1]));
  const stripRows = last > sheetAxes && rows < sides[last - 1] ? rows : 0;
  const layerBytes = stripRows ? stripRows * rowBytes[last - 1] : rowBytes[last];
  const batchLayers = 2 * clamp(Math.floor(TILE_BYTES / layerBytes / 2), 1, sides[last]);
  const tileBytes = range(last).map((axis) => {
    if (stripRows && axis === last - 1) return layerBytes + 2 * rowBytes[axis];
    const block = axis < sheetAxes ? sheetBytes : rowBytes[axis + 1];
    return block * Math.max(1, Math.floor(TILE_BYTES / block));
  });

  let end = 0;
  // Regions start a few cache lines out of step, or power-of-two sizes would all share cache sets.
  const take = (bytes: number): number => {
    const start = end;
    end += Math.ceil(bytes / 64) * 64 + 320;
    return start;
  };
  const zeros = take(layerBytes);
  const scratch = tileBytes.map((bytes, axis) => take(axis > 0 ? bytes : 0));
  const batches = range(2).map(() => take(batchLayers * layerBytes));
  const pitch = end;

  const cap = tuning.tableCap ?? capOf(rule, shape.length);
  const sumPlanes = mostPlanes(logicOf(rule, shape.length, cap), sides.length);
  const margin = sheetBytes + 32;
  end = 0;
  const masks = range(sheetAxes).map(() => take(2 * sheetBytes));
  const trim = take(16);
  const table = take(64 * bitLength(tuning.tableCap ?? 0));
  const planes = range(2 + bitLength(rule.states - 2)).map(() => take(planeBytes));
  const written = tuning.isSealed ? take(planes.length * sides[last]) : undefined;
  const arenas = range(tuning.threads ?? 1).map(() => take(sumPlanes * pitch));
  return {
    ...layout,
    rims: rimsOf(world, tuning),
    sides,
    rowBytes,
    tileBytes,
    stripRows,
    layerBytes,
    batchLayers,
    cap,
    margin,
    masks,
    trim,
    table,
    planes,
    written,
    arenas,
    pitch,
    zeros,
    scratch,
    batches,
    skipsEmptyLayers:
      rowBytes[last] >= MIN_SKIPPED_BYTES &&
      tuning.tableCap === undefined &&
      !includes(rule.birth, 0),
    bytes: end + margin,
  };
}
