/** Start reading here: every run that brane draws comes through `runPipeline`. */
import type { RunOptions } from '../options/run.js';
import type { Shot } from '../renderer/frame.js';
import type { RunConfig } from './world/config.js';
import { Simulation } from './world/simulation.js';
import { introduce } from './world/summary.js';
import { animate, type Director } from './animation.js';
import type { Encoded, EncodedFrame, Output } from './output.js';
import type { PaintJob } from './paint.js';
import type { Resolved, Sources } from './resolve.js';
import type { FilmRun } from './plan.js';
import { shotOf } from './shot.js';
import { checkTime } from './timeline.js';

/**
 * layers of options -> settled options -> simulation -> frames -> renderer -> output
 *
 * The frames are a lazy sequence, so a slow output slows the engine. `direct` chooses what each
 * frame shows, and steps and slices for it: `animate` does that for a film, and a player for its user.
 */
export async function runPipeline(
  { options, config }: Resolved,
  host: Host,
  openOutput: (shot: Shot) => Output | Promise<Output>,
  direct: Director = animate,
): Promise<void> {
  const { reporter } = host;
  checkTime(options);
  const shot = shotOf(config, options);
  const output = await openOutput(shot);
  let simulation: Simulation | undefined;
  try {
    introduce(config, reporter, options.view === 'whole');
    if (output.keeps === 'none') return await output.finish();
    simulation = await host.simulate(config, options, direct !== animate);
    const run = { simulation, shot, options, output, reporter };
    const { frames, length, stillIndex, failure } = await direct(run);
    // Other threads may be some frames ahead of the one that is written.
    const waiting: Omit<EncodedFrame, 'encoded'>[] = [];
    const jobs = async function* (): AsyncGenerator<PaintJob> {
      let index = 0;
      for await (const frame of frames) {
        const isStill = index === stillIndex;
        waiting.push({ frame, length, isStill, index: index++ });
        yield { frame, encodings: output.encodings(isStill) };
      }
    };
    for await (const encoded of host.paint(jobs(), length, run))
      await output.write({ ...waiting.splice(0, 1)[0], encoded });
    await output.finish(simulation);
    if (failure) throw failure;
  } catch (error) {
    output.abort?.();
    throw error;
  } finally {
    await simulation?.threads?.close();
  }
}

/** What the pipeline needs of the place where it runs: files and threads in Node, none in a page. */
export interface Host extends Sources {
  /** `isPlayed` says that a user may change single cells. */
  simulate(config: RunConfig, options: RunOptions, isPlayed?: boolean): Promise<Simulation>;
  /** Calls `paint` for each of `length` jobs, and gives the results in order. */
  paint(jobs: AsyncIterable<PaintJob>, length: number, run: FilmRun): AsyncIterable<Encoded>;
}
