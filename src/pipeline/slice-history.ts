/** Takes the slices of a simulation, one for each panel, and keeps what they remember of the past. */
import { dot, forEachPoint, type Point, range, stridesOf, volume } from '../engine/shape.js';
import { REACHES, type Shot } from '../renderer/frame.js';
import { type Panel, placeIn } from '../renderer/layout.js';
import { isCut, isLit, tweenOf } from '../renderer/look.js';
import { isByPlace, tint } from '../slicer/colouring.js';
import {
  between,
  emptySlice,
  faded,
  MARKER_HUE,
  packVoxel,
  type Slice,
  type VoxelSlice,
} from '../slicer/slice.js';
import { Slicer } from '../slicer/slicer.js';
import { type View, windowOf } from '../slicer/view.js';
import type { Simulation } from './world/simulation.js';

export class SliceHistory {
  /** By panel, and by which of the layers round a place between layers it slices. */
  private readonly slicers = new Map<string, Slicer>();
  /** By panel, the latest generations that it shows, oldest first. */
  private readonly layers: Slice[][] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly shot: Shot,
  ) {}

  /** Generations to be taken before one that is shown, for it to look as it would in a longer run. */
  get lookBack(): number {
    const { panels } = this.shot.layout;
    const depth = Math.max(...panels.map((each) => this.depthOf(each)));
    return this.slicerFor(panels[0]).lookBack + depth;
  }

  /** `again` takes the same generation anew, after an edit or a move, and leaves the past as it was. */
  take(view: View, again = false): Slice[] {
    this.remember(view, again);
    const { look, layout } = this.shot;
    return layout.panels.map((panel, i) => {
      const layers = this.layers[i];
      const depth = this.depthOf(panel);
      const slice = depth ? stackOf(layers, depth, panel.resolution[2] ?? depth) : layers[0];
      if (look.past && isByPlace(look.mode)) tint(slice, look.mode);
      if (look.cut && slice.kind === 'voxels' && panel.axes.length > 2)
        cutAway(slice, look.cut, panel);
      return slice;
    });
  }

  /** Takes in a generation that will not be shown, but that a later one remembers. */
  remember(view: View, again = false): void {
    const isEarly = this.simulation.age <= (this.shot.look.past?.from ?? -1);
    this.shot.layout.panels.forEach((panel, i) => {
      const kept = isEarly ? [] : (this.layers[i] ?? []);
      if (again) kept.pop();
      kept.push(this.sliceFor(panel, view, again));
      this.layers[i] = kept.slice(-(this.depthOf(panel) || 1));
    });
  }

  /** How many generations a panel lays along its last axis, or 0 if it has no time in it. */
  private depthOf({ trailRows }: Panel): number {
    return this.shot.look.past?.generations ?? trailRows;
  }

  private slicerFor({ kind, resolution }: Panel, side = ''): Slicer {
    const { mode, past, surface } = this.shot.look;
    const reach = kind === 'slice' ? this.shot.look.reach : 0;
    // The slice may lie half a layer off, and its reach allows for a glide.
    const drawn = reach < REACHES.ghost ? Infinity : REACHES[surface] + 0.5 + reach - REACHES.ghost;
    const shape = past ? resolution.slice(0, 2) : resolution;
    const slicer =
      this.slicers.get(kind + side) ??
      new Slicer(this.simulation.stepper, mode, shape, reach, drawn);
    this.slicers.set(kind + side, slicer);
    return slicer;
  }

  /** A grid of voxels between two layers is a tween of them. */
  private sliceFor(panel: Panel, view: View, again: boolean, side = ''): Slice {
    const { look } = this.shot;
    const { beyond = [], at } = view;
    const slicer = this.slicerFor(panel, side);
    if (panel.kind === 'projection')
      return slicer.flatten(view, isLit(look) || look.coarse !== undefined);
    if (panel.kind === 'world') {
      const slice = slicer.slice({ ...view, seen: view.axes, axes: panel.axes }, again);
      const { low } = windowOf(view, this.simulation.stepper.world.shape);
      return markSlice(slice, placeIn(panel, low, at).slice(view.axes.length).map(Math.floor));
    }
    const axis = look.reach ? -1 : beyond.findIndex(Boolean);
    if (axis < 0) return slicer.slice(view, again);
    const [near, far] = [0, Math.sign(beyond[axis])].map((by) => {
      const moved = { ...view, at: at.with(axis, at[axis] + by), beyond: beyond.with(axis, 0) };
      return this.sliceFor(panel, moved, again, `${side} ${by}`);
    });
    return between(near, far, Math.abs(beyond[axis]), tweenOf(look, 1));
  }
}

/** Takes away what lies past the middle of a panel in the way given, 1 or -1, along every axis that has one. */
function cutAway({ shape, voxels, bounds }: VoxelSlice, ways: Point, { resolution }: Panel): void {
  const spans = shape.map((side, axis) => {
    const middleOf = (x: number): number =>
      bounds && axis === shape.length - 1 ? (bounds[x] + bounds[x + 1]) / 2 : x + 0.5;
    const gone = range(side).filter((x) => isCut(ways[axis], middleOf(x) - resolution[axis] / 2));
    return gone.length > 0 ? [gone[0], gone[0] + gone.length] : [0, 0];
  });
  const strides = stridesOf(shape);
  const [low, high] = [0, 1].map((end) => spans.map((span) => span[end]));
  forEachPoint(low, high.with(0, low[0] + 1), (row) =>
    voxels.fill(0, dot(row, strides), dot(row, strides) + high[0] - low[0]),
  );
}

/**
 * Marks a slice in the picture of its whole world, whose last axes are the hidden ones and have
 * these coordinates. Cells outside it fade, and its empty cells show faintly.
 */
function markSlice(slice: Slice, hidden: Point): Slice {
  const { shape, voxels } = slice;
  const k = shape.length - hidden.length;
  const length = volume(shape.slice(0, k));
  const inside = hidden.every((x, i) => x >= 0 && x < shape[k + i]);
  const start = inside ? dot(hidden, stridesOf(shape).slice(k)) : Infinity;
  const marker = shape.length > 2 ? packVoxel(MARKER_HUE, 0.1, 0.2) : packVoxel(MARKER_HUE, 0.72);
  voxels.forEach((voxel, i) => {
    if (i >= start && i < start + length) voxels[i] ||= marker;
    else if (voxel) voxels[i] = faded(voxel, 0.55);
  });
  return slice;
}

/**
 * Lays time along one more axis. `layers` are the latest generations, oldest first, and there is room for `generations` of them in
 * `side` places. A line has its present at the top, and its past dims as it moves down. A plane is
 * built up from the floor, whole, so that it can be lit and printed.
 */
function stackOf(layers: readonly Slice[], generations: number, side: number): Slice {
  const { shape } = layers[0];
  const isLine = shape.length === 1;
  const stack = emptySlice([...shape, side]);
  layers.forEach(({ voxels }, i) => {
    const place = isLine ? layers.length - 1 - i : Math.floor((i * side) / generations);
    const fade = isLine && place > 0 ? 0.3 + (0.58 * place) / side : 0;
    for (let cell = 0, at = place * volume(shape); cell < voxels.length; cell++, at++) {
      const voxel = voxels[cell];
      if (voxel === 0) continue;
      stack.voxels[at] ||= fade ? faded(voxel, fade) : voxel;
    }
  });
  return stack;
}
