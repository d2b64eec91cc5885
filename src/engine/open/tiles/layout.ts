/**
 * The shape of a tile, and where its parts lie in memory, in bytes.
 *
 * A row along x fills one SIMD lane, and the rows along y make a *sheet* of whole vectors. The other
 * axes count sheets. A tile holds two generations, which take turns, and the odd one lies one cell
 * further along every axis. So a step needs a tile's neighbours on one side only, 2^d tiles and not
 * 3^d: those above it to make the odd generation, and those below to make the even.
 *
 *     even   | 0 1 2 3 4 5 6 7 | 8 9 ...
 *     odd      | 1 2 3 4 5 6 7 8 | 9 ...
 */
import { logicOf, mostPlanes } from '../../fast/logic.js';
import type { LifeRule } from '../../rule.js';
import { range, sum, volume, type Shape } from '../../shape.js';
import { type BlockLayout, blockLayoutOf } from '../blocks.js';

/** The sides that measure best, for each rank at which a tile is not nearly all border. */
const TILE_SHAPES: readonly Shape[] = [
  [32, 32],
  [16, 16, 8],
  [32, 16, 8, 8],
  [16, 8, 8, 8, 8],
  [16, 8, 4, 4, 4, 4],
  [16, 8, 4, 4, 4, 4, 4],
];

/** The words that start a tile. The counts have a word for each turn. */
export const POPULATION = 0;
export const OCCUPIED = 2;
export const CHANGES = 4;
export const ID = 5;
const LINKS = 6;

export interface TileLayout extends BlockLayout {
  readonly sheetBytes: number;
  readonly planeBytes: number;
  /**
   * For each turn, a list of the addresses of the tiles that a step from it reads. Entry `m` is one
   * tile away along each axis whose bit is set in `m`. Address 0 is a tile that is always empty.
   */
  readonly links: readonly number[];
  /** For each turn, its planes. */
  readonly cells: readonly number[];
  readonly tileBytes: number;
  /** After tile 0 comes *scratch space*, for the partial sums of a step: an entry for each sheet, those of the border too. */
  readonly entryBytes: number;
  /** From one thread's scratch space to the next one's. */
  readonly scratchBytes: number;
  readonly firstTile: number;
}

/** How far inside its tile the origin lies, so that a small pattern there needs no other. */
export const marginOf = (side: number): number => Math.max(2, side >> 2);

/** A wide rule has no tiles. */
export function tileShapeOf(d: number, rule?: LifeRule): Shape | undefined {
  return rule?.range ? undefined : TILE_SHAPES.find((sides) => sides.length === d);
}

export function tileLayoutOf(sides: Shape, rule: LifeRule, threads = 1): TileLayout {
  const d = sides.length;
  const sheetBytes = (sides[0] * sides[1]) / 8;
  const block = blockLayoutOf(sides, rule);
  const { planes } = block;
  const planeBytes = 4 * block.planeWords;
  const links = [0, 1].map((turn) => 4 * (LINKS + turn * 2 ** d));
  const header = 64 * Math.ceil((links[1] + 4 * 2 ** d) / 64);
  const tileBytes = header + 2 * planes * planeBytes;
  const entryBytes = (planes + mostPlanes(logicOf(rule, d, Infinity), d)) * sheetBytes;
  const entries = volume(sides.slice(2).map((side) => side + 2));
  const scratchBytes = 64 * Math.ceil((entries * entryBytes) / 64);
  return {
    ...block,
    sheetBytes,
    planeBytes,
    links,
    cells: [header, header + planes * planeBytes],
    tileBytes,
    entryBytes,
    scratchBytes,
    firstTile: tileBytes + threads * scratchBytes,
  };
}

/**
 * One word says which part of a tile differs from two generations ago, or which part must be
 * stepped. Along x and y it notes only whether a change is in the two layers that another tile reads.
 * Along each further axis it has a bit for each pair of layers.
 *
 *     ... w: 6-7 4-5 2-3 0-1 | z: 6-7 4-5 2-3 0-1 | edited, changed, y border, x border
 */
export const CHANGED = 4;
export const EDITED = 8;
/** So a tile's side is at most 8 beyond the sheet. */
export const PAIRS = 4;

/** The place in the word of an axis's first pair of layers. */
export function firstPair(axis: number): number {
  return PAIRS * (axis - 1);
}

/** Whether another tile's step reads this layer of a generation. */
export function onBorder(side: number, turn: number, layer: number): boolean {
  return turn === 0 ? layer < 2 : layer >= side - 2;
}

/** The word for a change to one cell, which is at this bit of a plane. */
export function changeAt(sides: Shape, turn: number, bit: number): number {
  let change = CHANGED;
  for (let axis = 0; axis < sides.length; axis++) {
    const layer = bit & (sides[axis] - 1);
    if (axis > 1) change |= 1 << (firstPair(axis) + (layer >> 1));
    else if (onBorder(sides[axis], turn, layer)) change |= 1 << axis;
    bit >>= 31 - Math.clz32(sides[axis]);
  }
  return change;
}

/** Works out what must be stepped because of changes in the generation of one turn. */
export class Reach {
  /** For each axis, the bit that says that a change is on its border. */
  private readonly borderBits: number[];
  private readonly allPairs: number;
  private readonly borderPairs: number;
  /** For each set of axes: all their pairs, and those that face a neighbour's border. */
  private readonly pairsOf: number[];
  private readonly facing: number[];

  constructor(
    sides: Shape,
    private readonly turn: number,
  ) {
    /** The sum over a set of axes of some bits of their pairs, given how many pairs each has. */
    const pairs = (axes: number, bits: (count: number) => number): number =>
      sum(
        sides.map((side, axis) =>
          axis > 1 && (axes >> axis) & 1 ? bits(side / 2) << firstPair(axis) : 0,
        ),
      );
    const borderOf = (axes: number, of: number): number =>
      pairs(axes, (count) => 1 << (of * (count - 1)));
    const sets = range(2 ** sides.length);
    this.borderBits = sides.map((_, axis) => (axis > 1 ? borderOf(1 << axis, turn) : 1 << axis));
    this.pairsOf = sets.map((axes) => pairs(axes, (count) => (1 << count) - 1));
    this.allPairs = this.pairsOf[sets.length - 1];
    this.borderPairs = borderOf(-1, turn);
    this.facing = sets.map((axes) => borderOf(axes, 1 - turn));
  }

  /** A bit for each axis on whose border there is a change. */
  borders(changes: number): number {
    const { borderBits } = this;
    let axes = 0;
    for (let axis = 0; axis < borderBits.length; axis++)
      if (changes & borderBits[axis]) axes |= 1 << axis;
    return axes;
  }

  /** The part to step of the tile that lies across these borders: of the tile itself, across none. */
  part(changes: number, axes: number): number {
    // A pair is read by the same pair of the next generation, and by the one toward the border.
    const inner = changes & this.allPairs & ~this.borderPairs;
    const pairs = (changes & this.allPairs) | (this.turn === 0 ? inner >> 1 : inner << 1);
    return CHANGED | (pairs & ~this.pairsOf[axes]) | this.facing[axes];
  }
}
