/** Options in a text file, as they would be typed, with `#` comments. */
import { blame, excerpt, InputError } from '../engine/error.js';
import { settle } from './option.js';
import { PRESETS } from './presets.js';
import { RENDER } from './run.js';
import { textsIn, without } from './texts.js';
import { type Stamp, UNSTAMPED } from './words.js';

/** As with a stamp, what says where results go is not believed. */
export function readOptionFile(text: string): Stamp {
  const lines: Record<string, number> = {};
  const texts: Record<string, string[]> = {};
  text.split(/\r*\n|\r/).forEach((line, i) =>
    blame(`line ${i + 1}`, () => {
      const typed = settle(RENDER, textsIn(line)).texts;
      const scene = typed.preset?.find((name) => !PRESETS.has(name.toLowerCase()));
      if (scene !== undefined)
        throw new InputError(
          `preset=${excerpt(scene)} is not a built-in scene, and a file can start from no other; see "brane list"`,
        );
      for (const [name, values] of Object.entries(typed)) {
        (texts[name] ??= []).push(...values);
        lines[name] = i + 1;
      }
    }),
  );
  if (Object.keys(texts).length === 0)
    throw new InputError('it holds no options; write some, such as n=24 steps=40');
  return { texts: without(texts, UNSTAMPED), lines };
}
