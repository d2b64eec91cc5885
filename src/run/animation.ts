/** Turns a simulation into a lazy sequence of frames: warm-up, tweens, loops, orbits and sweeps. */
import { idleNotes } from '../options/option.js';
import type { RunOptions } from '../options/run.js';
import type { FrameSpec, RenderSettings } from '../render/renderer.js';
import { between, shifted } from '../slice/slice.js';
import { windowMove } from '../slice/view.js';
import { idlePictureOptions } from './check-picture.js';
import { planFilm, type Film } from './film.js';
import { mixBalls } from './follow.js';
import { KeySlices } from './key-slices.js';
import type { Output } from './output.js';
import type { Reporter } from './reporter.js';
import { labelOf } from './settings.js';
import type { Simulation } from './simulation.js';
import { RunSummary } from './summary.js';

export interface Animation {
  /** Infinite in a player. */
  readonly length: number;
  readonly frames: AsyncIterable<FrameSpec>;
  /** Why it is shorter than was asked for. The run fails with this once its frames are safe. */
  readonly failure?: Error;
}

export interface Run {
  readonly simulation: Simulation;
  readonly settings: RenderSettings;
  readonly options: RunOptions;
  readonly output: Output;
  readonly reporter: Reporter;
}

/** Chooses what each frame of a run shows. */
export type Director = (run: Run) => Promise<Animation>;

/** A simulation cannot step back, so to play backwards this many bytes of slices are taken ahead. */
const REWIND_BYTES = 2 ** 27;

/** The director of a film: it shows what the options ask for. */
export async function animate(run: Run): Promise<Animation> {
  const { simulation, options, reporter } = run;
  const summary = new RunSummary(simulation, reporter, {
    slice:
      !run.settings.shows.every((kind) => kind === 'projection') &&
      !options.sweep &&
      options.turn === undefined &&
      options.zoom !== 'follow',
    causes: options.color === 'cause',
  });
  for (const note of idleNotes(options, idlePictureOptions(simulation.config, options)))
    reporter.say(`note: ${note}`);
  const film = await planFilm(run);
  const { length } = film.timeline;
  const first = run.output.lastOnly ? length - 1 : 0;

  async function* frames(): AsyncGenerator<FrameSpec> {
    const keys = new KeySlices(run, film, () => summary.observe());
    for (let start = first; start < length;) {
      const batch = batchFrom(start, film, keys, options.turn === 'on');
      await keys.prepare(batch);
      for (const index of batch) yield frameAt(index, film, keys, run);
      start += batch.length;
    }
    await keys.finish();
    summary.conclude();
  }
  return { length: length - first, frames: frames(), failure: film.failure };
}

/** The frames whose slices must be taken in one pass: those that go backwards, or turn between two keys. */
function batchFrom(start: number, { timeline }: Film, keys: KeySlices, turns: boolean): number[] {
  const batch = [start];
  const { from, t } = timeline.at(start);
  const backwards = !keys.reaches(start);
  let bytes = 0;
  for (let i = start + 1; i < timeline.length && bytes < REWIND_BYTES; i++) {
    const [now, before] = [timeline.at(i), timeline.at(i - 1)];
    if (!backwards && !(turns && t > 0 && now.from === from)) break;
    if (turns || now.from !== before.from) bytes += 2 * keys.bytes;
    batch.push(i);
  }
  return batch;
}

function frameAt(
  index: number,
  film: Film,
  keys: KeySlices,
  { simulation, options }: Run,
): FrameSpec {
  const { settings, timeline } = film;
  const { from, to, t, dissolves } = timeline.at(index);
  const phase = index / timeline.length;
  const view = film.viewOf(from, phase);
  let [slices, focus] = [keys.get(from, phase), film.focusAt(from)];
  if (t > 0) {
    // Unrelated keys are laid window upon window. Related ones keep their places in space.
    const after = film.viewOf(to, phase);
    slices = keys.get(to, phase).map((slice, i) => {
      const { axes, resolution } = keys.layout.panels[i];
      const by = windowMove(after, { ...view, axes }, resolution);
      const voxels =
        dissolves || slice.bounds ? slice.voxels : shifted(slice.voxels, slice.shape, by);
      return between(slices[i], { ...slice, voxels }, t, dissolves);
    });
    const target = film.focusAt(to);
    if (focus && target && view.window && after.window) {
      const [here, there] = [view.window.low, after.window.low];
      const centre = target.centre.map((x, axis) => (dissolves ? x + here[axis] - there[axis] : x));
      focus = mixBalls(focus, { ...target, centre }, t);
    }
  }
  const shown = t < 0.5 ? from : to;
  const { config } = simulation;
  const moving = options.sweep || view.turn ? film.viewOf(shown, phase) : undefined;
  return {
    ...{ settings, slices, focus },
    view: { ...view, at: film.viewOf(shown, phase).at },
    yaw: settings.angles.yaw + (options.orbit ? (360 * index) / timeline.length : 0),
    label: settings.noLegend
      ? (settings.label ?? [])
      : labelOf(config, config.firstGeneration + film.ageAt(shown), moving),
  };
}
