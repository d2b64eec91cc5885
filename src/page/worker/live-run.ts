/** One world in the worker, which goes to the generation that a request names and draws it. */
import { InputError, OutOfSpace } from '../../engine/error.js';
import { modulo } from '../../engine/shape.js';
import { LiveView, liveZoom } from '../../pipeline/live-view.js';
import { firstAge } from '../../pipeline/plan.js';
import type { Resolved } from '../../pipeline/resolve.js';
import { SliceHistory } from '../../pipeline/slice-history.js';
import type { RunOptions } from '../../options/run.js';
import { type Pair, textsOf, without } from '../../options/words.js';
import { TooLong, writeRle } from '../../patterns/write.js';
import type { Frame } from '../../renderer/frame.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import type { Slice } from '../../slicer/slice.js';
import { hiddenAxes, sliceBox, type View } from '../../slicer/view.js';
import type { Answer, Edit, HeldFile, Layers, Request } from '../messages.js';
import { commandFor, pinned, pinOf } from './command.js';
import { Drafts } from './drafts.js';
import { EditedSimulation } from './edited-simulation.js';
import { modelOf } from './model.js';
import { drawnStampOf, stampOf } from './stamp.js';
import { statusOf } from './status.js';

/** The way to a far generation is reported this often, and can be given up. */
const REPORT_MS = 400;
/** A run that took less than this is made again, where that restores the past that its colours show. */
const REPLAY_MS = 250;

export class LiveRun {
  private readonly simulation: EditedSimulation;
  private readonly live: LiveView;
  private options: RunOptions;
  private readonly drafts = new Drafts();
  /** The time that the steps since the start have taken. */
  private spent = 0;
  /** What was last drawn. */
  private drawn?: { slices: readonly Slice[]; view: View; shaping: string; id: number };

  constructor({ config, options }: Resolved) {
    this.options = options;
    this.simulation = new EditedSimulation(config);
    this.live = new LiveView(this.simulation);
    this.live.aim(options);
    this.live.started();
  }

  /** Whether the config has the same cells as this run. */
  takes(config: RunConfig): boolean {
    const had = this.simulation.config;
    return had.placed?.pattern === config.placed?.pattern && idOf(had) === idOf(config);
  }

  async answer(request: Request, resolved: Resolved): Promise<Answer> {
    const { simulation, live } = this;
    const { config, options } = resolved;
    const first = config.firstGeneration;
    const target = Math.max(first, request.generation ?? first + firstAge(options));
    simulation.config = config;
    this.options = options;
    live.aim(options);
    const failure = this.seek(target, request.edits);
    const isThere = simulation.generation === target || failure !== undefined;
    const rests = isThere && request.budget === Infinity;
    const frame = rests ? this.restingFrame(request.edits) : live.frame();
    const pin = pinOf(frame, resolved);
    // The command gives a camera that has a memory by its place, and at rest the page draws just that.
    const isPinned = pin && !options.aim && !this.isFramedAsFilm(frame);
    const pace = isThere ? request : { ...request, budget: 0, isDragged: true };
    const shown = isPinned && rests ? pinned(frame, config, pin) : frame;
    const { picture, isDraft } = await this.drafts.draw(shown, pace);
    const cellsId = this.identify(frame);
    const { look, lighting, camera, view, layout } = frame;
    return {
      shot: { look, lighting, camera, view, layout },
      cellsId,
      picture,
      model: picture || request.modelId === cellsId ? undefined : modelOf(frame),
      cells: request.takesCells && request.cellsId !== cellsId ? this.layersOf(view) : undefined,
      status: {
        ...statusOf(simulation, options, frame),
        command: commandFor(simulation, options, live.fittedFrom, isPinned ? pin : undefined),
        target: failure ? simulation.generation : target,
        pin,
        failure,
        isDraft,
      },
    };
  }

