/** A run's picture, fitted to a terminal. */
import type { Point } from '../../engine/shape.js';
import { INK, inksOn } from '../../raster/inks.js';
import { flatBounds } from '../../render/flat/squares.js';
import { layoutFor, tileName, tilesIn } from '../../render/layout.js';
import type { FrameSpec, RenderSettings } from '../../render/renderer.js';
import type { Screen } from './screen.js';

/** A voxel is often smaller than a terminal's pixel, so cubes are drawn larger and averaged down. */
const COARSE = 4;

/** `rows` are the terminal's, each two pixels high. */
export function fitTerminal(
  settings: RenderSettings,
  columns: number,
  rows: number,
): RenderSettings {
  const coarse = settings.view.axes.length > 2 ? COARSE : 1;
  return {
    ...settings,
    width: coarse * columns,
    height: coarse * 2 * rows,
    coarse,
    smoothing: 1,
    label: undefined,
  };
}

export function drawPicture(
  screen: Screen,
  { settings, slices }: FrameSpec,
  rgb: Uint8Array,
): void {
  const { coarse = 1, scheme } = settings;
  const [width, height] = [settings.width / coarse, settings.height / coarse];
  // Without colour a crowded cube would be one solid shape, so only its bright cells are lit.
  const crowded = coarse > 1 && slices[0].voxels.filter(Boolean).length > (width * height) / 16;
  screen.image({ width, height, rgb }, scheme.background, crowded ? 0.44 : 0.14);
  const layout = layoutFor(settings);
  if (layout.resolution.length < 4) return;
  const colour = inksOn(scheme.background)[INK.faint];
  for (const panel of layout.panels) {
    tilesIn(panel, layout.resolution[3]).forEach(({ cube }, i) => {
      const name = tileName(settings, layout, i);
      if (cube.width / coarse > name.length)
        screen.text(Math.round(cube.x / coarse), Math.floor(cube.y / coarse / 2), name, { colour });
    });
  }
}

/** Marks a cell of a flat picture, given its coordinates on the visible axes. */
export function drawCursor(
  screen: Screen,
  { settings, slices: [slice] }: FrameSpec,
  cell: Point,
): void {
  const { panels, resolution } = layoutFor(settings);
  const bounds = flatBounds(slice.shape, panels[0]);
  const pitch = bounds.width / slice.shape[0];
  const [x, y = 0] = settings.view.axes.map((axis, i) =>
    Math.floor((cell[i] * resolution[i]) / settings.shape[axis]),
  );
  const [column, row] = [bounds.x + (x + 0.5) * pitch, (bounds.y + (y + 0.5) * pitch) / 2].map(
    Math.floor,
  );
  screen.text(column, row, slice.voxels[y * slice.shape[0] + x] ? '#' : '+', { inverse: true });
}
