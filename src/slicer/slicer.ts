/** Turns the cells of a slice into voxels. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { modulo, type Point, range, type Shape, volume } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { causeTest } from './cause.js';
import {
  AGES,
  axisHue,
  CAUSE_HUES,
  type ColourMode,
  isRamp,
  offsetFrom,
  offsetHue,
  steepestAxis,
  tintByPlace,
  tintByValue,
} from './colouring.js';
import { probeFor } from '../engine/probe.js';
import {
  emptySlice,
  FULL,
  hueOf,
  packVoxel,
  RAMP_END,
  shifted,
  sizeOf,
  type Slice,
  solid,
  valueHue,
  valueFade,
  valueSize,
} from './slice.js';
import { forEachListed, gather, listOrigin, emptyList, matches, unionOfPoints } from './list.js';
import { layersOf, turnPlane } from './pose.js';
import { hiddenAxes, indexer, sliceBox, type View, windowMove, windowOf, scanBox } from './view.js';

const MAX_TURNED_SIDE = 2 ** 16;
const MAX_TURNED_VOXELS = 2 ** 26;

/** Gets a cell, and its index in the picture. */
type Visit<Result = void> = (point: Point, index: number) => Result;

export class Slicer {
  private ages?: Uint8Array;
  /** The colour class that each cell last had alive, plus one. */
  private decayHues?: Uint8Array;
  /** The view for which those two were kept. */
  private last?: View;
  /** Or, in a listed slice, the cells. */
  private listed: Int32Array = new Int32Array(0);

  /**
   * `resolution` is the picture's shape. Where it is smaller than the slice, cells merge. With a
   * `reach` the slices are lists of the cells that are within that many layers.
   */
  constructor(
    private readonly stepper: Stepper,
    private readonly mode: ColourMode,
    private readonly resolution: Shape,
    private readonly reach = 0,
  ) {}

  /** Generations to be sliced before one that is shown, for its colours to be right. */
  get lookBack(): number {
    if (isRamp(this.mode)) return 0;
    return Math.max(
      this.mode === 'age' ? AGES[AGES.length - 1] : 0,
      traitsOf(this.stepper.world.rule).decay,
    );
  }

  /** `again` says that no generation has passed since the last slice. */
  slice(view: View, again = false): Slice {
    const { stepper, mode } = this;
    if (!this.reach) this.moveTo(view);
    const { slice, scan } = this.reach
      ? this.list(view)
      : view.turn
        ? this.turned(view)
        : this.straight(view);
    const { voxels } = slice;
    const values = new Float32Array(mode === 'neighbours' ? voxels.length : 0);
    const colour = this.colourer(
      { ...view, axes: view.seen ?? view.axes },
      again,
      voxels.length,
      values,
    );
    const { low, high } = windowOf(view, stepper.world.shape);
    const merged =
      volume(view.axes.map((axis) => high[axis] - low[axis])) / volume(this.resolution);
    const counts = view.axes.length <= 2 && merged > 1 ? new Uint32Array(voxels.length) : undefined;
    if (traitsOf(stepper.world.rule).isContinuous) scan('alive', this.valuer(view, slice, colour));
    else {
      scan('alive', (point, i) => {
        voxels[i] ||= solid(colour(point, i));
        if (counts) counts[i]++;
      });
      if (counts) dimSparse(voxels, counts, merged);
    }
    if (this.showsCauses)
      scan('wasAlive', (point, i) => (voxels[i] ||= packVoxel(colour(point, i), 0.4, 0.45)));
    if (traitsOf(stepper.world.rule).decay > 0)
      scan('occupied', this.decayer(view, voxels, colour));
    // A listed slice's cells have no places until they are posed.
    if (slice.kind === 'voxels' && (mode === 'radius' || mode === 'height'))
      tintByPlace(slice, mode);
    if (mode === 'neighbours') tintByValue(slice, values);
    return slice;
  }

  /** A grid that has never stepped has no changes to tell of. */
  private get showsCauses(): boolean {
    return this.mode === 'cause' && this.stepper.age > 0;
  }

