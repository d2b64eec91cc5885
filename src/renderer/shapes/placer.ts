/** The kernel that poses each cell of a list, and keeps those that show. Each is then a spot, off the grid. */
import { dot, type Point, range, type Shape } from '../../engine/shape.js';
import {
  each,
  Floats,
  forEachRow,
  Int,
  Ints,
  kernel,
  variable,
  when,
  Workspace,
} from '../../engine/wasm/dialect.js';
import { poseOf, WHOLE_DISTANCE, WHOLE_GROWTH } from '../../slicer/pose.js';
import { FULL, type ListedSlice, sizeOf } from '../../slicer/slice.js';
import { originOf, type Shot } from '../frame.js';
import { scratch } from '../../slicer/scratch.js';

/** Each list has an entry, or three, for each spot. Lengths are in cells, from the window's low corner. */
export interface Spots {
  readonly count: number;
  /** Whether each is in the middle of a cell, as it is unless the view is turned or whole. */
  readonly isOnGrid: boolean;
  readonly places: Float32Array;
  /** How wide it would be in the slice itself, which is 1 for a whole cell, and how wide it is at its gap. */
  readonly sizes: Float32Array;
  readonly widths: Float32Array;
  /** How much matter it has: its value, or else its size, times the room that perspective gives it. */
  readonly values: Float32Array;
  /** How far it is from the slice, and below zero if it is on the lower side of the first hidden axis. */
  readonly gaps: Float32Array;
  /** Its colour, as a voxel holds that. */
  readonly voxels: Int32Array;
  /** How many hidden axes the slice is thin along, and the spot's offset along each of them. */
  readonly hiddenCount: number;
  readonly offsets: Float32Array;
}

/** The whole view has many cells to each place, so they are drawn a little small, to be seen between. */
const WHOLE_SIZE = 0.84;

/** Beads are kept fuller than their cells, or a ship of them would dim in the middle of each tween. */
const BEAD_POWER = 0.7;

/** Where the pivot of a shot lies in its picture. */
export function pivotIn(shot: Shot): Point {
  const { pivot } = poseOf(shot.view);
  const origin = originOf(shot);
  const places = shot.view.axes.map((axis) => pivot[axis] - origin[axis]);
  return range(3).map((i) => places[i] ?? 0.5);
}

/** A kernel is made faster only between calls, so it takes a thousand items at a time. */
export function inBatches(count: number, run: (from: number, to: number) => void): void {
  forEachRow(Math.ceil(count / 1024), (i) => run(1024 * i, Math.min(count, 1024 * (i + 1))));
}

/** The lists that a `Placer` fills, with a word or more for each spot. */
const LISTS = {
  places: Int,
  sizes: Int,
  widths: Int,
  values: Int,
  gaps: Int,
  voxels: Int,
  offsets: Int,
};
/** A flat picture of the whole view has a share of the first hidden axis as its depth. */
const FLATTENED = Floats.of(1, 1, 1 / 4);
/** It stands for no limit. */
const ENDLESS = 1e30;

export class Placer {
  private readonly space = new Workspace();
  private readonly lists = this.space.table(LISTS);
  private readonly settings = this.space.table({
    // The bytes of a point, and those of its offsets along the hidden axes.
    pointBytes: Int,
    hiddenBytes: Int,
    // Addresses. `rates` has, for every four rows of the pose, where they start and then what each axis adds to them.
    rates: Int,
    posed: Int,
    starts: Int,
    sizeOfVoxel: Int,
    reach: Floats,
    // The distance from which the whole view is seen, or 0, and whether its picture is flat.
    distance: Floats,
    isFlat: Ints,
    // Where the whole view's pivot lies in the picture, and the corners between which cells are whole.
    middle: Floats,
    low: Floats,
    high: Floats,
    // A place times the first, plus the second, is how far it is into the cut along each axis.
    cutRates: Floats,
    cutStarts: Floats,
  });

