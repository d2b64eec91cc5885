/** Looks at every moment of a film before any is drawn, to see where the camera must be. */
import { traitsOf } from '../../engine/family.js';
import { type Box, clamp, type Point, range, volume } from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import type { RunOptions } from '../../options/run.js';
import type { Ball } from '../../renderer/camera.js';
import { REACHES, type Shot } from '../../renderer/frame.js';
import { isSolid } from '../../renderer/look.js';
import { layoutFor } from '../../renderer/layout.js';
import type { RunConfig } from '../world/config.js';
import type { Simulation } from '../world/simulation.js';
import { scanNear } from '../../slicer/list.js';
import { poseOf, turnGroups, turnWindow } from '../../slicer/pose.js';
import {
  hiddenAxes,
  movedTo,
  placeOf,
  sliceBox,
  type View,
  windowOf,
  type PlaceVisit,
  scanBox,
} from '../../slicer/view.js';
import { inWindow, zoomOf, isUnrolled } from '../shot.js';
import { smoothPath, reachFrom } from './follow.js';
import { Hull } from './hull.js';
import { centreOnTorus } from '../world/cycle.js';

/** A continuous cell that is no stronger than this is too faint to be framed. */
const FAINT = 0.06;
/** A camera that follows takes about so many generations, each way, to ease into a move. A creature's pulse is slower than a ship's. */
const EASE = { discrete: 12, continuous: 40 };
/** Where cells would have to merge, a camera that `aim=` has fixed takes in only those within so many of its radii. */
const AIMED_REACH = 8;

/** The weight is 1, or for a continuous cell how far it is above `FAINT`. */
type Visit = (point: Point, weight: number) => void;
type Scan = (visit: Visit) => void;

/** A shot that has been framed, and how it changes from one moment of its film to another. */
export interface CameraPath {
  readonly shot: Shot;
  /** Puts the moment's own view in its window. */
  shotAt(moment: number, view: View): Shot;
}

export function fixedPath(shot: Shot): CameraPath {
  return {
    shot,
    shotAt: (_, view) => ({ ...shot, view: { ...view, window: shot.view.window } }),
  };
}

export class Survey {
  private readonly hull = new Hull();
  private readonly low: number[];
  private readonly high: number[];
  private readonly balls: (Ball | undefined)[] = [];
  private readonly places: Point[] = [];
  /** The axes of the panel that shows most. */
  private readonly axes: readonly number[];
  /** How far from the slice a cell is still framed. */
  private readonly reach: number;
  private readonly isContinuous: boolean;
  /** The axes along which the balls go with the cells. */
  private tracked: readonly number[];

  /** With `chases`, the slice goes along the hidden axes with the cells. */
  constructor(
    private readonly stepper: Stepper,
    private readonly shot: Shot,
    private readonly zoom: 'fit' | 'follow',
    private readonly chases: boolean,
  ) {
    this.axes = shot.layout.panels[0].axes.filter((axis) => axis < shot.look.rank);
    this.reach = shot.look.reach >= REACHES.ghost ? REACHES.ghost : 1;
    this.isContinuous = traitsOf(stepper.world.rule).isContinuous;
    this.tracked = this.axes.slice(0, 3);
    this.low = shot.view.at.map(() => Infinity);
    this.high = shot.view.at.map(() => -Infinity);
  }

  /** Takes in the next moment, in all the places where its slice will lie. */
  add(...views: View[]): void {
    const [view] = views;
    const { axes, hull, zoom } = this;
    if (view.whole || (zoom === 'follow' && (view.turn || this.isContinuous)))
      return this.addBody(view.isUnrolled ? this.unrolled(view) : view);
    const scan: Scan = (visit) => views.forEach((each) => this.scanShown(each, visit));
    const { look } = this.shot;
    const layer =
      look.past && clamp(this.stepper.age - look.past.from, 0, look.past.generations - 1);
    const [x, y, z] = axes;
    const hasHull = zoom === 'fit' && (isSolid(look) || look.hexagons);
    const middle = this.enclose(scan, axes, (point) => {
      if (hasHull) hull.add(point[x], point[y], layer ?? point[z] ?? 0);
    });
    if (zoom === 'fit') return;
    const centre = view.at.map((_, axis) => (this.tracked.includes(axis) ? middle[axis] : 0));
    const radius = farthest(scan, centre, this.tracked, 0.5);
    this.balls.push(radius < 0 ? undefined : { centre, radius });
    this.places.push(this.chases ? this.layerOfCells(view) : view.at);
  }

