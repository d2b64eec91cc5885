/** Turns cells into voxels: those of a slice, or all the hidden layers at once as a projection. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { probeFor } from '../engine/probe.js';
import { type Point, range, type Shape, volume } from '../engine/shape.js';
import type { Selection, Stepper } from '../engine/stepper.js';
import { causeTest } from './cause.js';
import {
  AGES,
  axisHue,
  CAUSE_HUES,
  type ColourMode,
  isByPlace,
  isRamp,
  offsetFrom,
  offsetHue,
  steepestAxis,
  tint,
} from './colouring.js';
import { boxNear, forEachListed, gather, matches } from './list.js';
import { layersOf, turnPlane } from './pose.js';
import {
  emptySlice,
  faded,
  FULL,
  hueOf,
  type ListedSlice,
  packVoxel,
  PROJECTION_HUE,
  RAMP_END,
  shifted,
  sizeOf,
  type Slice,
  solid,
  valueHue,
  valueFade,
  valueSize,
} from './slice.js';
import { hiddenAxes, indexer, sliceBox, type View, windowMove, windowOf, scanBox } from './view.js';

/** In a projection, a full continuous cell counts as this many. */
const VALUE_STEPS = 32;
const MAX_TURNED_SIDE = 2 ** 16;
const MAX_TURNED_VOXELS = 2 ** 26;

/** Gets a cell, and its index in the picture. */
type Visit<Result = void> = (point: Point, index: number) => Result;

