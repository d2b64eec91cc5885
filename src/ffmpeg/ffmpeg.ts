/** Streams frames into ffmpeg. fluent-ffmpeg is archived upstream, so only this file knows it. */
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { PassThrough } from 'node:stream';
import { atExit } from '../io/cleanup.js';
import type { Packer } from '../io/output/film.js';
import { statsOf } from '../io/paths.js';

export interface Arguments {
  readonly program: string;
  readonly input: string;
  readonly output: string;
  /** For the container's comment, where ffmpeg can write one. */
  readonly comment?: string;
}

export async function startFfmpeg(
  { program, input, output, comment }: Arguments,
  path: string,
): Promise<Packer> {
  const { default: ffmpeg } = await import('fluent-ffmpeg');
  const source = new PassThrough();
  const command = ffmpeg(source)
    .setFfmpegPath(program)
    .inputOptions(input.split(' '))
    .outputOptions(output.split(' '))
    .output(path);
  if (comment) command.outputOptions('-metadata', `comment=${comment}`);
  // Before it starts, fluent-ffmpeg would run ffmpeg twice to list formats and encoders.
  Object.assign(command, {
    _checkCapabilities: (done: () => void) => done(),
    availableEncoders: (done: (error: null, encoders: object) => void) => done(null, {}),
  });

  let allSent = false;
  const stoppedEarly = new Error('ffmpeg stopped early');
  const ended = new Promise<void>((resolve, reject) => {
    command.on('error', (error, _stdout, stderr) => {
      const said = stderr?.trim().split('\n').slice(-3).join('; ');
      reject(new Error(error.message.split(/[:\n]/)[0] + (said ? `: ${said}` : '')));
    });
    // ffmpeg can exit 0 before it has read every frame.
    command.on('end', () => (allSent ? resolve() : reject(stoppedEarly)));
  });
  const abort = (): void => void command.kill('SIGKILL');
  const forget = atExit(abort);
  ended.catch(abort).finally(forget);
  await Promise.race([ended, new Promise((resolve) => command.on('start', resolve).run())]);
  // Frames go straight to the process, since a stream in between could not say when one has been read.
  const { stdin } = (command as unknown as { ffmpegProc: ChildProcessWithoutNullStreams })
    .ffmpegProc;

  return {
    async write(bytes) {
      if (!(await new Promise((resolve) => stdin.write(bytes, resolve)))) return;
      await ended;
      throw stoppedEarly;
    },
    async finish() {
      allSent = true;
      source.end();
      await ended;
      if (!statsOf(path)?.size) throw new Error('ffmpeg wrote nothing');
    },
    abort,
  };
}
