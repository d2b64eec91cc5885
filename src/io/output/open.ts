/** Opens what `out=` names, and feeds it frames. */
import { existsSync, statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { InputError } from '../../engine/error.js';
import { yieldToEventLoop } from '../cleanup.js';
import { recycle, type Encoded, type Encoding } from './encode.js';
import { findFfmpeg, needFfmpeg, openFfmpeg } from './ffmpeg.js';
import { Target } from '../files.js';
import { openFolder } from './frame-folder.js';
import type { VideoFormat, Sink } from './output.js';

/** Browsers slow down any GIF that is faster. */
export const MAX_GIF_FPS = 50;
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

export class Outputs {
  private readonly sinks: Sink[] = [];

  /** Opens them all, or none. */
  static async open(
    paths: readonly string[],
    format: 'ppm' | 'png',
    reel: VideoFormat,
  ): Promise<Outputs> {
    const distinct = [...new Map(paths.map((path) => [resolve(path), path])).values()];
    for (const path of distinct) if (kindOf(path) === 'mp4') needFfmpeg(`out=${path}`);
    const outputs = new Outputs();
    try {
      for (const path of distinct) outputs.sinks.push(await openSink(path, format, reel));
    } catch (error) {
      outputs.abort();
      throw error;
    }
    return outputs;
  }

  get lastOnly(): boolean {
    return this.sinks.every((sink) => sink.lastOnly);
  }

  /** What a frame must be encoded as. */
  encodings(isLast: boolean): Encoding[] {
    return this.sinks.filter((sink) => isLast || !sink.lastOnly).map((sink) => sink.encoding);
  }

  /** Writes the frames, a few at a time, and says what was written. A slow sink slows their source. */
  async record(
    frames: AsyncIterable<Encoded> | Iterable<Encoded>,
    length: number,
    onFrame?: (done: number) => void,
  ): Promise<string[]> {
    const writing: Promise<void>[] = [];
    let index = 0;
    for await (const frame of frames) {
      const writes = this.sinks.map((sink) => {
        const bytes = sink.lastOnly && index < length - 1 ? undefined : frame[sink.encoding];
        return bytes && sink.write(bytes, index, length);
      });
      const written = Promise.all(writes).then(() => recycle(frame));
      // A failure is reported when its turn comes to be awaited.
      written.catch(() => undefined);
      if (writing.push(written) > WRITES_AHEAD) await writing.shift();
      index++;
      onFrame?.(index);
      await yieldToEventLoop();
    }
    await Promise.all(writing);
    const said: string[] = [];
    for (const sink of this.sinks) said.push(await sink.finish(length));
    return said;
  }

  abort(): void {
    for (const sink of this.sinks) sink.abort();
  }
}

async function openSink(path: string, format: 'ppm' | 'png', reel: VideoFormat): Promise<Sink> {
  const kind = kindOf(path);
  if (kind === 'folder') return openFolder(path, format);
  const target = new Target(path, 'out');
  if (kind === 'mp4') return openFfmpeg(needFfmpeg(`out=${path}`), kind, target, reel);
  if (kind !== 'gif') return openStill(target, kind);
  const program = findFfmpeg();
  const capped = { ...reel, fps: Math.min(reel.fps, MAX_GIF_FPS) };
  return program
    ? openFfmpeg(program, kind, target, capped)
    : (await import('./gif.js')).openGif(target, capped);
}

function openStill(target: Target, kind: 'png' | 'ppm'): Sink {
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
