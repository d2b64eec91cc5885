/** The formats of pattern files, by their endings. `kinds.ts` tells which one a file is in. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { gollyRule3d, type Rule, type World } from '../engine/rule.js';
import { checkArray, writeCsv, writeNpy } from './export.js';
import { hasBackground, isInvertible } from './golly.js';
import { readSpecies, writeLeniaFile } from './lenia.js';
import { readMacrocell, writeMacrocell } from './macrocell.js';
import { readMcell } from './mcell.js';
import type { Reading } from './pattern.js';
import { readRle } from './rle.js';
import {
  isConway,
  readLife105,
  readLife106,
  readPlaintext,
  writeLife105,
  writePlaintext,
} from './rows.js';
import { writeRle, writeRle3, type WorldSnapshot } from './write.js';

interface Format {
  readonly title: string;
  /** A format without one is material, whose readers need Node and are in `io/material/`. */
  readonly read?: (text: string, species?: string) => Reading;
  readonly write?: (snapshot: WorldSnapshot) => string | Uint8Array;
  /** What a world must have to be written so, and whether it has. */
  readonly needs?: (world: World) => Record<string, boolean>;
  /** How Golly would misread the file, if it would. */
  readonly lost?: (world: World) => string | false;
}

/** Golly's 3D script shrinks a larger grid. */
const RLE3_MAX_SIDE = 100;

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

export const FORMATS = {
  rle: { title: 'RLE', read: readRle, write: writeRle, needs: inStates, lost: lostAtEdges },
  rle3: {
    title: "Golly's RLE3",
    read: readRle,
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
    read: readPlaintext,
    write: writePlaintext,
    needs: (world) => inTwoStates(world, 2),
    lost: (world) => lostInComment(world, isConway(world.rule) ? '' : "Conway's rule"),
  },
  lif: {
    title: 'Life 1.05',
    read: readLife105,
    write: writeLife105,
    needs: (world) => inTwoStates(world, 2),
    lost: lostInComment,
  },
  life: { title: 'Life 1.06', read: readLife106 },
  mc: {
    title: 'macrocell',
    read: readMacrocell,
    write: writeMacrocell,
    needs: (world) => ({ ...inStates(world), 'd=2': world.shape.length === 2 }),
    lost: lostAtEdges,
  },
  mcl: { title: 'MCell', read: readMcell },
  json: {
    title: "Lenia's JSON",
    read: readSpecies,
    write: writeLeniaFile,
    needs: ({ rule }) => ({ 'a continuous rule': traitsOf(rule).isContinuous }),
  },
  npy: { title: 'a NumPy array', write: writeNpy },
  csv: { title: 'a CSV table', write: writeCsv },
  png: { title: 'a PNG picture' },
  vox: { title: 'a MagicaVoxel model' },
  stl: { title: 'an STL mesh' },
  obj: { title: 'an OBJ mesh' },
} satisfies Record<string, Format>;

type Ending = keyof typeof FORMATS;
type With<Part> = { [E in Ending]: Part extends keyof (typeof FORMATS)[E] ? E : never }[Ending];
export type TextFormat = With<'read'>;
export type SaveFormat = With<'write'>;
/** Material is a file that was not made as a pattern, and so has no rule: a picture, an array or a solid. */
export type Material = Exclude<Ending, TextFormat>;

export const SAVE_FORMATS = Object.fromEntries(
  Object.entries(FORMATS)
    .filter(([, format]) => 'write' in format)
    .map(([ending, format]) => [
      ending,
      { ...format, check: (world: World) => check(format, world) },
    ]),
) as Record<SaveFormat, Format & Required<Pick<Format, 'write'>> & { check(world: World): void }>;

/** The format that holds any world under the rule, and from which it goes on exactly. */
export const ownFormat = (rule: Rule): 'json' | 'rle' =>
  traitsOf(rule).isContinuous ? 'json' : 'rle';

/** Refuses a world that the format cannot hold. */
function check({ title, needs, write }: Format, world: World): void {
  if (write === writeNpy && world.edges !== 'open') checkArray(world.shape, world.rule);
  const [unmet] = Object.entries(needs?.(world) ?? {}).find(([, isMet]) => !isMet) ?? [];
  if (unmet)
    throw new InputError(
      `${title} needs ${unmet}; end the name in .${ownFormat(world.rule)} to save this run`,
    );
}
