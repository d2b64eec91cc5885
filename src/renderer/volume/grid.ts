/** Gathers spots, which may lie anywhere, into a grid of coloured matter that rays can be sent through. */
import { dot, type Point, range, type Shape, stridesOf, volume } from '../../engine/shape.js';
import { blur } from '../../engine/wasm/blur.js';
import { each, Floats, Int, Ints, kernel, Workspace } from '../../engine/wasm/dialect.js';
import type { Spots } from '../shapes/spots.js';

export interface MatterGrid {
  /** The place of its first point, and the distance between points along each axis. */
  readonly corner: Point;
  readonly pitch: Point;
  readonly shape: Shape;
  /** For each point, x fastest: its red, green and blue light, each times its value, and then the value. */
  readonly matter: Float32Array;
}

/** The empty points on each side, which filters may read. */
const MARGIN = 5;
const MAX_POINTS = 2 ** 22;

let splatter: ReturnType<typeof makeSplatter> | undefined;

/**
 * Each spot adds `amounts` of its paint. `pitch` is widened if the grid would be too large. Where
 * several layers fall on one place, `depth` of them count as about one. A field whose edge is steep for its cells is
 * `isSoftened`, or its outline would have corners.
 */
export function gridOf(
  { count, places }: Spots,
  paints: Float32Array,
  amounts: Float32Array,
  { pitch: finest, depth, isSoftened }: { pitch: Point; depth?: number; isSoftened?: boolean },
): MatterGrid | undefined {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < count; i++) {
    for (let axis = 0; axis < 3 && amounts[i] > 0; axis++) {
      low[axis] = Math.min(low[axis], places[3 * i + axis]);
      high[axis] = Math.max(high[axis], places[3 * i + axis]);
    }
  }
  if (low[0] === Infinity) return undefined;
  const shapeAt = (pitch: Point): number[] =>
    pitch.map((step, axis) => Math.ceil((high[axis] - low[axis]) / step) + 2 * MARGIN + 2);
  let pitch = finest;
  while (volume(shapeAt(pitch)) > MAX_POINTS) pitch = pitch.map((step) => 1.25 * step);
  const shape = shapeAt(pitch);
  // Points lie in the middles of cells, wherever the matter is, so that the grid does not slide under it.
  const corner = pitch.map((step, i) => 0.5 + step * (Math.floor((low[i] - 0.5) / step) - MARGIN));
  const { space, layout, splat } = (splatter ??= makeSplatter());
  const matter = space.briefly(() => {
    const address = space.zeros(16 * volume(shape));
    const strides = stridesOf(shape).map((stride) => 16 * stride);
    layout.set({ corner, rates: pitch.map((step) => 1 / step), strides });
    const lists = [places, paints, amounts].map((list) => space.copy(list));
    splat(address - dot(strides, [1, 1, 1]), ...lists, count);
    return space.floats.slice(address / 4, address / 4 + 4 * volume(shape));
  });
  if (isSoftened)
    blur(
      matter,
      stridesOf(shape).map((stride) => 4 * stride),
      [0.76, 0.12, 0],
    );
  // A flat picture is one layer of cells, which the spline would thin to about half.
  const share =
    low[2] === high[2] && pitch[2] > pitch[0] ? 1.85 / pitch[0] ** 2 : 1 / volume(pitch);
  for (let at = 0; at < matter.length; at += 4) {
    const total = share * matter[at + 3];
    if (total === 0) continue;
    const gain = depth ? (share * (1 - Math.exp(-total / depth))) / total : share;
    // The mean colour of many layers is pale, so most of its grey is taken out.
    const most = Math.max(matter[at], matter[at + 1], matter[at + 2], 1e-12);
    const grey = depth ? 0.85 * Math.min(matter[at], matter[at + 1], matter[at + 2]) : 0;
    for (let channel = 0; channel < 3; channel++)
      matter[at + channel] = (gain * (matter[at + channel] - grey) * most) / (most - grey);
    matter[at + 3] *= gain;
  }
  return { corner, pitch, shape, matter };
}

/** The quadratic B-spline. Its copies on a lattice add up to nearly 1 however the lattice is turned, so no grid shows. */
export function spline(distance: number): number {
  const x = Math.abs(distance);
  return x < 0.5 ? 0.75 - x * x : x < 1.5 ? (1.5 - x) ** 2 / 2 : 0;
}

function makeSplatter(): {
  space: Workspace;
  layout: { set(values: Record<'corner' | 'rates' | 'strides', Point>): void };
  splat: (...addresses: number[]) => void;
} {
  const space = new Workspace();
  const layout = space.table({ corner: Floats, rates: Floats, strides: Ints });
  const splat = kernel([Int, Int, Int, Int, Int], (grid, places, paints, amounts, count) => {
    const { corner, rates, strides } = layout.row();
    each(0, count, 1, (i) => {
      const amount = Floats.loadSplat(amounts.add(i.mul(4)));
      const place = Floats.load(places.add(i.mul(12)))
        .sub(corner)
        .mul(rates)
        .and(amount.gt(0))
        .max(1);
      const nearest = place.round();
      const past = place.sub(nearest.toFloats());
      const weights = [
        past.sub(0.5).squared().mul(0.5),
        past.squared().neg().add(0.75),
        past.add(0.5).squared().mul(0.5),
      ];
      const paint = Floats.load(paints.add(i.mul(16)))
        .swizzle('xyzW', Floats.of(1))
        .mul(amount);
      const offsets = nearest.mul(strides);
      const first = grid.add(...range(3).map((axis) => offsets.lane(axis)));
      const alongX = weights.map(({ x }) => paint.mul(x));
      for (const z of range(3)) {
        for (const y of range(3)) {
          const row = first.add(strides.lane(1).mul(y), strides.lane(2).mul(z));
          const weight = weights[y].y.mul(weights[z].z);
          alongX.forEach((part, x) =>
            Floats.load(row, 16 * x)
              .add(part.mul(weight))
              .store(row, 16 * x),
          );
        }
      }
    });
  });
  return { space, layout, splat: space.compile({ splat }).splat };
}
