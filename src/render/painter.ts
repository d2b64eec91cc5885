/** Slices to frames. */
import { axisName, volume, type Shape } from '../engine/shape.js';
import type { Slice } from '../slice/slice.js';
import type { ColourMode } from '../slice/slicer.js';
import type { View } from '../slice/view.js';
import { fitCamera, lighting, type Angles } from './camera.js';
import { drawCaption, type Caption } from './caption.js';
import type { Scheme } from './colour.js';
import { drawFlat } from './flat.js';
import { LINE_HEIGHT, drawText, textWidth } from './font.js';
import { blankFrame, scaleRect, type Frame, type Rect } from './frame.js';
import { layOut, tilesIn, type Layout } from './layout.js';
import { FACES, INK, Palette, huesFor, shadowHue } from './palette.js';
import { VoxelPainter, type Brush } from './voxels.js';

/** All that stays the same from frame to frame. It can be posted to a worker. */
export interface Design {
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
}

/** What one frame shows. */
export interface Shot {
  /** One for each of the design's `shows`. */
  readonly slices: readonly Slice[];
  readonly yaw: number;
  readonly label: readonly string[];
}

export class Painter {
  readonly layout: Layout;
  private readonly palette: Palette;
  private readonly solid: boolean;
  /** Sprites are kept for as long as the camera stands still. */
  private cached?: { key: string; voxels: VoxelPainter };

  constructor(readonly design: Design) {
    const { view, scheme, shows } = design;
    const hues = [...(shows.includes('slice') ? huesFor(design.mode, scheme, view) : []), ...(shows.includes('shadow') ? [shadowHue(scheme)] : [])];
    this.solid = view.axes.length > 2;
    this.palette = new Palette(hues, scheme.background, this.solid ? FACES : 1);
    const sides = view.axes.map((axis) => design.shape[axis]);
    this.layout = layOut({ ...design, sides, panels: shows.length, caption: this.caption(design.label) });
  }

  /** With `zoom`, the same picture that many times as large, to be averaged down. */
  paint(shot: Shot, zoom = 1): Frame {
    const { design, layout, palette } = this;
    const angles = { ...design.angles, yaw: shot.yaw };
    const frame = blankFrame(design.width * zoom, design.height * zoom, palette.colours(this.solid ? lighting(angles) : [1]));
    const brush = { palette, zoom, byDepth: design.mode === 'depth' };
    shot.slices.forEach((slice, i) => {
      if (this.solid) this.drawSolid(frame, slice, layout.panels[i], angles, brush);
      else drawFlat(frame, slice, layout.panels[i], brush);
    });
    if (design.label) drawCaption(frame, this.caption(shot.label), scaleRect(layout.caption, zoom), layout.textScale * zoom);
    return frame;
  }

  private drawSolid(frame: Frame, { shape, looks }: Slice, panel: Rect, angles: Angles, brush: Brush): void {
    const { zoom } = brush;
    const sides = shape.slice(0, 3);
    const tiles = shape.length > 3 ? tilesIn(panel, shape[3]) : [{ cube: panel, label: undefined }];
    const key = `${angles.yaw} ${zoom}`;
    if (this.cached?.key !== key) {
      this.cached = { key, voxels: new VoxelPainter(sides, fitCamera(sides, tiles[0].cube, angles, zoom), brush) };
    }
    const { voxels } = this.cached;
    tiles.forEach(({ cube, label }, i) => {
      voxels.draw(frame, looks.subarray(i * volume(sides)), scaleRect(cube, zoom));
      if (label?.height) this.drawNumber(frame, i, scaleRect(label, zoom));
    });
  }

  private drawNumber(frame: Frame, tile: number, strip: Rect): void {
    const axis = this.design.view.axes[3];
    const layer = Math.ceil((tile * this.design.shape[axis]) / this.layout.resolution[3]);
    const text = `${axisName(axis)}=${layer}`;
    const scale = strip.height / LINE_HEIGHT;
    const x = strip.x + ((strip.width - textWidth(text, scale)) >> 1);
    drawText(frame, text, { x, y: strip.y + 2 * scale, scale, ink: INK.faint });
  }

  private caption(label?: readonly string[]): Caption {
    if (!label) return [];
    // A voxel's third face is its top, which is nearest to the hue itself.
    const swatch = (hue: number): number => this.palette.index(hue, 0) + (this.solid ? 2 : 0);
    const legend = this.palette.hues.flatMap(({ name }, hue) => (name ? [{ text: name, swatch: swatch(hue) }] : []));
    return [label.map((text) => ({ text })), legend];
  }
}
