/** Readers of option values. Each throws an InputError that says what it expects. */
import { InputError } from '../engine/error.js';
import { seedOf } from '../engine/noise.js';
import { AXIS_LETTERS, MAX_RANK, MAX_SIDE, MIN_SIDE } from '../engine/shape.js';
import { parseHex, type Rgb, type Scheme, SCHEMES } from '../renderer/raster/colour.js';
import { COLOUR_MODES, type ColourMode } from '../slicer/colouring.js';
import type { Plane } from '../slicer/view.js';

export type Reader<T> = (text: string) => T;

export function expected(what: string): never {
  throw new InputError(`expected ${what}`);
}

function decimal(text: string): number {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : NaN;
}

/** Reads as the first of the readers that takes the text. If none does, it says `what` it expected. */
export function anyOf<T extends unknown[]>(
  what: string,
  ...readers: { [I in keyof T]: Reader<T[I]> }
): Reader<T[number]> {
  return (text) => {
    for (const reader of readers) {
      try {
        return reader(text);
      } catch {
        continue;
      }
    }
    return expected(what);
  };
}

/** What to add to a refusal, if the text looks like a range. */
function rangeHint(text: string): string {
  if (!/^[\d.]+(\.\.|[-, ])\d/.test(text) || /^\d+,\d+$/.test(text)) return '';
  return text.includes('..')
    ? '; only "brane sheet" takes a range, and only on its command line'
    : '; a range in a sheet, or keys in a film, are written 1..4';
}

const SAFE = Number.MAX_SAFE_INTEGER;

export function number(low = -Infinity, high = Infinity, isWhole = false): Reader<number> {
  const bounds = high < SAFE ? ` from ${low} to ${high}` : low > -SAFE ? ` of ${low} or more` : '';
  return (text) => {
    const value = decimal(text);
    return (isWhole ? Number.isInteger : Number.isFinite)(value) && value >= low && value <= high
      ? value
      : expected(`a ${isWhole ? 'whole ' : ''}number${bounds}${rangeHint(text)}`);
  };
}

export const whole = (low = -SAFE, high = SAFE): Reader<number> => number(low, high, true);

/** Text starts with a letter, so that a mistyped number or range is not taken for a seed. */
export const seed: Reader<number> = (text) => {
  const word = text.trim();
  if (/^\p{L}/u.test(word) && !word.includes('..')) return seedOf(word);
  if (Number.isFinite(decimal(word))) return decimal(word);
  return expected(`a number, or a word such as rose1${rangeHint(word.replace(/^\D+/, ''))}`);
};

export function list<T>(separator: RegExp, item: Reader<T>): Reader<T[]> {
  return (text) => text.trim().split(separator).map(item);
}

export function oneOf<const T extends string>(...choices: T[]): Reader<T> {
  const what = `${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`;
  return (text) => choices.find((choice) => choice === text.toLowerCase()) ?? expected(what);
}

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

export const share: Reader<{ index: number; count: number }> = anyOf(
  'a share such as 3/16, counted from 1',
  (text) => {
    const [index, count, ...extra] = list(/\//, whole(1, 1e6))(text);
    return extra.length === 0 && index <= count ? { index, count } : expected('');
  },
);

export const text: Reader<string> = (value) => value;
export const dimension = whole(1, MAX_RANK);
export const sides = list(/x/i, whole(MIN_SIDE, MAX_SIDE));
/** PowerShell passes a space for an unquoted comma. */
export const COMMA = /\s*,\s*|\s+/;
export const point = list(COMMA, whole(0));
export const signedPoint = list(COMMA, whole());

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

export const axesOrTime: Reader<number[]> = anyOf(
  'one to four different axes, such as xyw or x,y,7; or one or two and then t for time, as in xyt',
  (value) => {
    const [space, time] = value.split(/[\s,]*(t)\s*$/i);
    const found = axes(space);
    return !time ? found : found.length <= 2 ? [...found, TIME_AXIS] : expected('fewer');
  },
);

export const canvas = anyOf(
  'a size such as 800 or 1920x1080, with sides from 16 to 8192',
  (value): [number, number] => {
    const [width, height = width, ...extra] = list(/[x×]/i, whole(16, 8192))(value);
    return extra.length === 0 ? [width, height] : expected('two sides');
  },
);

export const palette: Reader<Scheme | Rgb[]> = (value) => {
  const scheme = Object.entries(SCHEMES).find(([name]) => name === value.toLowerCase())?.[1];
  const colours = value.trim().split(COMMA).map(parseHex);
  if (scheme) return scheme;
  return colours.every((colour) => colour !== undefined)
    ? colours
    : expected(`${Object.keys(SCHEMES).join(', ')}, or hex colours such as f80,08f,f0a`);
};

export const turn: Reader<number | 'on' | undefined> = (value) =>
  /^[a-z]/i.test(value) ? (onOff(value) ? 'on' : undefined) : number()(value);

export const planes: Reader<Plane[]> = anyOf(
  'up to six pairs of axes, such as xw or xw,yz',
  (value): Plane[] => {
    const pairs = list(COMMA, (pair) => axes(pair.replace('-', ',')))(value);
    return pairs.length <= 6 && pairs.every((pair) => pair.length === 2)
      ? pairs.map(([a, b]) => [a, b])
      : expected('');
  },
);

export const colourMode: Reader<ColourMode> = anyOf(
  `${COLOUR_MODES.slice(0, -1).join(', ')} or ${COLOUR_MODES.at(-1)}; the colours themselves are palette=`,
  (value) => oneOf(...COLOUR_MODES)(value.replace(/^neighbors$/i, 'neighbours')),
);

export const cut = anyOf(
  'octant, half, an axis such as z, or off',
  oneOf('off', 'octant', 'half'),
  (value): number => (axes(value).length === 1 ? axes(value)[0] : expected('')),
);

export const sun: Reader<number[]> = anyOf(
  'a bearing and a height from 5 to 90, in degrees, such as -30,50',
  (value) => {
    const [bearing, height, ...more] = value.trim().split(COMMA);
    return more.length > 0 ? expected('') : [number()(bearing), number(5, 90)(height)];
  },
);

/** `5MB`, `800 kB` or `8MiB`. A bare number under 1,000 has surely lost its unit. */
export function bytes(text: string): number {
  const [, count, unit = '', binary] = /^\s*(\d*\.?\d+)\s*(?:([kmg])(i)?)?b?\s*$/i.exec(text) ?? [];
  const size =
    Number(count) * (binary ? 1024 : 1000) ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
  return size >= 1000 ? Math.floor(size) : expected('a size such as 5MB or 800kB');
}
