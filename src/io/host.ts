/** The pipeline's host in Node: patterns come from files, and threads share the work. */
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import type { RunConfig } from '../run/config.js';
import { runPipeline, type Host } from '../run/pipeline.js';
import type { Reporter } from '../run/reporter.js';
import { fpsOf } from '../run/settings.js';
import type { Simulation } from '../run/simulation.js';
import { yieldToEventLoop } from './cleanup.js';
import { outFormatOf } from './formats.js';
import { Outputs } from './output/open.js';
import { checkPaths } from './paths.js';
import { paintFrames } from './threads/paint-frames.js';
import { machineMemory } from './threads/pool.js';
import { simulateOnThreads } from './threads/step-threads.js';

export const SILENT: Reporter = { say: () => undefined, progress: yieldToEventLoop };

export function nodeHost(reporter = SILENT): Host {
  return {
    reporter,
    memory: machineMemory(),
    readPattern: async (name) => (await import('./pattern-files.js')).loadPattern(name),
    simulate: simulateOnThreads,
    paint: paintFrames,
  };
}

/** Runs the pipeline into `out=` and `save=`. */
export async function renderToFiles(options: RunOptions, reporter = SILENT): Promise<void> {
  const { out = ['frames'], format, quality } = options;
  checkPaths(options);
  out.forEach(outFormatOf);
  await runPipeline(options, nodeHost(reporter), async (settings, config) => {
    const save = await saverFor(options, config, reporter);
    const shifting = options.orbit && options.light === 'flat';
    return Outputs.open(
      out,
      { ...settings, format, quality, shifting, fps: fpsOf(options) },
      reporter,
      save,
    );
  });
}

async function saverFor(
  { save, warmup, steps = DEFAULT_STEPS }: RunOptions,
  config: RunConfig,
  reporter: Reporter,
): Promise<((simulation: Simulation) => Promise<void>) | undefined> {
  if (save === undefined) return undefined;
  const { patternSaver, checkSave } = await import('./save.js');
  const write = patternSaver(save, config.world);
  checkSave(save, config, warmup + steps);
  return async (simulation) => {
    await write(simulation.snapshot());
    reporter.say(`wrote ${save}`);
  };
}
