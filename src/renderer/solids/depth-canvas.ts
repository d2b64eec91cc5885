/**
 * A canvas for shapes that are off the grid, and so come in no order. A pixel's four samples are the
 * lanes of a vector, and each keeps the depth and the id of the nearest shape. Depths grow towards the viewer.
 */
import { dot, range } from '../../engine/shape.js';
import type { Rect } from '../raster/draw.js';
import type { Local } from '../../engine/wasm/assembler.js';
import { bump, each, emit, integer, onlyIf, set, vector } from '../../engine/wasm/kernel.js';
import {
  blend,
  type Expression,
  floats,
  int,
  ints,
  load,
  pick,
  reorder,
  spread,
  store,
} from '../../engine/wasm/operators.js';
import type { Table, Workspace } from '../../engine/wasm/workspace.js';
import type { Eye } from '../lit/eye.js';

/** The depth of a sample that no shape covers. Its id has no meaning. */
export const FAR = -1e30;
/** Where the samples lie in a pixel: a square grid, turned so that no two share a row or a column. */
export const SAMPLE_XS = [0.375, 0.875, 0.125, 0.625];
export const SAMPLE_YS = [0.125, 0.375, 0.625, 0.875];

const { add, sub, mul, div, min, max, abs, sqrt, floor, less, clamp, toInts } = floats;

/** A value that changes evenly over the canvas, from what it is at the first pixel of a shape's box. */
export interface Ramp {
  readonly first: Expression;
  readonly across: Expression;
  readonly down: Expression;
}

/** The samples of one pixel at which a shape is the nearest so far, and its depths there. */
export interface Fragment {
  /** The pixel's offset in `depths` and `marks`. */
  readonly at: Local;
  readonly won: Local;
  readonly depth: Local;
  /** The value of the ramp that came with the shape. */
  readonly value: Local;
}

/** Gives the ramp of a value that is known at a polygon's first three corners. */
type RampThrough = (values: readonly Expression[]) => Ramp;

const SETTINGS = [
  // A step along each axis, and the origin, in the eye's terms: to the right, down, and towards it.
  'byX',
  'byY',
  'byZ',
  'origin',
  // The eye's own three axes, in the world's terms.
  'right',
  'down',
  'towards',
  'centre',
  'scale',
  'perspective',
  // These have x, y, x and y in their lanes.
  'low',
  'high',
] as const;

export class DepthCanvas {
  /** Two addresses, with sixteen bytes to a pixel. The marks are ids, until a veil takes their place. */
  readonly depths: number;
  readonly marks: number;
  readonly settings: Table<(typeof SETTINGS)[number]>;
  /** The address of the box round all that has been drawn: its left and top, and minus its right and bottom. */
  private readonly drawnAt: number;

  constructor(
    private readonly space: Workspace,
    readonly width: number,
    readonly height: number,
  ) {
    this.depths = space.reserve(16 * width * height);
    this.marks = space.reserve(16 * width * height);
    this.settings = space.table(SETTINGS);
    this.drawnAt = space.copy(Float32Array.of(0, 0, -width, -height));
  }

  /** The pixels that may have been drawn on. */
  get drawn(): Rect {
    const [x, y, right, bottom] = this.space.floats.subarray(
      this.drawnAt / 4,
      this.drawnAt / 4 + 4,
    );
    return { x, y, width: Math.max(0, -right - x), height: Math.max(0, -bottom - y) };
  }

  /** Forgets every shape. Those that follow are seen by this eye, and drawn only within the clip. */
  start(eye: Eye, clip: Rect): void {
    const { target, centre, scale, perspective } = eye.framing;
    const { right, down, towards } = eye;
    const ways = [right, down, towards];
    const [byX, byY, byZ] = range(3).map((axis) => ways.map((way) => way[axis]));
    const low = [Math.max(0, clip.x), Math.max(0, clip.y)];
    const high = [
      Math.min(this.width, clip.x + clip.width),
      Math.min(this.height, clip.y + clip.height),
    ];
    this.settings.set({
      byX,
      byY,
      byZ,
      origin: ways.map((way) => -dot(way, target)),
      right,
      down,
      towards,
    });
    this.settings.set({
      centre,
      scale,
      perspective,
      low: [...low, ...low],
      high: [...high, ...high],
    });
    this.fill(this.depths, FAR, this.drawn);
    this.space.floats.set([this.width, this.height, 0, 0], this.drawnAt / 4);
  }

