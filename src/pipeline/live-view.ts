/** What a player shows: the present generation, framed with no look ahead, by options that may change at any time. */
import { type Box, clamp, range } from '../engine/shape.js';
import type { RunOptions } from '../options/run.js';
import type { Ball } from '../renderer/camera.js';
import type { Frame, Shot } from '../renderer/frame.js';
import type { RunConfig } from './world/config.js';
import type { Simulation } from './world/simulation.js';
import type { Slice } from '../slicer/slice.js';
import { hiddenAxes, placeOf, type View } from '../slicer/view.js';
import { mixBalls } from './camera/follow.js';
import { Survey, takesSliceAlong } from './camera/survey.js';
import { frameOf, shotOf, within, zoomOf } from './shot.js';
import { SliceHistory } from './slice-history.js';

/** The share of its way to the cells that a following camera goes in one generation. */
const EASE = 0.2;
/** A camera that `aim=` has fixed takes in cells up to this many times its radius away. */
const AIMED_REACH = 8;
const MOVED = 'moved';

/** A player may run for ever, so in open space it follows a pattern unless it is told to fit it. */
export function liveZoom(config: RunConfig, options: RunOptions): 'fit' | 'follow' | 'grid' {
  const zoom = zoomOf(config, options);
  if (config.world.edges !== 'open') return typeof zoom === 'number' ? 'grid' : zoom;
  if (options.aim || options.zoom === 'fit' || config.view.axes.length === 1) return 'fit';
  return config.placed || zoom === 'follow' ? 'follow' : 'fit';
}

/** What the camera keeps, for as long as the same cells are its subject. */
interface Tracking {
  readonly id: string;
  readonly survey: Survey;
  /** The fit of the present cells, and the view that it took in. */
  fit?: { readonly view: string; readonly shot: Shot };
  window?: Box;
  /** The last age that the fit has taken in, and where the slice lay, unless it has moved. */
  fittedTo?: number;
  place?: string;
  /** Whether a following camera has lagged behind the cells. */
  hasEased?: boolean;
  /** Where a following camera last was, and at what age. */
  ball?: Ball;
  age?: number;
}

/** What the slices remember, since the age `from`. */
interface Past {
  readonly id: string;
  readonly history: SliceHistory;
  readonly from: number;
  /** The slices of the present cells, and the view that they were taken with. */
  taken?: { readonly view: string; readonly slices: Slice[] };
}

export class LiveView {
  /** The age from which `zoom=fit` has taken in every generation. */
  fittedFrom = 0;
  private options!: RunOptions;
  /** As the options have it, before any framing. */
  private plain!: Shot;
  private framed?: Shot;
  private tracking?: Tracking;
  private past?: Past;

  constructor(private readonly simulation: Simulation) {}

  /** Says what to show of the simulation's view. `adapt` fits the shot to where it is shown. */
  aim(options: RunOptions, adapt = (shot: Shot) => shot): void {
    this.plain = within(adapt(shotOf(this.simulation.config, options)));
    this.options = options;
    this.framed = undefined;
  }

  /** Call after an edit. */
  changed(): void {
    this.framed = undefined;
    if (this.past) this.past.taken = undefined;
    if (this.tracking) this.tracking.fit = undefined;
  }

  /** Call at the start, and after each restart. */
  started({ keepsCamera = false } = {}): void {
    this.past = undefined;
    if (!keepsCamera && !this.comesRound) this.tracking = undefined;
    this.stepped();
  }

  /**
   * Call after every step, since a fit, ages and trails need even the generations that are never
   * drawn. `ahead` is how many more there are before the next that is.
   */
  stepped(ahead = 0): void {
    this.changed();
    const isWarm = this.simulation.age >= this.options.warmup;
    if (!isWarm && !this.comesRound) this.tracking = undefined;
    if (this.lookBack > 0 && ahead <= this.lookBack) this.take(false);
    else if (this.zoom === 'fit' && isWarm) this.survey();
  }

  /** How many of the generations that are `ahead` may pass with no call of `stepped`. */
  strideFor(ahead: number): number {
    const cold = this.options.warmup - this.simulation.age;
    return Math.max(1, Math.min(ahead - this.lookBack - 1, this.zoom === 'fit' ? cold : Infinity));
  }

