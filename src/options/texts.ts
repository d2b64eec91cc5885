/** A set of options as text, and the ways into and out of it. */
import { excerpt, InputError } from '../engine/error.js';
import type { Texts } from './option.js';

/** Gathers names and values, in which a name may come more than once. */
export function textsOf(pairs: Iterable<readonly [string, string]>): Texts {
  const texts = new Map<string, string[]>();
  for (const [name, value] of pairs) texts.set(name, [...(texts.get(name) ?? []), value]);
  return Object.fromEntries(texts);
}

/** A word runs to the next space that is outside quotes. Editors may curl the quotes. */
const WORD = /(?:["“][^"”]*["”]|['‘][^'’]*['’]|\S)+/g;

/** Reads `name=value` words, with or without `brane`, dashes and quotes. A word that starts with `#` ends the line. */
export function textsIn(line: string): Texts {
  const words =
    line
      .replace(/\\\s*$/, '')
      .replace(/(?<=^\s*\w+)\s+=\s*/, '=')
      .match(WORD) ?? [];
  const comment = words.findIndex((word) => word.startsWith('#'));
  const options = words.slice(words[0] === 'brane' ? 1 : 0, comment < 0 ? undefined : comment);
  return textsOf(
    options.map((word) => {
      const [, name, text] = /^(?:--)?([^=]+)=(.*)$/.exec(word) ?? [];
      if (!name)
        throw new InputError(
          `"${excerpt(word)}" is not a key=value option; quote a value that has spaces, and start a comment with #`,
        );
      return [name, text.replace(/^["'“‘](.*)["'”’]$/, '$1')];
    }),
  );
}

/** A `name=value` word for each value. */
export function wordsOf(texts: Texts, spell = (value: string): string => value): string[] {
  return Object.entries(texts).flatMap(([name, values]) =>
    values.map((value) => `${name}=${spell(value)}`),
  );
}

/** A line for a POSIX shell. */
export function commandLine(texts: Texts): string {
  const quoted = (value: string): string =>
    /[^\w.,:/+-]/.test(value) ? `'${value.replaceAll("'", "'\\''")}'` : value;
  return ['brane', ...wordsOf(texts, quoted)].join(' ');
}

export function without(texts: Texts, names: readonly string[]): Texts {
  return Object.fromEntries(Object.entries(texts).filter(([name]) => !names.includes(name)));
}
