/** Numbered frames in a folder. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { counted } from '../../pipeline/world/reporter.js';
import { atExit } from '../cleanup.js';
import { writeFailure } from '../failure.js';
import { prepareFolder } from '../files.js';
import { FRAME_LIST, Ledger } from '../ledger.js';
import { temporaryIn } from '../temporary.js';
import type { FileOutput, VideoFormat } from './file-output.js';

const writeAll = promisify(fs.writeFile);
const isFrame = (name: string): boolean => /^\d+\.(?:ppm|png|glb|stl|vox)$/.test(name);

/** `say` is told of any file that is moved aside. */
export function openFolder(
  folder: string,
  format: VideoFormat['format'],
  say: (message: string) => void = () => undefined,
): FileOutput {
  prepareFolder(folder, `out=${folder}`);
  const ledger = new Ledger(folder, say, FRAME_LIST);
  const partial = new Set<string>();
  const removePartial = (): void => partial.forEach((path) => fs.rmSync(path, { force: true }));
  let forget: (() => void) | undefined;
  const nameOf = (index: number, length: number): string =>
    `${String(index).padStart(Math.max(4, String(length - 1).length), '0')}.${format}`;

  return {
    encoding: format === 'ppm' || format === 'png' ? format : undefined,
    async write(bytes, index, length) {
      const name = nameOf(index, length);
      const temporary = temporaryIn(folder);
      forget ??= atExit(removePartial);
      try {
        // The file is opened on this thread, so that it cannot appear after a clean-up has run.
        const file = fs.openSync(temporary, 'w');
        partial.add(temporary);
        await writeAll(file, bytes).finally(() => fs.closeSync(file));
        await ledger.place(temporary, name);
        partial.delete(temporary);
      } catch (error) {
        throw (error as NodeJS.ErrnoException).errno
          ? writeFailure(join(folder, name), error)
          : error;
      }
    },
    async finish(length) {
      forget?.();
      const isStale = (name: string): boolean =>
        isFrame(name) && !(parseInt(name) < length && name === nameOf(parseInt(name), length));
      ledger.close(isStale);
      return `${counted(length, 'frame')} to ${join(folder, nameOf(0, length))}${length > 1 ? ` ... ${nameOf(length - 1, length)}` : ''}`;
    },
    abort() {
      removePartial();
      forget?.();
    },
  };
}

/** Removes each frame that is still as brane left it. */
export function removeFrames(folder: string): void {
  new Ledger(folder, () => undefined, FRAME_LIST).close(isFrame);
}
