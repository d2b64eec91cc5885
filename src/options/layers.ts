/** Options come in layers: the defaults, a preset, a link, the user. A later layer wins. */
import { InputError } from '../engine/error.js';
import type { Options, Texts } from './option.js';
import { without } from './texts.js';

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
    return { ...layer, texts: without(layer.texts, [...above, ...replaced]) };
  });
}

/** The options that hold once those above are laid over those beneath. */
export function overlaid(table: Options, beneath: Texts, above: Texts): Texts {
  return merged(stack(table, [{ texts: beneath }, { texts: above }]));
}

export function merged(layers: readonly OptionLayer[]): Texts {
  return Object.assign({}, ...layers.map(({ texts }) => texts)) as Texts;
}
