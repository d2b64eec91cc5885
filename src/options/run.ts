/**
 * Every option, declared once. Parsing, `--help`, the library's types and the check of the docs'
 * tables all follow from here. This file is loaded for `--help`, so it imports little.
 */
import { AXIS_LETTERS, MAX_RANK, MAX_SIDE, MIN_SIDE } from '../engine/shape.js';
import { SCHEMES, parseHex, type Rgb, type Scheme } from '../raster/colour.js';
import { derived, fixed, repeated } from './option.js';
import {
  expected,
  hexColour,
  interval,
  list,
  number,
  onOff,
  oneOf,
  path,
  share,
  whole,
  type Reader,
} from './values.js';

const text: Reader<string> = (value) => value;
const dimension = whole(1, MAX_RANK);
const sides = list(/x/i, whole(MIN_SIDE, MAX_SIDE));
const point = list(/,/, whole(0));
const edges = oneOf('wrap', 'dead');
const symmetry = oneOf('none', 'mirror', 'full');

const axes: Reader<number[]> = (value) => {
  const names = value.includes(',') ? value.split(',') : (value.match(/\d+|./g) ?? []);
  const found = names.map((name) =>
    /^\d+$/.test(name) ? Number(name) - 1 : [...AXIS_LETTERS].indexOf(name.toLowerCase()),
  );
  const valid =
    found.length >= 1 &&
    found.length <= 4 &&
    new Set(found).size === found.length &&
    !found.includes(-1);
  return valid ? found : expected('one to four different axes, such as xyw or x,y,7');
};

const canvas: Reader<[number, number]> = (value) => {
  const [width, height = width, ...extra] = list(/x/i, whole(16))(value);
  return extra.length === 0 ? [width, height] : expected('a size such as 800 or 1920x1080');
};

const palette: Reader<Scheme | Rgb[]> = (value) => {
  const scheme = Object.entries(SCHEMES).find(([name]) => name === value.toLowerCase())?.[1];
  const colours = value.split(',').map((hex) => parseHex(hex.trim()));
  if (scheme) return scheme;
  return colours.every((colour) => colour !== undefined)
    ? colours
    : expected(`${Object.keys(SCHEMES).join(', ')}, or hex colours such as f80,08f,f0a`);
};

const threads = derived(whole(1, 256), 'the cores that pay', 'how many threads to use');
const shard = derived(share, 'none', 'do one share, such as 3/16, for brane merge to join');

export const WORLD = {
  d: derived(dimension, '4', "the automaton's dimension"),
  n: derived(sides, '32', 'side length, or one for each axis: 64x64x64x8'),
  rule: derived(
    text,
    'S4/B4, or to suit d',
    'survival and birth counts, such as S3-6/B3, or a name',
  ),
  edges: derived(edges, 'wrap', 'wrap or dead, on every axis'),
  pattern: derived(path, 'none', 'start from a pattern file, a built-in name, or - for stdin'),
  at: derived(point, 'centred', "where the pattern's corner goes: x,y,z,w"),
  init: derived(
    oneOf('band', 'noise', 'ball', 'cell'),
    'band if d > k, else noise',
    'the start: band, noise, ball or cell',
  ),
  seed: fixed(number(), '42', 'the seed of the noise'),
  dens: derived(number(0, 1), '0.16, or to suit d', 'the density of the noise'),
  wc: fixed(number(0), '1', 'centre of the seeded band, on the last axis'),
  wh: fixed(number(0), '1', 'half-width of the seeded band'),
  radius: derived(number(0), 'n/6', 'radius of init=ball'),
  sym: fixed(symmetry, 'none', 'mirror reflects the start in every axis; full also swaps axes'),
};

export const VIEW = {
  k: derived(whole(1, 4), '3, or d if smaller', 'the visible dimension, 1 to 4'),
  axes: derived(axes, 'the first k', 'the visible axes, such as xyw'),
  slice: derived(
    point,
    '0, or through a pattern or ball',
    'where the slice lies: one value, or one for each hidden axis',
  ),
};

export const COLOUR_MODES = ['axis', 'cause', 'age', 'depth', 'plain'] as const;

