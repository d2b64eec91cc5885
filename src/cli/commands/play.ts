import { InputError } from '../../engine/error.js';
import { loadConfig, openSession } from '../../io/pipeline.js';
import { isInteractive, runApp } from '../tui/terminal.js';
import { settingsOf } from '../../run/settings.js';
import { settle, type Given } from '../../options/option.js';
import { RENDER } from '../../options/run.js';
import { introduce } from '../summary.js';
import { say } from '../console.js';
import { Player } from '../tui/player.js';

export async function main(given: Given<typeof RENDER>): Promise<void> {
  const options = settle(RENDER, given);
  const config = await loadConfig(options);
  const settings = settingsOf(config, options);
  if (!isInteractive(options.pattern === '-'))
    throw new InputError(
      'play needs a terminal for its keys and picture; run it in one, or use out=loop.gif or "brane run"',
    );
  const session = await openSession(config, options);
  try {
    introduce(config);
    const player = new Player(session.simulation, settings, options);
    await player.warmUp();
    await runApp(player);
    // A moment that was chosen with the save key is not replaced by the last one.
    if (options.save && player.saved.size === 0) player.save();
    for (const path of player.saved) say(`wrote ${path}`);
  } finally {
    await session.close();
  }
}
