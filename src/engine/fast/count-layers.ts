/** Counts live cells through all hidden layers, 32 cells at a time. */
import type { Grid, BitPlane } from '../grid.js';
import { dot, forEachCell, stridesOf } from '../shape.js';

/** A count is kept in a byte, so it is added to the total after this many sheets. */
const MAX_SHEETS = 255;

/** Adds to each place on the visible axes, the first fastest, the live cells in all the hidden layers. */
export function countLayers(grid: Grid, axes: readonly number[], counts: Int32Array): void {
  const { shape, strides, alive } = grid;
  const { sheetAxes, sheetBytes } = grid.layout;
  const sides = axes.map((axis) => shape[axis]);
  /** How far a move along each axis goes in `counts`: nowhere, for a hidden one. */
  const moves = shape.map((_, axis) => stridesOf(sides)[axes.indexOf(axis)] ?? 0);
  const beyondSheet = (visible: boolean): number[] =>
    shape.map((side, axis) => (axis >= sheetAxes && axes.includes(axis) === visible ? side : 1));

  // Bit 8b + j of a word is tallied in byte b of the j-th of that word's eight tallies.
  const tallies = new Int32Array(2 * sheetBytes);
  const bytes = new Uint8Array(tallies.buffer);
  const places = new Int32Array(bytes.length);
  let bit = 0;
  forEachCell(shape.slice(0, sheetAxes), (point) => {
    places[(bit & ~31) + 4 * (bit & 7) + ((bit >> 3) & 3)] = dot(point, moves);
    bit++;
  });

  const hidden: number[] = [];
  forEachCell(beyondSheet(false), (point) => hidden.push((dot(point, strides) / 32) | 0));
  forEachCell(beyondSheet(true), (point) => {
    const word = dot(point, strides) / 32;
    const start = dot(point, moves);
    for (let first = 0; first < hidden.length; first += MAX_SHEETS) {
      tally(alive, word, hidden, first, tallies);
      scatter(bytes, places, counts, start);
    }
  });
}

/** Tallies up to `MAX_SHEETS` sheets, which start at word `start` plus each offset from `first` on. */
function tally(
  plane: BitPlane,
  start: number,
  offsets: readonly number[],
  first: number,
  tallies: Int32Array,
): void {
  const end = Math.min(offsets.length, first + MAX_SHEETS);
  for (let i = 0, word = start | 0; i < tallies.length; i += 8, word++) {
    for (let j = 0; j < 8; j++) tallies[i + j] = 0;
    // A nibble holds 15, so four sums take all 32 bits, and are spread over the bytes less often.
    for (let sheet = first; sheet < end;) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (const stop = Math.min(end, sheet + 15); sheet < stop; sheet++) {
        const bits = plane[word + offsets[sheet]];
        a = (a + (bits & 0x11111111)) | 0;
        b = (b + ((bits >> 1) & 0x11111111)) | 0;
        c = (c + ((bits >> 2) & 0x11111111)) | 0;
        d = (d + ((bits >> 3) & 0x11111111)) | 0;
      }
      spread(a, tallies, i);
      spread(b, tallies, i + 1);
      spread(c, tallies, i + 2);
      spread(d, tallies, i + 3);
    }
  }
}

function spread(nibbles: number, tallies: Int32Array, i: number): void {
  tallies[i] += nibbles & 0x0f0f0f0f;
  tallies[i + 4] += (nibbles >> 4) & 0x0f0f0f0f;
}

function scatter(bytes: Uint8Array, places: Int32Array, counts: Int32Array, start: number): void {
  for (let i = 0; i < bytes.length; i++) counts[(start + places[i]) | 0] += bytes[i];
}
