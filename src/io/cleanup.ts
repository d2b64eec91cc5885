/**
 * What a run leaves on the disk while it works, which is temporary files and locks, and how those go
 * however it ends. Each is named for its process, so that a later run can clear what a killed one left.
 */
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { onExit } from 'signal-exit';
import { InputError } from '../engine/error.js';
import { writing } from './paths.js';

/**
 * Runs a synchronous action at exit, unless the returned function is called first. While none is
 * pending a signal keeps its default effect, which ends even a busy process at once.
 */
export function atExit(action: () => void): () => void {
  return onExit(() => void action());
}

let lastYield = 0;

/** Lets signals and finished writes be handled, if the thread has been busy for a while. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastYield < 20) return;
  await new Promise((resolve) => setImmediate(resolve));
  lastYield = performance.now();
}

/** Tidying up is no reason for a run to fail: the file may be gone already, or another user's. */
function tried<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Windows keeps a file until a process that was killed has let go of it. Node tries again only if `recursive`. */
function remove(path: string): void {
  tried(() => fs.rmSync(path, { force: true, recursive: true, maxRetries: 8, retryDelay: 25 }));
}

/** Gives the way to remove a file sooner. At exit it goes last, after any ffmpeg that has it open is stopped. */
function removedAtExit(path: string): () => void {
  const forget = onExit(() => remove(path), { alwaysLast: true });
  return () => {
    remove(path);
    forget();
  };
}

/** Containers may share a host's name, and still number their processes apart. */
const processSpace = tried(() => fs.statSync('/proc/self/ns/pid').ino);
const MACHINE = crc32(`${hostname()} ${processSpace}`).toString(16).padStart(8, '0');
const OWNER = `${MACHINE}-${process.pid}`;

/** Another machine's process cannot be asked whether it lives, so its file must lie untouched for `staleMs`. */
function isAbandoned(path: string, machine: string, pid: string, staleMs: number): boolean {
  if (machine !== MACHINE)
    return Date.now() - (tried(() => fs.statSync(path).mtimeMs) ?? 0) > staleMs;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** The machine, the process and a number. Earlier releases left the machine out. */
const TEMPORARY = /^\.brane-(?:([\da-f]{8})-)?(\d{1,9})-\d+\.tmp$/;
const WEEK_MS = 7 * 24 * 3600 * 1000;
/** It starts anywhere, since a dead process with our id may have left files. */
let number = Math.floor(Math.random() * 1e9);
/** A hunt writes thousands of files to one folder, so each is looked through only once. */
const cleared = new Set<string>();

/** A new name in a folder, which is first cleared of what killed runs left there. */
export function temporaryIn(folder: string): { path: string; discard: () => void } {
  for (const name of (!cleared.has(folder) && tried(() => fs.readdirSync(folder))) || []) {
    const [, machine = MACHINE, pid] = TEMPORARY.exec(name) ?? [];
    const left = resolve(folder, name);
    if (pid) tried(() => isAbandoned(left, machine, pid, WEEK_MS) && fs.unlinkSync(left));
  }
  cleared.add(folder);
  const path = resolve(folder, `.brane-${OWNER}-${number++}.tmp`);
  return { path, discard: removedAtExit(path) };
}

/** A lock is touched this often, to show other machines that its process lives. */
const HEARTBEAT_MS = 10_000;

/** Keeps two runs from writing one file at once: each leaves a mark beside it, and looks for others'. Gives the release. */
export function lock(path: string): () => void {
  const folder = dirname(path);
  const prefix = `.brane-lock-${basename(path)}-`;
  const own = join(folder, prefix + OWNER);
  writing(own, () => fs.writeFileSync(own, ''));
  const release = removedAtExit(own);
  for (const name of fs.readdirSync(folder)) {
    const mark = join(folder, name);
    if (!name.startsWith(prefix) || mark === own) continue;
    const [machine, pid] = name.slice(prefix.length).split('-');
    if (!isAbandoned(mark, machine, pid, 6 * HEARTBEAT_MS)) {
      release();
      throw new InputError(
        `out=${folder}: another run is writing there, and holds ${mark}; wait for it, or give another out= and join the two with "brane merge"`,
      );
    }
    remove(mark);
  }
  const touch = (): void => fs.utimes(own, new Date(), new Date(), () => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    release();
  };
}
