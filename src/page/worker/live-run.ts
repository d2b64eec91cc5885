/** One world in the worker, which goes to the generation that a request names and draws it. */
import { InputError, OutOfSpace } from '../../engine/error.js';
import type { Texts } from '../../options/option.js';
import { ownFormat, SAVE_FORMATS } from '../../patterns/formats.js';
import { TooLong } from '../../patterns/write.js';
import { LiveView, liveZoom, Past } from '../../pipeline/live-view.js';
import { firstAge } from '../../pipeline/plan.js';
import type { Resolved } from '../../pipeline/resolve.js';
import type { Frame } from '../../renderer/frame.js';
import type { Slice } from '../../slicer/slice.js';
import { boxNear } from '../../slicer/list.js';
import { hiddenAxes, type View, scanBox } from '../../slicer/view.js';
import type { Answer, Layers, Request } from '../messages.js';
import type { Changes } from '../scene/scene.js';
import { cameraOf, commandFor, fromLastChange, pinOf, stillShot } from './command.js';
import { Drafts, modelOf } from './drafts.js';
import { EditedSimulation } from './edited-simulation.js';
import { statusOf } from './status.js';

/** The way to a far generation is reported this often, and can be given up. */
const REPORT_MS = 400;

export class LiveRun {
  readonly id: string;
  private readonly simulation: EditedSimulation;
  private readonly live: LiveView;
  private readonly drafts = new Drafts();
  /** The same world, run again for the ages, fading colours and trail that a still of it has. */
  private twin?: EditedSimulation;
  private replay?: { id: string; past: Past };
  /** What was last drawn. */
  private drawn?: { slices: readonly Slice[]; view: View; shaping: string; id: number };

  constructor(resolved: Resolved) {
    this.id = worldIdOf(resolved);
    this.simulation = new EditedSimulation(resolved.config);
    this.live = new LiveView(this.simulation);
    this.live.aim(resolved.options);
    this.live.started();
  }

  /** A picture on the move is the live view's. One at rest is that of the command which goes with it. */
  async answer(request: Request, resolved: Resolved): Promise<Answer> {
    const { simulation, live } = this;
    const { config, options } = resolved;
    const first = config.firstGeneration;
    const target = Math.max(first, request.generation ?? first + firstAge(options) + request.steps);
    const changes = {
      edits: request.edits.filter(({ generation }) => generation <= target),
      tunings: request.tunings.filter(({ generation }) => generation <= target),
    };
    simulation.config = config;
    live.aim(options);
    const failure = this.seek(target, changes);
    const isThere = simulation.generation === target || failure !== undefined;
    const rests = isThere && request.budget === Infinity;
    const moving = live.shot();
    const camera =
      request.camera ?? (this.isPlain(resolved) ? undefined : cameraOf(moving, resolved));
    const command = commandFor(resolved, simulation.age, camera);
    const still = rests ? this.still(command, camera, changes) : undefined;
    const frame = still ?? live.frame(moving);
    const pace = isThere ? request : { ...request, budget: 0, isDragged: true };
    const picture = await this.drafts.draw(frame, pace);
    const cellsId = this.identify(frame);
    const isSpelled = rests || simulation.changedAt === undefined;
    return {
      frame: { ...frame, slices: [] },
      cellsId,
      picture,
      model: picture || request.modelId === cellsId ? undefined : modelOf(frame),
      cells: request.takesCells ? this.layersOf(frame.view) : undefined,
      status: {
        ...statusOf(simulation, options, frame),
        command: isSpelled ? await fromLastChange(command, simulation, resolved) : undefined,
        target: failure ? simulation.generation : target,
        pin: pinOf(frame, resolved),
        camera,
        failure,
        isStill: still !== undefined,
      },
    };
  }

  /** The cells that were last drawn, as the name and the text of a pattern file. */
  pattern(): [name: string, text: string] {
    const snapshot = this.simulation.snapshot(this.drawn?.view);
    const ending = ownFormat(snapshot.rule);
    try {
      const text = SAVE_FORMATS[ending].write(snapshot) as string;
      return [`brane-${snapshot.generation}.${ending}`, text];
    } catch (error) {
      if (!(error instanceof TooLong)) throw error;
      throw new InputError('the pattern is past the limit for a pattern file; use a smaller grid');
    }
  }

