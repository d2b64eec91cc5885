/** GIF and MP4, streamed into ffmpeg. fluent-ffmpeg is archived upstream, so only this file knows it. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import which from 'which';
import { formatBytes } from '../../engine/limits.js';
import { evenSide } from '../../raster/surface.js';
import { counted } from '../../run/reporter.js';
import { atExit } from '../cleanup.js';
import type { Target } from '../files.js';
import { type FileOutput, type VideoFormat } from './file-output.js';

export const HOW_TO_INSTALL =
  'install ffmpeg (apt install ffmpeg, brew install ffmpeg or winget install ffmpeg) or set FFMPEG_PATH';

/** `FFMPEG_PATH` if that is set, and then no other; otherwise the first on the PATH. */
export function findFfmpeg(): string | undefined {
  const found = which.sync(process.env.FFMPEG_PATH || 'ffmpeg', { nothrow: true });
  return found ? resolve(found) : undefined;
}

export function needFfmpeg(option: string): string {
  const program = findFfmpeg();
  if (program) return program;
  const where = process.env.FFMPEG_PATH ? ` at FFMPEG_PATH=${process.env.FFMPEG_PATH}` : '';
  throw new Error(
    `${option} needs ffmpeg, which was not found${where}; ${HOW_TO_INSTALL}, or write a .gif`,
  );
}

const BT709 = '-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv';

function argumentsFor(
  kind: 'gif' | 'mp4',
  { width, height, fps, shifting }: VideoFormat,
): [input: string, output: string] {
  const raw = `-v error -f rawvideo -framerate ${fps}`;
  if (kind === 'mp4') {
    return [
      `${raw} -pix_fmt yuv420p -video_size ${evenSide(width)}x${evenSide(height)} ${BT709}`,
      // x264's choices depend on its thread count, so that is fixed.
      `-c:v libx264 -preset superfast -crf 21 -threads 4 -pix_fmt yuv420p ${BT709} -movflags +faststart -f mp4`,
    ];
  }
  // Indexed input needs no quantising, so the GIF is exact. Marking unchanged pixels transparent
  // makes noisy loops larger, and cropping to what changed compares indices and not colours.
  const flags = shifting ? '0' : '-transdiff';
  return [
    `${raw} -pix_fmt pal8 -video_size ${width}x${height}`,
    `-gifflags ${flags} -loop 0 -f gif`,
  ];
}

export async function openFfmpeg(
  program: string,
  kind: 'gif' | 'mp4',
  target: Target,
  video: VideoFormat,
): Promise<FileOutput> {
  const { default: ffmpeg } = await import('fluent-ffmpeg');
  const draft = target.draft();
  const source = new PassThrough();
  const [input, output] = argumentsFor(kind, video).map((text) => text.split(' '));
  const command = ffmpeg(source)
    .setFfmpegPath(program)
    .inputOptions(input)
    .outputOptions(output)
    .output(draft.path);
  // Before it starts, fluent-ffmpeg would run ffmpeg twice to list formats and encoders.
  Object.assign(command, {
    _checkCapabilities: (done: () => void) => done(),
    availableEncoders: (done: (error: null, encoders: object) => void) => done(null, {}),
  });

  let allSent = false;
  const failure = (cause: string): Error => new Error(`cannot write ${target.path}: ${cause}`);
  const ended = new Promise<void>((resolve, reject) => {
    command.on('error', (error, _stdout, stderr) => {
      const said = stderr?.trim().split('\n')[0];
      reject(failure(error.message.split(/[:\n]/)[0] + (said ? `: ${said}` : '')));
    });
    command.on('end', (_stdout, stderr) => {
      // ffmpeg can exit 0 after a failed write, or before it has read every frame.
      if (allSent && !stderr?.trim()) resolve();
      else
        reject(
          failure(
            `ffmpeg stopped early${stderr?.trim() ? `: ${stderr.trim().split('\n')[0]}` : ''}`,
          ),
        );
    });
  });
  const stop = (): void => void command.kill('SIGKILL');
  const forget = atExit(stop);
  await Promise.race([ended, new Promise((resolve) => command.on('start', resolve).run())]).catch(
    (error: unknown) => {
      forget();
      draft.discard();
      throw error;
    },
  );
  // Frames go straight to the process, since a stream in between could not say when one has been read.
  const { stdin } = (command as unknown as { ffmpegProc: ChildProcessWithoutNullStreams })
    .ffmpegProc;

  return {
    encoding: kind === 'gif' ? 'indexed' : 'yuv',
    async write(bytes) {
      if (await new Promise((resolve) => stdin.write(bytes, resolve))) await ended;
    },
    async finish(length) {
      allSent = true;
      source.end();
      await ended;
      forget();
      const bytes = statSync(draft.path, { throwIfNoEntry: false })?.size;
      if (!bytes) throw failure('ffmpeg wrote nothing');
      draft.commit();
      return `${target.path} (${counted(length, 'frame')}, ${formatBytes(bytes)})`;
    },
    abort() {
      stop();
      forget();
      draft.discard();
    },
  };
}
