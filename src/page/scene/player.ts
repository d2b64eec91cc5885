/** Holds the scene. It asks the worker for one picture at a time, and always for the newest. */
import type { OptionValues } from '../../options/run.js';
import type { Texts } from '../../options/option.js';
import type { Answer, Request, Status } from '../messages.js';
import { accept, complain, notify } from '../ui/complaints.js';
import type { Stage } from '../ui/stage.js';
import { inWorld, isSameWorld, keepingStart, restarted } from './choices.js';
import { Clock, glides, isKeyed, optionsNow, rateOf, stepsAt } from './clock.js';
import { Engine } from './engine.js';
import { changed, lacking, type Mark, type Scene } from './scene.js';

/** What a picture may take to draw while it is dragged, and while it turns by itself. */
const DRAG_MS = 35;
const GLIDE_MS = 70;
/** A picture is at rest once nothing has moved it for this long. */
const REST_MS = 160;
/** A worker that stays busy this long with a world that is no longer wanted is replaced. */
const BUSY_MS = 250;
const MAX_UNDOS = 200;

/** All that a choice can change, and so all that is put back if it is refused. */
interface State {
  readonly scene: Scene;
  readonly isPlaying: boolean;
  /** The scenes that undo and redo lead to. Each change of the cells or of the world is one step. */
  readonly past: readonly Scene[];
  readonly future: readonly Scene[];
  /** It stays the same until the scene is sent to another world or generation. */
  readonly journey: object;
}

/** How things stood when a request was sent, and how many choices were waiting for it. */
interface Asked extends State {
  readonly choices: number;
}

export class Player {
  status?: Status;
  /** The scene whose picture is on screen. While it plays, `scene` is a little ahead. */
  shown?: Scene;
  readonly engine = new Engine();
  private state: State;
  /** The state before each choice that has had no answer yet. */
  private readonly fallbacks: State[] = [];
  private readonly clock = new Clock();
  private pending?: Asked;
  private shownJourney?: object;
  private isStale = false;
  /** Whether the way to a far generation is to end wherever it has got to. */
  private halts = false;
  private draggedAt = -Infinity;
  private size?: Request['size'];
  private restTimer?: ReturnType<typeof setTimeout>;
  private frameTimer = 0;
  private onRest: ((status: Status) => void)[] = [];

  /** `update` hears that the player has started, stopped or been asked for something. */
  constructor(
    private readonly stage: Stage,
    private readonly update: () => void,
    scene: Scene,
    isPlaying: boolean,
  ) {
    this.state = { scene, isPlaying, past: [], future: [], journey: {} };
  }

  get scene(): Scene {
    return this.state.scene;
  }

  get isPlaying(): boolean {
    return this.state.isPlaying;
  }

  get isBusy(): boolean {
    return this.pending !== undefined;
  }

  get options(): Texts {
    return optionsNow(this.scene, this.status);
  }

  /** Starts on a scene, whatever went before. Undo then leads back. */
  open(scene: Scene, isPlaying: boolean): void {
    this.choose({ ...(this.size && this.remembered()), scene, isPlaying, journey: {} });
    const { pending } = this;
    setTimeout(() => {
      if (!pending || this.pending !== pending || pending.journey === this.state.journey) return;
      this.pending = undefined;
      this.engine.stop();
      this.ask();
    }, BUSY_MS);
  }

  /** Another world starts again. Anything else keeps its generation. `names` are those that were just set. */
  setOptions(wanted: Texts, names: readonly string[] = []): void {
    const { scene, status } = this;
    // A choice that has had no answer yet still counts as the last.
    const earlier = this.fallbacks.length > 0 ? (scene.chosen ?? []) : [];
    const chosen = [...new Set([...earlier, ...names])];
    if (!isSameWorld(wanted, scene.options))
      return this.startAgain({ ...inWorld(scene, wanted, status), chosen });
    this.amend({ options: status ? keepingStart(wanted, status) : wanted, chosen });
  }

  set(changes: Texts | OptionValues): void {
    this.setOptions(changed(this.scene.options, changes), Object.keys(changes));
  }

  /** For a change that is one of many in a row. */
  drag(changes: Texts | OptionValues): void {
    this.draggedAt = performance.now();
    this.set(changes);
    this.stage.follow(this.options);
  }

