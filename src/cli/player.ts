/** `brane play` on a terminal. */
import { existsSync } from 'node:fs';
import { formatRule } from '../engine/rule.js';
import { axisName, clamp, modulo } from '../engine/shape.js';
import { patternSaver } from '../io/pattern-files.js';
import type { App } from '../io/terminal.js';
import type { Design } from '../render/painter.js';
import type { Screen } from '../render/screen.js';
import { TerminalPicture } from '../render/terminal-picture.js';
import { hiddenShare } from '../run/design.js';
import { firstAge } from '../run/film.js';
import type { Settled } from '../run/option.js';
import { COLOUR_MODES, type RENDER } from '../run/options.js';
import { Scene } from '../run/scene.js';
import type { Simulation } from '../run/simulation.js';
import type { Slice } from '../slice/slice.js';
import { hiddenAxes, pointIn, type View } from '../slice/view.js';
import { printable } from './console.js';
import { TRANSPORT_KEYS, Transport, arrowMove, drawFooter } from './transport.js';

type Options = Settled<typeof RENDER>;

const VIEWS: Design['shows'][] = [['slice'], ['slice', 'shadow'], ['shadow']];

export class Player implements App {
  readonly saved = new Set<string>();
  private readonly transport: Transport;
  private view: View;
  private yaw: number;
  /** Which of the hidden axes the slice moves along. */
  private moving = 0;
  private cursor: number[];
  private message = '';
  /** Made again when the window or the design changes. `slices` is missing until the next draw. */
  private stage?: { key: string; picture: TerminalPicture; scene: Scene; slices?: Slice[] };

  constructor(
    private readonly simulation: Simulation,
    private design: Design,
    private readonly options: Options,
  ) {
    this.transport = new Transport(options.fps ?? 6);
    this.view = design.view;
    this.yaw = options.yaw;
    this.cursor = design.view.axes.map((axis) => design.shape[axis] >> 1);
  }

  get rate(): number {
    return this.transport.rate;
  }

  async warmUp(): Promise<void> {
    while (this.simulation.age < firstAge(this.options)) await this.simulation.step();
    if (this.options.steps === 0 && !this.options.sweep) this.transport.paused = true;
  }

  async step(): Promise<void> {
    const { simulation, stage, options } = this;
    if (options.orbit) this.yaw += 3;
    if (options.sweep) return this.moveSlice(1);
    await simulation.step();
    // Ages and trails need every generation, even those that are never drawn.
    if (stage) stage.slices = stage.scene.memory > 0 ? stage.scene.take(this.view) : undefined;
    if (simulation.age === options.warmup + (options.steps ?? Infinity))
      this.transport.paused = true;
  }

  async press(key: string): Promise<void> {
    const { design, simulation } = this;
    const [across, down] = arrowMove(key);
    this.message = '';
    if (this.transport.press(key)) await this.step();
    else if (key === '[' || key === ']') this.moveSlice(key === ']' ? 1 : -1);
    else if (key === 'tab') this.moving++;
    else if (key === 'c') this.design = { ...design, mode: after(COLOUR_MODES, design.mode) };
    else if (key === 'v') this.design = { ...design, shows: after(VIEWS, design.shows) };
    else if (key === 's') this.message = this.trySaving();
    else if (key === 'r') {
      const { plan } = simulation;
      simulation.restart({ ...plan, start: { ...plan.start, seed: plan.start.seed + 1 } });
      this.message = plan.placed ? 'restarted' : `seed=${simulation.plan.start.seed}`;
      this.stage = undefined;
      await this.warmUp();
    } else if (this.isFlat && (key === 'return' || key === 't')) this.toggle();
    else if (this.isFlat)
      this.cursor = this.cursor.map((x, i) =>
        modulo(x + [across, down][i], design.shape[this.view.axes[i]]),
      );
    else if (across || down) {
      this.yaw += 15 * across;
      this.design = {
        ...design,
        angles: {
          ...design.angles,
          turning: true,
          pitch: clamp(design.angles.pitch - 10 * down, -90, 90),
        },
      };
    }
  }

  draw(screen: Screen): void {
    const { simulation, design, view } = this;
    const hidden = hiddenAxes(view);
    const axis = hidden[this.moving % hidden.length];
    const status = [
      `gen ${simulation.generation}`,
      `pop ${simulation.stepper.population()}`,
      formatRule(simulation.plan.world.rule),
      `${hiddenShare(simulation.plan)} hidden`,
      hidden.length > 0 ? `${axisName(axis)}=${view.at[axis]}` : '',
      this.transport.status,
      this.message || `color=${design.mode}`,
    ];
    const keys = [
      ...TRANSPORT_KEYS,
      ...(hidden.length > 0 ? ['[ ] slice', 'v view'] : []),
      ...(hidden.length > 1 ? ['tab axis'] : []),
      ...(this.isFlat ? ['arrows cursor', 'enter toggle'] : ['arrows turn']),
      ...['c colour', 'r reseed', 's save'],
    ];
    const rows = drawFooter(screen, status, keys);
    if (rows < 2 || screen.columns < 4) return;
    const key = JSON.stringify([design, screen.columns, rows]);
    if (this.stage?.key !== key) {
      const picture = new TerminalPicture(design, screen.columns, rows);
      this.stage = { key, picture, scene: new Scene(simulation, design, picture.painter.layout) };
    }
    const { picture, scene } = this.stage;
    const slices = (this.stage.slices ??= scene.take(view, true));
    picture.draw(screen, slices, this.yaw);
    if (this.isFlat) picture.drawCursor(screen, slices[0], this.cursor);
  }

  private get isFlat(): boolean {
    return this.view.axes.length <= 2;
  }

  private moveSlice(by: number): void {
    const hidden = hiddenAxes(this.view);
    const axis = hidden[this.moving % hidden.length];
    if (hidden.length > 0)
      this.view = {
        ...this.view,
        at: this.view.at.with(axis, modulo(this.view.at[axis] + by, this.design.shape[axis])),
      };
    if (this.stage) this.stage.slices = undefined;
  }

  private toggle(): void {
    const point = pointIn(this.view, this.cursor);
    this.simulation.grid.set(point, this.simulation.grid.get(point) === 1 ? 0 : 1);
    if (this.stage) this.stage.slices = undefined;
  }

  /** To `save=`, or else under a name that no file has. */
  save(): string {
    const { simulation } = this;
    let path = this.options.save ?? `brane-${simulation.generation}.rle`;
    for (let copy = 2; !this.options.save && existsSync(path); copy++)
      path = `brane-${simulation.generation}-${copy}.rle`;
    patternSaver(path, simulation.plan.world)(simulation.snapshot(this.view));
    this.saved.add(path);
    return path;
  }

  /** A failure must not end the game, so it is a message for the status line too. */
  private trySaving(): string {
    let message: string;
    try {
      message = `saved ${this.save()}`;
    } catch (error) {
      message = (error as Error).message;
    }
    return printable(message).replace(/[^ -~]/gu, '?');
  }
}

function after<T>(choices: readonly T[], present: T): T {
  return choices[
    (choices.findIndex((choice) => String(choice) === String(present)) + 1) % choices.length
  ];
}
