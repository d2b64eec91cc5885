/** Turns a grid into the picture of its slice, or of its projection. */
import { range, stridesOf, volume, type Point, type Shape } from '../engine/shape.js';
import type { Stepper } from '../engine/stepper.js';
import { causeTest } from './cause.js';
import { probeFor } from './probe.js';
import { emptySlice, hueOf, packVoxel, sizeOf, solid, type Slice } from './slice.js';
import { hiddenAxes, sliceBox, type View } from './view.js';

export type ColourMode = 'axis' | 'age' | 'depth' | 'plain' | 'cause';

/** Hidden axes beyond this many share colour classes. */
export const HIDDEN_HUES = 3;
/** The age at which each colour class of `color=age` starts. */
export const AGES = [1, 2, 3, 5, 9, 17];
export const CAUSE_HUES = { stayed: 0, visible: 1, hidden: 2 };
/** The colour class of every cell in a projection. */
export const PROJECTION_HUE = 15;

export interface Moment {
  /** Whether the grid has ever stepped, so that its previous plane tells of changes. */
  readonly stepped: boolean;
  /** Whether a generation has passed since the last slice. */
  readonly older: boolean;
}

/** Gives the colour class of a cell, which is at `index` in the picture. */
type Colourer = (point: Point, index: number) => number;

export class Slicer {
  private ages?: Uint8Array;
  /** The colour class that each cell last had alive, plus one. */
  private decayHues?: Uint8Array;
  /** Where the slice lay when those two were kept. They say nothing of any other layer. */
  private place = '';
  private readonly strides: number[];

  /** `resolution` is the picture's shape. Where it is smaller than the slice, cells merge. */
  constructor(
    private readonly stepper: Stepper,
    private readonly mode: ColourMode,
    private readonly resolution: Shape,
  ) {
    this.strides = stridesOf(resolution);
  }

  /** Generations to be sliced before one that is shown, for its colours to be right. */
  get memory(): number {
    return Math.max(
      this.mode === 'age' ? AGES[AGES.length - 1] : 0,
      this.stepper.world.rule.states - 2,
    );
  }

  slice(view: View, moment: Moment): Slice {
    const { stepper } = this;
    if (this.place !== view.at.join()) this.ages = this.decayHues = undefined;
    this.place = view.at.join();
    const slice = emptySlice(this.resolution);
    const { voxels } = slice;
    const indexOf = this.indexer(view);
    const colour = this.colourer(view, moment);
    const ghosts = this.mode === 'cause' && moment.stepped;
    const merged =
      view.axes.length <= 2 &&
      view.axes.some((axis, i) => stepper.world.shape[axis] > this.resolution[i]);
    const counts = merged ? new Uint32Array(voxels.length) : undefined;
    stepper.scan(sliceBox(view), 'alive', (point) => {
      const i = indexOf(point);
      voxels[i] ||= solid(colour(point, i));
      if (counts) counts[i]++;
    });
    if (counts)
      dimSparse(
        voxels,
        counts,
        volume(view.axes.map((axis) => stepper.world.shape[axis])) / voxels.length,
      );
    if (ghosts) {
      stepper.scan(sliceBox(view), 'wasAlive', (point) => {
        const i = indexOf(point);
        voxels[i] ||= packVoxel(colour(point, i), 0.4, 0.45);
      });
    }
    if (stepper.world.rule.states > 2)
      this.addDecay(view, voxels, this.mode === 'axis' ? colour : () => 0);
    return slice;
  }

