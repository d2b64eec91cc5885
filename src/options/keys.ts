/** Reads the keys of an option that changes during a film, as in `zoom=4@0..1@3`. */
import { blame, excerpt, InputError } from '../engine/error.js';
import type { Key, KeyValue, Option } from './option.js';
import { number } from './values.js';

const MAX_KEYS = 1000;

export const greatest = (values: KeyValue[]): number => Math.max(...values.flat());

/** An option that takes keys too. Settled, it has the value that `pick` chooses among them. */
export function keyed<O extends Option>(option: O, pick = (values: KeyValue[]) => values[0]): O {
  const readKeys = (text: string, name: string): Key[] =>
    /\.\.|@/.test(text) ? blame(`${name}=${excerpt(text)}`, () => keysIn(text, option.parse)) : [];
  const read = (text: string, name: string): unknown => {
    const keys = readKeys(text, name);
    return keys.length > 0 ? pick(keys.map(({ value }) => value)) : option.read([text], name);
  };
  return {
    ...option,
    readKeys,
    read: (texts, name) => texts.map((text) => read(text, name)).at(-1),
  };
}

function keysIn(text: string, parse: (text: string) => unknown): Key[] {
  const parts = text.split('..');
  if (parts.length > MAX_KEYS) throw new InputError(`the limit is ${MAX_KEYS} keys; give fewer`);
  const keys = parts.map((part): Key => {
    const [word, time, ...extra] = part.split('@');
    const value = word === '' || extra.length > 0 || /^[a-z]/i.test(word) ? undefined : parse(word);
    if (value === undefined)
      throw new InputError('expected numbers as keys, such as 1..4, or with seconds 1@0..4@2.5');
    const seconds = time === undefined ? undefined : blame('after @', () => number(0)(time));
    return { value: value as KeyValue, seconds };
  });
  const times = keys.flatMap(({ seconds }, i) => seconds ?? (i === 0 ? 0 : []));
  if (times.some((time, i) => time <= times[i - 1]))
    throw new InputError('each key must come later than the one before; put the seconds in order');
  const sizes = new Set(keys.map(({ value }) => [value].flat().length));
  if (sizes.size > 1) throw new InputError('give every key the same number of coordinates');
  return keys;
}
