import type { RunOptions } from '../../options/run.js';
import type { Animation } from '../../run/animation.js';
import type { Frame, Output } from '../../run/output.js';
import type { PaintJob } from './paint-worker.js';
import { mapInOrder, openPool, openWorkers, threadsFor } from './pool.js';

/** Draws and encodes an animation's frames, in order, on as many threads as pay. */
export async function* paintFrames(
  { frames, length }: Animation,
  output: Output,
  options: RunOptions,
): AsyncGenerator<Frame> {
  async function* jobs(): AsyncGenerator<PaintJob> {
    let index = 0;
    for await (const spec of frames)
      yield { spec, length, index, encodings: output.encodings(++index === length) };
  }
  const [width, height] = options.px ?? [800, 800];
  const isLit = options.light === 'soft';
  // Only light, smoothing and PNG take long enough to be worth the copying to and from other threads.
  const passes = (isLit ? 4 : Number(options.aa)) + Number(output.encodings(false).includes('png'));
  const seconds = passes * width * height * 1e-8;
  // A worker takes longer to reach its speed in the lit renderer.
  const threads = options.threads ?? threadsFor((length * seconds) / (isLit ? 4 : 1));
  const shared = passes > 0 && length < Infinity ? Math.min(length, threads) : 1;
  // A frame that would keep a signal waiting is drawn on a worker, even if there is only one.
  const pool = await (seconds > 0.25 && options.threads !== 1
    ? openWorkers(shared)
    : openPool(shared));
  try {
    yield* mapInOrder(pool, 'paint', jobs());
  } finally {
    await pool.close();
  }
}
