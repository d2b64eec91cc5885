/** The slices of a film's moments, taken as frames need them and held for as long as they may be again. */
import { type Box, sum, volume } from '../engine/shape.js';
import type { Shot } from '../renderer/frame.js';
import type { Panel } from '../renderer/layout.js';
import { isListed } from '../slicer/list.js';
import { type Slice, shifted } from '../slicer/slice.js';
import { takesSliceAlong } from './camera/survey.js';
import { movesSlice } from './timeline.js';
import { framePlan, type FilmPlan, type FilmRun, runTo } from './plan.js';
import { zoomOf } from './shot.js';
import { SliceHistory } from './slice-history.js';
import type { RunSummary } from './world/summary.js';

/** A simulation cannot step back, so up to this many bytes of slices are held for frames to come. */
const HELD_BYTES = 2 ** 27;

interface Need {
  readonly moment: number;
  readonly frame: number;
  readonly id: string;
}

export class Moments {
  private history!: SliceHistory;
  private readonly held = new Map<string, { moment: number; slices: Slice[] }>();
  /** The moment that the history last took, and the greatest age that the summary has seen. */
  private sliced = -Infinity;
  private observed = -1;
  /** The most cells that a listed slice has held, or is likely to. */
  private listed = 1;

  /** Whether one moment has different slices in different frames. A listed slice is turned when it is drawn. */
  private readonly moves: boolean;

  /** The summary observes each generation of the film once, drawn or not. */
  constructor(
    private readonly run: FilmRun,
    public plan: FilmPlan,
    private readonly summary: RunSummary,
  ) {
    this.moves = plan.shot.look.reach ? 'slice' in run.options.keys : movesSlice(run.options);
    this.forget();
  }

  /**
   * Runs through the film to frame it. Where the slices of the whole grid can be cropped to the
   * framed ones, they are taken on the way, and the run is stepped only once.
   */
  async survey(first: number, end: number): Promise<void> {
    const { run, held, plan: whole } = this;
    const { config } = run.simulation;
    // Where a slice goes after the cells is known only afterwards, so it cannot be watched yet.
    const chases = zoomOf(config, run.options) === 'follow' && takesSliceAlong(config, run.options);
    let wanted: Set<number> | undefined;
    this.plan = await framePlan(run, whole, async (moment) => {
      if (moment === 0 && this.canCrop) {
        wanted = new Set();
        for (let frame = first; frame < end && wanted.size <= this.room; frame++)
          for (const need of this.needs(frame)) wanted.add(need.moment);
        if (wanted.size > this.room) wanted = undefined;
      }
      await (wanted ? this.seek(moment, 0) : runTo(run, whole.ageAt(moment)));
      if (wanted?.has(moment)) await this.hold(this.need(moment, 0));
      if (!chases) this.watch();
    });
    if (run.shot.look.reach) this.listed += run.simulation.stepper.population();
    if (this.plan === whole) return;
    if (chases) run.simulation.rewind(whole.ageAt(0));
    if (!this.canCrop) held.clear();
    for (const each of held.values()) {
      const { view, layout } = this.shotAt(each.moment, 0);
      const corner = view.axes.map((axis) => (view.window as Box).low[axis]);
      each.slices = each.slices.map(({ voxels, shape }, i) => {
        const { sides } = layout.panels[i];
        return { kind: 'voxels', shape: sides, voxels: shifted(voxels, shape, corner, sides) };
      });
    }
    this.forget();
  }

  shotAt(moment: number, frame: number): Shot {
    return this.plan.shotAt(moment, this.plan.viewAt(moment, frame));
  }

  get(moment: number, frame: number): Slice[] {
    return this.held.get(this.need(moment, frame).id)?.slices as Slice[];
  }

