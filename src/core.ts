/** The part of the library that needs nothing of Node, and so runs in a browser too. */
export { InputError } from './engine/error.js';
export type { Cell, Placement } from './library/placement.js';
export { Universe, type UniverseOptions, type Verdict } from './library/universe.js';
export type { PictureOptions, Pixels, Slice, SliceOptions } from './library/views.js';
