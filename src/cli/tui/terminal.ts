/** Takes over the terminal for an animation, and gives it back however the program ends. */
import { constants, openSync, writeSync } from 'node:fs';
import { emitKeypressEvents, type Key } from 'node:readline';
import { ReadStream } from 'node:tty';
import { Screen, type Depth } from './screen.js';
import { atExit } from '../../io/cleanup.js';
import { clamp } from '../../engine/shape.js';

/** The alternate screen, no cursor and no line wrap; and the reverse. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const FRAME_MS = 1000 / 30;
const IS_WINDOWS = process.platform === 'win32';

export interface App {
  /** Steps a second, or 0 while paused. */
  readonly rate: number;
  step(): Promise<void> | void;
  /** `key` is a character, or a name such as `up` or `return`. */
  press(key: string): Promise<void> | void;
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

/**
 * Gives a function that writes, and says how many bytes it took. Standard output blocks on a terminal.
 * Opened anew, it can take what it has room for and return.
 */
function openOutput(): (bytes: Buffer) => number {
  try {
    const file = openSync(
      '/dev/fd/1',
      constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOCTTY,
    );
    return (bytes) => writeSync(file, bytes);
  } catch {
    // Windows has no such file, and its console takes text beyond ASCII only through process.stdout.
    return (bytes) => {
      process.stdout.write(bytes);
      return bytes.length;
    };
  }
}

/**
 * Runs the app until q or Ctrl-C, giving a blank screen to fill whenever one is due. Time goes on while the terminal is busy with one frame, and the
 * next to be sent is then the newest, so a slow terminal drops frames and keys still work.
 */
export async function* screensOf(app: App): AsyncGenerator<Screen> {
  const input = process.stdin.isTTY ? process.stdin : openKeyboard();
  const write = openOutput();
  const keys: string[] = [];
  let shown: Screen | undefined;
  let stale = true;
  let sending = false;
  let wake = (): void => undefined;
  let open = true;
  const onKey = (text: string | undefined, key: Key): void => {
    const interrupts = key.ctrl && key.name === 'c';
    if (interrupts) process.exitCode = 130;
    keys.push(interrupts ? 'q' : text && text >= ' ' && text !== '\x7f' ? text : (key.name ?? ''));
    wake();
  };
  const onResize = (): void => {
    shown = undefined;
    stale = true;
    wake();
  };
  const restore = (): void => {
    open = false;
    try {
      input.setRawMode(false);
      writeSync(1, LEAVE);
    } catch {
      // The terminal has gone, so there is nothing to restore.
    }
  };
  const send = (bytes: Buffer): void => {
    let written = 0;
    try {
      if (open) written = write(bytes);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') keys.push('q');
    }
    sending = open && written < bytes.length;
    if (sending) setTimeout(send, 2, bytes.subarray(written));
    else wake();
  };

  const forget = atExit(restore);
  emitKeypressEvents(input);
  input
    .setRawMode(true)
    .on('keypress', onKey)
    .on('error', () => keys.push('q'))
    .resume();
  process.stdout.on('resize', onResize);
  writeSync(1, ENTER);
  try {
    let drawn = -Infinity;
    for (let stepped = performance.now(); ;) {
      for (const key of keys.splice(0)) {
        if (key === 'q' || key === 'escape') return;
        await app.press(key);
        stale = true;
      }
      const now = performance.now();
      if (app.rate === 0) stepped = now;
      const interval = 1000 / app.rate;
      if (now - stepped >= interval) {
        // A late step is made up for, but only within a frame or so.
        stepped = Math.max(stepped + interval, now - FRAME_MS);
        await app.step();
        stale = true;
      }
      if (stale && !sending && now - drawn >= FRAME_MS) {
        const { columns, rows } = process.stdout;
        const screen = new Screen(columns || 80, rows || 24, colourDepth());
        yield screen;
        send(Buffer.from(screen.changesFrom(shown)));
        shown = screen;
        stale = false;
        drawn = now;
      }
      const next = Math.min(
        stepped + interval,
        stale && !sending ? drawn + FRAME_MS : Infinity,
        now + 1000,
      );
      const wait = keys.length > 0 ? 0 : Math.max(0, next - performance.now());
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, wait);
        wake = () => resolve(clearTimeout(timer));
      });
    }
  } finally {
    restore();
    forget();
    process.stdout.off('resize', onResize);
    input.off('keypress', onKey).pause();
  }
}

export const PLAYBACK_KEYS = ['space pause', 'n step', '+/- speed'];

/** The pace of an app, and the keys that every app has for it. */
export class Playback {
  paused = false;

  constructor(private speed: number) {}

  get rate(): number {
    return this.paused ? 0 : this.speed;
  }

  get status(): string {
    return this.paused ? 'paused' : `${Number(this.speed.toPrecision(2))}/s`;
  }

  /** Takes a key, and says whether it asks for a single step. */
  press(key: string): boolean {
    const isStep = key === 'n' || key === '.';
    if (key === ' ' || isStep) this.paused = isStep || !this.paused;
    if (key === '+' || key === '=') this.speed = clamp(this.speed * 1.5, 0.5, 500);
    if (key === '-' || key === '_') this.speed = clamp(this.speed / 1.5, 0.5, 500);
    return isStep;
  }
}

/** How far an arrow key moves a cursor, across and down. */
export function arrowMove(key: string): [number, number] {
  return [
    Number(key === 'right') - Number(key === 'left'),
    Number(key === 'down') - Number(key === 'up'),
  ];
}
