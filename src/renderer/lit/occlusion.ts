/**
 * How much of the sky a corner of a face sees, from how full three boxes before it are: its
 * neighbours, a few cells, and many. A table of running sums gives any box in eight look-ups.
 */
import { range } from '../../engine/shape.js';
import { FULL } from '../../slicer/slice.js';
import { type Exports, I32, type Local, V128 } from '../../engine/wasm/assembler.js';
import {
  bump,
  each,
  emit,
  integer,
  invoke,
  type Kernel,
  onlyIf,
  set,
  vector,
} from '../../engine/wasm/kernel.js';
import { type Expression, floats, gather, int, ints, spread } from '../../engine/wasm/operators.js';
import { forEachRow, type Table, whole, type Workspace } from '../../engine/wasm/workspace.js';
import { SIDES } from './sides.js';
import type { Volume } from './volume.js';

/** A voxel hides the sky in proportion to its area. */
const WEIGHTS = Int32Array.from({ length: FULL + 1 }, (_, size) => Math.round(size ** 2 / FULL));
const NEAR = 3;
/** A box's ends, from the voxel, for each corner of the face; and one over its weight when it is full. */
const BOX = ['x0', 'x1', 'y0', 'y1', 'z0', 'z1', 'share'] as const;

const { add, sub, mul, div, min, floor, mix, fromInts, toInts } = floats;

export class Occlusion {
  /** The address of the weight, for each corner of the lattice, of all voxels that are below it on every axis. */
  private sums = 0;
  private readonly weights: number;
  /** A row for each of the three boxes of each side. */
  private readonly boxes: Table<(typeof BOX)[number]>;
  /** `layers` is the address of what `layersAround` gives, and `span` the length of its rows. It is 0 if layers are even. */
  private readonly settings: Table<'sums' | 'layers' | 'span'>;
  private readonly compiled: Exports;

  constructor(
    private readonly space: Workspace,
    private readonly volume: Volume,
  ) {
    this.weights = space.reserve(WEIGHTS.byteLength);
    this.boxes = space.table(BOX, 3 * SIDES.length);
    this.settings = space.table(['sums', 'layers', 'span']);
    this.compiled = space.compile({ sumLayer: this.sumLayer });
  }

  /** `far` is the reach of the widest box. */
  measure(far: number): void {
    const { space, volume } = this;
    const { shape, bounds } = volume.slice;
    const [, row, layer] = volume.strides;
    this.sums = space.zeros(volume.bytes);
    const toSums = this.sums + 4 + row + layer - volume.first;
    forEachRow(shape[2], (z) => {
      const weights = bounds && WEIGHTS.map((weight) => weight * (bounds[z + 1] - bounds[z]) + 0.5);
      space.words.set(weights ?? WEIGHTS, this.weights / 4);
      this.compiled.sumLayer(volume.first + z * layer, toSums, row, layer);
    });
    const span = bounds ? 3 * far : 0;
    const layers = bounds ? space.copy(layersAround(bounds, far, span)) + 4 * far : 0;
    this.settings.set({ sums: whole(this.sums), layers: whole(layers), span: whole(span) });
    SIDES.forEach(({ axis, way, corners }, side) =>
      [1, NEAR, far].forEach((reach, i) => {
        const [x0, x1, y0, y1, z0, z1] = range(3).flatMap((each) => {
          // More light comes from above, so a wall's box reaches farther up than down.
          const lift = each === 2 ? reach >> 1 : 0;
          const ends =
            each === axis
              ? [Math.min(0, way), Math.max(0, way)].map((end) => end * reach)
              : [lift - reach, lift + reach];
          const step = (each === 2 && span) || 1;
          return ends.map((end) => Int32Array.from(corners[each], (corner) => corner * step + end));
        });
        this.boxes.set(
          { x0, x1, y0, y1, z0, z1, share: 1 / (4 * FULL * reach ** 3) },
          3 * side + i,
        );
      }),
    );
  }

