/** Looks at every moment of a film before any is drawn, to see where the camera must be. */
import { traitsOf } from '../../engine/family.js';
import {
  type Box,
  boxAround,
  clamp,
  filled,
  type Point,
  range,
  volume,
} from '../../engine/shape.js';
import type { Stepper } from '../../engine/stepper.js';
import type { RunOptions } from '../../options/run.js';
import type { Ball } from '../../renderer/camera.js';
import { REACHES, type Shot } from '../../renderer/frame.js';
import { layoutFor } from '../../renderer/layout.js';
import { isSolid } from '../../renderer/look.js';
import { boxNear } from '../../slicer/list.js';
import { poseOf, turnGroups, turnWindow } from '../../slicer/pose.js';
import {
  centreOf,
  hiddenAxes,
  movedTo,
  nearestCell,
  placeOf,
  type View,
  scanBox,
} from '../../slicer/view.js';
import { inWindow, isEndless, shotOf, zoomOf } from '../shot.js';
import type { RunConfig } from '../world/config.js';
import { centreOnTorus } from '../world/cycle.js';
import type { Simulation } from '../world/simulation.js';
import { smoothPath, reachFrom } from './follow.js';
import { Hull } from './hull.js';

/** A continuous cell that is no stronger than this is too faint to be framed. */
const FAINT = 0.06;
/** A camera that follows takes about so many generations, each way, to ease into a move. A creature's pulse is slower than a ship's. */
const EASE = { discrete: 12, continuous: 40 };
/** Where cells would have to merge, a camera that `aim=` has fixed takes in only those within so many of its radii. */
const AIMED_REACH = 8;

