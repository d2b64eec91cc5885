/** Says how a scene changes as it plays. Keys, an orbit and a turn go by the film's own timeline. */
import { modulo } from '../../engine/shape.js';
import type { Texts } from '../../options/option.js';
import { DEFAULT_STEPS, KEYED, type RunOptions } from '../../options/run.js';
import {
  optionsOverTime,
  CONTINUOUS_RATE,
  fpsOf,
  secondsOf,
  type Timeline,
  timelineOf,
} from '../../pipeline/timeline.js';
import type { Status } from '../messages.js';
import { changed, only, PAGE_DEFAULTS, rounded, type Scene, valuesOf } from './scene.js';

/** The seconds that an orbit or a turn takes, where `seconds=` does not say. */
const CIRCLE_SECONDS = 20;
/** After a stall, the scene moves on by no more than this. */
const LONGEST_SECONDS = 0.25;

/** The generations that the film of these options would show in a second. */
export function rateOf(options: Texts, status?: Status): number {
  const values = valuesOf(options);
  const { seconds, steps, loop, tween } = values;
  if (seconds && steps) return ((loop === 'bounce' ? 2 : 1) * steps) / seconds;
  const usual = status?.mass === undefined ? undefined : CONTINUOUS_RATE;
  return fpsOf({ ...values, seconds: undefined, keys: {} }, usual) / tween;
}

/** With keys, the time sets the generation. Without them, the generations run on by themselves. */
export const isKeyed = (options: Texts): boolean => Object.keys(valuesOf(options).keys).length > 0;

/** Whether the camera or the slice moves at every frame, and not just with each generation. */
export function glides(options: Texts): boolean {
  const { orbit, turn } = valuesOf(options);
  return orbit || turn === 'on' || isKeyed(options);
}

function timelineFor(options: Texts): Timeline {
  const values = valuesOf(options);
  const { steps = DEFAULT_STEPS } = values;
  const usual = isKeyed(options) ? Math.max(1, steps / rateOf(options)) : CIRCLE_SECONDS;
  const isTimed = secondsOf(values) !== undefined || !glides(options);
  return timelineOf(isTimed ? values : { ...values, seconds: usual, fps: 30 }, steps + 1);
}

/** The steps after the warm-up that the film has taken by a time. */
export function stepsAt(options: Texts, time: number): number {
  const timeline = timelineFor(options);
  const { from, to, t, dissolves } = timeline.at(
    Math.min(timeline.length - 1, Math.round(time * timeline.fps)),
  );
  return t < 0.5 || dissolves ? from : to;
}

/** A scene with keys that names only a generation is at the first time that shows it. */
function timeOf({ options, generation, time }: Scene, status?: Status): number {
  if (time !== undefined || generation === undefined || !isKeyed(options)) return time ?? 0;
  const { length, fps } = timelineFor(options);
  const { warmup, steps } = valuesOf(options);
  const wanted = generation - (status?.start ?? warmup);
  let frame = wanted > 0 && wanted === steps ? length - 1 : 0;
  while (frame < length - 1 && stepsAt(options, frame / fps) !== wanted) frame++;
  return frame / fps;
}

/** The options as they stand at the scene's time, with the page's defaults, and with numbers in place of keys. */
export function optionsNow(scene: Scene, status?: Status): Texts {
  const options = { ...PAGE_DEFAULTS, ...scene.options };
  if (!glides(scene.options)) return options;
  const values = valuesOf(scene.options);
  const timeline = timelineFor(scene.options);
  const now = optionsOverTime(values, timeline)(timeOf(scene, status) * timeline.fps);
  const moving = Object.entries(only({ ...now }, KEYED)).filter(
    ([name, value]) => name in values.keys || value !== values[name as keyof RunOptions],
  );
  const numbers = moving.map(([name, value]) => [name, ([value].flat() as number[]).map(rounded)]);
  return changed(options, { ...Object.fromEntries(numbers), steps: values.steps });
}

/** A scene by now, and whether it has come to its end. */
type Tick = { scene: Scene; ends: boolean };

/** Measures out the time that passes while a scene plays. */
export class Clock {
  private ticked = performance.now();
  /** The generations that are due. A late one is made up for, but only within a tenth of a second. */
  private owed = 0;

  /** `shown` is the last that was drawn. */
  tick(scene: Scene, shown: Scene, status: Status): Tick {
    const { options } = scene;
    const now = performance.now();
    const passed = Math.min(LONGEST_SECONDS, (now - this.ticked) / 1000);
    this.ticked = now;
    if (isKeyed(options)) return keyedOn(scene, timeOf(shown, status), passed, status);
    if (glides(options)) {
      const { length, fps } = timelineFor(options);
      scene = { ...scene, time: rounded(((scene.time ?? 0) + passed) % (length / fps)) };
    }
    const { generation, last, loops, hidden } = status;
    const { sweep, steps } = valuesOf(options);
    // A film of one generation holds it while the view goes round.
    if (steps === 0 && !sweep && glides(options)) return { scene, ends: false };
    const hasArrived = scene.generation === generation && (!sweep || options === shown.options);
    const rate = rateOf(options, status);
    this.owed = Math.min(this.owed + passed * rate, Math.ceil(rate / 10) + 0.5);
    const due = hasArrived ? Math.floor(this.owed) : 0;
    if (due === 0) return { scene, ends: false };
    this.owed -= due;
    const moved = sweep && changed(options, { slice: swept(hidden, due) });
    if (moved) return { scene: { ...scene, options: moved }, ends: false };
    const end = last !== undefined && generation < last ? last : Infinity;
    const next = loops && generation === last ? status.start : Math.min(end, generation + due);
    return { scene: { ...scene, generation: next }, ends: !loops && next === end };
  }
}

/** Time waits for a slow world, so it never runs far past that of the picture that is `shown`. */
function keyedOn(scene: Scene, shown: number, passed: number, status: Status): Tick {
  const { length, fps } = timelineFor(scene.options);
  const end = rounded((length - 1) / fps);
  const before = timeOf(scene, status);
  const time = before >= end ? 0 : rounded(Math.min(end, before + passed, shown + LONGEST_SECONDS));
  return {
    scene: { ...scene, time, generation: status.start + stepsAt(scene.options, time) },
    ends: time === end && !status.loops,
  };
}

/** Where the slice lies, some layers farther along the first hidden axis. */
function swept([{ at, least, most }, ...others]: Status['hidden'], by: number): number[] {
  const moved = least + modulo(at + by - least, most - least + 1);
  return [moved, ...others.map((axis) => axis.at)].map(rounded);
}
