/** The notations of Larger than Life, in which a rule has a range. */
import { InputError } from '../error.js';
import type { Neighbours } from '../neighbourhood.js';
import { type Counts, formatCounts, parseCounts } from './counts.js';

const MAX_RANGE = 500;

export interface WideRule extends Neighbours {
  readonly survive: Counts;
  readonly birth: Counts;
  readonly states: number;
}

/** The letters that may follow N. */
const LETTERS: Record<string, Neighbours['neighbourhood'] | undefined> = {
  M: 'moore',
  N: 'vonNeumann',
  C: 'ball',
  2: 'euclidean',
  '+': 'cross',
  H: 'hexagonal',
};

const REFUSED: Record<string, string | undefined> = {
  L: 'triangular rules',
  W: 'weighted rules',
  G: 'Gaussian rules',
  '@': 'custom neighbourhoods',
  B: 'checkerboard neighbourhoods',
  D: 'checkerboard neighbourhoods',
  X: 'saltire neighbourhoods',
  '*': 'star neighbourhoods',
  '#': 'hash neighbourhoods',
  A: 'asterisk neighbourhoods',
  3: 'tripod neighbourhoods',
};

const FORMS = [
  // Golly's form has M, and HROT has none.
  /^R(?<range>\d+),(?:C(?<states>\d+),)?(?:M(?<middle>[01]),)?S(?<survive>[\d,.-]*?),B(?<birth>[\d,.-]*?)(?:,?N(?<letter>.+))?$/,
  // Evans' form and Catagolue's always count the cell itself.
  /^(?<range>\d+),(?<birth>\d+,\d+),(?<survive>\d+,\d+)(?<ends>)$/,
  /^(?:G(?<states>\d+))?R(?<range>\d+)B(?<birth>\d+T\d+)S(?<survive>\d+T\d+)(?<ends>)$/,
];

/** The text is in capitals, with no spaces. */
export function readWide(text: string): WideRule | undefined {
  const fields = FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!fields) return undefined;
  const { letter = 'M', states = '2', middle, ends } = fields;
  const range = Number(fields.range);
  if (range < 1 || range > MAX_RANGE)
    throw new InputError(`a range goes from 1 to ${MAX_RANGE}, not ${range}`);
  const named = LETTERS[letter];
  if (!named) {
    const cause = REFUSED[letter[0]]
      ? `${REFUSED[letter[0]]} are not supported`
      : 'no neighbourhood has that letter';
    throw new InputError(
      `${cause}; end the rule in NM for a box, NN for a diamond or NC for a ball`,
    );
  }
  const [survive, birth] = [fields.survive, fields.birth].map((side) =>
    parseCounts(ends === undefined ? side : side.replace(/[,T]/, '-')),
  );
  const self = middle === '1' || ends !== undefined ? 1 : 0;
  const isFaces = range === 1 && (named === 'euclidean' || named === 'cross');
  return {
    survive: survive.flatMap(([low, high]) =>
      high < self ? [] : [[Math.max(0, low - self), high - self]],
    ),
    birth,
    states: Math.max(2, Number(states)),
    neighbourhood: isFaces ? 'vonNeumann' : named,
    ...(range > 1 ? { range } : {}),
  };
}

/** Golly's form, which every version of it reads, if each side is one range; otherwise HROT. */
export function writeWide({ range = 1, states, survive, birth, neighbourhood }: WideRule): string {
  const letter = Object.keys(LETTERS).find((each) => LETTERS[each] === neighbourhood);
  if (survive.length !== 1 || birth.length !== 1)
    return `R${range},C${states},S${formatCounts(survive)},B${formatCounts(birth)},N${letter}`;
  const totals = survive[0].map((count) => count + 1);
  return `R${range},C${states > 2 ? states : 0},M1,S${totals.join('..')},B${birth[0].join('..')},N${letter}`;
}
