import { loadConfig, fpsOf, renderPlan } from '../../io/pipeline.js';
import { MAX_GIF_FPS, kindOf } from '../../io/output/open.js';
import { settle, type Given } from '../../options/option.js';
import { RENDER } from '../../options/run.js';
import { RunSummary, introduce } from '../summary.js';
import { say } from '../console.js';
import { openProgress } from '../progress.js';

export async function main(given: Given<typeof RENDER>): Promise<void> {
  const options = settle(RENDER, given);
  const kinds = (options.out ?? ['frames']).map(kindOf);
  const config = await loadConfig(options);
  const progress = await openProgress();
  let summary: RunSummary | undefined;
  const { written, cycle } = await renderPlan(config, options, {
    onStart(simulation) {
      introduce(config);
      if (kinds.includes('gif') && fpsOf(options) > MAX_GIF_FPS)
        say(
          `note: the GIF runs at fps=${MAX_GIF_FPS}, since browsers slow down any that is faster`,
        );
      if (kinds.includes('gif') && options.aa)
        say('note: aa=on leaves the GIF as it is, since smoothing needs more than its 256 colours');
      summary = new RunSummary(simulation, {
        slice: options.view !== 'shadow' && !options.sweep,
        causes: options.color === 'cause',
      });
    },
    onGeneration: () => void summary?.observe(),
    onProgress: progress.update,
  }).finally(progress.stop);
  if (cycle) say(`cycle: period ${cycle.period}, from generation ${cycle.generation}`);
  summary?.conclude();
  for (const what of [...written, ...(options.save ? [options.save] : [])]) say(`wrote ${what}`);
  if (kinds.includes('folder') && !kinds.includes('gif') && !kinds.includes('mp4'))
    say('for a loop instead, add out=loop.gif or out=loop.mp4');
}
