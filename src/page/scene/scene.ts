/**
 * A scene is the one value that says what is on screen. The link is a scene written out (`link.ts`),
 * the worker draws nothing else, and the command and a picture's stamp come from that drawing.
 */
import { InputError } from '../../engine/error.js';
import type { Point } from '../../engine/shape.js';
import { type OptionValues, textsFrom, RENDER, type RunOptions } from '../../options/run.js';
import { settle, type Texts } from '../../options/option.js';
import { PACKED, packed } from '../../options/stamp.js';
import { withoutOptions } from '../../options/texts.js';

export interface Scene extends Changes {
  /** They mean what they do to the command. A pattern file is packed into `pattern=`. */
  readonly options: Texts;
  /** The names of those that were set last. In a conflict, the others give way. */
  readonly chosen?: readonly string[];
  /** Without it, the one that the film has at `time`, or else the first after any warm-up. */
  readonly generation?: number;
  /** The second that keys, `orbit=on` and `turn=on` have come to. */
  readonly time?: number;
  /**
   * A camera that fits or follows the cells remembers what it has shown. Where the options and the
   * generation do not tell that, these options do. They hold for this one picture.
   */
  readonly camera?: Texts;
}

/** What the user has done to a run, in order of generation. */
export interface Changes {
  readonly edits: readonly Edit[];
  readonly tunings: readonly Tuning[];
}

/** A cell that the user has set to a state or, with none, has toggled. */
export interface Edit {
  readonly generation: number;
  readonly cell: Point;
  readonly state?: number;
}

/** An edit that is yet to be given its generation. */
export type Mark = Omit<Edit, 'generation'>;

/** The m and s of each kernel of a continuous rule, for the steps from a generation on. */
export interface Tuning {
  readonly generation: number;
  readonly growths: readonly number[];
}

export const tuningAt = ({ tunings }: Changes, now: number): Tuning['growths'] | undefined =>
  tunings.findLast(({ generation }) => generation <= now)?.growths;

export const sceneOf = (options: Texts): Scene => ({ options, edits: [], tunings: [] });

/** Light is on. It has no perspective, so that a flat picture can stand in for it without a jump. */
export const PAGE_DEFAULTS: Texts = { light: ['soft'], lens: ['0'] };

/** An empty text takes an option away. */
export function changed(options: Texts, changes: Texts | OptionValues): Texts {
  const all = Object.entries({ ...options, ...textsFrom(changes) });
  return Object.fromEntries(all.filter(([, [text]]) => text !== ''));
}

/** Changes that take these options away. */
export const lacking = (names: readonly string[]): Texts =>
  Object.fromEntries(names.map((name) => [name, ['']]));

export const only = <T>(options: Record<string, T>, names: readonly string[]): Record<string, T> =>
  Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));

const read = new WeakMap<Texts, RunOptions>();

/** The options as the command reads them. Mistyped ones count as none, since the worker reports them. */
export function valuesOf(options: Texts): RunOptions {
  let values = read.get(options);
  try {
    values ??= settle(RENDER, { ...PAGE_DEFAULTS, ...withoutOptions(options, ['pattern']) });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    values = settle(RENDER, PAGE_DEFAULTS);
  }
  read.set(options, values);
  return values;
}

/** A number that is short enough for an option's text. */
export const rounded = (value: number): number => Number(value.toFixed(3));

/** The options that shape only a file, and so have no part in a page, which has its own labels. */
export const PAGE_IGNORES = ['px', 'label', 'aa', 'format', 'quality', 'budget', 'threads'];

/** The value that counts of each option that has a part in a page. */
export function forPage(texts: Texts): Texts {
  const kept = Object.entries(withoutOptions(texts, [...PAGE_IGNORES, 'out', 'save', 'preset']));
  return Object.fromEntries(kept.map(([name, each]) => [name, each.slice(-1)]));
}

/** A value for `pattern=` that holds a pattern's text. One that is too long for a link holds its name too. */
export async function heldFile(name: string, text: string): Promise<string> {
  const short = await packed(text);
  return short ?? `${PACKED}${name},${(await packed(text, Infinity))?.slice(PACKED.length)}`;
}

/** The options as a link, a command or a stamp has them: a file that is too long for those is only named. */
export function shortened(texts: Texts): Texts {
  const [text = ''] = texts.pattern ?? [];
  const comma = text.startsWith(PACKED) ? text.lastIndexOf(',') : -1;
  return comma < 0 ? texts : { ...texts, pattern: [text.slice(PACKED.length, comma)] };
}
