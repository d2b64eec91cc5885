/** Keeps two runs from writing one file at once. Each leaves a mark beside it, and looks for others' marks. */
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../engine/error.js';
import { atExit } from './cleanup.js';
import { writeFailure } from './failure.js';
import { isRunning, MACHINE } from './temporary.js';

/** Another machine's process cannot be asked whether it lives, so it touches its mark this often. */
const HEARTBEAT_MS = 10_000;
const STALE_MS = 6 * HEARTBEAT_MS;

/** Gives the way to release the file before the process ends. A killed run's mark is cleared. */
export function lock(path: string): () => void {
  const folder = dirname(path);
  const prefix = `.brane-lock-${basename(path)}-`;
  const own = join(folder, `${prefix}${MACHINE}-${process.pid}`);
  try {
    fs.writeFileSync(own, '');
  } catch (error) {
    throw writeFailure(own, error);
  }
  const remove = (): void => fs.rmSync(own, { force: true });
  for (const name of fs.readdirSync(folder)) {
    const mark = join(folder, name);
    if (!name.startsWith(prefix) || mark === own) continue;
    const [machine, pid] = name.slice(prefix.length).split('-');
    const age = Date.now() - (fs.statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (machine === MACHINE ? isRunning(Number(pid)) : age < STALE_MS) {
      remove();
      throw new InputError(
        `out=${folder}: another run is writing there, and holds ${mark}; wait for it, or give another out= and join the two with "brane merge"`,
      );
    }
    fs.rmSync(mark, { force: true });
  }
  const touch = (): void => fs.utimes(own, new Date(), new Date(), () => undefined);
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  const forget = atExit(remove, { isLast: true });
  return () => {
    clearInterval(heartbeat);
    remove();
    forget();
  };
}
