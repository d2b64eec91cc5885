/**
 * The field whose zero is the skin. The cells are blurred twice, a little and a lot. The skin lies
 * where the first blur passes a level that rises with the second: about a half beside a large body,
 * and low enough in empty space that a lone cell shows.
 */
import { type Box, type Point, range, type Shape, stridesOf, volume } from '../../engine/shape.js';
import { blur, type Taps } from '../../engine/wasm/blur.js';
import {
  each,
  Floats,
  Int,
  Ints,
  kernel,
  type Kernel,
  type Workspace,
} from '../../engine/wasm/dialect.js';

/**
 * A splat is what one cell adds to the field, and is nine numbers: its place, its weights in the
 * narrow blur and the wide one, a weight for its traits, and those three traits.
 */
export const SPLAT = 9;
/** The offsets of those in bytes. */
const PART = { place: 0, narrow: 12, wide: 16, traits: 20 };

export interface SkinStyle {
  /** How many cubes are marched along each cell. */
  readonly fine: number;
  /** The level in empty space. With no weights in the wide blur, it is the level everywhere. */
  readonly least: number;
  /** Whether every splat is in the middle of a cell. */
  readonly isOnGrid: boolean;
  /** Whether many layers fall on one place, and count as one there. */
  readonly isFlattened: boolean;
  /** Above 1 the skin lies closer to the cells, and below 1 farther out. */
  readonly tightness: number;
  /** Whether the traits change so quickly across the skin that they need more blur, or the grid would show in them. */
  readonly isSteep?: boolean;
}

/** Grids in a workspace, with a point in the middle of each cell, x fastest. */
export interface SkinField {
  /** The cell of the first point. */
  readonly origin: Point;
  readonly shape: Shape;
  /** The address of a float for each point, which is above zero inside the skin. */
  readonly values: number;
  /** The address of a vector for each: a weight, and three traits that are multiplied by it. */
  readonly traits: number;
}

/** A splat changes the field up to this many cells away, and the skin two cells farther. */
export const SPREAD = 4;
/** The level that the skin nears inside a large body, and how quickly it rises to that. */
const TOP_LEVEL = 0.56;
const RISE = 1.15;
/** A level at which a lone cell of weight 1 shows: its peak after the blur and the spline is 0.07. */
export const LONE_LEVEL = 0.04;
/** A splat that is off the grid has been spread already, and so is blurred a little less. */
const NARROW: Record<'onGrid' | 'offGrid', Taps> = {
  onGrid: [0.5, 0.25, 0],
  offGrid: [0.56, 0.22, 0],
};
const WIDE: Taps = [0.26, 0.22, 0.15];

export class FieldMaker {
  /** `origin` is the place of the first point, and the three grids are addresses. */
  private readonly settings;
  private readonly compiled;

  constructor(private readonly space: Workspace) {
    const grids = { narrow: Int, wide: Int, traits: Int };
    const levels = { least: Floats, tightness: Floats };
    this.settings = space.table({ origin: Floats, strides: Ints, ...grids, ...levels });
    const { flatten, level } = this;
    this.compiled = space.compile({
      onGrid: this.splat(1),
      offGrid: this.splat(3),
      flatten,
      level,
    });
  }

  /** `splats` is their address, and `members` are the places among them of those that lie in the `bounds`. */
  make(splats: number, members: Int32Array, bounds: Box, style: SkinStyle): SkinField {
    const { space, compiled } = this;
    const origin = bounds.low.map((x) => x - SPREAD);
    const shape = bounds.high.map((x, axis) => x + SPREAD + 2 - origin[axis]);
    const size = volume(shape);
    const strides = stridesOf(shape);
    const [narrow, wide, traits] = [4, 4, 16].map((bytes) => space.zeros(bytes * size));
    const list = space.copy(members);
    this.settings.set({ origin: origin.map((x) => x + 0.5), strides, narrow, wide, traits });
    this.settings.set({ least: style.least, tightness: style.tightness });
    const kind = style.isOnGrid ? 'onGrid' : 'offGrid';
    compiled[kind](splats, list, list + members.byteLength);
    const grid = (address: number, each = 1): Float32Array =>
      space.floats.subarray(address / 4, address / 4 + each * size);
    for (const address of [narrow, wide]) {
      if (style.isFlattened) compiled.flatten(address, address + 4 * size);
      blur(grid(address), strides, NARROW[kind]);
    }
    blur(grid(wide), strides, WIDE);
    const vectorStrides = strides.map((stride) => 4 * stride);
    blur(grid(traits, 4), vectorStrides, NARROW[kind]);
    if (style.isSteep) blur(grid(traits, 4), vectorStrides, NARROW[kind]);
    compiled.level(4 * size);
    return { origin, shape, values: narrow, traits };
  }

  /** Shares each splat among `side` points each way. Three, weighed by a quadratic spline, leave no moiré. */
  private splat(side: 1 | 3): Kernel<[Int, Int, Int]> {
    return kernel([Int, Int, Int], (splats, first, end) => {
      const { origin, strides, narrow, wide, traits } = this.settings.row();
      const [row, layer] = [1, 2].map((axis) => strides.lane(axis));
      each(first, end, 4, (member) => {
        const splat = splats.add(Int.load(member).mul(4));
        const place = Floats.load(splat, PART.place).sub(origin);
        const nearest = place.add(0.5).floor();
        const corner = pointIndex(nearest.sub(side >> 1), strides);
        const given = Floats.load(splat, PART.traits);
        const own = given.swizzle('Xyzw', Floats.of(1)).mul(given.x);
        const off = place.sub(nearest);
        const [before, after] = [off.neg(), off].map((t) => t.add(0.5).squared().mul(0.5));
        const shares =
          side > 1 ? [before, Floats.of(0.75).sub(off.squared()), after] : [Floats.of(1)];
        const [left, middle = Floats.of(0), right = middle] = shares.map(({ x }) => x);
        const along = Floats.join(left, middle, right, Floats.of(0));
        for (const [j, k] of range(side * side).map((i) => [i % side, Math.floor(i / side)])) {
          const at = corner.add(row.mul(j), layer.mul(k));
          const weights = along.mul(shares[j].y, shares[k].z);
          [narrow, wide].forEach((grid, i) => {
            const added = weights.mul(Floats.loadSplat(splat, i ? PART.wide : PART.narrow));
            const address = grid.add(at.mul(4));
            // A wider store would stall the next splat's load of its neighbour.
            if (side > 1) added.addTo(address);
            else added.add(Floats.loadSplat(address)).storeLow(4, address);
          });
          for (const i of range(side))
            own.mul(weights.spread(i)).addTo(traits.add(at.mul(16)), 16 * i);
        }
      });
    });
  }

  private readonly flatten = kernel([Int, Int], (first, end) =>
    each(first, end, 16, (at) => Floats.load(at).min(1).store(at)),
  );

  /** Takes the level from the narrow blur. */
  private readonly level = kernel([Int], (bytes) => {
    const { narrow, wide, least, tightness } = this.settings.row();
    each(0, bytes, 16, (at) => {
      const wanted = Floats.load(wide.add(at)).mul(RISE).add(least);
      const level = wanted.mul(tightness).div(wanted.div(TOP_LEVEL).squared().add(1).sqrt());
      level.neg().addTo(narrow.add(at));
    });
  });
}

/** In a kernel, the index of the point whose whole coordinates are in the first three lanes. */
export function pointIndex(point: Floats, strides: Ints): Int {
  const steps = point.round().mul(strides);
  return steps.lane(0).add(steps.lane(1), steps.lane(2));
}
