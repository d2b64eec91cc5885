import { renderToFiles } from '../../io/host.js';
import { kindOf } from '../../io/output/open.js';
import { settle, type Given } from '../../options/option.js';
import { RENDER } from '../../options/run.js';
import { MAX_GIF_FPS, fpsOf } from '../../run/settings.js';
import { reporter, say } from '../console.js';

export async function main(given: Given<typeof RENDER>): Promise<void> {
  const options = settle(RENDER, given);
  const kinds = (options.out ?? ['frames']).map(kindOf);
  await renderToFiles(options, reporter);
  if (kinds.includes('gif') && fpsOf(options) > MAX_GIF_FPS)
    say(`note: the GIF runs at fps=${MAX_GIF_FPS}, since browsers slow down any that is faster`);
  if (kinds.includes('gif') && options.aa)
    say('note: aa=on leaves the GIF as it is, since smoothing needs more than its 256 colours');
  if (kinds.includes('folder') && !kinds.includes('gif') && !kinds.includes('mp4'))
    say('for a loop instead, add out=loop.gif or out=loop.mp4');
}
