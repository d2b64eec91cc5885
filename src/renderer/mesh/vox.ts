import { InputError } from '../../engine/error.js';
import { type Box, sidesOf, sum } from '../../engine/shape.js';
import type { Frame } from '../frame.js';
import { levelOf } from '../raster/light.js';
import {
  boxOfSolid,
  colourerFor,
  forEachVoxel,
  pointOfCell,
  reflected,
  type VoxelSolid,
} from './model.js';

const MAX_SIDE = 256;
const MAX_COLOURS = 255;
const VERSION = 150;

/** A model for MagicaVoxel. Each voxel fills its cell. */
export function writeVox(frame: Frame, solid: VoxelSolid, box: Box): Uint8Array {
  const size = sidesOf(box).map(Math.round);
  if (Math.max(...size) > MAX_SIDE)
    throw new InputError(
      `the cells span ${size.join('x')}, and a .vox holds ${MAX_SIDE} a side; use zoom=fit or a smaller n=, or write a .glb`,
    );
  if (solid.planes.some((along) => along.some((x, i) => Math.abs(x - along[0] - i) > 1e-6)))
    throw new InputError(
      'a .vox holds cubes, and turn= makes layers of uneven thickness; write a .glb or .stl',
    );
  const { low, high } = boxOfSolid(solid);
  if (solid.size[0] > 0 && low.some((x, i) => x < box.low[i] - 0.5 || high[i] > box.high[i] + 0.5))
    throw new InputError(
      "the cells leave the first frame's box, which every .vox shares; use zoom=fit",
    );
  const colourOf = colourerFor(frame, box);
  const places: number[] = [];
  const colours: number[] = [];
  const own = reflected(solid, box);
  forEachVoxel(own, (...cell) => {
    const [x, y, z] = pointOfCell(own, cell, [0.5, 0.5, 0.5]);
    const place = [box.low[0] + x, box.high[1] - y, box.low[2] + z];
    const light = colourOf(own.at(cell[0], cell[1], cell[2]), place);
    const [red, green, blue] = light.map((each) => Math.round(levelOf(each)));
    places.push(x | (y << 8) | (z << 16));
    colours.push(red | (green << 8) | (blue << 16));
  });
  // Colours that differ only in their low bits share an entry, if there are too many. Entries count from 1.
  const distinct = [...new Set(colours)];
  let mask = 0xffffff;
  while (new Set(distinct.map((colour) => colour & mask)).size > MAX_COLOURS)
    mask = (mask << 1) & 0xfefefe;
  const palette = [...new Map(distinct.map((colour) => [colour & mask, colour])).values()];
  const entries = new Map(palette.map((colour, i) => [colour & mask, i + 1]));
  const voxels = places.map((place, i) => place | (Number(entries.get(colours[i] & mask)) << 24));
  const rgba = Array.from({ length: 256 }, (_, i) => (palette[i] ?? 0) | (255 << 24));
  const chunks = [chunk('SIZE', size), chunk('XYZI', [voxels.length].concat(voxels))];
  chunks.push(chunk('RGBA', rgba));
  const length = 4 * sum(chunks.map((words) => words.length));
  const words = [tag('VOX '), VERSION, tag('MAIN'), 0, length].concat(...chunks);
  return new Uint8Array(Int32Array.from(words).buffer);
}

const tag = (name: string): number => sum([...name].map((c, i) => c.charCodeAt(0) << (8 * i)));

const chunk = (name: string, words: readonly number[]): number[] =>
  [tag(name), 4 * words.length, 0].concat(words);
