/** The slices of a film's moments, taken as frames need them and held for as long as they may be again. */
import { OutOfSpace } from '../engine/error.js';
import { sum, volume } from '../engine/shape.js';
import type { RunOptions } from '../options/run.js';
import { originOf, type Shot } from '../renderer/frame.js';
import type { Panel } from '../renderer/layout.js';
import { isListed } from '../slicer/list.js';
import { type Slice, shifted } from '../slicer/slice.js';
import { movedTo, placeOf, type View } from '../slicer/view.js';
import { type CameraPath, fixedPath, surveyFor } from './camera/survey.js';
import { type FilmPlan, type FilmRun, runTo } from './plan.js';
import { viewOf } from './shot.js';
import { SliceHistory } from './slice-history.js';
import { movesSlice, optionsOverTime, type Timeline, timelineOf } from './timeline.js';
import { withView } from './world/config.js';
import type { RunSummary } from './world/summary.js';

/** A simulation cannot step back, so up to this many bytes of slices are held for frames to come. */
const HELD_BYTES = 2 ** 27;

/** A moment as one frame shows it. Those with the same `id` have the same slices. */
interface Need {
  readonly moment: number;
  readonly frame: number;
  readonly id: string;
}

export class Moments {
  /** Why the film is shorter than was asked for. The run fails with this once its frames are safe. */
  failure?: Error;
  timeline: Timeline;
  readonly optionsAt: (frame: number) => RunOptions;
  private path: CameraPath;
  private history!: SliceHistory;
  private readonly held = new Map<string, Slice[]>();
  /** The moment that the history last took, and how many have been watched. */
  private sliced = -Infinity;
  private watched = 0;
  /** The most cells that a listed slice has held, or is likely to. */
  private listed: number;
  /** Whether one moment has different slices in different frames. A listed slice is turned when it is drawn. */
  private readonly moves: boolean;
  /** During a survey, what takes in each moment. */
  private surveying?: (moment: number) => void;

  /** The summary observes each moment of the film once, drawn or not. */
  constructor(
    private readonly run: FilmRun,
    private plan: FilmPlan,
    private readonly summary: RunSummary,
  ) {
    const { shot, options, simulation } = run;
    this.timeline = timelineOf(options, plan.moments, plan.next);
    this.optionsAt = optionsOverTime(options, this.timeline);
    this.path = fixedPath(shot);
    this.moves = shot.look.reach ? 'slice' in options.keys : movesSlice(options);
    this.listed = 1 + (shot.look.reach && simulation.stepper.population());
    this.forget();
  }

  /** The first of the frames that the output keeps, and the one after its last. */
  get kept(): [number, number] {
    const { length, stillIndex } = this.timeline;
    return this.run.output.keeps === 'every' ? [0, length] : [stillIndex, stillIndex + 1];
  }

  ageAt(moment: number): number {
    return this.plan.first + (this.run.options.sweep ? 0 : moment);
  }

  shotAt(moment: number, frame: number): Shot {
    return this.path.shotAt(moment, this.viewAt(moment, frame));
  }

  slicesAt(moment: number, frame: number): Slice[] {
    return this.held.get(this.need(moment, frame).id) as Slice[];
  }