  /** The weight of the column of voxels over a place on the floor, in whole voxels. */
  above(x: number, y: number): number {
    const { words } = this.space;
    const { strides, slice } = this.volume;
    const front = (this.sums + slice.shape[2] * strides[2] + y * strides[1]) / 4 + x;
    const back = front + strides[1] / 4;
    return (words[back + 1] - words[back] - words[front + 1] + words[front]) / FULL;
  }

  /** How open each corner of a side of the voxel at `place` is, from 0 to 1. The module must have `fullness`. */
  openness(place: Local, side: Local): Local {
    const [next, near, far] = range(3).map((i) =>
      vector(
        invoke(this.fullness, place, int.mul(int.add(int.mul(side, 3), i), this.boxes.rowBytes)),
      ),
    );
    set(near, sub(1, mul(near, 0.95)));
    return vector(mul(div(0.24, add(far, 0.24)), near, near, sub(1, mul(next, 0.8))));
  }

  /** How full a box is at each corner, given the voxel's place and the box's row. */
  readonly fullness: Kernel = {
    params: [V128, I32],
    result: V128,
    write: (place, row) => {
      const box = this.boxes.get(row);
      const { sums, layers, span } = this.settings.get();
      const [shape, strides] = (['shape', 'strides'] as const).map((name) =>
        vector(this.volume.settings.get()[name]),
      );
      const offsetOf = (axis: number, end: Expression): Local => {
        const within = ints.min(
          ints.max(ints.add(spread(place, axis), end), 0),
          spread(shape, axis),
        );
        return vector(ints.mul(within, spread(strides, axis)));
      };
      const xs = [box.x0, box.x1].map((end) => offsetOf(0, end));
      const ys = [box.y0, box.y1].map((end) => vector(ints.add(offsetOf(1, end), sums)));
      const below = (layer: Local): Local => {
        const [front, back] = ys.map((y) => {
          const [left, right] = xs.map((x) => gather(vector(ints.add(layer, y, x))));
          return ints.sub(right, left);
        });
        return vector(ints.sub(back, front));
      };
      const belowHeight = (end: Expression): Expression => {
        const entry = ints.add(ints.mul(spread(place, 2), span), end);
        const height = vector(gather(vector(ints.add(ints.shiftLeft(entry, 2), layers))));
        const layer = vector(min(floor(height), sub(fromInts(spread(shape, 2)), 1)));
        const offset = vector(ints.mul(toInts(layer), spread(strides, 2)));
        const [under, over] = [offset, vector(ints.add(offset, spread(strides, 2)))].map(below);
        return mix(fromInts(under), fromInts(over), sub(height, layer));
      };
      const weight = vector(floats.of(0));
      onlyIf(
        ints.lane(span),
        () => set(weight, sub(belowHeight(box.z1), belowHeight(box.z0))),
        () =>
          set(weight, fromInts(ints.sub(below(offsetOf(2, box.z1)), below(offsetOf(2, box.z0))))),
      );
      return mul(weight, box.share);
    },
  };

  /** `toSums` is the bytes from a voxel to the sum at its highest corner, and `row` and `layer` are the strides. */
  private readonly sumLayer: Kernel = {
    params: [I32, I32, I32, I32],
    write: (first, toSums, row, layer) =>
      each(first, int.add(first, int.sub(layer, row)), row, (start) => {
        const run = integer(0);
        each(start, int.add(start, int.sub(row, 4)), 4, (voxel) => {
          bump(run, int.load(int.mul(int.and(int.load(voxel), FULL), 4), this.weights));
          const at = integer(int.add(voxel, toSums));
          const before = (...strides: Local[]): Expression => int.load(int.sub(at, ...strides));
          const sum = int.sub(int.add(run, before(row), before(layer)), before(row, layer));
          emit(int.store(at, 0, sum));
        });
      }),
  };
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
