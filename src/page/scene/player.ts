/** Holds the scene. It asks the worker for one picture at a time, and always for the newest. */
import type { OptionValues } from '../../options/run.js';
import type { Texts } from '../../options/option.js';
import { type Answer, Engine, type Request, type Status } from '../messages.js';
import { accept, complain, notify } from '../ui/complaints.js';
import { byId } from '../ui/dom.js';
import { stage } from '../ui/stage.js';
import type { Calls } from '../worker/main.js';
import { inWorld, isSameWorld, keepingStart, opened, restarted } from './choices.js';
import { Clock, glides, isKeyed, optionsNow, rateOf, stepsAt } from './clock.js';
import { changed, lacking, type Mark, type Scene } from './scene.js';

/** What a picture may take to draw while it is dragged, and while it turns by itself. */
const DRAG_MS = 35;
const GLIDE_MS = 70;
/** A picture is at rest once nothing has moved it for this long. */
const REST_MS = 160;
/** A worker that stays busy this long with a world that is no longer wanted is replaced. */
const BUSY_MS = 250;
const MAX_UNDOS = 200;

/** The scene that the page was written with. */
export const home = opened({}, JSON.parse(byId('start').textContent || '{}'));
export const stillness = matchMedia('(prefers-reduced-motion: reduce)');

/** A scene that names a moment opens paused there. */
export const plays = ({ generation, time }: Scene): boolean =>
  generation === undefined && time === undefined && !stillness.matches;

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

class Player {
  status?: Status;
  /** How things stood for the picture that is on screen. While it plays, `scene` is a little ahead. */
  shown?: State;
  state: State = { scene: home, isPlaying: plays(home), past: [], future: [], journey: {} };
  /** Hears that the player has started, stopped or been asked for something. */
  onChange?: () => void;
  readonly engine = new Engine<Calls>();
  /** The state before each choice that has had no answer yet. */
  private readonly fallbacks: State[] = [];
  /** How things stood for the request that the worker has. */
  private pending?: State;
  private isStale = false;
  /** Whether the way to a far generation is to end wherever it has got to. */
  private halts = false;
  private draggedAt = -Infinity;
  private size?: Request['size'];
  private restTimer?: ReturnType<typeof setTimeout>;
  private frameTimer = 0;
  private onRest: ((status: Status) => void)[] = [];

  get scene(): Scene {
    return this.state.scene;
  }

  get isBusy(): boolean {
    return this.pending !== undefined;
  }

  get options(): Texts {
    return optionsNow(this.scene, this.status);
  }

  /** The changes that fix the camera where it is, if it is not fixed yet. */
  get pinning(): Texts {
    return (!this.options.aim && this.status?.pin) || {};
  }

  /** Starts on a scene, whatever went before. Undo then leads back. */
  open(scene: Scene, isPlaying = this.state.isPlaying): void {
    this.choose({ ...(this.size && this.remembered()), scene, isPlaying, journey: {} });
    const { pending } = this;
    setTimeout(() => {
      const isUnwanted = pending && pending.journey !== this.state.journey;
      if (isUnwanted && this.pending === pending) this.engine.stop();
    }, BUSY_MS);
  }

  /** Another world starts again. Anything else keeps its generation. `names` are those that were just set. */
  setOptions(wanted: Texts, names: readonly string[] = []): void {
    const { scene, status } = this;
    // A choice that has had no answer yet still counts as the last.
    const earlier = this.fallbacks.length > 0 ? (scene.chosen ?? []) : [];
    const chosen = [...new Set([...earlier, ...names])];
    if (!isSameWorld(wanted, scene.options))
      return this.restart({ ...inWorld(scene, wanted, status), chosen });
    this.amend({ options: status ? keepingStart(wanted, status) : wanted, chosen });
  }

  set(changes: Texts | OptionValues): void {
    this.setOptions(changed(this.scene.options, changes), Object.keys(changes));
  }

  /** For a change that is one of many in a row. */
  drag(changes: Texts | OptionValues): void {
    this.draggedAt = performance.now();
    this.set(changes);
    stage.follow(this.options);
  }

  /** Has the picture drawn again if its frame has another size than was last asked for. */
  refit(): void {
    if (this.size && String(this.size) !== String(stage.size)) this.ask();
  }

  setPlaying(isPlaying: boolean): void {
    this.halts = !isPlaying;
    this.become({ isPlaying });
  }

  goTo(generation: number): void {
    const time = isKeyed(this.scene.options) ? undefined : this.scene.time;
    const scene = { ...this.scene, generation, time, camera: undefined };
    this.choose({ scene, isPlaying: false, journey: {} });
  }

  step(by: number): void {
    this.goTo(Math.max(this.status?.first ?? 0, this.generation + by));
  }

