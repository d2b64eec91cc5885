/** Options as a program gives them, and not as a command line does. */
import { readOptions, settle, type Settled } from './option.js';
import { RENDER } from './run.js';

type Value = string | number | boolean;

/** A value is what would follow `key=`. A list gives a side or coordinate for each axis, or several `out`. */
export type OptionValues = { readonly [Name in keyof typeof RENDER]?: Value | readonly Value[] };

/** A preset is not yet read: `applyPreset` does that. */
export function optionsFrom(values: OptionValues): Settled<typeof RENDER> {
  const texts = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string[]] => {
      const parts = [value].flat().map(String);
      return [
        name,
        name === 'out' ? parts : [parts.join(name === 'n' || name === 'px' ? 'x' : ',')],
      ];
    });
  return settle(RENDER, readOptions(RENDER, texts));
}