  /** It is given the addresses of the points, the voxels and any values, and the bytes of the voxels. */
  private readonly placeAll = kernel(
    [Int, Int, Int, Int, Int],
    (point, voxels, values, bytes, count) => {
      const { pointBytes, hiddenBytes, posed, reach, distance, isFlat } = this.settings.row();
      const { middle, sizeOfVoxel } = this.settings.row();
      each(0, bytes, 4, (i) => {
        const voxel = Int.load(voxels.add(i));
        this.pose(point);
        point.advance(pointBytes);
        const place = variable(Floats.load(posed));
        const side = place.w.and(Floats.of(-0));
        const squares = variable(Floats.of(0));
        const growth = variable(Floats.of(1));
        const far = variable(distance);
        const offsets = this.lists.row().offsets.add(count.mul(hiddenBytes));
        // As `projectWhole` does, the last hidden axis is looked along first.
        each(0, hiddenBytes, 4, (back) => {
          const row = hiddenBytes.sub(back, 4);
          const offset = Floats.loadSplat(posed.add(row), 12);
          offset.storeLow(4, offsets.add(row));
          when(
            far.gt(0).lane(),
            () => growth.set(growth.mul(far.div(far.sub(growth.mul(offset)).max(far.mul(1 / 8))))),
            () => squares.set(squares.add(offset.squared())),
          );
          far.set(far.mul(WHOLE_GROWTH));
        });
        when(squares.lt(reach.squared()).lane(), () => {
          const isWhole = distance.gt(0);
          const deep = isFlat.and(isWhole).select(place.swizzle('xyww').mul(FLATTENED), place);
          const seen = deep.mul(growth).add(middle);
          const kept = this.keptAt(seen);
          const steps = voxel.and(FULL);
          const own = Floats.loadSplat(sizeOfVoxel.add(steps.mul(4)));
          const size = own.mul(kept, growth, isWhole.select(WHOLE_SIZE, 1));
          const held = Floats.loadSplat(values.add(i));
          const value = values.select(held, Floats.splat(steps).div(FULL));
          const gap = squares.sqrt();
          const words = {
            sizes: size,
            widths: size.mul(gap.mul(-2).add(2).clamp(0, 1).sqrt()),
            values: value.mul(kept, growth, growth, isFlat.select(1, growth)),
            gaps: gap.or(side.andNot(isWhole)),
            voxels: Ints.splat(voxel),
          };
          const lists = this.lists.row();
          seen.store(lists.places.add(count.mul(12)));
          for (const [name, word] of Object.entries(words))
            word.storeLow(4, lists[name as keyof typeof words].add(count.mul(4)));
          count.advance(
            kept
              .gt(0)
              .lane()
              .and(voxel.ne(0).or(value.gt(0).lane()), 1),
          );
        });
      });
      return count;
    },
    Int,
  );

  private readonly compiled = this.space.compile({ placeAll: this.placeAll });

  place(shot: Shot, sides: Shape, slice: ListedSlice, reach: number): Spots {
    const { space } = this;
    const { turn, whole } = shot.view;
    const { length } = slice.voxels;
    return space.briefly(() => {
      const hidden = this.prepare(shot, sides, slice.origin, reach);
      const words = { places: 3, offsets: hidden } as Record<string, number>;
      const lists = Object.fromEntries(
        Object.keys(LISTS).map((name) => [name, space.reserve(4 * (words[name] ?? 1) * length)]),
      );
      this.lists.set(lists);
      const [points, voxels] = [slice.points, slice.voxels].map((list) => space.copy(list));
      const values = slice.kind === 'field' ? space.copy(slice.values) : 0;
      let count = 0;
      inBatches(length, (from, to) => {
        const first = points + 4 * from * slice.origin.length;
        const held = values && values + 4 * from;
        count = this.compiled.placeAll(first, voxels + 4 * from, held, 4 * (to - from), count);
      });
      const hiddenCount = whole ? 0 : hidden;
      const read = (name: string, each = 1): Float32Array => {
        const list = scratch(Float32Array, each * count);
        list.set(space.floats.subarray(lists[name] / 4, lists[name] / 4 + list.length));
        return list;
      };
      const bits = read('voxels');
      return {
        count,
        isOnGrid: !turn && !whole,
        hiddenCount,
        places: read('places', 3),
        sizes: read('sizes'),
        widths: read('widths'),
        values: read('values'),
        gaps: read('gaps'),
        voxels: new Int32Array(bits.buffer, bits.byteOffset, count),
        offsets: read('offsets', hiddenCount),
      };
    });
  }

