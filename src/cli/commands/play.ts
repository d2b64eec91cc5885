/** `brane play` on a terminal. */
import { existsSync } from 'node:fs';
import { InputError, OutOfSpace } from '../../engine/error.js';
import { seedOf } from '../../engine/noise.js';
import { formatRule } from '../../engine/rule.js';
import { axisName, clamp, modulo, type Point } from '../../engine/shape.js';
import { conflictIn, idlePictureOptions } from '../../pipeline/check-picture.js';
import { LiveView } from '../../pipeline/live-view.js';
import { firstAge } from '../../pipeline/plan.js';
import { colourModeOf, shotOf, viewNameOf, VIEWS } from '../../pipeline/shot.js';
import { nodeHost } from '../../io/host.js';
import { simulateOnThreads } from '../../io/threads/step-threads.js';
import { idleNotes } from '../../options/option.js';
import { DRAWING, loadOptions } from '../../pipeline/resolve.js';
import { patternSaver } from '../../io/save.js';
import type { RunOptions } from '../../options/run.js';
import { ownFormat } from '../../patterns/formats.js';
import type { Frame } from '../../renderer/frame.js';
import { type Board, boardIn } from '../../renderer/framing.js';
import { toPixels } from '../../renderer/lattice.js';
import { hiddenShare, introduce } from '../../pipeline/world/summary.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { COLOUR_MODES } from '../../slicer/colouring.js';
import { hiddenAxes, pointIn, type View } from '../../slicer/view.js';
import { printable, reporter, say } from '../console.js';
import { drawLegend, drawPicture, fitTerminal } from '../tui/picture.js';
import type { Screen } from '../tui/screen.js';
import { App, isInteractive, screensOf } from '../tui/terminal.js';

const FOR_FILES = 'out px label aa tween seconds loop cycles time budget format quality'.split(' ');
/** The degrees that `orbit=on` and `turn=on` move in a generation. */
const SPIN = 3;

export async function main({ texts }: RunOptions): Promise<void> {
  const { options, config } = await loadOptions(DRAWING, [{ texts }], nodeHost(reporter));
  if (!isInteractive(options.pattern === '-'))
    throw new InputError(
      'play needs a terminal for its keys and picture; run it in one, or use out=loop.gif or "brane run"',
    );
  if (options.save) patternSaver(options.save, config.world);
  const idle = idleNotes(options, [
    [FOR_FILES, true, 'on play, which draws only in the terminal'],
    [['bg'], options.bg === 'none', 'as none in a terminal'],
    ...idlePictureOptions(config, options),
  ]);
  introduce({ ...config, notes: [...config.notes, ...idle] }, reporter, options.view === 'whole');
  const simulation = await simulateOnThreads(config, options, true);
  await new TerminalPlayer(simulation, options).run().finally(() => simulation.threads?.close());
}

class TerminalPlayer extends App {
  private readonly live: LiveView;
  private readonly saved = new Set<string>();
  /** The last that was drawn, and its squares if it shows a flat slice. */
  private frame?: Frame;
  private board?: Board;
  private room = { columns: process.stdout.columns || 80, rows: (process.stdout.rows || 24) >> 1 };
  /** Whether the camera and the slice go round by themselves. */
  private readonly spins: { orbit: boolean; turn: boolean };
  /** Which of the hidden axes the slice moves along. */
  private moving = 0;
  private cursor: Point = [];
  private message = '';

  /** The keys change the options. */
  constructor(
    private readonly simulation: Simulation,
    private options: RunOptions,
  ) {
    super(options.fps ?? 6);
    this.live = new LiveView(simulation);
    this.spins = { orbit: options.orbit, turn: options.turn === 'on' };
    if (this.spins.turn) this.options = { ...options, turn: 0 };
  }

  async run(): Promise<void> {
    this.warmUp();
    for await (const screen of screensOf(this)) await this.draw(screen);
    // A moment that was chosen with the save key is not replaced by the last one.
    if (this.options.save && this.saved.size === 0) await this.save();
    for (const path of this.saved) say(`wrote ${path}`);
  }

