/** `npm run hero`: the README's loop and still, and an MP4. It takes the command's options. */
import { parseArguments } from '../cli/arguments.js';
import { DEFAULT_COMMAND } from '../cli/commands/index.js';
import { main as render } from '../cli/commands/render.js';
import { say } from '../cli/console.js';
import { runProgram } from '../cli/program.js';
import { InputError } from '../engine/error.js';
import { renderToFiles } from '../io/host.js';
import { HOW_TO_INSTALL, findFfmpeg } from '../io/output/ffmpeg.js';
import { settle, type Given } from '../options/option.js';
import { RENDER } from '../options/run.js';

await runProgram(async () => {
  // The GIF is drawn at its own size, since scaling it afterwards would blur it.
  const gifSize = process.env.GIFPX || '440';
  const invocation = parseArguments(['steps=96', ...process.argv.slice(2)]);
  if (!invocation) return;
  if (invocation.command !== DEFAULT_COMMAND)
    throw new InputError('hero takes options only, such as k=4 n=10');
  const given = invocation.given as Given<typeof RENDER>;
  const mp4 = findFfmpeg() ? ['out/brane.mp4'] : [];
  const small = settle(RENDER, {
    ...given,
    px: RENDER.px.read([gifSize], 'GIFPX'),
    out: ['assets/hero.gif'],
    save: undefined,
  });
  await Promise.all([
    renderToFiles(small),
    render({ ...given, out: ['assets/hero.png', ...mp4, ...(given.out ?? [])] }),
  ]);
  say(`wrote assets/hero.gif`);
  if (mp4.length === 0) say(`skipped out/brane.mp4, as ffmpeg was not found; ${HOW_TO_INSTALL}`);
});
