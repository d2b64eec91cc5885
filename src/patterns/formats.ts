/** The formats that `save=` writes, by their endings. */
import { InputError } from '../engine/error.js';
import { traitsOf } from '../engine/family.js';
import { gollyRule3d, type Rule, type World } from '../engine/rule.js';
import { checkArray, writeCsv, writeNpy } from './export.js';
import { hasBackground, isInvertible } from './golly.js';
import { writeLeniaFile } from './lenia.js';
import { writeMacrocell } from './macrocell.js';
import { isConway, writeLife105, writePlaintext } from './rows.js';
import { writeRle, writeRle3 } from './write.js';
import type { WorldSnapshot } from './snapshot.js';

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

const FORMATS = {
  rle: { title: 'RLE', write: writeRle, needs: inStates, lost: lostAtEdges },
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
    write: writeMacrocell,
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
} satisfies Record<string, Format>;

export type SaveFormat = keyof typeof FORMATS;

export const SAVE_FORMATS = Object.fromEntries(
  Object.entries(FORMATS).map(([ending, format]) => [
    ending,
    { ...format, check: (world: World) => check(format, world) },
  ]),
) as Record<SaveFormat, Format & { check(world: World): void }>;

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
