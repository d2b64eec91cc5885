import { modulo, type Shape } from '../engine/shape.js';
import type { Shot } from '../renderer/frame.js';
import { tweenOf, isLit } from '../renderer/look.js';
import { type Panel, placeIn } from '../renderer/layout.js';
import type { Simulation } from './world/simulation.js';
import { tintByPlace } from '../slicer/colouring.js';
import { cutAway, markSlice, stackOf } from '../slicer/edit.js';
import { flatten } from '../slicer/projection.js';
import { between, type Slice } from '../slicer/slice.js';
import { Slicer } from '../slicer/slicer.js';
import { type View, windowOf } from '../slicer/view.js';

/** Takes the slices of a simulation, one for each panel, and keeps what they remember of the past. */
export class SliceHistory {
  /** By panel, and by which of the layers round a place between layers it slices. */
  private readonly slicers = new Map<string, Slicer>();
  /** By panel, the latest generations that it shows, oldest first. */
  private readonly layers: Slice[][];

  constructor(
    private readonly simulation: Simulation,
    private readonly shot: Shot,
  ) {
    this.layers = shot.layout.panels.map(() => []);
  }

  /** Generations to be taken before one that is shown, for it to look as it would in a longer run. */
  get lookBack(): number {
    const { panels } = this.shot.layout;
    return (
      this.slicerFor(panels[0]).lookBack + Math.max(...panels.map((each) => this.depthOf(each)))
    );
  }

  /** `again` takes the same generation anew, after an edit or a move, and leaves the past as it was. */
  take(view: View, again = false): Slice[] {
    this.remember(view, again);
    const { look, layout } = this.shot;
    const { low, high } = windowOf(view, this.simulation.stepper.world.shape);
    const middle = [
      ...low.map((x, axis) => (x + high[axis]) / 2),
      (look.past?.generations ?? 0) / 2,
    ];
    return layout.panels.map((panel, i) => {
      const depth = this.depthOf(panel);
      const side = panel.resolution[2] ?? depth;
      const slice = depth
        ? stackOf(
            this.layers[i].filter((each) => each.kind === 'voxels'),
            depth,
            side,
          )
        : this.layers[i][0];
      if (
        slice.kind === 'voxels' &&
        look.past &&
        (look.mode === 'radius' || look.mode === 'height')
      )
        tintByPlace(slice, look.mode);
      if (look.cut && slice.kind === 'voxels' && panel.axes.length > 2)
        cutAway(slice, { ways: look.cut, centre: placeIn(panel, low, middle) });
      return slice;
    });
  }

  /** Takes in a generation that will not be shown, but that a later one remembers. */
  remember(view: View, again = false): void {
    const isEarly = this.simulation.age <= (this.shot.look.past?.from ?? -1);
    this.shot.layout.panels.forEach((panel, i) => {
      const kept = isEarly ? [] : again ? this.layers[i].slice(0, -1) : this.layers[i];
      this.layers[i] = [...kept, this.sliceFor(panel, view, again)].slice(
        -(this.depthOf(panel) || 1),
      );
    });
  }

  /** How many generations a panel lays along its last axis, or 0 if it has no time in it. */
  private depthOf({ trailRows }: Panel): number {
    return this.shot.look.past?.generations ?? trailRows;
  }

  /** The shape of one generation in a panel. */
  private shapeOf({ resolution }: Panel): Shape {
    return this.shot.look.past ? resolution.slice(0, 2) : resolution;
  }

  private slicerFor(panel: Panel, side = ''): Slicer {
    const { kind } = panel;
    const { mode, reach } = this.shot.look;
    const slicer =
      this.slicers.get(kind + side) ??
      new Slicer(this.simulation.stepper, mode, this.shapeOf(panel), kind === 'slice' ? reach : 0);
    this.slicers.set(kind + side, slicer);
    return slicer;
  }

  /** A grid of voxels between two layers is a tween of them. */
  private blended(panel: Panel, view: View, again: boolean, side = ''): Slice {
    const { beyond = [], at } = view;
    const axis = panel.kind === 'slice' && !this.shot.look.reach ? beyond.findIndex(Boolean) : -1;
    if (axis < 0) return this.slicerFor(panel, side).slice(view, again);
    const { shape, edges } = this.simulation.stepper.world;
    const [near, far] = [0, Math.sign(beyond[axis])].map((by) => {
      const layer = edges === 'wrap' ? modulo(at[axis] + by, shape[axis]) : at[axis] + by;
      const moved = { ...view, at: at.with(axis, layer), beyond: beyond.with(axis, 0) };
      return this.blended(panel, moved, again, `${side} ${by}`);
    });
    return between(near, far, Math.abs(beyond[axis]), tweenOf(this.shot.look, 1));
  }

  private sliceFor(panel: Panel, view: View, again: boolean): Slice {
    const { stepper } = this.simulation;
    const { look } = this.shot;
    const { mode, coarse } = look;
    const { low } = windowOf(view, stepper.world.shape);
    const slice =
      panel.kind === 'projection'
        ? flatten(stepper, view, this.shapeOf(panel), {
            mode,
            thinned: isLit(look) || coarse !== undefined,
          })
        : this.blended(
            panel,
            panel.kind === 'world'
              ? { ...view, seen: view.axes, axes: panel.axes, turn: undefined }
              : view,
            again,
          );
    if (panel.kind === 'world' && slice.kind === 'voxels')
      markSlice(slice, placeIn(panel, low, view.at).slice(view.axes.length).map(Math.floor));
    return slice;
  }
}
