/** Lays the options that were given over those of a preset. */
import { readOptions, type Texts } from './option.js';
import { RENDER, type RunOptions } from './run.js';
import { without } from './words.js';
import { WORLD } from './world.js';

/** What an option takes the place of in a preset, besides itself. */
const REPLACES: Readonly<Record<string, readonly string[]>> = {
  init: ['pattern', 'at'],
  k: ['axes', 'slice'],
  axes: ['k', 'slice'],
  tween: ['seconds'],
};

export const isClear = ({ bg }: Texts): boolean => bg?.[0].toLowerCase() === 'none';

/** The part of a preset that still holds beside the options that were given. */
export function keptOf(preset: Texts, given: readonly string[]): Texts {
  // A pattern brings its own rule and grid, unless the preset's were chosen for a pattern too.
  const world = given.includes('pattern') && !preset.pattern ? Object.keys(WORLD) : [];
  const replaced = given.flatMap((name) => REPLACES[name] ?? []);
  if (given.includes('palette') && !isClear(preset)) replaced.push('bg');
  return without(preset, ['preset', ...given, ...replaced, ...world]);
}

/** The options of a preset's loop that a still of it leaves out. */
export interface Resting {
  readonly resting?: Texts;
}

/** A scene at the end of its growth, seen from where its camera starts. */
export function atRest(preset: Texts): Texts {
  const turns = preset.turn?.[0] === 'on' ? ['turn'] : [];
  return without(preset, ['loop', 'orbit', 'tween', 'seconds', 'fps', ...turns]);
}

/** The preset's options join `texts` in place of its name, and stay out of `given`. */
export function overlay<O extends RunOptions>(options: O, kept: Texts): O {
  return {
    ...options,
    ...readOptions(RENDER, Object.entries(kept)),
    texts: { ...kept, ...without(options.texts, ['preset']) },
  };
}
