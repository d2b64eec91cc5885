/**
 * Where everything lies in the memory of a wide step, in bytes. Lanes lie just as the bits of a
 * plane do, and each row along x has a gap after it, as wide as the windows at its ends need.
 */
import { bitLength } from '../fast/logic.js';
import type { BitLayout } from '../grid.js';
import { neighbourhoodOf } from '../neighbourhood.js';
import type { LifeWorld } from '../rule.js';
import { clamp, range, roundUp, stridesOf, volume } from '../shape.js';
import { GROUP } from './kernel.js';

/** The bytes of sums that a pass writes in a call, so that they stay in the first cache. */
const BATCH_BYTES = 8192;

export interface WideMap extends BitLayout {
  /** The grid's sides. A line has a second one, of 1, to stream along. */
  readonly sides: readonly number[];
  /** Cells from a layer to the next along each of those axes, gaps included. */
  readonly layerCells: readonly number[];
  readonly laneBytes: number;
  /** The cells before a batch of rows from which the running sum along x starts. */
  readonly lead: number;
  /** The two planes of live cells, which take turns, and the decay planes. */
  readonly planes: readonly number[];
  /** Each thread's sums. The offsets below count from here. */
  readonly arenas: readonly number[];
  /** For each axis but x, the layers in a batch, and a batch of sums for each part of the stage before. */
  readonly batchLayers: readonly number[];
  readonly batches: readonly (readonly number[])[];
  readonly zeros: number;
  readonly totals: number;
  readonly bytes: number;
}

export function wideMapOf({ shape, rule, edges }: LifeWorld, threads = 1): WideMap {
  const { range: reach, size, stages } = neighbourhoodOf(rule, shape.length);
  const sides = shape.length > 1 ? shape : [...shape, 1];
  const laneBytes = size + 1 < 2 ** 16 ? 2 : 4;
  // A torus's rows are repeated in whole vectors, which spill further from a row shorter than one.
  const halo = roundUp(reach, 8) + (sides[0] < 8 ? 8 : 0);
  const pitch = roundUp(sides[0] + (edges === 'wrap' ? 2 * halo : reach), GROUP);
  const padded = sides.with(0, pitch);
  const layerCells = stridesOf(padded);
  const lead = roundUp(halo + reach + 1, GROUP);
  const batchLayers = sides.map((side, axis) =>
    clamp(Math.floor(BATCH_BYTES / laneBytes / layerCells[axis]), 1, side),
  );
  const batchCells = (axis: number): number => batchLayers[axis] * layerCells[axis];

  let end = 0;
  // Regions start a few cache lines out of step, or power-of-two sizes would all share cache sets.
  const take = (bytes: number, margin = 0): number => {
    const start = end + margin;
    end += roundUp(bytes + 2 * margin, 64) + 320;
    return start;
  };
  const batches = sides.map((_, axis) =>
    (stages[axis - 1] ?? []).map(() =>
      take(laneBytes * batchCells(axis), axis === 1 ? 2 * laneBytes * lead : 0),
    ),
  );
  const zeros = take(laneBytes * (lead + Math.max(...range(sides.length).map(batchCells))));
  const totals = take(laneBytes * (lead + batchCells(1)));
  const arenaBytes = end;

  end = 0;
  const planeBytes = volume(padded) / 8;
  const planes = range(2 + bitLength(rule.states - 2)).map(() => take(planeBytes));
  const arenas = range(threads).map(() => take(arenaBytes));
  const layout = {
    sheetAxes: 1,
    sheetBits: sides[0],
    sheetBytes: pitch / 8,
    strides: layerCells.slice(0, shape.length),
    planeBytes,
  };
  const scratch = { batchLayers, batches, zeros, totals };
  return { ...layout, ...scratch, sides, layerCells, laneBytes, lead, planes, arenas, bytes: end };
}
