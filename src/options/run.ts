/**
 * The options of a run. Each option is declared once in this folder, and parsing, `--help`, the
 * library's types and the docs' tables follow from that. `--help` loads it, so it imports little.
 */
import { INITS } from '../engine/seed.js';
import { MAX_SIDE } from '../engine/shape.js';
import { SCHEMES } from '../renderer/raster/colour.js';
import { COLOUR_MODES } from '../slicer/colouring.js';
import { derived, fixed, repeated, type Settled, settle, type Texts } from './option.js';
import { anyOf, COMMA, list, number, oneOf, onOff, whole } from './values.js';
import * as read from './values.js';

export const DEFAULT_STEPS = 240;
export const DEFAULT_QUALITY = 65;
export const THREADS = derived(whole(1, 256), 'the cores that pay', 'how many threads to use');

// A film is set up for its most steps and its strongest ghost and glow, and otherwise for its first frame.
const GREATEST = { keyed: 'greatest' } as const;
const FIRST = { keyed: 'first' } as const;

export const SCENE = {
  preset: derived(
    read.path,
    'none',
    'start from a built-in scene, a text file of options, or a picture that brane made',
  ),
};

export const WORLD = {
  d: derived(read.dimension, '4', "the automaton's dimension"),
  n: derived(read.sides, '32', 'side length, or one for each axis: 64x64x64x8'),
  rule: derived(
    read.text,
    'S4/B4, or to suit d',
    'survival and birth counts, such as S3-6/B3, or a name',
  ),
  edges: derived(
    oneOf('wrap', 'dead', 'open'),
    'wrap; open for a pattern',
    'wrap, dead, or open for unbounded space',
  ),
  // A pattern brings its own rule and grid, unless those beneath were chosen for a pattern too.
  pattern: derived(
    read.path,
    'none',
    'start from a pattern file, a built-in name, a code, or - for stdin',
    {
      replaces: ({ pattern }): string[] => (pattern ? [] : Object.keys(WORLD)),
    },
  ),
  at: derived(read.signedPoint, 'centred', "where the pattern's corner goes: x,y,z,w"),
  span: derived(
    whole(1, MAX_SIDE),
    'as in the file; 48 for a mesh',
    'scales a pattern to this many cells along its longest side',
  ),
  thick: derived(
    list(/\s*[,x]\s*|\s+/i, whole(1, MAX_SIDE)),
    '1',
    "a pattern's sides along the axes that it lacks: one value, or one for each",
  ),
  init: derived(
    oneOf(...INITS),
    'band if d > k, else noise',
    'the start: band, noise, ball, cell, or a hollow sphere, torus or frame',
    { replaces: () => ['pattern', 'at', 'span', 'thick'] },
  ),
  seed: fixed(read.seed, '42', 'the seed of the noise: a number, or a word such as rose1'),
  dens: derived(number(0, 1), '0.16, or to suit d', 'the density of the noise'),
  wc: fixed(number(0), '1', 'centre of the seeded band, on the last axis'),
  wh: fixed(number(0), '1', 'half-width of the seeded band'),
  radius: derived(
    number(0),
    'n/6, or n/3 if hollow',
    'radius of init=ball, sphere, torus or frame',
  ),
  sym: fixed(
    oneOf('none', 'mirror', 'full'),
    'none',
    'mirror reflects the start in every axis; full also swaps axes',
  ),
};

