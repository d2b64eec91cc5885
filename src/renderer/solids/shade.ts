/**
 * How much of the sun and the sky a point of a solid sees. The sun's share comes from a picture of the
 * solid as the sun sees it. The sky's comes from the shapes next to the point in the viewer's picture,
 * and from how full the space before it is, a little way off and a long way.
 */
import { range } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import {
  each,
  Floats,
  Int,
  Ints,
  kernel,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import type { Framing } from '../framing.js';
import { spiral, SUN_SIZE } from '../lit/lights.js';
import { inBatches, type Spots } from '../shapes/placer.js';
import type { DepthCanvas } from './depth-canvas.js';

/** A spiral's points, as the xs and the ys of four at a time. */
const foursOf = (count: number): Floats[][] =>
  range(count / 4).map((i) =>
    range(2).map((axis) => Floats.of(...range(4).map((j) => spiral(count)[4 * i + j][axis]))),
  );

/** The points that look for what shades the sun, that measure that shade, and that look for shapes that touch. */
const SEARCHED = foursOf(8);
const FILTERED = foursOf(12);
const AROUND = foursOf(12);
/** Occupancy, the share of space that cells fill, is measured on a grid of this many places a side, of which the subject spans these. */
const SIDE = 36;
const SPANNED = 26;
const STRIDES = Floats.of(4, 4 * SIDE, 4 * SIDE * SIDE);

export class Shade {
  /** Where the grid's first place lies, and then its places to a cell. */
  private readonly frame = new Float64Array(4);
  /** The addresses of the occupancy blurred a little and a lot, and of its sum over each column of places. */
  private readonly near: number;
  private readonly far: number;
  private readonly columns: number;
  private readonly grid;
  private readonly compiled;

  /** `contact` is how many cells away a shape still dims the sky by touching. */
  constructor(
    private readonly space: Workspace,
    private readonly sun: DepthCanvas,
    private readonly viewer: DepthCanvas,
    private readonly contact: number,
  ) {
    [this.near, this.far, this.columns] = [3, 3, 2].map((rank) => space.reserve(4 * SIDE ** rank));
    this.grid = space.table({ density: Floats, corner: Floats });
    this.compiled = space.compile({ fill: this.fill, sumColumns: this.sumColumns });
  }

  measure({ count, places, widths }: Spots, { target, reach }: Framing): void {
    const { space, compiled } = this;
    const density = Math.min(1, SPANNED / (2 * reach));
    const corner = target.map((x) => x - (SIDE - 1) / 2 / density);
    this.grid.set({ density, corner });
    this.frame.set([...corner, density]);
    const lists = [places, widths].map((list) => space.copy(list));
    const [near, far] = [this.near / 4, this.far / 4].map((at) =>
      space.floats.subarray(at, at + SIDE ** 3),
    );
    near.fill(0);
    inBatches(count, (from, to) => compiled.fill(...lists, from, to));
    compiled.sumColumns();
    const strides = [1, SIDE, SIDE * SIDE];
    blur(near, strides, [0.5, 0.25, 0]);
    far.set(near);
    blur(far, [...strides, ...strides.map((stride) => 2 * stride)]);
  }

  /** How many cells thick the solid is over a point of the floor. */
  above(x: number, y: number): number {
    const { frame } = this;
    const column = (frame[3] * (x - frame[0]) + 0.5) | 0;
    const row = (frame[3] * (y - frame[1]) + 0.5) | 0;
    return this.space.floats[this.columns / 4 + column + SIDE * row] / frame[3];
  }

  /** The two shares, at a point with a unit normal. The last is the radius of a ball that it is on, whose own shadow is left out. */
  readonly find = kernel(
    [Floats, Floats, Floats],
    (point, normal, ball) => {
      const near = this.occupancyBefore(point, normal, this.near, 1.6);
      const far = this.occupancyBefore(point, normal, this.far, 4.2);
      const open = near.mul(0.9).complement().mul(far.add(0.26).reciprocal(0.26));
      const sky = open.mul(this.untouched(point, normal));
      return this.sunlight(point, normal, ball).swizzle('xYxY', sky).clamp(0, 1);
    },
    Floats,
  );

  /** Shares each spot's volume among the eight places round it. */
  private readonly fill = kernel([Int, Int, Int, Int], (places, widths, from, to) =>
    each(from, to, 1, (i) => {
      const { density } = this.grid.row();
      const side = Floats.loadSplat(widths.add(i.mul(4))).mul(density);
      const { squares, shares, up, isInside } = this.around(Floats.load(places.add(i.mul(12))));
      const volume = side.mul(side, side, shares);
      when(isInside, () =>
        [up.complement(), up].forEach((share, layer) => {
          const [front, back] = squares[layer];
          const sums = loadSquare(squares[layer], this.near).add(volume.mul(share));
          sums.storeLow(8, front, this.near);
          sums.swizzle('zwzw').storeLow(8, back, this.near);
        }),
      );
    }),
  );

  /** No place is more than full. */
  private readonly sumColumns = kernel([], () =>
    each(0, 4 * SIDE ** 2, 16, (column) => {
      const sum = variable(Floats.of(0));
      each(column, 4 * SIDE ** 3, 4 * SIDE ** 2, (at) => {
        const occupancy = Floats.at(at, this.near);
        occupancy.set(occupancy.min(1));
        sum.set(sum.add(occupancy));
      });
      sum.store(column, this.columns);
    }),
  );

  /**
   * The eight places nearest a point, or nearest a `step` of places from it, as the offsets of the two rows of a lower
   * square and an upper. `shares` are those of a square's four places, and `up` is that of the upper square.
   */
  private around(
    point: Floats,
    step = Floats.of(0),
  ): { squares: Int[][]; shares: Floats; up: Floats; isInside: Int } {
    const { density, corner } = this.grid.row();
    const wanted = point.sub(corner).mul(density).add(step);
    const place = wanted.clamp(0, SIDE - 1.001);
    const first = place.floor();
    const at = first.mul(STRIDES).total().round().lane();
    const { x, y, z } = place.sub(first);
    return {
      squares: [0, SIDE].map((layer) => [0, 1].map((row) => at.add(4 * SIDE * (layer + row)))),
      shares: Floats.of(1, 0, 1, 0)
        .sub(x)
        .mul(Floats.of(1, 1, 0, 0).sub(y))
        .abs(),
      up: z,
      isInside: place.eq(wanted).bitmask().and(0b111).eq(0b111),
    };
  }

  /** More light comes from above, so the place that is looked at is higher than straight ahead. */
  private occupancyBefore(point: Floats, normal: Floats, grid: number, ahead: number): Floats {
    const { squares, shares, up } = this.around(point, normal.add(Floats.of(0, 0, 0.2)).mul(ahead));
    const [lower, upper] = squares.map((rows) => loadSquare(rows, grid));
    return lower.mix(upper, up).mul(shares).total();
  }

  /** Each shape nearby that stands above the point's own plane takes some of the sky. */
  private untouched(point: Floats, normal: Floats): Floats {
    const { viewer, contact } = this;
    const place = viewer.place(point);
    const facing = viewer.seen(normal).lanes;
    const radius = place.w.mul(contact);
    const unit = viewer.camera.row().scale.div(place.w).squared().div(contact);
    const taken = AROUND.map(([x, y]) => {
      const pixels = pixelsOf(viewer, place, [x.mul(radius), y.mul(radius)]);
      const rise = Floats.gather(pixels, viewer.depths).sub(place.z).mul(unit).clamp(-2, 2);
      const square = Floats.dot([x, y, rise], [x, y, rise]);
      const above = Floats.dot([x, y, rise], facing).div(square.sqrt());
      return above.sub(0.12).max(0).mul(square.mul(0.25).complement().max(0));
    });
    const dimming = Floats.sum(taken).mul(6 / (4 * AROUND.length));
    return dimming.total().add(1).squared().reciprocal();
  }

  private sunlight(point: Floats, normal: Floats, ball: Floats): Floats {
    const { sun } = this;
    const { scale } = sun.camera.row();
    const lift = scale.reciprocal(0.9);
    const place = sun.place(point.add(normal.mul(lift)));
    const facing = sun.seen(normal);
    // A flat surface's own depth changes from sample to sample, and must not shade it.
    const slopes = facing.div(scale.mul(facing.z.max(0.25)));
    const rises = slopes.neg().andNot(ball.gt(0)).lanes;
    const base = place.z.add(0.04, lift, ball.mul(facing.z.complement()));
    const middle = sun.width / 2;
    const most = Floats.of(0.06 * middle).min(scale.mul(0.9).add(1.5));
    /** Four pixels of a disc, and the surface's own depth at each. */
    const sampled = (disc: Floats[], radius: Floats): [Ints, Floats] => {
      const offsets = disc.map((lanes) => lanes.mul(radius));
      return [pixelsOf(sun, place, offsets), base.add(Floats.dot(offsets, rises).max(0))];
    };
    // What faces well away from the sun is in its own shadow.
    const isFacing = facing.z.gt(-0.25);
    const share = variable(Floats.of(1).and(isFacing));
    const isInSight = place.sub(middle).abs().lt(middle);
    when(isInSight.and(isFacing).bitmask().and(0b11).eq(0b11), () => {
      const gaps = SEARCHED.map((disc) => {
        const [pixels, own] = sampled(disc, most);
        return Floats.gather(pixels, sun.depths).sub(own).max(0);
      });
      const blockers = Floats.sum(gaps.map((gap) => Floats.of(1).and(gap.gt(0)))).total();
      // Most points are wholly in the sun or wholly out of it.
      share.set(blockers.mul(-1 / (4 * SEARCHED.length)).add(1));
      when(share.gt(0).and(share.lt(1)).lane(), () => {
        // A shadow is softer the farther it has fallen.
        const fallen = Floats.sum(gaps).total().div(blockers.add(0.2));
        const radius = fallen.mul(SUN_SIZE).add(0.1).mul(scale).add(1).min(most);
        const shaded = FILTERED.flatMap((disc) => {
          const [pixels, own] = sampled(disc, radius);
          return own.lanes.map((depth, i) => depth.lt(Floats.load(pixels.lane(i), sun.depths)));
        });
        // Each test that holds is -1.
        const count = Ints.of(0)
          .add(...shaded)
          .toFloats()
          .total();
        share.set(count.mul(1 / (4 * shaded.length)).add(1));
      });
    });
    return share;
  }
}

function loadSquare(rows: readonly Int[], grid: number): Floats {
  const [front, back] = rows.map((row) => Floats.loadLow(8, row, grid));
  return front.swizzle('xyXY', back);
}

/** The offsets in a canvas's buffers of the four pixels that lie so far across and down from a place. */
function pixelsOf({ width, height }: DepthCanvas, place: Floats, offsets: Floats[]): Ints {
  const corner = place.sub(0.5);
  const [column, row] = [width - 1, height - 1].map((last, i) =>
    corner.spread(i).add(offsets[i]).clamp(0, last).round(),
  );
  return row.mul(width).add(column).shl(4);
}
