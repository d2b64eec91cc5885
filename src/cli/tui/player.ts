/** `brane play` on a terminal. */
import { existsSync } from 'node:fs';
import { formatRule } from '../../engine/rule.js';
import { axisName, clamp, modulo } from '../../engine/shape.js';
import { patternSaver } from '../../io/pattern-files.js';
import type { App } from './terminal.js';
import type { RenderSettings } from '../../render/flat/renderer.js';
import type { Screen } from './screen.js';
import { TerminalPicture } from './picture.js';
import { hiddenShare } from '../../run/settings.js';
import { firstAge } from '../../run/animation.js';
import type { Settled } from '../../options/option.js';
import { COLOUR_MODES, type RENDER } from '../../options/run.js';
import { SliceHistory } from '../../run/slice-history.js';
import type { Simulation } from '../../run/simulation.js';
import type { Slice } from '../../slice/slice.js';
import { hiddenAxes, pointIn, type View } from '../../slice/view.js';
import { printable } from '../console.js';
import { PLAYBACK_KEYS, Playback, arrowMove, drawFooter } from './playback.js';

type Options = Settled<typeof RENDER>;

const VIEWS: RenderSettings['shows'][] = [['slice'], ['slice', 'shadow'], ['shadow']];

export class Player implements App {
  readonly saved = new Set<string>();
  private readonly playback: Playback;
  private view: View;
  private yaw: number;
  /** Which of the hidden axes the slice moves along. */
  private moving = 0;
  private cursor: number[];
  private message = '';
  /** Made again when the window or the settings changes. `slices` is missing until the next draw. */
  private stage?: { key: string; picture: TerminalPicture; scene: SliceHistory; slices?: Slice[] };

  constructor(
    private readonly simulation: Simulation,
    private settings: RenderSettings,
    private readonly options: Options,
  ) {
    this.playback = new Playback(options.fps ?? 6);
    this.view = settings.view;
    this.yaw = options.yaw;
    this.cursor = settings.view.axes.map((axis) => settings.shape[axis] >> 1);
  }

  get rate(): number {
    return this.playback.rate;
  }

  async warmUp(): Promise<void> {
    while (this.simulation.age < firstAge(this.options)) await this.simulation.step();
    if (this.options.steps === 0 && !this.options.sweep) this.playback.paused = true;
  }

  async step(): Promise<void> {
    const { simulation, stage, options } = this;
    if (options.orbit) this.yaw += 3;
    if (options.sweep) return this.moveSlice(1);
    await simulation.step();
    // Ages and trails need every generation, even those that are never drawn.
    if (stage) stage.slices = stage.scene.memory > 0 ? stage.scene.take(this.view) : undefined;
    if (simulation.age === options.warmup + (options.steps ?? Infinity))
      this.playback.paused = true;
  }

  async press(key: string): Promise<void> {
    const { settings, simulation } = this;
    const [across, down] = arrowMove(key);
    this.message = '';
    if (this.playback.press(key)) await this.step();
    else if (key === '[' || key === ']') this.moveSlice(key === ']' ? 1 : -1);
    else if (key === 'tab') this.moving++;
    else if (key === 'c') this.settings = { ...settings, mode: after(COLOUR_MODES, settings.mode) };
    else if (key === 'v') this.settings = { ...settings, shows: after(VIEWS, settings.shows) };
    else if (key === 's') this.message = this.trySaving();
    else if (key === 'r') {
      const { config } = simulation;
      simulation.restart({ ...config, start: { ...config.start, seed: config.start.seed + 1 } });
      this.message = config.placed ? 'restarted' : `seed=${simulation.config.start.seed}`;
      this.stage = undefined;
      await this.warmUp();
    } else if (this.isFlat && (key === 'return' || key === 't')) this.toggle();
    else if (this.isFlat)
      this.cursor = this.cursor.map((x, i) =>
        modulo(x + [across, down][i], settings.shape[this.view.axes[i]]),
      );
    else if (across || down) {
      this.yaw += 15 * across;
      this.settings = {
        ...settings,
        angles: {
          ...settings.angles,
          turning: true,
          pitch: clamp(settings.angles.pitch - 10 * down, -90, 90),
        },
      };
    }
  }

  draw(screen: Screen): void {
    const { simulation, settings, view } = this;
    const hidden = hiddenAxes(view);
    const axis = hidden[this.moving % hidden.length];
    const status = [
      `gen ${simulation.generation}`,
      `pop ${simulation.stepper.population()}`,
      formatRule(simulation.config.world.rule),
      `${hiddenShare(simulation.config)} hidden`,
      hidden.length > 0 ? `${axisName(axis)}=${view.at[axis]}` : '',
      this.playback.status,
      this.message || `color=${settings.mode}`,
    ];
    const keys = [
      ...PLAYBACK_KEYS,
      ...(hidden.length > 0 ? ['[ ] slice', 'v view'] : []),
      ...(hidden.length > 1 ? ['tab axis'] : []),
      ...(this.isFlat ? ['arrows cursor', 'enter toggle'] : ['arrows turn']),
      ...['c colour', 'r reseed', 's save'],
    ];
    const rows = drawFooter(screen, status, keys);
    if (rows < 2 || screen.columns < 4) return;
    const key = JSON.stringify([settings, screen.columns, rows]);
    if (this.stage?.key !== key) {
      const picture = new TerminalPicture(settings, screen.columns, rows);
      this.stage = {
        key,
        picture,
        scene: new SliceHistory(simulation, settings, picture.painter.layout),
      };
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
        at: this.view.at.with(axis, modulo(this.view.at[axis] + by, this.settings.shape[axis])),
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
    patternSaver(path, simulation.config.world)(simulation.snapshot(this.view));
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
