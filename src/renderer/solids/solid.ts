import { each, Floats, Int, Ints, when, type Workspace } from '../../engine/wasm/dialect.js';
import type { Shapes } from '../shapes/shapes.js';
import type { DepthCanvas } from './depth-canvas.js';
import type { Shade } from './shade.js';

/** What a solid is like at one point. */
export interface SurfacePoint {
  /** It need not be of length 1. */
  readonly normal: Floats;
  /** Red, green and blue, and the light that it gives as a share of those. */
  readonly paint: Floats;
  /** The shares of the sun and of the sky that it sees. */
  readonly seen: Floats;
}

/** The least and the greatest x, y and depth of a shape on a canvas, and a test of whether it can show at all. */
export type Outline = Readonly<{ low: Floats; high: Floats; isShown: Ints }>;

/** Shapes for a `Culler`. The methods write the statements of kernels, which run in this order. */
export interface Drawable {
  readonly isOpaque: boolean;
  /** For shapes that share points. */
  place?(canvas: DepthCanvas, point: Int): void;
  outlineOf(canvas: DepthCanvas, index: Int): Outline;
  draw(canvas: DepthCanvas, index: Int): void;
}

/** Beads, boxes or a skin. */
export interface Solid extends Drawable {
  /** Whether shapes that touch have no line between them, so that a pixel on two is lit once. */
  readonly isSeamless: boolean;
  /** What the sun sees in its place, if that is simpler. It has a shape for each shared point. */
  readonly caster?: Drawable;
  /** Copies a frame's shapes into the workspace, and says how many points they share and how many shapes there are. */
  load(shapes: Shapes): [points: number, shapes: number];
  /** In a kernel, describes one of the shapes that were last drawn, at the place on the canvas in the first two lanes of `xy`. */
  describe(canvas: DepthCanvas, id: Int, xy: Floats, shade: Shade): SurfacePoint;
}

const MAX_STEPS = 48;
const POOL_BYTES = 2 ** 22;

/**
 * The sun and the sky that shapes see. They are found at a square lattice of points on each shape,
 * only where it shows, and blended between. A point is two floats, which are below zero until then.
 */
export class Lattices {
  /** `starts` is a list of the address of each shape's lattice, or 0. The lattices lie in the `pool` after it, up to `next`. */
  private readonly addresses;

  constructor(private readonly space: Workspace) {
    this.addresses = space.table({ starts: Int, pool: Int, next: Int });
  }

  load(count: number): void {
    const starts = this.space.zeros(4 * count);
    const pool = this.space.reserve(POOL_BYTES);
    this.addresses.set({ starts, pool, next: pool });
  }

  /**
   * `uv` is a place on a shape, from 0 to 1 in its first two lanes, and `size` is about how many steps it needs each way. `find`
   * gives the shares at another such place.
   */
  blend(id: Int, size: Floats, uv: Floats, find: (uv: Floats, steps: Floats) => Floats): Floats {
    const steps = size.add(0.9).floor().clamp(1, MAX_STEPS);
    const side = steps.round().lane().add(1);
    const row = side.mul(8);
    const start = Int.at(this.addresses.row().starts.add(id.mul(4)));
    when(start.not(), () => this.add(start, row.mul(side)));
    const place = uv.clamp(0, 0.999).mul(steps);
    const corner = place.floor();
    const cell = corner.round();
    const first = start.add(cell.lane(0).mul(8), cell.lane(1).mul(row));
    const [upper, lower] = [first, first.add(row)].map((address) => Floats.at(address));
    when(upper.min(lower).lt(0).any(), () =>
      each(0, 4, 1, (i) => {
        const [right, down] = [0, 1].map((bit) => i.field([bit, 1]));
        const point = first.add(right.mul(8), down.mul(row));
        const offset = Floats.splat(right).swizzle('xYxY', Floats.splat(down));
        when(Int.load(point).lt(0), () =>
          find(corner.add(offset).div(steps), steps).storeLow(8, point),
        );
      }),
    );
    const [across, down] = place.sub(corner).lanes;
    const ends = upper.mix(lower, down);
    return ends.mix(ends.swizzle('zwzw'), across);
  }

  /** When the pool is full, every lattice is forgotten, and those that are still wanted are found again. */
  private add(start: Int, bytes: Int): void {
    const { starts, pool, next } = this.addresses.row();
    when(next.sub(pool).add(bytes).gt(POOL_BYTES), () => {
      each(starts, pool, 16, (at) => Ints.of(0).store(at));
      next.set(pool);
    });
    each(next, next.add(bytes), 16, (at) => Floats.of(-1).store(at));
    start.set(next);
    next.advance(bytes);
  }
}
