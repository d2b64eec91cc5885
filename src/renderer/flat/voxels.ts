/** Draws a volume: its far walls and wires, its voxels from back to front, then its near wires. */
import { type Box, clamp, range, type Shape, sum } from '../../engine/shape.js';
import {
  drawBlockLine,
  drawLine,
  fillPolygon,
  type IndexedImage,
  type Xy,
} from '../raster/draw.js';
import { INK } from '../raster/inks.js';
import type { Sprite, Surface } from '../raster/surface.js';
import { FULL, hueOf, RAMP_END } from '../../slicer/slice.js';
import { type Basis, project } from '../camera.js';
import { cornersOf } from '../framing.js';
import { DEPTH_BANDS } from '../hues.js';
import type { Palette } from './palette.js';
import { makeSprite } from './sprite.js';

export interface Brush {
  readonly palette: Palette;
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
  /** For each axis, 1 or -1 for the way towards the viewer, and the depth that a step takes off. */
  private readonly ways: Int32Array;
  private readonly fogRates: Float64Array;
  /** Where the row that is being drawn starts on the screen, and its depth there. */
  private readonly row = new Float64Array(3);
  /** Whether no voxel of the volume that is being drawn needs to be clipped. */
  private isInside = false;

  constructor(
    private readonly shape: Shape,
    private readonly basis: Basis,
    private readonly brush: Brush,
    private readonly cage?: Box,
  ) {
    const { low = [], high = [] } = cage ?? {};
    this.far = basis.nearness.map((rate, axis) => (rate < 0 ? high : low)[axis]);
    this.near = basis.nearness.map((rate, axis) => (rate < 0 ? low : high)[axis]);
    this.ways = Int32Array.from(basis.nearness, (rate) => (rate < 0 ? -1 : 1));
    // Fog depends on the place in the volume alone, so it is the same in every frame.
    const span = sum(shape.map((side, axis) => side * Math.abs(basis.nearness[axis])));
    this.fogRates = Float64Array.from(basis.nearness, (rate) => Math.abs(rate) / span);
    this.cellPixels = Math.hypot(basis.steps[0][0], basis.steps[1][0]) / brush.smoothing;
  }

  /** All that is behind every voxel. `origin` is where the volume's corner falls. */
  drawBackdrop(frame: IndexedImage, origin: Xy): void {
    if (!this.cage) return;
    this.drawWalls(frame, origin, this.cage);
    this.drawWires(frame, origin, false);
  }

  drawContents(surface: Surface, voxels: Int32Array, origin: Xy): void {
    this.drawVoxels(surface, voxels, origin);
    if (this.cage) this.drawWires(surface, origin, true);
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

  /** Walking every axis from its far end to its near one puts each voxel after all that it hides. */
  private drawVoxels(surface: Surface, voxels: Int32Array, origin: Xy): void {
    const { shape, basis, ways, fogRates } = this;
    const [nx, ny, nz] = shape;
    const [, across, up] = basis.steps;
    const { row } = this;
    const whole = this.sprites[FULL] ?? this.sprite(FULL);
    this.isInside = cornersOf({ low: [0, 0, 0], high: shape.map((side) => side - 1) }).every(
      (cell) => {
        const [x, y] = project(basis, origin, cell);
        return [Math.floor, Math.ceil].every((round) => surface.holds(whole, round(x), round(y)));
      },
    );
    for (let k = 0; k < nz; k++) {
      for (let j = 0; j < ny; j++) {
        const y = ways[1] > 0 ? j : ny - 1 - j;
        const z = ways[2] > 0 ? k : nz - 1 - k;
        row[0] = origin[0] + y * across[0] + z * up[0];
        row[1] = origin[1] + y * across[1] + z * up[1];
        row[2] = 1 - 0.5 * fogRates[0] - (j + 0.5) * fogRates[1] - (k + 0.5) * fogRates[2];
        this.drawRow(surface, voxels, (z * ny + y) * nx, j < ny - 1 && k < nz - 1);
      }
    }
    surface.flush();
  }

  private drawRow(surface: Surface, voxels: Int32Array, start: number, inside: boolean): void {
    const { shape, ways, row, sprites, isInside } = this;
    const { palette, byDepth } = this.brush;
    const nx = shape[0];
    const way = ways[0];
    const stepX = this.basis.steps[0][0];
    const stepY = this.basis.steps[0][1];
    const left = row[0];
    const top = row[1];
    const deepest = row[2];
    const fogRate = this.fogRates[0];
    const beside = ways[1] * nx;
    const above = ways[2] * nx * shape[1];
    const buriedBefore = inside ? nx - 1 : 0;
    for (let i = 0, x = way > 0 ? 0 : nx - 1; i < nx; i++, x = (x + way) | 0) {
      const at = (start + x) | 0;
      const cell = voxels[at];
      if (cell === 0) continue;
      if (
        i < buriedBefore &&
        (voxels[(at + way) | 0] & FULL) === FULL &&
        (voxels[at + beside] & voxels[at + above] & FULL) === FULL
      )
        continue;
      const depth = deepest - i * fogRate;
      const hue = byDepth && hueOf(cell) <= RAMP_END ? depthBand(1.6 * depth - 0.25) : hueOf(cell);
      const sprite = sprites[cell & FULL] ?? this.sprite(cell & FULL);
      const ink = palette.fogged(hue, cell, depth);
      const across = pixelAt(left + x * stepX);
      const down = pixelAt(top + x * stepY);
      if (isInside) surface.stampInside(sprite, across, down, ink);
      else surface.stamp(sprite, across, down, ink);
    }
  }

  private sprite(size: number): Sprite {
    const edge =
      this.cellPixels < 10 ? 0 : Math.max(0.9, this.cellPixels / 24) * this.brush.smoothing;
    return (this.sprites[size] = makeSprite(this.basis, size / FULL, edge));
  }
}

const pixelAt = (x: number): number => Math.floor(x + 0.5) | 0;

export function depthBand(depth: number): number {
  return clamp(Math.floor(depth * DEPTH_BANDS), 0, DEPTH_BANDS - 1);
}
