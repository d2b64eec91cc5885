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
  pattern: derived(path, 'none', 'a pattern file, a built-in name, a code, or - for stdin'),
  d: derived(dimension, "the pattern's", WORLD.d.help),
  rule: derived(text, "the pattern's", WORLD.rule.help),
  edges: EDGES,
  steps: derived(
    whole(1),
    '4000, and more while it is small',
    'generations to wait for it to settle',
  ),
  limit: derived(
    whole(1),
    '10 times its cells, at least 20000',
    'the number of cells past which it grows',
  ),
};

export const HUNT = {
  d: derived(dimension, "4, or the rule's or the box's", WORLD.d.help),
  rule: derived(text, 'sweep the interval rules', 'the rule to hunt in'),
  soups: derived(whole(1), '10000; 200 a rule in a sweep', 'how many soups to run'),
  soup: derived(whole(0), 'none', 'print the soup with this number as a pattern, and run nothing'),
  sym: derived(
    SOUP_SYMMETRY,
    'none; none and mirror in a sweep',
    'none, mirror or full; mirror2 or full3 in just so many axes',
  ),
  seed: WORLD.seed,
  edges: EDGES,
  box: derived(
    list(/x/i, whole(1)),
    '16 in 2D, 6 in 3D, 4 in 4D',
    'side of the box that a soup fills, or sides such as 4x3x2x2',
  ),
  dens: derived(number(0, 1), 'varies by soup', 'the density of every soup'),
  steps: derived(
    whole(1),
    '300; in 2D 40000, or 4000 in a sweep',
    'generations before a soup counts as unsettled',
  ),
  limit: derived(
    whole(1),
    "2000, or twice the box's cells",
    'cells at which a soup counts as exploded',
  ),
  ...RANGES,
  birth: { ...RANGES.birth, shown: '3-13 in 4D' },
  sspan: { ...RANGES.sspan, shown: '5 in 4D' },
  gaps: fixed(whole(0), '0', 'the most counts that a swept rule leaves out of its spans'),
  trial: fixed(onOff, 'on', 'test with large soups whether each rule is bounded'),
  out: fixed(path, 'hunt', 'the folder for the census and the patterns'),
  shard: SHARD,
  threads: THREADS,
};
