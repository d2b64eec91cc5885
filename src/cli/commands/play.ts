import { InputError } from '../../engine/error.js';
import { runPipeline } from '../../pipeline/pipeline.js';
import { DRAWING, loadOptions } from '../../pipeline/resolve.js';
import { nodeHost } from '../../io/host.js';
import { patternSaver } from '../../io/save.js';
import type { RunOptions } from '../../options/run.js';
import { reporter } from '../console.js';
import { TerminalPlayer } from '../tui/player.js';
import { isInteractive } from '../tui/terminal.js';

export async function main({ texts }: RunOptions): Promise<void> {
  const host = nodeHost(reporter);
  const resolved = await loadOptions(DRAWING, [{ texts }], host);
  const { options, config } = resolved;
  if (!isInteractive(options.pattern === '-'))
    throw new InputError(
      'play needs a terminal for its keys and picture; run it in one, or use out=loop.gif or "brane run"',
    );
  if (options.save) patternSaver(options.save, config.world);
  const player = new TerminalPlayer(options);
  await runPipeline(resolved, host, () => player, player.direct.bind(player));
}
