/** Opens what `out=` names, and feeds it frames. */
import { existsSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { InputError } from '../../engine/error.js';
import type { Encoding, Frame, Output } from '../../run/output.js';
import type { Reporter } from '../../run/reporter.js';
import { MAX_GIF_FPS } from '../../run/settings.js';
import type { Simulation } from '../../run/simulation.js';
import { Target } from '../files.js';
import { recycle } from './encode.js';
import type { FileOutput, VideoFormat } from './file-output.js';
import { openFolder } from './frame-folder.js';

/** Frames that may be on their way out while the next is drawn. */
const WRITES_AHEAD = 3;

export type OutputKind = 'folder' | 'gif' | 'mp4' | 'png' | 'ppm';

export function kindOf(path: string): OutputKind {
  const extension = extname(path).slice(1).toLowerCase();
  if (/[/\\]$/.test(path)) return 'folder';
  if (extension === 'gif' || extension === 'mp4' || extension === 'png' || extension === 'ppm')
    return extension;
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  if (
    path === '-' ||
    (!isFolder &&
      /^(jpe?g|web[mp]|mov|avi|mkv|m4v|svg|bmp|tiff?|apng|csv|rle3?|json|txt)$/.test(extension))
  ) {
    throw new InputError(
      `out=${path}: brane writes .gif, .mp4, .png and .ppm files, or frames in a folder; end a folder's name with /`,
    );
  }
  return 'folder';
}

/** All the files of a run, as one output. */
export class Outputs implements Output {
  private readonly files: FileOutput[] = [];
  private readonly writing: Promise<void>[] = [];
  private length = 0;

  private constructor(
    private readonly reporter: Reporter,
    private readonly afterwards?: (simulation: Simulation) => void,
  ) {}

  /** Opens them all, or none. */
  static async open(
    paths: readonly string[],
    video: VideoFormat,
    reporter: Reporter,
    afterwards?: (simulation: Simulation) => void,
  ): Promise<Outputs> {
    const distinct = [...new Map(paths.map((path) => [resolve(path), path])).values()];
    for (const path of distinct)
      if (kindOf(path) === 'mp4') (await import('./ffmpeg.js')).needFfmpeg(`out=${path}`);
    const outputs = new Outputs(reporter, afterwards);
    try {
      for (const path of distinct) outputs.files.push(await openFile(path, video));
    } catch (error) {
      outputs.abort();
      throw error;
    }
    return outputs;
  }

  get lastOnly(): boolean {
    return this.files.every((file) => file.lastOnly);
  }

  encodings(isLast: boolean): Encoding[] {
    return this.wanting(isLast).map((file) => file.encoding);
  }

  async write({ encoded, index, length }: Frame): Promise<void> {
    this.length = length;
    const writes = this.wanting(index === length - 1).map((file) =>
      file.write(encoded[file.encoding] as Uint8Array, index, length),
    );
    const written = Promise.all(writes).then(() => recycle(encoded));
    // A failure is reported when its turn comes to be awaited.
    written.catch(() => undefined);
    if (this.writing.push(written) > WRITES_AHEAD) await this.writing.shift();
    await this.reporter.progress('frames', index + 1, length);
  }

  async finish(simulation?: Simulation): Promise<void> {
    await Promise.all(this.writing);
    for (const file of this.files) this.reporter.say(`wrote ${await file.finish(this.length)}`);
    if (simulation) this.afterwards?.(simulation);
  }

  abort(): void {
    for (const file of this.files) file.abort();
  }

  private wanting(isLast: boolean): FileOutput[] {
    return this.files.filter((file) => isLast || !file.lastOnly);
  }
}

async function openFile(path: string, video: VideoFormat): Promise<FileOutput> {
  const kind = kindOf(path);
  if (kind === 'folder') return openFolder(path, video.format);
  const target = new Target(path, 'out');
  if (kind === 'png' || kind === 'ppm') return openStill(target, kind);
  const { findFfmpeg, needFfmpeg, openFfmpeg } = await import('./ffmpeg.js');
  if (kind === 'mp4') return openFfmpeg(needFfmpeg(`out=${path}`), kind, target, video);
  const program = findFfmpeg();
  const capped = { ...video, fps: Math.min(video.fps, MAX_GIF_FPS) };
  return program
    ? openFfmpeg(program, kind, target, capped)
    : (await import('./gif.js')).openGif(target, capped);
}

function openStill(target: Target, kind: 'png' | 'ppm'): FileOutput {
  let last: Uint8Array = new Uint8Array();
  return {
    encoding: kind === 'png' ? 'still' : 'ppm',
    lastOnly: true,
    async write(bytes) {
      last = new Uint8Array(bytes);
    },
    async finish() {
      target.write(last);
      return `${target.path} (the last frame)`;
    },
    abort: () => undefined,
  };
}
