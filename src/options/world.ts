/** The options that decide the cells. */
import { INITS } from '../engine/seed.js';
import { MAX_SIDE } from '../engine/shape.js';
import { derived, fixed, group, replacing } from './option.js';
import {
  list,
  whole,
  dimension,
  number,
  oneOf,
  path,
  seed,
  sides,
  signedPoint,
  symmetry,
  text,
} from './values.js';

export const WORLD = group('The world and its start', {
  d: derived(dimension, '4', "the automaton's dimension"),
  n: derived(sides, '32', 'side length, or one for each axis: 64x64x64x8'),
  rule: derived(
    text,
    'S4/B4, or to suit d',
    'survival and birth counts, such as S3-6/B3, or a name',
  ),
  edges: derived(
    oneOf('wrap', 'dead', 'open'),
    'wrap; open for a pattern',
    'wrap, dead, or open for unbounded space',
  ),
  // A pattern brings its own rule and grid, unless those beneath were chosen for a pattern too.
  pattern: replacing(
    ({ pattern }): string[] => (pattern ? [] : Object.keys(WORLD)),
    derived(path, 'none', 'start from a pattern file, a built-in name, a code, or - for stdin'),
  ),
  at: derived(signedPoint, 'centred', "where the pattern's corner goes: x,y,z,w"),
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
  init: replacing(
    () => ['pattern', 'at', 'span', 'thick'],
    derived(
      oneOf(...INITS),
      'band if d > k, else noise',
      'the start: band, noise, ball, cell, or a hollow sphere, torus or frame',
    ),
  ),
  seed: fixed(seed, '42', 'the seed of the noise: a number, or a word such as rose1'),
  dens: derived(number(0, 1), '0.16, or to suit d', 'the density of the noise'),
  wc: fixed(number(0), '1', 'centre of the seeded band, on the last axis'),
  wh: fixed(number(0), '1', 'half-width of the seeded band'),
  radius: derived(
    number(0),
    'n/6, or n/3 if hollow',
    'radius of init=ball, sphere, torus or frame',
  ),
  sym: fixed(symmetry, 'none', 'mirror reflects the start in every axis; full also swaps axes'),
});

export const SAVE = derived(path, 'none', 'write the last generation as a pattern file');
