/** Plays options that have keys, such as `yaw=0..90`, by the same tracks as a film. */
import { InputError } from '../../engine/error.js';
import { clamp, range } from '../../engine/shape.js';
import { trackOf } from '../../pipeline/keys.js';
import { hasKeys } from '../../options/keys.js';
import type { Option } from '../../options/option.js';
import { DEFAULT_STEPS, RENDER } from '../../options/run.js';
import type { OptionTexts } from '../messages.js';
import { rounded } from './choices.js';

/** Tracks are laid out on this many frames a second. */
const FPS = 60;

export interface Script {
  readonly seconds: number;
  /** The plain texts that stand for the keys at a time. */
  optionsAt(time: number): OptionTexts;
  /** The generations that have passed by a time, and the first time at which so many have. */
  stepsAt(time: number): number;
  timeOf(steps: number): number;
}

/** Nothing if no option has keys, or if some are mistyped, which the worker will report. `rate` is in generations a second. */
export function scriptOf(options: OptionTexts, rate: number): Script | undefined {
  try {
    const keys = Object.entries(options).flatMap(([name, text]) => {
      const { readKeys } = (RENDER as Record<string, Option | undefined>)[name] ?? {};
      return readKeys && hasKeys(text) ? [{ name, keys: readKeys(text, name) }] : [];
    });
    if (keys.length === 0) return undefined;
    const paces = keys.find(({ name }) => name === 'steps')?.keys.map(({ value }) => Number(value));
    const steps = paces ? Math.max(...paces) : Number(options.steps ?? DEFAULT_STEPS);
    const seconds = Number(options.seconds) || Math.max(1, steps / rate);
    const pace = { length: Math.round(seconds * FPS) + 1, fps: FPS };
    const tracks = new Map(
      keys.map((each) => [each.name, trackOf(each.keys, pace, each.name === 'zoom')]),
    );
    const stepsAt = (time: number): number =>
      Math.round(Number(tracks.get('steps')?.(time * FPS) ?? steps * clamp(time / seconds, 0, 1)));
    return {
      seconds,
      stepsAt,
      optionsAt: (time) => ({
        ...Object.fromEntries(
          [...tracks].map(([name, track]) => [
            name,
            [track(time * FPS)].flat().map(rounded).join(','),
          ]),
        ),
        steps: String(steps),
        seconds: '',
      }),
      timeOf: (wanted) =>
        (range(pace.length).find((frame) => stepsAt(frame / FPS) === wanted) ?? pace.length - 1) /
        FPS,
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
