/** Numbered frames in a folder, beside a list by which a later run tells them from the user's files. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { counted } from '../../run/reporter.js';
import { atExit } from '../cleanup.js';
import { Target, prepareFolder, temporaryIn, writeFailure } from '../files.js';
import { type FileOutput } from './file-output.js';

/** A line for each frame: its name, size and time of change. */
const LIST = '.brane-frames';
const writeAll = promisify(fs.writeFile);

const entry = (name: string, { size, mtimeMs }: fs.Stats): string => `${name} ${size} ${mtimeMs}`;

export function openFolder(folder: string, format: 'ppm' | 'png'): FileOutput {
  prepareFolder(folder, `out=${folder}`);
  const list = join(folder, LIST);
  const earlier = fs.existsSync(list) ? fs.readFileSync(list, 'utf8') : '';
  const partial = new Set<string>();
  const removePartial = (): void => partial.forEach((path) => fs.rmSync(path, { force: true }));
  const forget = atExit(removePartial);
  const nameOf = (index: number, length: number): string =>
    `${String(index).padStart(Math.max(4, String(length - 1).length), '0')}.${format}`;

  return {
    encoding: format,
    async write(bytes, index, length) {
      const name = nameOf(index, length);
      const [temporary, path] = [temporaryIn(folder), join(folder, name)];
      try {
        // The file is opened on this thread, so that it cannot appear after a clean-up has run.
        const file = fs.openSync(temporary, 'w');
        partial.add(temporary);
        await writeAll(file, bytes).finally(() => fs.closeSync(file));
        fs.appendFileSync(list, `${entry(name, fs.statSync(temporary))}\n`);
        // ext4 flushes a file that is renamed over another, which would triple the time of a rerun.
        await fs.promises.unlink(path).catch(() => undefined);
        fs.renameSync(temporary, path);
        partial.delete(temporary);
      } catch (error) {
        throw writeFailure(path, error);
      }
    },
    async finish(length) {
      forget();
      removeListed(
        folder,
        earlier,
        (name) => parseInt(name) < length && name === nameOf(parseInt(name), length),
      );
      if (earlier)
        new Target(list, 'out').write(fs.readFileSync(list, 'utf8').slice(earlier.length));
      return `${counted(length, 'frame')} to ${join(folder, nameOf(0, length))}${length > 1 ? ` ... ${nameOf(length - 1, length)}` : ''}`;
    },
    abort() {
      removePartial();
      forget();
    },
  };
}

/** Removes each listed frame that is still as brane left it, unless it is to be kept. */
function removeListed(folder: string, list: string, keep?: (name: string) => boolean): void {
  for (const line of list.split('\n')) {
    const name = /^\d+\.(?:ppm|png)(?= )/.exec(line)?.[0];
    if (!name || keep?.(name)) continue;
    const stats = fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && entry(name, stats) === line) fs.unlinkSync(join(folder, name));
  }
}

export function removeFrames(folder: string): void {
  removeListed(folder, fs.readFileSync(join(folder, LIST), 'utf8'));
  fs.unlinkSync(join(folder, LIST));
}
