/** Draws slices in 256 colours: voxels as sprites, and flat grids as squares. */
import { volume } from '../../engine/shape.js';
import { drawLine, type Rect, scaleRect, type Xy } from '../raster/draw.js';
import type { Picture } from '../raster/image.js';
import { INK } from '../raster/inks.js';
import { Surface } from '../raster/surface.js';
import { annotate, numberCubes } from '../annotate.js';
import { fitBasis, lighting, project, scaledBasis } from '../camera.js';
import { type Frame, type Renderer, stanceOf } from '../frame.js';
import { isSolid, type Look } from '../look.js';
import { cageOf, frameCube, isUnframed } from '../framing.js';
import { cubesIn, type Panel } from '../layout.js';
import { FACES, FlatPalette } from './palette.js';
import { drawSquares } from './squares.js';
import { Stamper } from './stamper.js';
import { type Brush, VoxelPainter } from './voxels.js';

/** A cube to be drawn: its painter, the screen position of its corner, and its area. */
interface Cube {
  readonly painter: VoxelPainter;
  readonly origin: Xy;
  readonly clip?: Rect;
}

/** What is kept for as long as the camera stands still. */
interface Stage {
  readonly id: string;
  /** By panel. */
  readonly cubes: readonly (readonly Cube[])[];
  readonly backdrop?: Uint8Array;
}

export class FlatRenderer implements Renderer {
  private readonly surface: Surface;
  private readonly brush: Brush;
  private readonly solid: boolean;
  private stamper?: Stamper;
  private stage?: Stage;

  constructor(private readonly look: Look) {
    const { width, height, smoothing, coarse } = look;
    const shrink = coarse ?? 1;
    this.solid = isSolid(look);
    this.surface = new Surface(width / shrink, height / shrink, smoothing * shrink);
    this.surface.transparent = look.transparent;
    const palette = new FlatPalette(look, this.solid ? FACES : 1);
    this.brush = { palette, smoothing, coarse, byDepth: look.mode === 'depth' };
  }

  render(frame: Frame): Picture {
    const { surface, brush } = this;
    const { cubes } = this.setStage(frame);
    frame.layout.panels.forEach((panel, i) => {
      const slice = frame.slices[i];
      if (slice.kind !== 'voxels') return;
      if (panel.axes.length < 3) return drawSquares(surface, frame, panel, slice, brush);
      const cells = volume(slice.shape.slice(0, 3));
      const stamper = (this.stamper ??= new Stamper(surface, brush.palette, brush.byDepth));
      cubes[i].forEach(({ painter, origin, clip }, tile) => {
        surface.clip = clip;
        painter.drawContents(surface, stamper, slice.voxels.subarray(tile * cells), origin);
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
    );
    return surface;
  }

  /** Sets the palette for the light, and draws all that is behind the voxels. */
  private setStage(frame: Frame): Stage {
    const { surface, brush, look } = this;
    const { camera, layout } = frame;
    const id = stanceOf(frame);
    if (this.stage?.backdrop && this.stage.id === id) {
      surface.pixels.set(this.stage.backdrop);
      return this.stage;
    }
    surface.setPalette(brush.palette.colours(this.solid ? lighting(camera) : [1]));
    surface.pixels.fill(INK.background);
    const cubes = layout.panels.map((panel) => {
      if (panel.axes.length < 3) return [];
      const placed = this.placeCubes(frame, panel);
      for (const { painter, origin, clip } of placed) {
        surface.clip = clip;
        painter.drawBackdrop(surface, origin);
      }
      surface.clip = undefined;
      if (!look.coarse) numberCubes(surface, brush.smoothing, frame, panel);
      return placed;
    });
    const moves = camera.turning || camera.focus !== undefined || !this.solid;
    return (this.stage = { id, cubes, backdrop: moves ? undefined : surface.pixels.slice() });
  }

  private placeCubes(frame: Frame, panel: Panel): Cube[] {
    const { smoothing } = this.brush;
    const sides = panel.resolution.slice(0, 3);
    const areas = cubesIn(panel).map(({ cube }) => cube);
    const [first] = areas;
    const framing = isUnframed(frame) ? undefined : frameCube(frame, panel, first);
    const basis = framing
      ? scaledBasis(frame.camera, framing.scale * smoothing)
      : fitBasis(sides, first, frame.camera, smoothing);
    const painter = new VoxelPainter(sides, basis, this.brush, cageOf(frame, panel));
    const [x, y] = project(basis, [0, 0], framing?.target ?? sides.map((side) => side / 2));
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
          panel.axes.length > 3 || this.look.shows.length > 1 || this.look.label
            ? area
            : { x: 0, y: 0, width: this.look.width, height: this.look.height },
          smoothing,
        ),
    }));
  }
}