  /**
   * Holds the cells in a ball, in all the axes that the view shows or turns through. A creature is held
   * whole, about its centre of mass, so the camera is steady whatever part of it the slice cuts.
   */
  private addBody(view: View): void {
    const { stepper, chases, isContinuous } = this;
    const all = range(view.at.length);
    const turned = view.turn?.planes.flat() ?? [];
    const spanned = view.whole ? all : [...new Set([...this.axes, ...turned])];
    const reach = chases || isContinuous ? Infinity : this.reach;
    const scan: Scan = (visit) => scanNear(stepper, view, reach, 'occupied', this.weighed(visit));
    const totals = new Float64Array(all.length);
    let mass = 0;
    const middle = this.enclose(scan, spanned, (point, weight) => {
      mass += weight;
      for (let axis = 0; axis < totals.length; axis++) totals[axis] += weight * point[axis];
    });
    this.tracked = view.whole || (chases && isContinuous) ? all : chases ? spanned : this.axes;
    // A slice that moves does not take the ball along, or that would grow to hold its moves.
    const centre = placeOf(this.shot.view).map((x, axis) => {
      if (!this.tracked.includes(axis)) return x + 0.5;
      return isContinuous ? totals[axis] / mass + 0.5 : middle[axis];
    });
    const radius = farthest(scan, centre, spanned, 0) + (isContinuous ? 0.25 : 0.75);
    this.balls.push(mass > 0 ? { centre, radius } : undefined);
    this.places.push(chases && !view.whole && !isContinuous ? this.layerOfCells(view) : view.at);
  }

  /** Widens the film's box along some axes to hold the cells, and gives the middle of their own box. */
  private enclose(scan: Scan, axes: readonly number[], visit: Visit): Point {
    const low = this.low.map(() => Infinity);
    const high = this.high.map(() => -Infinity);
    scan((point, weight) => {
      for (const axis of axes) {
        if (point[axis] < low[axis]) low[axis] = point[axis];
        if (point[axis] >= high[axis]) high[axis] = point[axis] + 1;
      }
      visit(point, weight);
    });
    for (const axis of axes) {
      this.low[axis] = Math.min(this.low[axis], low[axis]);
      this.high[axis] = Math.max(this.high[axis], high[axis]);
    }
    return low.map((x, axis) => (x + high[axis]) / 2);
  }

  /**
   * `shift` is how far the cells have moved from the first moment to the last, if those are alike.
   * With `blends` the last dissolves into the first, so a camera that follows must hold both.
   */
  conclude(shift?: Point, blends = false): CameraPath {
    const { shot, axes } = this;
    if (this.low[axes[0]] === Infinity)
      return fixedPath(
        inWindow(shot, windowOf({ ...shot.view, window: undefined }, this.stepper.world.shape)),
      );
    if (shot.view.whole && this.zoom === 'fit') return this.enclosed();
    // A flat picture's cells would otherwise touch its edge.
    const pad = !isSolid(shot.look) && !shot.look.cage ? 1 : 0;
    const low = this.low.map((x, axis) => (axes.includes(axis) ? x - pad : 0));
    const high = this.high.map((x, axis) => (axes.includes(axis) ? x + pad : 1));
    return this.zoom === 'fit'
      ? this.fitted({ low, high })
      : this.followed({ low, high }, shift, blends);
  }

  /** One ball holds those of all the moments. */
  private enclosed(): CameraPath {
    const { shot } = this;
    const centre = this.low.map((x, axis) => (x + this.high[axis]) / 2);
    const radius = this.balls.reduce(
      (most, ball) => Math.max(most, ball ? reachFrom(centre, ball) : 0),
      0,
    );
    const window = { low: this.low.slice(), high: this.high.slice() };
    return fixedPath(
      inWindow({ ...shot, camera: { ...shot.camera, focus: { centre, radius } } }, window),
    );
  }

