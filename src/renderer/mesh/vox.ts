import { InputError } from '../../engine/error.js';
import { sum } from '../../engine/shape.js';
import { levelOf } from '../raster/light.js';
import { forEachVoxel, type VoxelModel } from './model.js';

const MAX_SIDE = 256;
const MAX_COLOURS = 255;
/** Light is rounded to this many steps, of which the first is under half a level. */
const LIGHT_STEPS = 8191;
const VERSION = 150;

/** A model for MagicaVoxel. Each voxel fills its cell. */
export function writeVox(model: VoxelModel): Uint8Array {
  const { extent, planes } = model;
  const size = extent.map(Math.round);
  if (Math.max(...size) > MAX_SIDE)
    throw new InputError(
      `the cells span ${size.join('x')}, and a .vox holds ${MAX_SIDE} a side; use zoom=fit or a smaller n=, or write a .glb`,
    );
  if (planes.some((along) => along.some((x, i) => Math.abs(x - along[0] - i) > 1e-6)))
    throw new InputError(
      'a .vox holds cubes, and turn= makes layers of uneven thickness; write a .glb or .stl',
    );
  const [left, front, bottom] = planes.map(([start]) => Math.round(start));
  const isOutside = (along: readonly number[], axis: number): boolean =>
    along.length > 1 && (along[0] < -0.5 || along[along.length - 1] > size[axis] + 0.5);
  if (planes.some(isOutside))
    throw new InputError(
      "the cells leave the first frame's box, which every .vox shares; use zoom=fit",
    );
  const places: number[] = [];
  const colours: number[] = [];
  forEachVoxel(model, (x, y, z) => {
    const [red, green, blue] = model
      .colourAt(x, y, z)
      .map((light) => Math.round(levelOf(Math.round(light * LIGHT_STEPS) / LIGHT_STEPS)));
    places.push((left + x) | ((front + y) << 8) | ((bottom + z) << 16));
    colours.push(red | (green << 8) | (blue << 16));
  });
  const { palette, indexOf } = paletteFor(colours);
  const voxels = places.map((place, i) => place | (indexOf(colours[i]) << 24));
  const rgba = Array.from({ length: 256 }, (_, i) => (palette[i] ?? 0) | (255 << 24));
  const chunks = [chunk('SIZE', size), chunk('XYZI', [voxels.length].concat(voxels))];
  chunks.push(chunk('RGBA', rgba));
  const length = 4 * sum(chunks.map((words) => words.length));
  const words = [tag('VOX '), VERSION, tag('MAIN'), 0, length].concat(...chunks);
  return new Uint8Array(Int32Array.from(words).buffer);
}

/** Colours that differ only in their low bits share an entry, if there are too many. Entries count from 1. */
function paletteFor(colours: readonly number[]): {
  palette: number[];
  indexOf: (colour: number) => number;
} {
  const distinct = [...new Set(colours)];
  for (let bits = 0; ; bits++) {
    const mask = 0x010101 * (256 - 2 ** bits);
    const entries = new Map(distinct.map((colour) => [colour & mask, colour]));
    if (entries.size > MAX_COLOURS) continue;
    const indices = new Map([...entries.keys()].map((masked, i) => [masked, i + 1]));
    return {
      palette: [...entries.values()],
      indexOf: (colour) => indices.get(colour & mask) as number,
    };
  }
}

const tag = (name: string): number => sum([...name].map((c, i) => c.charCodeAt(0) << (8 * i)));

const chunk = (name: string, words: readonly number[]): number[] =>
  [tag(name), 4 * words.length, 0].concat(words);