export const PICTURE = {
  px: derived(canvas, '800; 1280x640 for view=both', 'canvas size, such as 800 or 1920x1080'),
  label: fixed(onOff, 'off', 'on adds a caption and a colour legend'),
  view: fixed(
    oneOf('slice', 'shadow', 'both'),
    'slice',
    'slice, shadow (all hidden layers at once) or both',
  ),
  color: fixed(
    oneOf(...COLOUR_MODES),
    'axis',
    'what colour shows: axis, cause, age, depth or plain',
  ),
  palette: fixed(palette, 'night', `${Object.keys(SCHEMES).join(', ')}, or a list of hex colours`),
  bg: derived(hexColour, "the palette's", 'background colour, in hex'),
  yaw: fixed(number(), '45', 'turn of the camera, in degrees'),
  pitch: derived(number(-90, 90), '35.26 (isometric)', 'tilt of the camera, in degrees'),
  aa: fixed(onOff, 'off', 'on smooths edges, in all outputs but GIF'),
};

export const DEFAULT_STEPS = 240;

export const TIME = {
  steps: derived(whole(0), String(DEFAULT_STEPS), 'generations to run; steps+1 frames are drawn'),
  warmup: fixed(whole(0), '0', 'generations to skip first'),
  tween: fixed(whole(1, 1000), '1', 'frames to a generation, with cells growing and shrinking'),
  loop: fixed(
    oneOf('off', 'cycle', 'blend'),
    'off',
    'cycle draws one exact period; blend eases the end into the start',
  ),
  orbit: fixed(onOff, 'off', 'on turns the camera once round'),
  sweep: fixed(onOff, 'off', 'on holds a generation and moves the slice along a hidden axis'),
};

const OUTPUT = {
  out: repeated(path, 'frames', 'a folder, or a .gif, .mp4, .png or .ppm file; repeat for several'),
  format: fixed(oneOf('ppm', 'png'), 'ppm', 'format of the frames in a folder: ppm or png'),
  fps: derived(number(0.01, 1000), '6 times tween, up to 50', 'frame rate of a loop'),
  save: derived(path, 'none', 'write the last generation as a pattern file'),
  threads,
};

export const RENDER = { ...WORLD, ...VIEW, ...TIME, ...PICTURE, ...OUTPUT };

export const RUN = {
  ...RENDER,
  every: fixed(whole(1), '1', 'keep every Nth row, and the last'),
  cause: fixed(onOff, 'off', 'on adds the columns births, deaths and hidden_caused'),
};

export const NET = {
  ...WORLD,
  d: derived(dimension, '2', WORLD.d.help),
  n: derived(sides, '6', WORLD.n.help),
  edges: derived(edges, 'dead', 'dead (Life6) or wrap (Life6T)'),
  pattern: derived(path, 'a glider in 2D, else noise', 'the first pattern'),
  second: derived(path, 'none', 'a second pattern, half a generation out of phase'),
  axes: derived(axes, 'xy', 'the two axes that are drawn'),
  slice: VIEW.slice,
  steps: fixed(whole(0), '24', 'generations, of two ticks each'),
  cell: derived(point, 'the middle', 'the cell whose links are drawn: x,y'),
  export: derived(path, 'none', 'write the neurons, thresholds and links as JSON'),
  out: repeated(path, 'none', OUTPUT.out.help),
  format: OUTPUT.format,
  fps: fixed(number(0.01, 1000), '4', 'ticks a second'),
  px: fixed(canvas, '800', PICTURE.px.help),
  palette: PICTURE.palette,
  bg: PICTURE.bg,
  aa: PICTURE.aa,
};

const RANGES = {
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
  seed: fixed(number(), '1234', WORLD.seed.help),
  steps: fixed(whole(1), '45', 'generations in the first round'),
  finalists: derived(whole(1), '200 up to 4D, else 50', 'how many rules run again'),
  out: repeated(path, 'rules.md', 'a .md report or a .csv of every candidate; repeat for both'),
  shard,
  threads,
};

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
  shard,
  threads,
};

export const MERGE = {
  out: repeated(path, 'rules.md, or hunt', 'where the result goes, as for search or hunt'),
  threads,
};