  /** All hidden layers at once, brighter where more of them are alive. */
  projection(view: View): Slice {
    const { stepper } = this;
    const slice = emptySlice(this.resolution);
    const counts = new Uint32Array(slice.voxels.length);
    const indexOf = this.indexer(view);
    let most = 1;
    stepper.scan(sliceBox({ ...view, axes: range(view.at.length) }), 'alive', (point) => {
      most = Math.max(most, ++counts[indexOf(point)]);
    });
    const isVolume = view.axes.length > 2;
    const crowded = most > 4;
    const floor = Math.max(0, counts.reduce((least, count) => Math.min(least, count)) - 1);
    counts.forEach((count, i) => {
      if (count === 0) return;
      const strength = (count - floor) / (most - floor);
      // In a crowded volume the faint cells are small too, so that the bright ones show through.
      const size = isVolume && crowded ? 0.15 + 0.85 * strength : 1;
      slice.voxels[i] = packVoxel(
        PROJECTION_HUE,
        (crowded ? 0.85 : 0.45) * (1 - strength) ** (isVolume ? 2 : 1),
        size,
      );
    });
    return slice;
  }

  /** A decaying cell keeps the colour that it last had alive, if that was seen, and fades. */
  private addDecay(view: View, voxels: Uint16Array, colourNow: Colourer): void {
    const { stepper } = this;
    const hues = (this.decayHues ??= new Uint8Array(voxels.length));
    const indexOf = this.indexer(view);
    stepper.scan(sliceBox(view), 'occupied', (point) => {
      const i = indexOf(point);
      const gone = (stepper.get(point) - 1) / (stepper.world.rule.states - 1);
      if (voxels[i]) hues[i] = hueOf(voxels[i]) + 1;
      else
        voxels[i] = packVoxel(
          hues[i] ? hues[i] - 1 : colourNow(point, i),
          0.15 + 0.7 * gone,
          view.axes.length > 2 ? 1 - 0.6 * gone : 1,
        );
    });
  }

  private indexer({ axes }: View): (point: Point) => number {
    const { stepper } = this;
    const { resolution, strides } = this;
    const scales = axes.map((axis, i) => resolution[i] / stepper.world.shape[axis]);
    return (point) => {
      let index = 0;
      for (let i = 0; i < axes.length; i++)
        index += ((point[axes[i]] * scales[i]) | 0) * strides[i];
      return index | 0;
    };
  }

  private colourer(view: View, { stepped, older }: Moment): Colourer {
    const { stepper } = this;
    if (this.mode === 'axis') {
      const probe = probeFor(stepper, range(stepper.world.shape.length));
      const hues = range(stepper.world.shape.length).map((axis) => axisHue(view, axis));
      return (point) => hues[probe.dominantAxis(point)];
    }
    if (this.mode === 'age') {
      const ages = new Uint8Array(volume(this.resolution));
      const before = this.ages;
      this.ages = ages;
      return (_point, i) => {
        ages[i] = Math.max(1, Math.min(255, (before?.[i] ?? 0) + (older ? 1 : 0)));
        return AGES.findLastIndex((age) => age <= ages[i]);
      };
    }
    if (this.mode !== 'cause' || !stepped) return () => 0;
    const isHidden = causeTest(stepper, view);
    return (point) => {
      if ((stepper.get(point) === 1) === stepper.wasAlive(point)) return CAUSE_HUES.stayed;
      return isHidden(point) ? CAUSE_HUES.hidden : CAUSE_HUES.visible;
    };
  }
}

/** The colour class of an axis: the visible ones come first. */
export function axisHue(view: View, axis: number): number {
  const visible = view.axes.indexOf(axis);
  return visible >= 0 ? visible : view.axes.length + (hiddenAxes(view).indexOf(axis) % HIDDEN_HUES);
}

/** Where `merged` cells share a pixel, it is dimmer the fewer of them are alive. */
function dimSparse(voxels: Uint16Array, counts: Uint32Array, merged: number): void {
  for (let i = 0; i < voxels.length; i++) {
    const fade = 0.7 * Math.max(0, 1 - (4 * counts[i]) / merged);
    if (voxels[i]) voxels[i] = packVoxel(hueOf(voxels[i]), fade, sizeOf(voxels[i]));
  }
}