  /** What is remembered goes along with a window that moves, and says nothing of any other layer. */
  private moveTo(view: View): void {
    const { last = view, resolution } = this;
    const place = (each: View): string =>
      String([each.turn?.degrees, hiddenAxes(each).map((axis) => each.at[axis])]);
    const by = windowMove(last, view, resolution);
    const stays = place(last) === place(view) && !(view.turn && by.some(Boolean));
    [this.ages, this.decayHues] = [this.ages, this.decayHues].map((kept) =>
      kept && stays ? shifted(kept, resolution, by) : undefined,
    );
    this.last = view;
  }

  private list(view: View): Scanner {
    const { stepper, reach, listed } = this;
    const { world } = stepper;
    const rank = view.at.length;
    const { decay, isContinuous } = traitsOf(world.rule);
    let points = gather(stepper, view, reach, 'occupied');
    if (this.showsCauses)
      points = unionOfPoints(points, gather(stepper, view, reach, 'wasAlive'), rank).points;
    const before = (this.ages ?? this.decayHues) && matches(points, listed, rank);
    [this.ages, this.decayHues] = [this.ages, this.decayHues].map(
      (kept) => kept && before && Uint8Array.from(before, (i) => kept[i] ?? 0),
    );
    this.listed = points;
    const tests = {
      alive: (point: Point) => (decay === 0 && !this.showsCauses) || stepper.get(point) === 1,
      wasAlive: (point: Point) => stepper.wasAlive(point),
      occupied: (point: Point) => stepper.get(point) !== 0,
    };
    const slice = emptyList(points, listOrigin(view), isContinuous);
    return {
      slice,
      scan(which, visit) {
        const test = tests[which];
        forEachListed(world, slice, (point, i) => test(point) && visit(point, i));
      },
    };
  }

  private straight(view: View): Scanner {
    const indexOf = indexer(view, this.stepper.world.shape, this.resolution);
    return {
      slice: emptySlice(this.resolution),
      scan: (which, visit) =>
        scanBox(this.stepper, view, sliceBox(view), which, (place, point) =>
          visit(point, indexOf(place)),
        ),
    };
  }

  private turned(view: View): Scanner {
    const { stepper, resolution } = this;
    const { world } = stepper;
    const plane = turnPlane(view);
    const across = resolution.slice(0, -1);
    const indexOf = indexer(view, world.shape, across);
    const { low, high } = windowOf(view, world.shape);
    const length = high[plane[0]] - low[plane[0]];
    // The layers of a turned slice cannot merge.
    if (length > MAX_TURNED_SIDE || length * volume(across) > MAX_TURNED_VOXELS)
      throw new InputError(
        `turn= cannot draw a slice that is ${length} cells long and this wide; use a smaller n=, or fewer steps= in open space`,
      );
    const layers = layersOf(world, view);
    const scale = resolution[across.length] / length;
    const bounds = [layers[0].from, ...layers.map(({ to }) => to)].map(
      (z) => (z - low[plane[0]]) * scale,
    );
    return {
      slice: { ...emptySlice([...across, layers.length]), bounds },
      scan: (which, visit) =>
        layers.forEach(({ square }, layer) => {
          const at = [...view.at];
          plane.forEach(
            (axis, i) =>
              (at[axis] =
                world.edges === 'wrap' ? modulo(square[i], world.shape[axis]) : square[i]),
          );
          const first = layer * volume(across);
          stepper.scan(sliceBox({ ...view, axes: view.axes.slice(0, -1), at }), which, (point) =>
            visit(point, first + indexOf(point)),
          );
        }),
    };
  }

