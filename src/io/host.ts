/** The pipeline's host in Node: patterns and presets come from files, and threads share the work. */
import type { Texts } from '../options/option.js';
import { type OptionValues, textsFrom } from '../options/run.js';
import { type Host, runPipeline } from '../pipeline/pipeline.js';
import { DRAWING, loadOptions } from '../pipeline/resolve.js';
import { blankOf, type Reporter } from '../pipeline/world/summary.js';
import type { Image } from '../renderer/raster/image.js';
import { yieldToEventLoop } from './cleanup.js';
import { machineMemory } from './threads/pool.js';
import { paintFrames } from './threads/paint-frames.js';
import { simulateOnThreads } from './threads/step-threads.js';

export const SILENT: Reporter = { say: () => undefined, progress: yieldToEventLoop };

export function nodeHost(reporter = SILENT): Host {
  return {
    reporter,
    memory: machineMemory(),
    readPattern: async (name) => (await import('./pattern-files.js')).loadPattern(name),
    readStamp: async (name, given) => (await import('./stamp-files.js')).loadStamp(name, given),
    simulate: simulateOnThreads,
    paint: paintFrames,
  };
}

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
