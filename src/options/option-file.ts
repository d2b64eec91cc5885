/** Options in a text file, as they would be typed, with `#` comments. */
import { blame, excerpt, InputError } from '../engine/error.js';
import { settle, type Texts } from './option.js';
import { PRESETS } from './presets.js';
import { RENDER } from './run.js';
import { type Pair, type Stamp, textsOf, UNSTAMPED, without } from './words.js';

/** A word runs to the next space that is outside quotes. Editors may curl the quotes. */
const WORD = /(?:["“][^"”]*["”]|['‘][^'’]*['’]|\S)+/g;

/** Reads `name=value` words, with or without `brane`, dashes and quotes. A word that starts with `#` ends the line. */
export function pairsIn(line: string): Pair[] {
  const words =
    line
      .replace(/\\\s*$/, '')
      .replace(/(?<=^\s*\w+)\s+=\s*/, '=')
      .match(WORD) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  return words
    .slice(words[0] === 'brane' ? 1 : 0, comment < 0 ? undefined : comment)
    .map((word) => {
      const [, name, text] = /^(?:--)?([^=]+)=(.*)$/.exec(word) ?? [];
      if (!name)
        throw new InputError(
          `"${excerpt(word)}" is not a key=value option; quote a value that has spaces, and start a comment with #`,
        );
      return [name, text.replace(/^["'“‘](.*)["'”’]$/, '$1')];
    });
}

/** The options in a line such as `n=24 steps=40`. */
export const textsIn = (line: string): Texts => textsOf(pairsIn(line));

/** As with a stamp, what says where results go is not believed. */
export function readOptionFile(text: string): Stamp {
  const lines: Record<string, number> = {};
  const pairs = text.split(/\r*\n|\r/).flatMap((line, i) =>
    blame(`line ${i + 1}`, () =>
      pairsIn(line).map(([name, value]): Pair => {
        settle(RENDER, { [name]: [value] });
        if (name === 'preset' && !PRESETS.has(value.toLowerCase()))
          throw new InputError(
            `preset=${excerpt(value)} is not a built-in scene, and a file can start from no other; see "brane list"`,
          );
        lines[name] = i + 1;
        return [name, value];
      }),
    ),
  );
  if (pairs.length === 0)
    throw new InputError('it holds no options; write some, such as n=24 steps=40');
  return { texts: without(textsOf(pairs), UNSTAMPED), lines };
}