  fill(buffer: number, value: number, { x, y, width, height }: Rect): void {
    for (let row = y; row < y + height; row++) {
      const first = buffer / 4 + 4 * (row * this.width + x);
      this.space.floats.fill(value, first, first + 4 * width);
    }
  }

  /** A direction of the world, in the eye's terms. */
  seen(way: Local): Expression {
    const { byX, byY, byZ } = this.settings.get();
    return add(...[byX, byY, byZ].map((step, axis) => mul(spread(way, axis), step)));
  }

  /**
   * A point's x, y and depth on the canvas, and the pixels to a cell there. None is a number if it is behind
   * the eye. The depth is its nearness times its growth by perspective, which changes evenly across a flat shape.
   */
  place(point: Local): Local {
    const { origin, centre, scale, perspective } = this.settings.get();
    const seen = vector(add(this.seen(point), origin));
    const room = vector(sub(1, mul(perspective, spread(seen, 2))));
    const scaled = mul(
      pick(seen, floats.of(1), [0, 1, 2, 4]),
      pick(scale, floats.of(1), [0, 0, 4, 0]),
    );
    return vector(ints.or(add(centre, div(scaled, room)), less(room, 0.05)));
  }

  /** Gives a fragment to the shape with this id. */
  keep({ at, won, depth }: Fragment, id: Local): void {
    emit(store(at, this.depths, blend(won, depth, load(at, this.depths))));
    emit(store(at, this.marks, blend(won, id, load(at, this.marks))));
  }

  /** `middle` has the ball's radius on the canvas in its last lane. Its front is nearer than that by `bulge`. */
  ball(middle: Local, bulge: Local, id: Local): void {
    const radius = vector(spread(middle, 3));
    const box = add(reorder(middle, 0, 1, 0, 1), mul(radius, floats.of(-1, -1, 1, 1)));
    this.within(box, (corner, walk) => {
      const unit = vector(div(1, radius));
      const first = vector(mul(sub(corner, middle), unit));
      const depth = vector(spread(middle, 2));
      const none = floats.of(0);
      const ramps = [
        {
          first: add(spread(first, 0), mul(unit, floats.of(...SAMPLE_XS))),
          across: unit,
          down: none,
        },
        {
          first: add(spread(first, 1), mul(unit, floats.of(...SAMPLE_YS))),
          across: none,
          down: unit,
        },
      ];
      walk(ramps, (at, [x, y]) => {
        const inside = vector(sub(1, mul(x, x), mul(y, y)));
        const front = vector(add(depth, mul(bulge, sqrt(abs(inside)))));
        const won = vector(ints.and(less(0, inside), less(load(at, this.depths), front)));
        this.keep({ at, won, depth: front, value: inside }, id);
      });
    });
  }

  /**
   * Visits the pixels of a flat and convex shape with three or four corners. With `values` at its corners
   * it is see-through, and is drawn from either side. Otherwise they must go round clockwise on the canvas.
   */
  polygon(
    points: readonly Local[],
    visit: (fragment: Fragment) => void,
    values?: readonly Expression[],
  ): void {
    const [a, b, c, d = a] = points;
    const third = vector(sub(c, a));
    const cross = vector(mul(sub(b, a), reorder(third, 1, 0, 0, 0)));
    const area = vector(sub(spread(cross, 0), spread(cross, 1)));
    onlyIf(ints.lane(less(1e-5, values ? abs(area) : area)), () => {
      const box = pick(min(...points), max(...points), [0, 1, 4, 5]);
      this.within(box, (corner, walk) => {
        const [xs, ys] = lanesOf([a, b, c, d]).map((lanes, i) =>
          vector(sub(lanes, spread(corner, i))),
        );
        const sign = vector(ints.and(area, floats.of(-0)));
        const facing = (x: Expression): Local =>
          vector(values ? mul(x, ints.or(sign, floats.of(1))) : x);
        const across = facing(sub(ys, reorder(ys, 1, 2, 3, 0)));
        const down = facing(sub(reorder(xs, 1, 2, 3, 0), xs));
        // Two shapes that share an edge overlap by a hair, so that rounding leaves no crack.
        const starts = vector(
          sub(mul(add(abs(across), abs(down)), 2e-4), mul(across, xs), mul(down, ys)),
        );
        const edges = points.map((_, i) =>
          sampled({
            first: spread(starts, i),
            across: vector(spread(across, i)),
            down: vector(spread(down, i)),
          }),
        );
        const through = rampsOver(xs, ys, area);
        const depth = sampled(through([a, b, c].map((point) => spread(point, 2))));
        const value = values ? [centred(through(values))] : [];
        walk([depth, ...value, ...edges], (at, [depth, ...rest]) => {
          const inside = less(0, min(...rest.slice(value.length)));
          const won = vector(ints.and(inside, less(load(at, this.depths), depth)));
          visit({ at, won, depth, value: rest[0] });
        });
      });
    });
  }