const NO_HUE: Visit<number> = () => 0;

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
   * `reach` the slices are lists of the cells that are within that many layers. Those that are more
   * than `drawn` layers off show only in the ghost, and need no colour.
   */
  constructor(
    private readonly stepper: Stepper,
    private readonly mode: ColourMode,
    private readonly resolution: Shape,
    private readonly reach = 0,
    private readonly drawn = Infinity,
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
    const { isContinuous, decay } = traitsOf(stepper.world.rule);
    const { slice, scan } = this.reach ? this.list(view) : this.grid(view);
    const { voxels } = slice;
    const values = new Float32Array(mode === 'neighbours' ? voxels.length : 0);
    const colour = this.colourer({ ...view, axes: view.seen ?? view.axes }, again, slice, values);
    const { low, high } = windowOf(view, stepper.world.shape);
    const merged =
      volume(view.axes.map((axis) => high[axis] - low[axis])) / volume(this.resolution);
    const counts = view.axes.length <= 2 && merged > 1 ? new Uint32Array(voxels.length) : undefined;
    if (isContinuous) scan('alive', this.valuer(view, slice, colour));
    else if (this.reach && decay === 0 && (colour === NO_HUE || mode === 'axis')) {
      voxels.fill(solid(0));
      if (colour !== NO_HUE) this.colourDrawn(view, slice as ListedSlice, colour);
    } else {
      scan('alive', (point, i) => {
        voxels[i] ||= solid(colour(point, i));
        if (counts) counts[i]++;
      });
      if (counts) dimSparse(voxels, counts, merged);
    }
    if (this.showsCauses)
      scan('wasAlive', (point, i) => (voxels[i] ||= packVoxel(colour(point, i), 0.4, 0.45)));
    if (decay > 0) scan('occupied', this.decayer(view, voxels, colour));
    // A listed slice's cells have no places until they are posed.
    if (slice.kind === 'voxels' && isByPlace(mode)) tint(slice, mode);
    if (mode === 'neighbours') tint(slice, values);
    return slice;
  }

  /**
   * The projection, in which a place is brighter where more of its layers are alive. If it is `thinned`,
   * a crowded volume shows only its fullest places, so as not to be a solid block.
   */
  flatten(view: View, thinned = false): Slice {
    const { stepper, mode, resolution } = this;
    const { world } = stepper;
    const slice = emptySlice(resolution);
    const { voxels } = slice;
    const indexOf = indexer(view, world.shape, resolution);
    const scan = (visit: Visit): void =>
      scanBox(stepper, view, sliceBox(view, Infinity), 'alive', (at, point) =>
        visit(point, indexOf(at)),
      );
    const whole = !view.window && view.axes.every((axis, i) => resolution[i] === world.shape[axis]);
    // Each place holds its count, until that is turned into a voxel.
    if (whole && stepper.countLayers) stepper.countLayers(view.axes, voxels);
    else if (!traitsOf(world.rule).isContinuous) scan((_, i) => voxels[i]++);
    else scan((point, i) => (voxels[i] += Math.round(VALUE_STEPS * stepper.get(point))));
    const byCount = voxelsByCount(voxels, view.axes.length > 2, thinned);
    for (let i = 0; i < voxels.length; i++) voxels[i] = byCount[voxels[i]];
    if (isByPlace(mode)) tint(slice, mode);
    if (mode !== 'hidden') return slice;

    // Of the cells that fall on one place, the nearest to the slice gives it its colour.
    const offsetOf = offsetFrom(world, view);
    const nearest = new Float32Array(voxels.length).fill(Infinity);
    scan((point, i) => {
      const offset = offsetOf(point);
      if (Math.abs(offset - 0.25) < Math.abs(nearest[i] - 0.25)) nearest[i] = offset;
    });
    // However a crowd is thinned, the slice's own cells stay in it.
    for (let i = 0; i < voxels.length; i++) {
      const size = nearest[i] === 0 ? Math.max(0.6, sizeOf(voxels[i])) : sizeOf(voxels[i]);
      if (size > 0) voxels[i] = packVoxel(offsetHue(nearest[i]), 0, size);
    }
    return slice;
  }

  /** A grid that has never stepped has no changes to tell of. */
  private get showsCauses(): boolean {
    return this.mode === 'cause' && this.stepper.age > 0;
  }

  private list(view: View): Scanner {
    const { stepper } = this;
    const slice = gather(stepper, view, this.reach, this.showsCauses);
    const before =
      (this.ages ?? this.decayHues) && matches(slice.points, this.listed, view.at.length);
    this.carry((kept) => before && Uint8Array.from(before, (i) => kept[i] ?? 0));
    this.listed = slice.points;
    const isAllAlive = traitsOf(stepper.world.rule).decay === 0 && !this.showsCauses;
    const tests = {
      alive: (point: Point) => isAllAlive || stepper.get(point) === 1,
      wasAlive: (point: Point) => stepper.wasAlive(point),
      occupied: (point: Point) => stepper.get(point) !== 0,
    };
    const scan: Scanner['scan'] = (which, visit) => {
      const test = tests[which];
      forEachListed(stepper.world, slice, (point, i) => test(point) && visit(point, i));
    };
    return { slice, scan };
  }

  private colourDrawn(view: View, slice: ListedSlice, colour: Visit<number>): void {
    const { voxels } = slice;
    const [axis] = hiddenAxes(view);
    const { low, high } = boxNear(
      { ...view, beyond: undefined },
      view.turn ? Infinity : this.drawn,
    );
    const paint: Visit = (point, i) => (voxels[i] = solid(colour(point, i)));
    forEachListed(
      this.stepper.world,
      slice,
      paint,
      axis === undefined ? undefined : [axis, low[axis], high[axis]],
    );
  }

  /** A straight slice is one layer of the picture, and a turned one is a stack of them. */
  private grid(view: View): Scanner {
    const { stepper, resolution, last = view } = this;
    // What is remembered goes along with a window that moves, and says nothing of any other layer.
    const place = (each: View): string =>
      String([each.turn?.degrees, hiddenAxes(each).map((axis) => each.at[axis])]);
    const by = windowMove(last, view, resolution);
    const stays = place(last) === place(view) && !(view.turn && by.some(Boolean));
    this.carry((kept) => (stays ? shifted(kept, resolution, by) : undefined));
    this.last = view;
    const across = view.turn ? resolution.slice(0, -1) : resolution;
    const indexOf = indexer(view, stepper.world.shape, across);
    const { slice, layers } = view.turn
      ? this.turned(view, across)
      : { slice: emptySlice(across), layers: [view] };
    const scan: Scanner['scan'] = (which, visit) =>
      layers.forEach((layer, i) => {
        const first = i * volume(across);
        scanBox(stepper, layer, sliceBox(layer), which, (at, point) =>
          visit(point, first + indexOf(at)),
        );
      });
    return { slice, scan };
  }

  private turned(view: View, across: Shape): { slice: Slice; layers: View[] } {
    const { world } = this.stepper;
    const [axis] = turnPlane(view);
    const { low, high } = windowOf(view, world.shape);
    const length = high[axis] - low[axis];
    // The layers of a turned slice cannot merge.
    if (length > MAX_TURNED_SIDE || length * volume(across) > MAX_TURNED_VOXELS)
      throw new InputError(
        `turn= cannot draw a slice that is ${length} cells long and this wide; use a smaller n=, or fewer steps= in open space`,
      );
    const { layers, bounds } = layersOf(world, view);
    const scale = this.resolution[across.length] / length;
    const slice = emptySlice([...across, layers.length]);
    return { slice: { ...slice, bounds: bounds.map((z) => (z - low[axis]) * scale) }, layers };
  }

  /** Moves what is remembered of each cell to its place in the next slice. */
  private carry(move: (kept: Uint8Array) => Uint8Array | undefined): void {
    this.ages &&= move(this.ages);
    this.decayHues &&= move(this.decayHues);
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

  private colourer(view: View, again: boolean, slice: Slice, values: Float32Array): Visit<number> {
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
      const ages = new Uint8Array(slice.voxels.length);
      const before = this.ages;
      this.ages = ages;
      return (_point, i) => {
        ages[i] = Math.max(1, Math.min(255, (before?.[i] ?? 0) + (again ? 0 : 1)));
        return AGES.findLastIndex((age) => age <= ages[i]);
      };
    }
    if (!this.showsCauses) return NO_HUE;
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
    if (voxels[i]) voxels[i] = faded(voxels[i], fade);
  }
}

/** The voxel for each count that occurs. */
function voxelsByCount(counts: Int32Array, isSolid: boolean, thinned: boolean): Int32Array {
  let least = counts[0];
  let most = 1;
  let total = 0;
  let squares = 0;
  for (let i = 0; i < counts.length; i++) {
    least = Math.min(least, counts[i]);
    most = Math.max(most, counts[i]);
    total += counts[i];
    squares += counts[i] * counts[i];
  }
  const mean = total / counts.length;
  const deviation = Math.sqrt(squares / counts.length - mean ** 2);
  const crowded = most > 4;
  const floor = Math.max(0, least - 1);
  return new Int32Array(most + 1).map((_, count) => {
    if (count <= floor) return 0;
    const strength = (count - floor) / (most - floor);
    const fade = (crowded ? 0.85 : 0.45) * (1 - strength) ** (isSolid ? 2 : 1);
    if (!isSolid || !crowded) return packVoxel(PROJECTION_HUE, fade);
    // The faint cells are small too, so that the bright ones show through.
    if (!thinned || mean < 0.3 || counts.length < 4096 || deviation < 0.01)
      return packVoxel(PROJECTION_HUE, fade, 0.15 + 0.85 * strength);
    const excess = (count - mean) / deviation;
    return packVoxel(PROJECTION_HUE, fade / 2, excess < 0.9 ? 0 : Math.min(1, 0.4 * excess));
  });
}
