/**
 * What a player shows: the present generation, by options that may change at any time. A film's
 * `Survey` frames it. A player cannot look ahead, so it surveys each generation as that comes.
 */
import { type Box, clamp } from '../engine/shape.js';
import type { RunOptions } from '../options/run.js';
import type { Ball } from '../renderer/camera.js';
import { type Frame, originOf, type Shot } from '../renderer/frame.js';
import { shifted, type Slice } from '../slicer/slice.js';
import { hiddenAxes, placeOf, type View } from '../slicer/view.js';
import { mixBalls, reachFrom } from './camera/follow.js';
import { Survey, takesSliceAlong } from './camera/survey.js';
import { frameOf, shotOf, inWindow, zoomOf } from './shot.js';
import { SliceHistory } from './slice-history.js';
import type { RunConfig } from './world/config.js';
import type { Simulation } from './world/simulation.js';

/** The share of its way to the cells that a following camera goes in one generation. */
const EASE = 0.2;

/** A player may run for ever, so in open space it follows a pattern unless it is told to fit it. */
export function liveZoom(config: RunConfig, options: RunOptions): 'fit' | 'follow' | 'grid' {
  const zoom = zoomOf(config, options);
  if (config.world.edges !== 'open') return typeof zoom === 'number' ? 'grid' : zoom;
  if (options.aim || options.zoom === 'fit' || config.view.axes.length === 1 || config.stacks)
    return 'fit';
  return config.placed || zoom === 'follow' ? 'follow' : 'fit';
}

/** The slices of a simulation's present cells, with the ages, fading colours and trail of all that it was shown. */
export class Past {
  readonly id: string;
  /** The age at which it began. */
  readonly from: number;
  /** The generations before a picture's own that the picture depends on. */
  readonly lookBack: number;
  /** The slices that were taken last, by their age and their view. */
  taken?: { readonly id: string; readonly slices: Slice[] };
  private readonly history: SliceHistory;
  private age?: number;

  constructor(
    private readonly simulation: Simulation,
    shot: Shot,
  ) {
    this.id = pastIdOf(shot);
    this.from = simulation.age;
    this.history = new SliceHistory(simulation, shot);
    this.lookBack = this.history.lookBack;
  }

  /** Takes in a generation that will not be shown. */
  remember({ view }: Shot): void {
    this.history.remember(view, this.age === this.simulation.age);
    this.age = this.simulation.age;
  }

  take({ look, view }: Shot): Slice[] {
    const { age } = this.simulation;
    const id = age + (look.reach ? viewIdOf(view) : JSON.stringify(view));
    if (this.taken?.id !== id)
      this.taken = { id, slices: this.history.take(view, this.age === age) };
    this.age = age;
    return this.taken.slices;
  }
}

/** What the camera keeps, for as long as the same cells are its subject. */
interface Memory {
  readonly id: string;
  readonly survey: Survey;
  /** The age and the slice at which it began, and whether it has since seen what a film of the options would not. */
  readonly start: string;
  strays: boolean;
  /** The latest age that it has seen, and what it framed last. */
  age: number;
  ball?: Ball;
  window?: Box;
}

export class LiveView {
  private options!: RunOptions;
  /** As the options have it, before any framing. */
  private plain!: Shot;
  /** The survey's shot of the present cells. */
  private surveyed?: { readonly id: string; readonly shot: Shot };
  private memory?: Memory;
  private past?: Past;

  constructor(private readonly simulation: Simulation) {}

  /** Says what to show of the simulation's view. `fit` fits its look to where it is shown. */
  aim(options: RunOptions, fit = (look: Shot['look']) => look): void {
    const shot = shotOf(this.simulation.config, options);
    this.plain = inWindow({ ...shot, look: fit(shot.look) });
    this.options = options;
    if (this.zoom === 'grid') this.memory = undefined;
  }

  /** Call after an edit. */
  changed(): void {
    this.surveyed = undefined;
    if (this.past) this.past.taken = undefined;
  }

