/** Temporary files. Each is named for the process that writes it, so that a killed run's can be told from a live one's. */
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';

/** The machine, the process and a number. Earlier releases left the machine out. */
const NAME = /^\.brane-(?:([\da-f]{8})-)?(\d{1,9})-\d+\.tmp$/;
/** Another machine's process cannot be asked whether it lives, so its file must lie untouched this long. */
const STALE_MS = 7 * 24 * 3600 * 1000;

/** Containers may share a host's name, and still number their processes apart. */
const processSpace = tried(() => fs.statSync('/proc/self/ns/pid').ino);
export const MACHINE = crc32(`${hostname()} ${processSpace}`).toString(16).padStart(8, '0');

/** It starts anywhere, since a dead process with our id may have left files. */
let number = Math.floor(Math.random() * 1e9);

export function temporaryIn(folder: string): string {
  return resolve(folder, `.brane-${MACHINE}-${process.pid}-${number++}.tmp`);
}

/** Windows keeps a file until a process that was killed has let go of it. Node tries again only if `recursive`. */
export function removeTemporary(path: string): void {
  tried(() => fs.rmSync(path, { force: true, recursive: true, maxRetries: 8, retryDelay: 25 }));
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** A hunt writes thousands of files to one folder, so each is looked through once a minute at most. */
const cleared = new Map<string, number>();

/** Removes the temporary files that killed runs left in a folder. */
export function clearAbandoned(folder: string): void {
  const place = resolve(folder);
  if (performance.now() - (cleared.get(place) ?? -Infinity) < 60_000) return;
  cleared.set(place, performance.now());
  for (const name of tried(() => fs.readdirSync(place)) ?? []) {
    const [, machine = MACHINE, pid] = NAME.exec(name) ?? [];
    const path = join(place, name);
    const isAbandoned = (): boolean =>
      machine === MACHINE
        ? !isRunning(Number(pid))
        : Date.now() - fs.statSync(path).mtimeMs > STALE_MS;
    if (pid) tried(() => isAbandoned() && fs.unlinkSync(path));
  }
}

/** Tidying up is no reason for a run to fail: the file may be gone already, or another user's. */
function tried<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