export const VIEW = {
  k: derived(whole(1, 4), '3, or d if smaller', 'the visible dimension, 1 to 4', {
    replaces: () => ['axes', 'slice'],
  }),
  axes: derived(
    read.axesOrTime,
    'the first k',
    'the visible axes, such as xyw; xyt stacks the generations of a flat slice',
    { replaces: () => ['k', 'slice'] },
  ),
  slice: derived(
    list(COMMA, number(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
    '0, or through a pattern or ball',
    'where the slice lies: one value, or one for each hidden axis; 3.6 is between two layers',
    FIRST,
  ),
  turn: derived(
    read.turn,
    'off',
    'degrees to turn a lit slice or the whole view through the hidden axis; on makes a full turn',
    FIRST,
  ),
  plane: derived(
    read.planes,
    'zw; zw,wy for view=whole',
    'the plane of turn=, such as xw; two, such as xw,yz, make a double rotation',
  ),
};

export const TIME = {
  steps: derived(
    whole(0),
    String(DEFAULT_STEPS),
    'generations to run; steps+1 frames are drawn',
    GREATEST,
  ),
  warmup: fixed(whole(0), '0', 'generations to skip first'),
  tween: fixed(whole(1, 1000), '1', 'frames to a generation, with cells growing and shrinking', {
    replaces: () => ['seconds', 'time'],
  }),
  seconds: derived(
    number(0.01, 86_400),
    'as steps and tween make it',
    'the length of the film, which then has exactly seconds times fps frames',
    { replaces: () => ['time'] },
  ),
  loop: fixed(
    oneOf('off', 'cycle', 'blend', 'bounce'),
    'off',
    'cycle draws one period; blend eases the end into the start; bounce plays forward and back',
  ),
  cycles: fixed(whole(1, 1000), '1', 'how many periods loop=cycle draws'),
  time: derived(number(0), 'the last frame', 'the second of the film that a still or a mesh shows'),
  orbit: fixed(onOff, 'off', 'on turns the camera once round'),
  sweep: fixed(onOff, 'off', 'on holds a generation and moves the slice along a hidden axis'),
};

export const PICTURE = {
  light: fixed(
    oneOf('flat', 'soft'),
    'flat',
    'flat, or soft for sun, sky and shadows in true colour',
  ),
  px: derived(read.canvas, '800; 1280x640 for two panels', 'canvas size, such as 800 or 1920x1080'),
  view: derived(
    oneOf('slice', 'whole', 'shadow', 'both', 'context'),
    'slice; both for color=hidden, unless turn= keeps one panel',
    'slice, whole (every cell, in perspective from the hidden axis), shadow (all hidden layers at once), both, or context (the whole world beside the slice)',
  ),
  surface: derived(
    oneOf('cubes', 'beads', 'smooth', 'volume'),
    'cubes; beads for view=whole; volume for a continuous rule',
    'cubes, beads (a ball for each cell), smooth (one skin over them all) or volume (glowing glass), in a lit picture',
  ),
  ghost: fixed(
    number(0, 1),
    '0',
    'from 0 to 1: shows the cells near a lit slice as a see-through shell',
    GREATEST,
  ),
  color: {
    ...fixed(read.colourMode, 'axis', `what colour shows: ${COLOUR_MODES.join(', ')}`),
    shown: 'axis; state for a continuous rule; hidden for view=whole',
  },
  palette: fixed(
    read.palette,
    'night',
    `${Object.keys(SCHEMES).join(', ')}, or a list of hex colours`,
    {
      replaces: ({ bg }) => (/^none$/i.test(String(bg)) ? [] : ['bg']),
    },
  ),
  bg: derived(
    anyOf('a hex colour such as ff8800, or none', oneOf('none'), read.hexColour),
    "the palette's",
    'background colour in hex, or none for a transparent PNG or WebP',
  ),
  label: fixed(onOff, 'off', 'on adds a caption, a legend, titles and the names of the axes'),
  aa: fixed(onOff, 'off', 'on smooths the edges of a flat picture, in all outputs but GIF'),
  zoom: derived(
    anyOf('fit, follow or a number from 0.1 to 20', oneOf('fit', 'follow'), number(0.001, 1000)),
    '1; fit in open space, or for a lit ball or pattern',
    'a number, fit (every cell of the film) or follow',
    FIRST,
  ),
  aim: derived(
    list(COMMA, number()),
    'the middle of what zoom frames',
    'fixes the camera on a cell, such as 16,16,8; zoom is then a number, from 0.001 to 1000',
    FIRST,
  ),
  yaw: derived(number(), '45; 32 if lit', 'turn of the camera, in degrees', FIRST),
  pitch: derived(
    number(-90, 90),
    '35.26 (isometric); 24 if lit',
    'tilt of the camera, in degrees',
    FIRST,
  ),
  lens: fixed(
    number(0, 120),
    '26',
    'angle of view of a lit picture, in degrees; 0 is orthographic',
    FIRST,
  ),
  cage: derived(onOff, 'on, but off with zoom=fit', "the grid's wires, walls and floor lines"),
  floor: derived(
    onOff,
    'on, but off for a volume in the dark',
    "off takes away a lit picture's floor, and the shadow on it",
  ),
  sun: derived(
    read.sun,
    'high, and left of the camera',
    "the sun's bearing, as for yaw, and its height, in degrees",
    FIRST,
  ),
  glow: fixed(number(0, 1), '0', 'from 0 to 1: bright cells light the air around them', GREATEST),
  cut: fixed(read.cut, 'off', 'octant, half or an axis: takes away the part nearest the viewer'),
};

export const OUTPUT = {
  out: repeated(
    read.path,
    'frames',
    'a file, a folder for frames, or - for stdout; repeat for several',
  ),
  format: fixed(
    oneOf('ppm', 'png', 'glb', 'stl', 'vox'),
    'ppm',
    'of the frames in a folder: ppm, png, glb, stl or vox',
  ),
  frames: fixed(
    anyOf('last or all; the length of a film is steps= or seconds=', oneOf('last', 'all')),
    'last',
    'all makes a GLB an animation',
  ),
  base: fixed(number(0, 1000), '0', 'thickness in cells of a plate under an STL'),
  join: fixed(
    number(0, 0.9),
    '0',
    "width in cells of joins between an STL's cubes that barely touch",
  ),
  fps: derived(
    number(0.01, 1000),
    '6 (Lenia: 25) times tween, up to 50; 30 with seconds',
    'frame rate of a loop',
  ),
  quality: fixed(
    whole(1, 100),
    String(DEFAULT_QUALITY),
    'from 1 to 100: trades bytes for looks in MP4, WebP and lit GIF',
  ),
  budget: derived(read.bytes, 'none', 'the most that a GIF, MP4 or WebP may take, such as 5MB'),
  save: derived(read.path, 'none', 'write the last generation as a pattern file'),
  threads: THREADS,
};

export const RENDER = { ...SCENE, ...WORLD, ...VIEW, ...TIME, ...PICTURE, ...OUTPUT };

/** The numbers that describe the view, and so may change during a film. */
export const KEYED = Object.entries({ ...PICTURE, ...VIEW }).flatMap(([name, { keyed }]) =>
  keyed ? name : [],
);

export const RUN = {
  ...RENDER,
  every: fixed(whole(1), '1', 'keep every Nth row, and the last'),
  cause: fixed(onOff, 'off', 'on adds the columns births, deaths and hidden_caused'),
};

export type RunOptions = Settled<typeof RENDER>;

type Value = string | number | boolean;

/** Options as a program gives them. A value is what would follow `key=`. A list gives a side or coordinate for each axis, or several `out`. */
export type OptionValues = { readonly [Name in keyof typeof RENDER]?: Value | readonly Value[] };

export function textsFrom(values: OptionValues): Texts {
  const texts = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string[]] => {
      const parts = [value].flat().map(String);
      return [
        name,
        name === 'out' ? parts : [parts.join(name === 'n' || name === 'px' ? 'x' : ',')],
      ];
    });
  return Object.fromEntries(texts);
}

/** With no regard to a preset, which `load` reads. */
export const optionsFrom = (values: OptionValues): RunOptions => settle(RENDER, textsFrom(values));
