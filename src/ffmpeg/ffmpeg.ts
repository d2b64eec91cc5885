/** GIF, MP4 and WebP, streamed into ffmpeg. fluent-ffmpeg is archived upstream, so only this file knows it. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { statSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { formatBytes } from '../engine/limits.js';
import { counted } from '../pipeline/world/reporter.js';
import { atExit } from '../io/cleanup.js';
import { causeOf } from '../io/failure.js';
import type { Target } from '../io/files.js';
import type { Codec } from './codecs.js';
import type { FileOutput } from '../io/output/file-output.js';

export async function openFfmpeg(codec: Codec, target: Target): Promise<FileOutput> {
  const { default: ffmpeg } = await import('fluent-ffmpeg');
  const draft = target.draft();
  const source = new PassThrough();
  const [input, output] = [codec.input, codec.output].map((text) => text.split(' '));
  const command = ffmpeg(source)
    .setFfmpegPath(codec.program)
    .inputOptions(input)
    .outputOptions(output)
    .output(draft.path);
  if (codec.comment) command.outputOptions('-metadata', `comment=${codec.comment}`);
  // Before it starts, fluent-ffmpeg would run ffmpeg twice to list formats and encoders.
  Object.assign(command, {
    _checkCapabilities: (done: () => void) => done(),
    availableEncoders: (done: (error: null, encoders: object) => void) => done(null, {}),
  });

  let allSent = false;
  const failure = (cause: string): Error => new Error(`cannot write ${target.path}: ${cause}`);
  const ended = new Promise<void>((resolve, reject) => {
    command.on('error', (error, _stdout, stderr) => {
      const said = stderr?.trim().split('\n').slice(-3).join('; ');
      reject(failure(error.message.split(/[:\n]/)[0] + (said ? `: ${said}` : '')));
    });
    // ffmpeg can exit 0 before it has read every frame.
    command.on('end', () => (allSent ? resolve() : reject(failure('ffmpeg stopped early'))));
  });
  const stop = (): void => void command.kill('SIGKILL');
  const forget = atExit(stop);
  const abort = (): void => {
    stop();
    forget();
    draft.discard();
  };
  ended.catch(abort);
  await Promise.race([ended, new Promise((resolve) => command.on('start', resolve).run())]);
  // Frames go straight to the process, since a stream in between could not say when one has been read.
  const { stdin } = (command as unknown as { ffmpegProc: ChildProcessWithoutNullStreams })
    .ffmpegProc;

  return {
    encoding: codec.encoding,
    async write(bytes) {
      if (!(await new Promise((resolve) => stdin.write(bytes, resolve)))) return;
      await ended;
      throw failure('ffmpeg stopped early');
    },
    async finish(length) {
      allSent = true;
      source.end();
      await ended;
      forget();
      if (!statSync(draft.path, { throwIfNoEntry: false })?.size)
        throw failure('ffmpeg wrote nothing');
      try {
        codec.amend?.(draft.path);
      } catch (error) {
        throw failure(causeOf(error));
      }
      const bytes = statSync(draft.path).size;
      await draft.commit();
      return `${target.path} (${counted(length, 'frame')}, ${formatBytes(bytes)})`;
    },
    abort,
  };
}
