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
import type { LaneBits } from '../../wasm/circuit.js';
import { bitLength, logicOf, mostPlanes } from '../../fast/logic.js';
import type { LifeRule } from '../../rule.js';
import { stridesOf, volume, type Shape } from '../../shape.js';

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

export interface TileLayout {
  /** Powers of two. */
  readonly sides: Shape;
  readonly lane: LaneBits;
  /** In bits, one an axis. */
  readonly strides: readonly number[];
  readonly sheetBytes: number;
  readonly planeBytes: number;
  /** The plane of live cells, and those of the decay stage. */
  readonly planes: number;
  /**
   * For each turn, a list of the addresses of the tiles that a step from it reads. Entry `m` is one
   * tile away along each axis whose bit is set in `m`. Address 0 is a tile that is always empty.
   */
  readonly links: readonly number[];
  /** For each turn, its planes. */
  readonly cells: readonly number[];
  readonly tileBytes: number;
  /** The partial sums of the tile being stepped: an entry for each sheet, those of its border too. */
  readonly scratch: number;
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
  const planeBytes = volume(sides) / 8;
  const planes = 1 + bitLength(rule.states - 2);
  const links = [0, 1].map((turn) => 4 * (LINKS + turn * 2 ** d));
  const header = 64 * Math.ceil((links[1] + 4 * 2 ** d) / 64);
  const tileBytes = header + 2 * planes * planeBytes;
  // Counts are given all the room that they could need, so that most rules share one layout.
  const entryBytes = (planes + mostPlanes(logicOf(rule, d, Infinity), d)) * sheetBytes;
  const entries = volume(sides.slice(2).map((side) => side + 2));
  const scratchBytes = 64 * Math.ceil((entries * entryBytes) / 64);
  return {
    sides,
    lane: sides[0] as LaneBits,
    strides: stridesOf(sides),
    sheetBytes,
    planeBytes,
    planes,
    links,
    cells: [header, header + planes * planeBytes],
    tileBytes,
    scratch: tileBytes,
    entryBytes,
    scratchBytes,
    firstTile: tileBytes + threads * scratchBytes,
  };
}