  /** Has the picture drawn again if its frame has another size than was last asked for. */
  refit(): void {
    if (this.size && String(this.size) !== String(this.stage.measure().size)) this.ask();
  }

  playOrPause(): void {
    if (this.isPlaying) this.pause();
    else this.become({ isPlaying: true });
  }

  pause(): void {
    this.halts = true;
    this.become({ isPlaying: false });
  }

  goTo(generation: number): void {
    const time = isKeyed(this.scene.options) ? undefined : this.scene.time;
    const scene = { ...this.scene, generation, time, camera: undefined };
    this.choose({ scene, isPlaying: false, journey: {} });
  }

  step(by: number): void {
    this.goTo(Math.max(this.status?.first ?? 0, this.generation + by));
  }

  restart(): void {
    this.startAgain(restarted(this.scene, this.status));
  }

  /** Makes the changes that follow one step for undo. */
  checkpoint(): void {
    this.state = { ...this.state, ...this.remembered() };
  }

  /** Edits the cells of the present generation, in place of any that were made later. */
  edit(cells: readonly Mark[]): void {
    const { generation, scene } = this;
    const earlier = scene.edits.filter((each) => each.generation <= generation);
    this.draggedAt = performance.now();
    this.amend({ edits: [...earlier, ...cells.map((each) => ({ generation, ...each }))] });
  }

  /** Gives a continuous rule another m and s from the present generation on. */
  tune(growths: readonly number[]): void {
    const { generation, scene } = this;
    const earlier = scene.tunings.filter((each) => each.generation < generation);
    this.draggedAt = performance.now();
    this.amend({ tunings: [...earlier, { generation, growths }] });
  }

  canUndo(way: -1 | 1): boolean {
    return this.state[way < 0 ? 'past' : 'future'].length > 0;
  }

