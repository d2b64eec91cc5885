/** The options of `brane identify` and `brane hunt`. */
import { derived, fixed } from './option.js';
import { THREADS } from './output.js';
import { RANGES, SHARD } from './search.js';
import {
  dimension,
  expected,
  list,
  number,
  onOff,
  path,
  type Reader,
  text,
  whole,
} from './values.js';
import { WORLD } from './world.js';

const EDGES = fixed(
  (value) => value.toLowerCase() === 'open' || expected('open, as this runs in unbounded space'),
  'open',
  'always open: space has no edges',
);

export const SOUP_SYMMETRY: Reader<'none' | `${'mirror' | 'full'}${'' | number}`> = (value) =>
  /^(none|(mirror|full)([1-9]\d?)?)$/i.test(value)
    ? (value.toLowerCase() as 'none')
    : expected('none, mirror or full, or a number of axes for those, as in mirror2 or full3');

export const IDENTIFY = {
  pattern: derived(path, 'none', 'a file, a name, a code, or - for stdin'),
  d: derived(dimension, "the pattern's", WORLD.d.help),
  rule: derived(text, "the pattern's", WORLD.rule.help),
  edges: EDGES,
  steps: derived(whole(1), '4000, or more while small', 'generations to wait'),
  limit: derived(whole(1), '20000, or ten times its cells', 'cells past which it grows'),
};

export const HUNT = {
  d: derived(dimension, "4, or the rule's or the box's", WORLD.d.help),
  rule: derived(text, 'sweep the interval rules', 'the rule to hunt in'),
  soups: derived(whole(1), '10000; 200 a rule in a sweep', 'how many soups to run'),
  soup: derived(whole(0), 'none', 'only print the soup with this number'),
  sym: derived(SOUP_SYMMETRY, 'none; mirror too in a sweep', 'none, mirror, full, mirror2, ...'),
  seed: WORLD.seed,
  edges: EDGES,
  box: derived(
    list(/x/i, whole(1)),
    '16 in 2D, 6 in 3D, 4 in 4D',
    "a soup's side, or sides: 4x3x2x2",
  ),
  dens: derived(number(0, 1), 'varies by soup', 'the density of every soup'),
  steps: derived(whole(1), '300; in 2D 40000, or 4000 in a sweep', 'generations to wait'),
  limit: derived(whole(1), '2000, or twice the box', 'cells at which a soup has exploded'),
  ...RANGES,
  birth: { ...RANGES.birth, shown: '3-13 in 4D' },
  sspan: { ...RANGES.sspan, shown: '5 in 4D' },
  gaps: fixed(whole(0), '0', 'the most counts that a swept rule skips'),
  trial: fixed(onOff, 'on', 'test whether each rule is bounded'),
  out: fixed(path, 'hunt', 'the folder for the results'),
  shard: SHARD,
  threads: THREADS,
};
