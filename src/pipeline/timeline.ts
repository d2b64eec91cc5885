/** What each frame of a film shows: its moment, which is a generation or a position of a sweep, and its options. */
import { InputError } from '../engine/error.js';
import { sum, clamp } from '../engine/shape.js';
import type { Key, KeyValue } from '../options/option.js';
import { DEFAULT_STEPS, type RunOptions } from '../options/run.js';
import { USUAL_ANGLES } from '../renderer/camera.js';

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
  readonly dissolves?: boolean;
}

export interface Timeline extends Pace {
  /** The frame that a still or a mesh keeps: that of `time=`, the far end of a bounce, or the last. */
  readonly stillIndex: number;
  at(frame: number): Instant;
  /** Whether its time ever runs backwards. */
  readonly goesBack: boolean;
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

const framesIn = (seconds: number | undefined, fps: number): number | undefined =>
  seconds && Math.max(1, Math.round(seconds * fps));

function evenlyPaced(options: RunOptions, moments: number, next?: number): Timeline {
  const { tween, loop, seconds } = options;
  const fps = fpsOf(options);
  // Time is counted in ticks: the frames that there would be without `seconds`.
  const forwards = (moments - 1) * tween;
  const goesBack = loop === 'bounce';
  const closing =
    loop === 'blend' ? Math.max(6, 3 * tween) : next === undefined || goesBack ? 0 : tween;
  const period = goesBack ? 2 * forwards : closing && forwards + closing;
  const length = framesIn(seconds, fps) ?? (period || forwards + 1);
  const [ticks, frames] = period ? [period, length] : [forwards, Math.max(1, length - 1)];
  const stillIndex = goesBack ? length >> 1 : length - 1;
  return {
    length,
    fps,
    stillIndex,
    goesBack,
    at(frame) {
      const nth = goesBack ? Math.min(frame, frames - frame) : frame;
      let tick = ticks === frames ? nth : (nth * ticks) / frames;
      // An odd number of frames would step over the far end of a bounce.
      if (frame === stillIndex && !closing) tick = forwards;
      if (tick > forwards) {
        const t = (tick - forwards) / closing;
        return { from: moments - 1, to: next ?? 0, t, dissolves: loop === 'blend' };
      }
      // With fewer frames than generations, a frame shows a whole one, though a loop's seam may still be a tween.
      if (ticks > frames * tween) tick = Math.round(tick / tween) * tween;
      const from = Math.floor(tick / tween);
      return { from, to: from + 1, t: (tick % tween) / tween };
    },
  };
}

/** A film whose keys say which generation each time shows. It may have run out of space short of the farthest. */
function pacedBy(keys: readonly Key[], options: RunOptions, moments: number): Timeline {
  const fps = fpsOf(options);
  const moves = keys.slice(1).map(({ value }, i) => Number(value) - Number(keys[i].value));
  const length = framesIn(secondsOf(options), fps) ?? sum(moves.map(Math.abs)) * options.tween + 1;
  const track = trackOf(keys, { length, fps });
  return {
    length,
    fps,
    stillIndex: length - 1,
    goesBack: moves.some((move) => move < 0),
    at(frame) {
      const [before, now, after] = [-0.5, 0, 0.5].map((by) => Number(track(frame + by)));
      // At more than a generation a frame, a frame shows a whole one.
      const isWhole = Math.abs(after - before) > 1 || frame === length - 1;
      const place = Math.min(moments - 1, isWhole ? Math.round(now) : now);
      const from = Math.floor(place);
      return { from, to: from + 1, t: place - from };
    },
  };
}

/** An option's value at each frame. */
type Track = (frame: number) => KeyValue;

/** How many frames a film has, and how many of them make a second. */
interface Pace {
  readonly length: number;
  readonly fps: number;
}

/** In seconds, as a message gives them. */
const durationOf = ({ length, fps }: Pace): number => Number((length / fps).toFixed(2));

/** Gives the options of any frame. Without keys, they are the same object every time. */
export function optionsOverTime(options: RunOptions, pace: Pace): (frame: number) => RunOptions {
  const tracks = Object.entries(options.keys).map(([name, keys]): [string, Track] => [
    name,
    trackOf(keys ?? [], pace, name === 'zoom'),
  ]);
  // A full circle has two keys as well. It keeps an even speed, and its last frame leads into its first.
  const circle = (name: string, start: number): void =>
    void tracks.push([name, (frame) => start + (360 * frame) / pace.length]);
  if (options.orbit) circle('yaw', options.yaw ?? USUAL_ANGLES[options.light].yaw);
  if (options.turn === 'on') circle('turn', 0);
  if (tracks.length === 0) return () => options;
  return (frame) => ({
    ...options,
    ...Object.fromEntries(tracks.map(([name, track]) => [name, track(frame)])),
  });
}

/** `inRatio` makes equal times multiply the value by equal factors. */
function trackOf(keys: readonly Key[], pace: Pace, inRatio = false): Track {
  const frames = framesOf(keys, pace);
  const points = keys.map(({ value }) => [value].flat());
  const scaled = inRatio ? points.map((point) => point.map(Math.log2)) : points;
  const columns = points[0].map((_, i) => scaled.map((point) => point[i]));
  const curves = columns.map((values) => easedThrough(frames, values));
  return (frame) => {
    const point = curves.map((curve) => (inRatio ? 2 ** curve(frame) : curve(frame)));
    return typeof keys[0].value === 'number' ? point[0] : point;
  };
}

/**
 * A smooth curve through values at given times. It starts and ends at rest, and keeps its speed through the
 * values between. It never overshoots, so two equal values hold still: the slopes are Fritsch and Butland's.
 */
function easedThrough(times: number[], values: number[]): (time: number) => number {
  const spans = times.slice(1).map((time, i) => time - times[i]);
  const rates = spans.map((span, i) => (values[i + 1] - values[i]) / span);
  const slopes = values.map((_, i) => {
    if (!(rates[i - 1] * rates[i] > 0)) return 0;
    const share = (spans[i - 1] + 2 * spans[i]) / (3 * (spans[i - 1] + spans[i]));
    return 1 / (share / rates[i - 1] + (1 - share) / rates[i]);
  });
  return (time) => {
    const i = times.findLastIndex((each) => each <= time);
    if (i < 0 || i === spans.length) return values[Math.max(0, i)];
    const t = (time - times[i]) / spans[i];
    const bend = spans[i] * t * (1 - t) * ((1 - t) * slopes[i] - t * slopes[i + 1]);
    const value = values[i] + (values[i + 1] - values[i]) * t * t * (3 - 2 * t) + bend;
    return clamp(value, Math.min(values[i], values[i + 1]), Math.max(values[i], values[i + 1]));
  };
}

function framesOf(keys: readonly Key[], { length, fps }: Pace): number[] {
  const stated = keys.map(({ seconds }) => {
    if (seconds === undefined) return undefined;
    // A key at the very end of the film belongs to its last frame, which starts a little sooner.
    return seconds * fps <= length + 0.5 ? Math.min(seconds * fps, length - 1) : seconds * fps;
  });
  // The only frame of a film is its last.
  stated[0] ??= length > 1 ? 0 : -1;
  const latest = stated.findLast((frame) => frame !== undefined) as number;
  stated[keys.length - 1] ??= Math.max(length - 1, latest + 1);
  return stated.map((frame, i) => {
    if (frame !== undefined) return frame;
    const before = stated.findLastIndex((each, j) => j < i && each !== undefined);
    const after = stated.findIndex((each, j) => j > i && each !== undefined);
    const [from, to] = [before, after].map((j) => stated[j] as number);
    return from + ((to - from) * (i - before)) / (after - before);
  });
}

/** Whether the slice lies elsewhere from one frame to the next, within one moment. */
export function movesSlice(options: RunOptions): boolean {
  const { slice, turn } = options.keys;
  return options.turn === 'on' || slice !== undefined || turn !== undefined;
}

/** Keys that the film ends too soon for, as notes. */
export function lateKeys({ keys }: RunOptions, pace: Pace): string[] {
  const isLate = (all: Key[] = []): boolean =>
    all.length > 1 && Math.max(...framesOf(all, pace)) > pace.length - 1;
  const note = `has a key after the film's end at ${durationOf(pace)} seconds; raise seconds=`;
  return Object.keys(keys).flatMap((name) => (isLate(keys[name]) ? `${name}= ${note}` : []));
}
