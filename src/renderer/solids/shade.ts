/**
 * How much of the sun and the sky a point of a solid sees. The sun's share comes from a picture of the
 * solid as the sun sees it. The sky's comes from the shapes next to the point in the viewer's picture,
 * and from how full the space before it is, a little way off and a long way.
 */
import { range } from '../../engine/shape.js';
import { presence } from '../../slicer/pose.js';
import { type Local, V128 } from '../../engine/wasm/assembler.js';
import { blur } from '../../engine/wasm/blur.js';
import { integer, invoke, type Kernel, onlyIf, set, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  gather,
  int,
  ints,
  load,
  pick,
  spread,
} from '../../engine/wasm/operators.js';
import type { Table, Workspace } from '../../engine/wasm/workspace.js';
import type { Framing } from '../framing.js';
import type { Spots } from '../shapes/spots.js';
import { type DepthCanvas, total } from './depth-canvas.js';

const { add, sub, mul, div, min, max, abs, sqrt, floor, less, clamp, mix, toInts, fromInts } =
  floats;

/** Points that fill a disc evenly, the same in every frame, as the xs and the ys of four at a time. */
function spiral(count: number): [Expression, Expression][] {
  const along = (wave: (angle: number) => number, first: number): Expression =>
    floats.of(
      ...range(4).map((i) => Math.sqrt((first + i + 0.5) / count) * wave(2.39996 * (first + i))),
    );
  return range(count / 4).map((i) => [along(Math.cos, 4 * i), along(Math.sin, 4 * i)]);
}

/** How many points look for what shades the sun, measure that shade, and look for shapes that touch. */
const SEARCHED = 8;
const FILTERED = 12;
const AROUND = 12;
/** The tangent of the sun's apparent radius. */
const SUN_SIZE = 0.085;
/** Fullness is measured on a grid of this many places a side, of which the subject spans these. */
export const SIDE = 36;
const SPANNED = 26;

export class Shade {
  /** Places of the grid to a cell, and where its first lies. */
  density = 1;
  corner = [0, 0, 0];
  /** How full each place is, blurred a little. */
  readonly fullness = new Float32Array(SIDE ** 3);
  /** The addresses of a copy of that, and of one that is blurred a lot. */
  private readonly near: number;
  private readonly far: number;
  private readonly settings: Table<'density' | 'corner'>;

  /** `contact` is how many cells away a shape still dims the sky by touching. */
  constructor(
    private readonly space: Workspace,
    private readonly sun: DepthCanvas,
    private readonly viewer: DepthCanvas,
    private readonly contact: number,
  ) {
    this.near = space.reserve(this.fullness.byteLength);
    this.far = space.reserve(this.fullness.byteLength);
    this.settings = space.table(['density', 'corner']);
  }

  measure(spots: Spots, { target, reach }: Framing): void {
    const { fullness, space } = this;
    const density = (this.density = Math.min(1, SPANNED / (2 * reach)));
    const corner = (this.corner = target.map((x) => x - (SIDE - 1) / 2 / density));
    this.settings.set({ density, corner });
    this.fill(spots);
    const strides = [1, SIDE, SIDE * SIDE];
    blur(fullness, strides, [0.5, 0.25, 0]);
    for (const grid of [this.near, this.far]) space.floats.set(fullness, grid / 4);
    const far = space.floats.subarray(this.far / 4, this.far / 4 + fullness.length);
    blur(far, [...strides, ...strides.map((stride) => 2 * stride)]);
  }

  /** The two shares, at a point with a unit normal. `ball` is the radius of a ball that it is on, whose own shadow is left out. */
  find(point: Expression, normal: Expression, ball: Expression): Expression {
    return invoke(this.kernel, point, normal, ball);
  }

  readonly kernel: Kernel = {
    params: [V128, V128, V128],
    result: V128,
    write: (point, normal, ball) => {
      const near = this.fullnessBefore(point, normal, this.near, 1.6);
      const far = this.fullnessBefore(point, normal, this.far, 4.2);
      const open = mul(
        this.untouched(point, normal),
        sub(1, mul(near, 0.9)),
        div(0.26, add(far, 0.26)),
      );
      return clamp(pick(this.sunlight(point, normal, ball), open, [0, 4, 0, 4]), 0, 1);
    },
  };

  private fill({ count, places, sizes, gaps }: Spots): void {
    const { fullness, density } = this;
    const [left, front, bottom] = this.corner;
    fullness.fill(0);
    for (let spot = 0; spot < count; spot++) {
      if (gaps[spot] >= 1 || gaps[spot] <= -1) continue;
      const side = density * sizes[spot] * presence(Math.abs(gaps[spot]));
      const x = density * (places[3 * spot] - left);
      const y = density * (places[3 * spot + 1] - front);
      const z = density * (places[3 * spot + 2] - bottom);
      if (!(x >= 0 && y >= 0 && z >= 0 && x < SIDE - 1 && y < SIDE - 1 && z < SIDE - 1)) continue;
      const u = x - (x | 0);
      const v = y - (y | 0);
      const upper = side * side * side * (z - (z | 0));
      let at = (x | 0) + SIDE * ((y | 0) + SIDE * (z | 0));
      for (let layer = 0; layer < 2; layer++, at += SIDE * SIDE) {
        const weight = layer ? upper : side * side * side - upper;
        fullness[at] += weight * (1 - u) * (1 - v);
        fullness[at + 1] += weight * u * (1 - v);
        fullness[at + SIDE] += weight * (1 - u) * v;
        fullness[at + SIDE + 1] += weight * u * v;
      }
    }
    for (let i = 0; i < fullness.length; i++) if (fullness[i] > 1) fullness[i] = 1;
  }

