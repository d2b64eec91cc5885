/** The spellings of a lookup rule's table: Hensel's letters, MAP's base 64, and Wolfram's number. */
import { InputError } from './error.js';
import { neighbourhoodOf, type Neighbours } from './neighbourhood.js';
import { range, sum } from './shape.js';

/**
 * In Alan Hensel's notation, a letter after a count names one way to arrange that many neighbours, with
 * all its rotations and mirror images. Above 4, it names the arrangement whose dead neighbours lie so.
 */
const DIAGRAMS = `
  0    1c   1e   2a   2c   2e   2i   2k   2n   3a   3c   3e   3i   3j   3k   3n   3q   3r   3y
  ...  O..  .O.  OO.  O.O  .O.  .O.  O..  O..  OO.  O.O  .O.  OOO  OO.  O..  O.O  OO.  OO.  O.O
  .+.  .+.  .+.  .+.  .+.  O+.  .+.  .+O  .+.  O+.  .+.  O+O  .+.  .+O  .+O  .+O  .+.  .+.  .+.
  ...  ...  ...  ...  ...  ...  .O.  ...  ..O  ...  O..  ...  ...  ...  .O.  ...  ..O  .O.  .O.

  4a   4c   4e   4i   4j   4k   4n   4q   4r   4t   4w   4y   4z
  OOO  O.O  .O.  O.O  OO.  O.O  OOO  OO.  OO.  OOO  OO.  O.O  OO.
  .+O  .+.  O+O  O+O  .+O  O+.  .+.  O+.  O+O  .+.  .+O  .+O  .+.
  ...  O.O  .O.  ...  .O.  .O.  O..  ..O  ...  .O.  ..O  O..  .OO`;
/** The cells of a diagram, clockwise round it. The first cell is the top bit of a table's index. */
const RING = [0, 1, 2, 5, 8, 7, 6, 3];
const CENTRE = 16;
const known: Record<string, number[]>[] = [];

/** For each letter that a count takes, the indices of a dead cell with those neighbours, in all eight orientations. */
function arrangementsOf(count: number): Record<string, number[]> {
  const diagrams = DIAGRAMS.split('\n\n').flatMap((band) => {
    const [names, ...rows] = band
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/ +/));
    return names.map((name, i) => [name, rows.map((row) => row[i]).join('')]);
  });
  const drawn = diagrams.filter(([name]) => Number(name[0]) === Math.min(count, 8 - count));
  const indicesOf = (cells: string): number[] => {
    const places = range(8).filter((place) => (cells[RING[place]] === 'O') === count <= 4);
    return [0, 2, 4, 6].flatMap((turn) =>
      [1, -1].map((way) => sum(places.map((place) => 256 >> RING[(turn + way * place) & 7]))),
    );
  };
  return Object.fromEntries(drawn.map(([name, cells]) => [name.slice(1), indicesOf(cells)]));
}

/** The table of a rule whose two sides are such as `2-a` and `12`. */
export function henselTable(birth: string, survive: string): string {
  const table = new Uint8Array(512);
  [birth, survive].forEach((side, state) => {
    for (const [, digit, minus, given] of side.matchAll(/(\d)(-?)([a-z]*)/g)) {
      const count = Number(digit);
      const arrangements = (known[count] ??= arrangementsOf(count));
      const all = Object.keys(arrangements);
      const wrong = [...given].find((letter) => !all.includes(letter));
      if (wrong) {
        const takes = all.length > 1 ? `the letters ${all.join('')}` : 'no letter';
        throw new InputError(
          `${count}${wrong} is no arrangement of neighbours; ${count} takes ${takes}`,
        );
      }
      const chosen = given ? all.filter((letter) => given.includes(letter) === !minus) : all;
      for (const index of chosen.flatMap((letter) => arrangements[letter]))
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
        const arrangements = (known[count] ??= arrangementsOf(count));
        const all = Object.keys(arrangements);
        const used = all.filter((letter) => table[arrangements[letter][0] + centre] === '1');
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
  const offsets = neighbourhoodOf({ neighbourhood }, 2).offsets();
  return [4, ...offsets.map(([x, y]) => 4 + x + 3 * y)].sort();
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
