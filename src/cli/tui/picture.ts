/** A run's picture, fitted to a terminal. */
import type { Point } from '../../engine/shape.js';
import { INK, inksOn } from '../../raster/inks.js';
import { placeGrid } from '../../render/framing.js';
import { cubesIn, layoutFor, placeIn, tileName } from '../../render/layout.js';
import { originOf, type FrameSpec, type RenderSettings } from '../../render/renderer.js';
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

export function drawPicture(screen: Screen, frame: FrameSpec, rgb: Uint8Array): void {
  const { settings, slices } = frame;
  const { coarse = 1, scheme } = settings;
  const [width, height] = [settings.width / coarse, settings.height / coarse];
  // Without colour a crowded cube would be one solid shape, so only its bright cells are lit.
  const crowded = coarse > 1 && slices[0].voxels.filter(Boolean).length > (width * height) / 16;
  screen.image({ width, height, rgb }, scheme.background, crowded ? 0.44 : 0.14);
  const colour = inksOn(scheme.background)[INK.faint];
  for (const panel of layoutFor(settings).panels.filter(({ axes }) => axes.length > 3)) {
    cubesIn(panel).forEach(({ cube }, i) => {
      const name = tileName(panel, originOf(frame), i);
      if (cube.width / coarse > name.length)
        screen.text(Math.round(cube.x / coarse), Math.floor(cube.y / coarse / 2), name, { colour });
    });
  }
}

/** Marks a cell of a flat picture. */
export function drawCursor(screen: Screen, frame: FrameSpec, cell: Point): void {
  const index = Math.max(0, frame.settings.shows.indexOf('slice'));
  const panel = layoutFor(frame.settings).panels[index];
  const { left, top, pitch } = placeGrid(frame, panel);
  const { coarse = 1 } = frame.settings;
  const { shape, voxels } = frame.slices[index];
  const [x, y = 0] = placeIn(panel, originOf(frame), cell).map(Math.floor);
  const [column, row] = [left + (x + 0.5) * pitch, (top + (y + 0.5) * pitch) / 2].map((at) =>
    Math.floor(at / coarse),
  );
  screen.text(column, row, voxels[y * shape[0] + x] ? '#' : '+', { inverse: true });
}