  /** More light comes from above, so the place that is looked at is higher than straight ahead. */
  private fullnessBefore(point: Local, normal: Local, grid: number, ahead: number): Local {
    const { density, corner } = this.settings.get();
    const wanted = add(
      mul(sub(point, corner), density),
      mul(add(normal, floats.of(0, 0, 0.2)), ahead),
    );
    const place = vector(clamp(wanted, 0, SIDE - 1.001));
    const first = vector(floor(place));
    const at = integer(
      ints.lane(toInts(total(mul(first, floats.of(4, 4 * SIDE, 4 * SIDE * SIDE))))),
    );
    set(place, sub(place, first));
    const square = (layer: number): Expression =>
      pick(load(at, grid + layer), load(at, grid + layer + 4 * SIDE), [0, 1, 4, 5]);
    const values = vector(mix(vector(square(0)), square(4 * SIDE * SIDE), spread(place, 2)));
    const [u, v] = [floats.of(1, 0, 1, 0), floats.of(1, 1, 0, 0)].map((ends, axis) =>
      abs(sub(ends, spread(place, axis))),
    );
    return total(mul(values, u, v));
  }

  /** Each shape nearby that stands above the point's own plane takes some of the sky. */
  private untouched(point: Local, normal: Local): Expression {
    const { viewer, contact } = this;
    const place = viewer.place(point);
    const facing = vector(viewer.seen(normal));
    const radius = vector(mul(spread(place, 3), contact));
    const shrunk = vector(div(viewer.settings.get().scale, spread(place, 3)));
    const unit = vector(mul(shrunk, shrunk, 1 / contact));
    const taken = vector(floats.of(0));
    for (const [x, y] of spiral(AROUND)) {
      const depths = gather(pixelsOf(viewer, place, mul(radius, x), mul(radius, y)), viewer.depths);
      const rise = vector(clamp(mul(sub(depths, spread(place, 2)), unit), -2, 2));
      const square = vector(add(mul(x, x), mul(y, y), mul(rise, rise)));
      const above = div(
        add(mul(x, spread(facing, 0)), mul(y, spread(facing, 1)), mul(rise, spread(facing, 2))),
        sqrt(square),
      );
      set(taken, add(taken, mul(max(0, sub(above, 0.12)), max(0, sub(1, mul(square, 0.25))))));
    }
    const dimming = vector(add(1, mul(total(taken), 4.5 / AROUND)));
    return div(1, mul(dimming, dimming));
  }

  private sunlight(point: Local, normal: Local, ball: Local): Local {
    const { sun } = this;
    const { scale } = sun.settings.get();
    const lift = vector(div(0.9, scale));
    const place = sun.place(vector(add(point, mul(normal, lift))));
    const facing = vector(sun.seen(normal));
    // A flat surface's own depth changes from sample to sample, and must not shade it.
    const slope = div(-1, mul(scale, max(0.25, spread(facing, 2))));
    const rises = vector(ints.without(mul(facing, slope), less(0, ball)));
    const base = vector(add(spread(place, 2), 0.04, lift, mul(ball, sub(1, spread(facing, 2)))));
    const most = vector(min(0.03 * sun.width, add(1.5, mul(scale, 0.9))));
    const eachFour = (
      count: number,
      radius: Local,
      visit: (pixels: Local, own: Local) => void,
    ): void => {
      for (const disc of spiral(count)) {
        const [x, y] = disc.map((lanes) => vector(mul(radius, lanes)));
        const rise = max(0, add(mul(x, spread(rises, 0)), mul(y, spread(rises, 1))));
        visit(pixelsOf(sun, place, x, y), vector(add(base, rise)));
      }
    };
    const [gaps, blockers, shaded] = range(3).map(() => vector(floats.of(0)));
    eachFour(SEARCHED, most, (pixels, own) => {
      const gap = vector(max(0, sub(gather(pixels, sun.depths), own)));
      set(gaps, add(gaps, gap));
      set(blockers, ints.sub(blockers, less(0, gap)));
    });
    // A shadow is softer the farther it has fallen.
    const fallen = div(total(gaps), add(total(fromInts(blockers)), 0.2));
    const radius = vector(min(most, add(1, mul(scale, add(0.1, mul(fallen, SUN_SIZE))))));
    const share = vector(floats.of(1));
    const isInSight = less(abs(sub(place, sun.width / 2)), sun.width / 2);
    onlyIf(int.eq(int.and(ints.bitmask(isInSight), 3), 3), () => {
      eachFour(FILTERED, radius, (pixels, own) => {
        for (const i of range(4))
          set(
            shaded,
            ints.sub(shaded, less(spread(own, i), load(ints.lane(pixels, i), sun.depths))),
          );
      });
      set(share, sub(1, mul(total(fromInts(shaded)), 1 / (4 * FILTERED))));
    });
    return share;
  }
}

/** The offsets in a canvas's buffers of the four pixels that lie so far from a place. */
function pixelsOf(
  { width, height }: DepthCanvas,
  place: Local,
  x: Expression,
  y: Expression,
): Local {
  const column = toInts(clamp(add(spread(place, 0), x, -0.5), 0, width - 1));
  const row = toInts(clamp(add(spread(place, 1), y, -0.5), 0, height - 1));
  return vector(ints.shiftLeft(ints.add(ints.mul(row, width), column), 4));
}
