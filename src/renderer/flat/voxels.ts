/** Draws a volume: its far walls and wires, its voxels from back to front, then its near wires. */
import { type Box, range, type Shape } from '../../engine/shape.js';
import {
  drawBlockLine,
  drawLine,
  fillPolygon,
  type IndexedImage,
  type Xy,
} from '../raster/draw.js';
import { INK } from '../raster/inks.js';
import { FULL } from '../../slicer/slice.js';
import { type Basis, project } from '../camera.js';
import type { FlatPalette } from './palette.js';
import { makeSprite, type Sprite, type Stamper } from './stamper.js';

export interface Brush {
  readonly palette: FlatPalette;
  /** Whether hue follows the distance from the viewer. */
  readonly byDepth: boolean;
  /** Pixels drawn, each way, for a pixel delivered. */
  readonly smoothing: number;
  /** For a terminal: the side of the blocks that will each become one pixel. */
  readonly coarse?: number;
}

export class VoxelPainter {
  private readonly sprites: (Sprite | undefined)[] = Array.from({ length: FULL + 1 });
  /** For each axis, the coordinate of the cage's far wall, and of its near one. */
  private readonly far: number[];
  private readonly near: number[];
  private readonly cellPixels: number;

  constructor(
    private readonly shape: Shape,
    private readonly basis: Basis,
    private readonly brush: Brush,
    private readonly cage?: Box,
  ) {
    const { low = [], high = [] } = cage ?? {};
    this.far = basis.nearness.map((rate, axis) => (rate < 0 ? high : low)[axis]);
    this.near = basis.nearness.map((rate, axis) => (rate < 0 ? low : high)[axis]);
    this.cellPixels = Math.hypot(basis.steps[0][0], basis.steps[1][0]) / brush.smoothing;
  }

  /** All that is behind every voxel. `origin` is where the volume's corner falls. */
  drawBackdrop(frame: IndexedImage, origin: Xy): void {
    if (!this.cage) return;
    this.drawWalls(frame, origin, this.cage);
    this.drawWires(frame, origin, false);
  }

  drawContents(frame: IndexedImage, stamper: Stamper, voxels: Int32Array, origin: Xy): void {
    const { shape, basis, sprites, cellPixels } = this;
    const edge = cellPixels < 10 ? 0 : Math.max(0.9, cellPixels / 24) * this.brush.smoothing;
    const spriteOf = (size: number): Sprite =>
      (sprites[size] ??= makeSprite(basis, size / FULL, edge));
    stamper.draw(voxels, shape, basis, origin, spriteOf);
    if (this.cage) this.drawWires(frame, origin, true);
  }

  private drawWalls(frame: IndexedImage, origin: Xy, { low, high }: Box): void {
    const { far, near, basis } = this;
    const at = (point: readonly number[]): Xy => project(basis, origin, point);
    for (const axis of range(3)) {
      const a = (axis + 1) % 3;
      const b = (axis + 2) % 3;
      const corners = [far, far.with(a, near[a]), near.with(axis, far[axis]), far.with(b, near[b])];
      fillPolygon(frame, corners.map(at), axis === 2 ? INK.floor : INK.wall);
    }
    const spacing = 2 ** Math.max(0, Math.ceil(Math.log2(36 / this.cellPixels)));
    for (const axis of range(2)) {
      for (let i = low[axis] + spacing; i < high[axis]; i += spacing) {
        const start = far.with(axis, i);
        const end = start.with(1 - axis, near[1 - axis]);
        drawLine(frame, at(start), at(end), this.brush.smoothing, INK.rule);
      }
    }
  }

  /** The three edges that meet at the nearest corner are before every voxel, and the rest behind. */
  private drawWires(frame: IndexedImage, origin: Xy, inFront: boolean): void {
    const { far, near, basis } = this;
    const { smoothing, coarse } = this.brush;
    for (const axis of range(3)) {
      const a = (axis + 1) % 3;
      const b = (axis + 2) % 3;
      const starts = inFront
        ? [near.with(axis, far[axis])]
        : [far, far.with(a, near[a]), far.with(b, near[b])];
      for (const start of starts) {
        const [from, to] = [start, start.with(axis, near[axis])].map((point) =>
          project(basis, origin, point),
        );
        // On a terminal only bright, sharp wires make so small a picture read as a cube.
        if (coarse) drawBlockLine(frame, from, to, coarse, start === far ? INK.farWire : INK.text);
        else drawLine(frame, from, to, smoothing, start === far ? INK.farWire : INK.nearWire);
      }
    }
  }
}