  /**
   * Runs through the film to frame it, if the options ask for that. Where the slices of the whole grid can
   * be cropped to the framed ones, they are taken on the way, and the run is stepped only once.
   */
  async survey(): Promise<void> {
    const { plan, held, summary } = this;
    const { simulation, options, shot } = this.run;
    const survey = surveyFor(simulation, simulation.config, shot, options);
    if (!survey) return;
    const layers = this.layersByMoment();
    const early = this.canCrop ? this.needsFrom(this.kept[0], () => true) : [];
    this.surveying = (moment) => {
      // A sculpture takes its layers from the stepper's own age, which a recording does not keep.
      if (!simulation.config.stacks && !options.sweep) simulation.record();
      const view = this.viewAt(moment, 0);
      survey.add(...(layers.get(moment)?.values() ?? [view]));
      if (!survey.chases && moment < plan.moments) summary.observe(view);
    };
    try {
      for (const need of early) await this.hold(need);
      await this.reach(plan.shift ? plan.moments : plan.moments - 1);
    } catch (failure) {
      if (!(failure instanceof OutOfSpace) || options.sweep || plan.shift) throw failure;
      if (this.watched === 0) this.surveying(this.watched++);
      this.plan = { first: Math.min(plan.first, simulation.age), moments: this.watched };
      this.timeline = timelineOf({ ...options, time: undefined }, this.watched);
      this.failure = failure;
    }
    this.surveying = undefined;
    // Where a slice goes after the cells is known only now, so the summary has yet to see it.
    if (survey.chases) this.watched = 0;
    this.path = survey.conclude(plan.shift, options.loop === 'blend');
    for (const { moment, id } of early) {
      const framed = this.shotAt(moment, 0);
      const corner = framed.view.axes.map((axis) => originOf(framed)[axis]);
      const crop = ({ voxels, shape }: Slice, i: number): Slice => {
        const { sides } = framed.layout.panels[i];
        return { kind: 'voxels', shape: sides, voxels: shifted(voxels, shape, corner, sides) };
      };
      held.set(id, this.slicesAt(moment, 0).map(crop));
    }
    if (!this.canCrop) held.clear();
    if (shot.look.reach) this.listed += simulation.stepper.population();
    this.forget();
  }

  /** Takes the slices that a frame needs, and in the same pass any that it would have to go back for. */
  async prepare(frame: number): Promise<void> {
    const { held, moves, timeline } = this;
    const { first, moments } = this.plan;
    const { simulation } = this.run;
    const ages = this.needs(frame).flatMap(({ id, moment }) =>
      held.has(id) ? [] : this.ageAt(moment),
    );
    if (ages.length === 0) return;
    const isOutOfTurn = (age: number): boolean =>
      age < simulation.age || age > Math.max(simulation.age, first) + 1;
    const jumps = timeline.goesBack && ages.some(isOutOfTurn);
    const { from, t } = timeline.at(frame);
    // A slice that moves is taken anew for each frame of a tween, from both of its generations.
    const sharesTween = (next: number): boolean => t > 0 && timeline.at(next).from === from;
    const wanted = this.needsFrom(frame, (next) => jumps || (moves && sharesTween(next)));
    const ids = new Set(wanted.map(({ id }) => id));
    // A film that goes back keeps what it has room for, and any loop may end on the first moment.
    const most = timeline.goesBack && !moves ? this.room : 0;
    for (const id of held.keys())
      if (!ids.has(id) && id !== '0' && held.size >= most) held.delete(id);
    for (const need of wanted) await this.hold(need);
    // Other threads start on the next generation while this one is drawn.
    const goesOn = !moves && !simulation.recording && !timeline.goesBack;
    if (goesOn && simulation.age < this.ageAt(moments - 1)) simulation.stepper.begin?.();
  }

  /** Runs to a moment, or else the last. Those on the way may be skipped once nothing has more to learn from them. */
  async reach(moment = this.plan.moments - 1): Promise<void> {
    const { run, plan, summary, surveying } = this;
    const what = surveying ? 'generations framed' : 'generations';
    const isFar = moment - this.watched > 3;
    for (; this.watched <= moment && (surveying || summary.isWatching); this.watched++) {
      const { watched } = this;
      await runTo(run, this.ageAt(watched));
      if (surveying) surveying(watched);
      else if (watched < plan.moments) summary.observe(this.shotAt(watched, 0).view);
      if (surveying || isFar) await run.reporter.progress(what, watched + 1, plan.moments);
    }
    await runTo(run, this.ageAt(moment));
  }

  /** Where the slice lies at a moment, in one of the frames that show it. */
  private viewAt(moment: number, frame: number): View {
    const now = this.optionsAt(frame);
    const view = viewOf(withView(this.run.simulation.config, now), now);
    return { ...view, at: this.plan.layerAt?.(moment) ?? view.at };
  }

