/** The options of the commands that find things, and of `brane net`. */
import { InputError } from '../engine/error.js';
import { MAX_SIDE, MIN_SIDE } from '../engine/shape.js';
import { derived, fixed, repeated } from './option.js';
import { OUTPUT, PICTURE, THREADS, VIEW, WORLD } from './run.js';
import {
  dimension,
  expected,
  list,
  number,
  oneOf,
  onOff,
  path,
  type Reader,
  whole,
} from './values.js';
import * as read from './values.js';

const SHARD = derived(read.share, 'none', 'do one share, such as 3/16, for brane merge to join');

export const RANGES = {
  survive: derived(read.interval, '3-14 in 4D', 'counts at which survival may start'),
  birth: derived(read.interval, '3-22 in 4D', 'counts at which birth may start'),
  sspan: derived(whole(1), '15 in 4D', 'the most counts that survival spans'),
  bspan: derived(whole(1), '3 in 4D', 'the most counts that birth spans'),
  stride: derived(whole(1), '1 up to 4D', 'the step between starts, and between spans'),
};

export const SEARCH = {
  d: derived(dimension, '4, 3, 5 and 6', 'search just this dimension'),
  rule: repeated(read.text, 'every interval rule', 'score just this rule; repeat for several'),
  ...RANGES,
  n: derived(whole(MIN_SIDE, MAX_SIDE), '12 in 3D and 4D', 'side length in the first round'),
  dens: derived(number(0, 1), '0.12 up to 4D', WORLD.dens.help),
  seed: fixed(read.seed, '1234', WORLD.seed.help),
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

const EDGES = fixed(
  (value) => value.toLowerCase() === 'open' || expected('open, as this runs in unbounded space'),
  'open',
  'always open: space has no edges',
);

const SOUP_SYMMETRY: Reader<'none' | `${'mirror' | 'full'}${'' | number}`> = (value) =>
  /^(none|(mirror|full)([1-9]\d?)?)$/i.test(value)
    ? (value.toLowerCase() as 'none')
    : expected('none, mirror or full, or a number of axes for those, as in mirror2 or full3');

export const IDENTIFY = {
  pattern: derived(path, 'none', 'a file, a name, a code, or - for stdin'),
  d: derived(dimension, "the pattern's", WORLD.d.help),
  rule: derived(read.text, "the pattern's", WORLD.rule.help),
  edges: EDGES,
  steps: derived(whole(1), '4000, or more while small', 'generations to wait'),
  limit: derived(whole(1), '20000, or ten times its cells', 'cells past which it grows'),
};

export const HUNT = {
  d: derived(dimension, "4, or the rule's or the box's", WORLD.d.help),
  rule: derived(read.text, 'sweep the interval rules', 'the rule to hunt in'),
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
  birth: derived(read.interval, '8-14 in 4D', 'counts at which birth may start'),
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

const bounded: Reader<'wrap' | 'dead'> = (text) => {
  if (text.toLowerCase() !== 'open') return oneOf('wrap', 'dead')(text);
  throw new InputError(
    'a network has neurons for every cell, so it needs a grid; use wrap or dead',
  );
};

export const NET = {
  ...WORLD,
  d: derived(dimension, '2', WORLD.d.help),
  n: derived(read.sides, '6', WORLD.n.help),
  edges: derived(bounded, 'dead', 'dead (Life6) or wrap (Life6T)'),
  pattern: derived(path, 'a glider in 2D, else noise', 'the first pattern'),
  second: derived(path, 'none', 'a second pattern, half a generation out of phase'),
  axes: derived(read.axes, 'xy', 'the two axes that are drawn'),
  slice: { ...VIEW.slice, keyed: undefined },
  steps: fixed(whole(0), '24', 'generations, of two ticks each'),
  cell: derived(read.point, 'the middle', 'the cell whose links are drawn: x,y'),
  export: derived(path, 'none', 'write the neurons, thresholds and links as JSON'),
  out: repeated(path, 'none', OUTPUT.out.help),
  format: OUTPUT.format,
  fps: fixed(number(0.01, 1000), '4', 'ticks a second'),
  px: fixed(read.canvas, '800', PICTURE.px.help),
  palette: PICTURE.palette,
  bg: PICTURE.bg,
  aa: PICTURE.aa,
};