  /** `command` is that of the last picture. Cells that were drawn have no command, so they start from there. */
  stamp(command: readonly Pair[], file?: HeldFile): Promise<string | undefined> {
    const { simulation, options } = this;
    const texts = textsOf(command);
    if (!simulation.isEdited) return stampOf(texts, simulation.config, file);
    return drawnStampOf({ ...without(texts, ['warmup']), steps: ['0'] }, simulation, options);
  }

  pattern(): string {
    try {
      return writeRle(this.simulation.snapshot(this.drawn?.view));
    } catch (error) {
      if (!(error instanceof TooLong)) throw error;
      throw new InputError('the pattern is past the limit for a pattern file; use a smaller grid');
    }
  }

  private isFramedAsFilm(frame: Frame): boolean {
    const { simulation, live, options } = this;
    const zoom = liveZoom(simulation.config, options);
    if (!live.isPlain || (simulation.isEdited && zoom !== 'grid')) return false;
    // A plane is fitted by its window, which has room to spare if its colours have a past.
    const isPlane = frame.layout.panels.some(({ axes }) => axes.length === 2);
    return !(zoom === 'fit' && isPlane && new SliceHistory(simulation, frame).lookBack > 0);
  }

  /** The frame that the command would give, as nearly as there is time for. */
  private restingFrame(edits: readonly Edit[]): Frame {
    const { simulation, live } = this;
    const { camera } = live.frame();
    // What such a view turns about is no part of `aim=`.
    if (camera.focus && live.turns && !live.isPlain) live.reframe();
    if (live.isForgetful && this.spent < REPLAY_MS) {
      const { generation } = simulation;
      this.restart(edits, { keepsCamera: true });
      this.seek(generation, edits, Infinity);
    }
    return live.frame();
  }

  /** Goes towards a generation, from the start if its past is not this one's. Gives the reason if it cannot. */
  private seek(target: number, edits: readonly Edit[], limit = REPORT_MS): string | undefined {
    const { simulation, live } = this;
    try {
      if (target < simulation.generation || !simulation.allows(edits)) this.restart(edits);
      else if (simulation.take(edits)) live.changed();
      const deadline = performance.now() + limit;
      for (let now = performance.now(); simulation.generation < target && now < deadline;) {
        simulation.stepHere(live.strideFor(target - simulation.generation), deadline);
        this.spent += performance.now() - now;
        live.stepped(target - simulation.generation);
        now = performance.now();
      }
    } catch (error) {
      if (error instanceof OutOfSpace) return error.message;
      throw error;
    }
    return undefined;
  }

  private restart(edits: readonly Edit[], how?: { keepsCamera: boolean }): void {
    this.simulation.restart(undefined, edits);
    this.live.started(how);
    this.spent = 0;
  }

  /** An id is drawn by lot, since the page may hold one from an earlier worker. */
  private identify({ slices, view, look, lighting }: Frame): number {
    const shaping = JSON.stringify([view, look.scheme, look.surface, lighting.ghost > 0]);
    if (this.drawn?.slices !== slices || this.drawn.shaping !== shaping)
      this.drawn = { slices, view, shaping, id: Math.random() };
    return this.drawn.id;
  }

  private layersOf(view: View): Layers {
    const { stepper } = this.simulation;
    const { shape, edges } = stepper.world;
    const cellsAt = (by: number): Int32Array => {
      const found: number[] = [];
      for (const axis of by ? hiddenAxes(view) : [view.axes[0]]) {
        const x = view.at[axis] + by;
        const at = view.at.with(axis, edges === 'wrap' ? modulo(x, shape[axis]) : x);
        stepper.scan(sliceBox({ ...view, at }), 'occupied', (point) => {
          for (const seen of view.axes) found.push(point[seen]);
        });
      }
      return Int32Array.from(found);
    };
    return { own: cellsAt(0), lower: cellsAt(-1), higher: cellsAt(1) };
  }
}

function idOf({ world, placed, start }: RunConfig): string {
  const { init, seed, dens, wc, wh, radius, sym } = start;
  return JSON.stringify([world, sym, placed?.corner ?? [init, seed, dens, wc, wh, radius]]);
}
