/**
 * The options of a run. Each option is declared once in this folder, and parsing, `--help`, the
 * library's types and the docs' tables follow from that. `--help` loads it, so it imports little.
 */
import {
  greatest,
  keyed,
  derived,
  fixed,
  group,
  replacing,
  type Settled,
  settle,
  type Texts,
} from './option.js';
import { OUTPUT } from './output.js';
import { PICTURE, VIEW } from './picture.js';
import { number, oneOf, onOff, path, whole } from './values.js';
import { WORLD } from './world.js';

export const DEFAULT_STEPS = 240;

export const TIME = group('Time', {
  // With keys, it runs as far as the farthest of them.
  steps: keyed(
    derived(whole(0), String(DEFAULT_STEPS), 'generations to run; steps+1 frames are drawn'),
    greatest,
  ),
  warmup: fixed(whole(0), '0', 'generations to skip first'),
  tween: replacing(
    () => ['seconds', 'time'],
    fixed(whole(1, 1000), '1', 'frames to a generation, with cells growing and shrinking'),
  ),
  seconds: replacing(
    () => ['time'],
    derived(
      number(0.01, 86_400),
      'as steps and tween make it',
      'the length of the film, which then has exactly seconds times fps frames',
    ),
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
});

export const SCENE = group('The scene', {
  preset: derived(
    path,
    'none',
    'start from a built-in scene, a text file of options, or a picture that brane made',
  ),
});

/** The numbers that describe the view, and so may change during a film. */
export const KEYED = [
  'yaw',
  'pitch',
  'zoom',
  'lens',
  'aim',
  'turn',
  'slice',
  'ghost',
  'glow',
  'sun',
];

// A film is set up for the strongest ghost and glow that it will have, and for its first frame otherwise.
const FIXED = { ...SCENE, ...WORLD, ...VIEW, ...TIME, ...PICTURE, ...OUTPUT };
export const RENDER = Object.fromEntries(
  Object.entries(FIXED).map(([name, each]) => [
    name,
    KEYED.includes(name)
      ? keyed(each, name === 'ghost' || name === 'glow' ? greatest : undefined)
      : each,
  ]),
) as typeof FIXED;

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
