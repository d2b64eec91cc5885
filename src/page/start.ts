/** What a page is written with: the options of the command that made it, which hold its pattern. */
import type { Texts } from '../options/option.js';
import { withoutOptions } from '../options/texts.js';
import { PACKED, packed } from '../options/stamp.js';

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

const EMPTY = '<script id="start" type="application/json"></script>';

/** The viewer with a run's options in it, and the name and the text of its pattern, if that is not built in. */
export async function pageWith(
  viewer: string,
  texts: Texts,
  file?: [name: string, text: string],
): Promise<string> {
  const options = { ...forPage(texts), ...(file && { pattern: [await heldFile(...file)] }) };
  // With every `<` escaped, no text in the options can end their element.
  const json = JSON.stringify(options).replaceAll('<', '\\u003c');
  return viewer.replace(EMPTY, () => EMPTY.replace('><', () => `>${json}<`));
}
