/**
 * A canvas on which quadrilaterals are drawn from front to back. Each pixel has 32 samples, a bit
 * each, and a shape colours those that it covers and that are still free. So edges are smooth, there
 * is no depth buffer, and what is hidden is never shaded.
 */
import type { Exports, Local } from '../../engine/wasm/assembler.js';
import { vector } from '../../engine/wasm/kernel.js';
import { load, pick } from '../../engine/wasm/operators.js';
import { Workspace } from '../../engine/wasm/workspace.js';
import { CoverageKernels, LATTICE_BYTES } from './coverage-kernels.js';
import type { Rect } from './draw.js';

/** Colours a quadrilateral. */
export interface Shader {
  /**
   * Fills `lattice` with the red, green and blue light at each of (steps + 1)^2 points, four numbers
   * apart, in rows from corner 0 towards corner 1; and `bevels` with the share by which the light
   * grows at each edge.
   */
  shade(lattice: Float32Array, bevels: Float32Array): void;
  readonly steps: number;
  /** Over how many pixels a bevel dies away. */
  readonly bevelWidth: number;
}

export class CoverageCanvas {
  /** The canvas's memory, and the statements with which other kernels in it can draw. */
  readonly space = new Workspace();
  readonly kernels: CoverageKernels;
  /** The x and y of each corner of the shape to be drawn, in order round it. */
  readonly corners = new Float32Array(8);
  private readonly cornersAt = this.space.reserve(32);
  private compiled?: Exports;
  /** These views are empty at first, and again whenever the memory has grown. */
  private lattice = new Float32Array();
  private bevels = new Float32Array();

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.kernels = new CoverageKernels(this.space, width, height);
  }

  /** The samples of each pixel that are taken. Like `light`, it is good until the memory grows. */
  get masks(): Int32Array {
    return new Int32Array(this.space.bytes.buffer, this.kernels.masks, this.width * this.height);
  }

  /** Four floats for each pixel, which have no meaning while none of its samples is taken. */
  get light(): Float32Array {
    const { buffer } = this.space.bytes;
    return new Float32Array(buffer, this.kernels.light, 4 * this.width * this.height);
  }

  clear(): void {
    this.masks.fill(0);
  }

  clipTo({ x, y, width, height }: Rect): void {
    const low = [Math.max(0, x), Math.max(0, y)];
    const high = [Math.min(this.width, x + width), Math.min(this.height, y + height)];
    this.kernels.area.set({ low: [...low, ...low], high: [...high, ...high] });
  }

  /** Sets what the lattices of the next shapes have in common. */
  shadeWith(steps: number, bevelWidth: number): void {
    this.space.floats[this.kernels.steps / 4] = steps;
    this.space.floats[this.kernels.bevelWidth / 4] = bevelWidth;
  }

  /** Draws the convex shape in `corners`, behind all that is drawn. */
  fill(shader: Shader): void {
    const { kernels, cornersAt, space } = this;
    if (this.lattice.length === 0) {
      this.lattice = new Float32Array(space.bytes.buffer, kernels.lattice, LATTICE_BYTES / 4);
      this.bevels = new Float32Array(space.bytes.buffer, kernels.bevels, 4);
    }
    this.shadeWith(shader.steps, shader.bevelWidth);
    shader.shade(this.lattice, this.bevels);
    space.floats.set(this.corners, cornersAt / 4);
    (this.compiled ??= this.compile()).fill();
  }

  private compile(): Exports {
    const write = (): void => {
      const coordinates = (axis: number): Local =>
        vector(
          pick(
            load(this.cornersAt),
            load(this.cornersAt, 16),
            [0, 2, 4, 6].map((i) => i + axis),
          ),
        );
      this.kernels.fill(coordinates(0), coordinates(1), () => {});
    };
    return this.space.compile({ fill: { params: [], write } });
  }
}