  /** Whether a film from `fittedFrom` to here would have this camera, or else it holds some memory. */
  get isPlain(): boolean {
    const { tracking, plain, options } = this;
    if (this.zoom === 'grid' || !tracking) return true;
    if (this.zoom === 'follow') return !tracking.hasEased && typeof options.zoom !== 'number';
    const isSameFit = tracking.fittedTo === this.simulation.age && tracking.place !== MOVED;
    return isSameFit && !plain.look.cut && !plain.camera.turning;
  }

  /** Whether the view turns about what the camera follows. */
  get turns(): boolean {
    return Boolean(this.plain.view.turn ?? this.plain.view.whole);
  }

  /** Has the camera forget all but the present cells. */
  reframe(): void {
    this.tracking = undefined;
    this.changed();
  }

  /** The generations before this one that its picture depends on. */
  private get lookBack(): number {
    return (this.past ?? this.pastFor(this.plain)).history.lookBack;
  }

  /** Whether ages, fading colours or a trail reach back less far than in a run that was watched throughout. */
  get isForgetful(): boolean {
    const { age } = this.simulation;
    return (this.past?.from ?? age) > Math.max(0, age - this.lookBack);
  }

  frame(): Frame {
    const { config, generation } = this.simulation;
    const slices = this.take(true);
    const shot = this.framedShot();
    const moves = shot.view.turn || this.options.sweep;
    return frameOf(shot, slices, config, generation, moves ? shot.view : undefined);
  }

  /** A run that will show the same cells again keeps their fit. */
  private get comesRound(): boolean {
    return this.options.loop !== 'off' && this.zoom === 'fit';
  }

  private get zoom(): ReturnType<typeof liveZoom> {
    return liveZoom(this.simulation.config, this.options);
  }

  private take(again: boolean): Slice[] {
    const shot = this.framedShot();
    const past = this.pastFor(shot);
    const view = shot.look.reach ? idOf(shot.view) : JSON.stringify(shot.view);
    if (past.taken?.view !== view)
      past.taken = { view, slices: past.history.take(shot.view, again) };
    return past.taken.slices;
  }

  private pastFor(shot: Shot): Past {
    const { look, view, layout } = shot;
    const { mode, light, coarse, cut, reach } = look;
    const panels = layout.panels.map((panel) => ({ ...panel, area: 0, title: 0 }));
    const layer = hiddenAxes(view).map((axis) => view.at[axis]);
    const turn = reach ? undefined : view.turn;
    const id = JSON.stringify([mode, light, coarse, cut, reach, panels, layer, turn]);
    if (this.past?.id === id) return this.past;
    const history = new SliceHistory(this.simulation, shot);
    return (this.past = { id, history, from: this.simulation.age });
  }

  private framedShot(): Shot {
    if (this.framed) return this.framed;
    if (this.zoom !== 'grid')
      return (this.framed = this.zoom === 'fit' ? this.fitted() : this.followed());
    this.tracking = undefined;
    return (this.framed = this.plain);
  }

  private trackingFor(): Tracking {
    const { look, view } = this.plain;
    const id = JSON.stringify([
      this.zoom,
      view.axes,
      look.shows,
      look.cage,
      look.reach,
      view.turn?.planes,
      view.whole,
    ]);
    if (this.tracking?.id === id) return this.tracking;
    this.fittedFrom = this.simulation.age;
    // A cut turns to face the camera, so what it takes away is framed too.
    const uncut = { ...this.plain, look: { ...look, cut: undefined } };
    const survey = new Survey(this.simulation.stepper, uncut, 'fit', false);
    return (this.tracking = { id, survey });
  }

  private survey(): void {
    const { view } = this.plain;
    const { age } = this.simulation;
    const tracking = this.trackingFor();
    const place = String(placeOf(view));
    tracking.survey.add(view);
    tracking.place = (tracking.place ?? place) === place ? place : MOVED;
    tracking.fittedTo = Math.max(age, tracking.fittedTo ?? age);
    this.fittedFrom = Math.min(age, this.fittedFrom);
  }