  private fitted(window: Box): CameraPath {
    const { shot } = this;
    const { axes } = shot.layout.panels[0];
    const time = shot.look.past ? [shot.look.past.generations / 2] : [];
    const centre = [...window.low.map((x, axis) => (x + window.high[axis]) / 2), ...time];
    const ways = shot.look.cut;
    const cut = ways && { ways, centre: axes.map((axis) => centre[axis]) };
    // A skin and a ghost lie a little outside their cells.
    const swell = shot.look.reach >= REACHES.smooth ? 0.7 : 0;
    const corners = this.hull.corners(cut).map((corner) =>
      centre.map((x, axis) => {
        const own = corner[axes.indexOf(axis)] ?? x;
        return own + swell * Math.sign(own - x);
      }),
    );
    const hull = corners.length > 0 ? corners : [window.low, window.high];
    const fitted = inWindow({ ...shot, camera: { ...shot.camera, hull } }, window);
    const [{ sides, resolution }] = fitted.layout.panels;
    const { aim } = shot.camera;
    const isTooWide = aim && !shot.look.grid && volume(resolution) < volume(sides);
    return fixedPath(isTooWide ? inWindow(fitted, near(aim, window, axes.slice(0, 3))) : fitted);
  }

  private followed(bounds: Box, shift: Point | undefined, blends: boolean): CameraPath {
    const { places, tracked } = this;
    const drawn = this.axes.slice(0, 3);
    // While nothing is seen, the camera waits where it was.
    let seen = this.balls.find(Boolean) as Ball;
    const path = smoothPath(
      this.balls.map((ball) => (seen = ball ?? seen)),
      shift?.map((x, axis) => (tracked.includes(axis) ? x : 0)),
      blends || shift !== undefined,
      this.isContinuous ? EASE.continuous : EASE.discrete,
    );
    // The window has room for the next moment's cells too, which are at most a step farther out.
    const reach = Math.ceil(path.reduce((most, { radius }) => Math.max(most, radius), 0)) + 2;
    const size = bounds.low.map((x, axis) =>
      drawn.includes(axis) ? 2 * reach : bounds.high[axis] - x,
    );
    const shot = { ...this.shot, layout: layoutFor(this.shot, size) };
    return {
      shot,
      shotAt: (moment, view) => {
        const middle = path[moment].centre.map((x) => Math.floor(x + 0.5 + 1e-6));
        const low = bounds.low.map((x, axis) => (drawn.includes(axis) ? middle[axis] - reach : x));
        const window = { low, high: low.map((x, axis) => x + size[axis]) };
        const place = places[moment].map((x, axis) =>
          this.axes.includes(axis) || !tracked.includes(axis) ? x : path[moment].centre[axis] - 0.5,
        );
        const camera = { ...shot.camera, focus: path[moment] };
        return {
          ...shot,
          camera,
          view: { ...(this.chases ? movedTo(view, place) : view), window },
        };
      },
    };
  }

  /** Gives each cell its weight, and leaves out those that are too faint. */
  private weighed(visit: Visit): PlaceVisit {
    if (!this.isContinuous) return (place) => visit(place, 1);
    return (place, point) => {
      const weight = this.stepper.get(point) - FAINT;
      if (weight > 0) visit(place, weight);
    };
  }

  /** The view with its torus cut open opposite the cells, on the lap where they were last seen. */
  private unrolled(view: View): View {
    const { shape } = this.stepper.world;
    const before = this.balls.findLast(Boolean)?.centre ?? shape.map((side) => side / 2);
    const middle = centreOnTorus(shape, (visit) => this.stepper.forEach(visit), before).map(
      Math.floor,
    );
    return { ...view, at: this.chases ? middle : view.at, window: { low: middle, high: middle } };
  }