  /** It gives the number of hidden axes. */
  private prepare(shot: Shot, sides: Shape, origin: Point, reach: number): number {
    const { space } = this;
    const { view, look } = shot;
    const { rows, pivot } = poseOf(view);
    const middle = pivotIn(shot);
    // Points are counted from a cell near the picture, so that floats can hold them however far off the pivot is.
    const exact = pivot.map((x, axis) => x - origin[axis] - 0.5);
    const starts = exact.map((x, axis) =>
      view.axes.includes(axis) ? originOf(shot)[axis] - origin[axis] : Math.floor(x),
    );
    const fromPivot = starts.map((x, axis) => x - exact[axis]);
    const firsts = rows.map((row, i) => dot(row, fromPivot) + (view.whole ? 0 : (middle[i] ?? 0)));
    const rates = range(Math.ceil(rows.length / 4)).flatMap((block) =>
      [firsts, ...pivot.map((_, axis) => rows.map((row) => row[axis]))].flatMap((column) =>
        range(4).map((i) => column[4 * block + i] ?? 0),
      ),
    );
    const power = look.surface === 'beads' ? BEAD_POWER : 1;
    const bounded = view.turn && !view.whole ? sides : [];
    const cut = range(3).map((axis) => (axis < sides.length && look.cut?.[axis]) || 0);
    // The window moves by whole cells, so a cut keeps to what a gliding camera follows.
    const cutAt = shot.camera?.focus ? middle : sides.map((side) => side / 2);
    const uncut = look.cut ? ENDLESS : 0;
    this.settings.set({
      pointBytes: 4 * pivot.length,
      hiddenBytes: 4 * (rows.length - 3),
      rates: space.copy(Float32Array.from(rates)),
      posed: space.reserve(4 * rows.length),
      starts: space.copy(Int32Array.from(starts)),
      sizeOfVoxel: space.copy(Float32Array.from(range(FULL + 1), (size) => sizeOf(size) ** power)),
      reach,
      distance: WHOLE_DISTANCE * (view.whole ?? 0),
      isFlat: sides.length < 3 ? -1 : 0,
      middle: view.whole ? middle : 0,
      low: range(3).map((axis) => (axis in bounded ? 0.5 : -ENDLESS)),
      high: range(3).map((axis) => (bounded[axis] ?? ENDLESS) - 0.5),
      cutRates: cut.map((way) => 2 * way),
      cutStarts: cut.map((way, axis) => (way ? -2 * way * cutAt[axis] : uncut)),
    });
    return rows.length - 3;
  }

  /** Writes a point's place by each row of the pose. */
  private pose(point: Int): void {
    const { pointBytes, hiddenBytes, rates, posed, starts } = this.settings.row();
    const rate = variable(rates);
    each(0, hiddenBytes.add(12), 16, (block) => {
      const sum = variable(Floats.load(rate));
      each(0, pointBytes, 4, (axis) => {
        rate.advance(16);
        const offset = Ints.loadSplat(point.add(axis)).sub(Ints.loadSplat(starts.add(axis)));
        sum.set(sum.add(offset.toFloats().mul(Floats.load(rate))));
      });
      rate.advance(16);
      sum.store(posed.add(block));
    });
  }

  /** A cell shrinks away as it turns into the cut, or out of the window, so that it does not pop. */
  private keptAt(place: Floats): Floats {
    const { low, high, cutRates, cutStarts } = this.settings.row();
    const { x, y, z } = low.sub(place).max(place.sub(high));
    const cut = place.mul(cutRates).add(cutStarts);
    return x.max(y, z, cut.x.min(cut.y, cut.z)).clamp(0, 1).complement();
  }
}
