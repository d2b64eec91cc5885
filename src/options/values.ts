/** Readers of option values. Each throws an InputError that says what it expects. */
import { InputError } from '../engine/error.js';
import { seedOf } from '../engine/noise.js';
import { AXIS_LETTERS, MAX_RANK, MAX_SIDE, MIN_SIDE } from '../engine/shape.js';
import { parseHex, type Rgb } from '../renderer/raster/colour.js';

export type Reader<T> = (text: string) => T;

export function expected(what: string): never {
  throw new InputError(`expected ${what}`);
}

function bounds(low: number, high: number): string {
  if (low <= -Number.MAX_SAFE_INTEGER) return '';
  return high >= Number.MAX_SAFE_INTEGER ? ` of ${low} or more` : ` from ${low} to ${high}`;
}

function decimal(text: string): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
}

/** A reader that, where it would refuse a text, says that it expected this. */
export const expecting =
  <T>(what: string, reader: Reader<T>): Reader<T> =>
  (text) => {
    try {
      return reader(text);
    } catch {
      return expected(what);
    }
  };

const rangeHint = (text: string): string =>
  /^[\d.]+(\.\.|[-, ])\d/.test(text) && !/^\d+,\d+$/.test(text)
    ? text.includes('..')
      ? '; only "brane sheet" takes a range, and only on its command line'
      : '; a range in a sheet, or keys in a film, are written 1..4'
    : '';

export const number =
  (low = -Infinity, high = Infinity): Reader<number> =>
  (text) => {
    const value = decimal(text);
    return Number.isFinite(value) && value >= low && value <= high
      ? value
      : expected(`a number${bounds(low, high)}${rangeHint(text)}`);
  };

/** Text starts with a letter, so that a mistyped number or range is not taken for a seed. */
export const seed: Reader<number> = (text) => {
  const word = text.trim();
  if (/^\p{L}/u.test(word) && !word.includes('..')) return seedOf(word);
  if (Number.isFinite(decimal(word))) return decimal(word);
  return expected(`a number, or a word such as rose1${rangeHint(word.replace(/^\D+/, ''))}`);
};

export const whole =
  (low: number, high = Number.MAX_SAFE_INTEGER): Reader<number> =>
  (text) => {
    const value = decimal(text);
    return Number.isInteger(value) && value >= low && value <= high
      ? value
      : expected(`a whole number${bounds(low, high)}${rangeHint(text)}`);
  };

export const list =
  <T>(separator: RegExp, item: Reader<T>): Reader<T[]> =>
  (text) =>
    text
      .trim()
      .split(separator)
      .map((part) => item(part));

export const oneOf =
  <const T extends string>(...choices: T[]): Reader<T> =>
  (text) =>
    choices.find((choice) => choice === text.toLowerCase()) ??
    expected(`${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`);

export const onOff: Reader<boolean> = (text) =>
  /^(on|true|yes|1)$/i.test(text) || (!/^(off|false|no|0)$/i.test(text) && expected('on or off'));

export const path: Reader<string> = (text) =>
  text !== '' && !text.includes('\0') ? text : expected('a file name');

export const hexColour: Reader<Rgb> = (text) =>
  parseHex(text.trim()) ?? expected('a hex colour such as ff8800');

/** `3-12`, or one number for both ends. */
export const interval: Reader<[number, number]> = (text) => {
  const [low, high = low, ...extra] = list(/-/, whole(0))(text);
  return extra.length === 0 && low <= high ? [low, high] : expected('a range such as 3-12');
};

/** `3/16`. */
export const share: Reader<{ index: number; count: number }> = (text) => {
  const [index, count, ...extra] = text.split('/').map(decimal);
  const valid =
    extra.length === 0 &&
    [index, count].every(Number.isInteger) &&
    index >= 1 &&
    index <= count &&
    count <= 1e6;
  return valid ? { index, count } : expected('a share such as 3/16, counted from 1');
};

export const text: Reader<string> = (value) => value;
export const dimension = whole(1, MAX_RANK);
export const sides = list(/x/i, whole(MIN_SIDE, MAX_SIDE));
/** PowerShell passes a space for an unquoted comma. */
export const COMMA = /\s*,\s*|\s+/;
export const point = list(COMMA, whole(0));
export const signedPoint = list(COMMA, whole(-Number.MAX_SAFE_INTEGER));
export const symmetry = oneOf('none', 'mirror', 'full');

/** The axes that a text such as `xyw` or `x,7` names, with -1 for a name that is no axis. */
export function axesIn(text: string): number[] {
  return (text.toLowerCase().match(/\d+|[^\s,]/g) ?? []).map((name) =>
    /\d/.test(name) ? Number(name) - 1 : AXIS_LETTERS.indexOf(name),
  );
}

export const axes: Reader<number[]> = (value) => {
  const found = axesIn(value);
  const isDistinct = new Set(found).size === found.length && !found.includes(-1);
  if (isDistinct && found.length >= 1 && found.length <= 4) return found;
  return expected('one to four different axes, such as xyw or x,y,7');
};

/** Stands for `t` among the axes of a picture. */
export const TIME_AXIS = -2;

export const axesOrTime: Reader<number[]> = expecting(
  'one to four different axes, such as xyw or x,y,7; or one or two and then t for time, as in xyt',
  (value) => {
    const [space, time] = value.split(/[\s,]*(t)\s*$/i);
    const found = axes(space);
    return !time ? found : found.length <= 2 ? [...found, TIME_AXIS] : expected('fewer');
  },
);

export const canvas: Reader<[number, number]> = expecting(
  'a size such as 800 or 1920x1080, with sides of 16 or more',
  (value) => {
    const [width, height = width, ...extra] = list(/[x×]/i, whole(16))(value);
    return extra.length === 0 ? [width, height] : expected('two sides');
  },
);
