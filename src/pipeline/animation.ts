/** A film as a function of time: each frame shows a moment, or a tween of two. */
import { type Frame, originOf, type Shot } from '../renderer/frame.js';
import { tweenOf, isLit } from '../renderer/look.js';
import { betweenLists, isListed } from '../slicer/list.js';
import { between, shifted } from '../slicer/slice.js';
import { movedTo, placeOf, windowMove } from '../slicer/view.js';
import { mixBalls } from './camera/follow.js';
import type { Moments } from './moments.js';
import type { FilmRun } from './plan.js';
import { frameOf, shotOf } from './shot.js';
import { movesSlice } from './timeline.js';

/** A lit tween changes at an even rate, which takes a pace to suit the surface. */
const PACINGS = { cubes: 1, beads: 0.5, smooth: -0.5 };

export async function frameAt(
  index: number,
  moments: Moments,
  { simulation, options }: FilmRun,
): Promise<Frame> {
  await moments.prepare(index);
  const { config } = simulation;
  const { sweep } = options;
  const { from, to, t, dissolves } = moments.timeline.at(index);
  const shot = moments.shotAt(from, index);
  const { view, layout, look } = shot;
  let slices = moments.slicesAt(from, index);
  let { focus } = shot.camera;
  let place = placeOf(view);
  if (t > 0) {
    const after = moments.shotAt(to, index);
    const way = tweenOf(look, isLit(look) ? PACINGS[look.surface] : undefined, dissolves);
    const moves = placeOf(after.view).map((x, axis) => x - place[axis]);
    // A slice that glides on shows its own cells from there, and a sweep glides across the seam of a torus.
    // One that jumps back from a wall is a tween in place.
    const glides =
      !dissolves && !(sweep && config.world.edges === 'dead' && moves.some((x) => x < 0));
    if (glides)
      place = place.map((x, axis) => x + t * (sweep ? Number(moves[axis] !== 0) : moves[axis]));
    // Unrelated moments are laid window upon window. Related ones keep their places in space.
    const overlay = originOf(shot).map((x, axis) => {
      if (glides) return 0;
      return view.axes.includes(axis)
        ? x - originOf(after)[axis]
        : view.at[axis] - after.view.at[axis];
    });
    slices = moments.slicesAt(to, index).map((slice, i) => {
      const first = slices[i];
      if (isListed(first) && isListed(slice))
        return glides && sweep ? first : betweenLists(first, slice, overlay, t, way);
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
  // The frame's own options give the camera and the light, on the subject that the film was framed for.
  const now = moments.optionsAt(index);
  const keyed = now === options ? shot : shotOf(config, now);
  const { hull, turning } = shot.camera;
  const framed: Shot = {
    ...shot,
    // A sun that was not placed stays where the first frame put it.
    lighting: { ...keyed.lighting, sun: (options.sun ? keyed : shot).lighting.sun },
    camera: { ...keyed.camera, hull, turning, focus },
    view: { ...view, at: seen.at, beyond: seen.beyond },
  };
  const moving = sweep || view.turn || movesSlice(options) ? seen : undefined;
  return frameOf(framed, slices, config, config.firstGeneration + moments.ageAt(shown), moving);
}
