import { sizeOf, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { boardOf, placeGrid } from '../framing.js';
import { HEXAGON, HEXAGON_RISE } from '../lattice.js';
import type { Panel } from '../layout.js';
import type { CoverageCanvas } from '../raster/quads.js';
import { INK, inksOn } from '../raster/inks.js';
import { toLight } from '../raster/light.js';
import type { Colours } from './colours.js';

/** A quadrilateral that is all or part of a tile. Its corners are counted from the tile's middle, in widths. */
interface Facet {
  readonly corners: readonly (readonly number[])[];
  /** The share by which the light grows at each edge. A tile is lit from the top left. */
  readonly bevels: readonly number[];
}

const SQUARE: Facet = {
  corners: [0, 1, 3, 2].map((bits) => [(bits & 1) - 0.5, (bits >> 1) - 0.5]),
  bevels: [0.55, -0.25, -0.35, 0.3],
};
/** A hexagon is three rhombi that meet in its middle. Only the two outer edges of each have a bevel. */
const RHOMBI = [0, 2, 4].map((first): Facet => {
  const corners = [[0, 0], ...[0, 1, 2].map((i) => HEXAGON[(first + i) % 6])];
  const gainOf = (from: readonly number[], to: readonly number[]): number =>
    -0.3 * (from[0] + to[0]) - 0.45 * (from[1] + to[1]);
  return {
    corners,
    bevels: [0, gainOf(corners[1], corners[2]), gainOf(corners[2], corners[3]), 0],
  };
});

/** Draws a flat grid in smooth colour: each cell a tile with a little relief, on a faint board. */
export function drawTiles(
  { quads }: CoverageCanvas,
  colours: Colours,
  frame: Frame,
  panel: Panel,
  { shape: [columns, rows], voxels, bounds }: VoxelSlice,
): void {
  const { left, top, pitch, hexagons } = placeGrid(frame, panel);
  const gap = Math.min(0.035, Math.max(0, pitch - 3) / 100);
  const slant = hexagons ? 0.5 : 0;
  const rise = hexagons ? HEXAGON_RISE : 1;
  const colour = new Float64Array(3);
  const [places, lattice, gains] = [8, 16, 4].map((length) => new Float32Array(length));
  let relief = Math.min(1, pitch / 16);
  quads.style.set({ steps: 1, bevelWidth: Math.max(1.2, 0.07 * pitch) });
  const draw = (facet: Facet, x: number, y: number, width: number, height: number): void => {
    for (let i = 0; i < 4; i++) {
      const across = facet.corners[i][0] * width;
      const down = facet.corners[i][1] * height;
      // A square leans with the grid, and a hexagon has its own shape already.
      const row = facet === SQUARE ? y + down : y;
      places[2 * i] = left + pitch * (x + across - slant * row);
      places[2 * i + 1] = top + pitch * (rise * row + (facet === SQUARE ? 0 : down));
      gains[i] = facet.bevels[i] * relief;
      const shade = 1 - 0.16 * relief * (0.5 + facet.corners[i][1]);
      // The lattice goes row by row, so its last two points are the corners in the other order.
      for (let j = 0; j < 3; j++) lattice[4 * (i ^ (i >> 1)) + j] = colour[j] * shade;
    }
    quads.paint(places, lattice, gains);
  };
  const lineAt = (y: number): number => bounds?.[y] ?? y;
  const tile = (x: number, y: number, size: number): void => {
    const width = size * (1 - 2 * gap);
    const thickness = lineAt(y + 1) - lineAt(y);
    if (hexagons) return RHOMBI.forEach((facet) => draw(facet, x + 0.5, y + 0.5, width, width));
    const height = size * Math.max(0, thickness - 2 * gap);
    draw(SQUARE, x + 0.5, lineAt(y) + thickness / 2, width, height);
  };
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) {
      if (voxels[i] === 0) continue;
      colours.mix(voxels[i], 1 - (y + 0.5) / rows, colour);
      tile(x, y, sizeOf(voxels[i]));
    }
  }
  if (!frame.look.cage) return;
  const { low, high } = boardOf(frame, panel);
  const board = (from: number, to: number): void =>
    draw(SQUARE, (low[0] + high[0]) / 2, (from + to) / 2, high[0] - low[0], to - from);
  relief = 0;
  colour.set(toLight(inksOn(frame.look.scheme.background)[INK.floor]));
  if (pitch < 6) return board(low[1], high[1]);
  // The board of a turned slice shows how thick each of its layers is.
  const [first, end] = bounds ? [0, rows] : [low[1], high[1]];
  for (let y = first; y < end; y++) for (let x = low[0]; x < high[0]; x++) tile(x, y, 1);
  if (frame.look.transparent || !frame.look.shows.includes('world')) return;
  // The pool of light under a cube beside it would show through the board's lines, and wash them out.
  colour.set(toLight(frame.look.scheme.background));
  board(lineAt(first), lineAt(end));
}
