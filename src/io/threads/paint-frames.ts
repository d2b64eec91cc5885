/** Shares the drawing of a film's frames among threads. */
import { availableParallelism } from 'node:os';
import { sum, volume } from '../../engine/shape.js';
import { type Encoded, type PaintJob } from '../../pipeline/output.js';
import type { FilmRun } from '../../pipeline/plan.js';
import { TRUE_COLOUR_BYTES } from '../../pipeline/shot.js';
import { paintForFiles } from '../output/encode.js';
import { machineMemory, mapInOrder, openPool, openWorkers, threadsFor } from './pool.js';
import { isLit } from '../../renderer/look.js';

const PAINT = { module: 'io/output/encode.js', name: 'paintForFiles', run: paintForFiles };
/** About what smoothing, or making a PNG, takes for a million pixels. */
const PASS_SECONDS = 0.01;
/** A lit picture with this many voxels takes about twice as long as one with few. */
const MANY_VOXELS = 2 ** 18;
/** A film of fewer seconds' work is drawn about as fast as ffmpeg packs it. */
const SHORT_FILM = 2.5;

/** About the seconds that any lit frame takes, and those for each million of its pixels. */
const LIT_SECONDS = [0.004, 0.018];

/** Draws and encodes frames, in order, on as many threads as pay. */
export async function* paintFrames(
  jobs: AsyncIterable<PaintJob>,
  length: number,
  run: FilmRun,
): AsyncGenerator<Encoded> {
  const { options, shot, output } = run;
  const { width, height, smoothing } = shot.look;
  const [base, drawing] = isLit(shot.look) ? LIT_SECONDS : [0, 0];
  const passes = Number(smoothing > 1) + Number(output.encodings(false).includes('png'));
  const seconds = base + ((drawing + passes * PASS_SECONDS) * width * height) / 1e6;
  const threads =
    options.threads ??
    (base > 0 ? threadsForLight(length * seconds, run) : threadsFor(length * seconds));
  const fitting = Math.max(
    1,
    Math.floor(machineMemory() / 2 / (TRUE_COLOUR_BYTES * width * height)),
  );
  // A frame that takes next to no time is not worth the copying to and from other threads.
  const shared = seconds > 0 && length < Infinity ? Math.min(length, threads, fitting) : 1;
  // A frame that would keep a signal waiting is drawn on a worker, even if there is only one.
  const pool = await (seconds > 0.25 && options.threads !== 1
    ? openWorkers(shared)
    : openPool(shared));
  try {
    yield* mapInOrder(pool, PAINT, jobs);
  } finally {
    await pool.close();
  }
}

/** `seconds` is what the film would take if it were of a few cubes. */
function threadsForLight(seconds: number, { shot: { look, layout }, output }: FilmRun): number {
  const voxels = sum(layout.panels.map(({ resolution }) => volume(resolution)));
  const work =
    seconds * (look.reach > 0 || look.surface !== 'cubes' ? 3 : 1 + voxels / MANY_VOXELS);
  const leavesCore =
    work < SHORT_FILM && output.encodings(false).some((each) => each.startsWith('yuv'));
  // A worker takes about four times as long to reach its speed as it does to start.
  return Math.max(1, Math.min(threadsFor(work / 4), availableParallelism() - Number(leavesCore)));
}