  /** Holds all that has been seen, so the camera only ever draws back. */
  private fitted(): Shot {
    const { camera, view } = this.plain;
    const tracking = this.trackingFor();
    if (tracking.fit?.view !== idOf(view)) {
      this.survey();
      tracking.fit = { view: idOf(view), shot: tracking.survey.conclude().shot };
    }
    const { hull, focus } = tracking.fit.shot.camera;
    const fitted = tracking.fit.shot.view.window as Box;
    const needed = camera.aim && !view.whole ? near(camera.aim, fitted, view) : fitted;
    // A window of another size starts the ages and trails anew, so one that has them grows seldom.
    if (this.lookBack === 0 || !hull) tracking.window = undefined;
    else if (!tracking.window || !holds(tracking.window, needed))
      tracking.window = this.roomy(needed);
    return within({ ...this.plain, camera: { ...camera, hull, focus } }, tracking.window ?? needed);
  }

  private roomy({ low, high }: Box): Box {
    const { grid } = this.plain.look;
    const drawn = this.plain.layout.panels[0].axes.slice(0, 3);
    const room = low.map((x, axis) => (drawn.includes(axis) ? 2 + ((high[axis] - x) >> 2) : 0));
    return {
      low: low.map((x, axis) => Math.max(x - room[axis], grid ? Math.min(0, x) : -Infinity)),
      high: high.map((x, axis) =>
        Math.min(x + room[axis], grid ? Math.max(grid[axis], x) : Infinity),
      ),
    };
  }

  /** Eases after the cells, and in open space takes the slice along unless that has been placed. */
  private followed(): Shot {
    const { plain } = this;
    const { view } = plain;
    const { stepper, age, config } = this.simulation;
    const tracking = this.trackingFor();
    const survey = new Survey(stepper, plain, 'follow', takesSliceAlong(config, this.options));
    survey.add(view);
    const { camera, view: seen } = survey.conclude().shotAt(0, view);
    const target = camera.focus;
    if (!target) {
      const waiting = { ...plain, camera: { ...camera, focus: tracking.ball } };
      return within(waiting, tracking.window ?? seen.window);
    }
    const eased = mixBalls(
      tracking.ball ?? target,
      target,
      1 - (1 - EASE) ** (age - (tracking.age ?? age)),
    );
    const away = Math.hypot(...target.centre.map((x, axis) => x - eased.centre[axis]));
    const focus = { ...eased, radius: Math.max(eased.radius, target.radius + away) };
    const drawn = this.plain.layout.panels[0].axes.slice(0, 3);
    // The window's size changes seldom, for the same reason as a fit's.
    const needed = Math.ceil(focus.radius) + 2;
    const had = tracking.window
      ? (tracking.window.high[drawn[0]] - tracking.window.low[drawn[0]]) / 2
      : 0;
    const reach =
      had >= needed && had < 2 * needed ? had : Math.ceil((this.lookBack ? 1.25 : 1) * needed);
    const [low, high] = [-1, 1].map((way) =>
      range(view.at.length).map((axis) =>
        drawn.includes(axis)
          ? Math.round(focus.centre[axis]) + way * reach
          : (seen.window as Box)[way < 0 ? 'low' : 'high'][axis],
      ),
    );
    tracking.hasEased = away > 0 || focus.radius !== target.radius;
    Object.assign(tracking, { age, ball: focus, window: { low, high } });
    return within(
      {
        ...plain,
        view: { ...view, at: seen.at, beyond: seen.beyond },
        camera: { ...camera, focus },
      },
      tracking.window,
    );
  }
}

/** Neither a fit nor a loose slice depends on how far the view is turned. */
function idOf(view: View): string {
  return JSON.stringify({ ...view, turn: view.turn?.planes });
}

/** The part of a window that is near a ball. Ships that fly off for ever would make all of it too large. */
function near({ centre, radius }: Ball, { low, high }: Box, { axes }: View): Box {
  const bounded = (x: number, axis: number, room: number): number => {
    const [least, most] = [-1, 1].map(
      (way) => Math.round(centre[axis] + way * AIMED_REACH * (radius + 1)) + room,
    );
    return axes.slice(0, 3).includes(axis) ? clamp(x, least, most) : x;
  };
  return {
    low: low.map((x, axis) => bounded(x, axis, 0)),
    high: high.map((x, axis) => bounded(x, axis, 1)),
  };
}

function holds(outer: Box, inner: Box): boolean {
  return outer.low.every((x, axis) => x <= inner.low[axis] && outer.high[axis] >= inner.high[axis]);
}