/** The weight is 1, or for a continuous cell how far it is above `FAINT`. */
type Visit = (point: Point, weight: number) => void;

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
  /** The box around all that it has seen. */
  private box?: Box;
  private readonly balls: (Ball | undefined)[] = [];
  private readonly places: Point[] = [];
  private readonly isContinuous: boolean;
  /**
   * Whether the cells are held in a ball in all the axes that the view shows or turns through. A creature
   * is held whole, about its centre of mass, so the camera is steady whatever part of it the slice cuts.
   */
  private readonly holdsBody: boolean;
  /** The axes of the panel that shows most, those that a ball spans, and those along which it goes with the cells. */
  private readonly axes: readonly number[];
  private readonly spanned: readonly number[];
  private readonly tracked: readonly number[];

  /** With `chases`, the slice goes along the hidden axes with the cells. */
  constructor(
    private readonly stepper: Stepper,
    private readonly shot: Shot,
    private readonly zoom: 'fit' | 'follow',
    readonly chases: boolean,
  ) {
    const { whole, turn } = shot.view;
    const { isContinuous } = traitsOf(stepper.world.rule);
    const all = range(shot.look.rank);
    const axes = shot.layout.panels[0].axes.filter((axis) => axis < shot.look.rank);
    const body = whole ? all : [...new Set([...axes, ...(turn?.planes.flat() ?? [])])];
    this.isContinuous = isContinuous;
    this.holdsBody = !!whole || (zoom === 'follow' && (!!turn || isContinuous));
    this.axes = axes;
    this.spanned = this.holdsBody ? body : axes.slice(0, 3);
    this.tracked = chases && isContinuous ? all : turn && !whole && !chases ? axes : this.spanned;
  }

  /** Takes in the next moment, in all the places where its slice will lie. */
  add(...views: View[]): void {
    const { holdsBody, isContinuous, hull, zoom } = this;
    const { look } = this.shot;
    if (holdsBody) views = [views[0].isUnrolled ? this.unrolled(views[0]) : views[0]];
    const scan = (visit: Visit): void => views.forEach((view) => this.scanShown(view, visit));
    const [x, y, z] = this.axes;
    const layer =
      look.past && clamp(this.stepper.age - look.past.from, 0, look.past.generations - 1);
    const hasHull = zoom === 'fit' && !holdsBody && (isSolid(look) || look.hexagons);
    const totals = new Float64Array(look.rank);
    let mass = 0;
    const low = filled(look.rank, Infinity);
    const high = filled(look.rank, -Infinity);
    scan((point, weight) => {
      for (let axis = 0; axis < low.length; axis++) {
        if (point[axis] < low[axis]) low[axis] = point[axis];
        if (point[axis] >= high[axis]) high[axis] = point[axis] + 1;
        totals[axis] += weight * point[axis];
      }
      if (hasHull) hull.add(point[x], point[y], layer ?? point[z] ?? 0);
      mass += weight;
    });
    if (mass > 0) this.box = boxAround([{ low, high }, this.box ?? { low, high }]);
    if (zoom === 'fit' && !holdsBody) return;
    // A slice that moves does not take the ball along, or that would grow to hold its moves.
    const centre = placeOf(this.shot.view).map((place, axis) => {
      if (!this.tracked.includes(axis)) return holdsBody ? place + 0.5 : 0;
      return isContinuous ? totals[axis] / mass + 0.5 : (low[axis] + high[axis]) / 2;
    });
    const [half, margin] = holdsBody ? [0, isContinuous ? 0.25 : 0.75] : [0.5, 0];
    let most = 0;
    scan((point) => (most = Math.max(most, squaredReach(point, centre, this.spanned, half))));
    this.balls.push(mass > 0 ? { centre, radius: Math.sqrt(most) + margin } : undefined);
    const [view] = views;
    this.places.push(
      this.chases && !view.whole && !isContinuous ? this.layerOfCells(view) : view.at,
    );
  }

  /**
   * `shift` is how far the cells have moved from the first moment to the last, if those are alike.
   * With `blends` the last dissolves into the first, so a camera that follows must hold both.
   */
  conclude(shift?: Point, blends = false): CameraPath {
    const { shot, axes, box } = this;
    const { shape } = this.stepper.world;
    if (!box) return fixedPath(inWindow(shot, { low: shape.map(() => 0), high: shape }));
    if (shot.view.whole && this.zoom === 'fit') return fixedPath(this.enclosed(box));
    // A flat picture's cells would otherwise touch its edge.
    const pad = !isSolid(shot.look) && !shot.look.cage ? 1 : 0;
    const low = box.low.map((x, axis) => (axes.includes(axis) ? x - pad : 0));
    const high = box.high.map((x, axis) => (axes.includes(axis) ? x + pad : 1));
    if (this.zoom === 'follow') return this.followed({ low, high }, shift, blends);
    return fixedPath(this.fitted({ low, high }));
  }

  /** One ball holds those of all the moments. */
  private enclosed(window: Box): Shot {
    const { shot } = this;
    const centre = centreOf(window);
    let radius = 0;
    for (const ball of this.balls) if (ball) radius = Math.max(radius, reachFrom(centre, ball));
    return inWindow({ ...shot, camera: { ...shot.camera, focus: { centre, radius } } }, window);
  }

  private fitted(window: Box): Shot {
    const { look, camera, layout } = this.shot;
    const { axes } = layout.panels[0];
    const time = look.past ? [look.past.generations / 2] : [];
    const centre = [...centreOf(window), ...time];
    const middle = axes.map((axis) => centre[axis]);
    // A skin and a ghost lie a little outside their cells.
    const swell = look.reach >= REACHES.smooth ? 0.7 : 0;
    const hull = this.hull.corners(look.cut, middle).map((corner) =>
      centre.map((x, axis) => {
        const own = corner[axes.indexOf(axis)] ?? x;
        return own + swell * Math.sign(own - x);
      }),
    );
    const fitted = inWindow({ ...this.shot, camera: { ...camera, hull } }, window);
    const [{ sides, resolution }] = fitted.layout.panels;
    const { aim } = camera;
    const isTooWide = aim && !look.grid && volume(resolution) < volume(sides);
    return isTooWide ? inWindow(fitted, near(aim, window, axes.slice(0, 3))) : fitted;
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
    const shotAt = (moment: number, view: View): Shot => {
      const focus = path[moment];
      const middle = focus.centre.map((x) => Math.floor(x + 0.5 + 1e-6));
      const low = bounds.low.map((x, axis) => (drawn.includes(axis) ? middle[axis] - reach : x));
      const window = { low, high: low.map((x, axis) => x + size[axis]) };
      const place = places[moment].map((x, axis) =>
        this.axes.includes(axis) || !tracked.includes(axis) ? x : focus.centre[axis] - 0.5,
      );
      const seen = this.chases ? movedTo(view, place) : view;
      return { ...shot, camera: { ...shot.camera, focus }, view: { ...seen, window } };
    };
    return { shot, shotAt };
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

  /** Visits each cell that some panel shows, and that is not too faint. */
  private scanShown(view: View, visit: Visit): void {
    const { stepper, chases, isContinuous } = this;
    const { look } = this.shot;
    const scan = (seen: View, reach: number, each: Visit): void =>
      scanBox(stepper, seen, boxNear(seen, reach), 'occupied', (place, point) => {
        const weight = isContinuous ? stepper.get(point) - FAINT : 1;
        if (weight > 0) each(place, weight);
      });
    const reach = look.reach >= REACHES.ghost ? REACHES.ghost : 1;
    if (this.holdsBody) return scan(view, chases || isContinuous ? Infinity : reach, visit);
    const showsAll = chases || look.shows.some((kind) => kind !== 'slice');
    if (showsAll) scan({ ...view, axes: range(look.rank) }, reach, visit);
    if (view.turn) scan(view, reach, this.turning(view, visit));
    else if (!showsAll) scan(view, reach, visit);
  }

  /** A turning slice shows a cell at its distance from the pivot, either way. This visits the corners of that box in its place. */
  private turning(view: View, visit: Visit): Visit {
    const { pivot } = poseOf(view);
    const { low, high } = turnWindow(this.stepper.world, view);
    const groups = turnGroups(view).filter((group) => group.length > 1);
    return (point) => {
      const image = [...point];
      const reaches = groups.map((group) =>
        Math.ceil(Math.sqrt(squaredReach(point, pivot, group, 0.5)) - 0.5),
      );
      for (let corner = 0; corner < 1 << groups.length; corner++) {
        groups.forEach(([axis], i) => {
          const x = Math.floor(pivot[axis]) + ((corner >> i) & 1 ? reaches[i] : -reaches[i]);
          image[axis] = clamp(x, low[axis], high[axis] - 1);
        });
        visit(image, 1);
      }
    };
  }

  /** The point of the live cell that is nearest the middle of them all, along the hidden axes. */
  private layerOfCells(view: View): Point {
    const hidden = hiddenAxes(view);
    const totals = view.at.map(() => 0);
    let count = 0;
    this.stepper.forEach((point) => {
      count++;
      for (const axis of hidden) totals[axis] += point[axis];
    });
    const nearest = nearestCell(this.stepper, view, (x, axis) => (count * x - totals[axis]) ** 2);
    return nearest ?? this.places.at(-1) ?? view.at;
  }
}

/** The square of how far a cell reaches from a centre, if it is `half` a cell wide each way. */
function squaredReach(cell: Point, centre: Point, axes: readonly number[], half: number): number {
  let squares = 0;
  for (const axis of axes) squares += (Math.abs(cell[axis] + 0.5 - centre[axis]) + half) ** 2;
  return squares;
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
  return isEndless(config, options) && !options.slice && !options.sweep;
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

/** The shot of a film whose one frame is the present generation. */
export function framedNow(simulation: Simulation, config: RunConfig, options: RunOptions): Shot {
  const shot = shotOf(config, options);
  const survey = surveyFor(simulation, config, shot, options);
  survey?.add(shot.view);
  return survey?.conclude().shotAt(0, shot.view) ?? shot;
}
