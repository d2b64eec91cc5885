/** Takes over the terminal for an animation, and gives it back however the program ends. */
import { openSync, writeFile, writeSync } from 'node:fs';
import { emitKeypressEvents, type Key } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { ReadStream } from 'node:tty';
import { clamp } from '../../engine/shape.js';
import { atExit } from '../../io/cleanup.js';
import { type Depth, Screen } from './screen.js';

/** The alternate screen, no cursor and no line wrap; and the reverse. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const FRAME_MS = 1000 / 30;
const IS_WINDOWS = process.platform === 'win32';

/** What runs on a terminal. Every app has the same keys for its pace. */
export abstract class App {
  paused = false;

  /** `speed` is in steps a second. */
  constructor(public speed: number) {}

  abstract step(): void;

  /** Takes one of the app's own keys. An arrow comes with its move, across and down. */
  protected abstract act(key: string, across: number, down: number): Promise<void> | void;

  /** `key` is a character, or a name such as `up` or `return`. */
  async press(key: string): Promise<void> {
    const way = (more: string, less: string): number => Number(key === more) - Number(key === less);
    const isStep = key === 'n' || key === '.';
    if (key === ' ' || isStep) this.paused = isStep || !this.paused;
    const faster = way('+', '-') + way('=', '_');
    if (faster) this.speed = clamp(this.speed * 1.5 ** faster, 0.5, 500);
    await this.act(key, way('right', 'left'), way('down', 'up'));
    if (isStep) this.step();
  }

  protected get pace(): string {
    return this.paused ? 'paused' : `${Number(this.speed.toPrecision(2))}/s`;
  }

  /** Draws the status line and under it the keys, wrapped, and gives the rows that are left above. */
  protected drawFooter(screen: Screen, status: readonly string[], keys: readonly string[]): number {
    const lines = [''];
    for (const key of ['space pause/run', 'n step', '+/- speed', ...keys, 'q quit']) {
      if (lines[lines.length - 1].length + key.length + 1 > screen.columns) lines.push('');
      lines[lines.length - 1] += ` ${key} `;
    }
    const top = Math.max(screen.rows >> 1, screen.rows - lines.length - 1);
    const bar = ` ${status.filter(Boolean).join('  ')}`.padEnd(screen.columns);
    screen.text(0, top, bar, { inverse: true });
    lines.forEach((line, i) => screen.text(0, top + 1 + i, line));
    return top;
  }
}

/** `patternOnStdin` says that keys must come from the terminal itself. */
export function isInteractive(patternOnStdin: boolean): boolean {
  return (
    process.stdout.isTTY && (process.stdin.isTTY || patternOnStdin) && process.env.TERM !== 'dumb'
  );
}

function colourDepth(): Depth {
  // Given the rest of the environment, Node would hold tmux to 256 colours whatever COLORTERM says.
  const { NO_COLOR, COLORTERM, TERM } = process.env;
  const bits = process.stdout.getColorDepth({ NO_COLOR: NO_COLOR || undefined, COLORTERM, TERM });
  return bits === 1 ? 'none' : bits === 24 ? 'true' : '256';
}

/** The keyboard, when stdin is something else. Windows needs write access to set its mode. */
function openKeyboard(): ReadStream {
  return new ReadStream(IS_WINDOWS ? openSync('\\\\.\\CONIN$', 'r+') : openSync('/dev/tty', 'r'));
}

/** `process.stdout` would block this thread on a slow terminal, but a Windows console takes text beyond ASCII in no other way. */
function send(text: string): Promise<unknown> {
  return new Promise((done) =>
    IS_WINDOWS ? process.stdout.write(text, done) : writeFile(1, text, done),
  );
}

/**
 * Runs the app until q or Ctrl-C, giving a blank screen to fill whenever one is due. Time goes on while
 * the terminal is busy with one frame, so a slow terminal drops frames and keys still work.
 */
export async function* screensOf(app: App): AsyncGenerator<Screen> {
  const input = process.stdin.isTTY ? process.stdin : openKeyboard();
  const keys: string[] = [];
  let shown: Screen | undefined;
  let isStale = true;
  let sending: Promise<void> | undefined;
  const onKey = (text: string | undefined, key: Key): void => {
    const interrupts = key.ctrl && key.name === 'c';
    if (interrupts) process.exitCode = 130;
    keys.push(interrupts ? 'q' : text && text >= ' ' && text !== '\x7f' ? text : (key.name ?? ''));
  };
  const onResize = (): void => (shown = undefined);
  const restore = (): void => {
    try {
      input.setRawMode(false);
      writeSync(1, LEAVE);
    } catch {
      // The terminal has gone, so there is nothing to restore.
    }
  };

  const forget = atExit(restore);
  emitKeypressEvents(input);
  input.setRawMode(true).on('keypress', onKey).resume();
  input.on('error', () => keys.push('q'));
  process.stdout.on('resize', onResize);
  writeSync(1, ENTER);
  try {
    for (let stepped = performance.now(), drawn = -Infinity; ;) {
      for (const key of keys.splice(0)) {
        if (key === 'q' || key === 'escape') return;
        await app.press(key);
        isStale = true;
      }
      const now = performance.now();
      const interval = 1000 / app.speed;
      if (app.paused) stepped = now;
      else if (now - stepped >= interval) {
        // A late step is made up for, but only within a frame or so.
        stepped = Math.max(stepped + interval, now - FRAME_MS);
        app.step();
        isStale = true;
      }
      if ((isStale || !shown) && !sending && now - drawn >= FRAME_MS) {
        const { columns, rows } = process.stdout;
        const screen = new Screen(columns || 80, rows || 24, colourDepth());
        yield screen;
        sending = send(screen.changesFrom(shown)).then((error) => {
          if (error) keys.push('q');
          sending = undefined;
        });
        shown = screen;
        isStale = false;
        drawn = now;
      }
      const due = app.paused ? Infinity : stepped + interval - performance.now();
      await setTimeout(clamp(due, 0, FRAME_MS / 2));
    }
  } finally {
    await sending;
    restore();
    forget();
    process.stdout.off('resize', onResize);
    input.off('keypress', onKey).pause();
  }
}
