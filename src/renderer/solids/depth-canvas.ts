/**
 * A canvas for shapes that are off the grid, and so may cut through one another. A pixel's four samples are the
 * lanes of a vector, and each keeps the depth and the id of the nearest shape. Depths grow towards the viewer.
 */
import { dot, range } from '../../engine/shape.js';
import {
  each,
  Floats,
  Int,
  Ints,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import type { Eye } from '../lit/eye.js';
import { FAR_BYTE } from '../lit/floor.js';
import { cornersWithin, type Rect } from '../raster/draw.js';

export const TILE_SIDE = 4;
/** Where the samples lie in a pixel: a square grid, turned so that no two share a row or a column. */
export const SAMPLE_XS = [0.375, 0.875, 0.125, 0.625];
export const SAMPLE_YS = [0.125, 0.375, 0.625, 0.875];
const SAMPLES = [SAMPLE_XS, SAMPLE_YS].map((all) => Floats.of(...all));

/** A value that changes evenly over the canvas, from what it is at the first pixel of a shape's box. */
interface Ramp {
  readonly first: Floats;
  readonly across?: Floats;
  readonly down?: Floats;
}

/** The samples of one pixel at which a shape is the nearest so far, and its depths there. */
interface Fragment {
  /** The pixel's offset in `depths` and `marks`. */
  readonly at: Int;
  readonly won: Ints;
  readonly depth: Floats;
}

const CAMERA = {
  // A step along each axis, and the origin, in the eye's terms: to the right, down, and towards it.
  byX: Floats,
  byY: Floats,
  byZ: Floats,
  origin: Floats,
  // The eye's own three axes, in the world's terms.
  right: Floats,
  down: Floats,
  towards: Floats,
  centre: Floats,
  scale: Floats,
  perspective: Floats,
  // The radius of the ball that holds the subject.
  reach: Floats,
  // The corners of the clip, and of the part of it in which the next shape may show, each as x, y, x and y.
  low: Floats,
  high: Floats,
  shownLow: Floats,
  shownHigh: Floats,
};

export class DepthCanvas {
  /**
   * Two addresses, with sixteen bytes to a pixel. A sample that no shape covers has the depth `FAR`.
   * The marks are ids, until a transparent layer takes their place.
   */
  readonly depths: number;
  readonly marks: number;
  /** The address of the farthest depth in each tile, row by row, which a `Culler` keeps. */
  readonly tiles: number;
  readonly camera;
  /** The address of the box round all that has been drawn: its left and top, and minus its right and bottom. */
  private readonly drawnAt: number;

  /** A canvas with no `hasMarks` keeps only depths, as the sun's does. */
  constructor(
    private readonly space: Workspace,
    readonly width: number,
    readonly height: number,
    private readonly hasMarks: boolean,
  ) {
    // The last row of tiles may reach a few rows past the end.
    this.depths = space.reserve(16 * width * (height + 8));
    this.marks = space.reserve(hasMarks ? 16 * width * height : 0);
    this.tiles = space.reserve(4 * this.tileCount);
    this.camera = space.table(CAMERA);
    this.drawnAt = space.copy(Float32Array.of(0, 0, -width, -height));
  }

  private get tileCount(): number {
    return Math.ceil(this.width / TILE_SIDE) * Math.ceil(this.height / TILE_SIDE);
  }

  /** The pixels that may have been drawn on. */
  get drawn(): Rect {
    const [x, y, right, bottom] = this.space.floats.subarray(this.drawnAt / 4);
    return { x, y, width: Math.max(0, -right - x), height: Math.max(0, -bottom - y) };
  }

  /** Forgets every shape. Those that follow are seen by this eye, and drawn only within the clip. */
  start({ framing, right, down, towards }: Eye, clip: Rect): void {
    const { target, centre, scale, perspective, reach } = framing;
    const ways = [right, down, towards];
    const [byX, byY, byZ] = range(3).map((axis) => ways.map((way) => way[axis]));
    const origin = ways.map((way) => -dot(way, target));
    this.camera.set({ byX, byY, byZ, origin, right, down, towards });
    this.camera.set({ centre, scale, perspective, reach, ...cornersWithin(clip, this) });
    this.fill(this.depths, FAR_BYTE, this.drawn);
    this.space.bytes.fill(FAR_BYTE, this.tiles, this.tiles + 4 * this.tileCount);
    this.space.floats.set([this.width, this.height, 0, 0], this.drawnAt / 4);
  }

  fill(buffer: number, byte: number, { x, y, width, height }: Rect): void {
    for (let row = y; row < y + height; row++) {
      const first = buffer + 16 * (row * this.width + x);
      this.space.bytes.fill(byte, first, first + 16 * width);
    }
  }

  /** A direction of the world, in the eye's terms. */
  seen(way: Floats): Floats {
    const { byX, byY, byZ } = this.camera.row();
    return Floats.dot([byX, byY, byZ], way.lanes);
  }

  /**
   * A point's x, y and depth on the canvas, and the pixels to a cell there. None is a number if it is behind
   * the eye. The depth is its nearness times its growth by perspective, which changes evenly across a flat shape.
   */
  place(point: Floats): Floats {
    const { origin, centre, scale, perspective } = this.camera.row();
    const seen = this.seen(point).add(origin);
    const room = perspective.mul(seen.z).complement();
    const scaled = seen.swizzle('xyzW', Floats.of(1)).mul(scale.swizzle('xyZw', Floats.of(1)));
    return centre.add(scaled.div(room)).or(room.lt(0.05));
  }

  /** The left, top, right and bottom of the pixels in the clip that may have a sample between two corners. */
  pixelsBetween(low: Floats, high: Floats): Floats {
    const camera = this.camera.row();
    const box = low.swizzle('xyXY', high).add(Floats.of(0.125, 0.125, 0.875, 0.875));
    return box.floor().clamp(camera.low, camera.high);
  }

  /** The next shape is drawn only within this box. */
  narrowTo(box: Floats): void {
    const { low, high, shownLow, shownHigh } = this.camera.row();
    shownLow.set(box.swizzle('xyxy').max(low));
    shownHigh.set(box.swizzle('zwzw').min(high));
  }

  private shownBetween(low: Floats, high: Floats): Floats {
    const { shownLow, shownHigh } = this.camera.row();
    return this.pixelsBetween(low, high).clamp(shownLow, shownHigh);
  }

  /** Gives a fragment to the shape with this id. */
  keep({ at, won, depth }: Fragment, id: Ints): void {
    won.select(depth, Floats.load(at, this.depths)).store(at, this.depths);
    if (this.hasMarks) won.select(id, Ints.load(at, this.marks)).store(at, this.marks);
  }

  /** Gives a way to cover a share of a pixel at the depth of a point, from front to back. The whole clip counts as drawn on. */
  coverer(point: Floats): (at: Int, cover: Floats) => void {
    const { low, high } = this.camera.row();
    low.swizzle('xyXY', high.neg()).store(this.drawnAt);
    const depth = this.place(point).z;
    return (at, cover) => {
      const held = Floats.at(at, this.depths);
      held.set(cover.gt(Floats.of(...SAMPLE_YS)).select(held.max(depth), held));
    };
  }

  /** `middle` has the ball's radius on the canvas in its last lane. Its front is nearer than that by `bulge`. */
  ball(middle: Floats, bulge: Floats, id: Ints): void {
    const [, , level, radius] = middle.lanes;
    const pixels = this.shownBetween(middle.sub(radius), middle.add(radius));
    const unit = radius.reciprocal();
    const corner = pixels.sub(middle).lanes;
    const [xs, ys] = SAMPLES.map((samples, i) => corner[i].add(samples).mul(unit));
    const ramps = [
      { first: xs, across: unit },
      { first: ys, down: unit },
    ];
    this.walk(pixels, ramps, (at, [x, y]) => {
      const inside = y.squared().complement().sub(x.squared());
      const depth = level.add(bulge.mul(inside.abs().sqrt()));
      this.keep(this.fragmentAt(at, inside, depth), id);
    });
  }

  /**
   * Visits the pixels of a flat and convex shape with three or four corners. With `values` at its corners it is
   * see-through, and is drawn from either side. Otherwise they must go round clockwise on the canvas.
   */
  polygon(
    points: readonly Floats[],
    visit: (fragment: Fragment, value: Floats) => void,
    values?: readonly Floats[],
  ): void {
    const [a, b, c, d = a] = points;
    const area = areaOf(points);
    when((values ? area.abs() : area).gt(1e-5).lane(), () => {
      const pixels = this.shownBetween(a.min(b, c, d), a.max(b, c, d));
      const [xs, ys, depths] = Floats.transpose([a, b, c, d]).map((lanes, i) =>
        i < 2 ? lanes.sub(pixels.spread(i)) : lanes,
      );
      const facing = (x: Floats): Floats => (values ? x.xor(area.and(Floats.of(-0))) : x);
      const across = facing(ys.sub(ys.swizzle('yzwx')));
      const down = facing(xs.swizzle('yzwx').sub(xs));
      // Two shapes that share an edge overlap by a hair, so that rounding leaves no crack.
      const starts = across.abs().add(down.abs()).mul(2e-4).sub(across.mul(xs), down.mul(ys));
      const edges = points.map((_, i) =>
        rampFrom(SAMPLES, starts.spread(i), across.spread(i), down.spread(i)),
      );
      const [dx, dy] = [xs, ys].map((lanes) => lanes.sub(lanes.x).div(area));
      /** The ramp of a value that is known at the first three corners, for these places in a pixel. */
      const through = ([a, b, c]: readonly Floats[], places: readonly Floats[]): Ramp => {
        const [toB, toC] = [b, c].map((value) => value.sub(a));
        const across = toB.mul(dy.z).sub(toC.mul(dy.y));
        const down = toC.mul(dx.y).sub(toB.mul(dx.z));
        return rampFrom(places, a.sub(across.mul(xs.x), down.mul(ys.x)), across, down);
      };
      const value = values ? [through(values, [Floats.of(0.5), Floats.of(0.5)])] : [];
      this.walk(pixels, [through(depths.lanes, SAMPLES), ...edges, ...value], (at, ramps) => {
        const [depth, first, ...others] = ramps.slice(0, 1 + edges.length);
        visit(this.fragmentAt(at, first.min(...others), depth), ramps[ramps.length - 1]);
      });
    });
  }

  /** A shape covers the samples at which `inside` is above 0. */
  private fragmentAt(at: Int, inside: Floats, depth: Floats): Fragment {
    return { at, depth, won: inside.gt(0).and(depth.gt(Floats.load(at, this.depths))) };
  }

  /** Visits some pixels, with the value of each ramp there. */
  private walk(pixels: Floats, ramps: Ramp[], visit: (at: Int, values: Floats[]) => void): void {
    const ends = pixels.round();
    const [left, top, right, bottom] = range(4).map((lane) => ends.lane(lane));
    const drawn = Floats.at(this.drawnAt);
    when(left.lt(right).and(top.lt(bottom)), () => {
      drawn.set(drawn.min(pixels.mul(Floats.of(1, 1, -1, -1))));
      const firsts = ramps.map(({ first }) => variable(first));
      const [start, end] = [top, bottom].map((row) => row.mul(this.width).add(left).mul(16));
      const length = right.sub(left).mul(16);
      each(start, end, 16 * this.width, (row) => {
        const values = firsts.map((first) => variable(first));
        each(row, row.add(length), 16, (at) => {
          visit(at, values);
          ramps.forEach(({ across }, i) => across && values[i].set(values[i].add(across)));
        });
        ramps.forEach(({ down }, i) => down && firsts[i].set(firsts[i].add(down)));
      });
    });
  }
}

/** Twice the area of the triangle of three points, in every lane. It is above 0 if they go clockwise on the canvas. */
export function areaOf([a, b, c]: readonly Floats[]): Floats {
  const cross = b.sub(a).mul(c.sub(a).swizzle('yxyx'));
  return cross.x.sub(cross.y);
}

/** For each of four sides, from a corner to the next, twice the area of the triangle that it makes with a point. */
export function crossesOf(corners: readonly Floats[], point: Floats): Floats {
  const [xs, ys] = Floats.transpose(corners.map((corner) => corner.sub(point)));
  return xs.mul(ys.swizzle('yzwx')).sub(ys.mul(xs.swizzle('yzwx')));
}

/** A ramp that has a value at a pixel's corner, moved to some places within the pixel. */
function rampFrom(places: readonly Floats[], corner: Floats, across: Floats, down: Floats): Ramp {
  return { first: corner.add(Floats.dot([across, down], places)), across, down };
}
