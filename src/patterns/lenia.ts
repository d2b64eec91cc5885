/**
 * The JSON of Bert Chan's Lenia: a species, or a list of them with headings between. Its cells are
 * RLE in 255ths, so brane adds a key of its own that holds them exactly.
 */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { excerpt, InputError } from '../engine/error.js';
import { kernelFields, type LeniaRule } from '../engine/lenia/rule.js';
import type { Point } from '../engine/shape.js';
import { FORMAT_VERSION, readBraneLine } from './fields.js';
import type { Reading } from './reading.js';
import { readRuns } from './rle.js';
import {
  boxOfWalk,
  braneLine,
  type CellWalk,
  checkLength,
  encodeRuns,
  positionOf,
  type WorldSnapshot,
} from './write.js';

const FULL = 255;
const MOST_LISTED = 12;
/** The keys that are no names or comments, in the order in which they are written. */
const KEYS = 'params R T b m s kn gn r h cells brane state where values'.split(' ');

/** An entry that has cells. Nothing in it is checked until it is chosen. */
interface Species {
  /** Its place among the file's species, from 1. */
  readonly place: number;
  readonly code?: unknown;
  readonly name?: unknown;
  readonly cname?: unknown;
  readonly params?: unknown;
  readonly cells: unknown;
  /** brane's line of fields; the cells above 0, as RLE; and their values, as float32 in base64. */
  readonly brane?: { readonly state?: string; readonly where?: string; readonly values?: string };
}

