/** Opens what `out=` and `save=` name, and feeds it frames. */
import { InputError } from '../../engine/error.js';
import type { EncodedFrame, Encoding, Keeps, Output } from '../../pipeline/output.js';
import type { Reporter } from '../../pipeline/world/summary.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { destinationFor } from '../formats.js';
import { realPathOf } from '../paths.js';
import { recycle } from './encode.js';
import type { FileOutput, OutputSubject, VideoFormat } from './file-output.js';

/** Frames that may be on their way out while the next is drawn. */
const WRITES_AHEAD = 3;

/** All the files of a run, as one output. */
export class Outputs implements Output {
  private readonly writing: Promise<void>[] = [];
  private length = 0;

  private constructor(
    private readonly files: readonly FileOutput[],
    private readonly reporter: Reporter,
  ) {}

  static async open(
    paths: readonly string[],
    video: VideoFormat,
    reporter: Reporter,
    subject?: OutputSubject,
  ): Promise<Outputs> {
    const saves = subject?.options.save !== undefined;
    const isAlone = !saves && paths.length === 1;
    const distinct = [...new Map(paths.map((path) => [realPathOf(path), path])).values()];
    const wanted = distinct.map((path) => destinationFor(path, video));
    const save = saves ? [(await import('../save.js')).openSave(subject, reporter)] : [];
    const files: FileOutput[] = [];
    // Folders come last, so that a file that is refused leaves none behind.
    wanted.sort((a, b) => Number(a.isFolder) - Number(b.isFolder));
    for (const { path, holds, maxFps = Infinity, isFolder, doubt, open } of wanted) {
      if (!subject && (holds === 'mesh' || holds === 'page'))
        throw new InputError(
          `out=${path}: this command writes pictures only; use .gif, .mp4 or .png`,
        );
      if (doubt) reporter.say(`note: ${doubt}`);
      const capped = { ...video, fps: Math.min(video.fps, maxFps) };
      files.push(await open({ path, isFolder, video: capped, reporter, isAlone, subject }));
    }
    return new Outputs([...files, ...save], reporter);
  }

  get keeps(): Keeps {
    return this.wanting(false).length > 0
      ? 'every'
      : this.wanting(true).length > 0
        ? 'still'
        : 'none';
  }

  encodings(isStill: boolean): Encoding[] {
    return this.wanting(isStill).flatMap((file) => file.encoding ?? []);
  }

  async write({ encoded, index, length, isStill, frame }: EncodedFrame): Promise<void> {
    this.length = length;
    const writes = this.wanting(isStill).map((file) =>
      file.write?.(encoded[file.encoding as Encoding] as Uint8Array, index, length, frame),
    );
    const written = Promise.all(writes).then(() => recycle(encoded));
    // A failure is reported when its turn comes to be awaited.
    written.catch(() => undefined);
    if (this.writing.push(written) > WRITES_AHEAD) await this.writing.shift();
    await this.reporter.progress('frames', index + 1, length);
  }

  /** A file may yet be refused, for its cells or its size, and that does not cost the others. */
  async finish(simulation?: Simulation): Promise<void> {
    await Promise.all(this.writing);
    const failures: Error[] = [];
    for (const file of this.files)
      await file.finish(this.length, simulation).then(
        (written) => written && this.reporter.say(`wrote ${written}`),
        (error: Error) => failures.push(error),
      );
    for (const { message } of failures.slice(1)) this.reporter.say(`warning: ${message}`);
    if (failures.length > 0) throw failures[0];
  }

  abort(): void {
    for (const file of this.files) file.abort?.();
  }

  private wanting(isStill: boolean): FileOutput[] {
    return this.files.filter(
      ({ keeps = 'every' }) => keeps === 'every' || (isStill && keeps === 'still'),
    );
  }
}
