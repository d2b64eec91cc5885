/** `npm run hero`: the README's loop and still, and an MP4. It takes the command's options. */
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { readWords, runCommand } from '../cli/arguments.js';
import { say } from '../cli/console.js';
import { runProgram } from '../cli/program.js';
import { InputError } from '../engine/error.js';
import { findEncoder } from '../ffmpeg/codecs.js';
import { atExit } from '../io/cleanup.js';
import { packagePath } from '../io/files.js';
import { textsIn, withoutOptions, wordsOf } from '../options/texts.js';

const SCENE = textsIn(`steps=96 light=soft threads=${Math.ceil(availableParallelism() / 2)}`);
/** Lit noise packs badly. Few colours and a little less of the canvas fit it into the budget at its full size. */
const SMALL_GIF = textsIn('quality=3 budget=3.5MB zoom=0.85 lens=40 cage=off');

await runProgram(async () => {
  const { texts, bare, help } = readWords(process.argv.slice(2));
  if (help || bare.length > 0)
    throw new InputError('hero takes the options in "brane help all", such as k=4 n=10');
  const out = ['assets/hero.png', ...(texts.out ?? [])];
  try {
    findEncoder('mp4', 'out/brane.mp4');
    out.push('out/brane.mp4');
  } catch (error) {
    say(`skipped the MP4: ${(error as Error).message}`);
  }
  // The GIF is drawn at its own size, since scaling would blur it, and in its own process, since its palette takes the main thread.
  const own = { px: [process.env.GIFPX || '440'], out: ['assets/hero.gif'] };
  const words = wordsOf({ ...SCENE, ...SMALL_GIF, ...withoutOptions(texts, ['save']), ...own });
  const gif = promisify(execFile)(process.execPath, [packagePath('dist/cli/brane.cjs'), ...words]);
  atExit(() => gif.child.kill());
  const ended = gif.catch((failure: { code: number; stderr: string }) => failure);
  await runCommand(wordsOf({ ...SCENE, ...texts, out }));
  const result = await ended;
  if (!('code' in result)) return say('wrote assets/hero.gif');
  const cause = /brane: (.*)\n$/.exec(result.stderr)?.[1] ?? 'the GIF was not written';
  throw new (result.code === 2 ? InputError : Error)(cause);
});
