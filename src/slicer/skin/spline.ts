/** The cubic B-spline through a field: its samples on a fine grid, and its slope and traits at a vertex. */
import { dot, range, stridesOf } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { pointIndex, type SkinField } from './field.js';

/** A vertex is nine numbers: its place, its unit normal, and three traits such as a colour. */
export const VERTEX = 9;
/** The offsets of those in bytes. */
export const VERTEX_PART = { place: 0, normal: 12, traits: 24 };

/** The weights of the spline's four points, by the powers of the way from its second point to its third. */
const WEIGHTS = [
  [1, 4, 1, 0],
  [-3, 0, 3, 0],
  [3, -6, 3, 0],
  [-1, 3, -3, 1],
].map((row) => row.map((x) => x / 6));
const SLOPES = WEIGHTS.slice(1).map((row, power) => row.map((x) => (power + 1) * x));

const atFraction = (rows: readonly number[][], t: Floats): Floats =>
  t.polynomial(rows.map((row) => Floats.of(...row)));

export class Spline {
  private readonly field;
  private readonly compiled;

  constructor(private readonly space: Workspace) {
    this.field = space.table({ origin: Floats, strides: Ints, values: Int, traits: Int });
    const { alongRows, blend, complete } = this;
    this.compiled = space.compile({ alongRows, blend, complete });
  }

  /**
   * Gives a way to write the samples of each plane to an address. `places` are where the samples lie
   * along each axis, counted in points of the field.
   */
  sampler(field: SkinField, places: readonly number[][]): (z: number, samples: number) => void {
    const { space, compiled } = this;
    const { origin, shape, values, traits } = field;
    const [xs, ys, zs] = places.map((all) => all.map((x) => Math.floor(x) - Math.floor(all[0])));
    const strides = stridesOf(shape);
    this.field.set({ origin: origin.map((x) => x + 0.5), strides, values, traits });
    const fractions = places.map((all) => space.copy(Float32Array.from(all, (x) => x % 1)));
    const columns = space.copy(Int32Array.from(xs, (x) => 4 * x));
    const [rows, count] = [ys, zs].map((all) => all[all.length - 1] + 4);
    const corner =
      values +
      4 *
        dot(
          strides,
          places.map(([first]) => Math.floor(first) - 1),
        );
    const bytes = 4 * xs.length;
    const plane = bytes * ys.length;
    // The field is sampled along x, then along y in each of its layers, and along z only as planes are asked for.
    const lines = space.reserve(bytes * rows);
    const layers = space.reserve(plane * count);
    forEachRow(count, (z) => {
      compiled.alongRows(corner + 4 * z * strides[2], rows, columns, fractions[0], lines, bytes);
      for (let y = 0; y < ys.length; y++)
        compiled.blend(
          lines + bytes * ys[y],
          bytes,
          fractions[1] + 4 * y,
          layers + plane * z + bytes * y,
        );
    });
    return (z, samples) =>
      compiled.blend(layers + plane * zs[z], plane, fractions[2] + 4 * z, samples);
  }

  /** Fills in the normals and traits of the vertices between two addresses, which have their places. */
  finish(first: number, end: number): void {
    this.compiled.complete(first, end);
  }

  private readonly alongRows = kernel(
    [Int, Int, Int, Int, Int, Int],
    (first, rows, columns, fractions, lines, bytes) => {
      const row = this.field.row().strides.lane(1).mul(4);
      each(0, bytes, 4, (x) => {
        const weights = atFraction(WEIGHTS, Floats.loadSplat(fractions.add(x)));
        const from = variable(first.add(Int.load(columns.add(x))));
        each(lines.add(x), lines.add(rows.mul(bytes)), bytes, (to) => {
          Floats.load(from).mul(weights).total().storeLow(4, to);
          from.advance(row);
        });
      });
    },
  );

  /** Writes the weighted sum of four runs of floats that follow one another. */
  private readonly blend = kernel([Int, Int, Int, Int], (from, bytes, fraction, to) => {
    const weights = atFraction(WEIGHTS, Floats.loadSplat(fraction)).lanes;
    const runs = range(4).map((i) => from.add(bytes.mul(i)));
    each(0, bytes, 16, (at) => {
      const values = runs.map((run) => Floats.load(run.add(at)));
      Floats.dot(values, weights).store(to.add(at));
    });
  });

  private readonly complete = kernel([Int, Int], (first, end) => {
    const { origin, strides, values, traits } = this.field.row();
    const [row, layer] = [1, 2].map((axis) => strides.lane(axis));
    const stepTo = (j: number, k: number): Int => row.mul(j).add(layer.mul(k));
    each(first, end, 4 * VERTEX, (vertex) => {
      // Rounding may have put a vertex on the far side of the field's first point.
      const place = Floats.of(1).max(Floats.load(vertex, VERTEX_PART.place).sub(origin));
      const corner = pointIndex(place.floor(), strides);
      const ts = place.sub(place.floor()).lanes;
      const [weights, slopes] = [WEIGHTS, SLOPES].map((rows) => ts.map((t) => atFraction(rows, t)));
      // Each of these vectors has four points along x.
      const start = values.add(corner.sub(1, row, layer).mul(4));
      const planes = range(4).map((k) =>
        range(4).map((j) => Floats.load(start.add(stepTo(j, k).mul(4)))),
      );
      const [level, rising] = [weights[1].lanes, slopes[1].lanes].map((by) =>
        planes.map((rows) => Floats.dot(rows, by)),
      );
      const parts = [
        Floats.dot(level, weights[2].lanes).mul(slopes[0]),
        Floats.dot(rising, weights[2].lanes).mul(weights[0]),
        Floats.dot(level, slopes[2].lanes).mul(weights[0]),
      ];
      const slope = Floats.sum(Floats.transpose([...parts, Floats.of(0)]));
      slope.div(slope.squared().total().add(1e-30).sqrt().neg()).store(vertex, VERTEX_PART.normal);
      const mixed = (axis: number, end: (i: number) => Floats): Floats =>
        end(0).mix(end(1), ts[axis]);
      const traitsAt = (i: number, j: number, k: number): Floats =>
        Floats.load(traits.add(corner.add(stepTo(j, k)).mul(16)), 16 * i);
      const own = mixed(2, (k) => mixed(1, (j) => mixed(0, (i) => traitsAt(i, j, k))));
      const shares = own.div(own.x.add(1e-30));
      shares.y.storeLow(4, vertex, VERTEX_PART.traits);
      shares.swizzle('zwzw').storeLow(8, vertex, VERTEX_PART.traits + 4);
    });
  });
}
