/** Frames that are not packed into a film: one still, a stream of them, or a folder with a file for each. */
import * as fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { counted } from '../../pipeline/world/summary.js';
import type { Frame } from '../../renderer/frame.js';
import { atExit, temporaryIn } from '../cleanup.js';
import { writeFailure } from '../paths.js';
import { prepareFolder, ReaderGone, Stream, Target } from '../files.js';
import { FRAME_LIST, isFrame, Ledger } from '../ledger.js';
import { stampPng } from '../stamps.js';
import type { FileOutput, OutputRequest } from './file-output.js';

/** The file of one frame, and what there is to say of it. */
export interface Made {
  readonly bytes: Uint8Array;
  readonly about?: string;
}

type Maker = (pixels: Uint8Array, frame: Frame) => Made | Promise<Made>;

export function openPicture(request: OutputRequest, format: 'png' | 'ppm'): FileOutput {
  const { isFolder, video, subject } = request;
  const time = subject?.options.time;
  const end = video.bounces ? 'the far end of the bounce' : 'the last frame';
  const about = time === undefined ? end : `the frame at ${time} s`;
  const files = openFrames(request, (pixels) => ({
    bytes: format === 'png' ? stampPng(pixels, video.stamp) : pixels,
    about,
  }));
  return { ...files, encoding: format === 'png' && !isFolder ? 'small-png' : format };
}

/** A file of the still frame, or a folder with one for each frame. */
export function openFrames(request: OutputRequest, make: Maker): FileOutput {
  if (request.isFolder) return openFolder(request, make);
  const target = new Target(request.path, 'out');
  let still: Parameters<Maker>;
  return {
    keeps: 'still',
    write: (pixels, _index, _length, frame) =>
      void (still = [new Uint8Array(pixels), frame as Frame]),
    async finish() {
      const { bytes, about } = await make(...still);
      await target.write(bytes);
      return `${target.path} (${about})`;
    },
  };
}

/** If the reader goes, as `head` does, the run ends there unless it has other results. */
export function openStream({ path, video, isAlone }: OutputRequest): FileOutput {
  const { name } = new Target(path, 'out');
  const pipe = new Stream(path);
  let sent = 0;
  return {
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
  };
}

const writeAll = promisify(fs.writeFile);

function openFolder(
  { path: folder, video: { format }, reporter }: OutputRequest,
  make: Maker,
): FileOutput {
  prepareFolder(folder, `out=${folder}`);
  const ledger = new Ledger(folder, reporter.say, FRAME_LIST);
  let forget: (() => void) | undefined;
  const nameOf = (index: number, length: number): string =>
    `${String(index).padStart(Math.max(4, String(length - 1).length), '0')}.${format}`;

  return {
    async write(pixels, index, length, frame) {
      const { bytes } = await make(pixels, frame as Frame);
      const name = nameOf(index, length);
      // A signal could be lost if nothing listened for it between two frames.
      forget ??= atExit(() => undefined);
      const { path, discard } = temporaryIn(folder);
      try {
        // The file is opened on this thread, so that it cannot appear after a clean-up has run.
        const file = fs.openSync(path, 'w');
        await writeAll(file, bytes).finally(() => fs.closeSync(file));
        await ledger.place(path, name);
      } catch (error) {
        const isOurs = (error as NodeJS.ErrnoException).errno === undefined;
        throw isOurs ? error : writeFailure(join(folder, name), error);
      } finally {
        discard();
      }
    },
    async finish(length) {
      forget?.();
      // The frames of an earlier run go, if it was longer or in another format.
      ledger.close(
        (name) =>
          isFrame(name) && !(parseInt(name) < length && name === nameOf(parseInt(name), length)),
      );
      return `${counted(length, 'frame')} to ${join(folder, nameOf(0, length))}${length > 1 ? ` ... ${nameOf(length - 1, length)}` : ''}`;
    },
    abort: () => forget?.(),
  };
}
