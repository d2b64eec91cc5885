import type { Shape } from '../../engine/shape.js';
import { fillRect, scaleRect, type IndexedImage, type Rect } from '../../raster/draw.js';
import { INK } from '../../raster/inks.js';
import { fadeOf, hueOf, sizeOf, type Slice } from '../../slice/slice.js';
import { PROJECTION_HUE } from '../../slice/slicer.js';
import { depthBand, type Brush } from './voxels.js';

/** The part of the area that a flat grid covers, with a whole number of pixels to a cell. */
export function flatBounds([columns, rows]: Shape, area: Rect): Rect {
  const cell = Math.max(1, Math.floor(Math.min(area.width / columns, area.height / rows)));
  const [width, height] = [columns * cell, rows * cell];
  return {
    x: area.x + ((area.width - width) >> 1),
    y: area.y + ((area.height - height) >> 1),
    width,
    height,
  };
}

/** Draws a flat grid, x to the right and y down, as Golly does. With `trail`, the top row is the present. */
export function drawFlat(
  frame: IndexedImage,
  { shape, voxels }: Slice,
  area: Rect,
  { palette, byDepth, zoom }: Brush,
  trail: boolean,
): void {
  const [columns, rows] = shape;
  const { x: left, y: top, width, height } = scaleRect(flatBounds(shape, area), zoom);
  const pitch = width / columns;
  const gap = pitch < 6 * zoom ? 0 : Math.max(1, Math.round(pitch / zoom / 14)) * zoom;
  fillRect(frame, left, top, width, height, INK.floor);
  if (trail) fillRect(frame, left, top, width, pitch, INK.farWire);
  for (let i = 1; gap > 0 && i <= Math.max(columns, rows); i++) {
    if (i <= columns) fillRect(frame, left + i * pitch - gap, top, gap, height, INK.background);
    if (i <= rows) fillRect(frame, left, top + i * pitch - gap, width, gap, INK.background);
  }
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) {
      const cell = voxels[i];
      if (cell === 0) continue;
      const hue =
        byDepth && hueOf(cell) !== PROJECTION_HUE ? depthBand(1 - (y + 0.5) / rows) : hueOf(cell);
      // A cell too small to shrink fades instead.
      const tiny = pitch < 4;
      const inset = tiny ? 0 : Math.round(((pitch - gap) * (1 - sizeOf(cell))) / 2);
      const side = pitch - gap - 2 * inset;
      const ink = palette.index(hue, 1 - (1 - fadeOf(cell)) * (tiny ? sizeOf(cell) : 1));
      fillRect(frame, left + x * pitch + inset, top + y * pitch + inset, side, side, ink);
    }
  }
}
