/** A set of options as text: the ways into and out of it, and how one set is laid over another. */
import { excerpt, InputError } from '../engine/error.js';
import type { Texts, Options } from './option.js';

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

export function withoutOptions(texts: Texts, names: readonly string[]): Texts {
  return Object.fromEntries(Object.entries(texts).filter(([name]) => !names.includes(name)));
}

/** Options come in layers: the defaults, a preset, a link, the user. A later layer wins. */
export interface OptionLayer {
  readonly texts: Texts;
  /** Whose it is, such as `the preset's`. A layer with an owner gives way in a conflict. */
  readonly owner?: string;
  /** Whether it was saved before version 2, when a pattern that stated no grid was given a torus. */
  readonly assumesTorus?: boolean;
  /** For a text file: how messages name it, and the line that each option is on. */
  readonly typed?: { readonly place: string; readonly lines: Readonly<Record<string, number>> };
}

/** An option that cannot go with the others. */
export class Conflict extends InputError {
  constructor(
    readonly option: string,
    message: string,
    /** Another option that could give way in its place. */
    readonly rival?: string,
  ) {
    super(message);
  }
}

/** Runs `action`, and takes any InputError that it throws as a conflict over this option. */
export function over<T>(option: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError ? new Conflict(option, error.message) : error;
  }
}

/** What still holds of each layer under those above it. */
export function stack(table: Options, layers: readonly OptionLayer[]): OptionLayer[] {
  return layers.map((layer, i) => {
    const above = layers.slice(i + 1).flatMap(({ texts }) => Object.keys(texts));
    const replaced = above.flatMap((name) => table[name]?.replaces?.(layer.texts) ?? []);
    return { ...layer, texts: withoutOptions(layer.texts, [...above, ...replaced]) };
  });
}

/** The options that hold once those above are laid over those beneath. */
export function overlaid(table: Options, beneath: Texts, above: Texts): Texts {
  return merged(stack(table, [{ texts: beneath }, { texts: above }]));
}

export function merged(layers: readonly OptionLayer[]): Texts {
  return Object.assign({}, ...layers.map(({ texts }) => texts)) as Texts;
}
