/** Opens what `out=` names, and feeds it frames. */
import { InputError } from '../../engine/error.js';
import type { EncodedFrame, Encoding, Keeps, Output } from '../../pipeline/output.js';
import { counted, type Reporter } from '../../pipeline/world/reporter.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import { Target } from '../files.js';
import { doubtAboutFolder, outFormatOf } from '../formats.js';
import { destinationOf } from '../paths.js';
import { stampPng } from '../stamps.js';
import { ReaderGone, Stream } from '../stream.js';
import { recycle } from './encode.js';
import type { FileOutput, Subject, VideoFormat } from './file-output.js';
import { openFolder } from './frame-folder.js';
import { isMesh, MAX_FPS, meshIn } from './kinds.js';

/** Frames that may be on their way out while the next is drawn. */
const WRITES_AHEAD = 3;

/** All the files of a run, as one output. */
export class Outputs implements Output {
  private readonly files: FileOutput[] = [];
  private readonly writing: Promise<void>[] = [];
  private length = 0;

  private constructor(private readonly reporter: Reporter) {}

  /** Opens them all, or none. */
  static async open(
    paths: readonly string[],
    video: VideoFormat,
    reporter: Reporter,
    subject?: Subject,
  ): Promise<Outputs> {
    const distinct = [...new Map(paths.map((path) => [destinationOf(path), path])).values()];
    const saves = subject?.options.save !== undefined;
    const openers = [];
    for (const path of distinct)
      openers.push(await openerFor(path, video, reporter, saves || paths.length > 1, subject));
    const save = saves && (await import('../save.js')).openSave(subject, reporter);
    if (save) openers.push(() => save);
    const outputs = new Outputs(reporter);
    try {
      for (const open of openers) outputs.files.push(await open());
    } catch (error) {
      outputs.abort();
      throw error;
    }
    return outputs;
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

  async finish(simulation?: Simulation): Promise<void> {
    await Promise.all(this.writing);
    // The pictures are made safe first, since a mesh or a pattern may yet be refused for its cells.
    for (const file of this.files.toSorted((a, b) => Number(!a.encoding) - Number(!b.encoding))) {
      const written = await file.finish(this.length, simulation);
      if (written) this.reporter.say(`wrote ${written}`);
    }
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

/** Checks all that can be checked without touching a file. `goesOn` is whether the run has other results. */
async function openerFor(
  path: string,
  video: VideoFormat,
  reporter: Reporter,
  goesOn: boolean,
  subject?: Subject,
): Promise<() => FileOutput | Promise<FileOutput>> {
  const format = outFormatOf(path);
  const target = (): Target => new Target(path, 'out');
  const isPng = format === 'png' || (format === 'folder' && video.format === 'png');
  if (/%0?\d*d/.test(path) && format === 'png')
    reporter.say(`note: ${path} is one file; for numbered frames, use out=FOLDER format=png`);
  const doubt = format === 'folder' && doubtAboutFolder(path);
  if (doubt) reporter.say(`note: ${doubt}`);
  const stamped = (file: FileOutput): FileOutput =>
    isPng
      ? { ...file, write: (png, ...place) => file.write?.(stampPng(png, video.stamp), ...place) }
      : file;
  const mesh = meshIn(path, video);
  if (format === 'html' || isMesh(format) || mesh) {
    if (!subject)
      throw new InputError(
        `out=${path}: this command writes pictures only; use .gif, .mp4 or .png`,
      );
    if (mesh)
      return (await import('./mesh.js')).openMesh(
        path,
        mesh,
        format === 'folder',
        subject,
        video,
        reporter.say,
      );
    const page = (await import('./page.js')).openPage(path, subject);
    return () => page;
  }
  if (format === 'folder') return () => stamped(openFolder(path, video.format, reporter.say));
  if (format === 'stream') return () => openStream(target(), video.fps, goesOn);
  if (format === 'png' || format === 'ppm')
    return () => stamped(openStill(target(), format, video));
  const [codecs, { openFfmpeg }] = await Promise.all([
    import('../../ffmpeg/codecs.js'),
    import('../../ffmpeg/ffmpeg.js'),
  ]);
  const capped = format === 'mp4' ? video : { ...video, fps: Math.min(video.fps, MAX_FPS[format]) };
  if (format !== 'gif') {
    const codec = (format === 'mp4' ? codecs.mp4Codec : codecs.webpCodec)(path, capped);
    return () => deferred(codec.encoding, target(), (file) => openFfmpeg(codec, file));
  }
  const openGif = async (file: Target): Promise<FileOutput> => {
    const program = codecs.findFfmpeg();
    const gif = program
      ? await openFfmpeg(codecs.gifCodec(program, capped), file)
      : (await import('./gif.js')).openGif(file, capped);
    return video.trueColour
      ? (await import('./quantised.js')).quantised(gif, file, video, reporter)
      : gif;
  };
  return () => deferred(video.trueColour ? 'rgb' : 'indexed', target(), openGif);
}

/** Opens a file at its first frame. Until then there is nothing to clean up, so Ctrl-C acts at once. */
function deferred(
  encoding: Encoding,
  target: Target,
  open: (target: Target) => Promise<FileOutput>,
): FileOutput {
  let opening: Promise<FileOutput> | undefined;
  let file: FileOutput | undefined = undefined;
  let isAborted: boolean = false;
  const opened = (): Promise<FileOutput> =>
    (opening ??= open(target).then((made) => {
      if (!isAborted) return (file = made);
      made.abort?.();
      throw new Error(`${target.name} was given up`);
    }));
  return {
    encoding,
    write: async (...frame) => (await opened()).write?.(...frame),
    finish: async (length) => (await opened()).finish(length),
    abort() {
      isAborted = true;
      file?.abort?.();
    },
  };
}

/** If the reader goes, as `head` does, the run ends there unless it `goesOn`. */
function openStream(target: Target, fps: number, goesOn: boolean): FileOutput {
  const stream = new Stream(target.path);
  let sent = 0;
  return {
    encoding: 'ppm',
    write: (bytes) =>
      stream.write(bytes).then(
        () => void sent++,
        (error: unknown) => {
          if (!(goesOn && error instanceof ReaderGone)) throw error;
        },
      ),
    async finish() {
      stream.close();
      return `${counted(sent, 'frame')} to ${target.name}, for ${fps} a second`;
    },
    abort: () => stream.close(),
  };
}

function openStill(target: Target, kind: 'png' | 'ppm', { bounces }: VideoFormat): FileOutput {
  let last: Uint8Array = new Uint8Array();
  return {
    encoding: kind === 'png' ? 'small-png' : 'ppm',
    keeps: 'still',
    async write(bytes) {
      last = new Uint8Array(bytes);
    },
    async finish() {
      await target.write(last);
      return `${target.path} (${bounces ? 'the far end of the bounce' : 'the last frame'})`;
    },
  };
}
