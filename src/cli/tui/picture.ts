/** A run's picture, fitted to a terminal. */
import type { Point } from '../../engine/shape.js';
import type { Slice } from '../../slice/slice.js';
import type { Rgb } from '../../raster/colour.js';
import { flatBounds } from '../../render/flat/squares.js';
import { tilesIn } from '../../render/layout.js';
import { Painter, type RenderSettings } from '../../render/flat/renderer.js';
import { INK, inksOn } from '../../render/flat/palette.js';
import type { Screen } from './screen.js';
import { Surface } from '../../raster/surface.js';

/** A voxel is often smaller than a terminal's pixel, so cubes are drawn larger and averaged down. */
const COARSE = 4;

export class TerminalPicture {
  readonly painter: Painter;
  private readonly surface: Surface;

  /** `rows` are the terminal's, each two pixels high. */
  constructor(settings: RenderSettings, columns: number, rows: number) {
    const coarse = settings.view.axes.length > 2 ? COARSE : 1;
    this.surface = new Surface(columns, 2 * rows, coarse);
    const { width, height } = this.surface;
    this.painter = new Painter({ ...settings, width, height, coarse, label: undefined });
  }

  draw(screen: Screen, slices: readonly Slice[], yaw: number): void {
    const { painter, surface } = this;
    const { panels, resolution } = painter.layout;
    const { zoom } = surface;
    const { background } = painter.settings.scheme;
    painter.paint({ slices, yaw, label: [] }, surface);
    // Without colour a crowded cube would be one solid shape, so only its bright cells are lit.
    const crowded =
      zoom > 1 && slices[0].voxels.filter(Boolean).length > surface.pixels.length / zoom ** 2 / 16;
    screen.image(surface.image(), background, crowded ? 0.44 : 0.14);
    if (resolution.length < 4) return;
    const colour: Rgb = inksOn(background)[INK.faint];
    for (const panel of panels) {
      tilesIn(panel, resolution[3]).forEach(({ cube }, i) => {
        const name = painter.tileName(i);
        if (cube.width / zoom > name.length)
          screen.text(Math.round(cube.x / zoom), Math.floor(cube.y / zoom / 2), name, { colour });
      });
    }
  }

  /** Marks a cell of a flat picture, given its coordinates on the visible axes. */
  drawCursor(screen: Screen, slice: Slice, cell: Point): void {
    const { settings, layout } = this.painter;
    const bounds = flatBounds(slice.shape, layout.panels[0]);
    const pitch = bounds.width / slice.shape[0];
    const [x, y = 0] = settings.view.axes.map((axis, i) =>
      Math.floor((cell[i] * layout.resolution[i]) / settings.shape[axis]),
    );
    const glyph = slice.voxels[y * slice.shape[0] + x] ? '#' : '+';
    screen.text(
      Math.floor(bounds.x + (x + 0.5) * pitch),
      Math.floor((bounds.y + (y + 0.5) * pitch) / 2),
      glyph,
      { inverse: true },
    );
  }
}
