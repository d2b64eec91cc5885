/** The stamp that a saved picture or film carries, for `preset=` to find. It holds any cells that only the page has. */
import { zoomOf } from '../../pipeline/shot.js';
import type { Texts } from '../../options/option.js';
import type { RunOptions } from '../../options/run.js';
import {
  MAX_PACKED_BYTES,
  MAX_PACKED_CELLS,
  PACKED,
  without,
  writeStamp,
} from '../../options/words.js';
import { WORLD } from '../../options/world.js';
import { writeRle } from '../../patterns/write.js';
import type { RunConfig } from '../../pipeline/world/config.js';
import type { Simulation } from '../../pipeline/world/simulation.js';
import type { HeldFile } from '../messages.js';

/** A `file` that is too large to hold is only named. */
export async function stampOf(
  texts: Texts,
  { placed }: RunConfig,
  file?: HeldFile,
): Promise<string> {
  const { source, text = '', cells = 0 } = placed?.pattern ?? {};
  const isHeld = file && source === file.name && cells <= MAX_PACKED_CELLS;
  const pattern = isHeld && (await packed(file.name, text));
  return writeStamp({ texts: pattern ? { ...texts, pattern } : texts });
}

/** For a run that starts from a simulation's present cells. Nothing if those are too many to hold. */
export async function drawnStampOf(
  texts: Texts,
  simulation: Simulation,
  options: RunOptions,
): Promise<string | undefined> {
  const { config, stepper } = simulation;
  if (stepper.population() > MAX_PACKED_CELLS) return undefined;
  const pattern = await packed('drawn.rle', writeRle(simulation.snapshot()));
  // A start that is a pattern has another default for the zoom.
  const zoom = [String(zoomOf(config, options))];
  return pattern && writeStamp({ texts: { pattern, zoom, ...without(texts, Object.keys(WORLD)) } });
}

async function packed(name: string, text: string): Promise<string[] | undefined> {
  const stream = new Response(text).body?.pipeThrough(new CompressionStream('gzip'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  if (bytes.length > MAX_PACKED_BYTES) return undefined;
  const letters = btoa(String.fromCharCode(...bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_');
  return [`${PACKED}${name.slice(0, 60)},${letters.replace(/=+$/, '')}`];
}