  /** Call at the start, and after each restart. */
  started(keepsCamera = this.comesRound): void {
    this.past = undefined;
    if (!keepsCamera) this.memory = undefined;
    this.stepped();
  }

  /**
   * Call after every step, since a fit, ages and trails need even the generations that are never
   * drawn. `ahead` is how many more there are before the next that is.
   */
  stepped(ahead = 0): void {
    const { simulation, options, lookBack } = this;
    this.changed();
    const isWarm = simulation.age >= options.warmup;
    if (!isWarm && !this.comesRound) this.memory = undefined;
    if (lookBack > 0 && ahead <= lookBack) {
      const shot = this.shot();
      this.pastFor(shot)[ahead > 0 ? 'remember' : 'take'](shot);
    } else if (this.zoom === 'fit' && isWarm) this.remember().survey.add(this.plain.view);
  }

  /** How many of the generations that are `ahead` may pass with no call of `stepped`. */
  strideFor(ahead: number): number {
    const cold = this.options.warmup - this.simulation.age;
    return Math.max(1, Math.min(ahead - this.lookBack - 1, this.zoom === 'fit' ? cold : Infinity));
  }

  /** Whether a film that ends here would have this camera. If not, it holds some memory of its own. */
  get isPlain(): boolean {
    const { memory, zoom } = this;
    if (!memory) return true;
    const { look, camera } = this.plain;
    const fitsAlike = memory.age === this.simulation.age && !look.cut && !camera.turning;
    return !memory.strays && (zoom === 'follow' || fitsAlike);
  }

  /** The frame of a shot, if this view has all the ages, fading colours and trail that it shows since an age. */
  remembered(shot: Shot, since: number): Frame | undefined {
    const { simulation, past } = this;
    const roomy = inWindow(shot, this.memory?.window);
    const kept = isPlainBox(roomy) ? roomy : shot;
    const { id, lookBack, from } = new Past(simulation, kept);
    if (lookBack === 0) return this.frame(shot);
    if (past?.id !== id || past.from > Math.max(since, from - lookBack)) return undefined;
    if (kept === shot || shot.look.reach) return this.frame(shot, past.take(kept));
    const [{ voxels, shape }] = past.take(kept);
    const [{ axes, resolution }] = shot.layout.panels;
    const by = axes.map((axis) => originOf(shot)[axis] - originOf(kept)[axis]);
    const cropped = shifted(voxels, shape, by, resolution);
    return this.frame(shot, [{ kind: 'voxels', shape: resolution, voxels: cropped }]);
  }

  frame(shot = this.shot(), slices = this.pastFor(shot).take(shot)): Frame {
    return frameOf(shot, slices, this.simulation.config, this.simulation.generation);
  }

  /** The shot as a film has it that ends here: one that fits all that has been seen, or follows the present cells alone. */
  filmShot(): Shot {
    const { plain, zoom, options } = this;
    const { stepper, config } = this.simulation;
    if (zoom === 'grid') return plain;
    const memory = this.remember();
    const id = memory.id + viewIdOf(plain.view);
    if (this.surveyed?.id !== id) {
      const chases = takesSliceAlong(config, options);
      const survey = zoom === 'fit' ? memory.survey : new Survey(stepper, plain, zoom, chases);
      survey.add(plain.view);
      this.surveyed = { id, shot: survey.conclude().shotAt(0, plain.view) };
    }
    const { hull, focus } = this.surveyed.shot.camera;
    const { at, beyond, window } = this.surveyed.shot.view;
    const camera = { ...plain.camera, hull, focus };
    return inWindow({ ...plain, camera, view: { ...plain.view, at, beyond } }, window);
  }

