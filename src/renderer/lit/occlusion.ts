/**
 * How much of the sky a corner of a face sees, from how full three boxes before it are: its
 * neighbours, a few cells, and many. A table of running sums gives any box in eight look-ups.
 */
import { range } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  when,
  type Workspace,
} from '../../engine/wasm/dialect.js';
import { CUBE_FACES } from '../../slicer/skin/cube.js';
import { FULL, VOXEL } from '../../slicer/slice.js';
import type { VoxelGrid } from './voxel-grid.js';

/** A voxel hides the sky in proportion to its area. */
const WEIGHTS = Int32Array.from({ length: FULL + 1 }, (_, size) => Math.round(size ** 2 / FULL));
const NEAR = 3;
/** A box's ends, from the voxel, for each corner of the face; and one over its weight when it is full. */
const BOX = { x0: Ints, x1: Ints, y0: Ints, y1: Ints, z0: Ints, z1: Ints, share: Floats };

export class Occlusion {
  /** The address of the weight, for each corner of the lattice, of all voxels that are below it on every axis. */
  private sums = 0;
  private readonly weights: number;
  /** A row for each of the three boxes of each side. */
  private readonly boxes;
  /** `layers` is the address of what `layersAround` gives, and `span` the length of its rows. It is 0 if layers are even. */
  private readonly settings;
  private readonly compiled;

  constructor(
    private readonly space: Workspace,
    private readonly grid: VoxelGrid,
  ) {
    this.weights = space.reserve(WEIGHTS.byteLength);
    this.boxes = space.table(BOX, 3 * CUBE_FACES.length);
    this.settings = space.table({ sums: Ints, layers: Ints, span: Ints });
    this.compiled = space.compile({ sumLayer: this.sumLayer });
  }

  /** `far` is the reach of the widest box. */
  measure(far: number): void {
    const { space, grid } = this;
    const { shape, bounds } = grid.slice;
    const [, row, layer] = grid.strides;
    this.sums = space.zeros(grid.bytes);
    const toSums = this.sums + 4 + row + layer - grid.first;
    forEachRow(shape[2], (z) => {
      const weights = bounds && WEIGHTS.map((weight) => weight * (bounds[z + 1] - bounds[z]) + 0.5);
      space.words.set(weights ?? WEIGHTS, this.weights / 4);
      this.compiled.sumLayer(grid.first + z * layer, toSums, row, layer);
    });
    const span = bounds ? 3 * far : 0;
    const layers = bounds ? space.copy(layersAround(bounds, far, span)) + 4 * far : 0;
    this.settings.set({ sums: this.sums, layers, span });
    CUBE_FACES.forEach(({ axis, way, corners }, side) =>
      [1, NEAR, far].forEach((reach, i) => {
        const [x0, x1, y0, y1, z0, z1] = range(3).flatMap((each) => {
          // More light comes from above, so a wall's box reaches farther up than down.
          const lift = each === 2 ? reach >> 1 : 0;
          const ends =
            each === axis
              ? [Math.min(0, way), Math.max(0, way)].map((end) => end * reach)
              : [lift - reach, lift + reach];
          const step = (each === 2 && span) || 1;
          return ends.map((end) => corners.map((bits) => ((bits >> each) & 1) * step + end));
        });
        const share = 1 / (4 * FULL * reach ** 3);
        this.boxes.set({ x0, x1, y0, y1, z0, z1, share }, 3 * side + i);
      }),
    );
  }

  /** The weight of the column of voxels over a place on the floor, in whole voxels. */
  above(x: number, y: number): number {
    const { words } = this.space;
    const { strides, slice } = this.grid;
    const front =
      (this.sums + slice.shape[2] * strides[2] + Math.floor(y) * strides[1]) / 4 + Math.floor(x);
    const back = front + strides[1] / 4;
    return (words[back + 1] - words[back] - words[front + 1] + words[front]) / FULL;
  }

  /** How open each corner of a side of the voxel at `place` is, from 0 to 1. The module must have `occupancy`. */
  openness(place: Ints, side: Int): Floats {
    const [next, near, far] = range(3).map((i) => this.occupancy(place, side.mul(3).add(i)));
    const nearby = near.mul(0.95).complement().squared();
    return far.add(0.24).reciprocal(0.24).mul(nearby, next.mul(0.8).complement());
  }

  /** How full a box is at each corner, given the voxel's place and the box's row. */
  readonly occupancy = kernel([Ints, Int], (place, row) => this.measureBox(place, row), Floats);

  private measureBox(place: Ints, row: Int): Floats {
    const box = this.boxes.row(row);
    const { sums, layers, span } = this.settings.row();
    const { shape, strides } = this.grid.settings.row();
    const offsetOf = (axis: number, end: Ints): Ints =>
      place.spread(axis).add(end).max(0).min(shape.spread(axis)).mul(strides.spread(axis));
    const xs = [box.x0, box.x1].map((end) => offsetOf(0, end));
    const ys = [box.y0, box.y1].map((end) => offsetOf(1, end).add(sums));
    const below = (layer: Ints): Ints => {
      const [front, back] = ys.map((y) => {
        const [left, right] = xs.map((x) => Ints.gather(layer.add(y, x)));
        return right.sub(left);
      });
      return back.sub(front);
    };
    const belowLayer = (end: Ints): Ints => below(offsetOf(2, end));
    const belowHeight = (end: Ints): Floats => {
      const height = Floats.gather(place.z.mul(span).add(end).shl(2).add(layers));
      const layer = height.floor().min(shape.z.toFloats().sub(1));
      const offset = layer.round().mul(strides.z);
      const [under, over] = [offset, offset.add(strides.z)].map((at) => below(at).toFloats());
      return under.mix(over, height.sub(layer));
    };
    const weight = variable(Floats.of(0));
    when(
      span.lane(),
      () => weight.set(belowHeight(box.z1).sub(belowHeight(box.z0))),
      () => weight.set(belowLayer(box.z1).sub(belowLayer(box.z0)).toFloats()),
    );
    return weight.mul(box.share);
  }

  /** `toSums` is the bytes from a voxel to the sum at its highest corner, and `row` and `layer` are the strides. */
  private readonly sumLayer = kernel([Int, Int, Int, Int], (first, toSums, row, layer) =>
    each(first, first.add(layer).sub(row), row, (start) => {
      const run = variable(0);
      each(start, start.add(row, -4), 4, (voxel) => {
        run.advance(Int.load(Int.load(voxel).field(VOXEL.size).mul(4), this.weights));
        const at = voxel.add(toSums);
        const before = (...strides: Int[]): Int => Int.load(at.sub(...strides));
        run.add(before(row), before(layer)).sub(before(row, layer)).store(at);
      });
    }),
  );
}

/**
 * In a turned slice, a box's top and bottom fall within layers. For each bound, this gives the layer,
 * with its fraction, at `span` whole distances, of which the first is `far` below.
 */
function layersAround(bounds: readonly number[], far: number, span: number): Float32Array {
  const layers = new Float32Array(bounds.length * span);
  const last = bounds.length - 1;
  for (let i = 0; i < span; i++) {
    for (let from = 0, layer = 0; from <= last; from++) {
      const height = bounds[from] + i - far;
      while (layer < last - 1 && bounds[layer + 1] < height) layer++;
      const part = (height - bounds[layer]) / (bounds[layer + 1] - bounds[layer]);
      layers[from * span + i] = layer + (part > 0 ? Math.min(1, part) : 0);
    }
  }
  return layers;
}
