/** What an option is, and how a set of them is read. */
import editDistance from 'damerau-levenshtein';
import { InputError, blame, excerpt } from '../engine/error.js';
import { type Reader, number } from './values.js';

/** The value of an option that can have keys. Only numbers and points can be eased between. */
export type KeyValue = number | readonly number[];

/** A value that an option has at one time in a film. */
export interface Key {
  readonly value: KeyValue;
  /** Without it, the key lies evenly between its neighbours, or at an end of the film. */
  readonly seconds?: number;
}

export interface Option<T = unknown> {
  readonly parse: Reader<unknown>;
  /** What it settles on if it is not given. That is undefined where other options decide it. */
  readonly value: T;
  /** The default in words. */
  readonly shown: string;
  readonly help: string;
  /** Whether each of several values counts, and not only the last. */
  readonly repeats?: boolean;
  /** If it takes keys, as in `zoom=4@0..1@3`: which of their values it settles on. */
  readonly keyed?: 'first' | 'greatest';
  /** What it takes the place of in the layers beneath it, besides itself. */
  readonly replaces?: (beneath: Texts) => readonly string[];
}

export type Options = Readonly<Record<string, Option>>;
/** A set of options as it is typed, layered, stamped and linked: the values given for each name, in order. */
export type Texts = Readonly<Record<string, readonly string[]>>;
/** The same set once it is read, with a default for each option that was not given. */
export type Settled<O extends Options> = { [K in keyof O]: O[K]['value'] } & {
  /** The names of those that the user gave. */
  readonly given: readonly string[];
  readonly texts: Texts;
  /** The keys of those that have them. */
  readonly keys: Readonly<Partial<Record<string, Key[]>>>;
};

type Manners = Pick<Option, 'keyed' | 'replaces'>;

/** An option whose default depends on others. */
export function derived<T>(
  parse: Reader<T>,
  shown: string,
  help: string,
  manners?: Manners,
): Option<T | undefined> {
  return { parse, value: undefined, shown, help, ...manners };
}

export function fixed<T>(
  parse: Reader<T>,
  shown: string,
  help: string,
  manners?: Manners,
): Option<T> {
  return { ...derived(parse, shown, help, manners), value: parse(shown) };
}

export function repeated<T>(
  parse: Reader<T>,
  shown: string,
  help: string,
): Option<T[] | undefined> {
  return { ...derived(parse, shown, help), value: undefined, repeats: true };
}

/** Reads each option's texts, and fills in the defaults. An unknown name is an error. */
export function settle<O extends Options>(
  options: O,
  texts: Texts,
  given = Object.keys(texts),
): Settled<O> {
  const values = Object.fromEntries(
    Object.entries(options).map(([name, { value }]) => [name, value]),
  );
  const keys: Record<string, Key[]> = {};
  for (const [name, all] of Object.entries(texts)) {
    if (!Object.hasOwn(options, name)) throw unknownOption(name, options);
    const { parse, repeats, keyed } = options[name];
    const read = (text: string): unknown => {
      delete keys[name];
      if (!keyed || !/\.\.|@/.test(text)) return parse(text);
      keys[name] = keysIn(text, parse);
      const passed = keys[name].map(({ value }) => value);
      return keyed === 'first' ? passed[0] : Math.max(...passed.flat());
    };
    const found = all.map((text) => blame(`${name}=${excerpt(text)}`, () => read(text)));
    values[name] = repeats ? found : found.at(-1);
  }
  return { ...values, given, texts, keys } as Settled<O>;
}

const MAX_KEYS = 1000;

function keysIn(text: string, parse: Reader<unknown>): Key[] {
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

/** What other programs call some of the options. */
const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  out: ['o', 'output', 'file'],
  px: ['size', 'width', 'height', 'resolution'],
  steps: ['gens', 'generations', 'frames', 'iterations'],
  seconds: ['duration', 'length'],
  cycles: ['periods', 'repeats'],
  fps: ['speed', 'rate', 'framerate'],
  cage: ['grid', 'wires'],
  glow: ['bloom', 'halo', 'emission'],
  ghost: ['opacity', 'alpha', 'onion'],
  sun: ['lamp', 'shadows'],
  aim: ['target', 'pan', 'centre', 'center', 'lookat'],
  lens: ['fov', 'perspective'],
  surface: ['shape', 'style', 'smooth'],
  bg: ['background'],
  d: ['dim', 'dimension', 'dimensions'],
  box: ['n'],
  n: ['size', 'side'],
  orbit: ['rotate', 'rotation', 'spin'],
  turn: ['rotate', 'rotation', 'spin'],
  budget: ['maxsize', 'filesize', 'bytes'],
};

/** `home` is the command that has an option of that name, if another has. */
export function unknownOption(name: string, options: Options, home?: string): InputError {
  const names = Object.keys(options);
  const synonyms = names.filter((each) => OTHER_NAMES[each]?.includes(name.toLowerCase()));
  const guess = synonyms.join('= or ') || nearest(name, names);
  const where = home ? ` here, as it belongs to "${home}"` : '';
  const list = home ? '--help' : '"brane help all"';
  return new InputError(
    `unknown option "${excerpt(name)}"${where}; ${guess ? `did you mean ${guess}=?` : `see ${list} for the options`}`,
  );
}

/** The candidate that is fewest edits from the word, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.slice(0, 40).toLowerCase();
  const scored = candidates.map((candidate) => {
    const overlaps =
      Math.min(typed.length, candidate.length) > 2 &&
      (typed.startsWith(candidate) || candidate.startsWith(typed));
    const { steps } = editDistance(typed, candidate);
    return { candidate, steps, distance: overlaps ? Math.min(steps, 1) : steps };
  });
  const [best] = scored.sort((a, b) => a.distance - b.distance || a.steps - b.steps);
  const allowed = typed.length < 2 ? 0 : Math.max(1, typed.length / 3);
  return best && best.distance <= allowed ? best.candidate : undefined;
}

/** A note for each option that was given different values, of which only one can count. */
export function repeatNotes(options: Options, texts: Texts): string[] {
  return Object.entries(texts)
    .filter(([name, values]) => !options[name].repeats && new Set(values).size > 1)
    .map(
      ([name, values]) =>
        `only the last ${name}= counts, which is ${excerpt(values[values.length - 1])}`,
    );
}

/** Options that have no effect if the condition holds, and the words that follow "has no effect". */
export type Idle = readonly [names: readonly string[], condition: boolean, reason: string];

/** A note for the options that were given to no effect, one for each reason. */
export function idleNotes(
  { given }: { given: readonly string[] },
  cases: readonly Idle[],
): string[] {
  const left = new Set(given);
  return cases.flatMap(([names, condition, reason]) => {
    const idle = condition ? names.filter((name) => left.delete(name)) : [];
    const subject = `${idle.map((name) => `${name}=`).join(', ')} ${idle.length > 1 ? 'have' : 'has'}`;
    return idle.length > 0 ? [`${subject} no effect ${reason}`] : [];
  });
}