  private async draw(screen: Screen): Promise<void> {
    const legendRows = screen.depth === 'none' ? 0 : 1;
    const rows = this.drawStatus(screen) - legendRows;
    if (rows < 2 || screen.columns < 4) return;
    this.room = { columns: screen.columns, rows };
    this.aim();
    const frame = (this.frame = this.live.frame());
    // The slice may have gone after the cells.
    this.drawStatus(screen);
    if (legendRows) drawLegend(screen, rows, frame.look);
    await drawPicture(screen, frame);
    const panel = frame.layout.panels.find(({ kind }) => kind === 'slice');
    const board = (this.board = panel && boardIn(frame, panel));
    if (!board) return;
    this.moveCursor(board, [0, 0]);
    const middle = toPixels(board, [this.cursor[0] + 0.5, (this.cursor[1] ?? 0) + 0.5]);
    const [x, y] = middle.map((at, i) => (board.origin[i] + at) / (frame.look.coarse ?? 1));
    screen.text(Math.floor(x), Math.floor(y / 2), this.isAlive ? '#' : '+', { inverse: true });
  }

  private aim(): void {
    this.live.aim(this.options, (look) => fitTerminal(look, this.room.columns, this.room.rows));
  }

  private warmUp(): void {
    const first = firstAge(this.options);
    while (this.simulation.age < first) this.simulation.stepTowards(first);
    if (this.options.steps === 0 && !this.options.sweep) this.paused = true;
    this.aim();
    this.live.started();
  }

  step(): void {
    const { simulation, options } = this;
    if (this.spins.orbit) this.orbit(SPIN, 0);
    if (this.spins.turn) this.turn(SPIN);
    if (options.sweep) return this.moveSlice(1);
    try {
      simulation.step();
      this.live.stepped();
      this.paused ||= simulation.age === options.warmup + (options.steps ?? Infinity);
    } catch (error) {
      if (!(error instanceof OutOfSpace)) throw error;
      this.message = error.message;
      this.paused = true;
    }
  }

  protected async act(key: string, across: number, down: number): Promise<void> {
    const { options, simulation, board } = this;
    this.message = '';
    if (key === '[' || key === ']') this.moveSlice(key === ']' ? 1 : -1);
    else if (key === '<' || key === '>') this.turn(key === '>' ? 15 : -15);
    else if (key === 'tab') this.moving++;
    else if (key === 'c')
      this.cycle('color', COLOUR_MODES, colourModeOf(simulation.config, options));
    else if (key === 'v') this.cycle('view', VIEWS, viewNameOf(options));
    // A failure to save must not end the game, so it is a message too.
    else if (key === 's') this.message = await this.save().catch((error: Error) => error.message);
    else if (key === 'r') this.reseed();
    else if (board && (key === 'return' || key === 't')) {
      simulation.stepper.set(pointIn(this.view, this.cursor), this.isAlive ? 0 : 1);
      this.live.changed();
    } else if (board) this.moveCursor(board, [across, down]);
    else if (across || down) this.orbit(15 * across, -10 * down);
  }

  /** Near numbers give related noise, so the next seed is a word. */
  private reseed(): void {
    const { config } = this.simulation;
    const word = `rose${seedOf(String(config.start.seed)) % 1e6}`;
    this.simulation.restart({ ...config, start: { ...config.start, seed: seedOf(word) } });
    this.message = config.placed ? 'restarted' : `seed=${word}`;
    this.warmUp();
  }

