import { loadPlan, fpsOf, renderPlan } from '../io/job.js';
import { MAX_GIF_FPS, kindOf } from '../io/outputs.js';
import { settle, type Given } from '../run/option.js';
import { RENDER } from '../run/options.js';
import { Commentary, introduce } from './commentary.js';
import { say } from './console.js';
import { openProgress } from './progress.js';

export async function main(given: Given<typeof RENDER>): Promise<void> {
  const options = settle(RENDER, given);
  const kinds = (options.out ?? ['frames']).map(kindOf);
  const plan = await loadPlan(options);
  const progress = await openProgress();
  let commentary: Commentary | undefined;
  const { written, cycle } = await renderPlan(plan, options, {
    onStart(simulation) {
      introduce(plan);
      if (kinds.includes('gif') && fpsOf(options) > MAX_GIF_FPS)
        say(
          `note: the GIF runs at fps=${MAX_GIF_FPS}, since browsers slow down any that is faster`,
        );
      if (kinds.includes('gif') && options.aa)
        say('note: aa=on leaves the GIF as it is, since smoothing needs more than its 256 colours');
      commentary = new Commentary(simulation, {
        slice: options.view !== 'shadow' && !options.sweep,
        causes: options.color === 'cause',
      });
    },
    onGeneration: () => void commentary?.observe(),
    onProgress: progress.update,
  }).finally(progress.stop);
  if (cycle) say(`cycle: period ${cycle.period}, from generation ${cycle.generation}`);
  commentary?.conclude();
  for (const what of [...written, ...(options.save ? [options.save] : [])]) say(`wrote ${what}`);
  if (kinds.includes('folder') && !kinds.includes('gif') && !kinds.includes('mp4'))
    say('for a loop instead, add out=loop.gif or out=loop.mp4');
}
