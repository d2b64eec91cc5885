/** The options of `brane identify` and `brane hunt`. */
import { derived, fixed } from './option.js';
import { THREADS } from './run.js';
import { RANGES, SHARD } from './search.js';
import { dimension, number, path, symmetry, text, whole } from './values.js';
import { WORLD } from './world.js';

export const IDENTIFY = {
  pattern: derived(path, 'none', 'a pattern file, a built-in name, or - for stdin'),
  d: derived(dimension, "the pattern's", WORLD.d.help),
  rule: derived(text, "the pattern's", WORLD.rule.help),
  steps: fixed(whole(1), '4000', 'generations to wait for it to repeat'),
  limit: derived(
    whole(1),
    '10 times its cells, at least 20000',
    'the number of cells past which it grows',
  ),
};

export const HUNT = {
  d: derived(dimension, '4', WORLD.d.help),
  rule: derived(text, 'sweep the interval rules', 'the rule to hunt in'),
  soups: derived(whole(1), '10000; 200 a rule in a sweep', 'how many soups to run'),
  sym: derived(symmetry, 'none; none and mirror in a sweep', 'none, mirror (in some axes) or full'),
  seed: WORLD.seed,
  box: derived(whole(2), '16 in 2D, 6 in 3D, 4 in 4D', 'side of the box that a soup fills'),
  dens: derived(number(0, 1), 'varies by soup', 'the density of every soup'),
  steps: derived(whole(1), '4000 in 2D, else 300', 'generations before a soup counts as unsettled'),
  limit: derived(whole(1), '2000, or twice the box', 'cells at which a soup counts as exploded'),
  ...RANGES,
  birth: { ...RANGES.birth, shown: '3-13 in 4D' },
  sspan: { ...RANGES.sspan, shown: '5 in 4D' },
  out: fixed(path, 'hunt', 'the folder for the census and the patterns'),
  shard: SHARD,
  threads: THREADS,
};
