/** The formats that `save=` writes, by their endings. Those for other programs, an array and a table, are written here. */
import { formatBytes, InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { gollyRule3d, type Rule, type World } from '../engine/rule.js';
import { range, type Shape, volume } from '../engine/shape.js';
import { forGolly, hasBackground, isInvertible } from './golly.js';
import { writeLeniaFile } from './lenia.js';
import { writeMacrocell } from './macrocell.js';
import {
  axisField,
  boxOfWalk,
  isConway,
  Lines,
  type WorldSnapshot,
  writeLife105,
  writePlaintext,
  writeRle,
  writeRle3,
} from './write.js';

interface Format {
  readonly title: string;
  readonly write: (snapshot: WorldSnapshot) => string | Uint8Array;
  /** What a world must have to be written so, and whether it has. */
  readonly needs?: (world: World) => Record<string, boolean>;
  /** How Golly would misread the file, if it would. */
  readonly lost?: (world: World) => string | false;
}

/** Golly's 3D script shrinks a larger grid. */
const RLE3_MAX_SIDE = 100;
export const MAX_ARRAY_BYTES = 2e9;
const LONGEST_HEADER = 384;

const inStates = ({ rule }: World): Record<string, boolean> => ({
  'a rule of whole states': !traitsOf(rule).isContinuous,
});

const inTwoStates = (world: World, d: number): Record<string, boolean> => ({
  ...inStates(world),
  [`d=${d}`]: world.shape.length === d,
  'a rule without decay': traitsOf(world.rule).decay === 0,
});

function lostInComment({ edges, tube }: World, rule = ''): string | false {
  const grid = { wrap: 'no torus', dead: 'no edges', open: '' }[tube?.edges ?? edges];
  const parts = [rule, grid].filter(Boolean).join(' and ');
  return (
    parts && `${parts}, as the format has that only in a comment; for Golly, end the name in .rle`
  );
}

function lostAtEdges(world: World): string | false {
  const { shape, rule, tube } = world;
  if (shape.length !== 2) return false;
  if (tube && traitsOf(rule).range > 1)
    return 'a short side, as a wide rule has no endless one there';
  return (
    hasBackground(rule) && !isInvertible(world) && 'another background, as it runs B0 its own way'
  );
}

export type SaveFormat = 'rle' | 'rle3' | 'cells' | 'lif' | 'mc' | 'json' | 'npy' | 'csv';

export const SAVE_FORMATS: Record<SaveFormat, Format> = {
  rle: {
    title: 'RLE',
    write: (snapshot) => writeRle(forGolly(snapshot)),
    needs: inStates,
    lost: lostAtEdges,
  },
  rle3: {
    title: "Golly's RLE3",
    write: writeRle3,
    needs: (world) => ({
      ...inTwoStates(world, 3),
      [`equal sides of at most ${RLE3_MAX_SIDE}`]: world.shape.every(
        (side) => side === world.shape[0] && side <= RLE3_MAX_SIDE,
      ),
      'edges=wrap': world.edges === 'wrap',
      'a rule of range 1 that Golly has in 3D':
        world.rule.family !== 'lenia' && gollyRule3d(world.rule) !== undefined,
      'a rule without B0': !traitsOf(world.rule).fillsSpace,
    }),
  },
  cells: {
    title: 'plaintext',
    write: writePlaintext,
    needs: (world) => inTwoStates(world, 2),
    lost: (world) => lostInComment(world, isConway(world.rule) ? '' : "Conway's rule"),
  },
  lif: {
    title: 'Life 1.05',
    write: writeLife105,
    needs: (world) => inTwoStates(world, 2),
    lost: lostInComment,
  },
  mc: {
    title: 'macrocell',
    write: (snapshot) => writeMacrocell(forGolly(snapshot)),
    needs: (world) => ({ ...inStates(world), 'd=2': world.shape.length === 2 }),
    lost: lostAtEdges,
  },
  json: {
    title: "Lenia's JSON",
    write: writeLeniaFile,
    needs: ({ rule }) => ({ 'a continuous rule': traitsOf(rule).isContinuous }),
  },
  npy: { title: 'a NumPy array', write: writeNpy },
  csv: { title: 'a CSV table', write: writeCsv },
};

/** The format that holds any world under the rule, and from which it goes on exactly. */
export const ownFormat = (rule: Rule): 'json' | 'rle' =>
  traitsOf(rule).isContinuous ? 'json' : 'rle';

/** Refuses a world that the format cannot hold. */
export function checkFormat(format: SaveFormat, world: World): void {
  const { title, needs } = SAVE_FORMATS[format];
  if (format === 'npy' && world.edges !== 'open') checkArray(world.shape, world.rule);
  const [unmet] = Object.entries(needs?.(world) ?? {}).find(([, isMet]) => !isMet) ?? [];
  if (unmet)
    throw new InputError(
      `${title} needs ${unmet}; end the name in .${ownFormat(world.rule)} to save this run`,
    );
}

const arrayFor = (rule: Rule): typeof Uint8Array | typeof Float32Array =>
  traitsOf(rule).isContinuous ? Float32Array : Uint8Array;

function checkArray(shape: Shape, rule: Rule): void {
  if (volume(shape) * arrayFor(rule).BYTES_PER_ELEMENT <= MAX_ARRAY_BYTES) return;
  throw new InputError(
    `an array of ${shape.join('x')} is past the limit of ${formatBytes(MAX_ARRAY_BYTES)}; end the name in .csv`,
  );
}

/**
 * For uint8 states, or the float32 values of a continuous rule. In Fortran's order the first axis is
 * fastest, so the array can grow along the last, and the header has one length whatever the shape.
 */
export function npyHeader(shape: Shape, rule: Rule, isFortranOrder = false): Uint8Array {
  const type = traitsOf(rule).isContinuous ? '<f4' : '|u1';
  const literal = `{'descr': '${type}', 'fortran_order': ${isFortranOrder ? 'True' : 'False'}, 'shape': (${shape.join(', ')},), }`;
  // Version 1.0: a magic string, the length of the rest, and a Python literal padded to a multiple of 64 bytes.
  const bytes = isFortranOrder ? LONGEST_HEADER : Math.ceil((10 + literal.length + 1) / 64) * 64;
  const length = String.fromCharCode((bytes - 10) & 255, (bytes - 10) >> 8);
  const header = `${`\x93NUMPY\x01\x00${length}${literal}`.padEnd(bytes - 1)}\n`;
  return Uint8Array.from(header, (character) => character.charCodeAt(0));
}

/** The whole grid, or in open space the box around the cells, indexed `[x, y, z, ...]`. */
function writeNpy({ d, rule, world, cells }: WorldSnapshot): Uint8Array {
  const { corner, size } =
    world.edges !== 'open'
      ? { corner: world.shape.map(() => 0), size: world.shape }
      : boxOfWalk(cells, d);
  checkArray(size, rule);
  const Values = arrayFor(rule);
  const header = npyHeader(size, rule);
  const bytes = new Uint8Array(header.length + volume(size) * Values.BYTES_PER_ELEMENT);
  bytes.set(header);
  const values = new Values(bytes.buffer, header.length);
  const strides = size.map((_, axis) => volume(size.slice(axis + 1)));
  cells((point, state) => {
    let at = 0;
    for (let axis = 0; axis < d; axis++) at += (point[axis] - corner[axis]) * strides[axis];
    values[at] = state;
  });
  return bytes;
}

function writeCsv({ d, rule, cells }: WorldSnapshot): string {
  const { isContinuous } = traitsOf(rule);
  const lines = new Lines();
  lines.add(`${range(d).map(axisField).join(',')},${isContinuous ? 'value' : 'state'}`);
  // Nine digits tell any two float32 apart.
  cells((point, state) => lines.add(`${point},${isContinuous ? +state.toPrecision(9) : state}`));
  return lines.text();
}
