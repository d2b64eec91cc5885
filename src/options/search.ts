/** The options of `brane search` and `brane merge`. */
import { MAX_SIDE, MIN_SIDE } from '../engine/shape.js';
import { derived, fixed, repeated } from './option.js';
import { THREADS } from './output.js';
import { dimension, interval, number, path, seed, share, text, whole } from './values.js';
import { WORLD } from './world.js';

export const SHARD = derived(share, 'none', 'do one share, such as 3/16, for brane merge to join');

export const RANGES = {
  survive: derived(interval, '3-14 in 4D', 'counts at which survival may start'),
  birth: derived(interval, '3-22 in 4D', 'counts at which birth may start'),
  sspan: derived(whole(1), '15 in 4D', 'the most counts that survival spans'),
  bspan: derived(whole(1), '3 in 4D', 'the most counts that birth spans'),
  stride: derived(whole(1), '1 up to 4D', 'the step between starts, and between spans'),
};

export const SEARCH = {
  d: derived(dimension, '4, 3, 5 and 6', 'search just this dimension'),
  rule: repeated(text, 'every interval rule', 'score just this rule; repeat for several'),
  ...RANGES,
  n: derived(whole(MIN_SIDE, MAX_SIDE), '12 in 3D and 4D', 'side length in the first round'),
  dens: derived(number(0, 1), '0.12 up to 4D', WORLD.dens.help),
  seed: fixed(seed, '1234', WORLD.seed.help),
  steps: fixed(whole(1), '45', 'generations in the first round'),
  finalists: derived(whole(1), '200 up to 4D, else 50', 'how many rules run again'),
  out: repeated(path, 'rules.md', 'a .md report or a .csv; repeat for both'),
  shard: SHARD,
  threads: THREADS,
};

export const MERGE = {
  out: repeated(path, "the command's", 'where the merged result goes'),
  threads: THREADS,
};
