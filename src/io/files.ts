/** Files are written under a temporary name and renamed when whole. */
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../engine/error.js';
import { atExit } from './cleanup.js';

/** Such as "no space left on device". */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function writeFailure(path: string, error: unknown): Error {
  return new Error(`cannot write ${path}: ${causeOf(error)}`);
}

let drafts = 0;

export function temporaryIn(folder: string): string {
  return resolve(folder, `.brane-${process.pid}-${drafts++}.tmp`);
}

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

/** Creates the folder and proves that it takes files. `option` is how the user named it. */
export function prepareFolder(folder: string, option: string): void {
  try {
    makeFolder(folder);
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
  private readonly real: string;
  /** A device or a pipe cannot be replaced, so it is sent a copy. */
  private readonly special: boolean;
  private readonly mode?: number;

  constructor(
    readonly path: string,
    option: string,
  ) {
    const given = `${option}=${path}`;
    const stats = fs.existsSync(path) ? fs.statSync(path) : undefined;
    if (stats?.isDirectory() || path.endsWith('/'))
      throw new InputError(`${given} is a folder; name a file`);
    this.special = stats !== undefined && !stats.isFile();
    this.real = stats?.isFile() ? fs.realpathSync(path) : path;
    this.mode = stats?.mode;
    if (!this.special) prepareFolder(dirname(this.real), given);
    try {
      if (stats) fs.accessSync(path, fs.constants.W_OK);
      else fs.statSync(path, { throwIfNoEntry: false });
    } catch (error) {
      throw new InputError(`${given}: cannot write it (${causeOf(error)}); choose another name`);
    }
  }

  /** A temporary file that `commit` puts in the target's place. It is removed at exit otherwise. */
  draft(): Draft {
    const path = temporaryIn(this.special ? tmpdir() : dirname(this.real));
    const remove = (): void => fs.rmSync(path, { force: true });
    const forget = atExit(remove);
    const discard = (): void => {
      remove();
      forget();
    };
    const attempt = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        discard();
        throw writeFailure(this.path, error);
      }
    };
    const commit = (): void => {
      attempt(() => {
        if (this.special) return fs.writeFileSync(this.real, fs.readFileSync(path));
        if (this.mode !== undefined) fs.chmodSync(path, this.mode);
        fs.renameSync(path, this.real);
      });
      discard();
    };
    return {
      path,
      discard,
      commit,
      append: (data) => attempt(() => fs.appendFileSync(path, data)),
    };
  }

  write(data: string | Uint8Array): void {
    const draft = this.draft();
    draft.append(data);
    draft.commit();
  }
}

export interface Draft {
  readonly path: string;
  append(data: string | Uint8Array): void;
  commit(): void;
  discard(): void;
}

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
}
