/** Options as a program gives them, and not as a command line does. */
import { settle, type Texts } from './option.js';
import { RENDER, type RunOptions } from './run.js';

type Value = string | number | boolean;

/** A value is what would follow `key=`. A list gives a side or coordinate for each axis, or several `out`. */
export type OptionValues = { readonly [Name in keyof typeof RENDER]?: Value | readonly Value[] };

export function textsFrom(values: OptionValues): Texts {
  const texts = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string[]] => {
      const parts = [value].flat().map(String);
      return [
        name,
        name === 'out' ? parts : [parts.join(name === 'n' || name === 'px' ? 'x' : ',')],
      ];
    });
  return Object.fromEntries(texts);
}

/** With no regard to a preset, which `load` reads. */
export const optionsFrom = (values: OptionValues): RunOptions => settle(RENDER, textsFrom(values));