  /** Draws the cells of a continuous rule. Of cells that merge, the greatest shows. */
  private valuer(view: View, slice: Slice, colour: Visit<number>): Visit {
    const values = slice.kind === 'field' ? slice.values : new Float32Array(slice.voxels.length);
    const isFlat = view.axes.length < 3 && slice.kind === 'voxels';
    // A field's voxels hold the hue of every cell, however faint.
    const least = slice.kind === 'field' ? 1 / FULL : 0;
    const byValue = this.mode === 'state';
    return (point, i) => {
      const value = this.stepper.get(point);
      if (value <= values[i]) return;
      values[i] = value;
      const hue = byValue ? valueHue(value) : colour(point, i);
      slice.voxels[i] = isFlat
        ? packVoxel(hue, valueFade(value))
        : packVoxel(hue, 0, Math.max(least, valueSize(value)));
    };
  }

  /** A decaying cell keeps the class that it last had alive, if that was seen, and fades. On a ramp it stays whole. */
  private decayer(view: View, voxels: Int32Array, colour: Visit<number>): Visit {
    const { stepper, mode } = this;
    if (isRamp(mode)) return (point, i) => (voxels[i] ||= solid(colour(point, i)));
    const { decay } = traitsOf(stepper.world.rule);
    const hues = (this.decayHues ??= new Uint8Array(voxels.length));
    return (point, i) => {
      if (voxels[i]) return void (hues[i] = hueOf(voxels[i]) + 1);
      const gone = (stepper.get(point) - 1) / (decay + 1);
      const hue = hues[i] ? hues[i] - 1 : mode === 'axis' ? colour(point, i) : 0;
      voxels[i] = packVoxel(hue, 0.15 + 0.7 * gone, view.axes.length > 2 ? 1 - 0.6 * gone : 1);
    };
  }

  private colourer(
    view: View,
    again: boolean,
    length: number,
    values: Float32Array,
  ): Visit<number> {
    const { stepper, mode } = this;
    const { shape, rule } = stepper.world;
    if (mode === 'axis') {
      const hues = range(shape.length).map((axis) => axisHue(view, axis));
      if (traitsOf(rule).isContinuous) return (point) => hues[steepestAxis(stepper, point)];
      const probe = probeFor(stepper, range(shape.length));
      return (point) => hues[probe.dominantAxis(point)];
    }
    if (mode === 'neighbours') {
      const probe = probeFor(stepper, range(shape.length));
      return (point, i) => {
        values[i] = -probe.neighbours(point);
        return 0;
      };
    }
    if (mode === 'state') {
      const stages = Math.max(1, traitsOf(rule).decay);
      return (point) => Math.round((RAMP_END * (stepper.get(point) - 1)) / stages);
    }
    // A listed cell is given this hue when it is drawn.
    if (mode === 'hidden' && !this.reach) {
      const offsetOf = offsetFrom(stepper.world, view);
      return (point) => offsetHue(offsetOf(point));
    }
    if (mode === 'age') {
      const ages = new Uint8Array(length);
      const before = this.ages;
      this.ages = ages;
      return (_point, i) => {
        ages[i] = Math.max(1, Math.min(255, (before?.[i] ?? 0) + (again ? 0 : 1)));
        return AGES.findLastIndex((age) => age <= ages[i]);
      };
    }
    if (!this.showsCauses) return () => 0;
    const isHidden = causeTest(stepper, view);
    return (point) => {
      if ((stepper.get(point) === 1) === stepper.wasAlive(point)) return CAUSE_HUES.stayed;
      return isHidden(point) ? CAUSE_HUES.hidden : CAUSE_HUES.visible;
    };
  }
}

/** An empty slice, and a way to visit the cells that fall in it. */
interface Scanner {
  readonly slice: Slice;
  readonly scan: (which: Selection, visit: Visit) => void;
}

/** Where `merged` cells share a pixel, it is dimmer the fewer of them are alive. */
function dimSparse(voxels: Int32Array, counts: Uint32Array, merged: number): void {
  for (let i = 0; i < voxels.length; i++) {
    const fade = 0.7 * Math.max(0, 1 - (4 * counts[i]) / merged);
    if (voxels[i]) voxels[i] = packVoxel(hueOf(voxels[i]), fade, sizeOf(voxels[i]));
  }
}
