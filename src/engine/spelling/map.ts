/** MAP rules, which give a table in base 64, and Wolfram's, which give one as a number. */
import { InputError } from '../error.js';
import { neighbourhoodOf, type Neighbours } from '../neighbourhood.js';
import { range } from '../shape.js';

type Name = Neighbours['neighbourhood'];

/** The neighbourhood that a string of each length is for. */
const BY_LENGTH: Record<number, Name | undefined> = {
  86: 'moore',
  22: 'hexagonal',
  6: 'vonNeumann',
};

/** S, SE, W, C, E, NW and N: the order that Golly and LifeViewer give a hexagonal rule with no count of states. */
const HEXAGON_OF_TWO_STATES = [7, 8, 3, 4, 5, 0, 1];

/** Gives such a rule a count of states, and with it the usual order of cells, in which brane 1 read it. */
export const withStateCount = (text: string): string =>
  text.replace(/^(\s*MAP.{22}(?:==)?)(?=(?:history)?\s*(?::|$))/i, '$1/2');

/** The same rule, spelled so that `withStateCount` leaves it as it is. */
export const inLastingSpelling = (text: string): string =>
  withStateCount(text).replace(/(?<=^\s*)MAP(.{22})/, (whole, base64: string) =>
    withStateCount(text) === text
      ? whole
      : writeMap('hexagonal', readMap(base64, false).table, true),
  );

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

export function readMap(
  base64: string,
  hasStateCount: boolean,
): { neighbourhood: Name; table: string } {
  const neighbourhood = BY_LENGTH[base64.length];
  if (!neighbourhood || /[^A-Za-z\d+/]/.test(base64))
    throw new InputError(
      'MAP takes 86 characters of base 64, or 22 for a hexagonal rule and 6 for von Neumann; copy the whole rule',
    );
  const bits = Array.from(atob(base64), (byte) => binary(byte.charCodeAt(0))).join('');
  return {
    neighbourhood,
    table: shortIndices(neighbourhood, hasStateCount)
      .map((index) => bits[index])
      .join(''),
  };
}

export function writeMap(neighbourhood: Name, table: string, hasStateCount: boolean): string {
  const bits: string[] = [];
  shortIndices(neighbourhood, hasStateCount).forEach(
    (short, index) => (bits[short] = table[index]),
  );
  const bytes = range(bits.length / 8).map((i) =>
    parseInt(bits.slice(8 * i, 8 * i + 8).join(''), 2),
  );
  return `MAP${btoa(String.fromCharCode(...bytes)).replace(/=+$/, '')}`;
}

export function wolframTable(number: number): string {
  if (number > 255) throw new InputError("Wolfram's rules go from W0 to W255");
  return [...binary(number)].reverse().join('');
}

export function writeWolfram(table: string): string {
  return `W${parseInt([...table].reverse().join(''), 2)}`;
}
