import { forEachPoint } from '../../engine/shape.js';
import { fillPolygon, fillRect, type IndexedImage, scaleRect, type Xy } from '../raster/draw.js';
import { INK } from '../raster/inks.js';
import { fadeOf, hueOf, RAMP_END, sizeOf, type VoxelSlice } from '../../slicer/slice.js';
import type { Frame } from '../frame.js';
import { boardOf, type PlacedGrid, placeGrid } from '../framing.js';
import { DEPTH_BANDS } from '../hues.js';
import { HEXAGON, toPixels } from '../lattice.js';
import type { Panel } from '../layout.js';
import type { Brush } from './voxels.js';

/** Draws a flat grid, x to the right and y down, as Golly does. Of a line's trail, the top row is the present. */
export function drawSquares(
  image: IndexedImage,
  frame: Frame,
  panel: Panel,
  { shape, voxels }: VoxelSlice,
  { palette, byDepth, smoothing }: Brush,
): void {
  const [columns, rows] = shape;
  const place = placeGrid(frame, panel);
  const pitch = place.pitch * smoothing;
  const [xs, ys] = [place.left, place.top].map(
    (start) => (i: number) => Math.round(start * smoothing + i * pitch),
  );
  const gap =
    pitch < 6 * smoothing ? 0 : Math.max(1, Math.round(pitch / smoothing / 14)) * smoothing;
  image.clip = scaleRect(panel.area, smoothing);
  const fill = (left: number, top: number, right: number, bottom: number, ink: number): void =>
    fillRect(image, left, top, right - left, bottom - top, ink);
  if (frame.look.cage && !place.hexagons) {
    const { low, high } = boardOf(frame, panel);
    const left = xs(low[0]);
    const top = ys(low[1]);
    const right = xs(high[0]);
    const bottom = ys(high[1]);
    fill(left, top, right, bottom, INK.floor);
    if (panel.trailRows) fill(left, top, right, ys(1), INK.farWire);
    for (let x = low[0] + 1; gap > 0 && x <= high[0]; x++)
      fill(xs(x) - gap, top, xs(x), bottom, INK.background);
    for (let y = low[1] + 1; gap > 0 && y <= high[1]; y++)
      fill(left, ys(y) - gap, right, ys(y), INK.background);
  }
  const hexagon = place.hexagons ? hexagonPainter(image, place, smoothing, gap) : undefined;
  if (frame.look.cage && hexagon) {
    const { low, high } = boardOf(frame, panel);
    forEachPoint(low, high, ([x, y]) => hexagon(x, y, 1, INK.floor));
  }
  // A cell too small to shrink fades instead.
  const tiny = pitch < 4;
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) {
      const cell = voxels[i];
      if (cell === 0) continue;
      const band = Math.floor((1 - (y + 0.5) / rows) * DEPTH_BANDS);
      const hue = byDepth && hueOf(cell) <= RAMP_END ? band : hueOf(cell);
      const inset = tiny ? 0 : Math.round(((pitch - gap) * (1 - sizeOf(cell))) / 2);
      const ink = palette.index(hue, 1 - (1 - fadeOf(cell)) * (tiny ? sizeOf(cell) : 1));
      if (hexagon) {
        hexagon(x, y, tiny ? 1 : sizeOf(cell), ink + palette.topFace);
        continue;
      }
      fill(
        xs(x) + inset,
        ys(y) + inset,
        xs(x + 1) - gap - inset,
        ys(y + 1) - gap - inset,
        ink + palette.topFace,
      );
    }
  }
}

/** Gives a way to draw the hexagon of a cell, at a share of its full size. */
function hexagonPainter(
  image: IndexedImage,
  place: PlacedGrid,
  smoothing: number,
  gap: number,
): (x: number, y: number, size: number, ink: number) => void {
  const pitch = place.pitch * smoothing;
  return (x, y, size, ink) => {
    const [across, down] = toPixels(place, [x + 0.5, y + 0.5]);
    const left = (place.left + across) * smoothing;
    const top = (place.top + down) * smoothing;
    // A polygon of a pixel or two could miss every pixel's middle.
    const side = Math.ceil(pitch);
    if (pitch < 3)
      return fillRect(
        image,
        Math.round(left - side / 2),
        Math.round(top - side / 2),
        side,
        side,
        ink,
      );
    const width = size * (pitch - gap);
    fillPolygon(
      image,
      HEXAGON.map(([dx, dy]): Xy => [left + width * dx, top + width * dy]),
      ink,
    );
  };
}
