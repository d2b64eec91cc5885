/** The options of `brane sheet`, and the tiles that their ranges and repeats make. */
import { excerpt, InputError } from '../engine/error.js';
import { range, volume } from '../engine/shape.js';
import { derived, type Options, type Texts } from './option.js';
import { PICTURE, SCENE, THREADS, TIME, VIEW, WORLD } from './run.js';
import { onOff, path, type Reader, text, whole } from './values.js';

const MAX_TILES = 400;
export const SHEET_TILE_SIDE = 320;

/** A tile's options are read once its ranges are spread. */
const TILE: Options = Object.fromEntries(
  Object.entries({ ...SCENE, ...WORLD, ...VIEW, ...TIME, ...PICTURE }).map(([name, option]) => [
    name,
    { ...option, repeats: true, keyed: undefined, parse: text },
  ]),
);

const explore: Reader<number | undefined> = (text) =>
  /^[a-z]/i.test(text) ? (onOff(text) ? 12 : undefined) : whole(1, MAX_TILES)(text);

export const SHEET = {
  ...TILE,
  px: { ...TILE.px, shown: String(SHEET_TILE_SIDE), help: 'size of each tile' },
  explore: derived(
    explore,
    'off',
    'try rules and seeds near the scene, or random ones, and show this many; on is 12',
  ),
  columns: derived(whole(1, MAX_TILES), 'to suit the tiles', 'tiles to a row'),
  out: derived(path, 'sheet.png', 'the PNG file to write'),
  threads: THREADS,
};

export interface SheetTile {
  readonly texts: Texts;
  /** The options that set it apart from the other tiles. */
  readonly own: readonly string[];
}

/** Every combination, the last option that varies fastest. `run` is how many values that one has. */
export function tilesOf(texts: Texts): { tiles: SheetTile[]; run: number } {
  const lists = Object.entries(texts).map(([name, given]) => {
    const values = [...new Set(given.flatMap((text) => spread(name, text)))];
    return { name, values };
  });
  const varied = lists.filter(({ values }) => values.length > 1);
  const own = varied.map(({ name }) => name);
  const count = volume(varied.map(({ values }) => values.length));
  if (count > MAX_TILES) throw tooMany(own.map((name) => `${name}=`).join(' and '), count);
  const combinations = lists.reduce<Texts[]>(
    (heads, { name, values }) =>
      heads.flatMap((head) => values.map((value) => ({ ...head, [name]: [value] }))),
    [{}],
  );
  const tiles = combinations.map((each) => ({ texts: each, own }));
  return { tiles, run: varied.length > 1 ? varied[varied.length - 1].values.length : 1 };
}

/** In these `..` is part of a value: Golly's 3D rules and paths have it. */
const LITERAL = ['rule', 'pattern', 'preset'];
const DECIMAL = /^[+-]?(\d+|\d*\.\d{1,12})$/;

/** `a..b` steps by the last decimal place that is written, and `a..b..step` by the step. */
function spread(name: string, text: string): string[] {
  if (LITERAL.includes(name) || !text.includes('..')) return [text];
  const given = `${name}=${excerpt(text)}`;
  // A text seed ranges over the number at its end, which may be written alone after the dots.
  const [stem = ''] = (name === 'seed' && /^\p{L}.*?(?=\d+\.\.)/u.exec(text)) || [];
  const parts = text
    .split('..')
    .map((part) => (part.startsWith(stem) ? part.slice(stem.length) : part));
  const places = Math.max(...parts.map((part) => part.split('.')[1]?.length ?? 0));
  const [from, to, step = 1] = parts.map((part) => Math.round(Number(part) * 10 ** places));
  if (parts.length > 3 || !parts.every((part) => DECIMAL.test(part)) || step <= 0)
    throw new InputError(
      `${given}: expected a range such as 1..24, 0.1..0.5 or, with a step, 0..90..15; for other values repeat ${name}=`,
    );
  const count = Math.floor(Math.abs(to - from) / step) + 1;
  if (!(count <= MAX_TILES)) throw tooMany(given, count);
  const digits = stem && parts[0][0] === '0' ? parts[0].length : 0;
  const valueAt = (i: number): number => (from + Math.sign(to - from) * i * step) / 10 ** places;
  return range(count).map((i) => stem + String(valueAt(i)).padStart(digits, '0'));
}

function tooMany(cause: string, count: number): InputError {
  return new InputError(
    `${cause} would make ${count} tiles, and a sheet holds ${MAX_TILES}; give fewer values`,
  );
}
