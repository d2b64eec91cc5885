import { bitAt, type Grid, type Plane } from '../engine/grid.js';
import type { World } from '../engine/rule.js';
import type { Point } from '../engine/shape.js';

/** Counts one cell's live neighbours along some of the axes. Colour needs nothing else of the grid. */
export class Probe {
  /** For each axis, the live neighbours in the two hyperplanes next to the cell. */
  private readonly faces: Int32Array;
  /** For each axis, the bits to the next cell down and up, or 0 beyond a dead edge. */
  private readonly down: number[];
  private readonly up: number[];
  private plane: Plane;

  constructor(
    private readonly world: World,
    private readonly grid: Grid,
    private readonly axes: readonly number[],
  ) {
    this.faces = new Int32Array(axes.length);
    this.down = axes.map(() => 0);
    this.up = axes.map(() => 0);
    this.plane = grid.alive;
  }

  neighbours(plane: Plane, point: Point, bit: number): number {
    const { axes, faces, down, up } = this;
    const { shape, edges, rule } = this.world;
    this.plane = plane;
    for (let i = 0; i < axes.length; i++) {
      const stride = this.grid.strides[axes[i]];
      const last = shape[axes[i]] - 1;
      const around = edges === 'wrap' ? last * stride : 0;
      down[i] = point[axes[i]] > 0 ? 0 - stride : around;
      up[i] = point[axes[i]] < last ? stride : 0 - around;
      faces[i] = 0;
    }
    if (rule.neighbourhood === 'moore') return this.box(axes.length - 1, bit) - bitAt(plane, bit);
    let total = 0;
    for (let i = 0; i < axes.length; i++) total += this.sides(i, bit);
    return total;
  }

  /** The axis whose two adjacent hyperplanes hold most live neighbours, the first on a tie. */
  dominantAxis(point: Point, bit: number): number {
    this.neighbours(this.grid.alive, point, bit);
    let best = 0;
    for (let i = 1; i < this.faces.length; i++) if (this.faces[i] > this.faces[best]) best = i;
    return this.axes[best];
  }

  /** The live cells in the box that is three wide along axes 0 to `i`. */
  private box(i: number, bit: number): number {
    if (i === 0) return this.line(bit);
    const down = this.down[i];
    const up = this.up[i];
    // The last level is spelled out, which lets the compiler inline two thirds of the calls.
    const sides =
      i === 1
        ? (down && this.line(bit + down)) + (up && this.line(bit + up))
        : (down && this.box(i - 1, bit + down)) + (up && this.box(i - 1, bit + up));
    this.faces[i] += sides;
    return sides + (i === 1 ? this.line(bit) : this.box(i - 1, bit));
  }

  private line(bit: number): number {
    const shift = (bit & 31) - 1;
    if (this.up[0] - this.down[0] !== 2 || this.up[0] !== 1 || shift < 0 || shift > 29) {
      return this.sides(0, bit) + bitAt(this.plane, bit);
    }
    // All three cells are in one word.
    const three = this.plane[(bit / 32) | 0] >> shift;
    const sides = (three & 1) + ((three >> 2) & 1);
    this.faces[0] += sides;
    return sides + ((three >> 1) & 1);
  }

  private sides(i: number, bit: number): number {
    const down = this.down[i] && bitAt(this.plane, bit + this.down[i]);
    const up = this.up[i] && bitAt(this.plane, bit + this.up[i]);
    this.faces[i] += down + up;
    return down + up;
  }
}
