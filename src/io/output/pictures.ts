/** Frames that are not packed into a film: one still, a stream of them, or a folder with a file for each. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { counted } from '../../pipeline/world/reporter.js';
import { atExit } from '../cleanup.js';
import { writeFailure } from '../failure.js';
import { prepareFolder, Target } from '../files.js';
import { FRAME_LIST, Ledger } from '../ledger.js';
import { ReaderGone, Stream } from '../stream.js';
import { temporaryIn } from '../temporary.js';
import type { FileOutput, Opener, Request, VideoFormat } from './file-output.js';

export function picture(
  { path, isFolder, video, reporter, subject }: Request,
  format: 'png' | 'ppm',
  stamper = (bytes: Uint8Array, _stamp?: string): Uint8Array => bytes,
): Opener {
  return () => {
    if (isFolder) {
      const folder = openFolder(path, format, reporter.say);
      return {
        ...folder,
        encoding: format,
        write: (bytes, ...place) => folder.write?.(stamper(bytes, video.stamp), ...place),
      };
    }
    const target = new Target(path, 'out');
    const time = subject?.options.time;
    const moment = video.bounces ? 'the far end of the bounce' : 'the last frame';
    let still: Uint8Array;
    return {
      encoding: format === 'png' ? 'small-png' : format,
      keeps: 'still',
      write: (bytes) => void (still = new Uint8Array(bytes)),
      async finish() {
        await target.write(stamper(still, video.stamp));
        return `${path} (${time === undefined ? moment : `the frame at ${time} s`})`;
      },
    };
  };
}

/** If the reader goes, as `head` does, the run ends there unless it has other results. */
export function stream({ path, video, isAlone }: Request): Opener {
  const { name } = new Target(path, 'out');
  const pipe = new Stream(path);
  let sent = 0;
  return () => ({
    encoding: 'ppm',
    write: (bytes) =>
      pipe.write(bytes).then(
        () => void sent++,
        (error: unknown) => {
          if (isAlone || !(error instanceof ReaderGone)) throw error;
        },
      ),
    async finish() {
      pipe.close();
      return `${counted(sent, 'frame')} to ${name}, for ${video.fps} a second`;
    },
    abort: () => pipe.close(),
  });
}

const writeAll = promisify(fs.writeFile);
const isFrame = (name: string): boolean => /^\d+\.(?:ppm|png|glb|stl|vox)$/.test(name);

/** `say` is told of any file that is moved aside. */
export function openFolder(
  folder: string,
  format: VideoFormat['format'],
  say: (message: string) => void,
): FileOutput {
  prepareFolder(folder, `out=${folder}`);
  const ledger = new Ledger(folder, say, FRAME_LIST);
  const partial = new Set<string>();
  const removePartial = (): void => partial.forEach((path) => fs.rmSync(path, { force: true }));
  let forget: (() => void) | undefined;
  const nameOf = (index: number, length: number): string =>
    `${String(index).padStart(Math.max(4, String(length - 1).length), '0')}.${format}`;

  return {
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
