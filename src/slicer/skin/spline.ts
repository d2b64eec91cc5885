/** The cubic B-spline through a field: its samples on a fine grid, and its slope and traits at a vertex. */
import { range, stridesOf } from '../../engine/shape.js';
import { type Exports, I32, type Local } from '../../engine/wasm/assembler.js';
import { bump, each, emit, integer, type Kernel, set, vector } from '../../engine/wasm/kernel.js';
import {
  type Expression,
  floats,
  int,
  ints,
  load,
  loadSplat,
  pick,
  reorder,
  spread,
  store,
  storeLane,
} from '../../engine/wasm/operators.js';
import { type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import type { Field } from './field.js';

/** A vertex is nine numbers: its place, its unit normal, and three traits such as a colour. */
export const VERTEX = 9;
/** A word of signs is for this many cubes of a row, and has the samples at both their ends. */
export const CUBES_A_WORD = 28;

/** The weights of the spline's four points, by the powers of the way from its second point to its third. */
const WEIGHTS = [
  [1, 4, 1, 0],
  [-3, 0, 3, 0],
  [3, -6, 3, 0],
  [-1, 3, -3, 1],
].map((row) => row.map((x) => x / 6));
const SLOPES = WEIGHTS.slice(1).map((row, power) => row.map((x) => (power + 1) * x));

const { add, sub, mul, div, sqrt, floor, less, mix, toInts } = floats;

function polynomial(rows: readonly number[][], t: Local): Local {
  return vector(
    rows.map((row) => floats.of(...row)).reduceRight((sum, row) => add(mul(sum, t), row)),
  );
}

function total(lanes: Expression): Local {
  const sum = vector(lanes);
  set(sum, add(sum, reorder(sum, 2, 3, 0, 1)));
  return vector(add(sum, reorder(sum, 1, 0, 3, 2)));
}

export class Spline {
  private readonly settings: Table<'origin' | 'strides' | 'values' | 'traits'>;
  private readonly kernels: Exports;
  /** The places in the field of the samples along each axis, and the address of a copy of each list's fractions. */
  private places: Float64Array[] = [];
  private fractions: number[] = [];
  /** The address of the samples along x and y, in each layer of the field that is needed. */
  private layers = 0;

  constructor(private readonly space: Workspace) {
    this.settings = space.table(['origin', 'strides', 'values', 'traits']);
    const { alongRow, blend, signs, finish } = this;
    this.kernels = space.compile({ alongRow, blend, signs, finish });
  }

  start({ origin, shape, values, traits }: Field, places: Float64Array[]): void {
    const { space, kernels } = this;
    const [xs, ys, zs] = places;
    const strides = stridesOf(shape);
    this.settings.set({
      origin: origin.map((x) => x + 0.5),
      strides: whole(...strides),
      values: whole(values),
      traits: whole(traits),
    });
    this.places = places;
    this.fractions = places.map((each) => space.copy(Float32Array.from(each, (x) => x % 1)));
    const columns = space.copy(Int32Array.from(xs, (x) => 4 * (Math.floor(x) - 1)));
    const [rows, count] = [ys, zs].map(
      (each) => Math.floor(each[each.length - 1]) - Math.floor(each[0]) + 4,
    );
    const bytes = 4 * xs.length;
    const lines = space.reserve(bytes * rows);
    this.layers = space.reserve(bytes * ys.length * count);
    for (let z = 0; z < count; z++) {
      const first =
        values +
        4 * ((Math.floor(zs[0]) - 1 + z) * strides[2] + (Math.floor(ys[0]) - 1) * strides[1]);
      kernels.alongRow(first, rows, columns, this.fractions[0], lines, bytes);
      for (let y = 0; y < ys.length; y++) {
        const from = lines + bytes * (Math.floor(ys[y]) - Math.floor(ys[0]));
        kernels.blend(
          from,
          bytes,
          this.fractions[1] + 4 * y,
          this.layers + bytes * (z * ys.length + y),
        );
      }
    }
  }

  /** Writes the samples of a plane to one address, and to another a bit for each that is inside. */
  sample(z: number, samples: number, signs: number): void {
    const [xs, ys, zs] = this.places;
    const bytes = 4 * xs.length * ys.length;
    const from = this.layers + bytes * (Math.floor(zs[z]) - Math.floor(zs[0]));
    this.kernels.blend(from, bytes, this.fractions[2] + 4 * z, samples);
    this.kernels.signs(samples, bytes, 4 * xs.length, signs);
  }

  /** Fills in the normals and traits of vertices that have their places. */
  complete(vertices: Float32Array): void {
    const first = this.space.copy(vertices);
    this.kernels.finish(first, first + vertices.byteLength);
    vertices.set(this.space.floats.subarray(first / 4, first / 4 + vertices.length));
  }

  /** Samples some rows of the field along x. */
  private readonly alongRow: Kernel = {
    params: range(6).map(() => I32),
    write: (first, rows, columns, fractions, lines, bytes) => {
      const row = integer(int.mul(ints.lane(this.settings.get().strides, 1), 4));
      each(0, bytes, 4, (x) => {
        const weights = polynomial(WEIGHTS, vector(loadSplat(int.add(fractions, x))));
        const from = integer(int.add(first, int.load(int.add(columns, x))));
        const to = integer(int.add(lines, x));
        each(0, rows, 1, () => {
          emit(storeLane(to, 0, total(mul(load(from), weights))));
          bump(from, row);
          bump(to, bytes);
        });
      });
    },
  };

  /** Writes the weighted sum of four runs of floats that follow one another. */
  private readonly blend: Kernel = {
    params: [I32, I32, I32, I32],
    write: (from, bytes, fraction, to) => {
      const weights = polynomial(WEIGHTS, vector(loadSplat(fraction)));
      const runs = range(4).map((i) => ({
        start: integer(int.add(from, int.mul(bytes, i))),
        weight: vector(spread(weights, i)),
      }));
      each(0, bytes, 16, (at) =>
        emit(
          store(
            int.add(to, at),
            0,
            add(...runs.map(({ start, weight }) => mul(load(int.add(start, at)), weight))),
          ),
        ),
      );
    },
  };

  private readonly signs: Kernel = {
    params: [I32, I32, I32, I32],
    write: (samples, bytes, rowBytes, to) =>
      each(samples, int.add(samples, bytes), rowBytes, (row) =>
        each(row, int.add(row, rowBytes, -4), 4 * CUBES_A_WORD, (at) => {
          const fours = range(8).map((i) =>
            int.shiftLeft(ints.bitmask(less(0, load(at, 16 * i))), 4 * i),
          );
          emit(int.store(to, 0, int.or(...fours)));
          bump(to, 4);
        }),
      ),
  };

  private readonly finish: Kernel = {
    params: [I32, I32],
    write: (first, end) => {
      const { origin, strides, values, traits } = this.settings.get();
      const [row, layer] = [1, 2].map((axis) => integer(ints.lane(strides, axis)));
      each(first, end, 4 * VERTEX, (vertex) => {
        // Rounding may have put a vertex on the far side of the field's first point.
        const place = vector(floats.max(1, sub(load(vertex), origin)));
        const cell = vector(floor(place));
        const steps = vector(ints.mul(toInts(cell), strides));
        const corner = integer(int.add(...range(3).map((axis) => ints.lane(steps, axis))));
        const way = vector(sub(place, cell));
        const ts = range(3).map((axis) => vector(spread(way, axis)));
        const [weights, slopes] = [WEIGHTS, SLOPES].map((rows) =>
          ts.map((t) => polynomial(rows, t)),
        );
        const pointAt = (
          grid: Expression,
          bytes: number,
          i: number,
          j: number,
          k: number,
        ): Expression =>
          load(
            int.add(
              ints.lane(grid),
              int.mul(int.add(corner, i, int.mul(row, j), int.mul(layer, k)), bytes),
            ),
          );
        const summed = (items: Expression[], by: Local): Local =>
          vector(add(...items.map((item, i) => mul(item, spread(by, i)))));
        // Each of these vectors has four points along x.
        const planes = range(4).map((k) =>
          range(4).map((j) => vector(pointAt(values, 4, -1, j - 1, k - 1))),
        );
        const [level, rising] = [weights, slopes].map((by) =>
          planes.map((rows) => summed(rows, by[1])),
        );
        const x = total(mul(summed(level, weights[2]), slopes[0]));
        const y = total(mul(summed(rising, weights[2]), weights[0]));
        const z = total(mul(summed(level, slopes[2]), weights[0]));
        const slope = pick(pick(x, y, [0, 4, 0, 0]), z, [0, 1, 4, 4]);
        const length = sqrt(add(mul(x, x), mul(y, y), mul(z, z), 1e-30));
        emit(store(vertex, 12, div(slope, sub(0, length))));
        const mixed = (ends: (end: number) => Expression, axis: number): Local =>
          vector(mix(vector(ends(0)), ends(1), ts[axis]));
        const own = mixed((k) => mixed((j) => mixed((i) => pointAt(traits, 16, i, j, k), 0), 1), 2);
        const shares = vector(div(own, add(spread(own, 0), 1e-30)));
        for (const lane of [1, 2, 3]) emit(storeLane(vertex, 20 + 4 * lane, shares, lane));
      });
    },
  };
}