  /** The film's shot, made calm enough to watch: a following camera eases, and the window keeps its size. */
  shot(): Shot {
    const shot = this.filmShot();
    const { memory, zoom } = this;
    if (!memory || (zoom === 'fit' && this.lookBack === 0)) return shot;
    const drawn = shot.layout.panels[0].axes.slice(0, 3);
    memory.window = steadied(shot.view.window as Box, memory.window, drawn);
    if (zoom === 'fit') return inWindow(shot, memory.window);
    // While nothing is seen, the camera waits where it was.
    const { focus: target = memory.ball } = shot.camera;
    if (target) {
      const share = 1 - (1 - EASE) ** Math.max(0, this.simulation.age - memory.age);
      const { centre, radius } = mixBalls(memory.ball ?? target, target, share);
      memory.ball = { centre, radius: Math.max(radius, reachFrom(centre, target)) };
      memory.strays = memory.ball.radius !== shot.camera.focus?.radius;
      memory.age = this.simulation.age;
    }
    return inWindow({ ...shot, camera: { ...shot.camera, focus: memory.ball } }, memory.window);
  }

  private get lookBack(): number {
    return (this.past ?? this.pastFor(this.plain)).lookBack;
  }

  /** A run that will show the same cells again keeps their fit. */
  private get comesRound(): boolean {
    return this.options.loop !== 'off' && this.zoom === 'fit';
  }

  private get zoom(): ReturnType<typeof liveZoom> {
    return liveZoom(this.simulation.config, this.options);
  }

  /** The camera's memory, which is about to take in the present cells. */
  private remember(): Memory {
    const { plain, zoom } = this;
    const { look, view, camera } = plain;
    const { stepper, age } = this.simulation;
    const subject = [view.axes, view.turn?.planes, view.whole, look.shows, look.cage, look.reach];
    const id = JSON.stringify([zoom, subject, camera.aim]);
    if (this.memory?.id !== id) {
      // A cut turns to face the camera, so what it takes away is framed too.
      const uncut = { ...plain, look: { ...look, cut: undefined } };
      const survey = new Survey(stepper, uncut, 'fit', false);
      this.memory = { id, survey, start: String([age, placeOf(view)]), strays: false, age };
    }
    if (zoom === 'fit') {
      this.memory.strays ||= this.memory.start !== String([this.options.warmup, placeOf(view)]);
      this.memory.age = Math.max(age, this.memory.age);
    }
    return this.memory;
  }

  private pastFor(shot: Shot): Past {
    if (this.past?.id !== pastIdOf(shot)) this.past = new Past(this.simulation, shot);
    return this.past;
  }
}

/** The same for any two shots whose slices have one past. */
function pastIdOf({ look, view, layout }: Shot): string {
  const { mode, light, coarse, cut, reach, past } = look;
  const panels = layout.panels.map((panel) => ({ ...panel, area: 0, title: 0 }));
  const layer = hiddenAxes(view).map((axis) => view.at[axis]);
  const turn = reach ? undefined : view.turn;
  return JSON.stringify([mode, light, coarse, cut, reach, past, panels, layer, turn]);
}

/** Whether a shot shows just the cells in its window, so that another window's slice can be cut from its own. */
function isPlainBox({ look, view, layout }: Shot): boolean {
  const [{ sides, resolution, trailRows }] = layout.panels;
  const isShaped = trailRows || look.past || look.cut || (view.turn && !look.reach);
  return !isShaped && String(look.shows) === 'slice' && String(sides) === String(resolution);
}

/** Neither a survey nor a listed slice depends on how far the view is turned. */
function viewIdOf(view: View): string {
  return JSON.stringify({ ...view, turn: view.turn?.planes });
}

/** A window of another size starts the ages and trails anew, so one that must change takes room to spare. */
function steadied(needed: Box, had: Box | undefined, drawn: readonly number[]): Box {
  const ends = needed.low.map((low, axis) => {
    const high = needed.high[axis];
    if (!had || !drawn.includes(axis)) return [low, high];
    const side = had.high[axis] - had.low[axis];
    const room = 2 + ((high - low) >> 3);
    if (side < high - low || side > 2 * (high - low + room)) return [low - room, high + room];
    const start = clamp(had.low[axis], high - side, low);
    return [start, start + side];
  });
  return { low: ends.map(([low]) => low), high: ends.map(([, high]) => high) };
}
