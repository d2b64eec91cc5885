/** Turns a simulation into a lazy sequence of frames: warm-up, tweens, loops, orbits and sweeps. */
import type { World } from '../engine/rule.js';
import { modulo, type Point } from '../engine/shape.js';
import { idleNotes } from '../options/option.js';
import type { RunOptions } from '../options/run.js';
import { type Frame, originOf, type Shot } from '../renderer/frame.js';
import { tweenOf, isLit } from '../renderer/look.js';
import { RunSummary } from './world/summary.js';
import { betweenLists, isListed } from '../slicer/list.js';
import { between, shifted } from '../slicer/slice.js';
import { movedTo, placeOf, type View, windowMove } from '../slicer/view.js';
import { blankOf } from './blank.js';
import { mixBalls } from './camera/follow.js';
import { idlePictureOptions } from './check-picture.js';
import { lateKeys, movesSlice } from './timeline.js';
import { Moments } from './moments.js';
import { followingShip, type FilmPlan, planFilm, type FilmRun } from './plan.js';
import { frameOf, shotOf, zoomOf } from './shot.js';

export interface Animation {
  /** Infinite in a player. */
  readonly length: number;
  /** The frame that a still or a mesh keeps. */
  readonly stillIndex?: number;
  readonly frames: AsyncIterable<Frame>;
  /** Why it is shorter than was asked for. The run fails with this once its frames are safe. */
  readonly failure?: Error;
}

/** A lit tween changes at an even rate, which takes a pace to suit the surface. */
const PACINGS = { cubes: 1, beads: 0.5, smooth: -0.5 };

/** Chooses what each frame of a run shows. */
export type Director = (run: FilmRun) => Promise<Animation>;

/** The director of a film: it shows what the options ask for. */
export async function animate(asked: FilmRun): Promise<Animation> {
  const run = await followingShip(asked);
  const { simulation, options, reporter } = run;
  const summary = new RunSummary(simulation, reporter, {
    slice:
      !run.shot.look.shows.every((kind) => kind === 'projection') &&
      options.view !== 'whole' &&
      !options.ghost &&
      !options.sweep &&
      options.turn === undefined &&
      !options.keys.slice &&
      zoomOf(simulation.config, options) !== 'follow',
    // A turned slice has slivers of cells, which have no count.
    causes: options.color === 'cause' && options.turn === undefined,
  });
  const notes = idleNotes(options, [
    [['cycles'], options.loop !== 'cycle', 'without loop=cycle'],
    ...idlePictureOptions(simulation.config, options),
  ]);
  for (const note of notes) reporter.say(`note: ${note}`);
  const moments = new Moments(run, await planFilm(run), summary);
  const shownOf = ({ timeline: { length, stillIndex } }: FilmPlan): [number, number] =>
    run.output.keeps === 'every' ? [0, length] : [stillIndex, stillIndex + 1];
  await moments.survey(...shownOf(moments.plan));
  const { timeline, failure } = moments.plan;
  for (const note of lateKeys(options, timeline)) reporter.say(`note: ${note}`);
  if (options.save && options.keys.steps && options.keys.steps.at(-1)?.value !== options.steps)
    reporter.say(
      'note: save= holds the farthest generation of the film, and not that of its last frame',
    );
  const [first, end] = shownOf(moments.plan);

  async function* frames(): AsyncGenerator<Frame> {
    const { output } = run;
    const hasStill = output.encodings(true).length > output.encodings(false).length;
    let blank;
    for (let index = first; index < end; index++) {
      await moments.prepare(index, end);
      const frame = frameAt(index, moments, run);
      if (index === timeline.stillIndex && hasStill) blank = blankOf(frame);
      yield frame;
    }
    await moments.finish();
    summary.conclude(blank);
  }
  return {
    length: end - first,
    stillIndex: timeline.stillIndex - first,
    frames: frames(),
    failure,
  };
}

/** A film as a function of time. */
function frameAt(index: number, moments: Moments, run: FilmRun): Frame {
  const { simulation, options } = run;
  const { timeline, ageAt, optionsAt } = moments.plan;
  const { from, to, t, dissolves } = timeline.at(index);
  const shot = moments.shotAt(from, index);
  const { view, layout, look } = shot;
  let slices = moments.get(from, index);
  let { focus } = shot.camera;
  let place = placeOf(view);
  if (t > 0) {
    const after = moments.shotAt(to, index);
    const pacing = isLit(look) ? PACINGS[look.surface] : undefined;
    const way = tweenOf(look, pacing, dissolves);
    const moves = movesOf(view, after.view, simulation.config.world, options.sweep);
    // A slice that glides on by a layer shows its own cells from there. One that jumps is a tween in place.
    const glides = !dissolves && (!options.sweep || moves.every((x) => Math.abs(x) < 1.5));
    if (glides) place = place.map((x, axis) => x + t * moves[axis]);
    // Unrelated moments are laid window upon window. Related ones keep their places in space.
    const overlay = originOf(shot).map((x, axis) =>
      view.axes.includes(axis) ? x - originOf(after)[axis] : view.at[axis] - after.view.at[axis],
    );
    slices = moments.get(to, index).map((slice, i) => {
      const first = slices[i];
      if (isListed(first) && isListed(slice))
        return glides && options.sweep
          ? first
          : betweenLists(first, slice, glides ? overlay.map(() => 0) : overlay, t, way);
      const { axes, resolution } = layout.panels[i];
      const by = windowMove(after.view, { ...view, axes }, resolution);
      const stays = dissolves || 'bounds' in slice;
      const voxels = stays ? slice.voxels : shifted(slice.voxels, slice.shape, by);
      return between(first, { ...slice, voxels }, t, way);
    });
    const target = after.camera.focus;
    if (focus && target) {
      const centre = target.centre.map((x, axis) => x + (dissolves ? overlay[axis] : 0));
      focus = mixBalls(focus, { ...target, centre }, t);
    }
  }
  const shown = t < 0.5 ? from : to;
  const seen = look.reach ? movedTo(view, place) : moments.shotAt(shown, index).view;
  const { camera, lighting } = keyedIn(shot, run, optionsAt(index));
  return frameOf(
    {
      ...shot,
      lighting,
      camera: { ...camera, focus },
      view: { ...view, at: seen.at, beyond: seen.beyond },
    },
    slices,
    simulation.config,
    simulation.config.firstGeneration + ageAt(shown),
    options.sweep || view.turn || movesSlice(options) ? seen : undefined,
  );
}

/** How far the slice moves from one view to the next. A sweep of a torus goes on across the seam. */
function movesOf(from: View, to: View, { shape, edges }: World, sweeps: boolean): Point {
  const start = placeOf(from);
  return placeOf(to).map((x, axis) =>
    sweeps && edges === 'wrap' ? modulo(x - start[axis] + 1, shape[axis]) - 1 : x - start[axis],
  );
}

/** The camera and the light that a frame's own options give, on the subject that the film was framed for. */
function keyedIn(
  shot: Shot,
  { simulation, options }: FilmRun,
  now: RunOptions,
): Pick<Shot, 'camera' | 'lighting'> {
  if (now === options) return shot;
  const { camera, lighting } = shotOf(simulation.config, now);
  const { hull, turning } = shot.camera;
  // A sun that was not placed stays where the first frame put it.
  const sun = options.texts.sun ? lighting.sun : shot.lighting.sun;
  return { camera: { ...camera, hull, turning }, lighting: { ...lighting, sun } };
}