  /** Goes one step back or on. Within one world, the camera and the slice stay where they are. */
  undo(way: -1 | 1): void {
    const { scene, state } = this;
    const [from, to] = way < 0 ? (['past', 'future'] as const) : (['future', 'past'] as const);
    const then = state[from].at(-1);
    if (!then) return;
    const stays = { options: scene.options, chosen: [], camera: undefined };
    this.choose({
      scene: isSameWorld(then.options, scene.options) ? { ...then, ...stays } : then,
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], scene],
      isPlaying: false,
      journey: {},
    });
  }

  /** Calls back once the present picture is shown in full, and before the worker is asked for another. */
  whenDrawn(then: (status: Status) => void): void {
    this.onRest.push(then);
    this.ask();
  }

  /** Has the present scene drawn, as soon as the worker is free. */
  ask(): void {
    clearTimeout(this.restTimer);
    this.isStale = true;
    this.size = this.stage.measure().size;
    if (!this.isBusy) void this.send();
    this.update();
  }

  private get generation(): number {
    return this.scene.generation ?? this.status?.generation ?? 0;
  }

  private remembered(): Pick<State, 'past' | 'future'> {
    return { past: [...this.state.past, this.scene].slice(-MAX_UNDOS), future: [] };
  }

  private startAgain(scene: Scene): void {
    if (scene.edits.length < this.scene.edits.length)
      notify('Undo brings back the cells that you drew.');
    this.open(scene, this.isPlaying);
  }

  /** Any change of the scene lets the camera move again. */
  private amend(changes: Partial<Scene>): void {
    this.choose({ scene: { ...this.scene, ...changes, camera: undefined } });
  }

  private choose(changes: Partial<State>): void {
    this.fallbacks.push(this.state);
    if (changes.journey) this.halts = false;
    this.become(changes);
  }

  private become(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    if (changes.isPlaying) {
      this.clock.start();
      cancelAnimationFrame(this.frameTimer);
      this.frameTimer = requestAnimationFrame(() => this.tick());
    }
    this.ask();
  }

  private async send(): Promise<void> {
    const asked = { ...this.state, choices: this.fallbacks.length };
    const request = this.request();
    this.pending = asked;
    this.isStale = false;
    const reply = await this.engine
      .call((calls) => calls.answer(request))
      .catch((error: Error) => error);
    if (this.pending !== asked) return;
    this.pending = undefined;
    if (reply instanceof Error) this.refuse(reply.message, asked);
    else this.receive(reply, asked, request);
  }

  private request(): Request {
    const { scene, isPlaying, stage, status } = this;
    const isSaving = this.onRest.length > 0;
    const isDragged = performance.now() - this.draggedAt < REST_MS;
    const isGliding = isPlaying && glides(scene.options);
    const paces = [
      isDragged ? DRAG_MS : Infinity,
      isGliding ? GLIDE_MS : Infinity,
      isPlaying ? Math.max(DRAG_MS, 1000 / rateOf(scene.options, status)) : Infinity,
    ];
    const wants = stage.wants();
    return {
      ...scene,
      options: this.options,
      steps: scene.time ? stepsAt(scene.options, scene.time) : 0,
      ...stage.measure(),
      ...wants,
      isDragged: !isSaving && (isDragged || (isGliding && wants.takesModel)),
      budget: isSaving ? Infinity : Math.min(...paces),
    };
  }

  private receive(answer: Answer, asked: Asked, request: Request): void {
    const { status } = answer;
    const { scene, journey } = this.state;
    const isSameJourney = asked.journey === journey;
    this.status = status;
    this.shownJourney = asked.journey;
    this.shown = answered(asked.scene, asked.scene, status, true);
    if (isSameJourney) {
      const isPlaying = this.isPlaying && !status.failure;
      const now = answered(scene, asked.scene, status, this.halts);
      this.state = { ...this.state, scene: now, isPlaying };
      this.halts = false;
      if (status.failure) complain(status.failure);
    }
    this.fallbacks.splice(0, asked.choices);
    if (this.fallbacks.length === 0) accept();
    if (status.givenWay.length > 0) notify(`${status.givenWay.join('.\n')}.`);
    const isMoving = performance.now() - this.draggedAt < REST_MS && this.onRest.length === 0;
    const options = isSameJourney ? this.options : request.options;
    this.stage.show(answer, options, this.isStale && isMoving);
    const hasArrived = this.scene.generation === status.generation;
    if (status.isStill && hasArrived && isSameJourney && (this.isPlaying || !this.isStale))
      for (const then of this.onRest.splice(0)) then(status);
    if (this.isStale || !hasArrived) return this.ask();
    if (!status.isStill && (!this.isPlaying || this.onRest.length > 0))
      this.restTimer = setTimeout(() => this.ask(), REST_MS);
    this.update();
  }

  /** Takes back the last choice alone. Any before it that had no answer is then tried in its turn. */
  private refuse(message: string, asked: Asked): void {
    // What was chosen since may be sound.
    if (asked.choices < this.fallbacks.length) return this.ask();
    complain(message);
    this.onRest = [];
    const before = this.fallbacks.pop();
    if (before) return this.become(before);
    this.state = { ...this.state, isPlaying: false };
    this.update();
  }

  private tick(): void {
    const { scene, status, shown } = this;
    if (!this.isPlaying) return;
    this.frameTimer = requestAnimationFrame(() => this.tick());
    if (!status || !shown || this.shownJourney !== this.state.journey) return;
    if (this.onRest.length > 0) return;
    const next = this.clock.tick(scene, shown, status);
    if (next.scene === scene) return;
    const moved = { ...next.scene, camera: undefined };
    this.state = { ...this.state, scene: moved, isPlaying: !next.ends };
    this.ask();
    if (glides(scene.options)) this.stage.follow(this.options);
  }
}

/**
 * A scene with what the answer to `asked` has settled, as far as the two are still alike: the options
 * that gave way, the generation and the camera. One that `halts` stays at the generation that was reached.
 */
function answered(scene: Scene, asked: Scene, status: Status, halts: boolean): Scene {
  const { options, generation } = scene;
  const gone = Object.keys(options).filter(
    (name) => !status.kept.includes(name) && options[name] === asked.options[name],
  );
  const isThere = status.generation === status.target;
  const reached = generation === asked.generation ? status.target : generation;
  return {
    ...scene,
    options: gone.length > 0 ? changed(options, lacking(gone)) : options,
    generation: halts ? status.generation : reached,
    time: halts ? asked.time : scene.time,
    camera:
      isThere && scene === asked ? status.camera : halts && !isThere ? undefined : scene.camera,
  };
}
