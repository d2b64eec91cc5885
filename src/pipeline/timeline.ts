/** Which moment of a run each frame shows. A moment is a generation, or a position of a sweep. */
import { InputError } from '../engine/error.js';
import { sum } from '../engine/shape.js';
import type { Key } from '../options/option.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { durationOf, type Pace, trackOf } from './keys.js';

/** Browsers slow down any GIF that is faster. */
export const MAX_GIF_FPS = 50;
/** The generations a second of a continuous rule, which moves only a little in each. */
export const CONTINUOUS_RATE = 25;

/** `rate` is the generations a second, where no option sets a pace. */
export function fpsOf(options: RunOptions, rate = 6): number {
  return options.fps ?? (secondsOf(options) ? 30 : Math.min(rate * options.tween, MAX_GIF_FPS));
}

/** Where the keys on `steps` have times, the film lasts until the last key of any option. */
export function secondsOf(options: RunOptions): number | undefined {
  const keys = options.keys;
  if (options.seconds || !keys.steps?.some(({ seconds }) => seconds)) return options.seconds;
  const times = Object.values(keys).flatMap((each = []) => each.map(({ seconds }) => seconds ?? 0));
  return Math.max(...times);
}

/** A fraction `t` of the way from one moment to another. */
interface Instant {
  readonly from: number;
  readonly to: number;
  readonly t: number;
  /** Whether the moments are unrelated, so that one dissolves into the other. */
  readonly dissolves: boolean;
}

export interface Timeline extends Pace {
  /** The frame that a still or a mesh keeps: that of `time=`, the far end of a bounce, or the last. */
  readonly stillIndex: number;
  at(frame: number): Instant;
  /** Whether the film shows a moment again after it has gone past it. */
  returnsTo(moment: number): boolean;
}

/** `next` is the moment that truly follows the last, if the film comes round by itself. */
export function timelineOf(options: RunOptions, moments: number, next?: number): Timeline {
  const { steps } = options.keys;
  const timeline = steps ? pacedBy(steps, options, moments) : evenlyPaced(options, moments, next);
  const { time } = options;
  const { length, fps } = timeline;
  if (time === undefined) return timeline;
  if (Math.round(time * fps) > length)
    throw new InputError(
      `time=${time} is after the film's end at ${durationOf(timeline)} seconds; lower it, or raise seconds= or steps=`,
    );
  return { ...timeline, stillIndex: Math.min(Math.round(time * fps), length - 1) };
}

/** Refuses a `time=` after the end before any work, unless only the run can tell how long its film is. */
export function checkTime(options: RunOptions): void {
  if (options.time && options.loop !== 'cycle' && !options.sweep)
    timelineOf(options, (options.steps ?? DEFAULT_STEPS) + 1);
}

function evenlyPaced(options: RunOptions, moments: number, next?: number): Timeline {
  const { tween, loop, seconds } = options;
  const fps = fpsOf(options);
  // Time is counted in ticks: the frames that there would be without `seconds`.
  const forwards = (moments - 1) * tween;
  const closing = loop === 'blend' ? Math.max(6, 3 * tween) : next === undefined ? 0 : tween;
  const period = loop === 'bounce' ? 2 * forwards : closing && forwards + closing;
  const length = seconds ? Math.max(1, Math.round(seconds * fps)) : period || forwards + 1;
  const [ticks, frames] = period ? [period, length] : [forwards, Math.max(1, length - 1)];
  const stillIndex = loop === 'bounce' ? length >> 1 : length - 1;
  return {
    length,
    fps,
    stillIndex,
    returnsTo: (moment) => loop === 'bounce' || (moment === 0 && closing > 0),
    at(frame) {
      let tick =
        length === 1 && !period ? forwards : ticks === frames ? frame : (frame * ticks) / frames;
      if (loop === 'bounce' && tick > forwards)
        tick = ticks === frames ? period - tick : ((frames - frame) * ticks) / frames;
      // An odd number of frames would step over the far end.
      if (loop === 'bounce' && frame === stillIndex) tick = forwards;
      if (tick > forwards)
        return {
          from: moments - 1,
          to: next ?? 0,
          t: (tick - forwards) / closing,
          dissolves: loop === 'blend',
        };
      // With fewer frames than generations, a frame shows a whole one, though a loop's seam may still be a tween.
      if (ticks > frames * tween) tick = Math.round(tick / tween) * tween;
      const from = Math.floor(tick / tween);
      return { from, to: from + 1, t: (tick % tween) / tween, dissolves: false };
    },
  };
}

/** A film whose keys say which generation each time shows. It may have run out of space short of the farthest. */
function pacedBy(keys: readonly Key[], options: RunOptions, moments: number): Timeline {
  const fps = fpsOf(options);
  const seconds = secondsOf(options);
  const moves = keys.slice(1).map(({ value }, i) => Number(value) - Number(keys[i].value));
  const length = seconds
    ? Math.max(1, Math.round(seconds * fps))
    : sum(moves.map(Math.abs)) * options.tween + 1;
  const track = trackOf(keys, { length, fps });
  return {
    length,
    fps,
    stillIndex: length - 1,
    returnsTo: () => moves.some((move) => move < 0),
    at(frame) {
      const [before, now, after] = [-0.5, 0, 0.5].map((by) => Number(track(frame + by)));
      // At more than a generation a frame, a frame shows a whole one.
      const isWhole = Math.abs(after - before) > 1 || frame === length - 1;
      const place = Math.min(moments - 1, isWhole ? Math.round(now) : now);
      const from = Math.floor(place);
      return { from, to: from + 1, t: place - from, dissolves: false };
    },
  };
}
