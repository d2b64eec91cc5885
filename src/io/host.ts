/** The pipeline's host in Node: patterns come from files, and threads share the work. */
import { resolve } from 'node:path';
import { InputError } from '../engine/error.js';
import type { RunOptions } from '../options/run.js';
import { runPipeline, type Host } from '../run/pipeline.js';
import type { Reporter } from '../run/reporter.js';
import { fpsOf } from '../run/settings.js';
import { yieldToEventLoop } from './cleanup.js';
import { Outputs } from './output/open.js';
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
export function renderToFiles(options: RunOptions, reporter = SILENT): Promise<void> {
  return runPipeline(options, nodeHost(reporter), async (settings, { world }) => {
    const { out = ['frames'], save, format } = options;
    const clash = out.find((path) => save && resolve(path) === resolve(save));
    if (clash) throw new InputError(`save= and out= both name ${clash}; give each its own file`);
    const video = { ...settings, format, fps: fpsOf(options), shifting: options.orbit };
    const saver =
      save === undefined
        ? undefined
        : (await import('./pattern-files.js')).patternSaver(save, world);
    return Outputs.open(out, video, reporter, (simulation) => {
      saver?.(simulation.snapshot());
      if (save) reporter.say(`wrote ${save}`);
    });
  });
}
