/** Files are written under a temporary name and renamed when whole. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../engine/error.js';
import { atExit, yieldToEventLoop } from './cleanup.js';
import { causeOf, writeFailure } from './failure.js';
import { descriptorOf, realPathOf, isStream, statsOf } from './paths.js';
import { Stream } from './stream.js';
import { clearAbandoned, removeTemporary, temporaryIn } from './temporary.js';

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
  try {
    makeFolder(realPathOf(folder));
    clearAbandoned(folder);
    const probe = temporaryIn(folder);
    fs.writeFileSync(probe, '');
    fs.unlinkSync(probe);
  } catch (error) {
    throw new InputError(
      `${option}: cannot write in ${folder} (${causeOf(error)}); choose another place`,
    );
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
    if (this.isStream) clearAbandoned(tmpdir());
    const path = temporaryIn(this.isStream ? tmpdir() : dirname(this.real));
    // It goes last, after any ffmpeg that has it open has been told to stop.
    const forget = atExit(() => removeTemporary(path), { isLast: true });
    const discard = (): void => {
      removeTemporary(path);
      forget();
    };
    const attempt = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        discard();
        throw writeFailure(this.name, error);
      }
    };
    const commit = (): void | Promise<void> => {
      if (this.isStream) return this.send(fs.createReadStream(path)).finally(discard);
      attempt(() => {
        if (this.mode !== undefined) fs.chmodSync(path, this.mode);
        replace(this.real, path);
      });
      forget();
    };
    return {
      path,
      discard,
      commit,
      append: (data) => attempt(() => fs.appendFileSync(path, data)),
    };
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

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
}
