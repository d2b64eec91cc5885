/** The options as they stand at each frame of a film. */
import { clamp } from '../engine/shape.js';
import type { Key, KeyValue } from '../options/option.js';
import type { RunOptions } from '../options/run.js';
import { USUAL_ANGLES } from '../renderer/camera.js';

/** An option's value at each frame. */
type Track = (frame: number) => KeyValue;

/** How many frames a film has, and how many of them make a second. */
export interface Pace {
  readonly length: number;
  readonly fps: number;
}

/** In seconds, as a message gives them. */
export const durationOf = ({ length, fps }: Pace): number => Number((length / fps).toFixed(2));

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
export function trackOf(keys: readonly Key[], pace: Pace, inRatio = false): Track {
  const frames = framesOf(keys, pace);
  const points = keys.map(({ value }) => [value].flat());
  const curves = points[0].map((_, i) =>
    easedThrough(
      frames,
      points.map((point) => (inRatio ? Math.log2(point[i]) : point[i])),
    ),
  );
  return (frame) => {
    const point = curves.map((curve) => (inRatio ? 2 ** curve(frame) : curve(frame)));
    return typeof keys[0].value === 'number' ? point[0] : point;
  };
}

/**
 * A smooth curve through values at given times. It starts and ends at rest, and keeps its speed through the
 * values between. It never overshoots, so two equal values hold still: the slopes are Fritsch and Butland's.
 */
function easedThrough(
  times: readonly number[],
  values: readonly number[],
): (time: number) => number {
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
  return Object.entries(keys)
    .filter(
      ([, each = []]) => each.length > 1 && Math.max(...framesOf(each, pace)) > pace.length - 1,
    )
    .map(
      ([name]) =>
        `${name}= has a key after the film's end at ${durationOf(pace)} seconds; raise seconds=`,
    );
}
