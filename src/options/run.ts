/**
 * The options of a run. Each option is declared once in this folder, and parsing, `--help`, the
 * library's types and the docs' tables follow from that. `--help` loads it, so it imports little.
 */
import { AXIS_LETTERS } from '../engine/shape.js';
import { parseHex, type Rgb, type Scheme, SCHEMES } from '../raster/colour.js';
import { COLOUR_MODES, type ColourMode } from '../slice/colouring.js';
import { derived, fixed, group, repeated, type Settled } from './option.js';
import {
  axes,
  canvas,
  COMMA,
  expected,
  expecting,
  hexColour,
  number,
  oneOf,
  onOff,
  path,
  type Reader,
  signedPoint,
  whole,
} from './values.js';
import { SAVE, WORLD } from './world.js';

const palette: Reader<Scheme | Rgb[]> = (value) => {
  const scheme = Object.entries(SCHEMES).find(([name]) => name === value.toLowerCase())?.[1];
  const colours = value.trim().split(COMMA).map(parseHex);
  if (scheme) return scheme;
  return colours.every((colour) => colour !== undefined)
    ? colours
    : expected(`${Object.keys(SCHEMES).join(', ')}, or hex colours such as f80,08f,f0a`);
};

export const THREADS = derived(whole(1, 256), 'the cores that pay', 'how many threads to use');

const turn: Reader<number | 'on' | undefined> = (value) =>
  /^[a-z]/i.test(value) ? (onOff(value) ? 'on' : undefined) : number()(value);

export const VIEW = group('The slice', {
  k: derived(whole(1, 4), '3, or d if smaller', 'the visible dimension, 1 to 4'),
  axes: derived(axes, 'the first k', 'the visible axes, such as xyw'),
  slice: derived(
    signedPoint,
    '0, or through a pattern or ball',
    'where the slice lies: one value, or one for each hidden axis',
  ),
  turn: derived(
    turn,
    'off',
    'degrees to turn a lit slice towards the hidden axis; on makes a full turn',
  ),
});

const zoom: Reader<number | 'fit' | 'follow'> = expecting(
  'fit, follow or a number from 0.1 to 20',
  (value) => (/^[a-z]/i.test(value) ? oneOf('fit', 'follow')(value) : number(0.1, 20)(value)),
);

const colourMode: Reader<ColourMode> = expecting(
  `${COLOUR_MODES.slice(0, -1).join(', ')} or ${COLOUR_MODES.at(-1)}; the colours themselves are palette=`,
  (value) => oneOf(...COLOUR_MODES)(value.replace(/^neighbors$/i, 'neighbours')),
);

const cut: Reader<'off' | 'octant' | 'half' | number> = (value) => {
  const axis = /^\d+$/.test(value)
    ? Number(value) - 1
    : [...AXIS_LETTERS].indexOf(value.toLowerCase());
  if (axis >= 0) return axis;
  return /^(off|octant|half)$/i.test(value)
    ? oneOf('off', 'octant', 'half')(value)
    : expected('octant, half, an axis such as z, or off');
};

const background: Reader<Rgb | 'none'> = expecting(
  'a hex colour such as ff8800, or none',
  (value) => (/^none$/i.test(value) ? 'none' : hexColour(value)),
);

export const PICTURE = group('The picture', {
  light: fixed(
    oneOf('flat', 'soft'),
    'flat',
    'flat, or soft for sun, sky and shadows in true colour',
  ),
  px: derived(canvas, '800; 1280x640 for two panels', 'canvas size, such as 800 or 1920x1080'),
  view: derived(
    oneOf('slice', 'shadow', 'both', 'context'),
    'slice; both for color=hidden',
    'slice, shadow (all hidden layers at once), both, or context (the whole world beside the slice)',
  ),
  color: fixed(colourMode, 'axis', `what colour shows: ${COLOUR_MODES.join(', ')}`),
  palette: fixed(palette, 'night', `${Object.keys(SCHEMES).join(', ')}, or a list of hex colours`),
  bg: derived(
    background,
    "the palette's",
    'background colour in hex, or none for a transparent PNG or WebP',
  ),
  label: fixed(onOff, 'off', 'on adds a caption, a legend, titles and the names of the axes'),
  aa: fixed(onOff, 'off', 'on smooths the edges of a flat picture, in all outputs but GIF'),
  zoom: derived(
    zoom,
    '1; fit in open space, or for a lit ball or pattern',
    'a number, fit (every cell of the film) or follow',
  ),
  yaw: derived(number(), '45; 32 if lit', 'turn of the camera, in degrees'),
  pitch: derived(number(-90, 90), '35.26 (isometric); 24 if lit', 'tilt of the camera, in degrees'),
  lens: fixed(
    number(0, 120),
    '26',
    'angle of view of a lit picture, in degrees; 0 is orthographic',
  ),
  cage: derived(onOff, 'on, but off with zoom=fit', "the grid's wires, walls and floor lines"),
  cut: fixed(cut, 'off', 'octant, half or an axis: takes away the part nearest the viewer'),
});

export const DEFAULT_STEPS = 240;
export const DEFAULT_QUALITY = 65;

export const TIME = group('Time', {
  steps: derived(whole(0), String(DEFAULT_STEPS), 'generations to run; steps+1 frames are drawn'),
  warmup: fixed(whole(0), '0', 'generations to skip first'),
  tween: fixed(whole(1, 1000), '1', 'frames to a generation, with cells growing and shrinking'),
  seconds: derived(
    number(0.01, 86_400),
    'as steps and tween make it',
    'the length of the film, which then has exactly seconds times fps frames',
  ),
  loop: fixed(
    oneOf('off', 'cycle', 'blend', 'bounce'),
    'off',
    'cycle draws one exact period; blend eases the end into the start; bounce plays forward and back',
  ),
  orbit: fixed(onOff, 'off', 'on turns the camera once round'),
  sweep: fixed(onOff, 'off', 'on holds a generation and moves the slice along a hidden axis'),
});

export const OUTPUT = group('Output', {
  out: repeated(path, 'frames', 'a file, a folder for frames, or - for stdout; repeat for several'),
  format: fixed(oneOf('ppm', 'png'), 'ppm', 'format of the frames in a folder: ppm or png'),
  fps: derived(
    number(0.01, 1000),
    '6 times tween, up to 50; 30 with seconds',
    'frame rate of a loop',
  ),
  quality: fixed(
    whole(1, 100),
    String(DEFAULT_QUALITY),
    'from 1 to 100: trades bytes for looks in MP4, WebP and lit GIF',
  ),
  save: SAVE,
  threads: THREADS,
});

export const SCENE = group('The scene', {
  preset: derived(
    path,
    'none',
    'start from the options of a built-in scene, or of a picture that brane made',
  ),
});

export const RENDER = { ...SCENE, ...WORLD, ...VIEW, ...TIME, ...PICTURE, ...OUTPUT };

export const RUN = {
  ...RENDER,
  every: fixed(whole(1), '1', 'keep every Nth row, and the last'),
  cause: fixed(onOff, 'off', 'on adds the columns births, deaths and hidden_caused'),
};

export type RunOptions = Settled<typeof RENDER>;