  /** Runs `draw` if a box has any sample in the clip. That is given the first pixel's corner, and a way to visit them all. */
  private within(
    box: Expression,
    draw: (
      corner: Local,
      walk: (ramps: Ramp[], visit: (at: Local, values: Local[]) => void) => void,
    ) => void,
  ): void {
    const { low, high } = this.settings.get();
    const ends = vector(clamp(floor(add(box, floats.of(0.125, 0.125, 0.875, 0.875))), low, high));
    onlyIf(int.eq(ints.bitmask(less(ends, reorder(ends, 2, 3, 0, 1))), 3), () => {
      emit(store(this.drawnAt, 0, min(load(this.drawnAt), mul(ends, floats.of(1, 1, -1, -1)))));
      const whole = vector(toInts(ends));
      const [left, top, right, bottom] = range(4).map((lane) => integer(ints.lane(whole, lane)));
      draw(ends, (ramps, visit) => {
        const [firsts, acrosses, downs] = (['first', 'across', 'down'] as const).map((part) =>
          ramps.map((ramp) => vector(ramp[part])),
        );
        const start = integer(int.mul(int.add(int.mul(top, this.width), left), 16));
        const length = integer(int.mul(int.sub(right, left), 16));
        each(top, bottom, 1, () => {
          const values = firsts.map((first) => vector(first));
          each(start, int.add(start, length), 16, (at) => {
            visit(at, values);
            values.forEach((value, i) => set(value, add(value, acrosses[i])));
          });
          firsts.forEach((first, i) => set(first, add(first, downs[i])));
          bump(start, 16 * this.width);
        });
      });
    });
  }
}

/** The xs of four points in one vector, and their ys in another. */
export function lanesOf([a, b, c, d]: readonly Local[]): Expression[] {
  const first = vector(pick(a, b, [0, 4, 1, 5]));
  const second = vector(pick(c, d, [0, 4, 1, 5]));
  return [pick(first, second, [0, 1, 4, 5]), pick(first, second, [2, 3, 6, 7])];
}

function rampsOver(xs: Local, ys: Local, area: Local): RampThrough {
  const [dx, dy] = [xs, ys].map((lanes) => vector(div(sub(lanes, spread(lanes, 0)), area)));
  return ([a, b, c]) => {
    const [toB, toC] = [b, c].map((value) => vector(sub(value, a)));
    const across = vector(sub(mul(toB, spread(dy, 2)), mul(toC, spread(dy, 1))));
    const down = vector(sub(mul(toC, spread(dx, 1)), mul(toB, spread(dx, 2))));
    return {
      first: vector(sub(a, mul(across, spread(xs, 0)), mul(down, spread(ys, 0)))),
      across,
      down,
    };
  };
}

/** A ramp that starts at a pixel's corner, moved to its four samples or to its middle. */
const movedBy = (x: Expression, y: Expression, ramp: Ramp): Ramp => ({
  ...ramp,
  first: add(ramp.first, mul(ramp.across, x), mul(ramp.down, y)),
});
const sampled = (ramp: Ramp): Ramp =>
  movedBy(floats.of(...SAMPLE_XS), floats.of(...SAMPLE_YS), ramp);
const centred = (ramp: Ramp): Ramp => movedBy(floats.of(0.5), floats.of(0.5), ramp);

/** The sum of a vector's lanes, in all four. */
export function total(lanes: Expression): Local {
  const sum = vector(lanes);
  set(sum, add(sum, reorder(sum, 2, 3, 0, 1)));
  set(sum, add(sum, reorder(sum, 1, 0, 3, 2)));
  return sum;
}
