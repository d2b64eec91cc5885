import { Floats, Workspace } from '../../engine/wasm/dialect.js';
import { cornersWithin, type Rect } from './draw.js';
import { Quads } from './quads.js';

/**
 * The light that a lit picture's cells give, before it is laid over the backdrop. Each pixel has 32 samples,
 * a bit each in its mask, and four floats: its red, green and blue light, and the share of it that is covered.
 * The light is multiplied by that share. The floats have no meaning while the mask is 0.
 */
export class CoverageCanvas {
  readonly space = new Workspace();
  readonly addresses: Record<'masks' | 'light', number>;
  /** The corners of the area that is drawn on, each as x, y, x and y. */
  readonly clip = this.space.table({ low: Floats, high: Floats });
  private rasteriser?: Quads;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    const [masks, light] = [4, 16].map((bytes) => this.space.reserve(bytes * width * height));
    this.addresses = { masks, light };
  }

  get quads(): Quads {
    return (this.rasteriser ??= new Quads(this));
  }

  /** Like `light`, it is good until the memory grows. */
  get masks(): Int32Array {
    return new Int32Array(this.space.bytes.buffer, this.addresses.masks, this.width * this.height);
  }

  get light(): Float32Array {
    const { buffer } = this.space.bytes;
    return new Float32Array(buffer, this.addresses.light, 4 * this.width * this.height);
  }

  clear(): void {
    this.masks.fill(0);
  }

  clipTo(area: Rect): void {
    this.clip.set(cornersWithin(area, this));
  }
}
