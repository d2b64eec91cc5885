/** `brane play` on a terminal. */
import { existsSync } from 'node:fs';
import { formatRule } from '../../engine/rule.js';
import { axisName, clamp, modulo } from '../../engine/shape.js';
import { patternSaver } from '../../io/save.js';
import type { RunOptions } from '../../options/run.js';
import type { FrameSpec, RenderSettings } from '../../render/renderer.js';
import type { Animation, Run } from '../../run/animation.js';
import { firstAge } from '../../run/film.js';
import type { Encoding, Frame, Output } from '../../run/output.js';
import { hiddenShare } from '../../run/settings.js';
import type { Simulation } from '../../run/simulation.js';
import { SliceHistory } from '../../run/slice-history.js';
import { introduce } from '../../run/summary.js';
import { COLOUR_MODES } from '../../slice/colouring.js';
import type { Slice } from '../../slice/slice.js';
import { hiddenAxes, pointIn, type View } from '../../slice/view.js';
import { printable, say } from '../console.js';
import { drawCursor, drawPicture, fitTerminal } from './picture.js';
import { PLAYBACK_KEYS, Playback, arrowMove, drawFooter } from './playback.js';
import type { Screen } from './screen.js';
import { screensOf, type App } from './terminal.js';

const VIEWS: RenderSettings['shows'][] = [['slice'], ['slice', 'projection'], ['projection']];

/** Directs the frames by the user's keys, and is the output that shows them. */
export class Player implements App, Output {
  private simulation!: Simulation;
  /** Puts the picture on the screen that is being filled. */
  private show?: (rgb: Uint8Array) => void;
  private readonly saved = new Set<string>();
  private readonly playback: Playback;
  private view: View;
  private yaw: number;
  /** Which of the hidden axes the slice moves along. */
  private moving = 0;
  private cursor: number[];
  private message = '';
  /** Made again when the window or the settings changes. `slices` is missing until the next draw. */
  private stage?: { key: string; history: SliceHistory; slices?: Slice[] };

  constructor(
    private settings: RenderSettings,
    private readonly options: RunOptions,
  ) {
    this.playback = new Playback(options.fps ?? 6);
    this.view = settings.view;
    this.yaw = settings.angles.yaw;
    this.cursor = settings.view.axes.map((axis) => settings.size[axis] >> 1);
  }

  get rate(): number {
    return this.playback.rate;
  }

  async direct({ simulation, reporter }: Run): Promise<Animation> {
    this.simulation = simulation;
    introduce(simulation.config, reporter);
    await this.warmUp();
    return { length: Infinity, frames: this.frames() };
  }

  encodings(): Encoding[] {
    return ['rgb'];
  }

  write({ encoded }: Frame): void {
    this.show?.(encoded.rgb as Uint8Array);
  }

  async finish(): Promise<void> {
    // A moment that was chosen with the save key is not replaced by the last one.
    if (this.options.save && this.saved.size === 0) await this.save();
    for (const path of this.saved) say(`wrote ${path}`);
  }

  private async *frames(): AsyncGenerator<FrameSpec> {
    for await (const screen of screensOf(this)) {
      const rows = this.drawFooter(screen);
      if (rows < 2 || screen.columns < 4) continue;
      const settings = fitTerminal(this.settings, screen.columns, rows);
      const key = JSON.stringify(settings);
      if (this.stage?.key !== key)
        this.stage = { key, history: new SliceHistory(this.simulation, settings) };
      const slices = (this.stage.slices ??= this.stage.history.take(this.view, true));
      const frame = { settings, slices, view: this.view, yaw: this.yaw, label: [] };
      this.show = (rgb) => {
        drawPicture(screen, frame, rgb);
        if (this.isFlat) drawCursor(screen, frame, pointIn(this.view, this.cursor));
      };
      yield frame;
    }
  }

  private async warmUp(): Promise<void> {
    while (this.simulation.age < firstAge(this.options)) await this.simulation.step();
    if (this.options.steps === 0 && !this.options.sweep) this.playback.paused = true;
  }

  async step(): Promise<void> {
    const { simulation, stage, options } = this;
    if (options.orbit) this.yaw += 3;
    if (options.sweep) return this.moveSlice(1);
    await simulation.step();
    // Ages and trails need every generation, even those that are never drawn.
    if (stage) stage.slices = stage.history.memory > 0 ? stage.history.take(this.view) : undefined;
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
    else if (key === 's') this.message = await this.trySaving();
    else if (key === 'r') {
      const { config } = simulation;
      simulation.restart({ ...config, start: { ...config.start, seed: config.start.seed + 1 } });
      this.message = config.placed ? 'restarted' : `seed=${simulation.config.start.seed}`;
      this.stage = undefined;
      await this.warmUp();
    } else if (this.isFlat && (key === 'return' || key === 't')) this.toggle();
    else if (this.isFlat)
      this.cursor = this.cursor.map((x, i) =>
        modulo(x + [across, down][i], settings.size[this.view.axes[i]]),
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

  /** Gives the rows that are left above it. */
  private drawFooter(screen: Screen): number {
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
    return drawFooter(screen, status, keys);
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
        at: this.view.at.with(axis, modulo(this.view.at[axis] + by, this.settings.size[axis])),
      };
    if (this.stage) this.stage.slices = undefined;
  }

  private toggle(): void {
    const point = pointIn(this.view, this.cursor);
    this.simulation.stepper.set(point, this.simulation.stepper.get(point) === 1 ? 0 : 1);
    if (this.stage) this.stage.slices = undefined;
  }

  /** To `save=`, or else under a name that no file has. */
  private async save(): Promise<string> {
    const { simulation } = this;
    let path = this.options.save ?? `brane-${simulation.generation}.rle`;
    for (let copy = 2; !this.options.save && existsSync(path); copy++)
      path = `brane-${simulation.generation}-${copy}.rle`;
    await patternSaver(path, simulation.config.world)(simulation.snapshot(this.view));
    this.saved.add(path);
    return path;
  }

  /** A failure must not end the game, so it is a message for the status line too. */
  private async trySaving(): Promise<string> {
    let message: string;
    try {
      message = `saved ${await this.save()}`;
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
