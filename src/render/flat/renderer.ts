/** Slices to frames. */
import { axisName, volume, type Shape } from '../../engine/shape.js';
import type { Slice } from '../../slice/slice.js';
import type { ColourMode } from '../../slice/slicer.js';
import type { View } from '../../slice/view.js';
import { fitCamera, lighting, type Angles } from '../camera.js';
import { drawCaption, type Caption } from '../../raster/caption.js';
import type { Scheme } from '../../raster/colour.js';
import { drawFlat } from './squares.js';
import { LINE_HEIGHT, drawText, textWidth } from '../../raster/font.js';
import { scaleRect, type IndexedImage, type Rect } from '../../raster/draw.js';
import { layOut, tilesIn, type Layout } from '../layout.js';
import { FACES, INK, Palette, huesFor, projectionHue } from './palette.js';
import type { Surface } from '../../raster/surface.js';
import { VoxelPainter, type Brush } from './voxels.js';

/** All that stays the same from frame to frame. It can be posted to a worker. */
export interface RenderSettings {
  readonly width: number;
  readonly height: number;
  readonly shape: Shape;
  readonly view: View;
  readonly shows: readonly ('slice' | 'shadow')[];
  readonly mode: ColourMode;
  readonly scheme: Scheme;
  readonly angles: Angles;
  /** The longest that each part of the caption will be. Without it there is no caption or legend. */
  readonly label?: readonly string[];
  /** Leaves the colour legend out of the caption. */
  readonly noLegend?: boolean;
  /** For a terminal: how many times the picture will be averaged down. Wires thicken, and numbers go. */
  readonly coarse?: number;
}

/** What one frame shows. */
export interface FrameSpec {
  /** One for each of the settings's `shows`. */
  readonly slices: readonly Slice[];
  readonly yaw: number;
  readonly label: readonly string[];
}

interface Stage {
  readonly yaw: number;
  readonly voxels: VoxelPainter;
  /** The area of each cube, by panel. */
  readonly cubes: readonly (readonly Rect[])[];
  readonly backdrop?: Uint8Array;
}

export class Painter {
  readonly layout: Layout;
  private readonly palette: Palette;
  private readonly solid: boolean;
  /** For each surface, what is kept for as long as the camera stands still. */
  private readonly stages = new WeakMap<Surface, Stage>();

  constructor(readonly settings: RenderSettings) {
    const { view, scheme, shows } = settings;
    const hues = [
      ...(shows.includes('slice') ? huesFor(settings.mode, scheme, view) : []),
      ...(shows.includes('shadow') ? [projectionHue(scheme)] : []),
    ];
    this.solid = view.axes.length > 2;
    this.palette = new Palette(hues, scheme.background, this.solid ? FACES : 1);
    const sides = view.axes.map((axis) => settings.shape[axis]);
    this.layout = layOut({
      ...settings,
      sides,
      panels: shows.length,
      caption: this.caption(settings.label),
    });
  }

  /** Draws on a surface of the settings's size, or a multiple of it. */
  paint(shot: FrameSpec, surface: Surface): void {
    const { settings, layout, palette } = this;
    const zoom = surface.width / settings.width;
    const brush = { palette, zoom, coarse: settings.coarse, byDepth: settings.mode === 'depth' };
    if (this.solid) {
      const { voxels, cubes } = this.setStage(surface, shot.yaw, brush);
      const cells = volume(layout.resolution.slice(0, 3));
      shot.slices.forEach((slice, panel) => {
        cubes[panel].forEach((cube, i) =>
          voxels.drawContents(surface, slice.voxels.subarray(i * cells), cube),
        );
      });
    } else {
      surface.setPalette(palette.colours([1]));
      surface.pixels.fill(INK.background);
      shot.slices.forEach((slice, panel) =>
        drawFlat(surface, slice, layout.panels[panel], brush, settings.view.axes.length === 1),
      );
    }
    if (settings.label)
      drawCaption(
        surface,
        this.caption(shot.label),
        scaleRect(layout.caption, zoom),
        layout.textScale * zoom,
      );
  }

  /** Lights the scene and draws all that is behind the voxels. */
  private setStage(surface: Surface, yaw: number, brush: Brush): Stage {
    const kept = this.stages.get(surface);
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
    const stage = {
      yaw,
      voxels,
      cubes,
      backdrop: angles.turning ? undefined : surface.pixels.slice(),
    };
    this.stages.set(surface, stage);
    return stage;
  }

  /** Such as `w=3`, for one of the cubes when k is 4. */
  tileName(tile: number): string {
    const axis = this.settings.view.axes[3];
    return `${axisName(axis)}=${Math.ceil((tile * this.settings.shape[axis]) / this.layout.resolution[3])}`;
  }

  private drawNumber(frame: IndexedImage, tile: number, strip: Rect): void {
    const text = this.tileName(tile);
    const scale = strip.height / LINE_HEIGHT;
    const x = strip.x + ((strip.width - textWidth(text, scale)) >> 1);
    drawText(frame, text, { x, y: strip.y + 2 * scale, scale, ink: INK.faint });
  }

  private caption(label?: readonly string[]): Caption {
    if (!label) return [];
    // A voxel's third face is its top, which is nearest to the hue itself.
    const swatch = (hue: number): number => this.palette.index(hue, 0) + (this.solid ? 2 : 0);
    const legend = this.palette.hues.flatMap(({ name }, hue) =>
      name ? [{ text: name, swatch: swatch(hue) }] : [],
    );
    return [label.map((text) => ({ text })), this.settings.noLegend ? [] : legend];
  }
}
