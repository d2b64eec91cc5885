/** Start reading here: every still and film that brane draws comes through `runPipeline`. */
import { idleNotes } from '../options/option.js';
import type { RunOptions } from '../options/run.js';
import type { Frame, Shot } from '../renderer/frame.js';
import { frameAt } from './animation.js';
import { idlePictureOptions } from './check-picture.js';
import { Moments } from './moments.js';
import type { Encoded, Output, PaintJob } from './output.js';
import { type FilmRun, followingShip, planFilm } from './plan.js';
import { keyedShot, shotOf, zoomOf } from './shot.js';
import type { Resolved, Sources } from './resolve.js';
import { checkTime, lateKeys } from './timeline.js';
import type { RunConfig } from './world/config.js';
import type { Simulation } from './world/simulation.js';
import { introduce, RunSummary } from './world/summary.js';

/** layers of options -> settled options -> simulation -> frames -> renderer -> output */
export async function runPipeline(
  { options: asked, config }: Resolved,
  host: Host,
  openOutput: (shot: Shot) => Output | Promise<Output>,
): Promise<void> {
  const { reporter } = host;
  checkTime(asked);
  const output = await openOutput(shotOf(config, asked));
  let simulation: Simulation | undefined;
  try {
    introduce(config, reporter, asked.view === 'whole');
    if (output.keeps === 'none') return await output.finish();
    simulation = await host.simulate(config, asked);
    const options = followingShip(simulation, asked);
    const shot = keyedShot(simulation, options);
    await film({ simulation, shot, options, output, reporter }, host);
  } catch (error) {
    output.abort?.();
    throw error;
  } finally {
    await simulation?.threads?.close();
  }
}

/** The frames are a lazy sequence, so a slow output slows the engine. */
async function film(run: FilmRun, host: Host): Promise<void> {
  const { simulation, options, output, reporter } = run;
  const note = (text: string): void => reporter.say(`note: ${text}`);
  idleNotes(options, [
    [['cycles'], options.loop !== 'cycle', 'without loop=cycle'],
    ...idlePictureOptions(simulation.config, options),
  ]).forEach(note);
  const summary = summaryOf(run);
  const moments = new Moments(run, await planFilm(run), summary);
  await moments.survey();
  const [first, end] = moments.kept;
  const { stillIndex } = moments.timeline;
  lateKeys(options, moments.timeline).forEach(note);
  if (options.save && options.keys.steps && options.keys.steps.at(-1)?.value !== options.steps)
    note('save= holds the farthest generation of the film, and not that of its last frame');

  // Other threads may be some frames ahead of the one that is written.
  const waiting: Frame[] = [];
  async function* jobs(): AsyncGenerator<PaintJob> {
    for (let index = first; index < end; index++) {
      const frame = await frameAt(index, moments, run);
      waiting.push(frame);
      yield { frame, encodings: output.encodings(index === stillIndex) };
    }
  }
  const length = end - first;
  let index = 0;
  let still: Frame | undefined;
  for await (const encoded of host.paint(jobs(), length, run)) {
    const frame = waiting.shift();
    const isStill = first + index === stillIndex;
    if (isStill && output.encodings(true).length > output.encodings(false).length) still = frame;
    await output.write({ frame, length, isStill, index: index++, encoded });
  }
  // The latest generation that was shown is the one to be summed up and saved.
  await moments.reach();
  summary.conclude(still);
  await output.finish(simulation);
  if (moments.failure) throw moments.failure;
}

function summaryOf({ simulation, shot, options, reporter }: FilmRun): RunSummary {
  const { look, view } = shot;
  const moves =
    options.sweep || options.keys.slice || zoomOf(simulation.config, options) === 'follow';
  const showsMore = view.whole || view.turn || options.ghost || look.shows[0] === 'projection';
  // A turned slice has slivers of cells, which have no count.
  const causes = options.color === 'cause' && !view.turn;
  return new RunSummary(simulation, reporter, { slice: !moves && !showsMore, causes });
}

/** What the pipeline needs of the place where it runs: files and threads in Node, none in a page. */
export interface Host extends Sources {
  simulate(config: RunConfig, options: RunOptions): Promise<Simulation>;
  /** Calls `paint` for each of `length` jobs, and gives the results in order. */
  paint(jobs: AsyncIterable<PaintJob>, length: number, run: FilmRun): AsyncIterable<Encoded>;
}
