/** A run from options to files: what the command and the library share. */
import { resolve } from 'node:path';
import { InputError } from '../engine/error.js';
import { volume } from '../engine/shape.js';
import { Painter, type Design, type Shot } from '../render/painter.js';
import { designOf } from '../run/design.js';
import { openFilm, type Film, type Hooks } from '../run/film.js';
import type { Settled } from '../run/option.js';
import { DEFAULT_STEPS, type RENDER } from '../run/options.js';
import { planOf, type Plan, type PlanOptions } from '../run/plan.js';
import { Simulation } from '../run/simulation.js';
import { breathe } from './cleanup.js';
import { WorkerCrew, crewSize } from './crew.js';
import { Encoder, type Encoded } from './encode.js';
import { MAX_GIF_FPS, Outputs } from './outputs.js';
import { machineMemory, mapInOrder, openWorkers, threadsFor, type Pool } from './pool.js';
import type { PaintJob } from './studio.js';

export type JobOptions = Settled<typeof RENDER>;

const patternFiles = (): Promise<typeof import('./pattern-files.js')> =>
  import('./pattern-files.js');

export async function loadPlan(options: PlanOptions): Promise<Plan> {
  const pattern =
    options.pattern === undefined
      ? undefined
      : await (await patternFiles()).loadPattern(options.pattern);
  return planOf(options, pattern, machineMemory());
}

/** A simulation with its threads, and the file that it is to be saved in. */
export interface Session {
  readonly simulation: Simulation;
  /** Writes the present generation to `save=`, if that was given. */
  save(): void;
  close(): Promise<void>;
}

export async function openSession(
  plan: Plan,
  options: Pick<JobOptions, 'steps' | 'warmup' | 'threads' | 'save'>,
): Promise<Session> {
  const saver =
    options.save === undefined
      ? undefined
      : (await patternFiles()).patternSaver(options.save, plan.world);
  const updates = volume(plan.world.shape) * (options.warmup + (options.steps ?? DEFAULT_STEPS));
  const threads = crewSize(plan.world, updates, options.threads);
  const simulation = new Simulation(plan, threads);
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

/** Runs the plan into the outputs, and says what it wrote. */
export async function renderPlan(
  plan: Plan,
  options: JobOptions,
  observer: Observer = {},
): Promise<{ written: string[]; cycle: Film['cycle'] }> {
  const design = designOf(plan, options);
  const clash = options.out?.find(
    (path) => options.save && resolve(path) === resolve(options.save),
  );
  if (clash) throw new InputError(`save= and out= both name ${clash}; give each its own file`);
  const painter = new Painter(design);
  const reel = { ...design, fps: fpsOf(options), shifting: options.orbit };
  const outputs = await Outputs.open(options.out ?? ['frames'], options.format, reel);
  let session: Session | undefined;
  let pool: Pool | undefined;
  try {
    session = await openSession(plan, options);
    observer.onStart?.(session.simulation);
    const hooks: Hooks = {
      lastOnly: outputs.lastOnly,
      onGeneration: () => observer.onGeneration?.(),
      onSkip(done, total) {
        observer.onProgress?.('generations', done, total);
        return breathe();
      },
    };
    const { length, shots, cycle } = await openFilm(session.simulation, painter, options, hooks);
    const threads = outputs.lastOnly ? 1 : painterCount(design, outputs, options, length);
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
  { width, height }: Design,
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
  shots: AsyncIterable<Shot>,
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
        design: painter.design,
        shot,
        smooth,
        encodings: outputs.encodings(++index === length),
      };
  }
  if (pool) return yield* mapInOrder(pool, 'paint', jobs());
  const encoder = new Encoder(painter.design, smooth);
  for await (const { shot, encodings } of jobs())
    yield encoder.encode((surface) => painter.paint(shot, surface), encodings);
}