  restart(scene = restarted(this.scene, this.status)): void {
    if (scene.edits.length < this.scene.edits.length)
      notify('Undo brings back the cells that you drew.');
    this.open(scene);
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

  /** Goes one step back or on. Within one world, the camera and the slice stay where they are. */
  travel(from: 'past' | 'future'): void {
    const { scene, state } = this;
    const to = from === 'past' ? 'future' : 'past';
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

  /** Waits until the present picture is shown in full. A run stands still for that long. */
  async rest(): Promise<Status> {
    const { isPlaying } = this.state;
    this.become({ isPlaying: false });
    const status = await new Promise<Status>((resolve) => this.onRest.push(resolve));
    if (isPlaying) this.setPlaying(true);
    return status;
  }

  /** Has the present scene drawn, as soon as the worker is free. */
  ask(): void {
    clearTimeout(this.restTimer);
    this.isStale = true;
    this.size = stage.size;
    if (!this.isBusy) void this.send();
    this.onChange?.();
  }

  private get generation(): number {
    return this.scene.generation ?? this.status?.generation ?? 0;
  }

  get isDragged(): boolean {
    return performance.now() - this.draggedAt < REST_MS;
  }

  private remembered(): Pick<State, 'past' | 'future'> {
    return { past: [...this.state.past, this.scene].slice(-MAX_UNDOS), future: [] };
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
    if (changes.isPlaying) this.tick(new Clock());
    this.ask();
  }

  private async send(): Promise<void> {
    const { scene, isPlaying } = this.state;
    const isGliding = isPlaying && glides(scene.options);
    const pace = isPlaying
      ? Math.max(DRAG_MS, 1000 / rateOf(scene.options, this.status))
      : Infinity;
    const request = {
      ...scene,
      ...stage.wants(),
      options: this.options,
      steps: scene.time ? stepsAt(scene.options, scene.time) : 0,
      isDragged: this.isDragged || (isGliding && stage.takesModel),
      budget: this.isDragged ? DRAG_MS : Math.min(pace, isGliding ? GLIDE_MS : Infinity),
    };
    const asked = (this.pending = this.state);
    const choices = this.fallbacks.length;
    this.isStale = false;
    const reply = await this.engine
      .call((calls) => calls.answer(request))
      .catch((error: Error) => error);
    this.pending = undefined;
    if (!(reply instanceof Error)) {
      this.fallbacks.splice(0, choices);
      this.receive(reply, asked, request.options);
    } else if (choices === this.fallbacks.length) this.refuse(reply.message);
    // What was chosen since a request that failed may be sound.
    else this.ask();
  }

  private receive(answer: Answer, asked: State, options: Texts): void {
    const { status } = answer;
    const isSameJourney = asked.journey === this.state.journey;
    this.status = status;
    this.shown = { ...asked, scene: answered(asked.scene, asked.scene, status, true) };
    if (isSameJourney) {
      const scene = answered(this.scene, asked.scene, status, this.halts);
      this.state = { ...this.state, scene, isPlaying: this.state.isPlaying && !status.failure };
      this.halts = false;
      if (status.failure) complain(status.failure);
    }
    if (this.fallbacks.length === 0) accept();
    if (status.givenWay.length > 0) notify(`${status.givenWay.join('.\n')}.`);
    stage.show(answer, isSameJourney ? this.options : options, this.isStale && this.isDragged);
    if (this.isStale || this.scene.generation !== status.generation) return this.ask();
    if (status.isStill) for (const then of this.onRest.splice(0)) then(status);
    else if (!this.state.isPlaying) this.restTimer = setTimeout(() => this.ask(), REST_MS);
    this.onChange?.();
  }

  /** Takes back the last choice alone. Any before it that had no answer is then tried in its turn. */
  private refuse(message: string): void {
    complain(message);
    this.onRest = [];
    const before = this.fallbacks.pop();
    if (before) return this.become(before);
    this.state = { ...this.state, isPlaying: false };
    this.onChange?.();
  }

  /** Moves the scene on at each of the display's frames, for as long as it plays. */
  private tick(clock: Clock): void {
    cancelAnimationFrame(this.frameTimer);
    this.frameTimer = requestAnimationFrame(() => {
      const { scene, status, shown, state } = this;
      if (!state.isPlaying) return;
      this.tick(clock);
      if (!status || shown?.journey !== state.journey) return;
      const next = clock.tick(scene, shown.scene, status);
      if (next.scene === scene) return;
      this.state = { ...state, scene: { ...next.scene, camera: undefined }, isPlaying: !next.ends };
      this.ask();
      if (glides(scene.options)) stage.follow(this.options);
    });
  }
}

export const player = new Player();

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