  /** Takes the slices that a frame needs. To go back, it takes those of the frames after it in the same pass. */
  async prepare(frame: number, end: number): Promise<void> {
    const { plan, held } = this;
    const { simulation } = this.run;
    const wanted = new Map(this.needs(frame).map((need) => [need.id, need]));
    const missing = [...wanted.values()].filter(({ id }) => !held.has(id));
    if (missing.length === 0) return;
    const skips = (moment: number): boolean =>
      plan.ageAt(moment - 1) > Math.max(simulation.age, plan.ageAt(0)) &&
      plan.timeline.returnsTo(moment - 1);
    const goesBack = missing.some(
      ({ moment }) => plan.ageAt(moment) < simulation.age || skips(moment),
    );
    // A slice that moves is taken anew for each frame of a tween, from both of its generations.
    const { from, t } = plan.timeline.at(frame);
    for (let next = frame + 1; next < end && wanted.size < this.room; next++) {
      if (!goesBack && !(this.moves && t > 0 && plan.timeline.at(next).from === from)) break;
      for (const need of this.needs(next)) wanted.set(need.id, need);
    }
    for (const [id, { moment }] of held) {
      const isKept = !this.moves && plan.timeline.returnsTo(moment) && held.size < this.room;
      if (!wanted.has(id) && !isKept) held.delete(id);
    }
    for (const need of [...wanted.values()].sort((a, b) => a.moment - b.moment))
      await this.hold(need);
    // Other threads start on the next generation while this one is drawn.
    const goesOn = !this.moves && !simulation.recording && !plan.timeline.returnsTo(1);
    if (goesOn && simulation.age < plan.ageAt(plan.moments - 1)) simulation.threads?.begin?.();
  }

  /** Leaves the simulation at the latest generation shown, which is the one to be summed up and saved. */
  finish(): Promise<void> {
    return this.reach(this.plan.moments - 1);
  }

  /** How many moments' slices may be held. */
  private get room(): number {
    const { look, layout } = this.plan.shot;
    const words = layout.panels.map(({ kind, resolution, trailRows }) =>
      kind === 'slice' && look.reach
        ? this.listed * (look.rank + 1)
        : volume(resolution) * (trailRows || 1),
    );
    return HELD_BYTES / 4 / sum(words);
  }

  /** Whether a voxel is just its cell, whatever window it is taken in. */
  private get canCrop(): boolean {
    const { look, view, layout } = this.plan.shot;
    const isPlain = ({ kind, sides, resolution, trailRows }: Panel): boolean =>
      kind === 'slice' && trailRows === 0 && volume(sides) === volume(resolution);
    const isStraight = !look.reach && !view.turn && !view.beyond && !view.isUnrolled && !this.moves;
    return !!look.grid && !look.past && !look.cut && isStraight && layout.panels.every(isPlain);
  }

  private needs(frame: number): Need[] {
    const { from, to, t } = this.plan.timeline.at(frame);
    return (t > 0 ? [from, to] : [from]).map((moment) => this.need(moment, frame));
  }

  private need(moment: number, frame: number): Need {
    if (!this.moves) return { moment, frame, id: String(moment) };
    const view = this.plan.viewAt(moment, frame);
    return {
      moment,
      frame,
      id: JSON.stringify([moment, this.plan.shot.look.reach ? view.at : view]),
    };
  }

  private async hold({ moment, frame, id }: Need): Promise<void> {
    if (this.held.has(id)) return;
    await this.seek(moment, frame);
    const slices = this.history.take(this.shotAt(moment, frame).view, this.sliced === moment);
    this.sliced = moment;
    this.listed = Math.max(this.listed, slices.find(isListed)?.shape[0] ?? 0);
    this.held.set(id, { moment, slices });
  }

  private forget(): void {
    this.history = new SliceHistory(this.run.simulation, this.plan.shot);
    this.sliced = -Infinity;
  }

  /**
   * Runs to a moment, taking on the way only the slices that the one there will remember. Those are of
   * the moments before it, which reach back into the warm-up unless they are the layers of a sweep.
   */
  private async seek(moment: number, frame: number): Promise<void> {
    const { sweep, turn } = this.run.options;
    // A grid of voxels that turns holds other cells in each frame, so it has no past.
    const lookBack = turn === 'on' && !this.plan.shot.look.reach ? 0 : this.history.lookBack;
    const first = Math.max(moment - lookBack, sweep ? 0 : -this.plan.ageAt(0));
    if (this.sliced > moment || this.sliced < first - 1) this.forget();
    for (let before = Math.max(first, this.sliced + 1); before < moment; before++) {
      await this.reach(before);
      this.history.remember(this.shotAt(Math.max(0, before), frame).view);
      this.sliced = before;
    }
    await this.reach(moment);
  }

  /** Generations may be skipped once the summary has nothing to learn from them. */
  private async reach(moment: number): Promise<void> {
    const watch = this.summary.isWatching ? () => this.watch() : undefined;
    await runTo(this.run, this.plan.ageAt(moment), watch);
    this.watch();
  }

  private watch(): void {
    const { age } = this.run.simulation;
    const moment = age - this.plan.ageAt(0);
    if (moment < 0 || moment >= this.plan.moments || age <= this.observed) return;
    this.observed = age;
    this.summary.observe(this.shotAt(moment, 0).view);
  }
}
