/** A run from options to files: what the command and the library share. */
import { resolve } from 'node:path';
import { InputError } from '../engine/error.js';
import { volume } from '../engine/shape.js';
import { Painter, type RenderSettings, type FrameSpec } from '../render/flat/renderer.js';
import { settingsOf } from '../run/settings.js';
import { openFilm, type Film, type Hooks } from '../run/animation.js';
import type { Settled } from '../options/option.js';
import { DEFAULT_STEPS, type RENDER } from '../options/run.js';
import { configOf, type RunConfig, type ConfigOptions } from '../run/config.js';
import { Simulation } from '../run/simulation.js';
import { yieldToEventLoop } from './cleanup.js';
import { WorkerCrew, crewSize } from './threads/step-threads.js';
import { Encoder, type Encoded } from './output/encode.js';
import { MAX_GIF_FPS, Outputs } from './output/open.js';
import { machineMemory, mapInOrder, openWorkers, threadsFor, type Pool } from './threads/pool.js';
import type { PaintJob } from './threads/paint-worker.js';

export type JobOptions = Settled<typeof RENDER>;

const patternFiles = (): Promise<typeof import('./pattern-files.js')> =>
  import('./pattern-files.js');

export async function loadConfig(options: ConfigOptions): Promise<RunConfig> {
  const pattern =
    options.pattern === undefined
      ? undefined
      : await (await patternFiles()).loadPattern(options.pattern);
  return configOf(options, pattern, machineMemory());
}

/** A simulation with its threads, and the file that it is to be saved in. */
export interface Session {
  readonly simulation: Simulation;
  /** Writes the present generation to `save=`, if that was given. */
  save(): void;
  close(): Promise<void>;
}

export async function openSession(
  config: RunConfig,
  options: Pick<JobOptions, 'steps' | 'warmup' | 'threads' | 'save'>,
): Promise<Session> {
  const saver =
    options.save === undefined
      ? undefined
      : (await patternFiles()).patternSaver(options.save, config.world);
  const updates = volume(config.world.shape) * (options.warmup + (options.steps ?? DEFAULT_STEPS));
  const threads = crewSize(config.world, updates, options.threads);
  const simulation = new Simulation(config, threads);
  const crew = threads > 1 ? new WorkerCrew(simulation.stepper) : undefined;
  simulation.crew = crew;
  return {
    simulation,
    save: () => saver?.(simulation.snapshot()),
    close: async () => crew?.close(),
  };
}

export function fpsOf({ fps, tween }: JobOptions): number {
  return fps ?? Math.min(6 * tween, MAX_GIF_FPS);
}

export interface Observer {
  /** All is checked and open, and the work starts. */
  onStart?(simulation: Simulation): void;
  onGeneration?(): void;
  onProgress?(what: string, done: number, total: number): void;
}

/** Runs the config into the outputs, and says what it wrote. */
export async function renderPlan(
  config: RunConfig,
  options: JobOptions,
  observer: Observer = {},
): Promise<{ written: string[]; cycle: Film['cycle'] }> {
  const settings = settingsOf(config, options);
  const clash = options.out?.find(
    (path) => options.save && resolve(path) === resolve(options.save),
  );
  if (clash) throw new InputError(`save= and out= both name ${clash}; give each its own file`);
  const painter = new Painter(settings);
  const reel = { ...settings, fps: fpsOf(options), shifting: options.orbit };
  const outputs = await Outputs.open(options.out ?? ['frames'], options.format, reel);
  let session: Session | undefined;
  let pool: Pool | undefined;
  try {
    session = await openSession(config, options);
    observer.onStart?.(session.simulation);
    const hooks: Hooks = {
      lastOnly: outputs.lastOnly,
      onGeneration: () => observer.onGeneration?.(),
      onSkip(done, total) {
        observer.onProgress?.('generations', done, total);
        return yieldToEventLoop();
      },
    };
    const { length, shots, cycle } = await openFilm(session.simulation, painter, options, hooks);
    const threads = outputs.lastOnly ? 1 : painterCount(settings, outputs, options, length);
    pool = threads > 1 ? await openWorkers(threads) : undefined;
    const frames = encodeShots(shots, length, painter, outputs, options.aa, pool);
    const written = await outputs.record(frames, length, (done) =>
      observer.onProgress?.('frames', done, length),
    );
    session.save();
    return { written, cycle };
  } catch (error) {
    outputs.abort();
    throw error;
  } finally {
    await Promise.all([session?.close(), pool?.close()]);
  }
}

/** Only smoothing and PNG take long enough to be worth the copying to and from other threads. */
function painterCount(
  { width, height }: RenderSettings,
  outputs: Outputs,
  { aa, threads }: JobOptions,
  length: number,
): number {
  const passes = Number(aa) + Number(outputs.encodings(false).includes('png'));
  return passes === 0
    ? 1
    : Math.min(length, threads ?? threadsFor(passes * length * width * height * 1e-8));
}

async function* encodeShots(
  shots: AsyncIterable<FrameSpec>,
  length: number,
  painter: Painter,
  outputs: Outputs,
  smooth: boolean,
  pool?: Pool,
): AsyncGenerator<Encoded> {
  async function* jobs(): AsyncGenerator<PaintJob> {
    let index = 0;
    for await (const shot of shots)
      yield {
        settings: painter.settings,
        shot,
        smooth,
        encodings: outputs.encodings(++index === length),
      };
  }
  if (pool) return yield* mapInOrder(pool, 'paint', jobs());
  const encoder = new Encoder(painter.settings, smooth);
  for await (const { shot, encodings } of jobs())
    yield encoder.encode((surface) => painter.paint(shot, surface), encodings);
}