  /** Whether the options and the generation alone tell a command where the camera is. */
  private isPlain({ config, options }: Resolved): boolean {
    const zoom = liveZoom(config, options);
    // A sculpture is all of its past, so no film of one frame can stand for it.
    if (zoom === 'grid' || config.stacks) return true;
    const isMagnified = zoom === 'follow' && typeof options.zoom === 'number';
    return this.live.isPlain && !isMagnified && !(zoom === 'fit' && this.simulation.changedAt);
  }

  /** The command's last frame, unless the past that it shows is still being run again. The next call then goes on. */
  private still(command: Texts, camera: Texts | undefined, changes: Changes): Frame | undefined {
    const { simulation, live } = this;
    const { config, age, changedAt = 0 } = simulation;
    const shot = stillShot(simulation, command, camera ? undefined : live.filmShot());
    const remembered = live.remembered(shot, changedAt);
    if (remembered) return remembered;
    const twin = (this.twin ??= new EditedSimulation(config));
    const fresh = new Past(twin, shot);
    const id = JSON.stringify([fresh.id, shot.view, changes]);
    if (id !== this.replay?.id || age < twin.age) {
      twin.restart(undefined, changes);
      this.replay = { id, past: fresh };
    }
    const { past } = this.replay;
    const from = Math.max(changedAt, age - past.lookBack);
    const deadline = performance.now() + REPORT_MS;
    while (twin.age < age) {
      if (performance.now() > deadline) return undefined;
      if (twin.age >= from) past.remember(shot);
      twin.stepHere(Math.max(1, from - twin.age), deadline);
    }
    return live.frame(shot, past.take(shot));
  }

  /** Goes towards a generation, from the start if its past is not this one's. Gives the reason if it cannot. */
  private seek(target: number, changes: Changes): string | undefined {
    const { simulation, live } = this;
    try {
      if (target < simulation.generation || !simulation.allows(changes)) {
        simulation.restart(undefined, changes);
        live.started();
      } else if (simulation.take(changes)) live.started(true);
      const deadline = performance.now() + REPORT_MS;
      while (simulation.generation < target && performance.now() < deadline) {
        simulation.stepHere(live.strideFor(target - simulation.generation), deadline);
        // The command starts from the last change, so what is on screen has no past before that either.
        if (simulation.age === simulation.changedAt) live.started(true);
        else live.stepped(target - simulation.generation);
      }
    } catch (error) {
      if (error instanceof OutOfSpace) return error.message;
      throw error;
    }
    return undefined;
  }

  /** An id is drawn by lot, since the page may hold one from an earlier worker. */
  private identify({ slices, view, look, lighting }: Frame): number {
    const { scheme, surface, isVolume } = look;
    const shaping = JSON.stringify([view, scheme, surface, isVolume, lighting.ghost]);
    if (this.drawn?.slices !== slices || this.drawn.shaping !== shaping)
      this.drawn = { slices, view, shaping, id: Math.random() };
    return this.drawn.id;
  }

  /** A flat world needs none, having no layer beside it and no face to build on. */
  private layersOf({ axes, at }: View): Layers {
    const hidden = hiddenAxes({ axes, at });
    const layers: number[][] = [[], [], []];
    if (at.length > 2 || hidden.length > 0)
      scanBox(
        this.simulation.stepper,
        { axes, at },
        boxNear({ axes, at }, 2),
        'occupied',
        (place) => {
          let side = 0;
          for (const axis of hidden) side ||= place[axis] - at[axis];
          for (const axis of axes) layers[1 + Math.sign(side)].push(place[axis]);
        },
      );
    return layers.map((each) => Int32Array.from(each));
  }
}

/** The same for any options that give the same cells. */
export function worldIdOf({ config: { world, placed, start }, options }: Resolved): string {
  const { init, seed, dens, wc, wh, radius, sym } = start;
  const { pattern, span, thick } = options;
  const noise = placed && !options.init ? [] : [init, seed, dens, wc, wh, radius];
  return JSON.stringify([world, sym, placed?.corner, span, thick, noise]) + pattern;
}
