/** Draws slices in 256 colours: voxels as sprites, and flat grids as squares. */
import { volume } from '../../engine/shape.js';
import { drawLine, scaleRect, type Rect, type Xy } from '../../raster/draw.js';
import type { Picture } from '../../raster/image.js';
import { INK } from '../../raster/inks.js';
import { Surface } from '../../raster/surface.js';
import { annotate, numberCubes } from '../annotate.js';
import { fitCamera, lighting, project, scaledCamera, type Angles } from '../camera.js';
import { cageOf, frameCube, isUnframed } from '../framing.js';
import { cubesIn, layoutFor, type Layout, type Panel } from '../layout.js';
import type { FrameSpec, RenderSettings, Renderer } from '../renderer.js';
import { FACES, Palette } from './palette.js';
import { drawSquares } from './squares.js';
import { VoxelPainter, type Brush } from './voxels.js';

/** A cube to be drawn: its painter, the screen position of its corner, and its area. */
interface Cube {
  readonly painter: VoxelPainter;
  readonly origin: Xy;
  readonly clip?: Rect;
}

/** What is kept for as long as the camera stands still. */
interface Stage {
  readonly key: string;
  /** By panel. */
  readonly cubes: readonly (readonly Cube[])[];
  readonly backdrop?: Uint8Array;
}

export class FlatRenderer implements Renderer {
  private readonly surface: Surface;
  private readonly layout: Layout;
  private readonly brush: Brush;
  private readonly solid: boolean;
  private stage?: Stage;

  constructor(private readonly settings: RenderSettings) {
    const { width, height, smoothing, coarse } = settings;
    const shrink = coarse ?? 1;
    this.layout = layoutFor(settings);
    this.solid = this.layout.panels.some(({ axes }) => axes.length > 2);
    this.surface = new Surface(width / shrink, height / shrink, smoothing * shrink);
    this.surface.transparent = settings.transparent;
    const palette = new Palette(settings, this.solid ? FACES : 1);
    this.brush = { palette, smoothing, coarse, byDepth: settings.mode === 'depth' };
  }

  render(frame: FrameSpec): Picture {
    const { layout, surface, brush } = this;
    const { cubes } = this.setStage(frame);
    layout.panels.forEach((panel, i) => {
      const slice = frame.slices[i];
      if (panel.axes.length < 3) return drawSquares(surface, frame, panel, slice, brush);
      const cells = volume(slice.shape.slice(0, 3));
      cubes[i].forEach(({ painter, origin, clip }, tile) => {
        surface.clip = clip;
        painter.drawContents(surface, slice.voxels.subarray(tile * cells), origin);
      });
    });
    surface.clip = undefined;
    const { smoothing, palette } = brush;
    annotate(
      {
        image: surface,
        smoothing,
        swatchOf: (hue) => palette.swatch(hue),
        line: (from, to) => drawLine(surface, from, to, smoothing, INK.faint),
      },
      frame,
      layout,
    );
    return surface;
  }

  /** Sets the palette for the light, and draws all that is behind the voxels. */
  private setStage(frame: FrameSpec): Stage {
    const { surface, brush, settings } = this;
    const key = JSON.stringify([frame.yaw, frame.focus]);
    if (this.stage?.backdrop && this.stage.key === key) {
      surface.pixels.set(this.stage.backdrop);
      return this.stage;
    }
    const angles = { ...settings.angles, yaw: frame.yaw };
    surface.setPalette(brush.palette.colours(this.solid ? lighting(angles) : [1]));
    surface.pixels.fill(INK.background);
    const cubes = this.layout.panels.map((panel) => {
      if (panel.axes.length < 3) return [];
      const placed = this.placeCubes(frame, panel, angles);
      for (const { painter, origin, clip } of placed) {
        surface.clip = clip;
        painter.drawBackdrop(surface, origin);
      }
      surface.clip = undefined;
      if (!settings.coarse) numberCubes(surface, brush.smoothing, frame, panel);
      return placed;
    });
    const moves = angles.turning || frame.focus !== undefined || !this.solid;
    return (this.stage = { key, cubes, backdrop: moves ? undefined : surface.pixels.slice() });
  }

  private placeCubes(frame: FrameSpec, panel: Panel, angles: Angles): Cube[] {
    const { smoothing } = this.brush;
    const sides = panel.resolution.slice(0, 3);
    const areas = cubesIn(panel).map(({ cube }) => cube);
    const [first] = areas;
    const framing =
      isUnframed(frame) && !this.settings.draft ? undefined : frameCube(frame, panel, first);
    const camera = framing
      ? scaledCamera(angles, framing.scale * smoothing)
      : fitCamera(sides, first, angles, smoothing);
    const painter = new VoxelPainter(sides, camera, this.brush, cageOf(frame, panel));
    const [x, y] = project(camera, [0, 0], framing?.target ?? sides.map((side) => side / 2));
    const centre = framing?.centre ?? [first.x + first.width / 2, first.y + first.height / 2];
    return areas.map((area) => ({
      painter,
      origin: [
        Math.round((centre[0] + area.x - first.x) * smoothing - x),
        Math.round((centre[1] + area.y - first.y) * smoothing - y),
      ],
      clip:
        framing &&
        scaleRect(
          panel.axes.length > 3 || this.layout.panels.length > 1 || this.settings.label
            ? area
            : { x: 0, y: 0, width: this.settings.width, height: this.settings.height },
          smoothing,
        ),
    }));
  }
}
