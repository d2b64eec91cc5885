/** One picture of a run, in memory, for a sheet or a report. */
import type { Image } from '../renderer/raster/image.js';
import type { Texts } from '../options/option.js';
import { nodeHost } from './host.js';
import { DRAWING, loadOptions } from '../pipeline/resolve.js';
import { runPipeline } from '../pipeline/pipeline.js';
import { blankOf } from '../pipeline/blank.js';
import { type OptionValues, textsFrom } from '../options/run.js';

export interface LastFrame {
  image: Image;
  /** Why it has no cell in it, if it has none. */
  mark?: string;
}

/** The last frame of a run on one thread, with its own caption or else the usual one. */
export async function lastFrame(texts: Texts, caption?: string[]): Promise<LastFrame> {
  const last = {} as LastFrame;
  const host = nodeHost();
  const { options, config } = await loadOptions(
    DRAWING,
    [{ texts: { ...texts, threads: ['1'] } }],
    host,
  );
  await runPipeline(
    { options, config: { ...config, caption } },
    host,
    ({ look: { width, height } }) => ({
      keeps: 'still',
      encodings: () => ['rgb'],
      write({ encoded, frame }) {
        last.image = { width, height, rgb: encoded.rgb as Uint8Array };
        if (frame && blankOf(frame)) last.mark = 'empty slice';
      },
      finish(simulation) {
        if (simulation?.stepper.population() === 0) last.mark = 'died';
      },
    }),
  );
  return last;
}

export async function still(values: object, caption?: string[]): Promise<Image> {
  return (await lastFrame(textsFrom(values as OptionValues), caption)).image;
}