  /** Gives the rows that are left above it. */
  private drawStatus(screen: Screen): number {
    const { simulation, options, view } = this;
    const { stepper } = simulation;
    const hidden = hiddenAxes(view);
    const axis = hidden[this.moving % hidden.length];
    const status = [
      `gen ${simulation.generation}`,
      // A continuous rule's text would take the whole line.
      ...(stepper.mass
        ? [`mass ${stepper.mass().toFixed(1)}`]
        : [`pop ${stepper.population()}`, formatRule(stepper.world.rule)]),
      `${hiddenShare(simulation.config)} hidden`,
      hidden.length > 0 ? `${axisName(axis)}=${view.at[axis]}` : '',
      options.turn === undefined ? '' : `turn=${options.turn}`,
      this.pace,
      printable(this.message).replace(/[^ -~]/gu, '?') ||
        `color=${colourModeOf(simulation.config, options)}`,
    ];
    const isFlat = view.axes.length <= 2 && !simulation.config.stacks;
    const keys = [
      ...(hidden.length > 0 ? ['[ ] slice', 'v view'] : []),
      ...(hidden.length > 1 ? ['tab axis'] : []),
      ...(conflictIn(simulation.config, { ...options, turn: 0 }) ? [] : ['< > turn']),
      ...(isFlat ? ['arrows cursor', 'enter toggle'] : ['arrows orbit']),
      ...['c colour', 'r reseed', 's save'],
    ];
    return this.drawFooter(screen, status, keys);
  }

  /** Until the user places the slice, it may be following the cells. */
  private get view(): View {
    const { view } = this.simulation.config;
    return this.options.slice || !this.frame ? view : { ...view, at: this.frame.view.at };
  }

  /** Whether the cursor's cell is. A continuous one has any value up to 1, and a decaying one has more. */
  private get isAlive(): boolean {
    return Math.ceil(this.simulation.stepper.get(pointIn(this.view, this.cursor))) === 1;
  }

  /** Makes a change if it can go with the other options, and says whether it could. */
  private change(changes: Partial<RunOptions>): boolean {
    const options = { ...this.options, ...changes };
    if (conflictIn(this.simulation.config, options)) return false;
    this.options = options;
    this.aim();
    return true;
  }

  private cycle(name: 'color' | 'view', choices: readonly string[], present: string): void {
    const next = choices.indexOf(present) + 1;
    const { texts } = this.options;
    [...choices.slice(next), ...choices].some((choice) =>
      this.change({ [name]: choice, texts: { ...texts, [name]: [choice] } }),
    );
  }

  /** With `orbit`, the camera keeps one size at every angle. */
  private orbit(turn: number, tilt: number): void {
    const { yaw, pitch } = shotOf(this.simulation.config, this.options).camera;
    this.change({ orbit: true, yaw: yaw + turn, pitch: clamp(pitch + tilt, -90, 90) });
  }

  private turn(by: number): void {
    const turn = modulo(Number(this.options.turn ?? 0) + by, 360) || undefined;
    if (!this.change({ turn }))
      this.message = 'cannot turn: it needs light=soft, a hidden axis and k=2 or 3';
  }

  private moveSlice(by: number): void {
    const { simulation, view } = this;
    const { shape, edges } = simulation.config.world;
    const hidden = hiddenAxes(view);
    if (hidden.length === 0) return;
    const axis = hidden[this.moving % hidden.length];
    const moved = view.at[axis] + by;
    const at = view.at.with(axis, edges === 'open' ? moved : modulo(moved, shape[axis]));
    simulation.config = { ...simulation.config, view: { ...view, at } };
    this.change({ slice: hidden.map((each) => at[each]) });
  }

  /** Keeps the cursor on the board, round whose edges it moves. */
  private moveCursor({ low, high }: Board, way: Point): void {
    this.cursor = low.map((least, i) => {
      const x = clamp(this.cursor[i] ?? (least + high[i]) >> 1, least, high[i] - 1);
      return least + modulo(x + way[i] - least, high[i] - least);
    });
  }

  /** Saves to `save=`, or else under a name that no file has, and says so. */
  private async save(): Promise<string> {
    const { simulation } = this;
    const ending = ownFormat(simulation.config.world.rule);
    let path = this.options.save ?? `brane-${simulation.generation}.${ending}`;
    for (let copy = 2; !this.options.save && existsSync(path); copy++)
      path = `brane-${simulation.generation}-${copy}.${ending}`;
    await patternSaver(path, simulation.config.world)(simulation.snapshot(this.view));
    this.saved.add(path);
    return `saved ${path}`;
  }
}
