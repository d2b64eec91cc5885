/** `npm run hero`: the README's loop and still, and an MP4. It takes the command's options. */
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { parseArguments } from '../cli/arguments.js';
import { DEFAULT_COMMAND } from '../cli/commands/index.js';
import { main as render } from '../cli/commands/render.js';
import { say } from '../cli/console.js';
import { runProgram } from '../cli/program.js';
import { InputError } from '../engine/error.js';
import { atExit } from '../io/cleanup.js';
import { packagePath } from '../io/files.js';
import { findEncoder, type NoEncoder } from '../ffmpeg/codecs.js';
import { settle, type Texts } from '../options/option.js';
import { RENDER } from '../options/run.js';
import { withoutOptions, wordsOf } from '../options/texts.js';

/** Lit noise packs badly. Few colours and a little less of the canvas fit it into the budget at its full size. */
const SMALL_GIF = ['quality=3', 'budget=3.5MB', 'zoom=0.87', 'lens=40', 'cage=off'];

await runProgram(async () => {
  const optionsWith = (before: string[], after: string[] = []): Texts | undefined => {
    const invocation = parseArguments([
      'steps=96',
      'light=soft',
      `threads=${Math.ceil(availableParallelism() / 2)}`,
      ...before,
      ...process.argv.slice(2),
      ...after,
    ]);
    if (invocation && invocation.command !== DEFAULT_COMMAND)
      throw new InputError('hero takes options only, such as k=4 n=10');
    return invocation?.given.texts;
  };
  const given = optionsWith([]);
  if (!given) return;
  const out = ['assets/hero.png', ...(given.out ?? [])];
  let skipped: NoEncoder | undefined;
  try {
    findEncoder('mp4', 'out/brane.mp4');
    out.push('out/brane.mp4');
  } catch (error) {
    skipped = error as NoEncoder;
  }
  // The GIF is drawn at its own size, since scaling it afterwards would blur it.
  const small = optionsWith(SMALL_GIF, [`px=${process.env.GIFPX || 440}`]);
  const options = settle(RENDER, { ...given, out });
  const gif = renderApart({ ...withoutOptions(small ?? {}, ['save']), out: ['assets/hero.gif'] });
  await render(options);
  const failure = await gif;
  if (failure) throw failure;
  say('wrote assets/hero.gif');
  if (skipped) say(`skipped the MP4: ${skipped.message}`);
});

/** Runs the command in a process of its own, since a GIF's palette is found on the main thread. Gives its failure. */
function renderApart(texts: Texts): Promise<Error | undefined> {
  return new Promise((resolve) => {
    const command = [packagePath('dist/cli/brane.cjs'), ...wordsOf(texts)];
    const child = execFile(process.execPath, command, (error, _, messages) => {
      forget();
      const Failure = error?.code === 2 ? InputError : Error;
      const cause = /brane: (.*)\n$/.exec(messages)?.[1] ?? 'the GIF was not written';
      resolve(error ? new Failure(cause) : undefined);
    });
    const forget = atExit(() => child.kill());
  });
}