export const isSpeciesJson = (text: string): boolean =>
  /^[ \t[]*\{/m.test(text.slice(0, 999)) && /"(?:cells|params)"\s*:/.test(text);

export function speciesIn(text: string): Species[] {
  // Lenia adds each find to the end of a file, with a comma after it and no brackets around.
  const list = text.trim().replace(/,$/, '');
  try {
    const entries: Species[] = [JSON.parse(`[${list}]`)].flat(2);
    return entries
      .filter((entry) => entry?.cells !== undefined)
      .map((entry, i) => ({ ...entry, place: i + 1 }));
  } catch {
    throw new InputError('its JSON is damaged or cut short; get the file again');
  }
}

const textOf = (name: unknown): string =>
  typeof name === 'string' ? name.replace(/\p{C}/gu, '').trim() : '';

export const titleOf = ({ name, code }: Species): string =>
  [textOf(name), textOf(code) && `(${textOf(code)})`].filter(Boolean).join(' ');

/** `wanted` is a place, a code or a name. Codes differ by case alone, and names do not. */
function chosenSpecies(all: readonly Species[], wanted = ''): Species {
  if (all.length === 0) throw new InputError('holds no species; it has no entry with "cells"');
  const word = wanted.trim().toLowerCase();
  const namesOf = ({ name, cname, code }: Species): string[] => [name, cname, code].map(textOf);
  const named = [
    all.filter((each) => word === '' || String(each.place) === word),
    all.filter((each) => textOf(each.code) === wanted),
    all.filter((each) => namesOf(each).some((name) => name.toLowerCase() === word)),
  ].find((found) => found.length > 0);
  if (named?.length === 1) return named[0];
  const near = all.filter((each) => titleOf(each).toLowerCase().includes(word));
  const offered = named ?? (near.length > 0 ? near : all);
  const items = offered.slice(0, MOST_LISTED).map((each) => `#${each.place} ${titleOf(each)}`);
  const more = offered.length - items.length;
  const cause = !named
    ? `has no species "${excerpt(wanted)}"`
    : `holds ${named.length} species${word && ` called "${excerpt(wanted)}"`}`;
  throw new InputError(
    `${cause}; put # and a name, code or number after the file's name: ${items.map((item) => excerpt(item.trim())).join(', ')}${more > 0 ? `, and ${more} more that "brane list FILE" shows` : ''}`,
  );
}

export function readSpecies(text: string, wanted?: string): Reading {
  const species = chosenSpecies(speciesIn(text), wanted);
  const { params, brane } = species;
  const kernels = [params ?? []].flat() as Record<string, unknown>[];
  const channels = [species.cells].flat();
  const usesOthers = kernels.some((kernel) => [kernel?.c ?? 0].flat().some((c) => c !== 0));
  // Lenia's older programs cut the cells of one channel into a list of lines, of which only the last has a "!".
  const ends = channels.filter((part) => String(part).includes('!')).length;
  if (usesOthers || ends > 1)
    throw new InputError(
      `${titleOf(species) || 'this species'} has several channels, and brane runs Lenia with one; choose another species`,
    );
  if (!channels.every((part) => typeof part === 'string'))
    throw new InputError('"cells" should be a string of RLE; save it again from Lenia');
  const found = brane?.state ? readBraneLine({ text: String(brane.state), number: 1 }) : {};
  if (kernels.length === 0 && !found.isMaterial)
    throw new InputError('the species has no "params", which hold its rule; save it again');
  const runs = readRuns(asNdrle(String(brane?.where ?? channels.join(''))), found.rank ?? 2);
  const values = brane?.where === undefined ? undefined : floatsIn(String(brane.values));
  return {
    ...found,
    ...runs,
    isContinuous: true,
    name: textOf(species.name) || undefined,
    rule: kernels.length > 0 ? { text: ruleIn(kernels), line: 1 } : undefined,
    bare: () => JSON.stringify(species, KEYS),
    scan(visit) {
      let next = 0;
      runs.scan((start, length, state) => {
        if (!values) return visit(start, length, checked(Math.fround(state / FULL)), 0);
        const point = [...start];
        for (let i = 0; i < length; i++, point[0]++) visit(point, 1, checked(values[next++]), 0);
      });
    },
  };
}

/** `%`, `#`, `@A` and so on advance the third axis and those after it, and `o` is a full cell. */
function asNdrle(cells: string): string {
  return cells
    .replaceAll('o', 'yO')
    .replaceAll('%', '/')
    .replaceAll('#', '%W')
    .replace(/@([A-Z])/g, (_, letter: string) => `%(${parseInt(letter, 36) - 5})`);
}

function leniaToken(axis: number): string {
  return ['', '$', '%', '#'][axis] ?? `@${(axis + 6).toString(36).toUpperCase()}`;
}

function checked(value: number): number {
  if (value > 0 && value <= 1) return value;
  throw new InputError('a cell has no value from 0 to 1; get the file again');
}

function floatsIn(base64: string): Float32Array {
  try {
    return new Float32Array(fromBase64(base64).slice().buffer);
  } catch {
    throw new InputError('its exact values are damaged; get the file again, or remove "brane"');
  }
}

/** A Lenia rule's notation has the same keys. R and T are those of the first kernel. */
function ruleIn(params: readonly Record<string, unknown>[]): string {
  const spelt = (fields: object): string[] =>
    Object.entries(fields).map(([key, value]) => {
      if (/^[-+\d\s.e/,]+$/i.test(String(value))) return `${key}${value}`.replace(/\s/g, '');
      throw new InputError(`"params" needs a number for "${key}"; check the species`);
    });
  const kernels = params.map((kernel) => {
    const { b = 1, m, s, r = 1, h = 1, kn = 1, gn = 1 } = kernel ?? {};
    return { b, m, s, r, h, kn, gn };
  });
  return [{ R: params[0]?.R, T: params[0]?.T }, ...kernels].map(spelt).join('/');
}

export function writeLeniaFile(snapshot: WorldSnapshot): string {
  const { d, rule, world, cells, generation } = snapshot;
  const { corner } = boxOfWalk(cells, d);
  const state = braneLine(snapshot, {
    version: FORMAT_VERSION,
    grid: world.tube ?? { sides: world.shape, edges: world.edges },
    offset: positionOf(corner, world),
    generation,
  });
  return writeSpecies(cells, corner, state, rule as LeniaRule);
}

/** `state` is brane's line of fields. Without a rule the file is for brane alone. */
export function writeSpecies(
  cells: CellWalk,
  corner: Point,
  state: string,
  rule?: LeniaRule,
): string {
  const values: number[] = [];
  const runsOf = (states: number, stateOf: (value: number) => number): string => {
    const walk: CellWalk = (visit) =>
      cells((point, value, length) => stateOf(value) > 0 && visit(point, stateOf(value), length));
    return encodeRuns(walk, corner, states, leniaToken).replaceAll('\n', '');
  };
  cells((_, value, length = 1) => {
    for (let i = 0; i < length; i++) values.push(value);
    // A value takes up to eight characters, in its two forms.
    checkLength(8 * values.length);
  });
  const params = rule?.kernels.map((kernel) => ({ R: rule.R, T: rule.T, ...kernelFields(kernel) }));
  const species = {
    code: '',
    name: '',
    cname: '',
    params: params?.length === 1 ? params[0] : params,
    cells: rule ? runsOf(FULL + 1, (value) => Math.round(value * FULL)) : '!',
    brane: {
      state,
      where: runsOf(2, Math.ceil),
      values: toBase64(new Uint8Array(Float32Array.from(values).buffer)),
    },
  };
  return `${JSON.stringify(species, ['code', 'name', 'cname', ...KEYS])}\n`;
}
