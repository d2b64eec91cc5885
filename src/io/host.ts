/** The pipeline's host in Node: patterns come from files, and threads share the work. */
import { DEFAULT_STEPS, RENDER, type RunOptions } from '../options/run.js';
import { writeStamp } from '../options/words.js';
import type { Pattern } from '../patterns/pattern.js';
import type { FrameSpec, RenderSettings } from '../render/renderer.js';
import { animate } from '../run/animation.js';
import type { RunConfig } from '../run/config.js';
import { runPipeline, type Host } from '../run/pipeline.js';
import type { Reporter } from '../run/reporter.js';
import { fpsOf, zoomOf } from '../run/settings.js';
import type { Simulation } from '../run/simulation.js';
import { watched } from '../run/watched.js';
import { yieldToEventLoop } from './cleanup.js';
import { outFormatOf } from './formats.js';
import { isMesh } from './output/kinds.js';
import { Outputs } from './output/open.js';
import { checkPaths } from './paths.js';
import { paintFrames } from './threads/paint-frames.js';
import { machineMemory } from './threads/pool.js';
import { simulateOnThreads } from './threads/step-threads.js';

export const SILENT: Reporter = { say: () => undefined, progress: yieldToEventLoop };

/** Stdin can be read only once, and a preset is tried against the pattern before the run. */
let piped: Promise<Pattern> | undefined;

export function nodeHost(reporter = SILENT): Host {
  const load = async (name: string): Promise<Pattern> =>
    (await import('./pattern-files.js')).loadPattern(name);
  return {
    reporter,
    memory: machineMemory(),
    readPattern: (name) => (name === '-' ? (piped ??= load(name)) : load(name)),
    simulate: simulateOnThreads,
    paint: paintFrames,
  };
}

/** The options with those of their preset beneath them. Applying it twice changes nothing. */
export async function withPreset<O extends RunOptions>(options: O, reporter = SILENT): Promise<O> {
  if (!options.texts.preset) return options;
  return (await import('./preset.js')).applyPreset(options, nodeHost(reporter));
}

/** Runs the pipeline into `out=` and `save=`. */
export async function renderToFiles(asked: RunOptions, reporter = SILENT): Promise<void> {
  const options = await withPreset(asked, reporter);
  const { out = ['frames'], format, quality } = options;
  checkPaths(options);
  const pictures = out.filter((path) => !isMesh(outFormatOf(path)));
  const stamp = stampOf(options);
  let last: FrameSpec;
  const open = async (settings: RenderSettings, config: RunConfig): Promise<Outputs> => {
    const save = await saverFor(options, config, reporter);
    const afterwards = save ? [save] : [];
    const isFramed = settings.grid !== undefined && typeof zoomOf(config, options) === 'number';
    for (const path of new Set(out)) {
      const kind = outFormatOf(path);
      if (!isMesh(kind)) continue;
      const { openMesh } = await import('./output/mesh.js');
      const write = await openMesh(path, kind, { settings, isFramed, stamp });
      afterwards.push(async () => reporter.say(`wrote ${await write(last)}`));
    }
    const shifting = options.orbit && options.light === 'flat';
    const video = { ...settings, format, quality, shifting, stamp, fps: fpsOf(options) };
    return Outputs.open(pictures, video, reporter, afterwards);
  };
  await runPipeline(options, nodeHost(reporter), open, async (run) =>
    watched(await animate(run), (frame) => (last = frame)),
  );
}

/** The value that counts of each option, in the order that they are declared. */
function stampOf({ texts }: RunOptions): string {
  const names = Object.keys(RENDER).filter((name) => texts[name]);
  const counted = Object.fromEntries(names.map((name) => [name, texts[name].slice(-1)]));
  return writeStamp({ isSheet: false, texts: counted });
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
    if (save !== '-') reporter.say(`wrote ${save}`);
  };
}
