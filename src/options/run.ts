/**
 * The options of a run. Each option is declared once in this folder, and parsing, `--help`, the
 * library's types and the docs' tables follow from that. `--help` loads it, so it imports little.
 */
import { SCHEMES, parseHex, type Rgb, type Scheme } from '../raster/colour.js';
import { derived, fixed, group, repeated, type Settled } from './option.js';
import {
  axes,
  canvas,
  expected,
  hexColour,
  number,
  onOff,
  oneOf,
  path,
  point,
  whole,
  type Reader,
} from './values.js';
import { SAVE, WORLD } from './world.js';

const palette: Reader<Scheme | Rgb[]> = (value) => {
  const scheme = Object.entries(SCHEMES).find(([name]) => name === value.toLowerCase())?.[1];
  const colours = value.split(',').map((hex) => parseHex(hex.trim()));
  if (scheme) return scheme;
  return colours.every((colour) => colour !== undefined)
    ? colours
    : expected(`${Object.keys(SCHEMES).join(', ')}, or hex colours such as f80,08f,f0a`);
};

export const THREADS = derived(whole(1, 256), 'the cores that pay', 'how many threads to use');

export const VIEW = group('The slice', {
  k: derived(whole(1, 4), '3, or d if smaller', 'the visible dimension, 1 to 4'),
  axes: derived(axes, 'the first k', 'the visible axes, such as xyw'),
  slice: derived(
    point,
    '0, or through a pattern or ball',
    'where the slice lies: one value, or one for each hidden axis',
  ),
});

export const COLOUR_MODES = ['axis', 'cause', 'age', 'depth', 'plain'] as const;

export const PICTURE = group('The picture', {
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
});

export const DEFAULT_STEPS = 240;

export const TIME = group('Time', {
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
});

export const OUTPUT = group('Output', {
  out: repeated(path, 'frames', 'a folder, or a .gif, .mp4, .png or .ppm file; repeat for several'),
  format: fixed(oneOf('ppm', 'png'), 'ppm', 'format of the frames in a folder: ppm or png'),
  fps: derived(number(0.01, 1000), '6 times tween, up to 50', 'frame rate of a loop'),
  save: SAVE,
  threads: THREADS,
});

export const RENDER = { ...WORLD, ...VIEW, ...TIME, ...PICTURE, ...OUTPUT };

export const RUN = {
  ...RENDER,
  every: fixed(whole(1), '1', 'keep every Nth row, and the last'),
  cause: fixed(onOff, 'off', 'on adds the columns births, deaths and hidden_caused'),
};

export type RunOptions = Settled<typeof RENDER>;
