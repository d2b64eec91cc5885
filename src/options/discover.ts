/** The options of `brane discover` and `brane collide`. */
import { IDENTIFY, SOUP_SYMMETRY } from './hunt.js';
import { derived, fixed, repeated } from './option.js';
import { THREADS } from './output.js';
import { SHARD } from './search.js';
import { dimension, expected, interval, oneOf, path, type Reader, whole } from './values.js';
import { WORLD } from './world.js';

/** `c/4`, `2c/5`, `c`, or `(2,1)c/6`. */
const speed: Reader<{ displacement: number[]; period: number }> = (value) => {
  const [all, vector, cells = '1', period = '1'] =
    /^(?:\((\d+(?:[, ]+\d+)*)\)|(\d+))?c(?:\/([1-9]\d*))?$/i.exec(value.trim()) ?? [];
  const displacement = (vector ?? cells).split(/[, ]+/).map(Number);
  if (!all || !displacement.some(Boolean)) expected('a speed such as c/2, 2c/5 or (1,1)c/4');
  return { displacement: displacement.sort((a, b) => b - a), period: Number(period) };
};

export const DISCOVER = {
  kind: fixed(
    oneOf('gun', 'spaceship', 'oscillator', 'puffer', 'rake', 'replicator', 'bug', 'swimmer'),
    'gun',
    'gun, spaceship, oscillator, puffer, rake, replicator, bug or swimmer',
  ),
  pattern: derived(path, 'random symmetric seeds', 'the shape to find rules for'),
  d: derived(dimension, "4, or the pattern's", WORLD.d.help),
  finds: derived(whole(1), '10, or all of them', 'stop at so many different finds'),
  tries: fixed(whole(1), '20000000', 'stop after so many random tries'),
  period: derived(whole(1, 10_000), 'any', 'keep only finds of this period'),
  speed: derived(speed, 'any', "keep only this speed, or its ships': c/2, (1,1)c/4"),
  sym: derived(SOUP_SYMMETRY, 'full, less an axis to move along', "the seeds' symmetry"),
  birth: derived(interval, '8-14 in 4D', 'counts at which birth may start'),
  range: derived(whole(1, 60), '1; 2 for bugs', 'how far away a neighbour may be'),
  limit: derived(whole(1), 'by the pattern', 'cells at which a try is given up'),
  seed: WORLD.seed,
  out: fixed(path, 'discover', 'the folder for the results'),
  shard: SHARD,
  threads: THREADS,
};

export const COLLIDE = {
  pattern: repeated(path, 'none', 'a ship; repeat for what it meets, if not itself'),
  d: IDENTIFY.d,
  rule: IDENTIFY.rule,
  steps: derived(whole(1), '40000 in 2D, else 1000', 'generations to wait'),
  limit: derived(whole(1), '2000, or ten times their cells', 'cells at which it has exploded'),
  out: fixed(path, 'collide', 'the folder for the results'),
  threads: THREADS,
};
