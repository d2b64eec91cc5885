/** Writes to where a path leads. A file is written under a temporary name, and renamed when whole. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { InputError } from '../engine/error.js';
import { temporaryIn, yieldToEventLoop } from './cleanup.js';
import { causeOf, descriptorOf, isStream, realPathOf, statsOf, writeFailure } from './paths.js';

/** Node's own recursive mkdir never returns where a parent exists but takes no children, as in /proc. */
function makeFolder(folder: string): void {
  if (fs.existsSync(folder)) return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
  }
}

/** Creates the folder, clears it of abandoned files and proves that it takes new ones. `option` is how the user named it. */
export function prepareFolder(folder: string, option: string): void {
  const probe = temporaryIn(folder);
  try {
    makeFolder(realPathOf(folder));
    fs.writeFileSync(probe.path, '');
  } catch (error) {
    throw new InputError(
      `${option}: cannot write in ${folder} (${causeOf(error)}); choose another place`,
    );
  } finally {
    probe.discard();
  }
}

/** A file to be written. Making one checks that it can be, so that no run ends with nowhere to go. */
export class Target {
  /** Stdout, a FIFO or a device cannot be replaced, so it is sent a copy of the finished draft. */
  readonly isStream: boolean;
  /** The path as a message shows it. */
  readonly name: string;
  private readonly real: string;
  private readonly mode?: number;

  constructor(
    readonly path: string,
    option: string,
  ) {
    const given = `${option}=${path}`;
    this.isStream = isStream(path);
    this.name = path === '-' ? 'stdout' : path;
    this.real = realPathOf(path);
    if (descriptorOf(path) === 1 || descriptorOf(path) === 2) return;
    const stats = statsOf(path);
    if (stats?.isDirectory() || /[/\\]$/.test(path))
      throw new InputError(`${given} is a folder; name a file`);
    this.mode = stats?.mode;
    if (!this.isStream) prepareFolder(dirname(this.real), given);
    try {
      if (stats || this.isStream) fs.accessSync(path, fs.constants.W_OK);
      else fs.statSync(path, { throwIfNoEntry: false });
    } catch (error) {
      throw new InputError(`${given}: cannot write it (${causeOf(error)}); choose another name`);
    }
  }

  /** A temporary file that `commit` puts in the target's place. It is removed at exit otherwise. */
  draft(): Draft {
    const { path, discard } = temporaryIn(this.isStream ? tmpdir() : dirname(this.real));
    const commit = (): void | Promise<void> => {
      if (this.isStream) return this.send(fs.createReadStream(path)).finally(discard);
      attempt(() => {
        if (this.mode !== undefined) fs.chmodSync(path, this.mode);
        replace(this.real, path);
      });
      discard();
    };
    const attempt = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        discard();
        throw writeFailure(this.name, error);
      }
    };
    const append: Draft['append'] = (data) => attempt(() => fs.appendFileSync(path, data));
    return { path, discard, commit, append };
  }

  /** A file is whole on return. Only a stream needs to be waited for. */
  write(data: string | Uint8Array): void | Promise<void> {
    if (this.isStream) return this.send([data]);
    const draft = this.draft();
    draft.append(data);
    return draft.commit();
  }

  /** A signal waits for one piece to be made and written, at most. */
  async writePieces(pieces: Iterable<string | Uint8Array>): Promise<void> {
    const draft = this.draft();
    for (const piece of pieces) {
      draft.append(piece);
      await yieldToEventLoop();
    }
    await draft.commit();
  }

  private async send(pieces: AsyncIterable<Uint8Array> | (string | Uint8Array)[]): Promise<void> {
    const stream = new Stream(this.path);
    try {
      for await (const piece of pieces) await stream.write(piece);
    } finally {
      stream.close();
    }
  }
}

/** Windows will not replace a file that a viewer has open. The work is then kept beside it. */
function replace(path: string, draft: string): void {
  try {
    fs.renameSync(draft, path);
  } catch (error) {
    if (!['EPERM', 'EBUSY'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    const ending = extname(path);
    const spare = freeName((i) => `${path.slice(0, path.length - ending.length)}.new${i}${ending}`);
    fs.renameSync(draft, spare);
    throw new Error(
      `${causeOf(error)}, as when another program has it open; the new file is ${spare}`,
      { cause: error },
    );
  }
}

/** The first name that nothing has, with no number or else with one from 2 up. */
export function freeName(nameWith: (number: string) => string): string {
  for (let i = 1; ; i++) {
    const name = nameWith(i > 1 ? String(i) : '');
    if (!fs.lstatSync(name, { throwIfNoEntry: false })) return name;
  }
}

export interface Draft {
  readonly path: string;
  append(data: string | Uint8Array): void;
  /** As `Target.write`, only a stream needs to be waited for. */
  commit(): void | Promise<void>;
  discard(): void;
}

/** The reader has closed its end, as `head` does. That is no failure: left uncaught, it exits 0. */
export class ReaderGone extends Error {}

/** Stdout, a FIFO or a device, written in a way that never keeps a signal waiting. */
export class Stream {
  private opened?: Promise<Writable>;

  constructor(readonly path: string) {}

  /** Settles once the data is no longer needed. Calls may overlap, and keep their order. */
  async write(data: string | Uint8Array): Promise<void> {
    try {
      const writable = await (this.opened ??= open(this.path));
      // A failed write is reported to its own callback.
      if (writable.listenerCount('error') === 0) writable.on('error', () => undefined);
      await new Promise<void>((resolve, reject) =>
        writable.write(data, (error) => (error ? reject(writable.errored ?? error) : resolve())),
      );
    } catch (error) {
      const name = this.path === '-' ? 'to stdout' : this.path;
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw writeFailure(name, error);
      throw new ReaderGone(`cannot write ${name}: its reader has gone`);
    }
  }

  /** Lets the reader of a FIFO see the end. Call it once the writes have settled. */
  close(): void {
    this.opened?.then(
      (writable) =>
        writable === process.stdout || writable === process.stderr || writable.destroy(),
      () => undefined,
    );
  }
}

async function open(path: string): Promise<Writable> {
  const descriptor = descriptorOf(path);
  if (descriptor === 1 || descriptor === 2) return openStandard(descriptor);
  return fs.statSync(path).isFIFO() ? openFifo(path) : fs.createWriteStream(path, { flags: 'a' });
}

/** Node writes to a redirected file once, and drops what a full disk did not take. This writes on, and so fails. */
function openStandard(descriptor: 1 | 2): Writable {
  if (!fs.fstatSync(descriptor).isFile()) return descriptor === 1 ? process.stdout : process.stderr;
  return new Writable({
    write(bytes: Buffer, _encoding, done) {
      try {
        fs.writeFileSync(descriptor, bytes);
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
}

/** An ordinary open would block until a reader came, and the process could not exit meanwhile. */
async function openFifo(path: string): Promise<Writable> {
  const { Socket } = await import('node:net');
  for (;;) {
    try {
      const fd = fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
      return new Socket({ fd, readable: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENXIO') throw error;
      await sleep(25);
    }
  }
}

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
}
