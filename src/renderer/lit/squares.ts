import type { CoverageCanvas, Shader } from '../raster/coverage.js';
import { INK, inksOn } from '../raster/inks.js';
import { toLight } from '../raster/light.js';
import { sizeOf, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { boardOf, type PlacedGrid, placeGrid } from '../framing.js';
import { HEXAGON, HEXAGON_RISE, toPixels } from '../lattice.js';
import type { Panel } from '../layout.js';
import type { Colours } from './colours.js';

/** A tile is lit from the top left. */
const BEVELS = [0.55, -0.25, -0.35, 0.3];
/** The corner at each point of a shader's lattice. */
const LATTICE_CORNERS = [0, 1, 3, 2];

/** Draws a flat grid in smooth colour: each cell a tile with a little relief, on a faint board. */
export function drawTiles(
  canvas: CoverageCanvas,
  colours: Colours,
  frame: Frame,
  panel: Panel,
  { shape, voxels, bounds }: VoxelSlice,
): void {
  const [columns, rows] = shape;
  const grid = placeGrid(frame, panel);
  const { left, top, pitch } = grid;
  const gap = Math.min(0.035, Math.max(0, pitch - 3) / 100);
  const colour = new Float64Array(4);
  const relief = Math.min(1, pitch / 16);
  const shaderWith = (depth: number): Shader => ({
    steps: 1,
    bevelWidth: Math.max(1.2, 0.07 * pitch),
    shade(lattice, bevels) {
      for (let i = 0; i < 16; i++) lattice[i] = colour[i % 4] * (i < 8 ? 1 : 1 - 0.16 * depth);
      for (let i = 0; i < 4; i++) bevels[i] = BEVELS[i] * depth;
    },
  });
  const tile = shaderWith(relief);
  const board = shaderWith(0);
  const slant = grid.hexagons ? 0.5 : 0;
  const rise = grid.hexagons ? HEXAGON_RISE : 1;
  const hexagon = hexagonPainter(canvas, grid, colour);
  const draw = (shader: Shader, x0: number, y0: number, x1: number, y1: number): void => {
    const { corners } = canvas;
    corners[0] = left + pitch * (x0 - slant * y0);
    corners[2] = left + pitch * (x1 - slant * y0);
    corners[4] = left + pitch * (x1 - slant * y1);
    corners[6] = left + pitch * (x0 - slant * y1);
    corners[1] = corners[3] = top + pitch * rise * y0;
    corners[5] = corners[7] = top + pitch * rise * y1;
    canvas.fill(shader);
  };
  const square = (shader: Shader, x: number, y0: number, y1: number, size: number): void => {
    if (grid.hexagons) return hexagon(x, y0, size * (1 - 2 * gap), shader === tile ? relief : 0);
    const inset = (1 - size) / 2 + gap * size;
    const margin = Math.min((y1 - y0) / 2, ((y1 - y0) * (1 - size)) / 2 + gap * size);
    draw(shader, x + inset, y0 + margin, x + 1 - inset, y1 - margin);
  };
  const lineAt = (y: number): number => bounds?.[y] ?? y;
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) {
      if (voxels[i] === 0) continue;
      colours.mix(voxels[i], 1 - (y + 0.5) / rows, colour);
      square(tile, x, lineAt(y), lineAt(y + 1), sizeOf(voxels[i]));
    }
  }
  if (!frame.look.cage) return;
  const { low, high } = boardOf(frame, panel);
  colour.set(toLight(inksOn(frame.look.scheme.background)[INK.floor]));
  if (pitch < 6) return draw(board, low[0], low[1], high[0], high[1]);
  // The board of a turned slice shows how thick each of its layers is.
  const [first, end] = bounds ? [0, rows] : [low[1], high[1]];
  for (let y = first; y < end; y++)
    for (let x = low[0]; x < high[0]; x++) square(board, x, lineAt(y), lineAt(y + 1), 1);
  if (frame.look.transparent || !frame.look.shows.includes('world')) return;
  // The pool of light under a cube beside it would show through the board's lines, and wash them out.
  colour.set(toLight(frame.look.scheme.background));
  draw(board, low[0], lineAt(first), high[0], lineAt(end));
}

/** Gives a way to draw a cell's hexagon in a colour that the caller may change. It is three rhombi that meet in its middle. */
function hexagonPainter(
  canvas: CoverageCanvas,
  grid: PlacedGrid,
  colour: Float64Array,
): (x: number, y: number, size: number, relief: number) => void {
  let depth = 0;
  const rhombi = [0, 2, 4].map((first) => {
    const corners = [[0, 0], ...[0, 1, 2].map((i) => HEXAGON[(first + i) % 6])];
    // Only the two outer edges have a bevel, by how far each faces the light.
    const gains = [1, 2].map(
      (i) =>
        -0.3 * (corners[i][0] + corners[i + 1][0]) - 0.45 * (corners[i][1] + corners[i + 1][1]),
    );
    const shader: Shader = {
      steps: 1,
      bevelWidth: Math.max(1.2, 0.07 * grid.pitch),
      shade(lattice, bevels) {
        for (let i = 0; i < 16; i++) {
          const [, down] = corners[LATTICE_CORNERS[i >> 2]];
          lattice[i] = colour[i % 4] * (1 - 0.16 * depth * (0.5 + down));
        }
        for (let i = 0; i < 4; i++) bevels[i] = (gains[i - 1] ?? 0) * depth;
      },
    };
    return { corners, shader };
  });
  return (x, y, size, relief) => {
    const [across, down] = toPixels(grid, [x + 0.5, y + 0.5]);
    depth = relief;
    for (const { corners, shader } of rhombi) {
      corners.forEach(([dx, dy], i) => {
        canvas.corners[2 * i] = grid.left + across + size * grid.pitch * dx;
        canvas.corners[2 * i + 1] = grid.top + down + size * grid.pitch * dy;
      });
      canvas.fill(shader);
    }
  };
}
