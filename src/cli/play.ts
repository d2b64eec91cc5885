import { InputError } from '../engine/error.js';
import { loadPlan, openSession } from '../io/job.js';
import { isInteractive, runApp } from '../io/terminal.js';
import { designOf } from '../run/design.js';
import { settle, type Given } from '../run/option.js';
import { RENDER } from '../run/options.js';
import { introduce } from './commentary.js';
import { say } from './console.js';
import { Player } from './player.js';

export async function main(given: Given<typeof RENDER>): Promise<void> {
  const options = settle(RENDER, given);
  const plan = await loadPlan(options);
  const design = designOf(plan, options);
  if (!isInteractive(options.pattern === '-'))
    throw new InputError(
      'play needs a terminal for its keys and picture; run it in one, or use out=loop.gif or "brane run"',
    );
  const session = await openSession(plan, options);
  try {
    introduce(plan);
    const player = new Player(session.simulation, design, options);
    await player.warmUp();
    await runApp(player);
    // A moment that was chosen with the save key is not replaced by the last one.
    if (options.save && player.saved.size === 0) player.save();
    for (const path of player.saved) say(`wrote ${path}`);
  } finally {
    await session.close();
  }
}