  /** Visits each cell that some panel shows. A turning slice shows a cell at its distance from the pivot, either way. */
  private scanShown(view: View, visit: Visit): void {
    const { stepper, shot } = this;
    const scan: Scan = (each) =>
      scanNear(stepper, view, this.reach, 'occupied', this.weighed(each));
    const showsAll = this.chases || shot.look.shows.some((kind) => kind !== 'slice');
    const everywhere = { ...view, axes: range(view.at.length) };
    if (showsAll)
      scanBox(stepper, everywhere, sliceBox(everywhere), 'occupied', this.weighed(visit));
    if (!view.turn) return showsAll ? undefined : scan(visit);
    const { pivot } = poseOf(view);
    const { low, high } = turnWindow(stepper.world, view);
    const groups = turnGroups(view);
    const image = [...view.at];
    /** Within a group of axes that turn into each other, a cell stays in a box round the pivot. */
    const spread = (point: Point, reaches: number[], i: number): void => {
      if (i === view.axes.length) return visit(image, 1);
      const axis = view.axes[i];
      for (const way of reaches[i] < 0 ? [0] : [-1, 1]) {
        const x = Math.floor(pivot[axis]) + way * reaches[i];
        image[axis] = way ? clamp(x, low[axis], high[axis] - 1) : point[axis];
        spread(point, reaches, i + 1);
      }
    };
    const reaches = view.axes.map(() => -1);
    scan((point) => {
      groups.forEach((group, i) => {
        let squares = 0;
        for (const axis of group) squares += (Math.abs(point[axis] + 0.5 - pivot[axis]) + 0.5) ** 2;
        if (group.length > 1) reaches[i] = Math.ceil(Math.sqrt(squares) - 0.5);
      });
      spread(point, reaches, 0);
    });
  }

  /** The point of the live cell that is nearest the middle of them all, along the hidden axes. */
  private layerOfCells(view: View): Point {
    const { stepper } = this;
    const hidden = hiddenAxes(view);
    const totals = view.at.map(() => 0);
    let count = 0;
    stepper.forEach((point) => {
      count++;
      for (const axis of hidden) totals[axis] += point[axis];
    });
    let best = this.places.at(-1) ?? view.at;
    let least = Infinity;
    stepper.forEach((point) => {
      let distance = 0;
      for (const axis of hidden) distance += (count * point[axis] - totals[axis]) ** 2;
      if (distance < least) {
        best = [...point];
        least = distance;
      }
    });
    return best;
  }
}

/** How far from a centre the cells reach, each taken to be `half` a cell wide each way, or -1 if there are none. */
function farthest(scan: Scan, centre: Point, axes: readonly number[], half: number): number {
  let most = -1;
  scan((point) => {
    let squares = 0;
    for (const axis of axes) squares += (Math.abs(point[axis] + 0.5 - centre[axis]) + half) ** 2;
    most = Math.max(most, squares);
  });
  return most < 0 ? most : Math.sqrt(most);
}

/** The part of a window that is near a ball, along some axes. It is never empty. */
function near({ centre, radius }: Ball, { low, high }: Box, axes: readonly number[]): Box {
  const reach = AIMED_REACH * (radius + 1);
  const bounded = (x: number, axis: number): number =>
    axes.includes(axis) ? Math.round(clamp(x, centre[axis] - reach, centre[axis] + reach)) : x;
  return { low: low.map(bounded), high: high.map((x, axis) => bounded(x - 1, axis) + 1) };
}

/** Whether a camera that follows the cells takes the slice along the hidden axes too. */
export function takesSliceAlong(config: RunConfig, options: RunOptions): boolean {
  const isEndless = config.world.edges === 'open' || isUnrolled(config, options);
  return isEndless && !options.slice && !options.sweep;
}

/** The survey that the options call for: none if the camera holds the whole grid. */
export function surveyFor(
  { stepper }: Simulation,
  config: RunConfig,
  shot: Shot,
  options: RunOptions,
): Survey | undefined {
  const zoom = zoomOf(config, options);
  if (zoom === 'follow') return new Survey(stepper, shot, zoom, takesSliceAlong(config, options));
  return zoom === 'fit' || !shot.look.grid ? new Survey(stepper, shot, 'fit', false) : undefined;
}
