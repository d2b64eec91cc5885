/** The spellings of a lookup rule's table: Hensel's letters, MAP's base 64, and Wolfram's number. */
import { InputError } from './error.js';
import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { range, sum } from './shape.js';

/** The eight neighbours, clockwise, and the bit of each in a table's index. */
const RING = { N: 128, NE: 64, E: 8, SE: 1, S: 2, SW: 4, W: 32, NW: 256 };
const CENTRE = 16;

/**
 * In Alan Hensel's notation, a letter after a count names one way to arrange that many neighbours, with
 * all its rotations and mirror images. These are the live neighbours in each letter's published diagram,
 * for the counts from 0 to 4. Above that, a letter names the arrangement whose dead neighbours lie so.
 */
const DIAGRAMS: readonly Record<string, string>[] = [
  { '': '' },
  { c: 'NW', e: 'N' },
  { c: 'NW NE', e: 'N W', k: 'NW E', a: 'NW N', i: 'N S', n: 'NW SE' },
  {
    c: 'NW NE SW',
    e: 'N E W',
    k: 'NW E S',
    a: 'NW N W',
    i: 'NW N NE',
    n: 'NW NE E',
    y: 'NW NE S',
    q: 'NW N SE',
    j: 'NW N E',
    r: 'NW N S',
  },
  {
    c: 'NW NE SE SW',
    e: 'N E S W',
    k: 'NW NE S W',
    a: 'NW N NE E',
    i: 'NW NE E W',
    n: 'NW N NE SW',
    y: 'NW NE E SW',
    q: 'NW N SE W',
    j: 'NW N E S',
    r: 'NW N E W',
    t: 'NW N NE S',
    w: 'NW N E SE',
    z: 'NW N SE S',
  },
];

const lettersOf = (count: number): string[] =>
  Object.keys(DIAGRAMS[Math.min(count, 8 - count)]).sort();

/** The indices, for a dead cell, of a diagram in all eight orientations. */
function indicesOf(count: number, letter: string): number[] {
  const drawn = DIAGRAMS[Math.min(count, 8 - count)][letter].split(' ');
  const bits = Object.values(RING);
  const places = Object.keys(RING).flatMap((name, i) =>
    drawn.includes(name) === count <= 4 ? i : [],
  );
  return [0, 2, 4, 6].flatMap((turn) =>
    [1, -1].map((way) => sum(places.map((place) => bits[(turn + way * place) & 7]))),
  );
}

/** The table of a rule whose two sides are such as `2-a` and `12`. */
export function henselTable(birth: string, survive: string): string {
  const table = new Uint8Array(512);
  [birth, survive].forEach((side, state) => {
    for (const [, digit, minus, given] of side.matchAll(/(\d)(-?)([a-z]*)/g)) {
      const count = Number(digit);
      const all = lettersOf(count);
      const wrong = [...given].find((letter) => !all.includes(letter));
      if (wrong) {
        const takes = all.length > 1 ? `the letters ${all.join('')}` : 'no letter';
        throw new InputError(
          `${count}${wrong} is no arrangement of neighbours; ${count} takes ${takes}`,
        );
      }
      const chosen = given ? all.filter((letter) => given.includes(letter) === !minus) : all;
      for (const index of chosen.flatMap((letter) => indicesOf(count, letter)))
        table[index + state * CENTRE] = 1;
    }
  });
  return table.join('');
}

/** The birth side and the survival side in their shortest form, if the table is isotropic. */
export function henselSides(table: string): string[] | undefined {
  const [birth, survive] = [0, CENTRE].map((centre) =>
    range(9)
      .map((count) => {
        const all = lettersOf(count);
        const used = all.filter((letter) => table[indicesOf(count, letter)[0] + centre] === '1');
        const unused = all.filter((letter) => !used.includes(letter));
        if (used.length === 0 || unused.length === 0) return used.length === 0 ? '' : count;
        return count + (unused.length + 1 < used.length ? `-${unused.join('')}` : used.join(''));
      })
      .join(''),
  );
  return henselTable(birth, survive) === table ? [birth, survive] : undefined;
}

type Name = Neighbours['neighbourhood'];

/** The neighbourhood that a string of each length is for. */
const BY_LENGTH: Record<number, Name | undefined> = {
  86: 'moore',
  22: 'hexagonal',
  6: 'vonNeumann',
};

/** S, SE, W, C, E, NW and N: the order that Golly and LifeViewer give a hexagonal rule with no count of states. */
const HEXAGON_OF_TWO_STATES = [7, 8, 3, 4, 5, 0, 1];

const UNCOUNTED_HEXAGON = /^\s*MAP(.{22})(?:==)?(?=(?:history)?\s*(?::|$))/i;

/** Gives such a rule a count of states, and with it the usual order of cells, in which brane 1 read it. */
export const withStateCount = (text: string): string => text.replace(UNCOUNTED_HEXAGON, '$&/2');

/** The same rule, spelled so that `withStateCount` leaves it as it is. */
export const inLastingSpelling = (text: string): string =>
  text.replace(UNCOUNTED_HEXAGON, (_, base64) => `${writeMap(...readMap(base64, false), true)}/2`);

/** Which of the nine cells of a table's index, from the north-west, are the centre or its neighbours. */
export function cellsSeen(neighbourhood: Name): number[] {
  const { has } = neighbourhoodOf({ neighbourhood }, 2);
  return range(9).filter((i) => i === 4 || has([(i % 3) - 1, Math.floor(i / 3) - 1]));
}

/** For each index of a table, that of the shorter one which has only those cells. */
function shortIndices(neighbourhood: Name, hasStateCount: boolean): number[] {
  const isMirrored = neighbourhood === 'hexagonal' && !hasStateCount;
  const cells = isMirrored ? HEXAGON_OF_TWO_STATES : cellsSeen(neighbourhood);
  return range(512).map((index) =>
    cells.reduce((short, i) => 2 * short + ((index >> (8 - i)) & 1), 0),
  );
}

const binary = (byte: number): string => byte.toString(2).padStart(8, '0');

export function readMap(base64: string, hasStateCount: boolean): [Name, table: string] {
  const neighbourhood = BY_LENGTH[base64.length];
  if (!neighbourhood || /[^A-Za-z\d+/]/.test(base64))
    throw new InputError(
      'MAP takes 86 characters of base 64, or 22 for a hexagonal rule and 6 for von Neumann; copy the whole rule',
    );
  const bits = Array.from(atob(base64), (byte) => binary(byte.charCodeAt(0))).join('');
  const table = shortIndices(neighbourhood, hasStateCount).map((index) => bits[index]);
  return [neighbourhood, table.join('')];
}

export function writeMap(neighbourhood: Name, table: string, hasStateCount: boolean): string {
  const bytes: number[] = [];
  for (const [index, short] of shortIndices(neighbourhood, hasStateCount).entries())
    bytes[short >> 3] |= Number(table[index]) << (7 - (short & 7));
  return `MAP${btoa(String.fromCharCode(...bytes)).replace(/=+$/, '')}`;
}

export function wolframTable(number: number): string {
  if (number > 255) throw new InputError("Wolfram's rules go from W0 to W255");
  return [...binary(number)].reverse().join('');
}

export function writeWolfram(table: string): string {
  return `W${parseInt([...table].reverse().join(''), 2)}`;
}