  /** How many moments' slices may be held. */
  private get room(): number {
    const { look, layout } = this.path.shot;
    const words = layout.panels.map(({ kind, resolution, trailRows }) =>
      kind === 'slice' && look.reach
        ? this.listed * (look.rank + 1)
        : volume(resolution) * (trailRows || 1),
    );
    return HELD_BYTES / 4 / sum(words);
  }

  /** Whether a voxel is just its cell, whatever window it is taken in. */
  private get canCrop(): boolean {
    const { look, view, layout } = this.path.shot;
    const isPlain = ({ kind, sides, resolution, trailRows }: Panel): boolean =>
      kind === 'slice' && trailRows === 0 && volume(sides) === volume(resolution);
    const isStraight = !look.reach && !view.turn && !view.beyond && !view.isUnrolled && !this.moves;
    return !!look.grid && !look.past && !look.cut && isStraight && layout.panels.every(isPlain);
  }

  /** Where a keyed slice lies at each moment: in every layer that it passes. */
  private layersByMoment(): Map<number, Map<string, View>> {
    const { run } = this;
    const layers = new Map<number, Map<string, View>>();
    if (!run.options.keys.slice || run.shot.view.whole) return layers;
    for (let i = 0; i < this.timeline.length; i++)
      for (const { moment, frame } of this.needs(i))
        for (const round of [Math.floor, Math.ceil]) {
          const view = this.viewAt(moment, frame);
          const layer = movedTo(view, placeOf(view).map(round));
          layers.set(moment, (layers.get(moment) ?? new Map()).set(String(layer.at), layer));
        }
    return layers;
  }

  /** What a frame needs, and the frames after it for as long as it `goesOn` and there is room, in order of time. */
  private needsFrom(first: number, goesOn: (frame: number) => boolean): Need[] {
    const { room, kept } = this;
    const needs = new Map<string, Need>();
    let frame = first;
    do for (const need of this.needs(frame++)) needs.set(need.id, need);
    while (frame < kept[1] && needs.size < room && goesOn(frame));
    return [...needs.values()].sort((a, b) => a.moment - b.moment);
  }

  private needs(frame: number): Need[] {
    const { from, to, t } = this.timeline.at(frame);
    return (t > 0 ? [from, to] : [from]).map((moment) => this.need(moment, frame));
  }

  private need(moment: number, frame: number): Need {
    if (!this.moves) return { moment, frame, id: String(moment) };
    const view = this.viewAt(moment, frame);
    const id = JSON.stringify([moment, this.run.shot.look.reach ? view.at : view]);
    return { moment, frame, id };
  }

  /**
   * On the way to a moment it takes only the slices that the one there will remember. Those are of the
   * moments before it, which reach back into the warm-up unless they are the layers of a sweep.
   */
  private async hold({ moment, frame, id }: Need): Promise<void> {
    if (this.held.has(id)) return;
    const { options, shot } = this.run;
    // A grid of voxels that turns holds other cells in each frame, so it has no past.
    const lookBack = options.turn === 'on' && !shot.look.reach ? 0 : this.history.lookBack;
    const first = Math.max(moment - lookBack, options.sweep ? 0 : -this.plan.first);
    if (this.sliced > moment || this.sliced < first - 1) this.forget();
    for (let before = Math.max(first, this.sliced + 1); before < moment; before++) {
      await this.reach(before);
      this.history.remember(this.shotAt(Math.max(0, before), frame).view);
    }
    await this.reach(moment);
    const slices = this.history.take(this.shotAt(moment, frame).view, this.sliced === moment);
    this.sliced = moment;
    this.listed = Math.max(this.listed, slices.find(isListed)?.shape[0] ?? 0);
    this.held.set(id, slices);
  }

  private forget(): void {
    this.history = new SliceHistory(this.run.simulation, this.path.shot);
    this.sliced = -Infinity;
  }
}
