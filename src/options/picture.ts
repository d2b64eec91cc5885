/** The options of the slice and the picture. */
import { AXIS_LETTERS } from '../engine/shape.js';
import { parseHex, type Rgb, type Scheme, SCHEMES } from '../renderer/raster/colour.js';
import { COLOUR_MODES, type ColourMode } from '../slicer/colouring.js';
import type { Plane } from '../slicer/view.js';
import { derived, fixed, group, replacing } from './option.js';
import {
  axes,
  axesOrTime,
  canvas,
  COMMA,
  expected,
  expecting,
  hexColour,
  list,
  number,
  oneOf,
  onOff,
  type Reader,
  whole,
} from './values.js';

const palette: Reader<Scheme | Rgb[]> = (value) => {
  const scheme = Object.entries(SCHEMES).find(([name]) => name === value.toLowerCase())?.[1];
  const colours = value.trim().split(COMMA).map(parseHex);
  if (scheme) return scheme;
  return colours.every((colour) => colour !== undefined)
    ? colours
    : expected(`${Object.keys(SCHEMES).join(', ')}, or hex colours such as f80,08f,f0a`);
};

const turn: Reader<number | 'on' | undefined> = (value) =>
  /^[a-z]/i.test(value) ? (onOff(value) ? 'on' : undefined) : number()(value);

const planes: Reader<Plane[]> = expecting(
  'up to six pairs of axes, such as xw or xw,yz',
  (value) => {
    const pairs = list(COMMA, (pair) => axes(pair.replace('-', ',')))(value);
    return pairs.length <= 6 && pairs.every((pair) => pair.length === 2)
      ? pairs.map(([a, b]) => [a, b])
      : expected('');
  },
);

export const VIEW = group('The slice', {
  k: replacing(
    () => ['axes', 'slice'],
    derived(whole(1, 4), '3, or d if smaller', 'the visible dimension, 1 to 4'),
  ),
  axes: replacing(
    () => ['k', 'slice'],
    derived(
      axesOrTime,
      'the first k',
      'the visible axes, such as xyw; xyt stacks the generations of a flat slice',
    ),
  ),
  slice: derived(
    list(COMMA, number(-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
    '0, or through a pattern or ball',
    'where the slice lies: one value, or one for each hidden axis; 3.6 is between two layers',
  ),
  turn: derived(
    turn,
    'off',
    'degrees to turn a lit slice or the whole view through the hidden axis; on makes a full turn',
  ),
  plane: derived(
    planes,
    'zw; zw,wy for view=whole',
    'the plane of turn=, such as xw; two, such as xw,yz, make a double rotation',
  ),
});

const zoom: Reader<number | 'fit' | 'follow'> = expecting(
  'fit, follow or a number from 0.1 to 20',
  (value) => (/^[a-z]/i.test(value) ? oneOf('fit', 'follow')(value) : number(0.001, 1000)(value)),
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

const sun: Reader<number[]> = expecting(
  'a bearing and a height from 5 to 90, in degrees, such as -30,50',
  (value) => {
    const [bearing, height, ...more] = value.trim().split(COMMA);
    return more.length > 0 ? expected('') : [number()(bearing), number(5, 90)(height)];
  },
);

export const PICTURE = group('The picture', {
  light: fixed(
    oneOf('flat', 'soft'),
    'flat',
    'flat, or soft for sun, sky and shadows in true colour',
  ),
  px: derived(canvas, '800; 1280x640 for two panels', 'canvas size, such as 800 or 1920x1080'),
  view: derived(
    oneOf('slice', 'whole', 'shadow', 'both', 'context'),
    'slice; both for color=hidden',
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
  ),
  color: {
    ...fixed(colourMode, 'axis', `what colour shows: ${COLOUR_MODES.join(', ')}`),
    shown: 'axis; state for a continuous rule; hidden for view=whole',
  },
  palette: replacing(
    ({ bg }) => (/^none$/i.test(String(bg)) ? [] : ['bg']),
    fixed(palette, 'night', `${Object.keys(SCHEMES).join(', ')}, or a list of hex colours`),
  ),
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
  aim: derived(
    list(COMMA, number()),
    'the middle of what zoom frames',
    'fixes the camera on a cell, such as 16,16,8; zoom is then a number, from 0.001 to 1000',
  ),
  yaw: derived(number(), '45; 32 if lit', 'turn of the camera, in degrees'),
  pitch: derived(number(-90, 90), '35.26 (isometric); 24 if lit', 'tilt of the camera, in degrees'),
  lens: fixed(
    number(0, 120),
    '26',
    'angle of view of a lit picture, in degrees; 0 is orthographic',
  ),
  cage: derived(onOff, 'on, but off with zoom=fit', "the grid's wires, walls and floor lines"),
  floor: derived(
    onOff,
    'on, but off for a volume in the dark',
    "off takes away a lit picture's floor, and the shadow on it",
  ),
  sun: derived(
    sun,
    'high, and left of the camera',
    "the sun's bearing, as for yaw, and its height, in degrees",
  ),
  glow: fixed(number(0, 1), '0', 'from 0 to 1: bright cells light the air around them'),
  cut: fixed(cut, 'off', 'octant, half or an axis: takes away the part nearest the viewer'),
});
