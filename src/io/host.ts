/** The pipeline's host in Node: patterns and presets come from files, and threads share the work. */
import type { Host } from '../pipeline/pipeline.js';
import type { Reporter } from '../pipeline/world/summary.js';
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
