/** Turns a grid into the picture of its slice, or of its shadow. */
import type { FastStepper } from '../engine/fast/stepper.js';
import { bitAt } from '../engine/grid.js';
import { range, stridesOf, volume, type Point, type Shape } from '../engine/shape.js';
import { causeTest } from './cause.js';
import { probeFor } from './probe.js';
import { emptySlice, hueOf, look, sizeOf, solid, type Slice } from './slice.js';
import { hiddenAxes, scanSlice, type View } from './view.js';

export type ColourMode = 'axis' | 'age' | 'depth' | 'plain' | 'cause';

/** Hidden axes beyond this many share colour classes. */
export const HIDDEN_HUES = 3;
/** The age at which each colour class of `color=age` starts. */
export const AGES = [1, 2, 3, 5, 9, 17];
export const CAUSE_HUES = { stayed: 0, visible: 1, hidden: 2 };
/** The colour class of every cell in a shadow. */
export const SHADOW_HUE = 15;

export interface Moment {
  /** Whether the grid has ever stepped, so that its previous plane tells of changes. */
  readonly stepped: boolean;
  /** Whether a generation has passed since the last slice. */
  readonly older: boolean;
}

/** Gives the colour class of a cell, which is at `index` in the picture. */
type Colourer = (point: Point, bit: number, index: number) => number;

export class Slicer {
  private ages?: Uint8Array;
  /** The colour class that each cell last had alive, plus one. */
  private decayHues?: Uint8Array;
  /** Where the slice lay when those two were kept. They say nothing of any other layer. */
  private place = '';
  private readonly strides: number[];

  /** `resolution` is the picture's shape. Where it is smaller than the slice, cells merge. */
  constructor(
    private readonly stepper: FastStepper,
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
    const { grid } = this.stepper;
    if (this.place !== view.at.join()) this.ages = this.decayHues = undefined;
    this.place = view.at.join();
    const slice = emptySlice(this.resolution);
    const { looks } = slice;
    const indexOf = this.indexer(view);
    const colour = this.colourer(view, moment);
    const ghosts = this.mode === 'cause' && moment.stepped;
    const merged =
      view.axes.length <= 2 && view.axes.some((axis, i) => grid.shape[axis] > this.resolution[i]);
    const counts = merged ? new Uint32Array(looks.length) : undefined;
    scanSlice(grid, view, [grid.alive], (point, bit) => {
      const i = indexOf(point);
      looks[i] ||= solid(colour(point, bit, i));
      if (counts) counts[i]++;
    });
    if (counts)
      dimSparse(looks, counts, volume(view.axes.map((axis) => grid.shape[axis])) / looks.length);
    if (ghosts) {
      scanSlice(grid, view, [grid.previous], (point, bit) => {
        const i = indexOf(point);
        looks[i] ||= look(colour(point, bit, i), 0.4, 0.45);
      });
    }
    if (grid.decay.length > 0) this.addDecay(view, looks, this.mode === 'axis' ? colour : () => 0);
    return slice;
  }

  /** All hidden layers at once, brighter where more of them are alive. */
  shadow(view: View): Slice {
    const { grid } = this.stepper;
    const slice = emptySlice(this.resolution);
    const counts = new Uint32Array(slice.looks.length);
    const indexOf = this.indexer(view);
    let most = 1;
    scanSlice(grid, { ...view, axes: range(grid.shape.length) }, [grid.alive], (point) => {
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
      slice.looks[i] = look(
        SHADOW_HUE,
        (crowded ? 0.85 : 0.45) * (1 - strength) ** (isVolume ? 2 : 1),
        size,
      );
    });
    return slice;
  }

  /** A decaying cell keeps the colour that it last had alive, if that was seen, and fades. */
  private addDecay(view: View, looks: Uint16Array, colourNow: Colourer): void {
    const { grid } = this.stepper;
    const hues = (this.decayHues ??= new Uint8Array(looks.length));
    const indexOf = this.indexer(view);
    scanSlice(grid, view, grid.planes(), (point, bit) => {
      const i = indexOf(point);
      const gone = (grid.stateAt(bit) - 1) / (this.stepper.world.rule.states - 1);
      if (looks[i]) hues[i] = hueOf(looks[i]) + 1;
      else
        looks[i] = look(
          hues[i] ? hues[i] - 1 : colourNow(point, bit, i),
          0.15 + 0.7 * gone,
          view.axes.length > 2 ? 1 - 0.6 * gone : 1,
        );
    });
  }

  private indexer({ axes }: View): (point: Point) => number {
    const { grid } = this.stepper;
    const { resolution, strides } = this;
    const scales = axes.map((axis, i) => resolution[i] / grid.shape[axis]);
    return (point) => {
      let index = 0;
      for (let i = 0; i < axes.length; i++)
        index += ((point[axes[i]] * scales[i]) | 0) * strides[i];
      return index | 0;
    };
  }

  private colourer(view: View, { stepped, older }: Moment): Colourer {
    const { grid } = this.stepper;
    if (this.mode === 'axis') {
      const probe = probeFor(this.stepper, range(grid.shape.length));
      const hues = range(grid.shape.length).map((axis) => axisHue(view, axis));
      return (point, bit) => hues[probe.dominantAxis(grid.alive, point, bit)];
    }
    if (this.mode === 'age') {
      const ages = new Uint8Array(volume(this.resolution));
      const before = this.ages;
      this.ages = ages;
      return (_point, _bit, i) => {
        ages[i] = Math.max(1, Math.min(255, (before?.[i] ?? 0) + (older ? 1 : 0)));
        return AGES.findLastIndex((age) => age <= ages[i]);
      };
    }
    if (this.mode !== 'cause' || !stepped) return () => 0;
    const isHidden = causeTest(this.stepper, view);
    return (point, bit) => {
      if (bitAt(grid.alive, bit) === bitAt(grid.previous, bit)) return CAUSE_HUES.stayed;
      return isHidden(point, bit) ? CAUSE_HUES.hidden : CAUSE_HUES.visible;
    };
  }
}

/** The colour class of an axis: the visible ones come first. */
export function axisHue(view: View, axis: number): number {
  const visible = view.axes.indexOf(axis);
  return visible >= 0 ? visible : view.axes.length + (hiddenAxes(view).indexOf(axis) % HIDDEN_HUES);
}

/** Where `merged` cells share a pixel, it is dimmer the fewer of them are alive. */
function dimSparse(looks: Uint16Array, counts: Uint32Array, merged: number): void {
  for (let i = 0; i < looks.length; i++) {
    const fade = 0.7 * Math.max(0, 1 - (4 * counts[i]) / merged);
    if (looks[i]) looks[i] = look(hueOf(looks[i]), fade, sizeOf(looks[i]));
  }
}
