/** Draws slices in 256 colours: voxels as sprites, and flat grids as squares. */
import { volume } from '../../engine/shape.js';
import { drawCaption } from '../../raster/caption.js';
import { scaleRect, type IndexedImage, type Rect } from '../../raster/draw.js';
import { LINE_HEIGHT, drawText, textWidth } from '../../raster/font.js';
import type { Picture } from '../../raster/image.js';
import { INK } from '../../raster/inks.js';
import { Surface } from '../../raster/surface.js';
import { fitCamera, lighting } from '../camera.js';
import { captionOf, huesOf } from '../hues.js';
import { layoutFor, tileName, tilesIn, type Layout } from '../layout.js';
import type { FrameSpec, RenderSettings, Renderer } from '../renderer.js';
import { FACES, Palette } from './palette.js';
import { drawFlat } from './squares.js';
import { VoxelPainter, type Brush } from './voxels.js';

/** A voxel's top is nearest to the hue itself, so the legend shows that. */
const TOP_FACE = 2;

interface Stage {
  readonly yaw: number;
  readonly voxels: VoxelPainter;
  /** The area of each cube, by panel. */
  readonly cubes: readonly (readonly Rect[])[];
  readonly backdrop?: Uint8Array;
}

export class FlatRenderer implements Renderer {
  private readonly surface: Surface;
  private readonly layout: Layout;
  private readonly palette: Palette;
  private readonly solid: boolean;
  /** What is kept for as long as the camera stands still. */
  private stage?: Stage;

  constructor(private readonly settings: RenderSettings) {
    this.solid = settings.view.axes.length > 2;
    this.palette = new Palette(
      huesOf(settings),
      settings.scheme.background,
      this.solid ? FACES : 1,
    );
    this.layout = layoutFor(settings);
    const { width, height, smoothing, coarse = 1 } = settings;
    this.surface = new Surface(width / coarse, height / coarse, smoothing * coarse);
  }

  render(frame: FrameSpec): Picture {
    const { settings, layout, palette, surface } = this;
    const zoom = surface.width / settings.width;
    const brush = { palette, zoom, coarse: settings.coarse, byDepth: settings.mode === 'depth' };
    if (this.solid) {
      const { voxels, cubes } = this.setStage(surface, frame.yaw, brush);
      const cells = volume(layout.resolution.slice(0, 3));
      frame.slices.forEach((slice, panel) => {
        cubes[panel].forEach((cube, i) =>
          voxels.drawContents(surface, slice.voxels.subarray(i * cells), cube),
        );
      });
    } else {
      surface.setPalette(palette.colours([1]));
      surface.pixels.fill(INK.background);
      frame.slices.forEach((slice, panel) =>
        drawFlat(surface, slice, layout.panels[panel], brush, settings.view.axes.length === 1),
      );
    }
    if (settings.label)
      drawCaption(
        surface,
        captionOf(
          settings,
          frame.label,
          (hue) => palette.index(hue, 0) + (this.solid ? TOP_FACE : 0),
        ),
        scaleRect(layout.caption, zoom),
        layout.textScale * zoom,
      );
    return surface;
  }

  /** Lights the scene and draws all that is behind the voxels. */
  private setStage(surface: Surface, yaw: number, brush: Brush): Stage {
    const kept = this.stage;
    if (kept?.backdrop && kept.yaw === yaw) {
      surface.pixels.set(kept.backdrop);
      return kept;
    }
    const { panels, resolution } = this.layout;
    const { zoom } = brush;
    const angles = { ...this.settings.angles, yaw };
    const sides = resolution.slice(0, 3);
    const tiles = panels.map((panel) =>
      resolution.length > 3 ? tilesIn(panel, resolution[3]) : [{ cube: panel, label: undefined }],
    );
    const voxels = new VoxelPainter(sides, fitCamera(sides, tiles[0][0].cube, angles, zoom), brush);
    surface.setPalette(this.palette.colours(lighting(angles)));
    surface.pixels.fill(INK.background);
    const cubes = tiles.map((panel) =>
      panel.map(({ cube, label }, i) => {
        voxels.drawBackdrop(surface, scaleRect(cube, zoom));
        if (label?.height && !this.settings.coarse)
          this.drawNumber(surface, i, scaleRect(label, zoom));
        return scaleRect(cube, zoom);
      }),
    );
    return (this.stage = {
      yaw,
      voxels,
      cubes,
      backdrop: angles.turning ? undefined : surface.pixels.slice(),
    });
  }

  private drawNumber(frame: IndexedImage, tile: number, strip: Rect): void {
    const text = tileName(this.settings, this.layout, tile);
    const scale = strip.height / LINE_HEIGHT;
    const x = strip.x + ((strip.width - textWidth(text, scale)) >> 1);
    drawText(frame, text, { x, y: strip.y + 2 * scale, scale, ink: INK.faint });
  }
}
