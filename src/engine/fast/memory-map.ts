/** Where everything lies in the fast stepper's one WebAssembly memory, in bytes. */
import { layoutOf, type BitLayout } from '../grid.js';
import { includes, type LifeWorld } from '../rule.js';
import { clamp, modulo, range, volume } from '../shape.js';
import { bitLength, logicOf, capOf, mostPlanes } from './logic.js';
import { Regions } from './planes.js';

/** Bytes of one plane that a pass handles in a call, so that its sums stay in the first cache. */
const TILE_BYTES = 8192;
/** A hyperplane larger than this is streamed in strips, so that its sums stay in some cache. */
const STRIP_BYTES = 131072;
/** Every strip sums a row on each side again, so a thinner one would not pay. */
const MIN_STRIP_ROWS = 8;
const MIN_SKIPPED_BYTES = 2048;
/** Compiling a rule takes longer than most runs of a grid up to this size. */
const MAX_TABLED = 2 ** 17;

export interface GridTuning {
  /** Whether nothing writes to the planes but the stepper's own methods. */
  readonly isSealed?: boolean;
  /** How many threads may step the grid. */
  readonly threads?: number;
  /** The rule is compiled at once, however small the grid. */
  readonly isEager?: boolean;
  /**
   * The grid is the upper half, along every axis, of a world that is its own mirror image. Beyond its
   * low edges lies its reflection, and on a torus beyond its high edges too.
   */
  readonly isOrthant?: boolean;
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

/** Whether a run starts with its rule in a table. That has room for one interval of births, and one of survivals. */
export function suitsTable({ shape, rule }: LifeWorld): boolean {
  const isInterval = rule.birth.length < 2 && rule.survive.length < 2 && !rule.range && !rule.table;
  return isInterval && volume(shape) <= MAX_TABLED;
}

/** The cap, rounded up so that many rules share their sums. At three quarters of a power of two it needs fewer gates than just below it. */
export function sharedCapOf(world: LifeWorld): number {
  const { rule, shape } = world;
  // A table must hold the end of each interval, even one that no count can pass.
  const ends = [rule.birth, rule.survive].map((counts, self) => (counts[0]?.[1] ?? 0) + 1 + self);
  const cap = suitsTable(world) ? Math.max(...ends) : capOf(rule, shape.length);
  const power = 2 ** bitLength(cap);
  return cap <= 0.75 * power ? Math.floor(0.75 * power) : power - 1;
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
  /** In a sealed grid, a byte for each layer, which is 0 until the layer is first written. */
  readonly written?: number;
  /** The total at which counts saturate. */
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

  const arena = new Regions(0);
  const zeros = arena.take(layerBytes);
  const scratch = tileBytes.map((bytes, axis) => arena.take(axis > 0 ? bytes : 0));
  const batches = range(2).map(() => arena.take(batchLayers * layerBytes));

  const cap = sharedCapOf(world);
  const sumPlanes = mostPlanes(logicOf(rule, shape.length, cap), sides.length);
  const margin = sheetBytes + 32;
  const all = new Regions();
  return {
    ...layout,
    rims: rimsOf(world, tuning),
    sides,
    rowBytes,
    tileBytes,
    stripRows,
    layerBytes,
    batchLayers,
    skipsEmptyLayers: rowBytes[last] >= MIN_SKIPPED_BYTES && !includes(rule.birth, 0),
    cap,
    margin,
    masks: range(sheetAxes).map(() => all.take(2 * sheetBytes)),
    trim: all.take(16),
    table: all.take(64 * bitLength(cap)),
    planes: range(2 + bitLength(rule.states - 2)).map(() => all.take(planeBytes)),
    written: tuning.isSealed ? all.take(sides[last]) : undefined,
    arenas: range(tuning.threads ?? 1).map(() => all.take(sumPlanes * arena.end)),
    pitch: arena.end,
    zeros,
    scratch,
    batches,
    bytes: all.end + margin,
  };
}
