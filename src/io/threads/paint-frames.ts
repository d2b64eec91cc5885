import type { RunOptions } from '../../options/run.js';
import type { Animation } from '../../run/animation.js';
import type { Frame, Output } from '../../run/output.js';
import type { PaintJob } from './paint-worker.js';
import { mapInOrder, openPool, threadsFor } from './pool.js';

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
  // Only smoothing and PNG take long enough to be worth the copying to and from other threads.
  const passes = Number(options.aa) + Number(output.encodings(false).includes('png'));
  const [width, height] = options.px ?? [800, 800];
  const threads = options.threads ?? threadsFor(passes * length * width * height * 1e-8);
  const pool = await openPool(passes === 0 || length === Infinity ? 1 : Math.min(length, threads));
  try {
    yield* mapInOrder(pool, 'paint', jobs());
  } finally {
    await pool.close();
  }
}
